-- Who holds which level, and the check with which every routine that runs as the owner begins.

-- The migration that made metacan_store.levels says why levels are privileges.
CREATE OR REPLACE VIEW metacan_store.level_holders AS
SELECT DISTINCT attname::text AS level, grantee AS holder
FROM pg_attribute, aclexplode(attacl)
WHERE attrelid = 'metacan_store.levels'::regclass AND NOT attisdropped AND grantee <> 0;

-- Whether a role has the owner's rights, or a level to which allow() gave the routine.
CREATE OR REPLACE FUNCTION metacan_store.may_call(role oid, routine text) RETURNS boolean
LANGUAGE plpgsql STABLE STRICT PARALLEL SAFE AS $$
BEGIN
    IF pg_has_role(role, current_user, 'USAGE') THEN
        RETURN true;
    END IF;
    RETURN EXISTS (SELECT FROM metacan_store.access_rules AS r JOIN metacan_store.level_holders USING (level)
                   WHERE r.name ^@ routine AND split_part(r.name, '(', 1) = routine
                     AND pg_has_role(role, holder, 'USAGE'));
END
$$;

-- The privilege to execute is not enough, since a restore without privileges gives it to every role, and
-- a grant on a whole schema to any.  So the session's role must be one that may call the routine.
--
-- That role is not the caller within another role's SECURITY DEFINER function or materialised view, and
-- PostgreSQL does not tell who is.  It has checked that role's privilege, though.  So the call also
-- stands if every role that has the privilege may call.
CREATE OR REPLACE FUNCTION metacan_store.check_caller(routine text) RETURNS void
LANGUAGE plpgsql STABLE PARALLEL SAFE AS $$
BEGIN
    IF metacan_store.may_call(metacan_internal.session_role(), routine) THEN
        RETURN;
    END IF;
    IF (SELECT bool_and(grantee <> 0 AND metacan_store.may_call(grantee, routine))
        FROM pg_proc, aclexplode(coalesce(proacl, acldefault('f', proowner)))
        WHERE pronamespace = split_part(routine, '.', 1)::regnamespace
          AND proname = split_part(routine, '.', 2)::name) IS NOT TRUE THEN
        RAISE EXCEPTION 'permission denied for routine %', routine
            USING ERRCODE = 'insufficient_privilege',
                  DETAIL = 'It needs a level of access, and not only the privilege to execute it.',
                  HINT = 'The owner of the store can CALL metacan.grant_access(role, level).  After a restore '
                         'without privileges, it must CALL metacan.setup() first.';
    END IF;
END
$$;
