-- refresh(), and its record.

-- The materialised views, in the order of their refresh, and the summaries that each is behind.
CREATE OR REPLACE VIEW metacan_store.derived AS
SELECT * FROM (VALUES
    (1, 'summary_heads', '{}'::text[]),
    (2, 'cell_counts', '{category_summary}'),
    (3, 'route_counts', '{route_coverage}'),
    (4, 'institution_counts', '{institution_summary}'),
    (5, 'funder_counts', '{funder_summary}'),
    (6, 'vote_counts', '{teacher_confusion}'),
    (7, 'head_agreement', '{teacher_agreement}'),
    (8, 'top_works', '{top_disagreements}'),
    (9, 'derived_from', '{}')
) AS list (ordinal, name, summaries);

-- The public views that show the data as of the last refresh.
CREATE OR REPLACE VIEW metacan_store.refreshed_views AS
SELECT unnest('{work_facts, category_facts, institution_facts, funder_facts}'::text[]) AS summary,
       true AS is_facts
UNION ALL
SELECT unnest(summaries), false FROM metacan_store.derived;

-- When the materialised views were computed, and the last refresh that the tables then knew of.  If a
-- restore brings the data after the schema, the tables will know of another one.
CREATE MATERIALIZED VIEW IF NOT EXISTS metacan_store.derived_from AS
SELECT true AS key, now() AS computed_at, max(refreshed_at) AS refreshed_at FROM metacan_store.summaries
WITH NO DATA;
CREATE UNIQUE INDEX IF NOT EXISTS derived_from_key ON metacan_store.derived_from (key);

-- A materialised view is unpopulated when it is new, or when a restore has left out its data.
CREATE OR REPLACE FUNCTION metacan_store.is_populated(name text) RETURNS boolean
LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp AS $$
    SELECT relispopulated FROM pg_class WHERE oid = format('metacan_store.%I', name)::regclass;
$$;

-- This is a function, since a view could not so much as name an unpopulated one.  The facts are a table,
-- so a restore that left out their data shows only in that the last refresh counted some.
CREATE OR REPLACE FUNCTION metacan_store.freshness(OUT is_stale boolean, OUT computed_at timestamptz)
LANGUAGE plpgsql STABLE SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    is_stale := NOT (SELECT bool_and(metacan_store.is_populated(name)) FROM metacan_store.derived);
    IF NOT is_stale THEN
        SELECT d.computed_at,
               EXISTS (SELECT FROM metacan_store.changes)
               OR d.refreshed_at IS DISTINCT FROM (SELECT max(refreshed_at) FROM metacan_store.summaries)
               OR EXISTS (SELECT FROM metacan_store.summaries WHERE summary = 'work_facts' AND rows > 0)
                  AND NOT EXISTS (SELECT FROM metacan_store.fact_chunks)
        INTO computed_at, is_stale
        FROM metacan_store.derived_from AS d;
    END IF;
END
$$;

CREATE OR REPLACE FUNCTION metacan_store.count_rows(view text, OUT row_count bigint)
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    EXECUTE format('SELECT count(*) FROM metacan.%I', view) INTO row_count;
END
$$;

CREATE OR REPLACE FUNCTION metacan_store.record_refresh(views text[], took interval) RETURNS void
LANGUAGE sql SET search_path = pg_catalog, pg_temp AS $$
    UPDATE metacan_store.summaries
    SET seconds = extract(epoch FROM took), rows = metacan_store.count_rows(summary)
    WHERE summary = ANY (views);
$$;

-- setup()'s last step.  If any materialised view is unpopulated, everything is computed, so that all show
-- one state of the data.  It writes no row in a new store, so the data alone can be restored into one.
CREATE OR REPLACE FUNCTION metacan_store.populate(show_progress boolean) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    last_refresh CONSTANT timestamptz := (SELECT max(refreshed_at) FROM metacan_store.summaries);
    view text;
BEGIN
    IF (SELECT bool_and(metacan_store.is_populated(name)) FROM metacan_store.derived) THEN
        RETURN;
    END IF;
    IF show_progress THEN
        RAISE NOTICE 'analysing the tables';
        ANALYZE metacan_store.works, metacan_store.predictions, metacan_store.releases;
        RAISE NOTICE 'building the facts';
    END IF;
    PERFORM metacan_store.build_facts();
    IF show_progress THEN
        RAISE NOTICE 'computing the summaries';
    END IF;
    FOR view IN SELECT name FROM metacan_store.derived ORDER BY ordinal LOOP
        EXECUTE format('REFRESH MATERIALIZED VIEW metacan_store.%I', view);
    END LOOP;

    -- A view that an upgrade has added joins the record of the last refresh.
    INSERT INTO metacan_store.summaries (summary, refreshed_at, rows)
    SELECT summary, last_refresh, metacan_store.count_rows(summary) FROM metacan_store.refreshed_views
    WHERE last_refresh IS NOT NULL AND summary NOT IN (SELECT summary FROM metacan_store.summaries);
END
$$;

-- A concurrent refresh analyses its new rows only to plan one join, so a small sample will do.
CREATE OR REPLACE PROCEDURE metacan.refresh(force boolean DEFAULT false)
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp
    SET jit = off SET default_statistics_target = 1 AS $$
DECLARE
    source record;
    started timestamptz;
BEGIN
    IF pg_is_in_recovery() THEN
        RETURN;
    END IF;

    -- No writer runs from here to the commit, so every statement sees the same data.
    PERFORM metacan_store.take_turn(alone => true);
    PERFORM metacan_internal.check_snapshot('metacan_store.summaries');
    IF force IS NOT TRUE AND NOT (SELECT is_stale FROM metacan_store.freshness()) THEN
        RETURN;
    END IF;

    started := clock_timestamp();
    DELETE FROM metacan_store.changes WHERE true; -- The condition is for servers that load safeupdate.
    INSERT INTO metacan_store.summaries (summary, refreshed_at)
    SELECT summary, started FROM metacan_store.refreshed_views
    ON CONFLICT (summary) DO UPDATE SET refreshed_at = started;

    PERFORM metacan_store.build_facts();
    PERFORM metacan_store.record_refresh(array_agg(summary), clock_timestamp() - started)
    FROM metacan_store.refreshed_views WHERE is_facts;

    FOR source IN SELECT * FROM metacan_store.derived ORDER BY ordinal LOOP
        started := clock_timestamp();
        EXECUTE format('REFRESH MATERIALIZED VIEW %s metacan_store.%I',
                       CASE WHEN metacan_store.is_populated(source.name) THEN 'CONCURRENTLY' END,
                       source.name);
        PERFORM metacan_store.record_refresh(source.summaries, clock_timestamp() - started);
    END LOOP;
END
$$;
COMMENT ON PROCEDURE metacan.refresh IS
    'bring the facts and summaries up to date, without blocking readers; unless forced, only if they are stale';

CREATE OR REPLACE VIEW metacan.refresh_status AS
SELECT summary, coalesce(s.refreshed_at, freshness.computed_at) AS refreshed_at,
       coalesce(s.seconds, 0) AS seconds, coalesce(s.rows, 0) AS rows, freshness.is_stale,
       job.schedule, job.last_run_at, job.last_error
FROM metacan_store.refreshed_views
LEFT JOIN metacan_store.summaries AS s USING (summary),
     metacan_store.freshness(), metacan_store.refresh_job() AS job;

CALL metacan_store.publish('metacan.refresh_status', 'how fresh each summary and each view of the facts is',
    'summary', 'name of the view',
    'refreshed_at', 'the moment whose data it shows',
    'seconds', 'how long it took to compute; the four views of the facts are built together',
    'rows', 'how many rows it had then',
    'is_stale', 'whether the data, the current release or its policy has changed since',
    'schedule', 'when pg_cron refreshes it; NULL if it does not, or does so from another database',
    'last_run_at', 'when the last scheduled run ended',
    'last_error', 'why that run failed; NULL if it succeeded');

CALL metacan_store.allow('reader', 'EXECUTE', 'ROUTINE',
                         'metacan_store.freshness', 'metacan_store.refresh_job');
CALL metacan_store.allow('loader', 'EXECUTE', 'ROUTINE', 'metacan.refresh');
