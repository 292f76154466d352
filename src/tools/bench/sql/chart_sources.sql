-- What the charts read in place of the facts: only the columns that they use, under the same names.

-- name: largest_institution
SELECT institution FROM metacan.institution_summary
WHERE institution IS NOT NULL ORDER BY works DESC, institution LIMIT 1;

-- name: live_facts
CREATE SCHEMA live;
CREATE VIEW live.works AS TABLE metacan.works;
CREATE VIEW live.work_facts AS TABLE metacan.work_predictions;
CREATE VIEW live.category_facts AS
SELECT c.*, w.lang, w.type, w.route_ca_aff
FROM metacan.candidate_categories AS c LEFT JOIN metacan.works AS w USING (work_id);
CREATE VIEW live.institution_facts AS
SELECT * FROM metacan.work_predictions LEFT JOIN metacan.work_institutions USING (work_id);
CREATE VIEW live.funder_facts AS
SELECT work_id, funder, metacan.has_candidate(prediction, 'metaresearch') AS metaresearch_candidate
FROM metacan.predictions LEFT JOIN metacan.work_funders USING (work_id);
CREATE EXTENSION IF NOT EXISTS pg_prewarm SCHEMA public;
SELECT public.pg_prewarm(oid) FROM pg_class
WHERE relnamespace = 'metacan_store'::regnamespace
  AND relname IN ('works', 'works_pkey', 'predictions', 'predictions_pkey', 'predictions_labels');

-- name: duckdb_facts
-- Four flat tables, made ahead of time as the facts are, with an enum for every repeated text.
DROP SCHEMA IF EXISTS metacan CASCADE;
CREATE SCHEMA metacan;
CREATE TYPE metacan.lang AS ENUM (SELECT DISTINCT lang FROM predictions WHERE lang <> '' ORDER BY 1);
CREATE TYPE metacan.kind AS ENUM (SELECT DISTINCT type FROM predictions WHERE type <> '' ORDER BY 1);
CREATE TYPE metacan.field AS ENUM (SELECT DISTINCT field FROM predictions WHERE field <> '' ORDER BY 1);
CREATE TYPE metacan.venue AS ENUM (SELECT DISTINCT venue FROM predictions WHERE venue <> '' ORDER BY 1);
CREATE TYPE metacan.category AS ENUM (SELECT DISTINCT unnest(candidate_categories) FROM predictions ORDER BY 1);
CREATE TYPE metacan.status AS ENUM ('consensus', 'codex_only', 'gemma_only', 'not_assessable');
CREATE TYPE metacan.institution AS ENUM (
    SELECT DISTINCT unnest(string_split(ca_institutions, '; ')) FROM predictions ORDER BY 1);
CREATE TYPE metacan.funder AS ENUM (SELECT DISTINCT unnest(string_split(funders, '; ')) FROM predictions ORDER BY 1);

CREATE VIEW metacan.works AS SELECT work_id, nullif(title, '') AS title FROM main.predictions;
CREATE TEMP VIEW flat AS
SELECT work_id, year, nullif(lang, '')::metacan.lang AS lang, nullif(type, '')::metacan.kind AS type,
       nullif(field, '')::metacan.field AS field, nullif(venue, '')::metacan.venue AS venue,
       ca_aff AS route_ca_aff, ca_fund AS route_ca_fund, ca_venue AS route_ca_venue, about_ca AS route_about_ca,
       $labels, study_design_consensus::design_label AS study_design_consensus,
       genre_consensus::genre_label AS genre_consensus, $conflict_score AS conflict_score,
       list_count([metaresearch, insufficient_payload, about_ca_system, about_ca_topic, domain, study_design,
                   genre])::tinyint AS conflicts,
       has(candidate_categories, 'metaresearch') AS metaresearch_candidate,
       candidate_categories, consensus_categories, ca_institutions, funders,
       if(threshold_uncertainty_score > 0,
          MAP {'metaresearch': category_scores_codex[1] >= $metaresearch_threshold,
               'insufficient_payload': category_scores_codex[9] >= $payload_threshold}, NULL) AS codex_votes
FROM (SELECT *, $strengths FROM predictions);
CREATE TABLE metacan.work_facts AS SELECT $scalars FROM flat;
CREATE TABLE metacan.category_facts AS
SELECT $scalars, name::metacan.category AS category, name <> 'insufficient_payload' AS is_subject,
       CASE WHEN has(consensus_categories, name) THEN 'consensus' WHEN codex_votes[name] THEN 'codex_only'
            WHEN NOT codex_votes[name] THEN 'gemma_only' ELSE 'not_assessable' END::metacan.status AS status
FROM (SELECT *, unnest(candidate_categories) AS name FROM flat);
CREATE TABLE metacan.institution_facts AS
SELECT $scalars, nullif(name, '')::metacan.institution AS institution
FROM (SELECT *, unnest(list_distinct(string_split(ca_institutions, '; '))) AS name FROM flat);
CREATE TABLE metacan.funder_facts AS
SELECT $scalars, nullif(name, '')::metacan.funder AS funder
FROM (SELECT *, unnest(list_distinct(string_split(funders, '; '))) AS name FROM flat);
CHECKPOINT;

-- name: scalars
COLUMNS(lambda c: c NOT IN ('candidate_categories', 'consensus_categories', 'ca_institutions', 'funders',
                            'codex_votes', 'name'))
