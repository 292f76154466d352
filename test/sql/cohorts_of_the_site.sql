-- A cohort q/HASH follows the site's answers to its query, and is cited so that a reader can find it.
\i test/sql/include/begin.psql
CALL setup();

-- A download with these of the five real works.
CREATE FUNCTION download(meta jsonb, VARIADIC places bigint[]) RETURNS jsonb
RETURN (SELECT jsonb_build_object('meta', '{"query_hash": "abc"}' || meta, 'results', coalesce(jsonb_agg(record), '[]'))
        FROM (SELECT record, row_number() OVER (ORDER BY id) AS place FROM real_works) AS w WHERE place = ANY (places));
PREPARE state AS
SELECT works, source_total, saved_at = now() AS retrieved_now,
       ARRAY(SELECT place FROM (SELECT id, row_number() OVER (ORDER BY id) AS place FROM real_works) AS w
             WHERE id IN (SELECT work_id FROM cohort_works WHERE cohort = 'q/abc') ORDER BY 1) AS members
FROM cohorts WHERE cohort = 'q/abc';
PREPARE age AS UPDATE metacan_store.cohorts SET saved_at = '2026-07-01 12:00Z';

SELECT ingest(download('{"cohort_total": 3}', 1, 2, 3));
EXECUTE age;

-- The same works again change nothing.  Nor does a download remove any unless it is known to be whole.
SELECT ingest(download('{"cohort_total": 3}', 1, 2, 3));
SELECT ingest(download('{"cohort_total": 3, "exported": 2, "truncated": true}', 1, 2));
SELECT ingest(download('{"cohort_total": 3}', 1));
SELECT ingest(download('{"exported": 1}', 1));
SELECT ingest(download('{"total": 2, "total_is_capped": true, "page": 1}', 1, 2));
EXECUTE state;

-- A whole export leaves exactly its works, even if their number is the same, with the fingerprint of a first load.
SELECT ingest(download('{"cohort_total": 3}', 2, 3, 4));
EXECUTE state;
SELECT save_cohort('the same', (array_agg(id ORDER BY id))[2:4]) FROM real_works;
SELECT count(DISTINCT fingerprint) AS fingerprints, (SELECT count(*) FROM works) AS stored FROM cohorts;

-- So do pages that are whole together.  One page alone only adds, and the paragraph says that there are too many.
SELECT ingest(jsonb_build_array(download('{"total": 2, "page": 1}', 1), download('{"total": 2, "page": 2}', 2)));
EXECUTE state;
SELECT ingest(download('{"total": 2, "page": 1}', 5));
SELECT substring(describe_cohort('q/abc') FROM '(?:It is complete|The site reported)[^.]*.');

-- Of two whole exports in one load, the later one wins.
SET LOCAL client_min_messages = error;
SELECT ingest(jsonb_build_array(download('{"cohort_total": 3}', 1, 2, 3), download('{"cohort_total": 2}', 3, 4)));
EXECUTE state;
RESET client_min_messages;

-- The site may come to have none.
SELECT ingest(download('{"cohort_total": 0}', 0));
EXECUTE state;

-- A permalink comes with the request that makes it work, or not at all.
SELECT ingest(download('{"cohort_total": 1, "permalink": "/q/abc"}', 1));
EXECUTE age;
SELECT citation, substring(describe_cohort(cohort) FROM 'Citation.*') AS paragraph FROM cohorts WHERE cohort = 'q/abc';
SELECT ingest(download('{"cohort_total": 1, "filters": {"q": "R&D à 5 %", "year_from": 2020, "retracted": false}}', 1));
SELECT citation FROM cohorts WHERE cohort = 'q/abc';
SELECT substring(describe_cohort('q/abc', lang) FROM '(?:Citation|Référence).*') FROM unnest('{en, fr}'::text[]) AS lang;
ROLLBACK;
