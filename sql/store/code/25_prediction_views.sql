-- Live views of the predictions.  Works are joined on the left, so that the planner drops the join
-- from a query that needs none of their columns.

-- The columns of work_predictions for every release, since a cohort need not be in the current one.
CREATE OR REPLACE VIEW metacan_store.work_prediction_rows AS
SELECT p.release_id, p.work_id, w.doi, w.title, p.year, w.lang, w.type, w.venue, w.topic, p.field, w.cited_by,
       w.is_retracted, w.has_abstract, w.ca_institutions, w.funders, w.keywords,
       w.route_ca_aff, w.route_ca_fund, w.route_ca_venue, w.route_about_ca,
       metacan.field(prediction, 'model_version') AS model_version,
       metacan.field(prediction, 'prediction_status') AS prediction_status,
       nullif(array_to_string(metacan.candidate_categories(prediction), '; '), '')
           AS candidate_categories,
       nullif(array_to_string(metacan.consensus_categories(prediction), '; '), '')
           AS consensus_categories,
       metacan_internal.boolean_field(prediction, 'about_ca_system_candidate')
           AS about_ca_system_candidate,
       metacan_internal.boolean_field(prediction, 'about_ca_system_consensus')
           AS about_ca_system_consensus,
       metacan_internal.boolean_field(prediction, 'about_ca_topic_candidate')
           AS about_ca_topic_candidate,
       metacan_internal.boolean_field(prediction, 'about_ca_topic_consensus')
           AS about_ca_topic_consensus,
       metacan.field(prediction, 'domain_codex') AS domain_codex,
       metacan.field(prediction, 'domain_gemma') AS domain_gemma,
       metacan.field(prediction, 'domain_candidate') AS domain_candidate,
       metacan.field(prediction, 'domain_consensus') AS domain_consensus,
       metacan.field(prediction, 'study_design_codex') AS study_design_codex,
       metacan.field(prediction, 'study_design_gemma') AS study_design_gemma,
       metacan.field(prediction, 'study_design_candidate') AS study_design_candidate,
       metacan.field(prediction, 'study_design_consensus') AS study_design_consensus,
       metacan.field(prediction, 'genre_codex') AS genre_codex,
       metacan.field(prediction, 'genre_gemma') AS genre_gemma,
       metacan.field(prediction, 'genre_candidate') AS genre_candidate,
       metacan.field(prediction, 'genre_consensus') AS genre_consensus,
       metacan_internal.is_uncovered(prediction) AS is_uncovered,
       metacan_internal.real_field(prediction, 'teacher_disagreement_score')
           AS teacher_disagreement_score,
       metacan_internal.real_field(prediction, 'threshold_uncertainty_score')
           AS threshold_uncertainty_score,
       p.conflicts::integer, p.conflict_score, w.authors,
       metacan_internal.top_head(prediction) AS top_head,
       metacan_internal.top_codex(prediction) AS top_codex,
       metacan_internal.top_gemma(prediction) AS top_gemma,
       metacan.explain(prediction) AS explanation
FROM metacan_store.predictions AS p
LEFT JOIN metacan.works AS w USING (work_id);

CREATE OR REPLACE VIEW metacan.work_predictions AS
SELECT work_id, doi, title, year, lang, type, venue, topic, field, cited_by, is_retracted,
       has_abstract, ca_institutions, funders, keywords,
       route_ca_aff, route_ca_fund, route_ca_venue, route_about_ca,
       model_version, prediction_status, candidate_categories, consensus_categories,
       about_ca_system_candidate, about_ca_system_consensus,
       about_ca_topic_candidate, about_ca_topic_consensus,
       domain_codex, domain_gemma, domain_candidate, domain_consensus,
       study_design_codex, study_design_gemma, study_design_candidate, study_design_consensus,
       genre_codex, genre_gemma, genre_candidate, genre_consensus,
       is_uncovered, teacher_disagreement_score, threshold_uncertainty_score,
       conflicts, conflict_score, authors, top_head, top_codex, top_gemma, explanation
FROM metacan_store.work_prediction_rows
WHERE release_id = (SELECT release_id FROM metacan_store.releases WHERE is_current);

CALL metacan_store.publish('metacan.work_predictions',
    'a flat row for each work with a prediction in the current release; no label is validated',
    VARIADIC metacan_internal.column_comments('work_predictions') || ARRAY[
    'candidate_categories', 'categories to which either teacher said yes, joined by "; "',
    'consensus_categories',
        'categories to which both teachers said yes, joined by "; "; the live release has a consensus '
        'only on metaresearch and insufficient_payload',
    'about_ca_system_candidate', 'whether either teacher says that the work is about the Canadian research system',
    'about_ca_system_consensus',
        'whether both teachers say that the work is about the Canadian research system; false too if one abstained',
    'about_ca_topic_candidate', 'whether either teacher says that the work is about a Canadian topic',
    'about_ca_topic_consensus',
        'whether both teachers say that the work is about a Canadian topic; false too if one abstained',
    'domain_codex',
        'domain of metaresearch from "Codex", a smaller model trained on Codex''s labels; NULL means not metaresearch',
    'domain_gemma',
        'domain of metaresearch from Gemma, which in the live release read no abstract; NULL means not metaresearch',
    'domain_candidate',
        'the domain, if any, that the release''s rule picks; in the live release it is Gemma''s alone',
    'domain_consensus', 'the domain of metaresearch that both teachers name; otherwise NULL, which an average skips',
    'study_design_codex', 'study design from "Codex", a smaller model trained on Codex''s labels',
    'study_design_gemma', 'study design from Gemma, which in the live release read no abstract',
    'study_design_candidate',
        'the study design that the release''s rule picks; in the live release it is Gemma''s alone',
    'study_design_consensus', 'the study design that both teachers give; otherwise NULL, which an average skips',
    'genre_codex', 'genre from "Codex", a smaller model trained on Codex''s labels',
    'genre_gemma', 'genre from Gemma, which in the live release read no abstract',
    'genre_candidate',
        'the genre that the release''s rule picks; in the live release it is Gemma''s alone',
    'genre_consensus', 'the genre that both teachers give; otherwise NULL, which an average skips',
    'is_uncovered', 'whether Codex abstained on every yes/no head; NULL for an unknown release',
    'top_head', 'the head, or question, on which the teachers conflict most strongly; NULL if they do on none',
    'top_codex', 'the vote on top_head of "Codex", a smaller model trained on Codex''s labels',
    'top_gemma', 'the vote on top_head of Gemma, which in the live release read no abstract',
    'explanation', 'a line for each conflict, strongest first; empty if there is none, and NULL '
                   'for an unknown release']);

-- The columns of work_predictions after its id, as a select list for a query that also has works without
-- a prediction.  The arguments are that query's aliases for metacan.works and work_prediction_rows.
CREATE OR REPLACE FUNCTION metacan_store.work_prediction_columns(work name, prediction name) RETURNS text
LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp AS $$
    SELECT string_agg(format('%I.%I', CASE WHEN w.attname IS NULL THEN prediction ELSE work END, p.attname),
                      ', ' ORDER BY p.attnum)
    FROM pg_attribute AS p
    LEFT JOIN pg_attribute AS w ON w.attrelid = 'metacan.works'::regclass AND w.attname = p.attname
    WHERE p.attrelid = 'metacan.work_predictions'::regclass AND p.attnum > 0 AND p.attname <> 'work_id';
$$;

CREATE OR REPLACE VIEW metacan.predictions AS
SELECT p.work_id, r.model_version, p.prediction
FROM metacan_store.predictions AS p LEFT JOIN metacan_store.releases AS r USING (release_id);

CALL metacan_store.publish('metacan.predictions',
    'a row for each work and release, for SQL users; filter on model_version so as not to pool them',
    'prediction', 'the whole prediction, packed; it is shown as JSON, and metacan.decode() gives its keys');
