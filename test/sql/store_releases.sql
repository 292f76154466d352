-- The store holds releases side by side, and its views show one.
\i test/sql/include/begin.psql
CALL setup();
CREATE VIEW state AS
SELECT (SELECT string_agg(DISTINCT model_version, ', ') FROM work_predictions) AS shown,
       (SELECT count(*) FROM work_predictions) AS work_predictions,
       (SELECT count(*) FROM work_votes) AS votes,
       (SELECT count(*) FROM disagreement_ranking) AS ranked,
       (SELECT count(*) FROM predictions) AS predictions, (SELECT count(*) FROM works) AS works;
TABLE state;

-- The first release to be loaded becomes current.
SELECT ingest(jsonb_agg(record)) FROM real_works;
SELECT model_version AS live FROM loaded_releases \gset

-- An unknown one loads too, with a warning, and changes no view of the current one.
SELECT ingest(jsonb_agg(jsonb_build_object('id', id, 'prediction', blob || jsonb_build_object(
    'model_version', 'v4', 'candidate_categories', ARRAY['metaresearch'],
    'teacher_disagreement_score', 1 - (blob #> '{category_scores_codex, 0}')::real))))
FROM real_works WHERE id < 'W21';
SELECT model_version, works, is_current, is_known FROM loaded_releases ORDER BY 1;
TABLE state;
SELECT work_json('W2056717482') #>> '{prediction, model_version}' AS by_default,
       work_json('W2056717482', 'v4') #>> '{prediction, model_version}' AS named,
       work_json('W2741666111', 'v4') -> 'prediction' AS not_in_v4;

-- use_release() switches.  Without a policy there are no conflicts, and no rank.
CALL use_release('v4');
TABLE state;
SELECT work_id, conflicts, conflict_score, is_uncovered, status
FROM work_predictions JOIN candidate_categories USING (work_id) ORDER BY 1;

-- register_release() ranks what is already stored.
SELECT register_release('{"model_version": "v4", "rule": "hybrid", "codex": {"metaresearch": 0.18908706,
    "insufficient_payload": 0.29892388, "about_ca_system": 0.13782568, "about_ca_topic": 0.50292736}}');
SELECT work_id, conflicts, top_head, status, r.conflict_score = conflict_score(prediction) AS as_computed
FROM disagreement_ranking AS r JOIN candidate_categories USING (work_id, model_version)
JOIN predictions USING (work_id, model_version) ORDER BY 1;

-- Only a loaded release can be named.
SELECT refusal(command)
FROM unnest(ARRAY[$$CALL use_release('v5')$$, 'CALL use_release(NULL)', $$CALL drop_release('v5')$$,
                  $$SELECT work_json('W2056717482', 'v5')$$]) AS command;

-- delete_works() reaches every release.
SELECT delete_works('{W2075582785}');
SELECT model_version, works, is_current FROM loaded_releases ORDER BY 1;

-- drop_release() leaves the works.  If it was current, the one loaded last takes its place.
CALL drop_release('v4');
TABLE state;
CALL drop_release(:'live');
TABLE state;

-- The store is then as new: the next release becomes current.
SELECT ingest(jsonb_agg(record)) FROM real_works;
TABLE state;

ROLLBACK;
