-- Keeps ordinary roles from having their code run by a superuser who uses the extension.

-- Whoever may create in schema metacan can add a function that matches a call better than ours, and
-- whoever owns the schema can swap it for another.  The schema may be older than the extension, and
-- a restored dump may bring privileges with it, so this takes them away from whoever has them.
CREATE OR REPLACE FUNCTION metacan_internal.close_schemas() RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    command text;
BEGIN
    IF NOT EXISTS (SELECT FROM pg_extension
                   WHERE extname = 'metacan' AND extnamespace = to_regnamespace('metacan')) THEN
        RAISE EXCEPTION 'the schema of extension "metacan" has been renamed'
            USING ERRCODE = 'object_not_in_prerequisite_state', HINT = 'Rename it to metacan again.';
    END IF;
    IF NOT (SELECT rolsuper FROM pg_namespace JOIN pg_roles ON pg_roles.oid = nspowner
            WHERE nspname = 'metacan') THEN
        ALTER SCHEMA metacan OWNER TO CURRENT_USER;
    END IF;

    FOR command IN
        SELECT DISTINCT format('REVOKE %s ON %s FROM %s CASCADE', privilege_type, object,
                               CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END)
        FROM (SELECT 'SCHEMA ' || nspname, nspowner, nspacl FROM pg_namespace
              WHERE nspname IN ('metacan', 'metacan_internal')
              UNION ALL
              SELECT 'TABLE ' || oid::regclass, relowner, relacl FROM pg_class
              WHERE relnamespace = 'metacan_internal'::regnamespace AND relkind = 'r'
             ) AS objects (object, owner, acl),
             aclexplode(acl)
        WHERE grantee <> owner AND privilege_type NOT IN ('USAGE', 'SELECT')
    LOOP
        EXECUTE command;
    END LOOP;
END
$$;

-- What a role has created but not yet committed cannot be seen, and so cannot be checked.
DO $$
DECLARE
    other CONSTANT integer := (
        SELECT min(pid) FROM pg_stat_activity JOIN pg_roles ON pg_roles.oid = usesysid
        WHERE datname = current_database() AND backend_xid IS NOT NULL AND pid <> pg_backend_pid()
          AND NOT rolsuper
          AND EXISTS (SELECT FROM pg_roles AS r
                      WHERE pg_has_role(usesysid, r.oid, 'MEMBER')
                        AND has_schema_privilege(r.oid, 'metacan', 'CREATE')));
BEGIN
    IF other IS NOT NULL THEN
        RAISE EXCEPTION 'process % may be creating objects in schema "metacan"', other
            USING ERRCODE = 'object_in_use',
                  DETAIL = 'Its role is allowed to, and its transaction has uncommitted writes.',
                  HINT = 'Try again when that transaction has ended.';
    END IF;
END
$$;

SELECT metacan_internal.close_schemas();
