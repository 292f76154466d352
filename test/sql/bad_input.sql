-- What is refused as a prediction, and in which words.  test/oracle/test_packed.py has binary input.
\i test/sql/include/begin.psql

-- Every way in gives one and the same answer, and try_prediction() gives NULL instead.
CREATE FUNCTION answer(input text, types text[] DEFAULT '{text, json, jsonb}') RETURNS text
RETURN (
    SELECT string_agg(DISTINCT answer, ' OR ')
           || CASE WHEN bool_and((answer = 'accepted') = (try_prediction(input) IS NOT NULL))
                   THEN '' ELSE ' BUT try_prediction() differs' END
    FROM unnest(types) AS type,
         unnest(ARRAY['SELECT %L::prediction', 'SELECT %L::%s::prediction',
                      'SELECT metacan.decode(%L::%s)']) AS command,
         refusal(command, input, type) AS answer);
CREATE FUNCTION answers(changes jsonb) RETURNS SETOF text
BEGIN ATOMIC
    SELECT answer(blob_with(change)::text) FROM jsonb_array_elements(changes) AS change;
END;

-- Bad JSON.
SELECT answer(input, '{text}')
FROM unnest(ARRAY[' ', '{', '{"genre_codex": "rev', '{"a": 1,}', '{} {}', '<html>', '{''a'': 1}',
                  e'{"a": "\n"}']) AS input;

-- Also what json-c alone would let through.
SELECT answer(replace(blob_with('{"teacher_disagreement_score": "?"}')::text, '"?"', token), '{text}')
FROM unnest(ARRAY['NaN', 'Infinity', '1.', '01', '1e999', '18446744073709551617', '"\ud800"',
                  '0, "genre_codex\u0000": "review"']) AS token;

-- JSON that is no blob.
SELECT answer(input)
FROM unnest(ARRAY['1', 'true', '"text"', '[]', '{"a": 1}',
                  '{"id": "W1", "prediction": []}',
                  '{"classifier_version": "v0", "candidate_union": []}',
                  '{"prediction": {"a": 1, "classifier_version": "v0"}}']) AS input;

-- A missing key: each of the 34 is named.
SELECT count(*) FILTER (WHERE answer((blob_with('{}') - key)::text)
                              = format('22P02 | invalid prediction: key "%s" is missing', key))
FROM jsonb_object_keys(blob_with('{}')) AS key;

-- The type cannot hold an unknown key, but decode() passes over it.  An "id" is let pass.
SELECT refusal('SELECT %L::prediction', blob::text) AS input, refusal('SELECT metacan.decode(%L)', blob::text) AS decode
FROM jsonb_array_elements('[{"novelty": "review"}, {"": 1}, {"id": "W1"}]') AS change, blob_with(change) AS blob;

-- A misspelt key is missing, even one that might have been left out for being null.
SELECT answer((jsonb_strip_nulls(blob_with('{}')) - key || jsonb_build_object(key || 'x', 'methods'))::text)
FROM unnest('{genre_codex, domain_codex}'::text[]) AS key;

-- A value as another tool saved it is read; test/t/one_reader.pl checks that it is read rightly.
SELECT answers('[{"candidate_categories": "sts"}, {"about_ca_topic_candidate": "true"},
                 {"about_ca_topic_score_codex": "0.5"}, {"genre_codex": ["review"]}, {"domain_codex": ""},
                 {"domain_codex": {}}]');

-- A wrong type.
SELECT answers('[{"model_version": 3}, {"candidate_categories": true},
                 {"candidate_categories": [1]}, {"about_ca_topic_candidate": "perhaps"},
                 {"about_ca_topic_score_codex": "high"}, {"about_ca_topic_score_codex": true},
                 {"genre_codex": ["review", "other"]}, {"genre_scores_codex": {"a": 1}},
                 {"domain_scores_gemma": [1, 0, null, 0, 0, 0]},
                 {"domain_scores_gemma": [1, 0, 0, 0, 0, [0, 0]]}]');

-- Null is a wrong type too, but for these six keys.
SELECT key FROM jsonb_object_keys(blob_with('{}')) AS key
WHERE answer(blob_with(jsonb_build_object(key, NULL))::text)
      NOT LIKE format('22P02 | invalid prediction: "%s" is null, expected %%', key)
ORDER BY 1;

-- A wrong length.
SELECT answers('[{"genre_scores_codex": [1, 0, 0, 0, 0, 0, 0, 0]}, {"category_scores_gemma": []},
                 {"domain_scores_codex": [1, 0, 0, 0, 0, 0, 0]}]');

-- An unknown label, or one of another head.
SELECT answers('[{"candidate_categories": ["metaresarch"]}, {"genre_gemma": "Review"},
                 {"candidate_categories": ["about_ca_topic"]}, {"domain_codex": "review"},
                 {"study_design_codex": ""}]');

-- A score outside [0, 1].
SELECT answers('[{"about_ca_system_score_gemma": 1.000001}, {"threshold_uncertainty_score": -0.1},
                 {"domain_scores_codex": [0, 0, 0, 0, 0, 2]}]');

-- A consensus that is not a candidate.
SELECT answers('[{"consensus_categories": ["sts"]}, {"about_ca_system_consensus": true},
                 {"genre_consensus": "review"}, {"domain_consensus": "methods"}]');

-- Softer contradictions are for verify(), and a release needs only a name.
SELECT answers('[{"genre_codex": "review"}, {"model_version": "v9"}, {"model_version": ""}]');

-- Long text is cut short in a message, between characters.
SELECT answer(blob_with(jsonb_build_object('genre_codex', 'x' || repeat('é', 100)))::text);

-- Limits: on a name, a blob and a record, each just met and just passed.
SELECT answer(blob_with(jsonb_build_object('model_version', repeat('v', bytes)))::text)
FROM unnest('{255, 256}'::integer[]) AS bytes;
SELECT answer(blob_with(jsonb_build_object('id', repeat('W', bytes - without_spaces)))::text)
FROM unnest('{65536, 65537}'::integer[]) AS bytes,
     length(replace(blob_with('{"id": ""}')::text, ' ', '')) AS without_spaces;
SELECT refusal('SELECT rpad(record::text, %s)::prediction FROM real_works LIMIT 1', bytes)
FROM unnest('{16777216, 16777217}'::text[]) AS bytes;

-- The size is checked before the text is parsed.
SELECT refusal($$SELECT repeat('?', 16777217)::prediction$$);

-- The limits hold for jsonb, and for a blob inside a record.
SELECT refusal('SELECT (%s)::prediction', input)
FROM unnest(ARRAY[
    $$blob_with(jsonb_build_object('id', repeat('W', 65536)))$$,
    $$jsonb_build_object('prediction', blob_with(jsonb_build_object('id', repeat('W', 65536))))$$,
    $$json_build_object('prediction', blob_with(jsonb_build_object('id', repeat('W', 65536))))$$,
    $$jsonb_build_object('prediction', blob_with('{}'), 'abstract', repeat('a', 65536))$$,
    $$jsonb_build_object('prediction', blob_with('{}'), 'abstract', repeat('a', 16777216))$$,
    $$repeat('[', 1000)$$,
    $$'{"prediction": [' || repeat('0,', 100000) || '0]}'$$]) AS input;

ROLLBACK;
