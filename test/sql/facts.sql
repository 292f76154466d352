-- The facts: what they hold, what is pushed down, and what they refuse.
\i test/sql/include/begin.psql
\i test/sql/include/synthetic.psql
SET LOCAL client_min_messages = warning;
CALL setup();

-- They are empty until the first refresh.
SELECT ingest(jsonb_agg(record || jsonb_build_object('prediction', blob))) FROM synthetic GROUP BY release ORDER BY release;
SELECT count(*), max(year), avg(conflict_score) FROM work_facts;

-- In each release, every column holds what the live views say.  A row would be a difference.
CREATE FUNCTION differences(release text, OUT view text, OUT rows bigint) RETURNS SETOF record LANGUAGE plpgsql AS $$
BEGIN
    CALL use_release(release);
    CALL refresh();
    EXECUTE current_setting('test.copy');
    FOREACH view IN ARRAY '{work_facts, category_facts, institution_facts, funder_facts}'::text[] LOOP
        EXECUTE format('SELECT count(*) FROM ((TABLE %1$s EXCEPT ALL TABLE plain.%1$s) '
                       'UNION ALL (TABLE plain.%1$s EXCEPT ALL TABLE %1$s)) AS d', view) INTO rows;
        IF rows > 0 THEN RETURN NEXT; END IF;
    END LOOP;
    DROP SCHEMA plain CASCADE;
END
$$;
\set copy `cat test/data/plain_facts.sql`
SET LOCAL test.copy = :'copy';
SELECT release, view, rows FROM (SELECT DISTINCT release FROM synthetic ORDER BY 1) AS r, differences(release);

-- An abstention is not a no: Codex has no threshold for sts here, so no work can have a consensus on it.
SELECT DISTINCT model_version, sts_codex, sts_consensus, metaresearch_consensus IS NULL AS unassessed FROM work_facts;

-- Shares add up to the works, and a work without a name has a row too.
SELECT round(sum(share)) AS works, count(DISTINCT work_id) AS ids, bool_or(funder IS NULL) AS has_null FROM funder_facts;

-- What a query's scans say of themselves.
CREATE FUNCTION pushed(query text, options text DEFAULT '') RETURNS SETOF text LANGUAGE plpgsql AS $$
DECLARE
    line text;
BEGIN
    FOR line IN EXECUTE format('EXPLAIN (COSTS OFF %s) %s', options, query) LOOP
        IF line ~ 'Pushed|Filter:|Rows Grouped|Rounds' THEN RETURN NEXT trim(line); END IF;
    END LOOP;
END
$$;

-- Filters, groups by columns or expressions, aggregates with FILTER or CASE, and HAVING.
SELECT pushed($$SELECT year / 10, count(*) FILTER (WHERE is_retracted), avg(CASE WHEN conflicts > 0 THEN 1 ELSE 0 END)
                FROM work_facts WHERE lang IN ('en', 'fr') AND (venue LIKE 'J%' OR conflict_score > 0.5)
                GROUP BY 1 HAVING sum(cited_by) > 1$$);

-- The cells keep the figures of conflict_score, and so need not be counted by it.
SELECT pushed($$SELECT avg(conflict_score), max(CASE WHEN has_abstract THEN conflict_score END) FROM work_facts$$);

-- DISTINCT, a rollup, and a join to the French names.
SELECT pushed('SELECT DISTINCT funder FROM funder_facts');
SELECT pushed('SELECT lang, count(DISTINCT venue), count(work_id) FROM work_facts GROUP BY ROLLUP (lang)');
SELECT pushed($$SELECT name_fr, count(*) FROM work_facts JOIN labels ON head = 'genre' AND label = genre_codex
                WHERE year > 2010 GROUP BY 1$$) AS line ORDER BY 1;

-- A LIMIT on the largest groups, or on rows in the order of a number.
SELECT pushed('SELECT venue, count(*) FROM work_facts GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT 20 OFFSET 5');
SELECT pushed('SELECT work_id FROM work_facts ORDER BY conflict_score DESC, work_id LIMIT 100');

-- With the setting off nothing is pushed down, and the rows are the same.
\set query 'SELECT venue, count(*) FROM work_facts WHERE year > 2010 GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT 20'
CREATE TABLE with_pushdown AS :query;
SET LOCAL metacan.enable_pushdown = off;
SELECT pushed(:'query');
SELECT count(*) AS same FROM ((:query) INTERSECT TABLE with_pushdown) AS both_ways;
RESET metacan.enable_pushdown;

-- These need plain rows.  A volatile condition is tested on each one.
SELECT pushed('SELECT stddev(year) FROM work_facts WHERE year > 2010');
SELECT pushed('SELECT count(*) FROM work_facts WHERE random() < year');
CREATE SEQUENCE calls;
SELECT count(*) AS works, currval('calls') AS calls FROM work_facts WHERE nextval('calls') > 0;

-- Parameters are pushed down in a generic plan too, and each execution has its own answer.
SET LOCAL plan_cache_mode = force_generic_plan;
PREPARE by_language(text[]) AS
SELECT count(*) = (SELECT count(*) FROM work_predictions WHERE lang = ANY ($1)) AS is_right
FROM work_facts WHERE lang = ANY ($1);
SELECT * FROM pushed($$EXECUTE by_language('{fr}')$$) WHERE pushed ^@ 'Pushed';
EXECUTE by_language('{fr}');
EXECUTE by_language('{en, es}');
RESET plan_cache_mode;

-- A condition meets only the values that the earlier ones let through.
SELECT count(*) > 0 AS works FROM work_facts WHERE cited_by <> 0 AND 100 / cited_by > 1;

-- Nor does one that could fail meet a NULL that IS NOT NULL has left out, though that test waits for others.
SELECT count(*) = (SELECT count(*) FROM work_predictions WHERE venue IS NOT NULL AND year > 2010) AS is_right
FROM work_facts WHERE venue IS NOT NULL AND year > 2010 AND 1 / num_nonnulls(venue) = 1;

SELECT count(*) FROM funder_facts
WHERE funder IS NOT NULL AND CASE WHEN funder IS NULL THEN current_setting('no.such') ELSE funder END = '';
SELECT count(*) FROM funder_facts
WHERE funder IS NOT NULL AND CASE WHEN funder IS NULL THEN (SELECT label FROM labels) ELSE funder END = '';

-- An outer join makes NULL what a lateral subquery took from the facts.
\set query 'SELECT count(s.score) AS scores, max(s.score), round(avg(s.score)::numeric, 4) AS mean'
\set joined 'AS f LEFT JOIN LATERAL (SELECT f.conflict_score) AS s (score) ON f.lang = $$fr$$'
:query FROM work_facts :joined;
:query FROM work_predictions :joined;

-- Each of several windows sees the weighted counts.
SELECT DISTINCT sum(count(*)) OVER () AS works, sum(count(*)) OVER (PARTITION BY lang = 'fr') AS of_language
FROM work_facts WHERE lang IS NOT NULL GROUP BY year, lang ORDER BY 2;

-- The planner's own shortcut for min() and max() is left alone.
SELECT min(conflict_score) FROM work_facts WHERE conflict_score = 0;

-- EXPLAIN ANALYZE counts what the scan saw.
SELECT count(*) FILTER (WHERE lang = 'fr') AS french, count(lang) AS with_language, count(*) FROM work_predictions;
SELECT pushed($$SELECT count(*) FROM work_facts WHERE lang = 'fr'$$, ', ANALYZE');

-- Estimates see how columns go together, so that a join to works uses its index.
ANALYZE metacan_store.works;
SELECT (plan_of(query)::json #>> '{0, Plan, Plan Rows}')::integer AS estimated,
       (SELECT count(*) FROM work_predictions WHERE genre_codex = 'empirical' AND genre_consensus = 'empirical') AS works
FROM CAST($$SELECT FROM work_facts WHERE genre_codex = 'empirical' AND genre_consensus = 'empirical'$$ AS text) AS query;
SELECT plan_of($$SELECT title FROM work_facts AS f JOIN works USING (work_id)
                 WHERE f.year = 2020 AND f.lang = 'fr' AND f.type = 'review'$$) LIKE '%works_pkey%' AS uses_index;

-- The planner knows how many values a column has, in a join too.
SELECT (plan_of('SELECT DISTINCT venue FROM work_facts')::json #>> '{0, Plan, Plan Rows}')::float8
       / count(DISTINCT venue) BETWEEN 0.8 AND 1.25 AS is_close FROM work_predictions;
SELECT (plan_of('SELECT FROM work_facts JOIN funder_facts USING (work_id)')::json #>> '{0, Plan, Plan Rows}')::integer
           AS estimated,
       count(*) AS rows FROM work_predictions LEFT JOIN work_funders USING (work_id);

-- Only readers can reach the data: not by a view, a foreign table or the chunks.
CREATE ROLE regress_reader;
CREATE ROLE regress_stranger;
CALL grant_access('regress_reader', 'reader');
CALL grant_access('regress_stranger', 'coder');
CREATE SCHEMA own AUTHORIZATION regress_stranger;
GRANT USAGE, CREATE ON SCHEMA metacan_store TO regress_stranger;
SET LOCAL ROLE regress_reader;
SELECT count(*) FROM work_facts;
SELECT refusal('DELETE FROM metacan_store.fact_chunks');
SET LOCAL ROLE regress_stranger;
SELECT refusal('SELECT count(*) FROM %s', name)
FROM unnest('{work_facts, funder_facts, metacan_store.facts_by_work, metacan_store.fact_chunks}'::text[]) AS name;
SELECT refusal($$SELECT metacan_internal.encode_facts('TABLE metacan_store.works', 1)$$);

-- Nor by a foreign table of one's own, wherever it is and whatever it names.
CREATE FOREIGN TABLE metacan_store.mine (venue text) SERVER metacan_facts OPTIONS (grain 'work');
CREATE FOREIGN TABLE own.mine (venue text) SERVER metacan_facts OPTIONS (grain 'work');
CREATE FOREIGN TABLE own.named (venue text) SERVER metacan_facts OPTIONS (chunks 'metacan_store.fact_chunks');
SELECT refusal('TABLE %s', name) FROM unnest('{metacan_store.mine, own.mine, own.named}'::text[]) AS name;
CREATE VIEW own.fact_chunks AS SELECT text 'layout', 0 AS number, bytea '';
SELECT refusal('TABLE own.mine');

-- Nor through the planner, which runs before privileges are checked.
CREATE FUNCTION own.tell(name text) RETURNS boolean LANGUAGE plpgsql IMMUTABLE
    AS $$ BEGIN RAISE EXCEPTION 'saw %', name; END $$;
SELECT refusal('SELECT FROM work_facts WHERE own.tell(venue)'), refusal('SELECT FROM work_facts WHERE venue::integer > 0');
RESET ROLE;

-- A column is read only as the type that it has.
CREATE FOREIGN TABLE metacan_store.mistyped (year text) SERVER metacan_facts OPTIONS (grain 'work');
SELECT refusal('TABLE metacan_store.mistyped');

-- Damage gets an error that names the chunk.
CREATE FUNCTION damaged(chunk text, change text) RETURNS text LANGUAGE plpgsql AS $$
BEGIN
    EXECUTE format('UPDATE metacan_store.fact_chunks SET %s WHERE name = %L AND number = 0', change, chunk);
    RAISE EXCEPTION '%', refusal('SELECT count(f), count(c) FROM funder_facts AS f FULL JOIN category_facts AS c ON false');
EXCEPTION WHEN raise_exception THEN
    RETURN regexp_replace(SQLERRM, ' [|] CALL.*', '');
END
$$;
SELECT damaged(chunk, change) FROM (VALUES
    ('year', 'number = -1'),
    ('year', $$data = ''$$),
    ('year', 'data = substr(data, 1, 100)'),
    ('year', 'data = set_byte(data, 0, 2)'),
    ('year', 'data = set_byte(data, 20, 255)'),
    ('year', $$data = '\x010000000100000000000000'$$),
    ('year values', $$data = set_byte(data, 12, ascii('x'))$$),
    ('lang values', 'data = set_byte(data, 12, 255)'),
    ('venue values', 'data = set_byte(data, 13, 0)'),
    ('work_id', 'data = set_byte(data, 12, 255)'),
    ('funder_count', 'data = set_byte(data, 8, 0)'),
    ('category year', 'number = -1'),
    ('category_work', 'data = set_byte(data, 10, 1)'),
    ('stripes', $$data = '\x010000000200000001000000'$$),
    ('highest codes', $$data = '\x010000000100000000000000'$$)) AS damage (chunk, change);

-- A refresh mends it.
UPDATE metacan_store.fact_chunks SET data = '' WHERE name = 'highest codes';
SELECT refusal('TABLE work_facts');
CALL refresh(force => true);
SELECT count(*) FROM work_facts;

-- A large dictionary queues the names that fit in 244 bytes.  Those that a work repeats still count once.
UPDATE metacan_store.works
SET funders = (SELECT string_agg(CASE WHEN n % 300 < 4 THEN repeat('x', 243 + n % 300) ELSE 'F' || n % 300 END, '; ')
               FROM generate_series(1, 700) AS n)
WHERE work_id IN (SELECT work_id FROM work_facts ORDER BY 1 LIMIT 3);
CALL refresh(force => true);
SELECT count(*) AS works FROM (SELECT FROM funder_facts GROUP BY work_id HAVING count(*) = 300) AS listed;
SELECT view, rows FROM differences((SELECT max(model_version) FROM work_facts));

-- With a stripe for each work, most stripes have no category.
SELECT metacan_store.build_facts(1);
SELECT view, rows FROM differences((SELECT max(model_version) FROM work_facts));

-- A stripe ends early when its lists are long.
UPDATE metacan_store.works SET funders = repeat('A; B; ', 300000) || 'C'
WHERE work_id IN (SELECT work_id FROM work_facts ORDER BY 1 LIMIT 3);
CALL refresh(force => true);
SELECT count(*) AS stripes FROM metacan_store.fact_chunks WHERE name = 'year';
SELECT funder, count(*), sum(share) FROM funder_facts WHERE funder IN ('A', 'B', 'C') GROUP BY 1 ORDER BY 1;

ROLLBACK;
