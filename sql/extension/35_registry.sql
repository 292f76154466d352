-- The policies that users have registered.  Only register_release() writes them.

CREATE FUNCTION metacan_internal.check_policy(definition jsonb) RETURNS boolean
    AS 'MODULE_PATHNAME', 'metacan_check_policy'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;

CREATE TABLE metacan_internal.registered_releases (
    model_version text PRIMARY KEY,
    definition jsonb NOT NULL CHECK (metacan_internal.check_policy(definition)),
    CHECK (model_version = definition ->> 'model_version')
);
SELECT pg_catalog.pg_extension_config_dump('metacan_internal.registered_releases', '');

-- Every role's votes() reads it, and so does every role's pg_dump.
GRANT SELECT ON metacan_internal.registered_releases TO PUBLIC;
