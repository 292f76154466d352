-- Search, cohorts and audits.

-- name: matches
-- The second word is one that the generator invents. Together they have about 3,000 hits in the whole frame.
SELECT work_id, title FROM metacan.works WHERE metacan.matches(title, 'longitudinal posesis');

-- name: ilike
SELECT work_id, title FROM predictions WHERE title ILIKE '%longitudinal%' AND title ILIKE '%posesis%';

-- name: some_doi
SELECT doi FROM metacan.works WHERE work_id > 'W5' AND doi IS NOT NULL ORDER BY work_id LIMIT 1;

-- name: metacan_doi
SELECT work_id, title FROM metacan.works WHERE doi = $doi;

-- name: duckdb_doi
SELECT work_id, title FROM predictions WHERE doi = $doi;

-- name: save_cohort
-- The members lie scattered over the whole store, and over all its indexes.
SELECT metacan.save_cohort('timed', ARRAY(SELECT work_id FROM metacan.works ORDER BY hashtext(work_id) LIMIT $size));

-- name: cohort_summary
SELECT * FROM metacan.cohort_summary WHERE cohort = 'timed';

-- name: cohort_agreement
SELECT * FROM metacan.cohort_agreement WHERE cohort = 'timed';

-- name: cohort_top_20
SELECT * FROM metacan.cohort_disagreements WHERE cohort = 'timed'
ORDER BY conflict_score DESC, work_id LIMIT 20;

-- name: drop_cohort
SELECT metacan.drop_cohort('timed');

-- name: plan_audit
SELECT * FROM metacan.plan_audit($head, 1000);

-- name: start_audit
SELECT * FROM metacan.start_audit($head, $head, 1000);

-- name: drop_audit
SELECT metacan.drop_audit($head);
