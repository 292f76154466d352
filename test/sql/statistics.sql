-- agreement() and reliability(): published values, undefined figures, bad input and plans.
\pset null '-'
SET extra_float_digits = -9;

-- Gwet, Handbook of Inter-Rater Reliability (2014), as printed by his R package irrCAC: observed
-- 0.89, kappa 0.7964094 (se 0.05891072), AC1 0.8493305 (se 0.04321747), alpha 0.7972585, and
-- Scott's pi, which is Fleiss' kappa for two raters, 0.7962397.
CREATE TEMP TABLE gwet (a, b, n) AS
    VALUES ('1', '1', 13), ('2', '2', 20), ('2', '3', 7), ('3', '2', 4), ('3', '3', 56);
SELECT (r).n, (r).observed, (r).kappa, (r).kappa_se, (r).ac1, (r).ac1_se, (r).jaccard, (r).note
FROM (SELECT metacan.agreement(a, b, n) FROM gwet) AS s (r);
SELECT (metacan.reliability(ARRAY[a, b])).* FROM gwet, generate_series(1, n);

-- A count stands for that many rows, and may be a sum.
SELECT (SELECT metacan.agreement(a, b) FROM gwet, generate_series(1, n)) =
       (SELECT metacan.agreement(a, b, total)
        FROM (SELECT a, b, sum(n::bigint) AS total FROM gwet GROUP BY a, b) AS s) AS same;

-- SAS, as recorded in statsmodels' tests: kappa 0.4842, interval 0.2137 to 0.7547, and se 0.1380,
-- not the 0.1484 that holds only if kappa is 0.  Rater b never uses class 1.
SELECT (r).kappa, (r).kappa_se, (r).kappa_low, (r).kappa_high
FROM (SELECT metacan.agreement(a, b, n)
      FROM (VALUES ('1', '2', 4), ('1', '3', 1), ('2', '2', 8), ('3', '2', 1), ('3', '3', 5))
           AS sas (a, b, n)) AS s (r);

-- Fleiss, Psychological Bulletin 76 (1971), six diagnoses a patient: observed 0.5556, kappa 0.4302445.
SELECT (r).units, (r).observed, (r).fleiss_kappa
FROM (SELECT metacan.reliability(string_to_array(unit, NULL))
      FROM regexp_split_to_table(
          '444444 222555 233335 555555 222444 113333 333355 113334 114444 555555
           144444 124444 222333 144444 224445 333335 111455 111112 224444 133555
           555555 244444 224555 114444 144445 222224 111155 224444 133333 555555', '\s+') AS unit
     ) AS s (r);

-- Krippendorff, Computing Krippendorff's Alpha-Reliability (2011), with missing ratings: alpha
-- 0.74342.  irrCAC adds observed 0.8181818, Fleiss' kappa 0.76117 and AC1 0.77544.
SELECT (metacan.reliability(string_to_array(unit, NULL, '.'))).*
FROM string_to_table('11.1 2232 3333 3333 2222 1234 4444 1121 2222 .555 ..11 ..3.', ' ') AS unit;

-- Booleans add agreement on true alone: 20/35 and 40/55.  By chance they would agree on half, and
-- these margins allow 45 of 50, so kappa is 0.4 of a possible 0.8.
SELECT (r).kappa, (r).kappa_max, (r).jaccard, (r).positive_agreement
FROM (SELECT metacan.agreement(a, b, n)
      FROM (VALUES (true, true, 20), (true, false, 5), (false, true, 10), (false, false, 15))
           AS t (a, b, n)) AS s (r);

-- Only AC1 depends on classes.  The shares are 0.13, 0.255 and 0.615, so with five classes chance
-- agreement is 0.53985 / 4 and AC1 is 0.872838.
SELECT classes, (r).kappa, (r).ac1, (r).note
FROM (SELECT classes, metacan.agreement(a, b, n, classes)
      FROM gwet, unnest('{2, 3, 5, NULL}'::int[]) AS classes GROUP BY classes) AS s (classes, r)
ORDER BY classes;

-- A row with a NULL, or a count of 0, is skipped: its labels do not become classes.
SELECT metacan.agreement(a, b, n) = (SELECT metacan.agreement(a, b, n) FROM gwet) AS same
FROM (TABLE gwet UNION ALL
      VALUES ('x', NULL, 1), (NULL, 'y', 1), ('x', 'y', NULL), ('x', 'y', 0)) AS t;

-- An undefined figure is NULL, and the note says why.
SELECT name, (r).n, (r).observed, (r).kappa, (r).ac1, (r).jaccard, (r).note
FROM (VALUES
    ('no row', (SELECT metacan.agreement(a, b) FROM gwet WHERE false)),
    ('all NULL', (SELECT metacan.agreement(NULL::boolean, true))),
    ('one class', (SELECT metacan.agreement('x', 'x', 9))),
    ('one class of four', (SELECT metacan.agreement('x', 'x', 9, 4))),
    ('all false', (SELECT metacan.agreement(false, false, 9))),
    ('one constant rater', (SELECT metacan.agreement(a, '3', n) FROM gwet)),
    ('perfect', (SELECT metacan.agreement(a, a, n) FROM gwet))) AS t (name, r);

-- A standard error of 0 gives no confident interval.  Ten pairs that all agree leave room for 30.85% that
-- differ (Clopper and Pearson), against 50% by chance.  With a constant rater there is no interval.
SELECT (r).kappa, (r).kappa_low, (r).kappa_high
FROM (VALUES ((SELECT metacan.agreement(a, a, 5) FROM unnest('{x, y}'::text[]) AS a)),
             ((SELECT metacan.agreement(a, '3', n) FROM gwet))) AS t (r);
SELECT name, (r).*
FROM (VALUES
    ('no row', (SELECT metacan.reliability(ARRAY[a]) FROM gwet WHERE false)),
    ('no pair', (SELECT metacan.reliability(u)
                 FROM (VALUES (NULL::text[]), ('{}'), ('{NULL,NULL}'), ('{x,NULL}')) AS t (u))),
    ('one class', (SELECT metacan.reliability('{x,x,x}'))),
    ('one paired class', (SELECT metacan.reliability(u)
                          FROM (VALUES ('{x,x}'::text[]), ('{y}')) AS t (u)))) AS t (name, r);

-- Labels are compared as bytes, and the empty string is one.
SELECT (metacan.agreement(a, b)).observed
FROM (VALUES ('', ''), ('a', 'A'), ('a', 'a '), (repeat('é', 9999), repeat('é', 9999))) AS t (a, b);

-- A rare label keeps its precision in a huge table: kappa tends to 2/3.
SELECT (metacan.agreement(a, b, n)).kappa
FROM (VALUES (true, true, 1), (true, false, 1), (false, false, 9e15)) AS t (a, b, n);

-- Bad input.
SELECT metacan.agreement('x', 'y', 0.5);
\set VERBOSITY terse
SELECT metacan.agreement('x', 'y', -1);
SELECT metacan.agreement('x', NULL, 'NaN');
SELECT metacan.agreement(true, true, 'Infinity');
SELECT metacan.agreement(true, true, 1e19);
SELECT metacan.agreement(a, b, 9e15) FROM gwet;
SELECT metacan.agreement('x', 'y', 1, 0);
SELECT metacan.agreement(a, b, 1, n) FROM gwet;
SELECT metacan.reliability('{{x,y},{x,y}}');
SELECT (metacan.agreement(i::text, i::text)).n FROM generate_series(1, 10000) AS i;
SELECT metacan.agreement(i::text, i::text) FROM generate_series(1, 10001) AS i;
SELECT metacan.reliability(ARRAY(SELECT generate_series(1, 10001)::text));
\set VERBOSITY default

-- Groups of every sort: many labels, all NULL, one class, and one row.
CREATE TABLE ratings (id int, grp text, a text, b text, c text) WITH (parallel_workers = 2);
INSERT INTO ratings
SELECT i, 'mixed', i % 37, nullif(i * i % 41, 2), i % 3 FROM generate_series(1, 20000) AS i
UNION ALL SELECT i, 'null', NULL, NULL, NULL FROM generate_series(1, 5000) AS i
UNION ALL SELECT i, 'single', 0, 0, 0 FROM generate_series(1, 5000) AS i
UNION ALL SELECT 1, 'one row', 1, 2, NULL;
ANALYZE ratings;

-- As window functions, growing or sliding, they equal the aggregate over the frame.
SELECT count(*) AS frames,
       bool_and(growing = (SELECT metacan.agreement(a, b) FROM ratings
                           WHERE grp = 'mixed' AND id <= w.id)) AS growing,
       bool_and(sliding = (SELECT metacan.reliability(ARRAY[a, b, c]) FROM ratings
                           WHERE grp = 'mixed' AND id BETWEEN w.id - 5 AND w.id)) AS sliding
FROM (SELECT id, metacan.agreement(a, b) OVER (ORDER BY id) AS growing,
             metacan.reliability(ARRAY[a, b, c]) OVER (ORDER BY id ROWS 5 PRECEDING) AS sliding
      FROM ratings WHERE grp = 'mixed' AND id <= 30) AS w;

-- Parallel plans give the same bits as serial ones.  The filters leave some workers' states, or all
-- of them, without a row.
CREATE VIEW figures AS
SELECT grp, metacan.agreement(a, b) AS plain,
       metacan.agreement(a, b, id % 4, 50) AS counted,
       metacan.agreement(a < '2', b < '2', id) AS yes_no,
       metacan.reliability(ARRAY[a, b, c]) AS many,
       metacan.agreement(a, b) FILTER (WHERE id = 19999) AS rare,
       metacan.reliability(ARRAY[a, b]) FILTER (WHERE id < 0) AS empty
FROM ratings GROUP BY grp;
SET max_parallel_workers_per_gather = 0;
CREATE TEMP TABLE serial AS TABLE figures;
SET max_parallel_workers_per_gather = 2;
SET parallel_setup_cost = 0;
SET parallel_tuple_cost = 0;
SET parallel_leader_participation = off;
DO $$
DECLARE
    plan text;
BEGIN
    EXECUTE 'EXPLAIN (FORMAT JSON) CREATE TEMP TABLE parallel AS TABLE figures' INTO plan;
    ASSERT plan LIKE '%"Partial Mode": "Partial"%';
END
$$;
CREATE TEMP TABLE parallel AS TABLE figures;
SELECT grp, (s.plain).n, s = p AS same FROM serial AS s FULL JOIN parallel AS p USING (grp) ORDER BY grp;
SELECT (metacan.agreement(a, b)).note FROM ratings WHERE id < 0;

DROP VIEW figures;
DROP TABLE ratings;
