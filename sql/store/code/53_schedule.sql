-- A refresh on a schedule, through pg_cron.  The job belongs to the store's owner, whoever asks
-- for it, so there is only ever one, and it has no more rights than refresh() needs.

CREATE OR REPLACE FUNCTION metacan_store.job_name() RETURNS name LANGUAGE sql STABLE AS $$
    SELECT ('metacan_refresh_' || current_database())::name;
$$;

CREATE OR REPLACE FUNCTION metacan_store.job_command() RETURNS text LANGUAGE sql IMMUTABLE AS $$
    SELECT 'CALL metacan.refresh()';
$$;

-- Whether this role can use pg_cron in this database.
CREATE OR REPLACE FUNCTION metacan_store.has_cron() RETURNS boolean LANGUAGE sql STABLE AS $$
    SELECT EXISTS (SELECT FROM pg_extension WHERE extname = 'pg_cron')
       AND has_schema_privilege(to_regnamespace('cron'), 'USAGE');
$$;

-- Fails, saying what to do, unless it can.  The command does the same job from pg_cron's database.
CREATE OR REPLACE FUNCTION metacan_store.require_cron(command text) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    home name;
BEGIN
    IF metacan_store.has_cron() THEN
        RETURN;
    ELSIF EXISTS (SELECT FROM pg_extension WHERE extname = 'pg_cron') THEN
        RAISE EXCEPTION 'the store''s owner "%" may not use pg_cron', current_user
            USING ERRCODE = 'insufficient_privilege',
                  HINT = format('Have a superuser run GRANT USAGE ON SCHEMA cron TO %I.', current_user);
    END IF;

    BEGIN
        home := current_setting('cron.database_name', true);
    EXCEPTION WHEN insufficient_privilege THEN
        -- The setting is hidden from most roles, but where its scheduler connects is not.
        home := (SELECT min(datname::text) FROM pg_stat_activity
                 WHERE application_name = 'pg_cron scheduler');
    END;

    IF home IS NULL THEN
        RAISE EXCEPTION 'pg_cron is not running on this server'
            USING ERRCODE = 'object_not_in_prerequisite_state',
                  HINT = format('Add pg_cron to shared_preload_libraries, set cron.database_name to %L, '
                                'restart, and run CREATE EXTENSION pg_cron. Or have cron or systemd '
                                'run psql -c %L.', current_database(), metacan_store.job_command());
    ELSIF home = current_database() THEN
        RAISE EXCEPTION 'pg_cron is not installed in this database'
            USING ERRCODE = 'object_not_in_prerequisite_state',
                  HINT = 'Have a superuser run CREATE EXTENSION pg_cron.';
    END IF;
    RAISE EXCEPTION 'pg_cron keeps its jobs in database "%", not in this one', home
        USING ERRCODE = 'object_not_in_prerequisite_state',
              HINT = format('Have a superuser run this in that database: %s', command);
END
$$;

CREATE OR REPLACE FUNCTION metacan.schedule_refresh(cron text) RETURNS bigint
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    PERFORM metacan_store.check_caller('metacan.schedule_refresh');
    IF cron IS NULL THEN
        RAISE EXCEPTION 'the schedule must not be NULL'
            USING ERRCODE = 'null_value_not_allowed',
                  HINT = 'Give one such as ''*/15 * * * *'', or call metacan.unschedule_refresh().';
    END IF;
    PERFORM metacan_store.require_cron(format(
        'SELECT cron.schedule_in_database(%L, %L, %L, %L, %L);', metacan_store.job_name(), cron,
        metacan_store.job_command(), current_database(), current_user));
    IF NOT (SELECT rolcanlogin FROM pg_roles WHERE rolname = current_user) THEN
        RAISE EXCEPTION 'the store''s owner "%" cannot log in, so every run would fail', current_user
            USING ERRCODE = 'object_not_in_prerequisite_state',
                  HINT = format('Run ALTER ROLE %I LOGIN, or have a loader schedule %L itself.',
                                current_user, metacan_store.job_command());
    END IF;

    -- Scheduling a paused job again would leave it paused, and only a superuser may alter a job.
    PERFORM cron.unschedule(jobid) FROM cron.job
    WHERE jobname = metacan_store.job_name() AND username = current_user AND NOT active;
    RETURN cron.schedule(metacan_store.job_name(), cron, metacan_store.job_command());
END
$$;
COMMENT ON FUNCTION metacan.schedule_refresh IS
    'have pg_cron refresh the summaries on this schedule, in place of any other; returns the job''s id';

CREATE OR REPLACE FUNCTION metacan.unschedule_refresh() RETURNS boolean
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    PERFORM metacan_store.check_caller('metacan.unschedule_refresh');
    PERFORM metacan_store.require_cron(format(
        'SELECT cron.unschedule(jobid) FROM cron.job WHERE jobname = %L AND database = %L;',
        metacan_store.job_name(), current_database()));
    PERFORM cron.unschedule(jobid) FROM cron.job
    WHERE jobname = metacan_store.job_name() AND username = current_user;
    RETURN FOUND;
END
$$;
COMMENT ON FUNCTION metacan.unschedule_refresh IS
    'stop the scheduled refresh; returns whether there was one';

-- The job, from pg_cron's own record, which also tells of a run that could not log in.
CREATE OR REPLACE FUNCTION metacan_store.refresh_job(OUT schedule text, OUT last_run_at timestamptz,
                                                     OUT last_error text)
LANGUAGE plpgsql STABLE SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    PERFORM metacan_store.check_caller('metacan_store.refresh_job');
    IF metacan_store.has_cron() THEN
        SELECT job.schedule, run.end_time,
               CASE WHEN run.status = 'failed' THEN coalesce(run.return_message, 'failed') END
        INTO schedule, last_run_at, last_error
        FROM cron.job
        LEFT JOIN LATERAL (SELECT * FROM cron.job_run_details
                           WHERE jobid = job.jobid AND status IN ('succeeded', 'failed')
                           ORDER BY runid DESC LIMIT 1) AS run ON true
        WHERE job.jobname = metacan_store.job_name() AND job.username = current_user AND job.active;
    END IF;
END
$$;
