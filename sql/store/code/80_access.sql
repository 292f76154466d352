-- Access for roles other than the owner, as metacan_store.access_rules describes it.

-- Records that a role holds a level, and grants it all the privileges of that level.
CREATE OR REPLACE FUNCTION metacan_store.grant_level(holder regrole, level text) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    rule metacan_store.access_rules;
BEGIN
    EXECUTE format('GRANT SELECT (%I) ON metacan_store.levels TO %s', level, holder);
    FOR rule IN SELECT * FROM metacan_store.access_rules AS r WHERE r.level = grant_level.level LOOP
        EXECUTE format('GRANT %s ON %s %s TO %s', rule.privilege, rule.kind, rule.name, holder);
    END LOOP;
END
$$;

-- setup() passes the rules and the store_privileges() from before it ran the code.  Each holder of a level
-- gets what is new to that level, and what it had on objects that were made anew, but not what the owner
-- had revoked.  A restore of the schema alone has no rules, and then a new name stands for a new rule.
CREATE OR REPLACE FUNCTION metacan_store.extend_levels(earlier_rules jsonb, earlier_privileges text[])
RETURNS void LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    command text;
BEGIN
    FOR command IN
        WITH earlier AS (
            SELECT level, single, split_part(name, '(', 1) AS object
            FROM jsonb_populate_recordset(NULL::metacan_store.access_rules, earlier_rules),
                 string_to_table(privilege, ', ') AS single
        ), held AS (SELECT unnest(earlier_privileges))
        SELECT format('GRANT %s ON %s %s TO %s', single, kind, name, holder::regrole)
        FROM metacan_store.access_rules JOIN metacan_store.level_holders USING (level),
             string_to_table(privilege, ', ') AS single, split_part(name, '(', 1) AS object,
             CAST(quote_ident(current_user)::regrole AS oid) AS owner
        -- An overload that was there before answers for itself, and a new one follows its namesakes.
        WHERE format('%s %s %s', holder, single,
                     CASE WHEN format('%s %s %s', owner, single, name) IN (TABLE held) THEN name ELSE object END)
              IN (TABLE held)
           OR CASE WHEN earlier_rules IS NOT NULL THEN (level, single, object) NOT IN (TABLE earlier)
                   ELSE object ^@ 'metacan_store' OR format('%s %s %s', owner, single, object) NOT IN (TABLE held) END
    LOOP
        EXECUTE command;
    END LOOP;
END
$$;

-- Two transactions cannot change the privileges of one object at once, so they take turns.
CREATE OR REPLACE FUNCTION metacan_store.lock_access() RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    PERFORM metacan_store.check_version();
    LOCK TABLE metacan_store.access_rules IN SHARE ROW EXCLUSIVE MODE;
    PERFORM metacan_internal.check_snapshot('metacan_store.access_rules');
    IF NOT EXISTS (SELECT FROM metacan_store.access_rules) THEN
        RAISE EXCEPTION 'the store was restored without its data, so its levels are not defined'
            USING ERRCODE = 'object_not_in_prerequisite_state', HINT = 'Run CALL metacan.setup().';
    END IF;
END
$$;

-- The role that a user names.  "public" is no role, so it cannot open the store to everyone.
CREATE OR REPLACE FUNCTION metacan_store.named_role(role text) RETURNS regrole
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
CREATE OR REPLACE FUNCTION metacan_store.granted_tables(role regrole) RETURNS SETOF metacan_store.access_rules
LANGUAGE sql STABLE AS $$
    SELECT * FROM metacan_store.access_rules
    WHERE CASE kind WHEN 'TABLE' THEN has_table_privilege(role, name, 'SELECT') END;
$$;

CREATE OR REPLACE FUNCTION metacan_store.can_read(role regrole) RETURNS boolean LANGUAGE sql STABLE AS $$
    SELECT has_table_privilege(role, 'metacan.predictions'::text, 'SELECT');
$$;

CREATE OR REPLACE PROCEDURE metacan.grant_access(role text, level text)
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    grantee regrole;
    levels CONSTANT text[] := CASE level WHEN 'reader' THEN '{reader}'
                                         WHEN 'analyst' THEN '{reader, analyst}'
                                         WHEN 'loader' THEN '{reader, loader}'
                                         WHEN 'coder' THEN '{coder}' END;
    was_blind_coder boolean;
BEGIN
    PERFORM metacan_store.check_caller('metacan.grant_access');
    grantee := metacan_store.named_role(role);
    IF levels IS NULL THEN
        RAISE EXCEPTION 'unknown access level "%"', level
            USING ERRCODE = 'invalid_parameter_value',
                  HINT = 'The levels are reader, analyst, loader and coder.';
    END IF;

    PERFORM metacan_store.lock_access();
    was_blind_coder := NOT metacan_store.can_read(grantee) AND EXISTS (
        SELECT FROM metacan_store.granted_tables(grantee) AS g WHERE g.level = 'coder');
    PERFORM metacan_store.grant_level(grantee, included) FROM unnest(levels) AS included;

    IF (level = 'coder' OR was_blind_coder) AND metacan_store.can_read(grantee) THEN
        RAISE WARNING 'role "%" can read the predictions, so its verdicts are not blind', role
            USING HINT = 'For blind coding, use a role that has only the level coder.';
    END IF;
END
$$;
COMMENT ON PROCEDURE metacan.grant_access IS
    'let a role use the store as a reader, an analyst, a loader or a coder; levels add up';

CREATE OR REPLACE PROCEDURE metacan.revoke_access(role text)
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    grantee regrole;
    object record;
BEGIN
    PERFORM metacan_store.check_caller('metacan.revoke_access');
    grantee := metacan_store.named_role(role);
    IF role = current_user THEN
        RAISE EXCEPTION 'role "%" owns the store, so its access cannot be revoked', role
            USING ERRCODE = 'invalid_grant_operation', HINT = 'REASSIGN OWNED gives it a new owner.';
    END IF;

    PERFORM metacan_store.lock_access();
    EXECUTE format('REVOKE ALL ON metacan_store.levels FROM %s', grantee);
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
