-- Live views of the labels and votes.  Their queries are in sql/extension/74_standard_views.sql.

-- Works are joined on the left, so that the planner drops the join from a query that needs no title.
CREATE OR REPLACE VIEW metacan_store.titled_predictions AS
SELECT p.work_id, w.title, p.year, p.field, p.prediction
FROM metacan_store.current_predictions AS p LEFT JOIN metacan_store.works AS w USING (work_id);

CALL metacan_internal.define_view('metacan.consensus_categories',
    metacan_internal.consensus_categories_query('metacan_store.titled_predictions'));

CALL metacan_store.publish('metacan.consensus_categories',
    'a row for each work and consensus category; most are insufficient_payload, so filter on is_subject',
    'category', 'one of the nine categories',
    'is_subject', 'false for insufficient_payload, which means that the model declined to judge',
    'score_codex', 'score of "Codex", a student distilled from Codex''s labels; not a probability',
    'score_gemma', 'Gemma''s score; under the hybrid rule it is an older model''s, and decides nothing');

CALL metacan_internal.define_view('metacan.candidate_categories',
    metacan_internal.candidate_categories_query('metacan_store.titled_predictions'));

CALL metacan_store.publish('metacan.candidate_categories',
    'a row for each work and category to which either teacher said yes',
    'status', 'consensus, codex_only, gemma_only, not_assessable (a teacher abstained) or unknown');

-- The title is looked up for each row that is read, since a join could lose the order.
CREATE OR REPLACE VIEW metacan.disagreement_ranking AS
SELECT work_id,
       (SELECT title FROM metacan_store.works AS w WHERE w.work_id = ranked.work_id) AS title,
       year, field, conflicts::integer, conflict_score,
       metacan_internal.top_head(prediction) AS top_head,
       metacan_internal.top_codex(prediction) AS codex,
       metacan_internal.top_gemma(prediction) AS gemma,
       metacan.explain(prediction) AS explanation,
       teacher_disagreement_score, threshold_uncertainty_score, model_version, prediction_status
FROM metacan_store.current_predictions AS ranked
WHERE metacan_internal.is_ranked(conflicts)
ORDER BY conflict_score DESC, work_id;

CALL metacan_store.publish('metacan.disagreement_ranking',
    'works with a conflict, strongest first; for joins, use work_predictions',
    'top_head', 'the head of the strongest conflict',
    'codex', 'the vote on that head of "Codex", a student distilled from Codex''s labels',
    'gemma', 'that of Gemma, which in the live release read the title alone',
    'explanation', 'a line for each conflict, strongest first');

CALL metacan_internal.define_view('metacan.work_votes',
    metacan_internal.work_votes_query('metacan_store.titled_predictions'));

CALL metacan_store.publish('metacan.work_votes', 'a row for each work and head, with both votes',
    'head', 'the question that the teachers answer',
    'codex', 'yes, no, abstain or a label, from a student distilled from Codex; NULL if unknown',
    'gemma', 'the same from Gemma, which in the live release read the title alone',
    'outcome', 'agree, conflict, not_assessable (an abstention is not a no) or unknown',
    'strength', 'of a conflict: how firmly Codex holds its side, from 0 to 1');
