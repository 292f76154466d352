-- Cohorts: saving them, their views, and what they show when the store changes.
\i test/sql/include/begin.psql
CALL setup();
\set live metacan-v3-hybrid-931329e0061c
\set records `metacan-generate --works 300 --gaps --shape export`
SELECT ingest(:'records');

-- The rows in which a cohort's views differ from those of the whole store, and how many they have.
CREATE FUNCTION differences(name text) RETURNS TABLE (view text, rows bigint, differing bigint)
LANGUAGE plpgsql AS $$
DECLARE
    whole text;
BEGIN
    CALL refresh();
    FOR view, whole IN VALUES
        ('cohort_works', 'work_predictions'), ('cohort_agreement', 'teacher_agreement'),
        ('cohort_disagreements', 'disagreement_ranking'),
        ('cohort_summary', '(SELECT category, year, sum(works) AS works, sum(uncovered) AS uncovered,
                                    sum(candidates) AS candidates, sum(consensus) AS consensus, assessable,
                                    is_subject, model_version, prediction_status
                             FROM category_summary GROUP BY 1, 2, 7, 8, 9, 10)')
    LOOP
        EXECUTE format($q$
            WITH c AS (SELECT to_jsonb(v) - 'cohort' - 'group_name' FROM %I AS v WHERE cohort = $1 AND model_version IS NOT NULL),
                 w AS (SELECT to_jsonb(v) FROM %s AS v)
            SELECT (SELECT count(*) FROM c), count(*)
            FROM ((TABLE c EXCEPT ALL TABLE w) UNION ALL (TABLE w EXCEPT ALL TABLE c)) AS d$q$, view, whole)
        INTO rows, differing USING name;
        RETURN NEXT;
    END LOOP;
END
$$;

-- A cohort of the whole store gives the summaries' figures.  A work without a prediction is a member too.
SELECT count(*) AS predicted FROM work_predictions;
SELECT save_cohort('all', ARRAY(SELECT work_id FROM works), 'everything');
SELECT view, rows > 0 AS has_rows, differing FROM differences('all');
SELECT count(*) AS members, count(model_version) AS predicted, count(type) AS with_metadata FROM cohort_works;
SELECT cohort, works, model_version, note, definition, saved_by = current_user AS mine, saved_at = now() AS now,
       length(fingerprint), source_total, is_complete, citation
FROM cohorts;

-- A consensus that cannot exist is NULL, and one that can is a number.
SELECT category, count(consensus) = count(*) AS always, count(consensus) = 0 AS never
FROM cohort_summary GROUP BY 1 ORDER BY 1;

-- The ranking comes in order.
SELECT ARRAY(SELECT work_id FROM cohort_disagreements WHERE cohort = 'all' LIMIT 20)
     = ARRAY(SELECT work_id FROM disagreement_ranking LIMIT 20) AS same_order;

-- The figures are the same once the predictions have moved, and other rows have taken their places.
CLUSTER metacan_store.predictions USING predictions_disagreement;
SELECT count(*) FILTER (WHERE p.work_id <> m.work_id) > 200 AS displaced
FROM metacan_store.cohort_members AS m JOIN metacan_store.predictions AS p ON p.ctid = m.last_seen_at;
SELECT view, differing FROM differences('all');

-- A cohort stays in its release, and so does one of a release whose rules are not known.
CREATE TABLE first_figures AS SELECT * FROM cohort_summary;
\set quota `metacan-generate --works 200 --release quota --shape export`
\set unknown `metacan-generate --works 100 --model-version v9 --shape export`
SELECT ingest(:'quota'), ingest(:'unknown');
CALL use_release('metacan-v2-encoder-7f4a90baae60+policy-8ed616afcb56');
SELECT save_cohort('quota', ARRAY(SELECT work_id FROM work_predictions));
SELECT view, rows > 0 AS has_rows, differing FROM differences('quota');
CALL use_release('v9');
SELECT save_cohort('unknown', ARRAY(SELECT work_id FROM work_predictions));
SELECT view, rows > 0 AS has_rows, differing FROM differences('unknown');
SELECT count(*) AS changed FROM (SELECT * FROM cohort_summary WHERE cohort = 'all' EXCEPT TABLE first_figures) AS d;
SELECT cohort, model_version, sum(works) FROM cohort_summary WHERE category = 'sts' GROUP BY 1, 2 ORDER BY 1;
SELECT describe_cohort('unknown') ~ 'rules of this release are not known' AS says_unknown,
       describe_cohort('quota') ~ 'SPECTER2|no abstract' AS claims_the_live_teachers,
       describe_cohort('all') ^@ 'This cohort holds synthetic records' AS says_synthetic;

-- A dropped release takes the predictions away, and a later release never takes its place.
CALL drop_release('v9');
\set later `metacan-generate --works 100 --release v2 --shape export`
SELECT ingest(:'later');
SELECT change, count(*) FROM verify_cohort('unknown') WHERE change ~ 'gone' GROUP BY 1;
SELECT count(*) AS members, count(model_version) AS predicted FROM cohort_works WHERE cohort = 'unknown';
SELECT count(*) FROM cohort_summary WHERE cohort = 'unknown';
SELECT ingest(:'unknown');
SELECT count(*) FROM verify_cohort('unknown');
CALL use_release(:'live');
SELECT count(drop_cohort(cohort)) FROM cohorts;
SELECT count(*) AS left_behind FROM metacan_store.cohort_members;

-- Ids may repeat, and be written as URLs.  The definition is the one statement that saved the cohort.
SELECT ingest(jsonb_agg(record)) FROM real_works;
SELECT 'secret' AS before \; SELECT save_cohort('real',
    ARRAY(SELECT id FROM real_works) || 'https://openalex.org/W2056717482'::text, 'a {name} in braces') \; SELECT 'after';
SELECT definition FROM cohorts;
SELECT save_cohort('reversed', ARRAY(SELECT id FROM real_works ORDER BY id DESC));
SELECT count(DISTINCT fingerprint) FROM cohorts;
SELECT drop_cohort('reversed');

-- test/oracle/test_cohorts.py computes this fingerprint independently.
UPDATE metacan_store.cohorts SET saved_at = '2026-03-01 23:30-05';
SELECT describe_cohort('real');
SELECT describe_cohort('real', 'fr-CA');

-- What is refused leaves nothing behind.
SELECT refusal('SELECT save_cohort(%L, %L)', name, ids)
FROM (VALUES ('x', '{W2056717482, W1}'), ('x', '{10.1000/doi, W2}'), ('x', '{W2056717482, NULL}'), ('x', '{}'),
             ('x', NULL), ('x ', '{W2056717482}'), (NULL, '{W2056717482}'), (repeat('x', 201), '{W2056717482}'),
             ('real', '{W2056717482}'), ('q/abc', '{W2056717482}')) AS v (name, ids);
SAVEPOINT many;
SELECT save_cohort('x', ARRAY(SELECT 'W' || n FROM generate_series(1, 12) AS n));
ROLLBACK TO many;
SELECT refusal('SELECT ' || call)
FROM unnest(ARRAY['drop_cohort(''x'')', 'verify_cohort(''x'')', 'describe_cohort(NULL)',
                  'describe_cohort(''real'', ''de'')']) AS call;
SELECT cohort FROM cohorts;

-- DOIs in any spelling name the same works as their ids.  One that names two works, or none, is refused.
SELECT save_cohort('by DOI', array_agg(format(spelling, upper(doi), work_id)))
FROM (SELECT *, row_number() OVER (ORDER BY work_id) AS place FROM works JOIN real_works ON id = work_id) AS w
JOIN unnest('{%s, " doi:%s ", https://doi.org/%s, http://dx.doi.org/%s, %2$s}'::text[])
     WITH ORDINALITY AS s (spelling, place) USING (place);
SELECT count(DISTINCT fingerprint) FROM cohorts WHERE cohort IN ('real', 'by DOI');
SELECT ingest('[{"id": "W7", "doi": "10.5555/twice"}, {"id": "W8", "doi": "10.5555/TWICE"},
                {"id": "W9", "doi": "10.5555/once"}]');
\set list '{10.5555/Twice, 10.5555/none, doi:10.5555/once, W9, a title}'
SELECT * FROM find_works(:'list');
SELECT refusal('SELECT save_cohort(''x'', %L)', :'list'),
       refusal('SELECT save_cohort(''x'', ''{10.5555/once, W9}'', groups => ''{a, b}'')');
SELECT ARRAY(SELECT min(work_id) FROM find_works(:'list') WHERE work_id IS NOT NULL GROUP BY given ORDER BY 1);
SELECT drop_cohort('by DOI'), delete_works('{W7, W8, W9}');

-- Each kind of change shows, and nothing else does: not an abstract, a count of citations, or the same records.
SELECT fingerprint AS saved FROM cohorts \gset
SELECT ingest(jsonb_agg(record || '{"abstract": "new", "authors": ["A. Name"], "cited_by": 12345}')) FROM real_works;
SELECT * FROM verify_cohort('real');
SELECT ingest(jsonb_agg(record || patch))
FROM (SELECT record, row_number() OVER (ORDER BY id) AS place FROM real_works) AS w,
     LATERAL (SELECT jsonb_set(record -> 'prediction', '{about_ca_topic_score_gemma}', '0.5')) AS p (changed),
     LATERAL (VALUES (1, '{"cited_by": 12345, "year": 1999, "venue": "\", [x"}'::jsonb), (2, jsonb_build_object('prediction', changed)),
                     (3, jsonb_build_object('prediction', changed, 'title', 'Another'))) AS v (target, patch)
WHERE place = target;
SELECT delete_works(ARRAY[max(id)]) FROM real_works;
SELECT id FROM real_works ORDER BY id;
SELECT * FROM verify_cohort('real');
SELECT works, fingerprint = :'saved' AS same_fingerprint FROM cohorts;
SELECT count(*) AS members, count(title) AS present FROM cohort_works;
SELECT substring(describe_cohort('real') FROM 'The figures[^.]*.'),
       substring(describe_cohort('real') FROM 'The stored data[^.]*.');
SELECT ingest(jsonb_agg(record)) FROM real_works;
SELECT * FROM verify_cohort('real');

-- Every column that the fingerprint covers is named when it alone changes.
SELECT name, change_of.*
FROM (SELECT attname, CASE atttypid WHEN 'text'::regtype THEN '''a, "b"] \'''
                                    WHEN 'boolean'::regtype THEN format('%I IS NOT TRUE', attname)
                                    WHEN 'jsonb'::regtype THEN '''[{"model": "m", "categories": ["sts"]}]'''
                                    ELSE '7' END
      FROM pg_attribute
      WHERE attrelid = 'metacan_store.works'::regclass
        AND attname = ANY ('{doi, title, year, lang, type, venue, topic, field, cited_by, is_retracted, has_abstract,
                             ca_aff, ca_fund, ca_venue, about_ca, ca_institutions, funders, keywords, score_opus,
                             score_gpt, score_spread, validation_status, direct_labels}')
      ORDER BY attname) AS columns (name, value),
     refusal($$DO $do$ BEGIN
                   UPDATE metacan_store.works SET %I = %s WHERE work_id = 'W2056717482';
                   RAISE '%%', (SELECT change FROM verify_cohort('real'));
               END $do$ $$, name, value) AS change_of;

-- A finished audit is mentioned.  One that is under way is not, nor one of an earlier cohort of that name.
SELECT save_cohort('audited', ARRAY(SELECT work_id FROM work_predictions ORDER BY work_id LIMIT 200));
SELECT count(*) > 0 AS drawn FROM start_audit('check', 'metaresearch', 40, cohort => 'audited', seed => 1);
PREPARE validation AS SELECT substring(describe_cohort('audited', $1) FROM '(?:These are|Ces étiquettes).*SHA-256');
SELECT count(record_verdict('check', work_id, 'no')) FROM (SELECT * FROM audit_queue LIMIT 39) AS all_but_one;
EXECUTE validation('en');
SELECT count(record_verdict('check', work_id, 'no')) FROM audit_queue;
EXECUTE validation('en');
EXECUTE validation('fr');
UPDATE metacan_store.cohorts SET saved_at = now() + interval '1 day' WHERE cohort = 'audited';
EXECUTE validation('en');
SELECT drop_cohort('audited');

-- The site's cohorts grow page by page, and count each work once.
\set meta '{"query_hash": "abc", "total": 3, "filters": {"q": "libre accès"}, "permalink": "/q/abc"}'
SELECT array_agg(id ORDER BY id) AS ids FROM real_works \gset
SELECT * FROM metacan_store.add_to_site_cohort(:'meta', (:'ids'::text[])[1:2], :'live');
UPDATE metacan_store.cohorts SET saved_at = '2026-03-01 12:00Z';
SELECT definition, citation FROM cohorts WHERE cohort = 'q/abc';
SELECT substring(describe_cohort('q/abc') FROM 'It was retrieved.*sample.');
SELECT * FROM metacan_store.add_to_site_cohort(:'meta', (:'ids'::text[])[2:3], :'live');
SELECT save_cohort('by hand', (:'ids'::text[])[1:3]);
SELECT count(DISTINCT fingerprint), max(citation) FROM cohorts WHERE cohort IN ('q/abc', 'by hand');

-- The same query in another release is another cohort.  A capped total says nothing, nor does a missing hash.
SELECT * FROM metacan_store.add_to_site_cohort(:'meta', ARRAY(SELECT work_id FROM predictions
                                                              WHERE model_version = 'v9' LIMIT 2), 'v9');
SELECT delete_works(:'ids'), ingest(jsonb_agg(record - 'prediction')) FROM real_works;
SELECT * FROM metacan_store.add_to_site_cohort('{"query_hash": "c", "total": 2, "total_is_capped": true}', :'ids', NULL);
SELECT * FROM metacan_store.add_to_site_cohort('{"total": 2}', :'ids', NULL);

-- A total counts however it is written, as it does for the warning of an incomplete export.
SELECT * FROM metacan_store.add_to_site_cohort('{"query_hash": "float", "cohort_total": 300.0}', :'ids', NULL);
SELECT drop_cohort('q/float');

-- A cohort that first came without predictions gains them.
SELECT ingest(jsonb_agg(record)) FROM real_works;
SELECT change, count(*) FROM verify_cohort('q/c') GROUP BY 1;
SELECT * FROM metacan_store.add_to_site_cohort('{"query_hash": "c", "cohort_total": 5}', :'ids', :'live');
SELECT model_version, fingerprint = :'saved' AS same_as_real FROM cohorts WHERE cohort = 'q/c';

-- An analyst saves cohorts and drops its own, a loader drops any, and a reader only reads.
CREATE ROLE regress_cohorts_reader;
CREATE ROLE regress_cohorts_analyst;
CREATE ROLE regress_cohorts_loader;
CALL grant_access('regress_cohorts_reader', 'reader');
CALL grant_access('regress_cohorts_analyst', 'analyst');
CALL grant_access('regress_cohorts_loader', 'loader');
SET ROLE regress_cohorts_analyst;
SELECT save_cohort('mine', :'ids'), save_cohort('mine too', :'ids');
SELECT saved_by FROM cohorts WHERE cohort = 'mine';
SELECT refusal(command) FROM unnest(ARRAY['SELECT drop_cohort(''real'')', 'SELECT drop_cohort(''mine'')',
                                          'SELECT ingest(''{"id": "W1"}'')', 'CALL refresh()']) AS command;
-- The right to read every table does not make an analyst a loader.
RESET ROLE;
GRANT pg_read_all_data TO regress_cohorts_analyst;
SET ROLE regress_cohorts_analyst;
SELECT refusal('SELECT drop_cohort(''real'')');
SET ROLE regress_cohorts_reader;
SELECT (SELECT count(*) FROM verify_cohort('real')) AS changed, length(describe_cohort('real')) > 0 AS described,
       (SELECT count(*) FROM cohort_agreement WHERE cohort = 'real') AS heads;
SELECT refusal(command) FROM unnest(ARRAY['SELECT drop_cohort(''real'')', 'SELECT save_cohort(''x'', ''{}'')']) AS command;
SET ROLE regress_cohorts_loader;
SELECT drop_cohort('mine too'), save_cohort('loaded', :'ids');
ROLLBACK;
