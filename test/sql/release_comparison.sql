-- compare_releases() and release_changes().
\set SHOW_CONTEXT never
\set v2 metacan-v2-encoder-7f4a90baae60
\set quota metacan-v2-encoder-7f4a90baae60+policy-8ed616afcb56
\set v3 metacan-v3-hybrid-931329e0061c
\set home :DBNAME
CREATE DATABASE regress_release_comparison TEMPLATE :"home";
\connect regress_release_comparison
SET jit = off;
CALL metacan.setup();

-- First, works made to order from a real record, one for each kind of change.
\set real `cat test/data/works/W2056717482.json`
CREATE TEMP TABLE model AS SELECT :'real'::jsonb -> 'prediction' AS blob;
-- A patch changes the decisions and not the scores, of which ingest() would warn.
CREATE FUNCTION pg_temp.put(id text, release text, patch jsonb) RETURNS bigint LANGUAGE sql
SET client_min_messages = error
RETURN (SELECT metacan.ingest(jsonb_build_object(
                   'id', id, 'title', 'work ' || id,
                   'prediction', blob || patch || jsonb_build_object('model_version', release)))
        FROM model);
\set both '{"candidate_categories": ["metaresearch"], "consensus_categories": ["metaresearch"]}'
\set both_sts '{"candidate_categories": ["sts"], "consensus_categories": ["sts"]}'
\set sts '{"candidate_categories": ["sts"]}'
\set codex_sts '{"candidate_categories": ["sts"], "category_scores_codex": [0, 0, 0, 0, 0.9, 0, 0, 0, 0]}'
\set uncovered '{"threshold_uncertainty_score": 0}'
\set review '{"genre_codex": "review", "genre_gemma": "review", "genre_candidate": "review", "genre_consensus": "review"}'

SELECT sum(pg_temp.put(id, release, patch::jsonb))
FROM (VALUES
    ('W1', NULL, :'both'),          -- only in the new release
    ('W2', :'both', NULL),          -- only in the old
    ('W3', '{}', :'both'),          -- both teachers changed their minds
    ('W4', :'both', '{}'),
    ('W5', :'both_sts', :'sts'),    -- Gemma still says yes, but Codex no longer decides sts
    ('W6', :'codex_sts', '{}'),     -- Codex alone had said yes
    ('W7', :'sts', '{}'),           -- Gemma alone had, and now says no
    ('W8', :'both', :'uncovered'),  -- Codex abstains on this work, and Gemma now says no
    ('W9', '{}', :'review')
) AS works (id, before, after),
LATERAL (VALUES (:'v2', before), (:'v3', after)) AS sides (release, patch)
WHERE patch IS NOT NULL;

SELECT work_id, head, level, change, old_label, new_label, title
FROM metacan.release_changes(:'v2', :'v3') WHERE head <> 'study_design' ORDER BY 1, 2, 3;

-- A head that became unassessable has lost nothing, and its new count is NULL, not 0.
SELECT head, level, old_works, new_works, added, removed, gained, lost, changed, left_by_rule, new_assessable
FROM metacan.compare_releases(:'v2', :'v3') WHERE head IN ('metaresearch', 'sts', 'genre');
SELECT head, level, note
FROM metacan.compare_releases(:'v2', :'v3') WHERE head IN ('metaresearch', 'sts');

-- The quota rule assigns insufficient_payload to some uncovered works: no teacher gave it.
SELECT pg_temp.put('W7', :'quota', :'uncovered'::jsonb
    || '{"candidate_categories": ["insufficient_payload"], "consensus_categories": ["insufficient_payload"]}');
SELECT head, level, change, old_label, new_label
FROM metacan.release_changes(:'v2', :'quota') WHERE work_id = 'W7';
SELECT metacan.delete_works(array_agg(work_id)) FROM metacan.works;

-- With no works, every count is 0.
SELECT count(*), sum(old_works + added + removed + gained + lost) FROM metacan.compare_releases(:'v2', :'v3');

-- Now synthetic works in overlapping ranges: all three rules, and an unknown release.
\set records `metacan-generate --works 700 --shape export --release v2`
SELECT metacan.ingest(:'records');
\set records `metacan-generate --works 700 --first 100 --shape export --release quota`
SELECT metacan.ingest(:'records');
\set records `metacan-generate --works 700 --first 200 --shape export`
SELECT metacan.ingest(:'records');
\set records `metacan-generate --works 700 --first 50 --seed 2 --shape export --model-version next`
SELECT metacan.ingest(:'records');

-- The labels that each work holds, read from its JSON.
CREATE TEMP TABLE held AS
SELECT model_version, work_id, head, level, label
FROM (SELECT *, prediction::jsonb AS blob FROM metacan.predictions OFFSET 0) AS p,
     (SELECT DISTINCT head FROM metacan.labels) AS heads,
     unnest('{candidate, consensus}'::text[]) AS level,
     coalesce(nullif(blob ->> (head || '_' || level), 'false'),
              CASE WHEN blob -> (level || '_categories') ? head THEN 'true' END) AS label
WHERE label IS NOT NULL;
ANALYZE held;

CREATE FUNCTION pg_temp.check_pair(o text, n text, OUT counts_right bigint, OUT lists_right bigint,
                                   OUT mirrored bigint, OUT by_rule boolean) AS $$
WITH expected AS (
    SELECT head, level, count(a.label) AS old_works, count(b.label) AS new_works,
           count(*) FILTER (WHERE work_id NOT IN (SELECT work_id FROM metacan.predictions
                                                  WHERE model_version = o)) AS added,
           count(*) FILTER (WHERE work_id NOT IN (SELECT work_id FROM metacan.predictions
                                                  WHERE model_version = n)) AS removed,
           count(*) FILTER (WHERE a.label IS NULL) AS came, count(*) FILTER (WHERE b.label IS NULL) AS went,
           count(*) FILTER (WHERE a.label <> b.label) AS changed
    FROM (SELECT * FROM held WHERE model_version = o) AS a
    FULL JOIN (SELECT * FROM held WHERE model_version = n) AS b USING (work_id, head, level)
    GROUP BY 1, 2),
listed AS (
    SELECT head, level, jsonb_object_agg(change, works) AS changes
    FROM (SELECT head, level, change, count(*) AS works FROM metacan.release_changes(o, n)
          GROUP BY 1, 2, 3) AS counted
    GROUP BY 1, 2)
SELECT count(*) FILTER (WHERE
           ARRAY[coalesce(c.old_works, 0), coalesce(c.new_works, 0), c.added, c.removed, c.changed,
                 c.added + c.gained + c.entered_by_rule, c.removed + c.lost + c.left_by_rule]
           = array_replace(ARRAY[e.old_works, e.new_works, e.added, e.removed, e.changed, came, went],
                           NULL, 0)),
       count(*) FILTER (WHERE coalesce(changes, '{}') = jsonb_strip_nulls(jsonb_build_object(
           'added', nullif(c.added, 0), 'removed', nullif(c.removed, 0), 'gained', nullif(c.gained, 0),
           'lost', nullif(c.lost, 0), 'changed', nullif(c.changed, 0),
           'entered_by_rule', nullif(c.entered_by_rule, 0), 'left_by_rule', nullif(c.left_by_rule, 0)))),
       count(*) FILTER (WHERE (c.added, c.gained, c.entered_by_rule) = (m.removed, m.lost, m.left_by_rule)),
       sum(c.entered_by_rule + c.left_by_rule) > 0
FROM metacan.compare_releases(o, n) AS c
JOIN metacan.compare_releases(n, o) AS m USING (head, level)
LEFT JOIN expected AS e USING (head, level) LEFT JOIN listed USING (head, level)
$$ LANGUAGE sql;

-- All 28 rows (14 heads, 2 levels) match plain SQL, the list of works, and the reverse comparison.
SELECT pair, checked.*
FROM (VALUES ('scores to quota', :'v2', :'quota'), ('scores to hybrid', :'v2', :'v3'),
             ('hybrid to quota', :'v3', :'quota'), ('scores to unknown', :'v2', 'next'),
             ('hybrid to itself', :'v3', :'v3')) AS pairs (pair, o, n),
     pg_temp.check_pair(o, n) AS checked;

-- None of the seven heads that Codex gave up loses a consensus.
SELECT count(*), sum(lost) AS lost, sum(left_by_rule) > 0 AS left_by_rule, count(new_works) AS counted
FROM metacan.compare_releases(:'v2', :'v3') WHERE NOT new_assessable;

-- An unknown release is compared, with a warning on every row.
SELECT DISTINCT new_assessable, note FROM metacan.compare_releases(:'v2', 'next');

-- One head gives the same works as a filter does.
SELECT array_agg(c ORDER BY c) = ARRAY(SELECT a FROM metacan.release_changes(:'v2', :'v3') AS a
                                       WHERE head = 'genre' ORDER BY a) AS same
FROM metacan.release_changes(:'v2', :'v3', only_head => 'genre') AS c;

SELECT * FROM metacan.compare_releases(:'v2', 'v9');
SELECT * FROM metacan.release_changes('v9', :'v2');
SELECT * FROM metacan.release_changes(:'v2', :'v3', 'genres');

\connect :home
DROP DATABASE regress_release_comparison;
