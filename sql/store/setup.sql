-- setup() makes the store's objects.  They are not members of the extension, so that dumps and
-- replication treat them as ordinary ones.
-- src/pg/store/setup.c calls the steps below, each as the role that its comment names.

CREATE OR REPLACE PROCEDURE metacan.setup(owner name DEFAULT current_user)
    AS 'MODULE_PATHNAME', 'metacan_setup' LANGUAGE C;
COMMENT ON PROCEDURE metacan.setup(name) IS
    'create the store, or bring it up to date after ALTER EXTENSION metacan UPDATE';

-- Refuses a store of any other version.  Whatever writes calls this first.
CREATE OR REPLACE FUNCTION metacan_internal.check_store_version(stored integer) RETURNS void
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

-- Refuses an ordinary role's object in schema metacan that could be taken for a member of the extension,
-- or for one of these objects of the store.  A type counts as a routine, since "name('literal')" may be
-- a cast, which runs a domain's checks.
CREATE OR REPLACE FUNCTION metacan_internal.refuse_impostors(store_names text[] DEFAULT '{}') RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp SET jit = off AS $$
DECLARE
    impostor record;
BEGIN
    WITH objects AS (
        SELECT o.*, EXISTS (SELECT FROM pg_depend JOIN pg_extension AS e ON e.oid = refobjid
                            WHERE classid = catalog AND objid = id AND deptype = 'e'
                              AND e.extname = 'metacan') AS is_member
        FROM (SELECT tableoid, oid, proname, proowner, pronamespace FROM pg_proc
              UNION ALL SELECT tableoid, oid, oprname, oprowner, oprnamespace FROM pg_operator
              UNION ALL SELECT tableoid, oid, relname, relowner, relnamespace FROM pg_class
              UNION ALL SELECT tableoid, oid, typname, typowner, typnamespace FROM pg_type
                        WHERE typrelid = 0
             ) AS o (catalog, id, name, owner, schema)
        WHERE schema = 'metacan'::regnamespace
    )
    SELECT pg_describe_object(catalog, id, 0) AS description, owner::regrole INTO impostor
    FROM objects
    WHERE NOT is_member AND NOT (SELECT rolsuper FROM pg_roles WHERE oid = owner)
      AND (catalog <> 'pg_class'::regclass AND name IN (SELECT name FROM objects WHERE is_member)
           OR 'metacan.' || name = ANY (store_names)
              AND owner IS DISTINCT FROM (SELECT nspowner FROM pg_namespace
                                          WHERE nspname = 'metacan_store'))
    ORDER BY 1 LIMIT 1;

    IF FOUND THEN
        RAISE EXCEPTION '% has a name that metacan uses, but belongs to role %',
                        impostor.description, impostor.owner
            USING ERRCODE = 'duplicate_object',
                  DETAIL = 'It could be run in place of metacan''s own, with the caller''s rights.',
                  HINT = 'Drop it, or move it to another schema.';
    END IF;
END
$$;

-- As the extension's owner: lets the store's owner create objects, until close_schemas().  That comes
-- in the same transaction, so no other session ever sees the privilege.
CREATE OR REPLACE FUNCTION metacan_internal.lend_schemas(owner text) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    PERFORM metacan_internal.close_schemas(), metacan_internal.refuse_impostors();

    -- This fails, as it should, if another role has taken the name for a schema of its own.
    IF NOT EXISTS (SELECT FROM pg_namespace
                   WHERE nspname = 'metacan_store' AND pg_get_userbyid(nspowner) = owner) THEN
        EXECUTE format('CREATE SCHEMA metacan_store AUTHORIZATION %I', owner);
    END IF;
    EXECUTE format('GRANT CREATE ON SCHEMA metacan TO %I', owner);
END
$$;

-- Moves private relations, types or routines aside, if they exist, for setup() to drop at its end.
-- Until the code is reapplied, public views may depend on them, and users' own views on those.
CREATE OR REPLACE FUNCTION metacan_internal.retire(VARIADIC names text[]) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    commands CONSTANT text[] := ARRAY(
        SELECT format('ALTER %s %s RENAME TO %I', replace(type, 'composite ', ''), identity,
                      format('retired_%s_%s', id, old_name)::name)
        FROM (SELECT tableoid, oid, relname, relnamespace FROM pg_class
              WHERE relname = ANY (names)
                 OR oid IN (SELECT indexrelid FROM pg_index JOIN pg_class AS t ON t.oid = indrelid
                            WHERE t.relname = ANY (names))
              UNION ALL
              SELECT tableoid, oid, proname, pronamespace FROM pg_proc WHERE proname = ANY (names)
             ) AS o (catalog, id, old_name, namespace),
             pg_identify_object(catalog, id, 0)
        WHERE namespace = 'metacan_store'::regnamespace
        ORDER BY type <> 'function'); -- A routine's identity may hold the name of a type.
    command text;
BEGIN
    FOREACH command IN ARRAY commands LOOP
        EXECUTE command;
    END LOOP;
END
$$;

-- Drops what was retired, dependents first.  CASCADE would take a user's object with it in silence.
CREATE OR REPLACE FUNCTION metacan_internal.drop_retired() RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    pending text[] := ARRAY(
        SELECT format('DROP %s %s', replace(type, 'composite ', ''), identity)
        FROM (SELECT tableoid, oid, relname, relnamespace FROM pg_class WHERE relkind <> 'i'
              UNION ALL
              SELECT tableoid, oid, proname, pronamespace FROM pg_proc
             ) AS o (catalog, id, retired_name, namespace),
             pg_identify_object(catalog, id, 0)
        WHERE namespace = 'metacan_store'::regnamespace AND retired_name ^@ format('retired_%s_', id)
        ORDER BY id DESC);
    blocked text[];
    command text;
BEGIN
    WHILE pending <> '{}' LOOP
        blocked := '{}';
        FOREACH command IN ARRAY pending LOOP
            BEGIN
                EXECUTE command;
            EXCEPTION WHEN dependent_objects_still_exist THEN
                blocked := blocked || command;
            END;
        END LOOP;
        IF blocked = pending THEN
            EXECUTE blocked[1]; -- Its error names the user's object that is in the way.
        END IF;
        pending := blocked;
    END LOOP;
END
$$;

-- Each privilege on the store's objects, as "role privilege name".  An object that is made anew keeps its
-- name.  A routine is listed under the name that its overloads share, and again with its arguments.
CREATE OR REPLACE FUNCTION metacan_internal.store_privileges() RETURNS text[]
LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp AS $$
    SELECT ARRAY(
        SELECT format('%s %s %s', grantee, privilege_type, concat_ws('.', nspname, name))
        FROM (SELECT relnamespace, relname::text, coalesce(relacl, acldefault('r', relowner)) FROM pg_class
              UNION ALL SELECT pronamespace, spelling, coalesce(proacl, acldefault('f', proowner))
                        FROM pg_proc, unnest(ARRAY[proname::text, format('%s(%s)', proname, oidvectortypes(proargtypes))]) AS spelling
              UNION ALL SELECT oid, NULL, nspacl FROM pg_namespace
             ) AS objects (schema, name, acl)
        JOIN pg_namespace ON oid = schema, aclexplode(acl)
        WHERE nspname IN ('metacan', 'metacan_store'));
$$;

-- As the store's owner: the one path by which a store of any version, or none, becomes the present one.
CREATE OR REPLACE FUNCTION metacan_internal.build_store() RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp SET jit = off AS $$
DECLARE
    new_digest CONSTANT text :=
        (SELECT encode(sha256(convert_to(string_agg(script, '' ORDER BY name COLLATE "C"), 'UTF8')), 'hex')
         FROM metacan_internal.store_scripts());
    messages CONSTANT text := current_setting('client_min_messages');
    earlier_rows tid[];
    earlier_rules jsonb;
    earlier_privileges text[];
    own_routines oid[];
    stored integer := 0;
    step record;
    routine regprocedure;
BEGIN
    IF to_regclass('metacan_store.version') IS NOT NULL THEN
        -- This waits for readers and writers alike, since every writer reads the version first.
        PERFORM metacan_internal.lock_relations(ARRAY(
            SELECT oid FROM pg_class
            WHERE relnamespace IN ('metacan'::regnamespace, 'metacan_store'::regnamespace)
              AND relkind IN ('r', 'v', 'm', 'f') AND pg_get_userbyid(relowner) = current_user));

        -- Version 1 kept its number in a row, which a dump of the schema alone does not have.
        stored := (SELECT coalesce(max(version), 1) FROM metacan_store.version);
        PERFORM metacan_internal.check_store_version(greatest(stored, metacan_internal.store_version()));
        earlier_rules := (SELECT jsonb_agg(r) FROM metacan_store.access_rules AS r);
        earlier_privileges := metacan_internal.store_privileges();
    END IF;
    IF stored > 1 THEN
        PERFORM metacan_internal.check_snapshot('metacan_store.writes');

        -- Any change of the code may change what the summaries should hold.
        IF new_digest <> (SELECT code_digest FROM metacan_store.version) THEN
            PERFORM metacan_internal.retire(VARIADIC ARRAY(SELECT name FROM metacan_store.derived));
        END IF;
    END IF;

    earlier_rows := ARRAY(SELECT ctid FROM pg_proc WHERE pronamespace::regnamespace::text ^@ 'metacan');

    -- A migration of an existing store reports its progress.  Other notices, such as "already exists,
    -- skipping", are only noise.
    FOR step IN
        SELECT name, script, migration
        FROM metacan_internal.store_scripts(),
             CAST(substring(name FROM '^migrations/([0-9]+)') AS integer) AS migration
        WHERE migration IS NULL OR migration > stored
        ORDER BY migration, name COLLATE "C"
    LOOP
        IF stored > 0 AND step.migration IS NOT NULL THEN
            RAISE NOTICE 'upgrading the store: %', step.name;
        ELSE
            SET LOCAL client_min_messages = warning;
        END IF;
        PERFORM metacan_internal.run_script(step.name, step.script);
    END LOOP;
    PERFORM set_config('client_min_messages', messages, true);

    -- The version is a view, and so travels with the schema rather than with the data.
    EXECUTE format('CREATE OR REPLACE VIEW metacan_store.version AS '
                   'SELECT %s AS version, %L::text AS code_digest',
                   metacan_internal.store_version(), new_digest);
    PERFORM metacan_internal.drop_retired();

    -- The store's routines are those that the scripts have just defined or replaced, which wrote their
    -- rows of the catalog anew.  Any others in these schemas are a user's.
    own_routines := ARRAY(SELECT oid FROM pg_proc
                          WHERE pronamespace IN ('metacan'::regnamespace, 'metacan_store'::regnamespace)
                            AND ctid <> ALL (earlier_rows));
    PERFORM metacan_internal.refuse_impostors(
        ARRAY(SELECT name FROM metacan_store.access_rules
              UNION SELECT format('%s.%s', pronamespace::regnamespace, proname) FROM pg_proc
                    WHERE oid = ANY (own_routines)));

    -- Anyone may execute a routine that is new, or that was restored without its privileges, whatever has
    -- been granted on it since.
    FOREACH routine IN ARRAY own_routines LOOP
        EXECUTE format('REVOKE ALL ON ROUTINE %s FROM PUBLIC', routine);
    END LOOP;
    PERFORM metacan_store.extend_levels(earlier_rules, earlier_privileges);
    PERFORM metacan_store.build_missing_indexes();
    PERFORM metacan_store.populate(show_progress => stored > 0);
END
$$;

SELECT metacan_internal.refuse_impostors();
