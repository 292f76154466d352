-- The foreign data wrapper that reads the facts.

CREATE FUNCTION metacan_internal.facts_handler() RETURNS fdw_handler
    AS 'MODULE_PATHNAME', 'metacan_facts_handler' LANGUAGE C STRICT;
CREATE FOREIGN DATA WRAPPER metacan_facts HANDLER metacan_internal.facts_handler;
CREATE SERVER metacan_facts FOREIGN DATA WRAPPER metacan_facts;
COMMENT ON FOREIGN DATA WRAPPER metacan_facts IS 'reads the facts of metacan; not a public interface';
COMMENT ON SERVER metacan_facts IS 'serves the foreign tables behind the facts; not a public interface';

-- Any role may come to own the store, or restore it.  The server gives nothing away: a foreign table
-- reads only the table fact_chunks of its own schema, and only if its owner may.
GRANT USAGE ON FOREIGN SERVER metacan_facts TO PUBLIC;
