-- When refresh() does its work, and what refresh_status says.
\set VERBOSITY terse
\set ON_ERROR_ROLLBACK on
BEGIN;
CALL metacan.setup();
CREATE TEMP VIEW state AS
SELECT bool_or(is_stale) AS stale, (SELECT count(*) FROM metacan.work_facts) AS facts,
       (SELECT sum(works) FROM metacan.category_summary WHERE category = 'sts') AS by_cell,
       (SELECT max(n) FROM metacan.teacher_agreement) AS by_head,
       (SELECT sum(works) FROM metacan.route_coverage WHERE category = 'sts') AS by_route,
       (SELECT min(model_version) FROM metacan.top_disagreements) AS ranked
FROM metacan.refresh_status;

-- A new store is empty and fresh.  Without pg_cron, there is no schedule.
SELECT summary, rows, is_stale, schedule, last_run_at, last_error
FROM metacan.refresh_status ORDER BY summary COLLATE "C";

-- A refresh that fails at its last step leaves the old facts and summaries, and leaves them stale.
\set records `metacan-generate --works 100 --shape export`
SELECT metacan.ingest(:'records');
CREATE UNIQUE INDEX obstacle ON metacan_store.top_works (scope);
CALL metacan.refresh();
TABLE state;
DROP INDEX metacan_store.obstacle;

-- One that succeeds records its time and its rows.
CALL metacan.refresh();
TABLE state;
SELECT bool_and(refreshed_at BETWEEN now() AND clock_timestamp()) AS is_recent,
       count(DISTINCT refreshed_at) AS moments,
       bool_and(seconds > 0) AS took_time,
       max(rows) FILTER (WHERE summary = 'funder_summary')
           = (SELECT count(*) FROM metacan.funder_summary)
       AND max(rows) FILTER (WHERE summary = 'work_facts') = 100 AS has_rows
FROM metacan.refresh_status;

-- Loading the same works changes nothing, so refresh() skips its work unless it is forced.
SELECT max(refreshed_at) AS earlier FROM metacan.refresh_status \gset
SELECT metacan.ingest(:'records');
CALL metacan.refresh();
CALL metacan.refresh(NULL);
SELECT DISTINCT is_stale, refreshed_at = :'earlier' AS skipped FROM metacan.refresh_status;
CALL metacan.refresh(force => true);
SELECT DISTINCT is_stale, refreshed_at = :'earlier' AS skipped FROM metacan.refresh_status;

-- After use_release(), the summaries are stale, and name the release that they still show.
\set records `metacan-generate --works 40 --release v1 --shape export`
SELECT metacan.ingest(:'records');
CALL metacan.refresh();
CALL metacan.use_release('codex-gemma-dda1882f352a');
TABLE state;
SELECT DISTINCT model_version, assessable FROM metacan.category_summary WHERE category = 'sts';
CALL metacan.refresh();
TABLE state;
SELECT DISTINCT model_version, assessable FROM metacan.category_summary WHERE category = 'sts';

-- Taking data out makes them stale too.
SELECT metacan.delete_works(ARRAY[min(work_id)]) FROM metacan.work_predictions;
TABLE state;
CALL metacan.refresh();
TABLE state;
CALL metacan.drop_release('metacan-v3-hybrid-931329e0061c');
CALL metacan.drop_release('codex-gemma-dda1882f352a');
TABLE state;
CALL metacan.refresh();
TABLE state;

-- Facts or a summary that a restore left without data are stale, and are filled again.
SELECT metacan.ingest(:'records');
CALL metacan.refresh();
DELETE FROM metacan_store.fact_chunks;
TABLE state;
CALL metacan.refresh();
TABLE state;
TRUNCATE metacan_store.route_counts;
SELECT DISTINCT is_stale FROM metacan.refresh_status;
CALL metacan.refresh();
TABLE state;

-- A direct change makes them stale, however it is made.  One that is rolled back or finds no row does not.
CREATE FUNCTION pg_temp.after(change text, OUT stale boolean, OUT facts bigint, OUT live bigint) LANGUAGE plpgsql AS $$
BEGIN
    EXECUTE change;
    stale := (SELECT s.stale FROM state AS s);
    CALL metacan.refresh();
    SELECT count(*) + sum(cited_by) INTO facts FROM metacan.work_facts;
    SELECT count(*) + sum(cited_by) INTO live FROM metacan.work_predictions;
END
$$;
CREATE TEMP TABLE first_work AS SELECT * FROM metacan_store.predictions ORDER BY work_id LIMIT 1;
SELECT stale, facts = live AS is_right, change FROM unnest(ARRAY[
    'UPDATE metacan_store.works SET cited_by = 7 WHERE false',
    'UPDATE metacan_store.works SET cited_by = 700 WHERE work_id = (SELECT work_id FROM first_work)',
    'DELETE FROM metacan_store.predictions WHERE work_id = (SELECT work_id FROM first_work)',
    'INSERT INTO metacan_store.predictions TABLE first_work',
    'UPDATE metacan_store.releases SET is_current = false',
    'UPDATE metacan_store.releases SET is_current = true']) AS change, pg_temp.after(change);
SAVEPOINT undone;
TRUNCATE metacan_store.works;
SELECT stale FROM state;
ROLLBACK TO undone;
SELECT stale FROM state;
DELETE FROM metacan_store.works WHERE work_id = (SELECT work_id FROM first_work);
UPDATE metacan_store.predictions SET work_id = 'W1' WHERE work_id = (SELECT work_id FROM first_work);
UPDATE first_work SET work_id = 'W1';
CALL metacan.refresh();
COPY metacan_store.works (work_id) FROM STDIN;
W1
\.
SELECT stale FROM state;
CALL metacan.refresh();

-- A few changed works are amended: their old rows are dead, and the rest of the facts stay where they were.
CREATE TEMP VIEW stripes AS
SELECT string_agg(number::text, ' ' ORDER BY number) FILTER (WHERE name = 'year') AS stripes,
       count(*) FILTER (WHERE name = 'work dead') AS with_dead_rows
FROM metacan_store.fact_chunks;
CALL metacan.refresh(force => true);
SELECT stale FROM pg_temp.after('UPDATE metacan_store.works SET cited_by = 1 WHERE work_id = (SELECT work_id FROM first_work)');
TABLE stripes;

-- The next small stripe absorbs that one, which the refresh after deletes.
SELECT stale FROM pg_temp.after('UPDATE metacan_store.works SET cited_by = 2 WHERE work_id = (SELECT work_id FROM first_work)');
SELECT stale FROM pg_temp.after('UPDATE metacan_store.works SET cited_by = 3 WHERE work_id = (SELECT work_id FROM first_work)');
TABLE stripes;

-- A damaged list of dead rows gets an error, and not a wrong count.
SAVEPOINT damaged;
UPDATE metacan_store.fact_chunks SET data = '\x0100000001000000ff000000' WHERE name = 'work dead' AND number = 0;
SELECT count(*) FROM metacan.work_facts;
ROLLBACK TO damaged;

-- Once a fifth of the works have been amended, all are built anew.
SELECT stale FROM pg_temp.after($$UPDATE metacan_store.works SET cited_by = 4
                                  WHERE work_id IN (SELECT work_id FROM metacan.work_facts ORDER BY 1 LIMIT 6)$$);
TABLE stripes;

-- A transaction that writes too many rows to note says only that it did, even after a rollback of the first to say so.
SAVEPOINT many;
INSERT INTO metacan_store.works (work_id) SELECT 'W' || n FROM generate_series(2, 2000) AS n;
SELECT (SELECT count(*) FROM metacan_store.changed_works) AS notes, count(*) AS transactions FROM metacan_store.changes;
ROLLBACK TO many;
SELECT stale, facts = live AS is_right FROM pg_temp.after('UPDATE metacan_store.works SET cited_by = 5');

-- Without pg_cron, the hint says what to do.
\set VERBOSITY default
\set SHOW_CONTEXT never
SELECT metacan.schedule_refresh('*/5 * * * *');
\set VERBOSITY terse
SELECT metacan.schedule_refresh(NULL);
SELECT metacan.unschedule_refresh();
ROLLBACK;
