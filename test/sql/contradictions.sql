-- A wrong definition of a release does not stand, and neither does a wrong prediction.
\i test/sql/include/begin.psql
CALL setup();
\set ECHO none
\set hybrid `metacan-generate --works 1500 | paste -s -d, -`
\set scores `metacan-generate --works 300 --release v2 | paste -s -d, -`
\set published `cat test/data/releases.json`
\set ECHO all

-- Synthetic works under the names of new releases, whose true thresholds are published ones.
CREATE TABLE records AS
SELECT name, record ->> 'id' AS id, record -> 'prediction' AS original,
       jsonb_build_object('id', record -> 'id', 'prediction', record -> 'prediction' || jsonb_build_object('model_version', name)) AS record
FROM (VALUES ('next', :'hybrid'), ('both', :'scores')) AS v (name, lines), jsonb_array_elements(('[' || lines || ']')::jsonb) AS record;
CREATE TABLE truth AS
SELECT DISTINCT name, definition || jsonb_build_object('model_version', name) AS definition
FROM records JOIN jsonb_array_elements(:'published') AS definition ON definition -> 'model_version' = original -> 'model_version';
SELECT definition AS next FROM truth WHERE name = 'next' \gset
CREATE FUNCTION with_threshold(definition jsonb, teacher text, head text, threshold numeric) RETURNS text
RETURN jsonb_strip_nulls(jsonb_set_lax(definition, ARRAY[teacher, head], to_jsonb(threshold)));

-- Nothing can object to a mistyped threshold while the release has no predictions.
SAVEPOINT empty;
SELECT register_release(with_threshold(:'next', 'codex', 'metaresearch', 0.89)::jsonb);
SET client_min_messages = error;
SELECT ingest(jsonb_agg(record)) FROM records WHERE name = 'next';
RESET client_min_messages;
CALL refresh();

-- The built-in release gives the right votes and ranks for the same blobs.
CREATE VIEW wrong AS
SELECT count(*) FILTER (WHERE ARRAY(SELECT votes(prediction)) <> ARRAY(SELECT votes(original::prediction))) > 0 AS votes,
       count(*) FILTER (WHERE (conflicts, conflict_score) <> (conflicts(original::prediction), conflict_score(original::prediction))) > 0 AS ranks,
       bool_or(is_contradictory) AS contradictory, (SELECT bool_or(is_stale) FROM refresh_status) AS stale,
       (SELECT sum(metaresearch_codex::integer) FROM work_facts)
           <> count(*) FILTER (WHERE (original #>> '{category_scores_codex, 0}')::real >= 0.18908706
                                 AND original -> 'threshold_uncertainty_score' <> '0') AS facts
FROM metacan_store.predictions JOIN records ON id = work_id AND name = 'next';
TABLE wrong;

-- It is corrected only on request, and only by a definition that fits.  A built-in one never is.
SELECT refusal('SELECT register_release(%L)', :'next');
SELECT refusal('SELECT register_release(%L, replace => true)', with_threshold(:'next', 'codex', 'metaresearch', 0.5));
SELECT refusal('SELECT register_release(%L, replace => true)', with_threshold(:'published'::jsonb -> 3, 'codex', 'sts', 0.5));
SELECT register_release(:'next', replace => true);
TABLE wrong;
CALL refresh();
TABLE wrong;
ROLLBACK TO empty;

SET client_min_messages = error;
SELECT name, ingest(jsonb_agg(record)) FROM records GROUP BY name ORDER BY name;
RESET client_min_messages;

-- Each threshold of the hybrid release is mistyped in five ways, or left out.  The error names that
-- head, and a range that holds the true threshold and not the given one.
CREATE VIEW mistypings AS
SELECT name, teacher, head, truly, given,
       refusal('SELECT register_release(%L)', with_threshold(definition, teacher, head, given)) AS answer
FROM truth, unnest('{codex, gemma}'::text[]) AS teacher, jsonb_each(definition -> teacher) AS t (head, threshold),
     CAST(threshold AS numeric) AS truly,
     unnest(ARRAY[truly / 10, truly * 0.99, truly * 1.01, (truly + 1) / 2, 0.99, NULL]) AS given;
SELECT count(*) AS tried, count(*) FILTER (WHERE answer LIKE format('22023%%%s threshold %%"%s"%%', teacher, head)) AS named,
       count(*) FILTER (WHERE truly <@ fits AND (given <@ fits) IS NOT TRUE) AS in_range
FROM (SELECT * FROM mistypings WHERE name = 'next' OFFSET 0) AS m, regexp_match(answer, 'from (\S+) to (\S+) fits') AS ends,
     numrange(ends[1]::numeric, ends[2]::numeric, '[]') AS fits;

-- Gemma's thresholds are tried too.  So are a threshold too many, and the rule.
SELECT answer FROM mistypings WHERE (name, teacher, head, given) = ('both', 'gemma', 'metaresearch', truly / 10);
SELECT refusal('SELECT register_release(%L)', with_threshold(:'next', 'codex', 'sts', 0.001));
SELECT regexp_replace(refusal('SELECT register_release(%L)',
           (definition || jsonb_build_object('rule', 'hybrid', 'gemma', '{}'::jsonb))::text), '0\.\d+', 'N', 'g')
FROM truth WHERE name = 'both';
SELECT count(*) AS registered FROM metacan_internal.registered_releases;

-- One damaged prediction does not outweigh the rest, though no threshold fits them all.
SET client_min_messages = error;
SELECT ingest(jsonb_build_object('id', 'W1', 'prediction', blob_with('{"model_version": "next",
    "candidate_categories": ["metaresearch", "sts"], "consensus_categories": ["metaresearch", "sts"]}')));
RESET client_min_messages;
SELECT refusal('SELECT register_release(%L)', with_threshold(:'next', 'codex', 'metaresearch', 0.02));
SELECT register_release(definition) FROM truth ORDER BY name;

-- The stored mark is what verify() says.
SELECT count(*) FILTER (WHERE is_contradictory) AS marked,
       bool_and(is_contradictory = EXISTS (SELECT FROM verify(prediction))) AS as_verified
FROM metacan_store.predictions;

ROLLBACK;
