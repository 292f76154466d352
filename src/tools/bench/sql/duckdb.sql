-- DuckDB: one flat table with enums for labels, and no index, which none of these queries could use.

-- name: session
SET threads = 2;
SET preserve_insertion_order = false;
SET enable_progress_bar = false;
SET dynamic_or_filter_threshold = 100;
SET late_materialization_max_rows = 100;

CREATE TYPE IF NOT EXISTS domain_label AS ENUM ($domains);
CREATE TYPE IF NOT EXISTS design_label AS ENUM ($designs);
CREATE TYPE IF NOT EXISTS genre_label AS ENUM ($genres);
CREATE TYPE IF NOT EXISTS head_label AS ENUM (
    'metaresearch', 'metaepi_narrow', 'metaepi_broad', 'bibliometrics', 'sts', 'scholarly_communication',
    'open_science', 'research_integrity', 'insufficient_payload', 'about_ca_system', 'about_ca_topic', 'domain',
    'study_design', 'genre');
CREATE TEMP MACRO bits(list) AS CASE WHEN len(list) = 0 THEN 0
    ELSE list_sum(list_transform(list, lambda head: 1 << enum_code(head::head_label)::int))::int END;
CREATE TEMP MACRO has(list, label) AS list_contains(list, label);
CREATE TEMP MACRO nth(scores, n) AS scores[n]::float8;
CREATE TEMP MACRO domain_place(label) AS enum_code(label::domain_label) + 1;
CREATE TEMP MACRO design_place(label) AS enum_code(label::design_label) + 1;
CREATE TEMP MACRO genre_place(label) AS enum_code(label::genre_label) + 1;
CREATE TEMP MACRO firmness(score, threshold) AS 1 - least(score / threshold, (1 - score) / (1 - threshold));

-- name: load
CREATE TABLE predictions AS
SELECT id AS work_id, * EXCLUDE (id, routes, machine_scores, prediction), routes.*, machine_scores.*,
       prediction.* REPLACE (
           prediction.domain_codex::domain_label AS domain_codex,
           prediction.domain_gemma::domain_label AS domain_gemma,
           prediction.study_design_codex::design_label AS study_design_codex,
           prediction.study_design_gemma::design_label AS study_design_gemma,
           prediction.genre_codex::genre_label AS genre_codex,
           prediction.genre_gemma::genre_label AS genre_gemma)
FROM read_json($input, format = 'newline_delimited', columns = {
    id: 'text', doi: 'text', title: 'text', year: 'smallint', lang: 'text', type: 'text',
    venue: 'text', topic: 'text', field: 'text', cited_by: 'int', is_retracted: 'boolean',
    has_abstract: 'boolean', ca_institutions: 'text', funders: 'text', keywords: 'text',
    routes: 'struct(ca_aff boolean, ca_fund boolean, ca_venue boolean, about_ca boolean)',
    retraction: 'json', screen: 'json', direct_labels: 'json',
    machine_scores: 'struct(score_opus float8, score_gpt float8, score_spread float8, validation_status text)',
    prediction: 'struct($blob_columns)'});
CHECKPOINT;

-- name: works
SELECT count(*) FROM predictions;

-- name: ranking
-- Titles and labels are fetched for the winners alone.
SELECT work_id, conflict_score, title, $explanation AS explanation
FROM (SELECT *, $conflict_score AS conflict_score
      FROM (SELECT rowid AS winner, $strengths FROM predictions WHERE $filter)
      ORDER BY conflict_score DESC LIMIT 100)
JOIN predictions ON predictions.rowid = winner
WHERE conflict_score > 0 ORDER BY conflict_score DESC, work_id;

-- name: ranking/one pass
SELECT work_id, conflict_score, title, $explanation AS explanation
FROM (SELECT *, $conflict_score AS conflict_score
      FROM (SELECT work_id, title, $labels, $strengths FROM predictions WHERE $filter)
      ORDER BY conflict_score DESC LIMIT 100)
WHERE conflict_score > 0 ORDER BY conflict_score DESC, work_id;

-- name: category_dashboard
SELECT nullif(field, '') AS field, year, works, candidates, consensus
FROM (SELECT field, year, count(*) AS works,
             count_if(has(candidate_categories, 'metaresearch'))::bigint AS candidates,
             count_if(has(consensus_categories, 'metaresearch'))::bigint AS consensus
      FROM predictions GROUP BY ALL);

-- name: agreement_dashboard
-- The yes/no heads share one pass.  Where one teacher alone said yes, Codex's score tells which.
WITH flags AS (
    SELECT has(candidate_categories, 'metaresearch') AS any1,
           has(consensus_categories, 'metaresearch') AS both1,
           category_scores_codex[1] >= $metaresearch_threshold AS high1,
           has(candidate_categories, 'insufficient_payload') AS any2,
           has(consensus_categories, 'insufficient_payload') AS both2,
           category_scores_codex[9] >= $payload_threshold AS high2,
           about_ca_system_candidate AS any3, about_ca_system_consensus AS both3,
           about_ca_system_score_codex >= $system_threshold AS high3,
           about_ca_topic_candidate AS any4, about_ca_topic_consensus AS both4,
           about_ca_topic_score_codex >= $topic_threshold AS high4, count(*) AS works
    FROM predictions WHERE threshold_uncertainty_score > 0 GROUP BY ALL
), cells AS MATERIALIZED (
    SELECT head, (agreed OR candidate AND high)::text AS codex,
           (agreed OR candidate AND NOT high)::text AS gemma, works
    FROM flags UNPIVOT ((candidate, agreed, high) FOR head IN (
        (any1, both1, high1) AS metaresearch, (any2, both2, high2) AS insufficient_payload,
        (any3, both3, high3) AS about_ca_system, (any4, both4, high4) AS about_ca_topic))
    UNION ALL
    SELECT 'domain', domain_codex, domain_gemma, count(*) FROM predictions
    WHERE domain_codex IS NOT NULL AND domain_gemma IS NOT NULL GROUP BY 2, 3
    UNION ALL
    SELECT 'study_design', study_design_codex, study_design_gemma, count(*) FROM predictions GROUP BY 2, 3
    UNION ALL
    SELECT 'genre', genre_codex, genre_gemma, count(*) FROM predictions GROUP BY 2, 3
)
$kappa;
