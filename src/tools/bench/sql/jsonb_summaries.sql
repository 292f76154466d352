-- metacan's seven summaries over the jsonb column.  They are built from nothing and get no index,
-- which is less than metacan.refresh() does.

-- name: drop_summaries
DROP SCHEMA IF EXISTS summaries CASCADE;
CREATE SCHEMA summaries;
SET search_path = summaries, public;

CREATE TABLE flags (head text, bit int, is_category boolean, assessable boolean);
INSERT INTO flags VALUES
    ('metaresearch', 1, true, true), ('metaepi_narrow', 2, true, false),
    ('metaepi_broad', 4, true, false), ('bibliometrics', 8, true, false), ('sts', 16, true, false),
    ('scholarly_communication', 32, true, false), ('open_science', 64, true, false),
    ('research_integrity', 128, true, false), ('insufficient_payload', 256, true, true),
    ('about_ca_system', 512, false, true), ('about_ca_topic', 1024, false, true);
ANALYZE flags;

-- Works are grouped by sets of heads first, and only the groups are spread over the heads.
CREATE FUNCTION bits(list jsonb) RETURNS int IMMUTABLE PARALLEL SAFE
    RETURN CASE WHEN list = '[]' THEN 0 ELSE
        (list ? 'metaresearch')::int + 2 * (list ? 'metaepi_narrow')::int
        + 4 * (list ? 'metaepi_broad')::int + 8 * (list ? 'bibliometrics')::int
        + 16 * (list ? 'sts')::int + 32 * (list ? 'scholarly_communication')::int
        + 64 * (list ? 'open_science')::int + 128 * (list ? 'research_integrity')::int
        + 256 * (list ? 'insufficient_payload')::int END;

-- name: refresh
-- Each summary reads the documents, and extracts only the columns that it uses.
CREATE VIEW facts AS $facts;
$summaries

-- name: staged_refresh
-- The documents are read once, into a narrow table.
CREATE UNLOGGED TABLE facts AS $facts;
ANALYZE facts (year, field, uncovered, candidates, consensus, codex_high, $labels);
$summaries

-- name: facts
SELECT work_id, record ->> 'title' AS title, (record ->> 'year')::int AS year,
       nullif(record ->> 'field', '') AS field,
       string_to_array(record ->> 'ca_institutions', '; ') AS institutions,
       string_to_array(record ->> 'funders', '; ') AS funders,
       (record #> '{routes,ca_aff}')::boolean AS ca_aff,
       (record #> '{routes,ca_fund}')::boolean AS ca_fund,
       (record #> '{routes,ca_venue}')::boolean AS ca_venue,
       (record #> '{routes,about_ca}')::boolean AS about_ca,
       threshold_uncertainty_score = 0 AS uncovered,
       bits(candidate_categories) + 512 * about_ca_system_candidate::int
           + 1024 * about_ca_topic_candidate::int AS candidates,
       bits(consensus_categories) + 512 * about_ca_system_consensus::int
           + 1024 * about_ca_topic_consensus::int AS consensus,
       (nth(category_scores_codex, 1) >= $metaresearch_threshold)::int
           + 256 * (nth(category_scores_codex, 9) >= $payload_threshold)::int
           + 512 * (about_ca_system_score_codex >= $system_threshold)::int
           + 1024 * (about_ca_topic_score_codex >= $topic_threshold)::int AS codex_high,
       $labels, $strengths
FROM predictions

-- name: category_counts
-- From groups (uncovered, candidates, consensus, works), joined to flags.
sum(works) AS works, coalesce(sum(works) FILTER (WHERE uncovered), 0) AS uncovered,
coalesce(sum(works) FILTER (WHERE candidates & bit <> 0), 0) AS candidates,
CASE WHEN assessable THEN coalesce(sum(works) FILTER (WHERE consensus & bit <> 0), 0) END AS consensus

-- name: counts_by_name
-- From items (name, share, uncovered, candidates, consensus).
SELECT name, head AS category, $category_counts, sum(share) AS works_fractional,
       coalesce(sum(share) FILTER (WHERE candidates & bit <> 0), 0) AS candidates_fractional,
       CASE WHEN assessable THEN coalesce(sum(share) FILTER (WHERE consensus & bit <> 0), 0)
       END AS consensus_fractional
FROM (SELECT name, uncovered, candidates & 511 AS candidates, consensus & 511 AS consensus,
             count(*) AS works, sum(share) AS share
      FROM items GROUP BY 1, 2, 3, 4) AS groups, flags
WHERE is_category GROUP BY name, head, assessable

-- name: name_and_share
-- From lists (names); a work without any counts once, under NULL.
unnest(CASE WHEN cardinality(names) = 0 THEN '{NULL}' ELSE names END) AS name,
1::float8 / greatest(cardinality(names), 1) AS share, uncovered, candidates, consensus

-- name: summaries
CREATE MATERIALIZED VIEW flag_groups AS
SELECT year, field, uncovered, candidates, consensus, codex_high, count(*) AS works
FROM facts GROUP BY 1, 2, 3, 4, 5, 6;

CREATE MATERIALIZED VIEW category_summary AS
SELECT head AS category, year, field, $category_counts
FROM flag_groups, flags WHERE is_category GROUP BY head, assessable, year, field;

CREATE MATERIALIZED VIEW institution_summary (institution) AS
WITH items AS (SELECT $name_and_share FROM (SELECT institutions AS names, * FROM facts) AS lists)
$counts_by_name;

CREATE MATERIALIZED VIEW funder_summary (funder) AS
WITH items AS (SELECT $name_and_share FROM (SELECT funders AS names, * FROM facts) AS lists)
$counts_by_name;

CREATE MATERIALIZED VIEW route_coverage (route_ca_aff, route_ca_fund, route_ca_venue, route_about_ca) AS
SELECT ca_aff, ca_fund, ca_venue, about_ca, head AS category, $category_counts
FROM (SELECT ca_aff, ca_fund, ca_venue, about_ca, uncovered, candidates, consensus, count(*) AS works
      FROM facts GROUP BY 1, 2, 3, 4, 5, 6, 7) AS groups, flags
WHERE is_category GROUP BY 1, 2, 3, 4, head, assessable;

CREATE MATERIALIZED VIEW teacher_confusion AS
SELECT *, CASE WHEN codex = 'abstain' OR 'not_metaresearch' IN (codex, gemma) THEN 'not_assessable'
               WHEN codex = gemma THEN 'agree' ELSE 'conflict' END AS outcome
FROM (SELECT head,
             CASE WHEN uncovered OR NOT assessable THEN 'abstain'
                  WHEN (consensus | (candidates & codex_high)) & bit <> 0 THEN 'yes' ELSE 'no' END AS codex,
             CASE WHEN uncovered OR NOT assessable THEN CASE WHEN candidates & bit <> 0 THEN 'yes' ELSE 'no' END
                  WHEN (consensus | (candidates & ~codex_high)) & bit <> 0 THEN 'yes' ELSE 'no' END AS gemma,
             year, field, sum(works) AS works
      FROM flag_groups, flags GROUP BY 1, 2, 3, 4, 5
      UNION ALL
      SELECT head, codex, gemma, year, field, count(*)
      FROM facts, LATERAL (VALUES
          ('domain', coalesce(domain_codex, 'not_metaresearch'), coalesce(domain_gemma, 'not_metaresearch')),
          ('study_design', study_design_codex, study_design_gemma),
          ('genre', genre_codex, genre_gemma)) AS votes (head, codex, gemma)
      GROUP BY 1, 2, 3, 4, 5) AS cells;

CREATE MATERIALIZED VIEW teacher_agreement AS
WITH cells AS (SELECT head, codex, gemma, sum(works) AS works FROM teacher_confusion
               WHERE outcome <> 'not_assessable' GROUP BY 1, 2, 3)
$kappa;

-- The conflicts are extracted in parallel, then ranked without their wide columns.
CREATE UNLOGGED TABLE conflicts AS
SELECT *, $conflict_score AS conflict_score,
       CASE greatest(metaresearch, insufficient_payload, about_ca_system, about_ca_topic, domain,
                     study_design, genre)
           WHEN metaresearch THEN 'metaresearch' WHEN insufficient_payload THEN 'insufficient_payload'
           WHEN about_ca_system THEN 'about_ca_system' WHEN about_ca_topic THEN 'about_ca_topic'
           WHEN domain THEN 'domain' WHEN study_design THEN 'study_design' ELSE 'genre' END AS top_head
FROM (SELECT work_id, title, year, field, $labels, metaresearch, insufficient_payload,
             about_ca_system, about_ca_topic, domain, study_design, genre
      FROM facts OFFSET '0') AS strengths
WHERE coalesce(study_design, genre, about_ca_topic, insufficient_payload, metaresearch,
               about_ca_system, domain) IS NOT NULL;

CREATE MATERIALIZED VIEW top_disagreements AS
SELECT scope, scope_value, rank, work_id, title, year, field, conflict_score, top_head,
       $explanation AS explanation
FROM ((SELECT 'overall' AS scope, NULL AS scope_value, work_id,
              row_number() OVER (ORDER BY conflict_score DESC, work_id) AS rank
       FROM (SELECT work_id, conflict_score FROM conflicts
             ORDER BY conflict_score DESC, work_id LIMIT 1000) AS top)
      UNION ALL
      SELECT 'head', top_head, work_id,
             row_number() OVER (PARTITION BY top_head ORDER BY conflict_score DESC, work_id)
      FROM conflicts
      UNION ALL
      SELECT 'field', field, work_id,
             row_number() OVER (PARTITION BY field ORDER BY conflict_score DESC, work_id)
      FROM conflicts WHERE field IS NOT NULL) AS ranks
JOIN conflicts USING (work_id)
WHERE rank <= 1000;
