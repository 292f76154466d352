-- One jsonb column, with only a primary key.

-- name: session
-- The planner does not count the cost of fetching a document from TOAST.  Left alone, it would
-- scan with one process, and compile expressions that are not where the time goes.
SET min_parallel_table_scan_size = 0;
SET parallel_setup_cost = 0;
SET parallel_tuple_cost = 0.001;
SET jit = off;

-- name: schema
CREATE TABLE works (
    work_id text COLLATE "C" GENERATED ALWAYS AS (doc ->> 'id') STORED PRIMARY KEY,
    doc jsonb COMPRESSION $compression);
ALTER TABLE works ALTER doc SET STORAGE $storage;

$postgres_functions
CREATE FUNCTION has(list jsonb, label text) RETURNS boolean IMMUTABLE PARALLEL SAFE
    RETURN list ? label;
CREATE FUNCTION nth(scores jsonb, n int) RETURNS float8 IMMUTABLE PARALLEL SAFE
    RETURN (scores -> (n - 1))::real;

-- Each operator on doc would fetch and decompress it again.  The OFFSET has that done once a row.
-- Quoted, it is a bigint constant from the start; a bare 0, or LATERAL, would keep the work from
-- the parallel workers.
CREATE VIEW predictions AS
SELECT work_id, record, blob,
       blob -> 'candidate_categories' AS candidate_categories,
       blob -> 'consensus_categories' AS consensus_categories,
       blob -> 'category_scores_codex' AS category_scores_codex,
       (blob -> 'about_ca_system_candidate')::boolean AS about_ca_system_candidate,
       (blob -> 'about_ca_system_consensus')::boolean AS about_ca_system_consensus,
       (blob -> 'about_ca_system_score_codex')::real AS about_ca_system_score_codex,
       (blob -> 'about_ca_topic_candidate')::boolean AS about_ca_topic_candidate,
       (blob -> 'about_ca_topic_consensus')::boolean AS about_ca_topic_consensus,
       (blob -> 'about_ca_topic_score_codex')::real AS about_ca_topic_score_codex,
       blob ->> 'domain_codex' AS domain_codex,
       blob ->> 'domain_gemma' AS domain_gemma,
       blob -> 'domain_scores_codex' AS domain_scores_codex,
       blob ->> 'study_design_codex' AS study_design_codex,
       blob ->> 'study_design_gemma' AS study_design_gemma,
       blob -> 'study_design_scores_codex' AS study_design_scores_codex,
       blob ->> 'genre_codex' AS genre_codex,
       blob ->> 'genre_gemma' AS genre_gemma,
       blob -> 'genre_scores_codex' AS genre_scores_codex,
       (blob -> 'threshold_uncertainty_score')::numeric AS threshold_uncertainty_score
FROM (SELECT work_id, record, record -> 'prediction' AS blob
      FROM (SELECT work_id, doc #> '{}' AS record FROM works OFFSET '0') AS detoasted
      OFFSET '0') AS extracted;

-- name: load
-- Text format would eat the backslashes; no record holds this quote or delimiter.
COPY works (doc) FROM $input (FORMAT csv, QUOTE E'\x01', DELIMITER E'\x02');

-- name: size
SELECT pg_total_relation_size('works');

-- name: works
SELECT count(*) FROM works;

-- name: consensus_count
SELECT count(*) FROM works WHERE doc @> '{"prediction": {"consensus_categories": ["metaresearch"]}}';

-- name: design_confusion
SELECT blob ->> 'study_design_codex', blob ->> 'study_design_gemma', count(*)
FROM (SELECT doc -> 'prediction' AS blob FROM works OFFSET '0') AS detoasted GROUP BY 1, 2;
