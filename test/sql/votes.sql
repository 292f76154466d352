-- Votes, conflicts and their explanation.
\i test/sql/include/begin.psql

-- In the live release Codex abstains on seven categories, and a domain needs both teachers.
SELECT v.* FROM real_works, votes(p) AS v WHERE id = 'W2566701340';

-- The teachers agree throughout on the work with the highest published disagreement.  Each of the
-- other four has one conflict.
SELECT id, blob ->> 'teacher_disagreement_score' AS published, conflicts(p), conflict_score(p),
       metacan.explain(p)
FROM real_works ORDER BY id;

-- On a yes/no head, strength is 1 - closeness.  With the threshold of 0.18908706, a score of 0.9
-- gives 1 - 0.1 / 0.81091294 = 0.8767, and one of 0.1 gives 1 - 0.1 / 0.18908706 = 0.4711.
CREATE FUNCTION metaresearch(score real, candidates jsonb, consensus jsonb) RETURNS prediction
RETURN jsonb_set(blob_with(jsonb_build_object('candidate_categories', candidates,
                                              'consensus_categories', consensus)),
                 '{category_scores_codex, 0}', to_jsonb(score))::prediction;
SELECT score, codex, gemma, outcome, round(strength::numeric, 4) AS strength
FROM unnest('{1, 0.9, 0.18908706, 0.18908705, 0.1, 0}'::real[]) AS score,
     votes(metaresearch(score, '["metaresearch"]', '[]'))
WHERE head = 'metaresearch';

-- Stored decisions win over scores, whose seven digits cannot replay a tie.
SELECT score, stored, codex, gemma, outcome
FROM (VALUES (0.189087, '["metaresearch"]'::jsonb), (0.1890871, '[]')) AS v (score, stored),
     votes(metaresearch(score, stored, stored))
WHERE head = 'metaresearch';

-- Conflicts are explained strongest first, and conflict_score is the sum.  Strength is never
-- below 0, even if Codex's label is not its top score.
SELECT conflicts(p), round(conflict_score(p)::numeric, 4) AS conflict_score, metacan.explain(p)
FROM CAST(metaresearch(0.1, '["metaresearch", "sts"]', '[]')::jsonb || '{
    "domain_scores_codex": [0, 0.9, 0.1, 0, 0, 0], "domain_codex": "methods",
    "domain_gemma": "reporting", "genre_scores_codex": [0.75, 0.25, 0, 0, 0, 0, 0, 0, 0],
    "genre_codex": "review", "genre_consensus": null}' AS prediction) AS p;

-- Whether a work has a domain at all is the metaresearch head's question, and is not counted twice.
SELECT v.*, conflicts(p)
FROM CAST(blob_with('{"domain_gemma": "methods"}') AS prediction) AS p, votes(p) AS v
WHERE head = 'domain';

-- The quota rule assigns a consensus to an uncovered work without a title.  No teacher judged it.
SELECT head, outcome
FROM votes(blob_with('{"model_version": "metacan-v2-encoder-7f4a90baae60+policy-8ed616afcb56",
                       "threshold_uncertainty_score": 0,
                       "candidate_categories": ["insufficient_payload"],
                       "consensus_categories": ["insufficient_payload"]}')::prediction)
WHERE head IN ('metaresearch', 'insufficient_payload', 'genre');

-- On synthetic works, votes() recovers every vote that the generator drew, under all three rules.
\i test/sql/include/synthetic.psql
CREATE TABLE recovered AS
SELECT id, release, (truth -> 'uncovered')::boolean AS uncovered, v.*,
       truth -> head ->> 0 AS drawn_codex, truth -> head ->> 1 AS drawn_gemma
FROM synthetic, votes(p) AS v;
ANALYZE recovered;
SELECT release, count(*) AS votes,
       count(*) FILTER (WHERE (codex, gemma) = (drawn_codex, drawn_gemma)) AS recovered,
       bool_or(uncovered) AS has_uncovered, bool_or(codex = 'abstain') AS has_abstentions,
       bool_or(codex = 'yes' AND gemma = 'no') AND bool_or(codex = 'no' AND gemma = 'yes')
           AS has_both_conflicts
FROM recovered GROUP BY 1 ORDER BY 1;

-- The outcome follows from the votes, and only a conflict has a strength.
SELECT count(*) AS wrong FROM recovered
WHERE outcome <> CASE
        WHEN 'abstain' IN (drawn_codex, drawn_gemma) OR uncovered AND drawn_codex = 'yes'
          OR 'not_metaresearch' IN (drawn_codex, drawn_gemma) THEN 'not_assessable'
        WHEN drawn_codex = drawn_gemma THEN 'agree' ELSE 'conflict' END
   OR (strength IS NOT NULL) <> (outcome = 'conflict');

-- Each strength is what its definition gives.
SELECT count(*) > 1000 AS many, bool_and(abs(strength - expected) < 1e-6) AS as_defined
FROM (SELECT strength,
             CASE WHEN codex = 'no' THEN 1 - score(p, 'codex', head) / codex_threshold
                  WHEN codex = 'yes' THEN 1 - (1 - score(p, 'codex', head)) / (1 - codex_threshold)
                  ELSE score(p, 'codex', head || '=' || codex) - score(p, 'codex', head || '=' || gemma)
             END AS expected
      FROM recovered JOIN synthetic USING (id, release) JOIN releases AS r USING (head)
      WHERE outcome = 'conflict' AND r.model_version = release) AS conflicts;

-- conflicts(), conflict_score() and explain() sum up votes().
SELECT bool_and(conflicts(p) = conflicts) AS conflicts,
       bool_and(abs(conflict_score(p) - total) < 1e-5) AS conflict_score,
       bool_and(regexp_replace(metacan.explain(p), ':.*', '', 'gn') = heads) AS explain
FROM synthetic,
     LATERAL (SELECT count(*) AS conflicts, coalesce(sum(strength), 0) AS total,
                     coalesce(string_agg(head, e'\n' ORDER BY strength DESC, ordinality), '') AS heads
              FROM votes(p) WITH ORDINALITY WHERE outcome = 'conflict') AS summed;

ROLLBACK;
