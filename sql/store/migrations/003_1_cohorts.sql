-- Cohorts gain groups, a lasting tie to the role that saved them, and a checksum of each column.  This comes
-- before the migrations that rewrite works, and 003_z_cohorts.sql after them.

SELECT metacan_internal.retire('add_members', 'work_digests', 'query_of', 'refuse_missing_works');

-- A member's group_number is the place of its group's name in the cohort's list.
ALTER TABLE metacan_store.cohorts ADD group_names text[], ADD saver metacan_internal.role_reference;
ALTER TABLE metacan_store.cohort_members ADD group_number smallint, ADD checksums bytea;

-- Version 2 kept only the name, so whoever has that name now is taken for the role that saved the cohort.
UPDATE metacan_store.cohorts SET saver = r.oid FROM pg_roles AS r WHERE r.rolname = saved_by;

-- Marks the members that are still as they were saved.  The others can never have checksums, since only a
-- digest of their old values is left.
UPDATE metacan_store.cohort_members AS m SET checksums = ''
FROM metacan_store.works AS w, metacan_internal.fingerprinted_metadata(w) AS f
WHERE w.work_id = m.work_id AND metacan_internal.matches_digest(f.metadata, m.metadata_digest);
