-- What an operator should watch.  Each check finds a problem, with what to do about it, or else a remark.

CREATE OR REPLACE FUNCTION metacan_store.moment(instant timestamptz) RETURNS text
LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp AS $$
    SELECT date_trunc('second', instant)::text;
$$;

-- The first few of some names, for a message.
CREATE OR REPLACE FUNCTION metacan_store.first_names(names text[]) RETURNS text
LANGUAGE sql IMMUTABLE STRICT SET search_path = pg_catalog, pg_temp AS $$
    SELECT array_to_string(names[1:5], ', ')
           || CASE WHEN cardinality(names) > 5 THEN format(' and %s more', cardinality(names) - 5) ELSE '' END;
$$;

-- A refresh waits for a lock on the releases, or holds it, until it ends.  No other routine takes one of that
-- mode.  A standby knows nothing of that lock.
CREATE OR REPLACE FUNCTION metacan_store.is_refreshing() RETURNS boolean
LANGUAGE sql SET search_path = pg_catalog, pg_temp AS $$
    SELECT EXISTS (SELECT FROM pg_locks JOIN pg_database AS d ON d.oid = database
                   WHERE datname = current_database() AND relation = 'metacan_store.releases'::regclass
                     AND mode = 'ShareLock');
$$;

CREATE OR REPLACE FUNCTION metacan_store.check_health() RETURNS TABLE (check_name text, problem text, remark text)
LANGUAGE plpgsql STABLE SECURITY DEFINER SET search_path = pg_catalog, pg_temp SET jit = off AS $$
DECLARE
    refreshed text;
BEGIN
    PERFORM metacan_store.check_caller('metacan_store.check_health');
    refreshed := (SELECT metacan_store.moment(max(refreshed_at)) FROM metacan_store.summaries);

    RETURN QUERY SELECT 'store version',
        CASE WHEN installed_version <> default_version
             THEN format('The extension has version %s, and the server has %s. Run ALTER EXTENSION metacan UPDATE, '
                         'and CALL metacan.setup().', installed_version, default_version)
             WHEN version <> metacan_internal.store_version()
             THEN format('The store has version %s, and the extension needs %s. Run CALL metacan.setup().',
                         version, metacan_internal.store_version()) END,
        format('The store has version %s, as metacan %s needs.', version, installed_version)
    FROM metacan_store.version, pg_available_extensions WHERE name = 'metacan';

    RETURN QUERY SELECT 'facts fresh',
        CASE WHEN metacan_store.refresh_due() IS NOT NULL
             THEN 'The store has changed since the facts and summaries were made. Run CALL metacan.refresh().' END,
        'The facts and summaries show the store as it is.';

    RETURN QUERY SELECT 'last refresh',
        CASE WHEN error IS NOT NULL
             THEN format('It failed at %s: %s. Mend that, and run CALL metacan.refresh().',
                         metacan_store.moment(began_at), error)
             WHEN began_at IS NOT NULL AND NOT is_refreshing AND NOT pg_is_in_recovery()
             THEN format('It began at %s, and was rolled back or cut short; the server''s log has any error. '
                         'Run CALL metacan.refresh().', metacan_store.moment(began_at)) END,
        CASE WHEN began_at IS NOT NULL AND pg_is_in_recovery()
             THEN format('One began on the primary at %s. Only there does this view show whether it is still running.',
                         metacan_store.moment(began_at))
             WHEN began_at IS NOT NULL THEN format('One has been running since %s.', metacan_store.moment(began_at))
             ELSE coalesce('It succeeded at ' || refreshed || '.', 'There has been none.') END
    FROM metacan_store.unfinished_refresh(), metacan_store.is_refreshing();

    RETURN QUERY SELECT 'schedule',
        'The last scheduled run failed: ' || rtrim(last_error, E'.\n') || '. See cron.job_run_details, and the server''s log.',
        coalesce('pg_cron runs refresh() at "' || schedule || '".',
                 'pg_cron has no job in this database. metacan.schedule_refresh() makes one.')
    FROM metacan_store.refresh_job();

    RETURN QUERY SELECT 'last load',
        (SELECT format('The load of %s failed at %s: %s. Mend that, and load it again.',
                       sources, metacan_store.moment(started_at), rtrim(error, E'.\n'))
         FROM metacan.failed_loads WHERE started_at > ALL (SELECT started_at FROM metacan.loads)
         ORDER BY started_at DESC LIMIT 1),
        coalesce((SELECT format('It succeeded at %s: %s new works, %s changed, and %s records rejected.',
                                metacan_store.moment(finished_at), works_new, works_changed, records_rejected)
                  FROM metacan.loads ORDER BY load_id DESC LIMIT 1), 'metacan-load has not run.');

    RETURN QUERY SELECT 'unknown releases',
        'These have no policy, so their works are not ranked: '
            || metacan_store.first_names(array_agg(model_version ORDER BY first_loaded_at))
            || '. Give each one''s thresholds to metacan.register_release().',
        'Every loaded release has a policy.'
    FROM metacan.loaded_releases WHERE NOT is_known;

    RETURN QUERY SELECT 'contradictory predictions',
        'These works have a prediction that contradicts its release''s rules: '
            || metacan_store.first_names(array_agg(DISTINCT work_id ORDER BY work_id))
            || '. See metacan.verify(); load them again, or correct the release with metacan.register_release().',
        'No stored prediction contradicts its release''s rules.'
    FROM metacan_store.predictions WHERE is_contradictory;

    RETURN QUERY SELECT 'incomplete cohorts',
        'These have fewer works than the site reported: '
            || metacan_store.first_names(array_agg(cohort ORDER BY cohort COLLATE "C"))
            || '. Load the rest, or narrow the query; see metacan.cohorts.',
        'No cohort is known to be incomplete.'
    FROM metacan.cohorts WHERE NOT is_complete;

    RETURN QUERY SELECT 'missing indexes',
        'Queries are slow without ' || metacan_store.first_names(array_agg(name::text ORDER BY name COLLATE "C"))
            || '. Run CALL metacan.setup().',
        'The store has all its indexes.'
    FROM metacan_store.missing_indexes;
END
$$;

CREATE OR REPLACE VIEW metacan.health AS
SELECT check_name, problem IS NULL AS ok, coalesce(problem, remark) AS detail FROM metacan_store.check_health();

CALL metacan_store.publish('metacan.health', 'a row for each thing that an operator should watch',
    'check_name', 'what is checked',
    'ok', 'false if it needs attention',
    'detail', 'what was found and, unless it is ok, what to do');
CALL metacan_store.allow('reader', 'EXECUTE', 'ROUTINE', 'metacan_store.check_health');
