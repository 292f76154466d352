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

-- Facts or a materialised view that a restore left without data are stale, and are filled again.
SELECT metacan.ingest(:'records');
CALL metacan.refresh();
DELETE FROM metacan_store.fact_chunks;
TABLE state;
CALL metacan.refresh();
TABLE state;
REFRESH MATERIALIZED VIEW metacan_store.route_counts WITH NO DATA;
SELECT DISTINCT is_stale FROM metacan.refresh_status;
CALL metacan.refresh();
TABLE state;

-- Without pg_cron, the hint says what to do.
\set VERBOSITY default
\set SHOW_CONTEXT never
SELECT metacan.schedule_refresh('*/5 * * * *');
\set VERBOSITY terse
SELECT metacan.schedule_refresh(NULL);
SELECT metacan.unschedule_refresh();
ROLLBACK;
