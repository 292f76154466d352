-- What is compared of each summary.  The search_path decides whose is read.

-- name: category_summary
SELECT category, field, year, works, uncovered, candidates, consensus FROM category_summary;

-- name: institution_summary
SELECT institution, category, $counts FROM institution_summary;

-- name: funder_summary
-- There are too many rows to keep them all.
SELECT funder, category, $counts FROM funder_summary WHERE category = 'metaresearch';

-- name: counts
works, candidates, consensus, works_fractional, candidates_fractional, consensus_fractional

-- name: route_coverage
SELECT category, route_ca_aff, route_ca_fund, route_ca_venue, route_about_ca, works, candidates, consensus
FROM route_coverage;

-- name: teacher_confusion
SELECT head, codex, gemma, outcome, field, sum(works)::bigint AS works, sum(works * year)::bigint AS years
FROM teacher_confusion GROUP BY 1, 2, 3, 4, 5;

-- name: teacher_agreement
SELECT head, n, observed, kappa FROM teacher_agreement WHERE n > 0;

-- name: top_disagreements
-- Works whose scores differ only by rounding may swap places, so the scores are compared.
SELECT scope, CASE WHEN scope <> 'overall' THEN scope_value END, count(*), max(rank),
       min(conflict_score), avg(conflict_score), max(conflict_score)
FROM top_disagreements GROUP BY 1, 2;
