-- A cohort may have groups.  A member's number is the place of its group's name in the cohort's list.
ALTER TABLE metacan_store.cohorts ADD group_names text[];
ALTER TABLE metacan_store.cohort_members ADD group_number smallint;

SELECT metacan_internal.retire('add_members');
