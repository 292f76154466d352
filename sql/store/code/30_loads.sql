-- The history that metacan-load keeps, and its last step.

CREATE OR REPLACE VIEW metacan.loads AS
SELECT load_id, started_at, finished_at, loaded_by, sources, model_versions, records_read,
       works_new, works_changed, works_unchanged, records_rejected,
       truncation IS NOT NULL AS is_truncated, cohort_total, truncation
FROM metacan_store.loads;

CALL metacan_store.publish('metacan.loads', 'a row for each run of metacan-load that committed',
    'load_id', 'number of the load, from 1',
    'started_at', 'when it began',
    'finished_at', 'when it ended',
    'loaded_by', 'the role that ran it',
    'sources', 'the files and folders that it was given',
    'model_versions', 'the releases of its predictions, joined by "; "',
    'records_read', 'records read; a work may have several',
    'works_new', 'works that the store did not have',
    'works_changed', 'works that it had, and that the load changed',
    'works_unchanged', 'works that it already had exactly as the load gave them',
    'records_rejected', 'records that --skip-bad put in metacan.rejects',
    'is_truncated', 'whether the publisher had cut an export short, so that works are missing',
    'cohort_total', 'works in the whole cohort of a truncated export; of several, the largest',
    'truncation', 'a line for each truncated export, with both counts');

CREATE OR REPLACE VIEW metacan.rejects AS SELECT * FROM metacan_store.rejects;

CALL metacan_store.publish('metacan.rejects', 'the bad records that metacan-load --skip-bad skipped',
    'load_id', 'the load, in metacan.loads',
    'record_number', 'position among all the records of that load, from 1',
    'source', 'the file',
    'line', 'the line on which the record starts; NULL if the whole file was bad',
    'element', 'position in its JSON array, from 1',
    'work_id', 'id of the work, if it could be read',
    'reason', 'why it was refused',
    'record', 'its text; bytes that are not UTF-8 are written \xNN');

-- Only the owner may analyse.  Entries pending in the GIN index would deter the planner from it.
CREATE OR REPLACE FUNCTION metacan_store.finish_load() RETURNS void
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    PERFORM metacan_store.note_change();
    PERFORM gin_clean_pending_list('metacan_store.predictions_labels');
    ANALYZE metacan_store.works, metacan_store.predictions, metacan_store.releases;
END
$$;

CALL metacan_store.allow('loader', 'SELECT, INSERT, UPDATE', 'TABLE', 'metacan_store.loads');
CALL metacan_store.allow('loader', 'INSERT', 'TABLE', 'metacan_store.rejects');
CALL metacan_store.allow('loader', 'EXECUTE', 'ROUTINE', 'metacan_store.finish_load');
