-- A store of 400 made-up works for the audit tests.  On metaresearch, every 50th is a consensus (8),
-- the other multiples of 5 are candidates only (72), and the rest are neither (320).
CREATE ROLE regress_auditor;
CALL metacan.setup('regress_auditor');
\set real_work `cat test/data/works/W2056717482.json`
CREATE TEMP TABLE made_up AS
SELECT i, jsonb_build_object(
    'id', 'W' || i, 'title', 'Title ' || i, 'venue', 'Venue', 'year', 2000 + i % 26,
    'doi', '10.5555/' || i,
    'prediction', (:'real_work'::jsonb -> 'prediction') || jsonb_build_object(
        'candidate_categories', array_fill(text 'metaresearch', ARRAY[(i % 5 = 0)::int]),
        'consensus_categories', array_fill(text 'metaresearch', ARRAY[(i % 50 = 0)::int]))) AS work
FROM generate_series(1, 400) AS i;

-- Made-up labels contradict their scores.  A load would warn of that, and keep any sound prediction in their place.
CREATE FUNCTION pg_temp.load_made_up(works jsonb) RETURNS bigint LANGUAGE sql SET client_min_messages = error AS $$
    SELECT metacan.delete_works(array_agg(work ->> 'id')) FROM jsonb_array_elements(works) AS work;
    SELECT metacan.ingest(works);
$$;
SELECT pg_temp.load_made_up(jsonb_agg(work)) AS loaded FROM made_up \gset
