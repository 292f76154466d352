-- What the store's cohorts need from the extension.

CREATE OR REPLACE FUNCTION metacan_internal.current_statement() RETURNS text
    AS 'MODULE_PATHNAME', 'metacan_current_statement' LANGUAGE C VOLATILE PARALLEL RESTRICTED;

-- A score is the same whether it was published with seven digits or with all of them, so fingerprints
-- take it with seven.
CREATE OR REPLACE FUNCTION metacan_internal.rounded(float8) RETURNS float8
    AS 'MODULE_PATHNAME', 'metacan_rounded_score' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
CREATE OR REPLACE FUNCTION metacan_internal.rounded(metacan.prediction) RETURNS metacan.prediction
    AS 'MODULE_PATHNAME', 'metacan_rounded_prediction' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 10;

-- Both take what metacan_store.fingerprinted_metadata() gives.  src/pg/search/fingerprints.c describes them.
CREATE OR REPLACE FUNCTION metacan_internal.column_checksums(metadata json) RETURNS bytea
    AS 'MODULE_PATHNAME', 'metacan_column_checksums' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
CREATE OR REPLACE FUNCTION metacan_internal.matches_digest(metadata json, digest bytea) RETURNS boolean
    AS 'MODULE_PATHNAME', 'metacan_matches_digest' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 100;

-- src/pg/search/savers.c says why this type is not regrole.  A type has no CREATE OR REPLACE.
DO $$
BEGIN
    IF to_regtype('metacan_internal.role_reference') IS NOT NULL THEN
        RETURN;
    END IF;
    CREATE TYPE metacan_internal.role_reference;
    CREATE FUNCTION metacan_internal.role_reference_in(cstring) RETURNS metacan_internal.role_reference
        AS 'MODULE_PATHNAME', 'metacan_role_reference_in' LANGUAGE C STABLE STRICT PARALLEL SAFE;
    CREATE FUNCTION metacan_internal.role_reference_out(metacan_internal.role_reference) RETURNS cstring
        AS 'MODULE_PATHNAME', 'metacan_role_reference_out' LANGUAGE C STABLE STRICT PARALLEL SAFE;
    CREATE FUNCTION metacan_internal.role_reference_recv(internal) RETURNS metacan_internal.role_reference
        AS 'MODULE_PATHNAME', 'metacan_role_reference_recv' LANGUAGE C STABLE STRICT PARALLEL SAFE;
    CREATE FUNCTION metacan_internal.role_reference_send(metacan_internal.role_reference) RETURNS bytea
        AS 'MODULE_PATHNAME', 'metacan_role_reference_send' LANGUAGE C STABLE STRICT PARALLEL SAFE;
    CREATE TYPE metacan_internal.role_reference (
        INPUT = metacan_internal.role_reference_in, OUTPUT = metacan_internal.role_reference_out,
        RECEIVE = metacan_internal.role_reference_recv, SEND = metacan_internal.role_reference_send, LIKE = oid);
    CREATE CAST (oid AS metacan_internal.role_reference) WITHOUT FUNCTION AS ASSIGNMENT;
    CREATE CAST (metacan_internal.role_reference AS oid) WITHOUT FUNCTION;
END
$$;
