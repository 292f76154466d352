\echo 'Decoded labels: what the two teachers, Codex and Gemma, agree on.'
\echo
SELECT work_id,
       left(title, 22) || CASE WHEN length(title) > 22 THEN '...' ELSE '' END AS title,
       coalesce(study_design_consensus, '(they differ)') AS study_design,
       coalesce(genre_consensus, '(they differ)') AS genre,
       coalesce(nullif(consensus_categories, ''), '(none)') AS categories
FROM metacan.work_predictions
ORDER BY work_id
LIMIT 5;

\echo 'The disagreement ranking. A conflict weighs more the more firmly Codex holds its side.'
\echo
\pset format unaligned
\pset tuples_only
-- Unaligned output does not escape control characters, which real titles have.
SELECT format(E'%3s. %s  %-11s  %s\n%s\n',
              row_number() OVER (ORDER BY conflict_score DESC, work_id),
              round(conflict_score::numeric, 3), work_id,
              left(regexp_replace(title, '[\u0001-\u001f\u007f-\u009f]', ' ', 'g'), 71)
                  || CASE WHEN length(title) > 71 THEN '...' ELSE '' END,
              regexp_replace(replace(explanation, ' (', E'\n('), '^', repeat(' ', 12), 'gn'))
FROM (SELECT * FROM metacan.disagreement_ranking LIMIT 5) AS top
ORDER BY conflict_score DESC, work_id;
