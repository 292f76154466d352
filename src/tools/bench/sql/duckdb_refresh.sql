-- DuckDB building the facts and the seven summaries from its own table.  In its favour, the yes/no heads
-- are packed as bits, the three lists have only the columns that the charts and summaries read, and nothing
-- has an index.

-- name: discard
DROP SCHEMA IF EXISTS metacan CASCADE;
CHECKPOINT;

-- name: refresh
CREATE SCHEMA metacan;
$facts
$summaries
DROP TABLE flat;
CHECKPOINT;

-- name: facts
-- Every repeated text is an enum, which is what makes the charts fast.
CREATE TEMP TABLE flat AS
SELECT work_id, year, nullif(lang, '') AS lang, nullif(type, '') AS type, nullif(field, '') AS field,
       nullif(venue, '') AS venue, nullif(topic, '') AS topic, cited_by, is_retracted, has_abstract,
       ca_aff AS route_ca_aff, ca_fund AS route_ca_fund, ca_venue AS route_ca_venue, about_ca AS route_about_ca,
       threshold_uncertainty_score = 0 AS is_uncovered, $labels,
       domain_candidate::domain_label AS domain_candidate, domain_consensus::domain_label AS domain_consensus,
       study_design_candidate::design_label AS study_design_candidate,
       study_design_consensus::design_label AS study_design_consensus,
       genre_candidate::genre_label AS genre_candidate, genre_consensus::genre_label AS genre_consensus,
       $conflict_score AS conflict_score,
       ((metaresearch IS NOT NULL)::tinyint + (insufficient_payload IS NOT NULL)::tinyint
        + (about_ca_system IS NOT NULL)::tinyint + (about_ca_topic IS NOT NULL)::tinyint
        + (domain IS NOT NULL)::tinyint + (study_design IS NOT NULL)::tinyint + (genre IS NOT NULL)::tinyint) AS conflicts,
       CASE greatest(metaresearch, insufficient_payload, about_ca_system, about_ca_topic, domain, study_design, genre)
           WHEN metaresearch THEN 'metaresearch' WHEN insufficient_payload THEN 'insufficient_payload'
           WHEN about_ca_system THEN 'about_ca_system' WHEN about_ca_topic THEN 'about_ca_topic'
           WHEN domain THEN 'domain' WHEN study_design THEN 'study_design' WHEN genre THEN 'genre'
       END::head_label AS top_head,
       has(candidate_categories, 'metaresearch') AS metaresearch_candidate,
       (bits(candidate_categories) + 512 * about_ca_system_candidate::int
        + 1024 * about_ca_topic_candidate::int)::smallint AS candidates,
       (bits(consensus_categories) + 512 * about_ca_system_consensus::int
        + 1024 * about_ca_topic_consensus::int)::smallint AS consensus,
       ((nth(category_scores_codex, 1) >= $metaresearch_threshold)::int
        + 256 * (nth(category_scores_codex, 9) >= $payload_threshold)::int
        + 512 * (about_ca_system_score_codex >= $system_threshold)::int
        + 1024 * (about_ca_topic_score_codex >= $topic_threshold)::int)::smallint AS codex_high,
       string_split(ca_institutions, '; ') AS institutions, string_split(funders, '; ') AS funders, source_row
FROM (SELECT *, rowid AS source_row, $strengths FROM predictions);

CREATE TYPE metacan.lang AS ENUM (SELECT DISTINCT lang FROM flat WHERE lang <> '' ORDER BY 1);
CREATE TYPE metacan.kind AS ENUM (SELECT DISTINCT type FROM flat WHERE type <> '' ORDER BY 1);
CREATE TYPE metacan.field AS ENUM (SELECT DISTINCT field FROM flat WHERE field <> '' ORDER BY 1);
CREATE TYPE metacan.venue AS ENUM (SELECT DISTINCT venue FROM flat WHERE venue <> '' ORDER BY 1);
CREATE TYPE metacan.status AS ENUM ('consensus', 'codex_only', 'gemma_only', 'not_assessable');
CREATE TYPE metacan.institution AS ENUM (SELECT DISTINCT unnest(institutions) FROM flat ORDER BY 1);
CREATE TYPE metacan.funder AS ENUM (SELECT DISTINCT unnest(funders) FROM flat ORDER BY 1);
CREATE TABLE metacan.flags AS
SELECT head::head_label AS head, (1 << (place - 1))::smallint AS bit, place <= 9 AS is_category,
       place = 1 OR place >= 9 AS assessable
FROM unnest(enum_range(NULL::head_label)[1:11]) WITH ORDINALITY AS heads (head, place);

CREATE VIEW metacan.works AS SELECT work_id, nullif(title, '') AS title FROM main.predictions;
CREATE TABLE metacan.work_facts AS
SELECT * EXCLUDE (institutions, funders)
         REPLACE (lang::metacan.lang AS lang, type::metacan.kind AS type, field::metacan.field AS field,
                  venue::metacan.venue AS venue)
FROM flat;
CREATE TABLE metacan.category_facts AS
SELECT year, lang, type, route_ca_aff, head AS category,
       CASE WHEN consensus & bit <> 0 THEN 'consensus' WHEN is_uncovered OR NOT assessable THEN 'not_assessable'
            WHEN codex_high & bit <> 0 THEN 'codex_only' ELSE 'gemma_only' END::metacan.status AS status
FROM (FROM metacan.work_facts WHERE candidates & 511 <> 0), metacan.flags WHERE is_category AND candidates & bit <> 0;
CREATE TABLE metacan.institution_facts AS
SELECT year, $flags, nullif(name, '')::metacan.institution AS institution, names
FROM (SELECT *, unnest(institutions) AS name, len(institutions)::smallint AS names FROM flat);
CREATE TABLE metacan.funder_facts AS
SELECT metaresearch_candidate, $flags, nullif(name, '')::metacan.funder AS funder, names
FROM (SELECT *, unnest(funders) AS name, len(funders)::smallint AS names FROM flat);

-- name: flags
is_uncovered, candidates, consensus

-- name: category_counts
-- From groups (is_uncovered, candidates, consensus, works), joined to flags.
sum(works)::bigint AS works, coalesce(sum(works) FILTER (WHERE is_uncovered), 0)::bigint AS uncovered,
coalesce(sum(works) FILTER (WHERE groups.candidates & bit <> 0), 0)::bigint AS candidates,
CASE WHEN assessable THEN coalesce(sum(works) FILTER (WHERE groups.consensus & bit <> 0), 0)::bigint END AS consensus

-- name: counts_by_name
-- From items (name, names, is_uncovered, candidates, consensus).
SELECT name, head AS category, $category_counts, sum(share) AS works_fractional,
       coalesce(sum(share) FILTER (WHERE groups.candidates & bit <> 0), 0) AS candidates_fractional,
       CASE WHEN assessable THEN coalesce(sum(share) FILTER (WHERE groups.consensus & bit <> 0), 0)
       END AS consensus_fractional
FROM (SELECT name, is_uncovered, candidates & 511 AS candidates, consensus & 511 AS consensus,
             count(*) AS works, sum(1 / names) AS share
      FROM items GROUP BY 1, 2, 3, 4) AS groups, metacan.flags
WHERE is_category GROUP BY name, head, assessable

-- name: summaries
-- Works are grouped by sets of heads first, and only the groups are spread over the heads.
CREATE OR REPLACE TEMP TABLE groups AS
SELECT year, field, $flags, codex_high, count(*) AS works FROM metacan.work_facts GROUP BY ALL;

CREATE TABLE metacan.category_summary AS
SELECT head AS category, year, field, $category_counts
FROM groups, metacan.flags WHERE is_category GROUP BY head, assessable, year, field;

CREATE TABLE metacan.institution_summary (institution) AS
WITH items AS (SELECT institution AS name, * FROM metacan.institution_facts) $counts_by_name;

CREATE TABLE metacan.funder_summary (funder) AS
WITH items AS (SELECT funder AS name, * FROM metacan.funder_facts) $counts_by_name;

CREATE TABLE metacan.route_coverage AS
SELECT route_ca_aff, route_ca_fund, route_ca_venue, route_about_ca, head AS category, $category_counts
FROM (SELECT route_ca_aff, route_ca_fund, route_ca_venue, route_about_ca, $flags, count(*) AS works
      FROM metacan.work_facts GROUP BY ALL) AS groups, metacan.flags
WHERE is_category GROUP BY 1, 2, 3, 4, head, assessable;

CREATE TABLE metacan.teacher_confusion AS
SELECT *, CASE WHEN codex = 'abstain' OR 'not_metaresearch' IN (codex, gemma) THEN 'not_assessable'
               WHEN codex = gemma THEN 'agree' ELSE 'conflict' END AS outcome
FROM (SELECT head::text AS head,
             CASE WHEN is_uncovered OR NOT assessable THEN 'abstain'
                  WHEN (consensus | (candidates & codex_high)) & bit <> 0 THEN 'yes' ELSE 'no' END AS codex,
             CASE WHEN is_uncovered OR NOT assessable THEN CASE WHEN candidates & bit <> 0 THEN 'yes' ELSE 'no' END
                  WHEN (consensus | (candidates & ~codex_high)) & bit <> 0 THEN 'yes' ELSE 'no' END AS gemma,
             year, field, sum(works)::bigint AS works
      FROM groups, metacan.flags GROUP BY 1, 2, 3, 4, 5
      UNION ALL
      SELECT 'domain', coalesce(domain_codex, 'not_metaresearch'), coalesce(domain_gemma, 'not_metaresearch'),
             year, field, count(*)
      FROM metacan.work_facts GROUP BY domain_codex, domain_gemma, year, field
      UNION ALL
      SELECT 'study_design', study_design_codex, study_design_gemma, year, field, count(*)
      FROM metacan.work_facts GROUP BY 2, 3, 4, 5
      UNION ALL
      SELECT 'genre', genre_codex, genre_gemma, year, field, count(*) FROM metacan.work_facts GROUP BY 2, 3, 4, 5);

CREATE TABLE metacan.teacher_agreement AS
WITH cells AS (SELECT head, codex, gemma, sum(works) AS works FROM metacan.teacher_confusion
               WHERE outcome <> 'not_assessable' GROUP BY 1, 2, 3)
$kappa;

-- Titles and scores are fetched for the winners alone.
CREATE TABLE metacan.top_disagreements AS
WITH ranked AS (FROM metacan.work_facts WHERE conflicts > 0), lists AS (
    SELECT 'overall' AS scope, NULL::text AS scope_value, max_by(source_row, conflict_score, 1000) AS winners FROM ranked
    UNION ALL
    SELECT 'head', top_head, max_by(source_row, conflict_score, 1000) FROM ranked GROUP BY top_head
    UNION ALL
    SELECT 'field', field, max_by(source_row, conflict_score, 1000) FROM ranked WHERE field IS NOT NULL GROUP BY field)
SELECT scope, scope_value, rank, work_id, title, year, field, $conflict_score AS conflict_score,
       $explanation AS explanation
FROM (SELECT *, $strengths
      FROM (SELECT scope, scope_value, unnest(winners) AS winner, generate_subscripts(winners, 1) AS rank FROM lists)
      JOIN predictions ON predictions.rowid = winner);
