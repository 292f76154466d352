-- ingest() merges records into the store, and work_json() gives them back.
\i test/sql/include/begin.psql
CALL setup();

-- It takes a record, an array or an envelope, and returns how many works that held.
SELECT ingest(record) FROM real_works WHERE id = 'W2056717482';
SELECT ingest(jsonb_agg(record)) FROM real_works;
SELECT ingest(jsonb_build_object('meta', '{}'::jsonb, 'results', jsonb_agg(record))) FROM real_works;
SELECT ingest('[]') AS empty, ingest('{"meta": {}, "results": []}') AS empty_envelope, ingest(NULL);

-- Nothing was lost.  An id may be given as OpenAlex writes it.
SELECT count(*) AS works, bool_and(work_json(id) = record) AS same,
       bool_and(work_json('https://openalex.org/' || id) = record) AS by_url, work_json('W1') AS absent
FROM real_works;

-- A key that is present wins, even when empty; an absent one leaves the stored value alone.
SELECT ingest('{"id": "W1", "title": "First", "year": 2001, "venue": "V", "lang": "fr",
                "routes": {"ca_aff": true, "ca_fund": true}}');
SELECT ingest('{"id": "w1", "title": "Second", "year": null, "venue": "", "route_ca_aff": false}');
SELECT work_json('W1');

-- That goes for each leaf of a nested object, and for keys that metacan does not know.
SELECT ingest('{"id": "W2", "retraction": {"nature": "Retraction", "reason": "Error"},
                "screen": {"n_in": 1, "opus": {"tier": "T1", "reason": "why"}},
                "mine": {"a": 1, "b": [1, 2]}, "routes": {"ca_new": true}}');
SELECT ingest('{"id": "W2", "retraction": {"nature": "Correction"},
                "screen": {"n_in": 2, "opus_tier": "T2"}, "mine": {"b": [3], "c": null}}');
SELECT work_json('W2');
SELECT ingest('{"id": "W2", "retraction": null, "screen": null}');
SELECT work_json('W2');

-- The latest list says which direct labels there are; each keeps what only a richer shape had.
SELECT ingest('{"id": "W3", "direct_labels": [{"model": "opus", "genre": "review", "status": "s"},
                                              {"model": "gpt", "genre": "other"}]}');
SELECT ingest('{"id": "W3", "labels": [{"model": "opus", "genre": "editorial"}]}');
SELECT work_json('W3') -> 'direct_labels' AS direct_labels;

-- Within one call, the records of a work merge in their order.
SELECT ingest('[{"id": "W4", "title": "a", "year": 2000}, {"id": "W4", "title": "b"}]');
SELECT work_json('W4');

-- A null prediction deletes nothing, and a new one replaces the old and its rank.
SELECT ingest('{"id": "W2056717482", "prediction": null}');
SELECT genre_gemma, conflicts FROM work_predictions WHERE work_id = 'W2056717482';
SELECT ingest(jsonb_build_object('id', 'W2056717482', 'prediction', blob_with(
    '{"genre_gemma": "review", "genre_candidate": "review", "genre_consensus": null}')));
SELECT genre_gemma, conflicts FROM work_predictions WHERE work_id = 'W2056717482';

-- The views of predictions follow a later change to the work alone.
SELECT ingest('{"id": "W2056717482", "year": 1999, "field": "Elsewhere"}');
SELECT work_id FROM disagreement_ranking WHERE year = 1999 AND field = 'Elsewhere';

-- Text is kept as it is, and an id may be beyond 32 bits.
\set awkward '{"id": "W9999999999999", "title": "<i>\\"a\\"</i> \\\\n \\u00a0\\u0085\\t\\ud83c\\udf41 %s"}'
SELECT ingest(:'awkward');
SELECT title = :'awkward'::jsonb ->> 'title' AS same FROM works WHERE work_id = 'W9999999999999';

-- A bad record is named, with the cause, and nothing of its call is loaded.
SELECT refusal('SELECT ingest(%L)', jsonb_build_array('{"id": "W5"}'::jsonb, record)::text)
FROM jsonb_array_elements('[
    1, {}, {"id": "10.1000/x"}, {"error": "rate limit"}, {"id": "W6", "year": "soon"},
    {"id": "W6", "year": 2020.5}, {"id": "W6", "title": 1}, {"id": "W6", "routes": {"ca_aff": "maybe"}},
    {"id": "W6", "labels": [{}]}, {"id": "W6", "prediction": {"genre_codex": "review"}},
    {"id": "W6", "prediction": {"classifier_version": "v0"}}]'::jsonb
    || jsonb_build_array(blob_with('{}'),
                         jsonb_build_object('id', 'W6', 'prediction', blob_with('{"id": "W7"}'))))
    AS record;
SELECT refusal($$SELECT ingest(jsonb_build_object('id', 'W6', %s))$$, member)
FROM unnest(ARRAY[$$'abstract', repeat('a', 16777216)$$, $$'field', repeat('a', 1001)$$,
                  $$'prediction', blob_with(jsonb_build_object('id', repeat('W', 65536)))$$]) AS member;
SELECT count(*) FROM works WHERE work_id IN ('W5', 'W6');

-- A cut-off export loads, with a warning.
SELECT ingest('{"meta": {"truncated": true, "cohort_total": 250000}, "results": [{"id": "W5"}]}');

-- delete_works() takes works out, with their predictions, and counts those that were there.
SELECT delete_works('{W2056717482, https://openalex.org/W1, W404, nonsense, NULL}');
SELECT work_json('W2056717482'), count(*) AS predictions FROM predictions;

ROLLBACK;
