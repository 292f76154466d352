-- The facts: a columnar copy of some works, and the foreign data wrapper that reads it.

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

CREATE FUNCTION metacan_internal.facts_handler() RETURNS fdw_handler
    AS 'MODULE_PATHNAME', 'metacan_facts_handler' LANGUAGE C STRICT;
CREATE FOREIGN DATA WRAPPER metacan_facts HANDLER metacan_internal.facts_handler;
CREATE SERVER metacan_facts FOREIGN DATA WRAPPER metacan_facts;
COMMENT ON FOREIGN DATA WRAPPER metacan_facts IS 'reads the facts of metacan; not a public interface';
COMMENT ON SERVER metacan_facts IS 'serves the foreign tables behind the facts; not a public interface';

-- Any role may come to own the store, or restore it.  The server gives nothing away: a foreign table
-- reads only the table fact_chunks of its own schema, and only if its owner may.
GRANT USAGE ON FOREIGN SERVER metacan_facts TO PUBLIC;
