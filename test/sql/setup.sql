-- setup() creates the store, as ordinary objects of an ordinary role.
\i test/sql/include/begin.psql
CREATE ROLE regress_metacan_owner;
CREATE ROLE regress_metacan_other;
GRANT SELECT ON real_works TO PUBLIC;

CREATE VIEW store_objects AS
SELECT tableoid AS catalog, oid, relowner::regrole AS owner FROM pg_class
WHERE relnamespace = to_regnamespace('metacan_store') OR oid = to_regclass('metacan.works')
UNION ALL
SELECT tableoid, oid, proowner FROM pg_proc
WHERE pronamespace = to_regnamespace('metacan_store') OR oid = to_regproc('metacan.ingest');

-- The extension alone has no store, and works for any role, on any table.
SELECT count(*) FROM store_objects;
SET LOCAL ROLE regress_metacan_other;
SELECT sum(conflicts(blob::prediction)) AS conflicts, (SELECT count(*) FROM labels) AS labels
FROM real_works;

-- Such a role cannot create the store.
SELECT refusal('CALL setup()');
RESET ROLE;
SELECT refusal('CALL setup(%L)', owner) FROM unnest('{NULL, regress_metacan_nobody}'::text[]) AS owner;

-- A superuser creates it for another role, which then owns it all, and gains no other right.
SAVEPOINT no_store;
CALL setup(owner => 'regress_metacan_owner');
SELECT current_user = session_user AS role_restored,
       has_schema_privilege('regress_metacan_owner', 'metacan', 'CREATE') AS may_create;
SELECT DISTINCT owner FROM store_objects;

-- None of it is a member of the extension, so DROP EXTENSION cannot take the data with it.
SELECT count(*) AS members FROM store_objects
JOIN pg_depend ON classid = catalog AND objid = oid AND deptype = 'e';
SELECT left(refusal('DROP EXTENSION metacan'), 70);

-- The owner needs no superuser from here on, and may add indexes.
SET LOCAL ROLE regress_metacan_owner;
SELECT ingest(jsonb_agg(record)) FROM real_works;
SELECT register_release('{"model_version": "v4", "rule": "hybrid", "codex": {"sts": 0.5}}');
CREATE INDEX ON metacan_store.works (venue);

-- The store is closed to others.
SET LOCAL ROLE regress_metacan_other;
SELECT refusal(command)
FROM unnest(ARRAY['TABLE works', 'TABLE metacan_store.works', $$SELECT ingest('[]')$$,
                  $$SELECT work_json('W1')$$, $$CALL drop_release('v4')$$, 'CALL setup()']) AS command;

-- Calling it again changes nothing, for the owner or a superuser.
RESET ROLE;
CREATE TABLE before AS TABLE store_objects;
CALL setup();
CALL setup(owner => 'regress_metacan_owner');
SET LOCAL ROLE regress_metacan_owner;
CALL setup();
SELECT current_user, count(*) AS works FROM works;
RESET ROLE;
(TABLE store_objects EXCEPT TABLE before) UNION ALL (TABLE before EXCEPT TABLE store_objects);
SELECT refusal($$CALL setup('regress_metacan_other')$$);

-- It records the store's version, and nothing writes to a store of a later one.
CREATE OR REPLACE VIEW metacan_store.version AS SELECT 1000 AS version, ''::text AS code_digest;
SELECT refusal(command) FROM unnest(ARRAY['CALL setup()', $$SELECT ingest('[]')$$]) AS command;

-- The owner of the database needs no superuser even to create it.
ROLLBACK TO no_store;
ALTER DATABASE :"DBNAME" OWNER TO regress_metacan_owner;
SET LOCAL ROLE regress_metacan_owner;
SELECT refusal($$CALL setup('regress_metacan_other')$$);
CALL setup();
SELECT ingest(jsonb_agg(record)) FROM real_works;
SELECT register_release('{"model_version": "v4", "rule": "hybrid", "codex": {"sts": 0.5}}');
RESET ROLE;
SELECT DISTINCT owner FROM store_objects;

ROLLBACK;
