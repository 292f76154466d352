-- The role of the session, also within a routine that runs as its owner; NULL within REFRESH or ANALYZE.
CREATE OR REPLACE FUNCTION metacan_internal.session_role() RETURNS oid
    AS 'MODULE_PATHNAME', 'metacan_session_role' LANGUAGE C STABLE PARALLEL SAFE;
