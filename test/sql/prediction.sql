-- Type prediction: text and binary forms, casts, size and comparison.
\i test/sql/include/begin.psql
\i test/sql/include/synthetic.psql

-- The text form is the blob's JSON.  It is the published text, but for white space.
SELECT p FROM real_works WHERE id = 'W2056717482';
SELECT bool_and(p::jsonb = blob AND p::text::jsonb = blob) AS same_json FROM real_works;

-- Text, json and jsonb all pack to the same bytes, and a round trip changes nothing.
SELECT count(*) AS values,
       bool_and(blob::text::prediction = p AND blob::json::prediction = p) AS same_bytes,
       bool_and(p::text::prediction = p) AS through_text,
       bool_and(p::jsonb::prediction = p) AS through_jsonb
FROM synthetic;

-- So does one through binary COPY.
\copy (SELECT id, release, p FROM synthetic) TO '.build/regress/predictions.bin' (FORMAT binary)
CREATE TABLE copied AS SELECT id, release, p FROM synthetic WITH NO DATA;
\copy copied FROM '.build/regress/predictions.bin' (FORMAT binary)
SELECT count(*) FILTER (WHERE c.p = s.p) AS unchanged
FROM copied AS c JOIN synthetic AS s USING (id, release);

-- A score is the nearest float32, as type real has it, and is written without an exponent.
-- The last two lie either side of halfway between two floats, closer than a double can tell.
SELECT given, from_text ->> 'about_ca_topic_score_codex' AS written,
       (~> from_text).about_ca_topic_score_codex = given::real AS as_real,
       from_text = json::jsonb::prediction AS as_jsonb
FROM unnest('{0, -0.0, 1, 1e0, 0.1, 1.5E-7, 0.123456789, 0.99999997, 1.4e-45,
              0.500000029802322387695312499, 0.500000029802322387695312501}'::text[]) AS given,
     replace(blob_with('{"about_ca_topic_score_codex": "?"}')::text, '"?"', given) AS json,
     CAST(json AS prediction) AS from_text;

-- An export's "id", a whole record, white space and the order of keys make no difference.
SELECT bool_and((blob || jsonb_build_object('id', id))::prediction = p
                AND (blob || jsonb_build_object('id', id))::text::prediction = p) AS with_id,
       bool_and(record::prediction = p AND record::text::prediction = p) AS record,
       bool_and(jsonb_pretty(blob)::prediction = p) AS pretty
FROM real_works;

-- An unknown release or status is kept as it is.
SELECT p ->> 'model_version' AS model_version, p ->> 'prediction_status' AS prediction_status,
       p::text::prediction = p AS round_trip, pg_column_size(p) AS bytes
FROM (VALUES ('{"model_version": "v4 \"été\" \\"}'::jsonb), ('{"prediction_status": "validated"}'),
             ('{"model_version": "a", "prediction_status": ""}')) AS v (changes),
     CAST(blob_with(changes) AS prediction) AS p;

-- A prediction of a known release takes 336 bytes.
SELECT DISTINCT pg_column_size(p) AS packed, pg_column_size(blob || '{}') > 2000 AS jsonb_is_over_2000
FROM real_works;

-- Casts apply on assignment, and never implicitly.
SELECT castsource::regtype::text, casttarget::regtype::text, castcontext
FROM pg_cast WHERE 'prediction'::regtype IN (castsource, casttarget) ORDER BY 1;
CREATE TABLE mine (p prediction, blob jsonb);
INSERT INTO mine SELECT blob, p FROM real_works;
INSERT INTO mine SELECT blob::json, p FROM real_works;
INSERT INTO mine SELECT blob::text, p FROM real_works;
SELECT count(*), count(DISTINCT p) AS predictions, count(DISTINCT blob) AS blobs FROM mine;
SELECT left(refusal('SELECT conflicts(blob) FROM real_works'), 5) AS no_such_function;

-- Every key takes part in equality, and the six operators agree with one order.
SELECT count(*) AS pairs, bool_and((a.p = b.p) = (a.blob = b.blob)) AS as_jsonb,
       bool_and((a.p <> b.p) <> (a.p = b.p) AND (a.p < b.p) = (a.rank < b.rank)
                AND (a.p <= b.p) = (a.rank <= b.rank) AND (a.p > b.p) = (a.rank > b.rank)
                AND (a.p >= b.p) = (a.rank >= b.rank)) AS ordered
FROM (SELECT array_agg(blob_with(change)) FROM jsonb_array_elements('[{}, {},
        {"model_version": "a"}, {"model_version": "b"}, {"prediction_status": "a"},
        {"about_ca_topic_candidate": true}, {"domain_gemma": "methods"},
        {"threshold_uncertainty_score": 1}]') AS change) AS variants (blobs),
     LATERAL (SELECT blob, blob::prediction AS p, rank() OVER (ORDER BY blob::prediction)
              FROM unnest(blobs) AS blob) AS a,
     LATERAL (SELECT blob, blob::prediction AS p, rank() OVER (ORDER BY blob::prediction)
              FROM unnest(blobs) AS blob) AS b;

-- Hashing agrees with equality: a hash join, and hash partitions, find values that were read apart.
SET LOCAL enable_mergejoin = off;
SET LOCAL enable_nestloop = off;
SELECT plan_of('SELECT FROM copied JOIN synthetic USING (p)') LIKE '%Hash Join%' AS hashed,
       (SELECT count(*) FROM copied JOIN synthetic USING (p));
CREATE TABLE parted (p prediction) PARTITION BY HASH (p);
CREATE TABLE parted_0 PARTITION OF parted FOR VALUES WITH (MODULUS 2, REMAINDER 0);
CREATE TABLE parted_1 PARTITION OF parted FOR VALUES WITH (MODULUS 2, REMAINDER 1);
INSERT INTO parted SELECT p FROM copied;
SELECT count(*) BETWEEN 900 AND 1100 AS even,
       bool_and(satisfies_hash_partition('parted'::regclass, 2, 0, p::text::prediction)) AS stable
FROM parted_0;

-- Both kinds of index find a value.
SET LOCAL enable_seqscan = off;
SELECT p AS wanted FROM synthetic ORDER BY release, id LIMIT 1 \gset
CREATE INDEX by_hash ON copied USING hash (p);
CREATE UNIQUE INDEX by_btree ON synthetic (p);
SELECT plan_of(format('SELECT FROM copied WHERE p = %L', :'wanted')) LIKE '%by_hash%' AS hash,
       (SELECT count(*) FROM copied WHERE p = :'wanted'),
       plan_of(format('SELECT FROM synthetic WHERE p = %L', :'wanted')) LIKE '%by_btree%' AS btree,
       (SELECT count(*) FROM synthetic WHERE p = :'wanted');

ROLLBACK;
