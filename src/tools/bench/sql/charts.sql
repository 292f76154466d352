-- A query for each chart.  The last three are exactly as Superset sends them for the dashboard, down to
-- the spaces at the ends of lines; "make dashboard" saves them.  Only the semicolons are added,
-- and a dollar sign is doubled.

-- name: design by year for French works
SELECT year, study_design_consensus, count(*) FROM metacan.work_facts WHERE lang = 'fr' GROUP BY 1, 2;

-- name: genre confusion by type
SELECT type, genre_codex, genre_gemma, count(*) FROM metacan.work_facts GROUP BY 1, 2, 3;

-- name: top 20 venues of a label
SELECT venue, count(*) AS works FROM metacan.work_facts
WHERE study_design_consensus = 'observational' AND venue IS NOT NULL
GROUP BY 1 ORDER BY works DESC, venue LIMIT 20;

-- name: mean conflict score by language and route
SELECT lang, route_ca_aff, avg(conflict_score) FROM metacan.work_facts GROUP BY 1, 2;

-- name: share of works with a conflict, by field
SELECT field, count(*), avg(CASE WHEN conflicts > 0 THEN 1 ELSE 0 END) FROM metacan.work_facts
WHERE year BETWEEN 2015 AND 2024 AND type IN ('article', 'review') GROUP BY 1;

-- name: a category by year and language
SELECT year, lang, count(*), count(*) FILTER (WHERE status = 'consensus') AS consensus
FROM metacan.category_facts WHERE category = 'metaresearch' GROUP BY 1, 2;

-- name: one institution by year
SELECT year, count(*) FROM metacan.institution_facts WHERE institution = $institution GROUP BY 1;

-- name: top funders of a category
SELECT funder, count(*) AS works FROM metacan.funder_facts
WHERE metaresearch_candidate AND funder IS NOT NULL
GROUP BY 1 ORDER BY works DESC, funder LIMIT 20;

-- name: works of one design, year and field, with titles
SELECT work_id, w.title FROM metacan.work_facts AS f JOIN metacan.works AS w USING (work_id)
WHERE f.study_design_consensus = 'randomized_trial' AND f.year = 2020 AND f.field = 'Medicine';

-- name: Superset: consensus study design by year
SELECT coalesce(year::text, 'none') AS year_label, coalesce(study_design_consensus, 'no consensus') AS design, count(*) AS "Works" 
FROM (SELECT * FROM metacan.work_facts
) AS virtual_table GROUP BY coalesce(year::text, 'none'), coalesce(study_design_consensus, 'no consensus') ORDER BY "Works" DESC 
 LIMIT 10000;

-- name: Superset: categories, with three filters
SELECT category AS category, count(*) AS "Candidates", sum(CASE WHEN status = 'consensus' THEN 1 WHEN status IN ('codex_only', 'gemma_only') THEN 0 END)::integer AS "Consensus" 
FROM (SELECT * FROM metacan.category_facts
) AS virtual_table 
WHERE lang IN ('en', 'fr') AND type IN ('article', 'review') AND route_ca_aff IN (false) GROUP BY category ORDER BY "Candidates" DESC 
 LIMIT 1000;

-- name: Superset: heat map of study designs, with three filters
SELECT chr(10) || replace(regexp_replace(study_design_gemma, '_([a-z]+)$$', repeat(chr(10), 2) || '\1'), '_', ' ') AS gemma_design, replace(study_design_codex, '_', ' ') AS codex_design, count(*) / sum(count(*)) OVER (PARTITION BY replace(study_design_codex, '_', ' ')) AS "Share of the row" 
FROM (SELECT * FROM metacan.work_facts
) AS virtual_table 
WHERE lang IN ('en', 'fr') AND type IN ('article', 'review') AND route_ca_aff IN (false) GROUP BY chr(10) || replace(regexp_replace(study_design_gemma, '_([a-z]+)$$', repeat(chr(10), 2) || '\1'), '_', ' '), replace(study_design_codex, '_', ' ') ORDER BY chr(10) || replace(regexp_replace(study_design_gemma, '_([a-z]+)$$', repeat(chr(10), 2) || '\1'), '_', ' ') ASC, replace(study_design_codex, '_', ' ') DESC 
 LIMIT 10000;
