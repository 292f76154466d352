-- Who can do what.  The catalog queries cover everything that setup() creates.
\set VERBOSITY terse
\set ON_ERROR_ROLLBACK on
BEGIN;
CREATE ROLE regress_access_owner;
CREATE ROLE regress_access_member IN ROLE regress_access_owner;
CREATE ROLE regress_access_loader;
CREATE ROLE regress_access_reader;
CREATE ROLE regress_access_coder;
CREATE ROLE regress_access_stranger;
CREATE ROLE "regress_access ""Odd""; %I name";
CALL metacan.setup(owner => 'regress_access_owner');

CREATE TEMP VIEW relations AS
SELECT oid::regclass AS relation, relkind, relnamespace::regnamespace::text AS schema FROM pg_class
WHERE relowner = to_regrole('regress_access_owner') AND relkind IN ('r', 'p', 'v', 'm', 'f');
CREATE TEMP VIEW routines AS
SELECT oid::regprocedure AS routine, * FROM pg_proc
WHERE proowner = to_regrole('regress_access_owner');
CREATE FUNCTION pg_temp.powers(role name, OUT reads boolean, OUT writes boolean, OUT executes boolean)
BEGIN ATOMIC
    SELECT bool_or(has_any_column_privilege(role, relation, 'SELECT')),
           bool_or(has_any_column_privilege(role, relation, 'INSERT, UPDATE')
                   OR has_table_privilege(role, relation, 'DELETE, TRUNCATE, TRIGGER')),
           (SELECT bool_or(has_function_privilege(role, routine, 'EXECUTE')) FROM routines)
    FROM relations;
END;

-- Every definer pins its search_path, with pg_temp last, and none runs as the extension's owner.
SELECT count(*) > 5 AS found, array_agg(proname) FILTER (
           WHERE ('search_path=pg_catalog, pg_temp' = ANY (proconfig)) IS NOT TRUE
              OR proowner <> 'regress_access_owner'::regrole) AS unsafe
FROM pg_proc WHERE prosecdef AND pronamespace::regnamespace::text LIKE 'metacan%';

-- Every view but "predictions" has only built-in scalar columns, and every column has a comment.
SELECT relation, attname, atttypid::regtype, col_description(relation, attnum) IS NOT NULL AS commented
FROM relations JOIN pg_attribute ON attrelid = relation JOIN pg_type AS t ON t.oid = atttypid
WHERE schema = 'metacan'
  AND (typnamespace <> 'pg_catalog'::regnamespace OR typcategory NOT IN ('B', 'D', 'N', 'S')
       OR col_description(relation, attnum) IS NULL);

-- Neither PUBLIC nor a role without a grant can read, write or execute anything.
SELECT role, powers.*
FROM unnest('{public, regress_access_stranger}'::name[]) AS role, pg_temp.powers(role);
SET ROLE regress_access_stranger;
TABLE metacan.category_summary;
TABLE metacan_store.works;
CALL metacan.refresh();
CALL metacan.grant_access('regress_access_stranger', 'reader');

-- The owner grants, and so may a member of it.  A name is only ever a name.
SET ROLE regress_access_owner;
CALL metacan.grant_access('regress_access_loader', 'loader');
CALL metacan.grant_access('regress_access_reader', 'reader');
CALL metacan.grant_access('regress_access_reader', 'reader');
SET ROLE regress_access_member;
CALL metacan.grant_access('regress_access_coder', 'coder');
CALL metacan.grant_access('regress_access "Odd"; %I name', 'reader');
CALL metacan.grant_access('public', 'reader');
CALL metacan.grant_access(NULL, 'reader');
CALL metacan.grant_access('regress_access_stranger', 'admin');
CALL metacan.grant_access('regress_access_stranger', NULL);
CALL metacan.revoke_access('regress_access_nobody');
CALL metacan.revoke_access('regress_access_owner');

-- A loader does the daily work, but cannot delete a release, grant or schedule.
SET ROLE regress_access_loader;
\set records `metacan-generate --works 50 --shape export`
SELECT metacan.ingest(:'records');
SELECT metacan.delete_works(ARRAY[min(work_id)]) FROM metacan.works;
CALL metacan.refresh();
CALL metacan.drop_release('metacan-v3-hybrid-931329e0061c');
CALL metacan.grant_access('regress_access_stranger', 'reader');
CALL metacan.revoke_access('regress_access_reader');
SELECT metacan.schedule_refresh('* * * * *');
SELECT metacan.unschedule_refresh();

-- A reader reads every row of every view that it is granted, and cannot write.
SET ROLE "regress_access ""Odd""; %I name";
DO $$
DECLARE
    view regclass;
BEGIN
    FOR view IN SELECT oid FROM pg_class
                WHERE relnamespace = 'metacan'::regnamespace AND relkind = 'v'
                  AND has_table_privilege(oid, 'SELECT') LOOP
        EXECUTE format('SELECT count(v::text) FROM %s AS v', view);
    END LOOP;
END
$$;
SELECT sum(works) FROM metacan.category_summary WHERE category = 'sts';
SELECT metacan.ingest('{"id": "W1"}');
DELETE FROM metacan.works;
CALL metacan.refresh();
CALL metacan.use_release('metacan-v3-hybrid-931329e0061c');
RESET ROLE;
SELECT * FROM pg_temp.powers('regress_access_reader');
SELECT proname AS may_write FROM routines
WHERE provolatile = 'v' AND prosecdef
  AND has_function_privilege('regress_access_reader', routine, 'EXECUTE');

-- A reader sees every view, and a coder sees only the queue, beside the empty table of levels.
SELECT array_agg(relation) AS hidden_from_reader FROM relations
WHERE schema = 'metacan'
  AND NOT has_table_privilege('regress_access_reader', relation, 'SELECT');
SELECT array_agg(relation ORDER BY relation::text) AS open_to_coder FROM relations
WHERE has_any_column_privilege('regress_access_coder', relation, 'SELECT');

-- Levels add up.  In either order, a coder who can also read is no longer blind.
CALL metacan.grant_access('regress_access_reader', 'coder');
CALL metacan.grant_access('regress_access_coder', 'reader');

-- Revoking takes back every level, and warns of access that it cannot take back.
CALL metacan.revoke_access('regress_access_loader');
CALL metacan.revoke_access('regress_access_reader');
CALL metacan.revoke_access('regress_access_coder');
CALL metacan.revoke_access('regress_access_stranger');
CALL metacan.revoke_access('regress_access "Odd"; %I name');
CALL metacan.revoke_access('regress_access_member');
SELECT rolname, powers.*, has_schema_privilege(rolname, 'metacan_store', 'USAGE') AS uses_schema
FROM pg_roles, pg_temp.powers(rolname) WHERE rolname LIKE 'regress\_access%' ORDER BY 1;
ROLLBACK;
