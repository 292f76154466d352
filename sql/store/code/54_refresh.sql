-- refresh(), and its record.

-- The tables that a refresh fills, in its order: how, and the summaries that each is behind.  setup() makes
-- them anew whenever the store's code has changed.
CREATE OR REPLACE VIEW metacan_store.derived AS
SELECT * FROM (VALUES
    (1, 'summary_heads', '{}'::text[], 'replace'),
    (2, 'cell_counts', '{category_summary}', 'add'),
    (3, 'route_counts', '{route_coverage}', 'add'),
    (4, 'institution_counts', '{institution_summary}', 'add'),
    (5, 'funder_counts', '{funder_summary}', 'add'),
    (6, 'vote_counts', '{teacher_confusion}', 'add'),
    (7, 'head_agreement', '{teacher_agreement}', 'replace'),
    (8, 'top_works', '{top_disagreements}', 'choose'),
    (9, 'derived_from', '{}', NULL)
) AS list (ordinal, name, summaries, method);

-- The public views that show the data as of the last refresh.
CREATE OR REPLACE VIEW metacan_store.refreshed_views AS
SELECT unnest('{work_facts, category_facts, institution_facts, funder_facts}'::text[]) AS summary,
       true AS is_facts
UNION ALL
SELECT unnest(summaries), false FROM metacan_store.derived;

-- Once there has been a refresh: its basis, and how many works may yet be amended before all are built anew.
CREATE TABLE IF NOT EXISTS metacan_store.derived_from (basis jsonb NOT NULL, works_to_amend bigint NOT NULL);
ALTER TABLE metacan_store.derived_from REPLICA IDENTITY FULL;

-- What a refresh rests on besides the works: the release and its policy.  It also says which of the refresh's
-- own tables have rows, which shows if a restore has left one out.  It is NULL in an empty store.
CREATE OR REPLACE FUNCTION metacan_store.basis() RETURNS jsonb
LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    filled boolean[];
BEGIN
    EXECUTE (SELECT format('SELECT ARRAY[%s]',
                           string_agg(format('EXISTS (TABLE metacan_store.%I)', name), ', ' ORDER BY name COLLATE "C"))
             FROM (SELECT name FROM metacan_store.derived WHERE method IS NOT NULL
                   UNION ALL SELECT 'fact_chunks') AS tables)
    INTO filled;
    RETURN coalesce((SELECT jsonb_build_object('release', jsonb_build_array(release_id, model_version, definition),
                                               'filled', filled)
                     FROM metacan_store.releases LEFT JOIN metacan_internal.registered_releases USING (model_version)
                     WHERE is_current),
                    CASE WHEN true = ANY (filled) THEN jsonb_build_object('filled', filled) END);
END
$$;

-- What a refresh has to do: 'rebuild', 'amend', or with NULL nothing.
CREATE OR REPLACE FUNCTION metacan_store.refresh_due() RETURNS text
LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    RETURN CASE WHEN EXISTS (SELECT FROM metacan_store.changes) OR EXISTS (SELECT FROM metacan_store.lapsed_triggers)
                  OR metacan_store.basis() IS DISTINCT FROM (SELECT basis FROM metacan_store.derived_from) THEN 'rebuild'
                WHEN EXISTS (SELECT FROM metacan_store.notes WHERE matters) THEN 'amend' END;
END
$$;

-- When the last refresh began, if it has not succeeded; and its error, if it could record one.
CREATE OR REPLACE FUNCTION metacan_store.unfinished_refresh(OUT began_at timestamptz, OUT error text)
LANGUAGE sql SET search_path = pg_catalog, pg_temp AS $$
    SELECT * FROM (TABLE metacan_store.refresh_failures
                   UNION ALL
                   SELECT timestamptz 'epoch' + last_value * interval '1 microsecond', NULL
                   FROM metacan_store.refresh_began WHERE last_value > 0) AS attempts (began_at, error)
    WHERE began_at > ALL (SELECT refreshed_at FROM metacan_store.summaries)
    ORDER BY began_at DESC LIMIT 1;
$$;

CREATE OR REPLACE FUNCTION metacan_store.is_stale() RETURNS boolean
LANGUAGE plpgsql STABLE SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    PERFORM metacan_store.check_caller('metacan_store.is_stale');
    RETURN metacan_store.refresh_due() IS NOT NULL;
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

-- Brings the facts and the summaries up to date.  The caller has the store alone.
--
-- That does not keep out a direct change to the works.  But the notes are taken before the works are read, and
-- the summaries are counted from the facts.  So such a change may show early, but is always amended next time.
CREATE OR REPLACE FUNCTION metacan_store.catch_up(rebuilds boolean) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp SET jit = off AS $$
DECLARE
    most_at_once CONSTANT integer := 250000; -- Each takes about 700 bytes of memory.
    started timestamptz := clock_timestamp();
    work_ids text[];
    works_left bigint;
    release jsonb;
    lapsed record;
    step record;
BEGIN
    PERFORM setval('metacan_store.refresh_began', (extract(epoch FROM started) * 1e6)::bigint);
    INSERT INTO metacan_store.summaries (summary, refreshed_at)
    SELECT summary, started FROM metacan_store.refreshed_views
    ON CONFLICT (summary) DO UPDATE SET refreshed_at = started;
    LOCK TABLE metacan_store.releases IN SHARE MODE;

    -- A subscription can replace the policy at any time, so the one to record is the one from before the work.
    release := coalesce(metacan_store.basis() - 'filled', '{}');

    -- The conditions that are always true are for servers that load safeupdate.
    works_left := (SELECT works_to_amend FROM metacan_store.derived_from);
    rebuilds := rebuilds OR works_left IS NULL OR metacan_store.refresh_due() IS NOT DISTINCT FROM 'rebuild';
    IF NOT rebuilds THEN
        WITH noted AS (DELETE FROM metacan_store.notes WHERE true RETURNING *)
        SELECT ARRAY(SELECT DISTINCT work_id FROM noted WHERE matters LIMIT least(works_left, most_at_once) + 1)
        INTO work_ids;
        works_left := works_left - cardinality(work_ids);
        rebuilds := works_left < 0 OR cardinality(work_ids) > most_at_once;
    END IF;
    IF rebuilds THEN
        FOR lapsed IN TABLE metacan_store.lapsed_triggers LOOP
            EXECUTE format('ALTER TABLE %s ENABLE ALWAYS TRIGGER %I', lapsed.source, lapsed.name);
        END LOOP;
        DELETE FROM metacan_store.changes WHERE true;
        DELETE FROM metacan_store.changed_works WHERE true;
        PERFORM metacan_store.build_facts();
        work_ids := NULL;
        works_left := floor(metacan_store.count_rows('work_facts') * metacan_store.most_amended());
    ELSE
        PERFORM metacan_store.amend_facts(work_ids);
    END IF;
    PERFORM metacan_store.record_refresh(array_agg(summary), clock_timestamp() - started)
    FROM metacan_store.refreshed_views WHERE is_facts;

    FOR step IN SELECT * FROM metacan_store.derived WHERE method IS NOT NULL ORDER BY ordinal LOOP
        started := clock_timestamp();
        PERFORM CASE WHEN step.method = 'choose' THEN metacan_store.update_top_lists(work_ids)
                     WHEN step.method = 'add' AND NOT rebuilds THEN metacan_store.add_to_summary(step.name)
                     ELSE metacan_store.fill_summary(step.name, has_counts => step.method = 'add') END;
        PERFORM metacan_store.record_refresh(step.summaries, clock_timestamp() - started);
    END LOOP;

    DELETE FROM metacan_store.refresh_failures WHERE true;
    DELETE FROM metacan_store.derived_from WHERE true;
    INSERT INTO metacan_store.derived_from
    SELECT basis || release, works_left FROM metacan_store.basis() AS basis WHERE basis IS NOT NULL;
END
$$;

-- setup()'s last step, which fills the tables if they are new.  It writes no row in a new store, so the data
-- alone can be restored into one.
CREATE OR REPLACE FUNCTION metacan_store.populate(show_progress boolean) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    IF EXISTS (SELECT FROM metacan_store.derived_from) OR metacan_store.basis() IS NULL THEN
        RETURN;
    END IF;
    IF show_progress THEN
        RAISE NOTICE 'analysing the tables';
        ANALYZE metacan_store.works, metacan_store.predictions, metacan_store.releases;
        RAISE NOTICE 'building the facts and the summaries';
    END IF;
    PERFORM metacan_store.catch_up(rebuilds => true);
END
$$;

CREATE OR REPLACE FUNCTION metacan_store.run_refresh(force boolean) RETURNS void
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    PERFORM metacan_store.check_caller('metacan_store.run_refresh');
    IF pg_is_in_recovery() THEN
        RETURN;
    END IF;
    PERFORM metacan_store.take_turn(alone => true);
    PERFORM metacan_internal.check_snapshot('metacan_store.summaries');
    IF force OR metacan_store.refresh_due() IS NOT NULL OR (metacan_store.unfinished_refresh()).began_at IS NOT NULL THEN
        PERFORM metacan_store.catch_up(rebuilds => force IS TRUE);
    ELSE
        DELETE FROM metacan_store.notes WHERE NOT matters;
    END IF;
END
$$;

CREATE OR REPLACE FUNCTION metacan_store.record_failed_refresh(error text) RETURNS void
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    PERFORM metacan_store.check_caller('metacan_store.record_failed_refresh');
    INSERT INTO metacan_store.refresh_failures VALUES (clock_timestamp(), error) ON CONFLICT DO NOTHING;
END
$$;

-- To keep the record of a failure, this has to commit it.  So it can neither run as the owner nor set its
-- search_path, and it does so only where the transaction holds nothing else.
CREATE OR REPLACE PROCEDURE metacan.refresh(force boolean DEFAULT false) LANGUAGE plpgsql AS $$
BEGIN
    IF NOT metacan_internal.can_commit() OR pg_catalog.pg_current_xact_id_if_assigned() IS NOT NULL
       OR pg_catalog.current_setting('transaction_read_only')::boolean THEN
        PERFORM metacan_store.run_refresh(force);
        RETURN;
    END IF;
    BEGIN
        PERFORM metacan_store.run_refresh(force);
    EXCEPTION WHEN OTHERS OR query_canceled THEN
        PERFORM metacan_store.record_failed_refresh(SQLERRM);
        COMMIT;
        RAISE;
    END;
END
$$;
COMMENT ON PROCEDURE metacan.refresh IS
    'bring the facts and summaries up to date, without blocking readers; if forced, build them all anew';

-- Until the first refresh the views are empty, as the store was until its first load.
CREATE OR REPLACE VIEW metacan.refresh_status AS
SELECT summary,
       coalesce(s.refreshed_at, (SELECT min(first_loaded_at) FROM metacan_store.releases), now()) AS refreshed_at,
       coalesce(s.seconds, 0) AS seconds, coalesce(s.rows, 0) AS rows, is_stale,
       job.schedule, job.last_run_at, job.last_error
FROM metacan_store.refreshed_views
LEFT JOIN metacan_store.summaries AS s USING (summary),
     metacan_store.is_stale(), metacan_store.refresh_job() AS job;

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
                         'metacan_store.is_stale', 'metacan_store.refresh_job');
CALL metacan_store.allow('loader', 'EXECUTE', 'ROUTINE', 'metacan.refresh',
                         'metacan_store.run_refresh', 'metacan_store.record_failed_refresh');
