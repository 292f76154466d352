-- Type labelset, and searching with @> and @~.
\i test/sql/include/begin.psql

-- A set prints in vocabulary order.  Case, spaces and repeats do not matter.
SELECT given, given::labelset AS labelset
FROM unnest(ARRAY['genre=review,about_ca_topic , metaresearch', ' Genre = REVIEW ', 'sts, sts',
                  'domain=methods, genre=methods', '']) AS given;
SELECT 'sts, genre=review'::labelset = 'genre=review, sts' AS equal,
       'sts'::labelset <> 'metaresearch' AS different;

-- Each of the 38 labels has one spelling.
CREATE TABLE spellings AS SELECT *, concat_ws('=', nullif(head, label), label) AS spelt FROM labels;
SELECT count(DISTINCT spelt::labelset), bool_and(spelt::labelset::text = spelt) AS round_trip
FROM spellings;

-- Anything else is an error, which suggests the nearest.
SELECT refusal('SELECT %L::labelset', given)
FROM unnest(ARRAY['metaresarch', 'review', 'genre=reveiw', 'domain=review', 'genre', 'sts=yes',
                  'sts,', 'sts metaresearch', 'zzzz', repeat('sts,', 20000)]) AS given;

-- @> asks for consensus and @~ for candidates, and both ask for all of the labels.
SELECT labels, p @> labels AS consensus, p @~ labels AS candidate,
       has_consensus(p, labels) = (p @> labels) AND has_candidate(p, labels) = (p @~ labels) AS functions
FROM CAST(blob_with('{"candidate_categories": ["metaresearch", "sts"],
                      "consensus_categories": ["metaresearch"], "genre_gemma": "review",
                      "genre_candidate": "review", "genre_consensus": null}') AS prediction) AS p,
     unnest(ARRAY['metaresearch', 'sts', 'metaresearch, sts', 'metaresearch, open_science',
                  'genre=review', 'genre=empirical', '', NULL]::labelset[]) AS labels;

-- domain=not_metaresearch is a consensus when both teachers' domains are null.
SELECT changes, blob_with(changes)::prediction @> 'domain=not_metaresearch' AS consensus,
       blob_with(changes)::prediction @~ 'domain=not_metaresearch' AS candidate
FROM jsonb_array_elements('[{}, {"domain_codex": "methods"},
                            {"domain_gemma": "methods", "domain_candidate": "methods"}]') AS changes;

-- A driver's parameter may be text or varchar.
PREPARE count_works(text, varchar) AS SELECT count(*) FROM real_works WHERE p @> $1 AND p @~ $2;
EXECUTE count_works('domain=not_metaresearch', 'genre=methods');
SELECT count(*) FROM real_works WHERE blob ->> 'genre_candidate' = 'methods';

-- What jsonb says of each label on 2,000 synthetic predictions.
\i test/sql/include/synthetic.psql
CREATE TABLE searched AS
SELECT p, array_agg(spelt) FILTER (WHERE is_consensus) AS consensus,
       array_agg(spelt) FILTER (WHERE is_consensus OR is_candidate) AS candidates
FROM synthetic, spellings,
     LATERAL (SELECT
        CASE WHEN is_subject IS NOT NULL THEN blob -> 'consensus_categories' ? label
             WHEN head = label THEN (blob -> (head || '_consensus'))::boolean
             WHEN label = 'not_metaresearch'
                 THEN num_nonnulls(blob ->> 'domain_codex', blob ->> 'domain_gemma') = 0
             ELSE blob ->> (head || '_consensus') = label END AS is_consensus,
        CASE WHEN is_subject IS NOT NULL THEN blob -> 'candidate_categories' ? label
             WHEN head = label THEN (blob -> (head || '_candidate'))::boolean
             ELSE coalesce(blob ->> (head || '_candidate'), 'not_metaresearch') = label
        END AS is_candidate) AS reference
GROUP BY p;
INSERT INTO searched VALUES (NULL);

-- The queries are each label alone, each with two others, and the empty set.
CREATE TABLE queries AS
SELECT wanted, array_to_string(wanted, ',')::labelset AS labels,
       (SELECT count(*) FROM searched
        WHERE p IS NOT NULL AND coalesce(consensus, '{}') @> wanted) AS consensus,
       (SELECT count(*) FROM searched WHERE candidates @> wanted) AS candidates
FROM (SELECT ARRAY[spelt] FROM spellings
      UNION ALL SELECT ARRAY[spelt, 'genre=empirical', 'about_ca_topic'] FROM spellings
      UNION ALL SELECT '{}') AS q (wanted);
SELECT count(*), count(*) FILTER (WHERE consensus > 0) > 40 AS most_find_works FROM queries;

CREATE VIEW wrong_answers AS
SELECT wanted FROM queries AS q
WHERE consensus <> (SELECT count(*) FROM searched WHERE p @> q.labels)
   OR candidates <> (SELECT count(*) FROM searched WHERE p @~ q.labels);

-- A scan gives those answers.
SELECT count(*) FROM wrong_answers;

-- So does a GIN index, whether it was built at once or is still in its pending list.
SET LOCAL enable_seqscan = off;
CREATE INDEX by_labels ON searched USING gin (p);
SELECT count(*), regexp_count(plan_of('TABLE wrong_answers'), 'by_labels') AS index_scans
FROM wrong_answers;
CREATE TABLE put_aside AS TABLE searched;
TRUNCATE searched;
INSERT INTO searched TABLE put_aside;
SELECT count(*) FROM wrong_answers;

-- The functions and a text parameter use the index as the operators do.
SELECT plan_of('SELECT FROM searched WHERE ' || condition) LIKE '%by_labels%' AS uses_index
FROM unnest(ARRAY[$$has_consensus(p, 'sts')$$, $$has_candidate(p, 'sts')$$,
                  $$p @> 'sts'::text$$]) AS condition;

ROLLBACK;
