-- The strongest conflict in work_predictions, and the planner's estimates of its boolean columns.
\i test/sql/include/begin.psql
CALL setup();
\set records `metacan-generate --works 3000 --shape export`
SELECT ingest(:'records');
ANALYZE metacan_store.works, metacan_store.predictions, metacan_store.releases;

-- A ranked work has the columns of its row in the ranking.  Any other has no conflict to explain.
SELECT r.work_id IS NOT NULL AS is_ranked,
       bool_and((p.top_head, p.top_codex, p.top_gemma, p.explanation) IS NOT DISTINCT FROM
                (r.top_head, r.codex, r.gemma, coalesce(r.explanation, ''))) AS same
FROM work_predictions AS p LEFT JOIN disagreement_ranking AS r USING (work_id)
GROUP BY 1 ORDER BY 1;

-- ANALYZE has read every row, so however a filter is spelt, the estimate is the true count.
CREATE FUNCTION rows_of(condition text, OUT estimated numeric, OUT actual numeric)
LANGUAGE plpgsql AS $$
BEGIN
    estimated := plan_of('SELECT FROM work_predictions WHERE ' || condition)::json #>> '{0, Plan, Plan Rows}';
    EXECUTE 'SELECT count(*) FROM work_predictions WHERE ' || condition INTO actual;
END
$$;
SELECT name, min(actual) BETWEEN 1 AND 500 AS is_rare, max(abs(estimated - actual)) <= 1 AS is_right
FROM unnest('{about_ca_system_candidate, about_ca_system_consensus, about_ca_topic_candidate,
              about_ca_topic_consensus, is_uncovered}'::text[]) AS name,
     unnest('{%s, NOT %s, %s = true, %s IS TRUE, %s IS FALSE, %s IN (true)}'::text[]) AS spelling,
     rows_of(format(spelling, name))
GROUP BY name ORDER BY name COLLATE "C";

-- A key that is not a constant, or not a boolean key, is planned without an estimate.
SELECT count(plan_of(format('SELECT FROM metacan_store.predictions
                             WHERE metacan_internal.boolean_field(prediction, %s)', key))) AS plans
FROM unnest(ARRAY['field', '''genre_codex''', '''no such key''']) AS key;
ROLLBACK;
