-- threshold_sweep() and threshold_flips(), against plain SQL over the live views.
\set SHOW_CONTEXT never
\set home :DBNAME
CREATE DATABASE regress_thresholds TEMPLATE :"home";
\connect regress_thresholds
SET jit = off;
CALL metacan.setup();
SELECT * FROM metacan.threshold_sweep('metaresearch', '{0.5}');

\set records `metacan-generate --works 800 --shape export`
SELECT metacan.ingest(:'records');
\set records `metacan-generate --works 800 --shape export --release quota`
SELECT metacan.ingest(:'records');
\set records `metacan-generate --works 200 --shape export --release v2`
SELECT metacan.ingest(:'records');
ANALYZE metacan_store.works, metacan_store.predictions;

-- Two ties, as rounding leaves them: a stored yes just below the threshold, and a stored no on it.
SELECT metacan.ingest(jsonb_set(metacan.work_json(work_id), '{prediction,category_scores_codex,0}', score)
                      || jsonb_build_object('id', id))
FROM (VALUES ('W1', 'yes', '0.189087'::jsonb), ('W2', 'no', '0.1890871')) AS tie (id, vote, score),
     LATERAL (SELECT min(work_id) AS work_id FROM metacan.work_votes
              WHERE head = 'metaresearch' AND codex = vote AND gemma = vote) AS model;

CREATE TEMP VIEW policy AS
SELECT r.* FROM metacan.releases AS r JOIN metacan.loaded_releases USING (model_version)
WHERE is_current AND head NOT IN ('domain', 'study_design', 'genre');

-- Every vote again, at four thresholds and at the release's own.
CREATE TEMP VIEW recomputed AS
SELECT work_id, v.head, threshold, is_uncovered, v.codex AS stored, nullif(v.gemma, 'abstain') AS gemma,
       CASE WHEN is_uncovered OR threshold = codex_threshold THEN v.codex
            WHEN metacan.score(prediction, 'codex', v.head) >= threshold THEN 'yes'
            ELSE 'no' END AS codex
FROM (SELECT work_id, is_uncovered, prediction, v.*
      FROM metacan.work_predictions JOIN metacan.predictions USING (work_id, model_version),
           metacan.votes(prediction) AS v OFFSET 0) AS v
     JOIN policy USING (head),
     unnest(array_remove(ARRAY[0, 0.01, 0.4, 1, codex_threshold]::real[], NULL)) AS threshold;

CREATE FUNCTION pg_temp.check_release(OUT rule text, OUT own bigint, OUT own_as_stored bigint,
                                      OUT sweeps bigint, OUT sweeps_right bigint,
                                      OUT has_flips boolean, OUT flips_wrong bigint) AS $$
WITH r AS MATERIALIZED (TABLE recomputed),
expected AS (
    SELECT head, threshold, count(*) AS works, count(*) FILTER (WHERE is_uncovered) AS uncovered,
           count(*) FILTER (WHERE codex = 'yes') AS codex_yes,
           count(*) FILTER (WHERE 'yes' IN (codex, gemma)) AS candidates,
           CASE WHEN count(gemma) > 0
                THEN count(*) FILTER (WHERE codex = 'yes' AND gemma = 'yes') END AS consensus,
           (metacan.agreement(codex, gemma) FILTER (WHERE NOT is_uncovered)).kappa
    FROM r GROUP BY 1, 2),
swept AS MATERIALIZED (
    SELECT e.head, s.*
    FROM (SELECT head, array_agg(threshold) AS thresholds FROM expected GROUP BY 1) AS e,
         metacan.threshold_sweep(head, thresholds) AS s),
flips AS (
    SELECT head, threshold, work_id, stored_codex, hypothetical_codex
    FROM expected, metacan.threshold_flips(head, threshold)),
expected_flips AS (
    SELECT head, threshold, work_id, stored, codex FROM r WHERE (stored = 'yes') <> (codex = 'yes'))
SELECT (SELECT min(rule) FROM policy),
       count(*) FILTER (WHERE NOT is_hypothetical),
       count(*) FILTER (WHERE NOT is_hypothetical AND (s.candidates, s.consensus) = (
           SELECT count(*) FILTER (WHERE metacan.has_candidate(prediction, s.head)),
                  count(*) FILTER (WHERE metacan.has_consensus(prediction, s.head))
           FROM metacan.predictions AS p WHERE p.model_version = s.model_version)),
       count(*),
       count(*) FILTER (WHERE
           (s.works, s.uncovered, s.codex_yes, s.candidates, s.consensus, round(s.kappa::numeric, 10))
           IS NOT DISTINCT FROM
           (e.works, e.uncovered, e.codex_yes, e.candidates, e.consensus, round(e.kappa::numeric, 10))),
       EXISTS (TABLE flips),
       (SELECT count(*) FROM ((TABLE flips EXCEPT ALL TABLE expected_flips)
                              UNION ALL (TABLE expected_flips EXCEPT ALL TABLE flips)) AS wrong)
FROM swept AS s FULL JOIN expected AS e USING (head, threshold)
$$ LANGUAGE sql;

-- The hybrid rule: four heads have a threshold of their own, and all eleven can be swept.
SELECT * FROM pg_temp.check_release();

-- The ties keep their stored votes at the release's threshold, and flip at the very next number.
SELECT threshold, work_id, gemma, stored_codex, hypothetical_codex, stored_level, hypothetical_level
FROM unnest('{0.18908706, 0.18908708}'::real[]) AS threshold
LEFT JOIN metacan.threshold_flips('metaresearch', threshold) ON true;

-- One tie alone, so that the two cannot cancel out.
SELECT metacan.delete_works('{W2}');
SELECT threshold, is_hypothetical,
       consensus - (SELECT count(*) FROM metacan.consensus_categories WHERE category = 'metaresearch')
           AS more_than_stored
FROM metacan.threshold_sweep('metaresearch', '{0.18908706, 0.18908708}');

-- A score equal to a hypothetical threshold reaches it.
SELECT work_id, stored_codex, hypothetical_codex
FROM metacan.candidate_categories, metacan.threshold_flips('sts', score_codex) AS f (id)
WHERE category = 'sts' AND id = work_id
  AND work_id = (SELECT min(work_id) FROM metacan.candidate_categories WHERE category = 'sts');
SELECT metacan.delete_works('{W1}');

-- Where Codex has no threshold a consensus can be explored.  Even at 0, uncovered works abstain.
SELECT uncovered > 0 AS has_uncovered, codex_yes = works - uncovered AS all_others_yes,
       consensus > 0 AS has_consensus, is_hypothetical, model_version
FROM metacan.threshold_sweep('bibliometrics', '{0}');

-- The quota rule: Gemma too abstains on seven heads, so their consensus is NULL, not 0.
CALL metacan.use_release('metacan-v2-encoder-7f4a90baae60+policy-8ed616afcb56');
SELECT * FROM pg_temp.check_release();
SELECT candidates = codex_yes AS codex_alone, consensus, gemma_yes, kappa, note
FROM metacan.threshold_sweep('bibliometrics', '{0.01}');

-- The scores rule.
CALL metacan.use_release('metacan-v2-encoder-7f4a90baae60');
SELECT * FROM pg_temp.check_release();

-- Thresholds come back sorted and once each, up to the limit.
SELECT threshold FROM metacan.threshold_sweep('sts', '{{0.5, 0.1}, {0.5, 0.3}}');
SELECT count(*) FROM metacan.threshold_sweep('sts', '{}');
SELECT count(*) FROM metacan.threshold_sweep('sts', ARRAY(SELECT generate_series(0, 1, 0.0001)::real));
SELECT * FROM metacan.threshold_sweep('sts', array_fill(0.5::real, '{10002}'));

-- Bad questions.
SELECT * FROM metacan.threshold_sweep('metaresarch', '{0.5}');
SELECT * FROM metacan.threshold_sweep('genre', '{0.5}');
SELECT * FROM metacan.threshold_sweep(NULL, '{0.5}');
SELECT * FROM metacan.threshold_sweep('sts', NULL);
SELECT * FROM metacan.threshold_sweep('sts', '{0.5, NULL}');
SELECT * FROM metacan.threshold_sweep('sts', '{NaN}');
SELECT * FROM metacan.threshold_flips('sts', 50);
SELECT * FROM metacan.threshold_flips('sts', -0.1);

-- An unknown release is refused until it is registered.
\set records `metacan-generate --works 100 --shape export --model-version next`
SELECT metacan.ingest(:'records');
CALL metacan.use_release('next');
SELECT * FROM metacan.threshold_sweep('sts', '{0.5}');
SELECT * FROM metacan.threshold_flips('sts', 0.5);
BEGIN;
SELECT metacan.register_release(jsonb_build_object(
           'model_version', 'next', 'rule', 'hybrid', 'codex', jsonb_object_agg(head, codex_threshold)))
FROM metacan.releases WHERE rule = 'hybrid' AND codex_threshold IS NOT NULL;
SELECT * FROM pg_temp.check_release();
ROLLBACK;

-- A release with no work left has zeros.
CALL metacan.use_release('metacan-v3-hybrid-931329e0061c');
SELECT metacan.delete_works(array_agg(work_id)) FROM metacan.works;
SELECT threshold, works, candidates, kappa FROM metacan.threshold_sweep('sts', '{0.5}');

\connect :home
DROP DATABASE regress_thresholds;
