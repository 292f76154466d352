-- Access for roles other than the owner, as metacan_store.access_rules describes it.

-- The role that a user names.  "public" is no role, so it cannot open the store to everyone.
CREATE FUNCTION metacan_store.named_role(role text) RETURNS regrole
LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    id CONSTANT oid := (SELECT oid FROM pg_roles WHERE rolname = role);
BEGIN
    IF id IS NULL THEN
        RAISE EXCEPTION 'role "%" does not exist', role
            USING ERRCODE = 'undefined_object',
                  HINT = 'Give the name as it is in pg_roles, without double quotes.';
    END IF;
    RETURN id;
END
$$;

-- The rules' tables and views that a role can read, by whatever means.
CREATE FUNCTION metacan_store.granted_tables(role regrole) RETURNS SETOF metacan_store.access_rules
LANGUAGE sql STABLE
BEGIN ATOMIC
    SELECT * FROM metacan_store.access_rules
    WHERE CASE kind WHEN 'TABLE' THEN has_table_privilege(role, name, 'SELECT') END;
END;

CREATE FUNCTION metacan_store.can_read(role regrole) RETURNS boolean LANGUAGE sql STABLE
RETURN has_table_privilege(role, 'metacan.predictions'::text, 'SELECT');

CREATE PROCEDURE metacan.grant_access(role text, level text)
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    grantee CONSTANT regrole := metacan_store.named_role(role);
    levels CONSTANT text[] := CASE level WHEN 'reader' THEN '{reader}'
                                         WHEN 'loader' THEN '{reader, loader}'
                                         WHEN 'coder' THEN '{coder}' END;
    was_blind_coder CONSTANT boolean := NOT metacan_store.can_read(grantee) AND EXISTS (
        SELECT FROM metacan_store.granted_tables(grantee) AS g WHERE g.level = 'coder');
    rule metacan_store.access_rules;
BEGIN
    IF levels IS NULL THEN
        RAISE EXCEPTION 'unknown access level "%"', level
            USING ERRCODE = 'invalid_parameter_value',
                  HINT = 'The levels are reader, loader and coder.';
    END IF;

    -- Two transactions cannot change the privileges of one object at once.
    LOCK TABLE metacan_store.access_rules IN SHARE ROW EXCLUSIVE MODE;
    FOR rule IN SELECT * FROM metacan_store.access_rules AS r WHERE r.level = ANY (levels) LOOP
        EXECUTE format('GRANT %s ON %s %s TO %s', rule.privilege, rule.kind, rule.name, grantee);
    END LOOP;

    IF (level = 'coder' OR was_blind_coder) AND metacan_store.can_read(grantee) THEN
        RAISE WARNING 'role "%" can read the predictions, so its verdicts are not blind', role
            USING HINT = 'For blind coding, use a role that has only the level coder.';
    END IF;
END
$$;
COMMENT ON PROCEDURE metacan.grant_access IS
    'let a role use the store as a reader, a loader or a coder; levels add up';

CREATE PROCEDURE metacan.revoke_access(role text)
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    grantee CONSTANT regrole := metacan_store.named_role(role);
    object record;
BEGIN
    IF role = current_user THEN
        RAISE EXCEPTION 'role "%" owns the store, so its access cannot be revoked', role
            USING ERRCODE = 'invalid_grant_operation', HINT = 'REASSIGN OWNED gives it a new owner.';
    END IF;

    LOCK TABLE metacan_store.access_rules IN SHARE ROW EXCLUSIVE MODE;
    FOR object IN SELECT DISTINCT kind, name FROM metacan_store.access_rules LOOP
        EXECUTE format('REVOKE ALL ON %s %s FROM %s', object.kind, object.name, grantee);
    END LOOP;

    IF EXISTS (SELECT FROM metacan_store.granted_tables(grantee)) THEN
        RAISE WARNING 'role "%" still has access to the store', role
            USING DETAIL = 'It is a superuser, or has privileges through PUBLIC or another role.';
    END IF;
END
$$;
COMMENT ON PROCEDURE metacan.revoke_access IS 'take back every level of access that a role was granted';
