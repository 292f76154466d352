-- metacan, through its public names wherever a user would have them.

-- name: session
SET search_path = public, metacan;

-- name: schema
CREATE EXTENSION metacan;
CALL metacan.setup();

-- name: size
-- Everything: tables, indexes, facts and summaries.
SELECT sum(pg_total_relation_size(oid))::bigint FROM pg_class
WHERE relnamespace = 'metacan_store'::regnamespace AND relkind IN ('r', 'm');

-- name: works
SELECT count(*) FROM metacan.predictions;

-- name: largest_institution
SELECT institution FROM metacan.institution_summary
WHERE institution IS NOT NULL ORDER BY works DESC, institution LIMIT 1;

-- name: ranking
SELECT work_id, conflict_score, title, explanation FROM metacan.disagreement_ranking
WHERE $filter LIMIT 100;

-- name: category_dashboard
SELECT field, year, works, candidates, consensus FROM metacan.category_summary
WHERE category = 'metaresearch';

-- name: agreement_dashboard
SELECT head, n, observed, kappa FROM metacan.teacher_agreement WHERE n > 0;
