-- The live views.  The reference is what jsonb makes of the records that were loaded.
\i test/sql/include/begin.psql
CALL setup();
SELECT ingest(jsonb_agg(record)) FROM real_works;

-- Of the five real works, W2056717482 has no conflict and is absent from the ranking.
SELECT work_id, conflicts, conflict_score, top_head, codex, gemma, explanation
FROM disagreement_ranking;

-- One work in full.  Its venue and funders are "" in the record.
\x on
SELECT * FROM works WHERE work_id = 'W2075582785';
\x off

-- The other views are checked on 500 synthetic works, with three more releases beside.
\i test/sql/include/synthetic.psql
SELECT delete_works(array_agg(id)), min(blob ->> 'model_version') AS live FROM real_works \gset
SELECT ingest(jsonb_agg(record || jsonb_build_object('prediction', blob))) FROM synthetic
WHERE release = :'live';
SELECT ingest(jsonb_agg(jsonb_build_object('id', id, 'prediction', blob))) FROM synthetic
WHERE release <> :'live';
CREATE VIEW loaded AS SELECT * FROM synthetic WHERE release = :'live';
ANALYZE metacan_store.works, metacan_store.predictions;

-- Both queries give the same rows, and there are some.
CREATE FUNCTION same(a text, b text, OUT same boolean) LANGUAGE plpgsql AS $$
BEGIN
    EXECUTE format('WITH a AS (%s), b AS (%s)
                    SELECT EXISTS (TABLE a) AND NOT EXISTS (
                        (TABLE a EXCEPT ALL TABLE b) UNION ALL (TABLE b EXCEPT ALL TABLE a))', a, b)
    INTO same;
END
$$;

-- Each column that is named after a key has that key's value, with NULL for missing text.
CREATE VIEW flat AS
SELECT id AS work_id, record || (record -> 'machine_scores') || canonical(blob)
       || (SELECT jsonb_object_agg('route_' || key, value) FROM jsonb_each(record -> 'routes'))
       || jsonb_build_object(
           'invisible_to_affiliation_only', record #> '{routes, invisible_to_affiliation_only}',
           'screen_n_in', record #> '{screen, n_in}', 'is_uncovered', truth -> 'uncovered',
           'candidate_categories', array_to_string(candidate_categories(p), '; '),
           'consensus_categories', array_to_string(consensus_categories(p), '; ')) AS expected
FROM loaded;
SELECT view, count(DISTINCT key) AS columns_checked,
       string_agg(DISTINCT key, ', ') FILTER (
           WHERE value <> coalesce(nullif(expected -> key, '""'), 'null')) AS wrong
FROM (SELECT 'works', work_id, to_jsonb(v) FROM works AS v
      UNION ALL SELECT 'work_predictions', work_id, to_jsonb(v) FROM work_predictions AS v
      UNION ALL SELECT 'disagreement_ranking', work_id, to_jsonb(v) FROM disagreement_ranking AS v
      UNION ALL SELECT 'consensus_categories', work_id, to_jsonb(v) FROM consensus_categories AS v
      UNION ALL SELECT 'candidate_categories', work_id, to_jsonb(v) FROM candidate_categories AS v
      UNION ALL SELECT 'work_votes', work_id, to_jsonb(v) FROM work_votes AS v WHERE head = 'genre')
         AS shown (view, work_id, columns)
JOIN (TABLE flat OFFSET 0) AS f USING (work_id), jsonb_each(columns)
WHERE expected ? key GROUP BY 1 ORDER BY 1;

-- predictions alone shows every release.
SELECT same('TABLE predictions', 'SELECT id, release, p FROM synthetic');

-- A row for each consensus category, and for each candidate with who stands behind it.
SELECT same('SELECT work_id, category, is_subject, score_codex, score_gemma FROM consensus_categories', $$
    SELECT id, label, label <> 'insufficient_payload',
           (blob -> 'category_scores_codex' ->> (ordinal - 1))::real,
           (blob -> 'category_scores_gemma' ->> (ordinal - 1))::real
    FROM loaded, jsonb_array_elements_text(blob -> 'consensus_categories') AS c (label)
    JOIN labels USING (label) $$);
SELECT same('SELECT work_id, category, status FROM candidate_categories', $$
    SELECT id, category, CASE truth -> category WHEN '["yes", "yes"]' THEN 'consensus'
                              WHEN '["yes", "no"]' THEN 'codex_only' WHEN '["no", "yes"]' THEN 'gemma_only'
                              WHEN '["abstain", "yes"]' THEN 'not_assessable' END
    FROM loaded, jsonb_array_elements_text(blob -> 'candidate_categories') AS category $$);
SELECT DISTINCT status FROM candidate_categories ORDER BY 1;

-- The votes are those that the generator drew.
SELECT same('SELECT work_id, head, codex, gemma FROM work_votes',
            $$SELECT id, key, value ->> 0, value ->> 1 FROM loaded, jsonb_each(truth - 'uncovered')$$);

-- The stored conflicts are those computed, and the ranking has them in order, with the strongest.
SELECT same('SELECT work_id, conflicts, conflict_score FROM work_predictions',
            'SELECT id, conflicts(p), conflict_score(p) FROM loaded');
SELECT same($$SELECT row_number() OVER (), work_id, conflicts, top_head, codex, gemma, explanation
              FROM disagreement_ranking$$, $$
    SELECT row_number() OVER (ORDER BY conflict_score(p) DESC, id), id, conflicts(p), top.*,
           metacan.explain(p)
    FROM loaded, LATERAL (SELECT head, codex, gemma FROM votes(p) WHERE outcome = 'conflict'
                          ORDER BY strength DESC LIMIT 1) AS top $$);

-- The lists have an item a row.
SELECT list, same('TABLE ' || view, format($$
    SELECT id, item, ordinality
    FROM loaded, string_to_table(record ->> %L, '; ') WITH ORDINALITY AS item WHERE item <> '' $$, list))
FROM (VALUES ('work_institutions', 'ca_institutions'), ('work_funders', 'funders'),
             ('work_keywords', 'keywords')) AS lists (view, list);

-- What few works have.
SELECT ingest('{"id": "W10", "abstract": "Text.", "screen_n_in": 2, "validation_status": "checked",
                "retraction": {"nature": "Correction", "reason": "", "date": "3/1/2020 0:00",
                               "openalex_flagged": false}}');
SELECT abstract, screen_n_in, validation_status, retraction_nature, retraction_reason,
       retraction_date, retraction_openalex_flagged
FROM works WHERE work_id = 'W10';

-- Direct labels may break their rubric, or be null after the categories.  They agree if they have
-- the same set of categories and study design.  A work without any has no row.
SELECT ingest('[
    {"id": "W1", "direct_labels": []},
    {"id": "W2", "direct_labels": [{"model": "a", "categories": [], "domain": "methods", "genre": null}]},
    {"id": "W3", "direct_labels": [
        {"model": "a", "categories": ["sts", "metaresearch"], "study_design": "qualitative",
         "genre": "review", "about_ca_system": true, "about_ca_topic": false, "confidence": "low"},
        {"model": "b", "categories": ["metaresearch", "sts"], "study_design": "qualitative"}]},
    {"id": "W4", "direct_labels": [{"model": "a", "categories": ["sts"]}, {"model": "b", "categories": []}]},
    {"id": "W5", "direct_labels": [{"model": "a", "categories": [], "study_design": "qualitative"},
                                   {"model": "b", "categories": [], "study_design": null}]}]');
SELECT work_id, label_agreement, model, categories, domain, study_design, genre, about_ca_system,
       about_ca_topic, confidence
FROM works LEFT JOIN direct_labels USING (work_id) WHERE length(work_id) = 2 ORDER BY work_id, model;

ROLLBACK;
