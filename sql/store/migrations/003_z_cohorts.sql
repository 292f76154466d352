-- The members that 003_1_cohorts.sql found unchanged get their checksums now that the other migrations
-- have rewritten the works, so that what those did does not read as a change.  Fingerprints stay as they are.
UPDATE metacan_store.cohort_members AS m SET checksums = metacan_internal.column_checksums(f.metadata)
FROM metacan_store.works AS w, metacan_internal.fingerprinted_metadata(w) AS f
WHERE w.work_id = m.work_id AND m.checksums = '';
