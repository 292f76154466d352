-- The facts: a columnar copy of some works.

CREATE OR REPLACE FUNCTION metacan_internal.fact_columns()
    RETURNS TABLE (grain text, ordinal integer, name text, type regtype, is_shown boolean)
    AS 'MODULE_PATHNAME', 'metacan_fact_columns'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE ROWS 391;

-- The codes of all the columns that a prediction decides, for encode_facts().
CREATE OR REPLACE FUNCTION metacan_internal.fact_labels(metacan.prediction) RETURNS bytea
    AS 'MODULE_PATHNAME', 'metacan_fact_labels'
    LANGUAGE C STABLE STRICT PARALLEL SAFE;

-- Runs a query that has a row for each work, with the caller's rights, and returns the chunks.  The query
-- has "labels", the lists "institution" and "funder", and by name each column that those do not give.
CREATE OR REPLACE FUNCTION metacan_internal.encode_facts(query text, stripe_works integer)
    RETURNS TABLE (name text, number integer, data bytea)
    AS 'MODULE_PATHNAME', 'metacan_encode_facts'
    LANGUAGE C STRICT;

-- The same for some works of the facts that a foreign table reads.  The query takes ids as $1, which may be more
-- than those given.  A chunk whose data is NULL is to be deleted.
CREATE OR REPLACE FUNCTION metacan_internal.amend_facts(query text, facts regclass, work_ids text[])
    RETURNS TABLE (name text, number integer, data bytea)
    AS 'MODULE_PATHNAME', 'metacan_amend_facts'
    LANGUAGE C STRICT;

-- For the triggers that note changed works.  A transaction may note about this share of the rows of "works".
CREATE OR REPLACE FUNCTION metacan_internal.count_change(works regclass, share float8) RETURNS boolean
    AS 'MODULE_PATHNAME', 'metacan_count_change' LANGUAGE C STRICT;
CREATE OR REPLACE FUNCTION metacan_internal.changed_much() RETURNS boolean
    AS 'MODULE_PATHNAME', 'metacan_changed_much' LANGUAGE C;

CREATE OR REPLACE FUNCTION metacan_internal.can_commit() RETURNS boolean
    AS 'MODULE_PATHNAME', 'metacan_can_commit' LANGUAGE C;
