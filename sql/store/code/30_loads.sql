-- The history that metacan-load keeps, and its last step.

CREATE OR REPLACE VIEW metacan.loads AS
SELECT load_id, started_at, finished_at, loaded_by, sources, model_versions, records_read,
       works_new, works_changed, works_unchanged, records_rejected,
       truncation IS NOT NULL AS is_truncated, cohort_total, truncation,
       predictions_read, unknown_keys, warnings
FROM metacan_store.loads;

CALL metacan_store.publish('metacan.loads', 'a row for each run of metacan-load that committed',
    'load_id', 'number of the load, from 1',
    'started_at', 'when the load began',
    'finished_at', 'when the load ended',
    'loaded_by', 'the role that ran the load',
    'sources', 'the files and folders that the load was given',
    'model_versions', 'the releases of its predictions, joined by "; "',
    'records_read', 'records read; a work may have several',
    'works_new', 'works that the store did not have',
    'works_changed', 'works that the store had, and that the load changed',
    'works_unchanged', 'works that the store already had exactly as the load gave them',
    'records_rejected', 'records that --skip-bad put in metacan.rejects',
    'is_truncated', 'whether an export or a set of pages lacked works that its cohort has',
    'cohort_total', 'how many works the site has in the cohort that was downloaded; of several, the largest',
    'truncation', 'a line for each export or set of pages that lacked works, with both counts',
    'predictions_read', 'good records that had a prediction; NULL for a load by metacan 1.0',
    'unknown_keys', 'keys and columns that were kept without being understood, joined by "; "',
    'warnings', 'a line for each warning that it gave about its input');

-- A load that has no error yet is either running, or could not say why it stopped.  A standby cannot tell which.
CREATE OR REPLACE VIEW metacan.failed_loads AS
SELECT started_at, loaded_by, sources,
       coalesce(error, 'it was interrupted or killed, or lost the server') AS error
FROM metacan_store.unfinished_loads
WHERE error IS NOT NULL
   OR NOT pg_is_in_recovery()
      AND NOT EXISTS (SELECT FROM pg_stat_activity WHERE pid = backend_pid AND datname = current_database());

CALL metacan_store.publish('metacan.failed_loads', 'a row for each run of metacan-load that loaded nothing',
    'started_at', 'when the load began',
    'loaded_by', 'the role that ran the load',
    'sources', 'the files and folders that the load was given',
    'error', 'why the load failed');

CREATE OR REPLACE VIEW metacan.rejects AS SELECT * FROM metacan_store.rejects;

CALL metacan_store.publish('metacan.rejects', 'the bad records that metacan-load --skip-bad skipped',
    'load_id', 'the load, in metacan.loads',
    'record_number', 'position among all the records of that load, from 1',
    'source', 'the file that held the record',
    'line', 'the line on which the record starts; NULL if the whole file was bad',
    'element', 'position in its JSON array, from 1',
    'work_id', 'id of the work, if it could be read',
    'reason', 'why the record was refused',
    'record', 'the record''s text; bytes that are not UTF-8 are written \xNN');

-- Does for each table what only its owner may, in proportion to the rows that the load wrote to it.
-- Returns how many indexes are missing, and so to be built after the commit.
CREATE OR REPLACE FUNCTION metacan_store.finish_load(works_written bigint, predictions_written bigint)
RETURNS bigint LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    -- This is the share that autovacuum waits for, which also adds up the smaller loads.
    share_worth_analysing CONSTANT real := 0.1;
    usual_detail CONSTANT text := current_setting('default_statistics_target');
    -- Autovacuum counts the load's rows when it commits, and then analyses them in full detail anyway.
    most_detail CONSTANT integer := least(usual_detail::integer, 30);
    target regclass;
    written bigint;
    known_rows real;
BEGIN
    PERFORM metacan_store.check_caller('metacan_store.finish_load');
    PERFORM metacan_store.gain_abstracts(NULL) WHERE works_written > 0;
    FOR target, written IN
        VALUES ('metacan_store.works', works_written), ('metacan_store.predictions', predictions_written),
               ('metacan_store.releases', least(predictions_written, 1))
    LOOP
        -- Entries that are pending in a GIN index would deter the planner from it.
        PERFORM gin_clean_pending_list(indexrelid)
        FROM pg_index JOIN pg_class AS i ON i.oid = indexrelid JOIN pg_am AS method ON method.oid = i.relam
        WHERE indrelid = target AND indisvalid AND amname = 'gin' AND written > 0;

        known_rows := (SELECT greatest(reltuples, 0) FROM pg_class WHERE oid = target);
        CONTINUE WHEN written <= share_worth_analysing * known_rows;

        -- ANALYZE heeds no limit on memory.  It holds 300 rows for each unit of its target, and with
        -- the words that it finds in them they take about three times their size on disk.
        PERFORM set_config('default_statistics_target',
                           greatest(1, least(most_detail, floor(memory / (300 * 3 * row_size))))::text, true)
        FROM pg_size_bytes(current_setting('maintenance_work_mem')) AS memory,
             greatest(1, pg_table_size(target) / greatest(1, written, known_rows)) AS row_size;
        EXECUTE format('ANALYZE %s', target);
    END LOOP;
    PERFORM set_config('default_statistics_target', usual_detail, true);
    RETURN (SELECT count(*) FROM metacan_store.missing_indexes);
END
$$;

CALL metacan_store.allow('loader', 'SELECT, INSERT, UPDATE', 'TABLE', 'metacan_store.loads');
CALL metacan_store.allow('loader', 'SELECT, INSERT, UPDATE, DELETE', 'TABLE', 'metacan_store.unfinished_loads');
CALL metacan_store.allow('loader', 'INSERT', 'TABLE', 'metacan_store.rejects');
CALL metacan_store.allow('loader', 'EXECUTE', 'ROUTINE', 'metacan_store.finish_load');
