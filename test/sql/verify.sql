-- verify(): the stored values that a release's rules contradict.
\i test/sql/include/begin.psql
\i test/sql/include/synthetic.psql

-- It finds nothing in the real records, nor in synthetic ones of any release.
SELECT (SELECT count(*) FROM real_works, verify(p)) AS real,
       (SELECT count(*) FROM synthetic, verify(p)) AS synthetic;

-- A made-up work whose numbers are easy to follow.  Every yes/no score is 0, but for about_ca_topic.
CREATE FUNCTION plain(release text) RETURNS jsonb
RETURN blob_with(jsonb_build_object('model_version', release) || '{
    "category_scores_codex": [0, 0, 0, 0, 0, 0, 0, 0, 0],
    "category_scores_gemma": [0, 0, 0, 0, 0, 0, 0, 0, 0],
    "about_ca_system_score_codex": 0, "about_ca_system_score_gemma": 0,
    "about_ca_topic_score_codex": 0.25, "about_ca_topic_score_gemma": 0,
    "domain_scores_codex": [1, 0, 0, 0, 0, 0], "domain_scores_gemma": [1, 0, 0, 0, 0, 0],
    "study_design_scores_codex": [1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0],
    "study_design_scores_gemma": [1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0],
    "study_design_codex": "randomized_trial", "study_design_gemma": "randomized_trial",
    "study_design_candidate": "randomized_trial", "study_design_consensus": "randomized_trial",
    "genre_scores_codex": [0.625, 0.375, 0, 0, 0, 0, 0, 0, 0],
    "genre_scores_gemma": [0.625, 0.375, 0, 0, 0, 0, 0, 0, 0],
    "genre_codex": "empirical", "genre_gemma": "empirical",
    "genre_candidate": "empirical", "genre_consensus": "empirical",
    "teacher_disagreement_score": 0.25, "threshold_uncertainty_score": 0.5}');

-- A release of each rule, named after it, with every threshold at 0.5.
SELECT register_release(jsonb_build_object('model_version', rule, 'rule', rule, 'codex', codex,
                                           'gemma', gemma))
FROM (SELECT jsonb_object_agg(head, 0.5) FROM labels WHERE head = label) AS a (eleven),
     CAST('{"metaresearch": 0.5, "insufficient_payload": 0.5, "about_ca_topic": 0.5}' AS jsonb) AS three,
     LATERAL (VALUES ('scores', eleven, eleven), ('quota', three, three), ('hybrid', three, '{}'))
         AS v (rule, codex, gemma);

CREATE FUNCTION findings(changes jsonb) RETURNS TABLE (release text, findings text)
BEGIN ATOMIC
    SELECT release,
           (SELECT string_agg(format('%s: %s, not %s', key, quote_nullable(expected),
                                     quote_nullable(stored)), '; ')
            FROM verify((plain(release) || changes)::prediction))
    FROM unnest('{scores, quota, hybrid, unknown}'::text[]) AS release;
END;

-- It is sound under every rule.
SELECT * FROM findings('{}');

-- A candidate that no score supports.  Under hybrid Gemma may say so, but then the gap is 1.
SELECT * FROM findings('{"candidate_categories": ["metaresearch"]}');

-- A score past its threshold that is no candidate.
SELECT * FROM findings('{"about_ca_topic_score_codex": 0.75, "teacher_disagreement_score": 0.75}');

-- A consensus that is missing, where both scores are past their thresholds.
SELECT * FROM findings('{"about_ca_topic_score_codex": 0.75, "about_ca_topic_score_gemma": 0.75,
                         "about_ca_topic_candidate": true, "teacher_disagreement_score": 0}');

-- A consensus on a head on which Codex abstains, except under scores.
SELECT * FROM findings('{"category_scores_codex": [0, 0, 0, 0, 1, 0, 0, 0, 0],
                         "category_scores_gemma": [0, 0, 0, 0, 1, 0, 0, 0, 0],
                         "candidate_categories": ["sts"], "consensus_categories": ["sts"]}');

-- Uncertainty 0 marks an uncovered work.  Only quota gives one this consensus.
SELECT * FROM findings('{"threshold_uncertainty_score": 0,
                         "candidate_categories": ["insufficient_payload"],
                         "consensus_categories": ["insufficient_payload"]}');

-- A label that is not the top score.  Under hybrid, Gemma's scores decide nothing.
SELECT * FROM findings('{"genre_codex": "review", "genre_consensus": null}');
SELECT * FROM findings('{"genre_gemma": "review", "genre_candidate": "review", "genre_consensus": null}');

-- A consensus label that is missing, and one that the teachers do not share.
SELECT * FROM findings('{"genre_consensus": null}');
SELECT * FROM findings('{"genre_gemma": "review",
                         "genre_scores_gemma": [0.4375, 0.5625, 0, 0, 0, 0, 0, 0, 0]}');

-- Under scores, a work has a domain only with metaresearch.
SELECT * FROM findings('{"domain_scores_codex": [0, 1, 0, 0, 0, 0], "domain_codex": "methods",
                         "domain_scores_gemma": [0, 1, 0, 0, 0, 0], "domain_gemma": "methods",
                         "domain_candidate": "methods", "domain_consensus": "methods"}');

-- The two published scores.
SELECT * FROM findings('{"teacher_disagreement_score": 0.3, "threshold_uncertainty_score": 0.4}');

-- Scores that do not sum to 1, which is wrong in any release.
SELECT * FROM findings('{"domain_scores_gemma": [0.9, 0, 0, 0, 0, 0]}');

-- Rounding excuses either side of a threshold, a tie for the top, and the last digit of a score.
SELECT * FROM findings('{"about_ca_topic_score_codex": 0.5000001, "teacher_disagreement_score": 0.5,
                         "threshold_uncertainty_score": 1,
                         "genre_scores_codex": [0.4999999, 0.5000001, 0, 0, 0, 0, 0, 0, 0]}');

ROLLBACK;
