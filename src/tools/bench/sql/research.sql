-- Search, cohorts and audits.

-- name: matches
-- The second word is one that the generator invents. Together they have about 3,000 hits in the whole frame.
SELECT work_id, title FROM metacan.works WHERE metacan.matches(title, 'longitudinal posesis');

-- name: ilike
SELECT work_id, title FROM predictions WHERE title ILIKE '%longitudinal%' AND title ILIKE '%posesis%';

-- name: word_list
-- Rare words of the titles, as in a systematic review's list.
SELECT string_agg(word, ' OR ') FROM (
    SELECT word FROM ts_stat('SELECT metacan.search_words(title) FROM metacan.works ORDER BY work_id LIMIT 20000')
    WHERE word SIMILAR TO '[a-z]{5,}' ORDER BY ndoc, md5(word) LIMIT $size) AS rare;

-- name: long_search
SELECT count(*) FROM metacan.works WHERE metacan.matches(title, $words);

-- name: save_cohort
-- The members lie scattered over the whole store, and over all its indexes.
SELECT metacan.save_cohort('timed', ARRAY(SELECT work_id FROM metacan.works ORDER BY hashtext(work_id) LIMIT $size));

-- name: cohort_summary
SELECT * FROM metacan.cohort_summary WHERE cohort = 'timed';

-- name: drop_cohort
SELECT metacan.drop_cohort($cohort);

-- name: save_grouped_cohorts
SELECT metacan.save_cohort('ungrouped', array_agg(work_id)),
       metacan.save_cohort('grouped', array_agg(work_id), groups => array_agg((place % 25)::text))
FROM (SELECT work_id, row_number() OVER () AS place
      FROM (SELECT work_id FROM metacan.works ORDER BY hashtext(work_id) LIMIT $size) AS scattered) AS members;

-- name: plan_audit
SELECT * FROM metacan.plan_audit('study_design=randomized_trial', 2500, cohort => $cohort);

-- name: start_audit
SELECT * FROM metacan.start_audit('timed', 'study_design=randomized_trial', 2500, cohort => $cohort);

-- name: drop_audit
SELECT metacan.drop_audit('timed');
