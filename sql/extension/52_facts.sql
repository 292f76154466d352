-- The facts: a columnar copy of some works.

CREATE OR REPLACE FUNCTION metacan_internal.fact_columns()
    RETURNS TABLE (grain text, ordinal integer, name text, type regtype, is_shown boolean)
    AS 'MODULE_PATHNAME', 'metacan_fact_columns'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE ROWS 331;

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
