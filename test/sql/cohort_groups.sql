-- Cohorts with groups.
\i test/sql/include/begin.psql
CALL setup();
SELECT ingest(jsonb_agg(record)) FROM real_works;
SELECT array_agg(id ORDER BY id) AS ids FROM real_works \gset

-- The two arrays run side by side.  Names that all begin with a number are in the order of their numbers.
SELECT save_cohort('sizes', :'ids', groups => '{10 or more, 9, 0.5-8, 9, -1}');
SELECT work_id, group_name FROM cohort_works WHERE cohort = 'sizes' ORDER BY work_id;
SELECT save_cohort('names', :'ids', 'a note', groups => '{fr, en, 2005, en, "it''s, {odd}"}');
SELECT * FROM cohort_groups;

-- A work may come twice in one group, in any spelling.
SELECT save_cohort('twice', '{W2056717482, W2075582785, https://openalex.org/W2056717482}', groups => '{a, b, a}',
                   note => 'by name');
SELECT group_name, works FROM cohort_groups WHERE cohort = 'twice';

-- A third argument without a type is a note, and a cohort without groups has none.
SELECT save_cohort('plain', :'ids', 'a note'), save_cohort('no note', :'ids', NULL), save_cohort('two', :'ids');
PREPARE untyped AS SELECT save_cohort($1, $2, $3);
EXECUTE untyped('prepared', :'ids', 'bound');
SELECT cohort, note, (SELECT count(*) FROM cohort_groups AS g WHERE g.cohort = c.cohort) AS groups,
       (SELECT count(group_name) FROM cohort_works AS w WHERE w.cohort = c.cohort) AS grouped
FROM cohorts AS c ORDER BY cohort;

-- The fingerprint covers who is in which group, and not the order in which they were given.
SELECT save_cohort('reordered', array_agg(work_id ORDER BY work_id DESC),
                   groups => array_agg(group_name ORDER BY work_id DESC))
FROM cohort_works WHERE cohort = 'sizes';
SELECT save_cohort('swapped', :'ids', groups => '{9, 10 or more, 0.5-8, 9, -1}');
SELECT string_agg(cohort, ', ' ORDER BY cohort) AS alike FROM cohorts GROUP BY fingerprint ORDER BY 1;

-- What is refused says what would do, and leaves nothing behind.
SELECT refusal('SELECT save_cohort(''x'', %L, groups => %L)', ids, groups)
FROM (VALUES (:'ids', '{a, b}'), (:'ids', '{}'), (:'ids', '{a, b, NULL, " ", ""}'), (:'ids', '{a, a, a, a, a}'),
             (:'ids', '{a, a, a, a, ' || repeat('x', 501) || '}'),
             ('{W2056717482, W2075582785, https://openalex.org/W2056717482}', '{a, b, b}'),
             ('{W2056717482, W1}', '{a, b}')) AS v (ids, groups);
\set records `metacan-generate --works 51 --shape export`
SELECT ingest(:'records');
SELECT refusal('SELECT save_cohort(%L, %L, groups => %L)', 'of ' || size, ids[:size]::text, ids[:size]::text)
FROM (SELECT array_agg(work_id) FROM works) AS w (ids), unnest('{50, 51}'::int[]) AS size;
SELECT count(*) FROM cohorts WHERE cohort IN ('x', 'of 51');

-- A number may have separators of thousands, or a decimal comma.
SELECT group_name, position FROM metacan_store.ordered_groups(
    ARRAY['100-999', '1,000-9,999', '10 000+', U&'20\00A0000,5', '0,5-1', '2005,2006', '12 2020', '1,250.75']);

-- A list may come from a column with any collation.  Its DOIs are still found by the index.
SELECT refusal($$SELECT save_cohort('x', ARRAY['10.1002/cpe.3409', 'W1'] COLLATE "POSIX")$$);
SET LOCAL enable_seqscan = off;
SELECT plan_of('SELECT work_id FROM (VALUES (''a'' COLLATE "C"), (''b'')) AS v (item), '
               'metacan_store.works_named(item)') ~ 'works_doi' AS uses_index;
RESET enable_seqscan;

-- The paragraph quotes a statement so that it still selects the same works.
SELECT save_cohort('noted', array_agg(id)) FROM real_works -- all but one
WHERE id <> 'W2056717482';
SELECT substring(describe_cohort('noted') FROM 'FROM real_works.*W2056717482') AS quoted;

-- An analyst saves groups, and a reader sees them.
CREATE ROLE regress_groups_analyst;
CALL grant_access('regress_groups_analyst', 'analyst');
SET ROLE regress_groups_analyst;
SELECT save_cohort('mine', :'ids', groups => '{a, b, a, b, a}');
SELECT group_name, position, works FROM cohort_groups WHERE cohort = 'mine';
ROLLBACK;
