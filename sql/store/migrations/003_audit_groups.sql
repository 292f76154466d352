-- Audits that are drawn within the groups of a cohort.

SELECT metacan_internal.retire('frame_of', 'audit_frame', 'frame_strata', 'first_works', 'count_subgroups',
                               'fill_reserve', 'audit_groups');

-- These are as the cohort was at the draw: how many members it had, with a prediction or without; its groups, in
-- order; and each group's candidates, as design_audit() counts them.
ALTER TABLE metacan_store.audits
    ADD cohort_works bigint,
    ADD group_names text[],
    ADD candidates bigint[];

-- A cohort that was saved after the draw is another one of the same name.
UPDATE metacan_store.audits AS a SET cohort_works = c.works
FROM metacan_store.cohorts AS c
WHERE c.cohort = a.cohort AND c.saved_at <= a.drawn_at;

-- A stratum within a group has a name such as "fr: consensus".  So the name alone still tells any two strata
-- apart, which is what a survey package needs of audit_verdicts.
ALTER TABLE metacan_store.audit_strata
    ADD group_name text GENERATED ALWAYS AS (substring(stratum FROM '^(.*): ')) STORED;

-- Each group has a stratum of agreements.
ALTER TABLE metacan_store.audit_agreements
    ADD stratum text NOT NULL DEFAULT 'agreement',
    DROP CONSTRAINT audit_agreements_pkey,
    ADD PRIMARY KEY (audit_id, group_by, stratum);
ALTER TABLE metacan_store.audit_agreements ALTER stratum DROP DEFAULT;
