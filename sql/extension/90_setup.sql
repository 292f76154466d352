-- setup() creates the store as ordinary objects, which are not members of the extension.

-- The version of the store that this version of the extension works with.
CREATE FUNCTION metacan_internal.store_version() RETURNS integer
    LANGUAGE sql IMMUTABLE PARALLEL SAFE
    RETURN 1;

-- Refuses a store of any other version.  Whatever writes calls this first.
CREATE FUNCTION metacan_internal.check_store_version(stored integer) RETURNS void
LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    IF stored > metacan_internal.store_version() THEN
        RAISE EXCEPTION 'the store has version %, which is newer than version % of this metacan',
                        stored, metacan_internal.store_version()
            USING ERRCODE = 'object_not_in_prerequisite_state',
                  HINT = 'Install a later metacan, and run ALTER EXTENSION metacan UPDATE.';
    ELSIF stored IS DISTINCT FROM metacan_internal.store_version() THEN
        RAISE EXCEPTION 'the store has version %, but this metacan needs version %',
                        stored, metacan_internal.store_version()
            USING ERRCODE = 'object_not_in_prerequisite_state',
                  HINT = 'Run CALL metacan.setup().';
    END IF;
END
$$;

CREATE PROCEDURE metacan.setup(owner name DEFAULT current_user)
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    caller CONSTANT text := current_setting('role');
    existing_owner CONSTANT name :=
        (SELECT pg_get_userbyid(nspowner) FROM pg_namespace WHERE nspname = 'metacan_store');
    lends_schema boolean;
BEGIN
    IF owner IS NULL THEN
        RAISE EXCEPTION 'the owner must not be NULL' USING ERRCODE = 'null_value_not_allowed';
    END IF;
    IF NOT pg_has_role(coalesce(existing_owner, owner), 'MEMBER')
       OR existing_owner IS NULL AND NOT (has_database_privilege(current_database(), 'CREATE')
                                          AND has_schema_privilege('metacan', 'CREATE')) THEN
        RAISE EXCEPTION 'permission denied to set up the store for role "%"',
                        coalesce(existing_owner, owner)
            USING ERRCODE = 'insufficient_privilege',
                  HINT = format('Have a superuser run CALL metacan.setup(owner => %L).',
                                coalesce(existing_owner, owner));
    END IF;
    PERFORM metacan_internal.lock_store(alone => true);

    IF EXISTS (SELECT FROM pg_namespace WHERE nspname = 'metacan_store') THEN
        IF owner NOT IN (existing_owner, current_user) THEN
            RAISE EXCEPTION 'the store already exists, and belongs to role "%"', existing_owner
                USING ERRCODE = 'duplicate_object', HINT = 'REASSIGN OWNED gives it a new owner.';
        END IF;
        -- Migrations belong here, one step a version.  They too run as the owner.
        PERFORM set_config('role', coalesce(existing_owner, owner), true);
        PERFORM metacan_internal.check_store_version((SELECT version FROM metacan_store.version));
        PERFORM set_config('role', caller, true);
        RETURN;
    END IF;

    EXECUTE format('CREATE SCHEMA metacan_store AUTHORIZATION %I', owner);
    IF NOT has_table_privilege(owner, 'metacan_internal.registered_releases', 'INSERT') THEN
        EXECUTE format('GRANT INSERT ON metacan_internal.registered_releases TO %I', owner);
    END IF;
    lends_schema := NOT has_schema_privilege(owner, 'metacan', 'CREATE');
    IF lends_schema THEN
        EXECUTE format('GRANT CREATE ON SCHEMA metacan TO %I', owner);
    END IF;

    PERFORM set_config('role', owner, true);
    EXECUTE metacan_internal.store_script();
    PERFORM set_config('role', caller, true);

    IF lends_schema THEN
        EXECUTE format('REVOKE CREATE ON SCHEMA metacan FROM %I', owner);
    END IF;
END
$$;
COMMENT ON PROCEDURE metacan.setup IS
    'create the store, or bring it up to date after ALTER EXTENSION metacan UPDATE';
