-- refresh(), and its record.

CREATE TABLE metacan_store.summaries (
    summary text PRIMARY KEY,
    source text NOT NULL, -- the materialised view that it spreads out
    refreshed_at timestamptz NOT NULL DEFAULT now(),
    seconds double precision NOT NULL DEFAULT 0,
    rows bigint NOT NULL DEFAULT 0
);
INSERT INTO metacan_store.summaries VALUES
    ('category_summary', 'cell_tallies'),
    ('teacher_confusion', 'cell_tallies'),
    ('teacher_agreement', 'head_tallies'),
    ('institution_summary', 'name_tallies'),
    ('funder_summary', 'name_tallies'),
    ('route_coverage', 'name_tallies'),
    ('top_disagreements', 'top_lists');

-- A restore that leaves out the data of a materialised view leaves it unpopulated.
CREATE VIEW metacan_store.staleness AS
SELECT EXISTS (SELECT FROM metacan_store.changes)
       OR EXISTS (SELECT FROM pg_class
                  WHERE relnamespace = to_regnamespace('metacan_store') AND NOT relispopulated
                    AND relname IN (SELECT source::name FROM metacan_store.summaries)) AS is_stale;

-- A concurrent refresh analyses its new rows only to plan one join, so a small sample will do.
CREATE PROCEDURE metacan.refresh(force boolean DEFAULT false)
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp
    SET jit = off SET default_statistics_target = 1 AS $$
DECLARE
    tally text;
    view text;
    started timestamptz;
    row_count bigint;
BEGIN
    IF pg_is_in_recovery() THEN
        RETURN;
    END IF;

    -- No writer runs from here to the commit, so every statement sees the same data.
    PERFORM metacan_store.begin_write(alone => true);
    IF force IS NOT TRUE AND NOT (SELECT is_stale FROM metacan_store.staleness) THEN
        RETURN;
    END IF;

    -- Under REPEATABLE READ, this detects a refresh that the snapshot is too old to see.
    -- "WHERE true" is for servers that load safeupdate.
    UPDATE metacan_store.summaries SET refreshed_at = (SELECT clock_timestamp()) WHERE true;
    DELETE FROM metacan_store.changes WHERE true;

    FOREACH tally IN ARRAY '{cell_tallies, head_tallies, name_tallies, top_lists}'::text[] LOOP
        started := clock_timestamp();
        EXECUTE format('REFRESH MATERIALIZED VIEW %s metacan_store.%I',
                       (SELECT 'CONCURRENTLY' FROM pg_class
                        WHERE oid = ('metacan_store.' || tally)::regclass AND relispopulated),
                       tally);
        UPDATE metacan_store.summaries SET seconds = extract(epoch FROM clock_timestamp() - started)
        WHERE source = tally;
    END LOOP;

    FOR view IN SELECT summary FROM metacan_store.summaries LOOP
        EXECUTE format('SELECT count(*) FROM metacan.%I', view) INTO row_count;
        UPDATE metacan_store.summaries SET rows = row_count WHERE summary = view;
    END LOOP;
END
$$;
COMMENT ON PROCEDURE metacan.refresh IS
    'bring the summaries up to date, without blocking readers; unless forced, only if they are stale';

CREATE VIEW metacan.refresh_status AS
SELECT s.summary, s.refreshed_at, s.seconds, s.rows, staleness.is_stale,
       job.schedule, job.last_run_at, job.last_error
FROM metacan_store.summaries AS s, metacan_store.staleness, metacan_store.refresh_job() AS job;

CALL metacan_internal.describe('metacan.refresh_status', 'how fresh each summary is',
    'summary', 'name of the view',
    'refreshed_at', 'the moment whose data it shows',
    'seconds', 'how long it took to compute; summaries computed together show the same time',
    'rows', 'how many rows it had then',
    'is_stale', 'whether the data, the current release or its policy has changed since',
    'schedule', 'when pg_cron refreshes it; NULL if it does not, or does so from another database',
    'last_run_at', 'when the last scheduled run ended',
    'last_error', 'why that run failed; NULL if it succeeded');

INSERT INTO metacan_store.access_rules
SELECT 'reader', 'SELECT', 'TABLE', 'metacan.' || summary FROM metacan_store.summaries
UNION ALL
VALUES ('reader', 'SELECT', 'TABLE', 'metacan.refresh_status'),
       ('reader', 'EXECUTE', 'ROUTINE', 'metacan_store.refresh_job'),
       ('loader', 'EXECUTE', 'ROUTINE', 'metacan.refresh');
