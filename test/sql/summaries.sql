-- The summaries, checked against a plain GROUP BY over the live views.
\set VERBOSITY terse
\set ON_ERROR_ROLLBACK on
BEGIN;
CALL metacan.setup();
\set ECHO none
\i test/data/summary_differences.sql
\set ECHO all
CREATE TEMP VIEW verdict AS
SELECT count(*) AS summaries, count(*) FILTER (WHERE rows > 0) AS with_rows,
       string_agg(name, ', ') FILTER (WHERE differing > 0) AS wrong
FROM differences;

-- They can be read straight after setup().
TABLE verdict;

-- Generated works, some without a prediction, year, field or institution.
\set records `metacan-generate --works 3000 --gaps --shape export`
SELECT metacan.ingest(:'records');
CREATE TEMP TABLE numbered AS
SELECT work_id AS id, row_number() OVER (ORDER BY work_id) AS n FROM metacan.work_predictions;
SELECT metacan.ingest(jsonb_agg(jsonb_build_object('id', id) || CASE n % 20
           WHEN 0 THEN '{"year": null}' WHEN 1 THEN '{"field": ""}'
           WHEN 2 THEN '{"year": null, "field": ""}' ELSE '{"field": "Medicine"}' END::jsonb)) > 0
FROM numbered WHERE n % 20 < 18;

-- Awkward lists: a repeated name, empty items, a name longer than an index entry, more names than
-- divide a work evenly, and one that reads like a missing value.  One work has no routes at all.
SELECT metacan.ingest(jsonb_agg(jsonb_build_object('id', id, 'ca_institutions', list, 'funders', list)))
FROM numbered JOIN (VALUES
    (1, 'Twice; Once; Twice'), (2, '; ; Semi;colon; '), (3, '; '), (4, 'none'),
    (5, (SELECT string_agg(md5(i::text), '') FROM generate_series(1, 1000) AS i)),
    (6, (SELECT string_agg('Université ' || i, '; ') FROM generate_series(1, 997) AS i))
) AS lists (n, list) USING (n);
SELECT metacan.ingest(jsonb_build_object('id', 'W1', 'prediction', prediction::jsonb))
FROM metacan.predictions JOIN numbered ON id = work_id WHERE n = 1;

CALL metacan.refresh();
TABLE verdict;

-- The data does have those gaps, and lists that are cut at 1,000.
SELECT bool_or(year IS NULL) AS no_year, bool_or(field IS NULL) AS no_field,
       bool_or(uncovered > 0) AS uncovered
FROM metacan.category_summary;
SELECT scope, scope_value FROM metacan.top_disagreements WHERE rank = 1000 ORDER BY 1, 2;
SELECT works FROM metacan.route_coverage WHERE route_ca_aff IS NULL AND category = 'sts';

-- A name counts once in a work, however often the list repeats it.
SELECT institution, works, works_fractional FROM metacan.institution_summary
WHERE category = 'sts' AND institution IN ('Twice', 'Once', 'Semi;colon', 'none')
ORDER BY institution COLLATE "C";

-- With the row for "none", fractional counts add up to the works.
SELECT (SELECT round(sum(works_fractional)::numeric, 8) FROM metacan.institution_summary
        WHERE category = 'sts') = count(*) AS institutions,
       (SELECT round(sum(works_fractional)::numeric, 8) FROM metacan.funder_summary
        WHERE category = 'sts') = count(*) AS funders
FROM metacan.work_predictions;

-- The seven categories on which Codex abstains never show a consensus of 0.
SELECT category, assessable, count(consensus) > 0 AS shows_consensus
FROM (SELECT category, assessable, consensus FROM metacan.category_summary
      UNION ALL SELECT category, assessable, consensus FROM metacan.route_coverage
      UNION ALL SELECT category, assessable, unnest(ARRAY[consensus, consensus_fractional])
                FROM (TABLE metacan.institution_summary UNION ALL TABLE metacan.funder_summary) AS n
     ) AS summaries
GROUP BY 1, 2 ORDER BY category COLLATE "C";
SELECT n, kappa, note FROM metacan.teacher_agreement WHERE head = 'sts';

-- A refresh that has to spill to disk gets the same rows, to the last bit.
CREATE TEMP VIEW digests AS
SELECT summary, query_to_xml(format('SELECT sum(hashtext(s::text)) FROM metacan.%I AS s', summary),
                             false, false, '')::text AS digest
FROM metacan.refresh_status WHERE summary NOT LIKE '%facts';
CREATE TEMP TABLE earlier AS TABLE digests;
SET work_mem = '64kB';
SET maintenance_work_mem = '1MB';
CALL metacan.refresh(force => true);
RESET ALL;
SELECT count(*) AS unchanged FROM digests JOIN earlier USING (summary, digest);

-- Other rules, one release at a time.  Under quota, some uncovered works are assigned a consensus.
SELECT metacan.delete_works(array_agg(id)) > 0 FROM numbered WHERE n > 100;
\set records `metacan-generate --works 1000 --gaps --release quota --shape export`
SELECT metacan.ingest(:'records');
CALL metacan.use_release('metacan-v2-encoder-7f4a90baae60+policy-8ed616afcb56');
CALL metacan.refresh();
TABLE verdict;
SELECT DISTINCT codex, gemma FROM metacan.teacher_confusion
WHERE head = 'insufficient_payload' AND outcome = 'not_assessable' ORDER BY 1;

-- Of an unknown release, whatever needs its policy is NULL, and nothing is ranked.
\set records `metacan-generate --works 500 --release v2 --model-version next --shape export`
SELECT metacan.ingest(:'records');
CALL metacan.use_release('next');
CALL metacan.refresh();
TABLE verdict;
SELECT count(assessable) AS assessable, count(uncovered) AS uncovered, min(consensus) AS consensus
FROM metacan.category_summary;
SELECT head, n, kappa IS NOT NULL AS has_kappa, note FROM metacan.teacher_agreement
WHERE head IN ('about_ca_topic', 'genre') ORDER BY 1;

-- Registering it makes the summaries stale, and then complete.
SELECT metacan.register_release(jsonb_build_object(
           'model_version', 'next', 'rule', 'scores', 'codex', jsonb_object_agg(head, codex_threshold),
           'gemma', jsonb_object_agg(head, gemma_threshold)))
FROM metacan.releases
WHERE model_version = 'metacan-v2-encoder-7f4a90baae60' AND codex_threshold IS NOT NULL;
SELECT DISTINCT is_stale FROM metacan.refresh_status;
SELECT count(assessable) AS assessable_before_refresh FROM metacan.category_summary;
CALL metacan.refresh();
TABLE verdict;

-- Several statuses in a release are all named, and do not split a row.
SELECT metacan.ingest(jsonb_build_object(
           'id', work_id, 'prediction', prediction::jsonb || '{"prediction_status": "withdrawn"}'))
FROM (SELECT * FROM metacan.predictions WHERE model_version = 'next' ORDER BY 1 LIMIT 1) AS first;
CALL metacan.refresh();
TABLE verdict;
SELECT DISTINCT model_version, prediction_status FROM metacan.category_summary;

ROLLBACK;
