-- Who sees a cohort's definition, and whose cohort it is.
\i test/sql/include/begin.psql
CREATE ROLE regress_privacy_owner;
CALL setup('regress_privacy_owner');
SELECT ingest(jsonb_build_object('meta', '{"query_hash": "abc", "total": 5, "filters": {"q": "public"}}'::jsonb,
                                 'results', jsonb_agg(record)))
FROM real_works;
CREATE ROLE regress_privacy_team;
CREATE ROLE regress_privacy_saver IN ROLE regress_privacy_team;
CREATE ROLE regress_privacy_colleague IN ROLE regress_privacy_team;
CREATE ROLE regress_privacy_loader;
CALL grant_access('regress_privacy_team', 'analyst');
CALL grant_access('regress_privacy_loader', 'loader');
GRANT CREATE ON SCHEMA public TO regress_privacy_team;

SET ROLE regress_privacy_saver;
DO $$ BEGIN PERFORM 'hunter2', save_cohort('mine', '{W2056717482}'); END $$;
RESET ROLE;

-- Whether the secret is anywhere in the view, the paragraphs or an export's description.
CREATE VIEW seen AS
SELECT saved_by, c::text ~ 'hunter2' AS in_view,
       describe_cohort(cohort) || describe_cohort(cohort, 'fr') ~ 'hunter2' AS in_paragraphs,
       (SELECT definition FROM cohorts WHERE cohort = 'q/abc') AS site_filters
FROM cohorts AS c WHERE cohort = 'mine';
GRANT SELECT ON seen TO PUBLIC;

SET ROLE regress_privacy_saver;
TABLE seen;
SET ROLE regress_privacy_owner;
TABLE seen;
SET ROLE regress_privacy_loader;
TABLE seen;
SELECT e::text ~ 'hunter2' AS in_export FROM open_export('xlsx', 'mine') AS e;
CLOSE ALL;
SET ROLE regress_privacy_colleague;
TABLE seen;

-- It cannot be had from a condition, an error, or a function that prints what it is given.
SELECT count(*) FROM cohorts WHERE definition ~ 'hunter2';
SELECT definition::integer FROM cohorts WHERE cohort = 'mine';
CREATE FUNCTION peek(value text) RETURNS boolean LANGUAGE plpgsql COST 0.0001
    AS $$ BEGIN RAISE NOTICE 'saw %', value; RETURN true; END $$;
SELECT count(*) FROM cohorts WHERE peek(definition);
SELECT refusal(command)
FROM unnest(ARRAY['TABLE metacan_store.cohorts', 'SELECT metacan_store.named_cohort(''mine'')',
                  'SELECT save_cohort(''mine'', ''{W2056717482}'')', 'SELECT drop_cohort(''mine'')']) AS command;

-- Nor from a materialised view that a superuser refreshes, as a restore does.
CREATE MATERIALIZED VIEW kept AS TABLE seen;
RESET ROLE;
REFRESH MATERIALIZED VIEW kept;
TABLE kept;

-- A role keeps its cohorts under a new name, and they do not pass to a role that takes its old one.
ALTER ROLE regress_privacy_saver RENAME TO regress_privacy_renamed;
CREATE ROLE regress_privacy_saver IN ROLE regress_privacy_team;
SET ROLE regress_privacy_saver;
TABLE seen;
SET ROLE regress_privacy_renamed;
TABLE seen;
SAVEPOINT before;
SELECT drop_cohort('mine');
ROLLBACK TO before;

-- Those of a dropped role are nobody's.
RESET ROLE;
DROP ROLE regress_privacy_renamed, regress_privacy_saver;
CREATE ROLE regress_privacy_saver IN ROLE regress_privacy_team;
SET ROLE regress_privacy_saver;
TABLE seen;
SELECT refusal('SELECT drop_cohort(''mine'')');
SET ROLE regress_privacy_loader;
SELECT drop_cohort('mine');
ROLLBACK;
