\echo 'A search ignores case, accents and markup: matches(title, ''(health or sante) evaluat*'')'
\echo
SELECT work_id, lang, title
FROM (SELECT DISTINCT ON (lang) * FROM metacan.works
      WHERE metacan.matches(title, '(health or sante) evaluat*') AND lang IN ('en', 'fr')
      ORDER BY lang, length(title), work_id) AS shortest;

SELECT metacan.save_cohort('health',
    ARRAY(SELECT work_id FROM metacan.works WHERE metacan.matches(title, 'health or sante'))) AS works \gset
\echo 'save_cohort() kept the' :works 'works on "health or sante". From cohort_summary:'
\echo
SELECT category, sum(candidates) AS candidates, sum(consensus) AS consensus,
       CASE WHEN NOT assessable THEN 'not assessable: a teacher abstains' END AS note
FROM metacan.cohort_summary
WHERE cohort = 'health' AND is_subject
GROUP BY category, assessable
ORDER BY candidates DESC, category
LIMIT 3;

\echo 'Its methods paragraph, from describe_cohort():'
\echo
\pset format unaligned
\pset tuples_only
SELECT regexp_replace(metacan.describe_cohort('health') || ' ', '(.{1,94}) ', E'  \\1\n', 'g');
