-- The policies of releases.  Four are built in, and users register later ones.

-- Writers share this lock.  Whatever needs one state of the data takes it alone.
CREATE FUNCTION metacan_internal.lock_store(alone boolean) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    key CONSTANT bigint := x'6d65746163616e'::bigint; -- "metacan"
BEGIN
    IF alone THEN
        PERFORM pg_advisory_xact_lock(key);
    ELSE
        PERFORM pg_advisory_xact_lock_shared(key);
    END IF;
END
$$;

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
GRANT INSERT ON metacan_internal.registered_releases TO pg_database_owner WITH GRANT OPTION;

CREATE FUNCTION metacan_internal.known_policies()
    RETURNS TABLE (model_version text, rule text, head text, codex_threshold real,
                   gemma_threshold real, assessable boolean, is_built_in boolean)
    AS 'MODULE_PATHNAME', 'metacan_known_policies'
    LANGUAGE C STABLE STRICT PARALLEL SAFE ROWS 56;

CREATE VIEW metacan.releases AS SELECT * FROM metacan_internal.known_policies();

CALL metacan_internal.describe('metacan.releases', 'the known policies: a row for each release and head',
    'model_version', 'the release',
    'rule', 'how it decides: scores, quota or hybrid',
    'head', 'the question that the teachers answer',
    'codex_threshold', 'Codex says yes at or above this; NULL if it has none',
    'gemma_threshold', 'Gemma says yes at or above this; NULL if it has none, or answers directly',
    'assessable', 'whether both teachers decide the head, so that a consensus can exist',
    'is_built_in', 'false if it came from register_release()');

GRANT SELECT ON metacan.releases TO PUBLIC;

CREATE FUNCTION metacan_internal.is_known_policy(definition jsonb) RETURNS boolean
    AS 'MODULE_PATHNAME', 'metacan_is_known_policy'
    LANGUAGE C STABLE STRICT PARALLEL SAFE;

-- This runs with its caller's rights: as definer it would run the store's code as a superuser.
CREATE FUNCTION metacan.register_release(definition jsonb) RETURNS text
LANGUAGE plpgsql STRICT SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    release CONSTANT text := definition ->> 'model_version';
BEGIN
    IF NOT has_table_privilege('metacan_internal.registered_releases', 'INSERT') THEN
        RAISE EXCEPTION 'permission denied to register a release'
            USING ERRCODE = 'insufficient_privilege',
                  HINT = 'The owner of the store may register one.';
    END IF;
    IF current_setting('transaction_isolation') NOT LIKE 'read %' THEN
        RAISE EXCEPTION 'register_release() needs isolation level READ COMMITTED'
            USING ERRCODE = 'invalid_transaction_state',
                  DETAIL = 'It must see the works that were loaded while it waited for its turn.';
    END IF;

    PERFORM metacan_internal.lock_store(alone => true);
    IF NOT metacan_internal.is_known_policy(definition) THEN
        INSERT INTO metacan_internal.registered_releases VALUES (release, definition);
        IF to_regnamespace('metacan_store') IS NOT NULL THEN
            PERFORM metacan_store.rescore(release);
        END IF;
    END IF;
    RETURN release;
END
$$;
COMMENT ON FUNCTION metacan.register_release IS
    'add the policy of a release, and rank its stored works; returns its model_version';
