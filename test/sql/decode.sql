-- Decoding: a blob's keys as SQL values.  The reference is what jsonb makes of the same blob.
\i test/sql/include/begin.psql

-- The five real records, as their publisher labels them.
SELECT id, d.study_design_codex, d.study_design_gemma, d.genre_codex, d.genre_gemma,
       d.consensus_categories, d.teacher_disagreement_score
FROM real_works, metacan.decode(blob) AS d ORDER BY id;

-- The composite has the blob's 34 keys, under the same names, and five types.
SELECT format_type(atttypid, NULL) AS type, count(*), bool_and(blob_with('{}') ? attname) AS in_blob
FROM pg_attribute WHERE attrelid = 'prediction_record'::regclass GROUP BY 1 ORDER BY 1;

-- All 34 decode to their values: from each type, by function and by operator, and from a record.
SELECT count(*) AS works,
       bool_and(metacan.decode(blob) = expected AND (~> blob) = expected) AS jsonb,
       bool_and(metacan.decode(blob::json) = expected AND (~> blob::json) = expected) AS json,
       bool_and(metacan.decode(blob::text) = expected AND (~> blob::text) = expected) AS text,
       bool_and(metacan.decode(p) = expected AND (~> p) = expected) AS prediction,
       bool_and((~> record) = expected AND (~> record::text) = expected) AS record
FROM real_works, jsonb_populate_record(NULL::prediction_record, blob) AS expected;

-- A literal needs no cast, and NULL gives NULL.
SELECT blob_with('{}') AS blob \gset
SELECT (~> :'blob').genre_consensus, (~> NULL::jsonb) IS NULL AS null_in_null_out;

-- A work may have no prediction.  That gives NULL in each type, and so can be indexed.
CREATE TABLE none (record jsonb);
INSERT INTO none SELECT unnest(ARRAY[record || '{"prediction": null}', record - 'prediction', 'null'])
FROM real_works WHERE id = 'W2056717482';
INSERT INTO none VALUES (jsonb_build_object('id', 'W1', 'abstract', repeat('long ', 20000)));
SELECT num_nulls(to_prediction(record), to_prediction(record::json), to_prediction(record::text),
                 ~> record, ~> record::json, metacan.decode(record::text)) AS nulls
FROM none;
CREATE INDEX ON none USING gin (to_prediction(record));

SELECT to_prediction('') AS empty_cell;

-- The cast refuses it, as the type's input must, and points to a function that takes the same type.
SELECT DISTINCT refusal('SELECT %L::%s::prediction', record, type) AS refusal
FROM unnest(ARRAY['null', '{"id": "W1", "prediction": null}']) AS record,
     unnest('{text, json, jsonb}'::text[]) AS type;

-- Otherwise to_prediction() and try_prediction() agree with the cast, for a literal too.
SELECT bool_and(p = ALL (ARRAY[to_prediction(given), to_prediction(given::json), to_prediction(given::text),
                               try_prediction(given), try_prediction(given::json),
                               try_prediction(given::varchar)]) IS TRUE) AS same
FROM real_works, unnest(ARRAY[record, blob]) AS given;
SELECT to_prediction(:'blob') = try_prediction(:'blob') AS literal, try_prediction('bad') AS bad_literal;

-- An empty blob is none, as R and spreadsheets write that.
SELECT bool_and(to_prediction(given) IS NULL AND to_prediction(given::jsonb) IS NULL) AS none
FROM unnest(ARRAY['{}', '"{}"', '{"id": "W1", "prediction": {}}', '{"id": "W1", "prediction": ""}']) AS given;

-- A damaged blob is never taken for a record without one, even if it has an id, as in an export.
SELECT refusal('SELECT to_prediction(%L::jsonb)', bad) AS refusal,
       refusal('SELECT to_prediction(%L::jsonb)', bad) = refusal('SELECT to_prediction(%L)', bad) AS as_text,
       try_prediction(bad::jsonb) AS tried
FROM unnest(ARRAY['[]', '{"id": "W1", "prediction": {"a": 1}}', '{"id": "W1", "prediction": "x"}',
                  '{"id": "W1", "classifier_version": "1"}', '{"error": "not found"}',
                  '{"id": "W1", "prediction_json": "{}"}', '{"id": "W1", "prediction.genre_codex": "review"}',
                  '{"id": "W1", "prediction": null, "prediction_json": "{}"}',
                  '{"id": "W1", "prediction": null, "prediction.genre_codex": "review"}', '"{"',
                  (blob_with('{"id": "W1"}') - 'model_version')::text]) AS bad;

-- ->> and field() give each key as jsonb does.
SELECT count(*) AS keys,
       count(*) FILTER (WHERE p ->> key IS NOT DISTINCT FROM blob ->> key) AS by_operator,
       count(*) FILTER (WHERE field(p, key) IS NOT DISTINCT FROM blob ->> key) AS by_function
FROM real_works, jsonb_object_keys(blob) AS key;

-- But an unknown key is an error, where jsonb would give NULL.
SELECT refusal('SELECT p ->> %L FROM real_works', key)
FROM unnest('{genre_concensus, GENRE_CODEX, title, ""}'::text[]) AS key;

-- Categories come in vocabulary order, however they arrived.
SELECT candidate_categories(p), consensus_categories(p), p ->> 'candidate_categories' AS as_text
FROM CAST(blob_with('{"candidate_categories": ["sts", "insufficient_payload", "metaresearch", "sts"],
                      "consensus_categories": ["sts", "metaresearch"]}') AS prediction) AS p;

-- The vocabulary.  Score arrays are positional, so the order matters.
SELECT CASE WHEN head = label THEN '(yes/no)' ELSE head END AS head,
       string_agg(label, ' ' ORDER BY ordinal) AS labels
FROM labels GROUP BY 1 ORDER BY 1;
SELECT is_subject, count(*) FROM labels GROUP BY 1 ORDER BY 1;
SELECT * FROM labels WHERE label IN ('insufficient_payload', 'methods') ORDER BY head;

-- scores() and score() find each of the 38 where the vocabulary says that it is.
CREATE FUNCTION score_in(blob jsonb, teacher text, l labels) RETURNS real
RETURN CASE WHEN l.head LIKE 'about%' THEN blob ->> (l.head || '_score_' || teacher)
            WHEN l.head = l.label THEN blob -> ('category_scores_' || teacher) ->> (l.ordinal - 1)
            ELSE blob -> (l.head || '_scores_' || teacher) ->> (l.ordinal - 1) END::real;
SELECT count(*) / 5 AS rows_a_work,
       bool_and(s.codex = score_in(blob, 'codex', l) AND s.gemma = score_in(blob, 'gemma', l)) AS scores,
       bool_and(s.codex = score(p, 'codex', spelt) AND s.gemma = score(p, 'Gemma', spelt)) AS score
FROM real_works, scores(p) AS s JOIN labels AS l USING (head, label),
     concat_ws('=', nullif(head, label), label) AS spelt;

SELECT refusal('SELECT score(p, %L, %L) FROM real_works', teacher, label)
FROM (VALUES ('opus', 'sts'), ('codex', 'review'), ('codex', 'sts, metaresearch')) AS v (teacher, label);

-- Every release decodes, with positive categories and domains too.
\i test/sql/include/synthetic.psql
SELECT release, count(*) AS works, bool_or(blob ->> 'consensus_categories' <> '[]') AS has_positives,
       bool_and(canonical(to_jsonb(~> p)) = canonical(blob)) AS decodes
FROM synthetic GROUP BY 1 ORDER BY 1;

ROLLBACK;
