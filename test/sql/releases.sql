-- The policies of releases: built in, unknown and registered.  None of this needs the store.
\i test/sql/include/begin.psql

-- Four releases are built in, with a row for each head.
SELECT model_version, rule, count(*) AS heads, count(*) FILTER (WHERE assessable) AS assessable,
       count(codex_threshold) AS codex, count(gemma_threshold) AS gemma
FROM releases WHERE is_built_in GROUP BY 1, 2 ORDER BY 1;

-- Their thresholds are the publisher's, as float32.
\set published `cat test/data/releases.json`
SELECT count(*) AS heads,
       bool_and(rule = definition ->> 'rule'
                AND codex_threshold IS NOT DISTINCT FROM (definition -> 'codex' ->> head)::real
                AND gemma_threshold IS NOT DISTINCT FROM (definition -> 'gemma' ->> head)::real)
           AS as_published
FROM jsonb_array_elements(:'published') AS definition
JOIN releases ON model_version = definition ->> 'model_version';

-- An unknown release decodes, and shows what is stored: a consensus, and the labels.
CREATE TABLE next_work AS
SELECT blob_with('{"model_version": "v4", "candidate_categories": ["metaresearch", "sts"],
                   "consensus_categories": ["sts"]}')::prediction AS p;
SELECT v.* FROM next_work, votes(p) AS v WHERE head IN ('metaresearch', 'sts', 'open_science', 'genre');
SELECT (~> p).model_version, conflicts(p), conflict_score(p), metacan.explain(p) FROM next_work;

-- Registering it takes effect at once.  That holds too in PL/pgSQL, which keeps a function's cache
-- for the whole transaction, and when the registration is rolled back.
\set v4 '{"model_version": "v4", "rule": "hybrid", "codex": {"metaresearch": 0.5, "sts": 0.25}}'
CREATE FUNCTION cached_conflicts(p prediction) RETURNS integer LANGUAGE plpgsql
    AS 'BEGIN RETURN conflicts(p); END';
SELECT cached_conflicts(p) FROM next_work;
SAVEPOINT unregistered;
SELECT register_release(:'v4');
SELECT cached_conflicts(p) FROM next_work;
ROLLBACK TO unregistered;
SELECT cached_conflicts(p) FROM next_work;

SELECT register_release(:'v4');
SELECT * FROM releases WHERE model_version = 'v4' AND head IN ('sts', 'open_science', 'genre');
SELECT v.head, v.codex, v.gemma, v.outcome FROM next_work, votes(p) AS v
WHERE head IN ('metaresearch', 'sts', 'open_science');

-- A known release may be registered again as it is, but cannot be redefined.
SELECT count(register_release(definition))
FROM jsonb_array_elements(:'published'::jsonb || :'v4') AS definition;
SELECT count(*) AS registered FROM metacan_internal.registered_releases;
SELECT refusal('SELECT register_release(%L)', jsonb_set(definition, '{codex, metaresearch}', '0.3')::text)
FROM (VALUES (:'published'::jsonb -> 3), (:'v4')) AS v (definition);

-- A definition is checked.
SELECT refusal('SELECT register_release(%L)',
               jsonb_strip_nulls(:'v4'::jsonb || '{"model_version": "v5"}' || change)::text)
FROM jsonb_array_elements('[
    {"model_version": null}, {"model_version": 5}, {"rule": null}, {"rule": "vote"}, {"opus": {}},
    {"codex": null}, {"codex": [0.5]}, {"codex": {"metaresarch": 0.5}}, {"codex": {"genre": 0.5}},
    {"codex": {"sts": 0}}, {"codex": {"sts": 1}}, {"codex": {"sts": "0.5"}},
    {"gemma": {"sts": 0.5}}, {"rule": "quota"}, {"rule": "scores"}]') AS change;
SELECT refusal('SELECT register_release(%L)', :'published');

-- Under a new name, each published policy gives the votes that it gives under its own.
\i test/sql/include/synthetic.psql
SELECT count(register_release(definition || jsonb_build_object(
           'model_version', 'copy of ' || (definition ->> 'model_version'))))
FROM jsonb_array_elements(:'published') AS definition;
CREATE TABLE renamed AS
SELECT p, (blob || jsonb_build_object('model_version', 'copy of ' || release))::prediction AS copy
FROM synthetic;
CREATE VIEW same_votes AS
SELECT count(*) FROM renamed
WHERE metacan.explain(copy) = metacan.explain(p) AND conflict_score(copy) = conflict_score(p);
TABLE same_votes;

-- Parallel workers see the registration too, though it is not yet committed.
SET LOCAL parallel_setup_cost = 0;
SET LOCAL min_parallel_table_scan_size = 0;
SET LOCAL parallel_leader_participation = off;
SELECT *, plan_of('TABLE same_votes') LIKE '%Gather%' AS in_parallel FROM same_votes;

-- The policies are read once a query, and not at all for a release that is built in.
SET LOCAL max_parallel_workers_per_gather = 0;
CREATE FUNCTION reads_by(query text) RETURNS bigint LANGUAGE plpgsql AS $$
DECLARE
    registry CONSTANT regclass := 'metacan_internal.registered_releases';
    before CONSTANT bigint := pg_stat_get_xact_numscans(registry);
BEGIN
    EXECUTE query;
    RETURN pg_stat_get_xact_numscans(registry) - before;
END
$$;
SELECT reads_by('SELECT sum(conflicts(copy)) FROM renamed') AS conflicts,
       reads_by('SELECT count(*) FROM renamed, votes(copy)') AS votes,
       reads_by('SELECT sum(conflicts(p)) FROM renamed') AS built_in;

-- Any role may use a registered policy, but not add one.
CREATE ROLE regress_metacan_analyst;
GRANT SELECT ON next_work TO regress_metacan_analyst;
SET LOCAL ROLE regress_metacan_analyst;
SELECT conflicts(p), (SELECT count(DISTINCT model_version) FROM releases) AS releases FROM next_work;
SELECT refusal('SELECT register_release(%L)', :'v4');

ROLLBACK;

-- With no other writer about, it works at any isolation level.
BEGIN ISOLATION LEVEL REPEATABLE READ;
SELECT metacan.register_release(:'v4');
ROLLBACK;
