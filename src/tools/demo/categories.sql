\echo 'Categories. A candidate needs one teacher''s yes, a consensus both.'
\echo
SELECT category,
       count(*) AS candidates,
       CASE WHEN bool_and(status IN ('not_assessable', 'unknown')) THEN NULL
            ELSE count(*) FILTER (WHERE status = 'consensus') END AS consensus,
       CASE WHEN NOT is_subject THEN 'not a subject: the model declined to judge'
            WHEN bool_and(status = 'not_assessable') THEN 'not assessable: a teacher abstains'
            WHEN bool_and(status = 'unknown') THEN 'the release is unknown'
       END AS note
FROM metacan.candidate_categories
GROUP BY category, is_subject
ORDER BY is_subject DESC, consensus DESC NULLS LAST, candidates DESC;

\echo 'Some works with a consensus category:'
\echo
SELECT work_id, category, year,
       left(title, 44) || CASE WHEN length(title) > 44 THEN '...' ELSE '' END AS title
FROM metacan.consensus_categories
WHERE is_subject
ORDER BY score_codex DESC, work_id
LIMIT 3;
