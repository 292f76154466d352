-- The rules of an audit's estimates, on given counts.  Each stratum (consensus, candidate only,
-- neither) is {works, yes, no, unresolved, split, pending}.
\pset null '-'
SET extra_float_digits = -11;
\set ECHO none
\i test/data/audit_counts.sql
\set ECHO all

-- No yes in "neither": 15901 * 0.8 + 58762 * 0.4 = 36226 works, but perhaps three times as many,
-- and recall is not 100%.
SELECT * FROM pg_temp.estimates('{{15901,160,40,0,0,0}, {58762,80,120,0,0,0}, {4224755,0,200,0,0,0}}');

-- Coding as many more as that note says gives the bound that it says.
SELECT measure, low
FROM pg_temp.estimates('{{15901,160,40,0,0,0}, {58762,80,120,0,0,0}, {4224755,0,800,0,0,0}}')
WHERE measure LIKE '%recall';

-- Strata taken whole leave no doubt, even about recall: 30 yeses of 100 works.
SELECT * FROM pg_temp.estimates('{{20,18,2,0,0,0}, {30,12,18,0,0,0}, {50,0,50,0,0,0}}');

-- Then only the unresolved and split widen an interval.  The total is 30 to 33, and consensus finds
-- 18 of 31 at worst and 20 of 32 at best.
SELECT measure, low, high
FROM pg_temp.estimates('{{20,18,0,1,1,0}, {30,11,19,0,0,0}, {50,1,48,1,0,0}}')
WHERE measure = 'total' OR measure LIKE 'consensus%';

-- Pending works change nothing but the note.  Unresolved and split ones leave the estimate alone,
-- and the interval covers their being all yes or all no.
WITH variants (name, counts) AS (VALUES
    ('plain',   '{{900,80,10,0,0,0},  {5000,30,60,0,0,0},  {90000,2,90,0,0,0}}'::bigint[]),
    ('pending', '{{900,80,10,0,0,10}, {5000,30,60,0,0,10}, {90000,2,90,0,0,8}}'),
    ('open',    '{{900,80,10,6,4,0},  {5000,30,60,10,0,0}, {90000,2,90,0,8,0}}'),
    ('all yes', '{{900,90,10,0,0,0},  {5000,40,60,0,0,0},  {90000,10,90,0,0,0}}'),
    ('all no',  '{{900,80,20,0,0,0},  {5000,30,70,0,0,0},  {90000,2,98,0,0,0}}')),
figures AS (SELECT name, e.* FROM variants, pg_temp.estimates(counts) AS e)
SELECT measure, (pending.low, pending.high) = (plain.low, plain.high) AS pending_same,
       plain.estimate = ALL (ARRAY[pending.estimate, open.estimate]) AS estimate_same,
       (SELECT open.low <= min(low) AND max(high) <= open.high FROM figures
        WHERE measure = open.measure) AS covers,
       pending.note, open.note
FROM figures AS plain JOIN figures AS pending USING (measure) JOIN figures AS open USING (measure)
WHERE (plain.name, pending.name, open.name) = ('plain', 'pending', 'open')
ORDER BY measure;

-- A stratum with no verdict gives NULL wherever it matters, and one verdict gives no se.
SELECT * FROM pg_temp.estimates('{{900,1,0,0,0,9}, {5000,0,0,2,0,8}, {90000,0,0,0,0,10}}');

-- A consensus that cannot exist has no recall.  One that merely never happened has a recall of 0.
SELECT assessable, measure, estimate, low, high, note
FROM unnest('{f,t}'::boolean[]) AS assessable,
     pg_temp.estimates('{{0,0,0,0,0,0}, {5000,30,70,0,0,0}, {90000,2,98,0,0,0}}', assessable)
WHERE measure LIKE 'consensus%';

-- With no yes anywhere, there is nothing to recall.
SELECT measure, estimate, low, high, note
FROM pg_temp.estimates('{{2,0,2,0,0,0}, {3,0,3,0,0,0}, {4,0,4,0,0,0}}') WHERE measure LIKE '%recall';

-- In every tiny audit, a figure is in order and in range, or else has a note.
WITH stratum (counts) AS (
    SELECT ARRAY[[works, yes, no, unresolved, 0, 0]]::bigint[]
    FROM (VALUES (0, 0, 0, 0), (1, 1, 0, 0), (2, 0, 1, 0), (2, 1, 0, 1), (3, 0, 3, 0), (3, 0, 0, 1),
                 (9, 2, 0, 0), (9, 1, 2, 1), (1000000000, 0, 2, 1), (1000000000, 99999, 1, 0))
         AS t (works, yes, no, unresolved))
SELECT count(*) AS figures,
       count(*) FILTER (WHERE 0 > low OR low > estimate OR estimate > high OR low > high
                           OR (high > 1 AND measure <> 'total') OR se NOT BETWEEN 0 AND 1e10
                           OR (num_nulls(estimate, se, low, high) > 0 AND note IS NULL)) AS wrong
FROM stratum AS a, stratum AS b, stratum AS c, pg_temp.estimates(a.counts || b.counts || c.counts);

-- Counts that no sample could have.
\set VERBOSITY terse
SELECT pg_temp.estimates('{}');
SELECT pg_temp.estimates('{{1,0,0,0,0,0}, {1,0,0,0,0,0}, {1,0,0,0,0,NULL}}');
SELECT pg_temp.estimates('{{1,0,0,0,0,0}, {1,1,1,0,0,0}, {1,0,0,0,0,0}}');
SELECT pg_temp.estimates('{{1,-1,0,0,0,0}, {1,0,0,0,0,0}, {1,0,0,0,0,0}}');
SELECT pg_temp.estimates('{{1,0,0,0,0,0}, {1,0,0,0,0,0}, {1000000001,0,0,0,0,0}}');
