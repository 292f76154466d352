-- Audits within the groups of a cohort, and of chosen labels.  An audit that takes all the works must give the
-- truth, which plain SQL counts; test_audit_results.py checks samples against R.
\set ECHO none
\i test/data/audit_store.sql
\set ECHO all
\pset null '-'
\set SHOW_CONTEXT never
SET extra_float_digits = -11;

-- Gemma calls every 8th work a review, and some others a protocol or a dataset.  Codex calls every 6th a review,
-- and from 200 on every 17th.  In truth the multiples of 12, and those of 7 from 300 on, are reviews.
CREATE TEMP TABLE known AS
SELECT i, 'W' || i AS work_id, work, CASE WHEN i <= 200 THEN '2000-2009' WHEN i <= 360 THEN '2010-2014'
                                          ELSE '2015: and later' END AS period,
       CASE WHEN i % 6 = 0 OR (i % 17 = 0 AND i >= 200) THEN 'review'
            WHEN i % 100 = 1 THEN 'software' ELSE 'empirical' END AS codex,
       CASE WHEN i % 8 = 0 THEN 'review' WHEN i % 20 = 0 THEN 'protocol'
            WHEN i % 50 = 3 THEN 'dataset' ELSE 'empirical' END AS gemma,
       CASE WHEN i % 12 = 0 OR (i % 7 = 0 AND i >= 300) THEN 'review' ELSE 'empirical' END AS truth
FROM made_up;
SELECT pg_temp.load_made_up(jsonb_agg(jsonb_set(work, '{prediction}', (work -> 'prediction') || jsonb_build_object(
    'genre_codex', codex, 'genre_gemma', gemma, 'genre_candidate', gemma,
    'genre_consensus', CASE WHEN codex = gemma THEN codex END))))
FROM known;
SELECT metacan.save_cohort('Periods', array_agg(work_id), groups => array_agg(period)) FROM known;
CREATE FUNCTION pg_temp.code(name text) RETURNS bigint LANGUAGE sql AS $$
    SELECT count(metacan.record_verdict(audit, work_id, CASE WHEN head = 'genre' THEN truth
                                                             WHEN truth = 'review' THEN 'yes' ELSE 'no' END))
    FROM metacan.audit_verdicts JOIN known USING (work_id) WHERE audit = name AND status = 'pending';
$$;

-- Chosen labels make a yes/no question, however they are spelt.  A teacher says yes if it gave any of them.
SELECT stratum, stratum_size FROM metacan.start_audit('either', E' Genre = Protocol  OR\tgenre=review', 400, 'precision');
SELECT head, v.codex, v.gemma, count(*),
       every((v.codex = 'yes', v.gemma = 'yes') = (k.codex = 'review', k.gemma IN ('review', 'protocol'))) AS as_known
FROM metacan.audit_verdicts AS v JOIN known AS k USING (work_id) WHERE audit = 'either' GROUP BY 1, 2, 3 ORDER BY 2, 3;
SELECT metacan.record_verdict('either', 'W1', 'review');

-- The budget is divided equally, but the last group can use only 40.  By Neyman's rule the first has
-- 8 * 0.4 : 42 * 0.49 : 150 * 0.191, since "neither" is assumed to be (6.4 + 16.8) / 4 / 150 = 3.9% yes.
SELECT part, name, stratum_size, sampled, assumed::numeric(6, 3), width::numeric(6, 3), note
FROM metacan.plan_audit('genre=review', 150, cohort => 'Periods');

-- start_audit() draws that plan, and two waves have the works that one of their total would have had.
SELECT count(*) AS as_planned
FROM metacan.start_audit('at once', 'genre=review', 150, cohort => 'Periods', seed => 5) AS s
JOIN metacan.plan_audit('genre=review', 150, cohort => 'Periods') AS p
  ON (p.name, p.stratum_size, p.sampled) = (s.stratum, s.stratum_size, s.sampled);
SELECT sum(sampled) FROM metacan.start_audit('reviews', 'genre=review', 31, cohort => 'Periods', seed => 5);
SELECT sum(sampled) FROM metacan.extend_audit('reviews', 119);
SELECT count(*) AS works, count(*) FILTER (WHERE audits = 2) AS in_both, every(stratum ^@ period) AS in_their_groups
FROM (SELECT stratum, period, count(*) AS audits FROM metacan.audit_verdicts JOIN known USING (work_id)
      WHERE audit IN ('reviews', 'at once') GROUP BY work_id, 1, 2) AS t;

-- Before anyone codes there are only the machine's figures.
SELECT measure, group_name, estimate, machine_estimate, note FROM metacan.audit_contrasts('reviews') LIMIT 1;
SELECT pg_temp.code('reviews');
SELECT measure, group_name, reference, estimate, low, high, machine_estimate, se, note
FROM metacan.audit_contrasts('reviews');

-- The first difference's ends follow from the groups' own.  At the ratio's lower end t, that of p1 - t p0 is 0.
SELECT p1.estimate - p0.estimate - sqrt(p1.fall ^ 2 + p0.rise ^ 2) AS low,
       p1.estimate - p0.estimate + sqrt(p1.rise ^ 2 + p0.fall ^ 2) AS high,
       abs(p1.estimate - t * p0.estimate - sqrt(p1.fall ^ 2 + (t * p0.rise) ^ 2)) < 1e-12 AS ratio_holds
FROM (SELECT estimate, estimate - low + 0.5 / works AS fall, high - estimate + 0.5 / works AS rise
      FROM metacan.audit_groups WHERE audit = 'reviews' AND position = 2000) AS p0,
     (SELECT estimate, estimate - low + 0.5 / works AS fall, high - estimate + 0.5 / works AS rise
      FROM metacan.audit_groups WHERE audit = 'reviews' AND position = 2010) AS p1,
     (SELECT low FROM metacan.audit_contrasts('reviews') WHERE measure = 'ratio' LIMIT 1) AS r (t);

-- The audit has its own copy of the groups, and grows from its reserve once the cohort is gone.  It is then a
-- census, so every figure is the one that is counted here.
SELECT metacan.drop_cohort('Periods');
SELECT sum(sampled) FROM metacan.extend_audit('reviews', 1000);
SELECT pg_temp.code('reviews');
CREATE TEMP VIEW counted AS
SELECT period, left(period, 4)::int AS year, avg((truth = 'review')::int)::float8 AS share,
       avg(('review' IN (codex, gemma))::int)::float8 AS candidates, avg((gemma = 'review')::int)::float8 AS gemmas
FROM known GROUP BY 1 ORDER BY 1;
SELECT g.group_name, g.position, g.works, g.sampled, c.share, g.estimate, g.low, g.high, r.estimate AS in_results,
       c.candidates, g.machine_estimate
FROM counted AS c JOIN metacan.audit_groups AS g ON (g.audit, g.group_name) = ('reviews', c.period)
JOIN metacan.audit_results('reviews', 'group') AS r ON (r.measure, r.subgroup) = ('prevalence', c.period) ORDER BY 1;
SELECT measure, group_name, reference, estimate, high - low < 1e-12 AS exact, machine_estimate
FROM metacan.audit_contrasts('reviews', reference => '2010-2014');
SELECT c.period, c.share - r.share AS difference, c.share / r.share AS ratio, c.candidates - r.candidates AS machine
FROM counted AS c, counted AS r WHERE r.year = 2010 AND c.year <> 2010;
SELECT regr_slope(share, year) AS trend, regr_slope(candidates, year) AS machine FROM counted;
SELECT estimate, (SELECT count(*) FROM known WHERE truth = 'review') AS counted
FROM metacan.audit_results('reviews') WHERE measure = 'total';

-- What unresolved works hide adds up across the groups: W12 of 200 works was a yes, and W201 of 160 a no.
SELECT metacan.adjudicate('reviews', work_id, 'unresolved') FROM unnest('{W12, W201}'::text[]) AS work_id;
SELECT low, 22 / 160::float8 - 16 / 200::float8 AS at_worst, high, 23 / 160::float8 - 15 / 200::float8 AS at_best, note
FROM metacan.audit_contrasts('reviews') LIMIT 1;

-- W384 is the only consensus among the last group's 40 works, and one of its 9 yeses.  Leaving it unresolved costs the
-- group only the precision of its consensus.
SELECT metacan.adjudicate('reviews', 'W384', 'unresolved');
SELECT estimate, 8 / 39::float8 AS without_it, low, 8 / 40::float8 AS if_no, high, 9 / 40::float8 AS if_yes
FROM metacan.audit_groups WHERE audit = 'reviews' AND position = 2015;
SELECT measure, split_part(note, ';', 1) AS note FROM metacan.audit_results('reviews', 'group')
WHERE subgroup ^@ '2015' AND (low <= estimate AND estimate <= high) IS NOT TRUE;
SELECT count(*) AS contrasts, count(*) FILTER (WHERE low < estimate AND estimate < high) AS given
FROM metacan.audit_contrasts('reviews');

-- On a whole one-label head, the labels that a group's budget cannot give two works share a stratum.
SELECT metacan.save_cohort('Periods', array_agg(work_id), groups => array_agg(period)) FROM known;
SELECT * FROM metacan.start_audit('genres', 'genre', 60, cohort => 'Periods', seed => 5);

-- No sampled work is a protocol, so the se of a difference is 0 although its interval is wide.  Nor does a recall
-- that is undefined claim to rest on any verdicts.
SELECT pg_temp.code('genres');
SELECT se, high - low > 0.1 AS is_wide, split_part(note, '; ', 2) AS note FROM metacan.audit_contrasts('genres')
WHERE label = 'protocol' LIMIT 1;
SELECT low, note FROM metacan.audit_results('genres', 'group')
WHERE (measure, label) = ('gemma_recall', 'protocol') LIMIT 1;

-- If the reserve runs out, the strata are found again as they were, for the first wave's budget.
DELETE FROM metacan_store.audit_reserve;
SELECT count(*), sum(sampled) FROM metacan.extend_audit('genres', 340);
SELECT pg_temp.code('genres');
SELECT g.group_name, c.share, g.estimate, c.gemmas, g.machine_estimate
FROM counted AS c JOIN metacan.audit_groups AS g ON (g.audit, g.label, g.group_name) = ('genres', 'review', c.period)
ORDER BY 1;
SELECT measure, label, group_name, estimate::numeric(6, 5), high - low < 1e-12 AS exact, split_part(note, ';', 1) AS note
FROM metacan.audit_contrasts('genres') WHERE label IN ('review', 'protocol');

-- Each teacher has a precision and a recall for each label.
SELECT measure, label, estimate, high - low < 1e-12 AS exact, split_part(note, ';', 1) AS note
FROM metacan.audit_results('genres') WHERE measure ~ 'precision|recall' AND label IN ('review', 'software');
SELECT avg((truth = 'review')::int) FILTER (WHERE codex = 'review')::float8 AS codex_precision,
       avg((codex = 'review')::int) FILTER (WHERE truth = 'review')::float8 AS codex_recall,
       avg((truth = 'review')::int) FILTER (WHERE gemma = 'review')::float8 AS gemma_precision,
       avg((gemma = 'review')::int) FILTER (WHERE truth = 'review')::float8 AS gemma_recall
FROM known;

-- The conflicts alone tell which teacher is right more often, in each group, and in subgroups across them.
SELECT * FROM metacan.start_audit('duel', 'genre=review', 400, 'teachers', 'Periods');

-- Agreements are no verdicts, so one coded conflict in each stratum gives no group a figure.
SELECT count(metacan.record_verdict('duel', work_id, CASE truth WHEN 'review' THEN 'yes' ELSE 'no' END))
FROM (SELECT DISTINCT ON (group_name, stratum) work_id FROM metacan.audit_verdicts WHERE audit = 'duel'
      ORDER BY group_name, stratum, work_id) AS firsts JOIN known USING (work_id);
SELECT subgroup, estimate, low, split_part(note, ';', 1) AS note FROM metacan.audit_results('duel', 'group');
SELECT pg_temp.code('duel');
SELECT sum(sampled) FROM metacan.start_audit('census', 'genre=review', 400, cohort => 'Periods');
SELECT pg_temp.code('census');
SELECT group_by, count(*) AS figures, count(*) FILTER (WHERE abs(d.estimate - w.estimate) < 1e-12) AS same
FROM unnest('{NULL, group, period}'::text[]) AS group_by,
     metacan.audit_results('duel', group_by) AS d, metacan.audit_results('census', group_by) AS w
WHERE (w.measure, w.subgroup) IS NOT DISTINCT FROM (d.measure, d.subgroup)
GROUP BY 1 ORDER BY 1;

-- A group of a few works, or of works without a prediction, has no figure, and nor has any contrast with it.
-- Names that are not all numbers have no trend.
SELECT metacan.ingest('{"id": "W999", "title": "No prediction"}'::jsonb);
SELECT metacan.save_cohort('Uneven', array_agg(work_id) || text 'W999', groups => array_agg(
    CASE WHEN i <= 3 THEN 'few' WHEN i % 2 = 0 THEN 'even' ELSE 'odd' END) || text 'unpredicted') FROM known;
SELECT name, width > 0 AS has_width, note FROM metacan.plan_audit('genre=review', 43, cohort => 'Uneven')
WHERE part = 'group' OR name ~ 'difference';
SELECT sum(sampled) FROM metacan.start_audit('uneven', 'genre=review', 43, cohort => 'Uneven', seed => 1);
SELECT pg_temp.code('uneven');
SELECT group_name, works, sampled, estimate, machine_estimate, note FROM metacan.audit_groups
WHERE audit = 'uneven' ORDER BY position;
SELECT measure, group_name, estimate, low, high, split_part(note, ';', 1) AS note
FROM metacan.audit_contrasts('uneven', 'odd');
SELECT subgroup, count(*) AS measures, count(low) AS given FROM metacan.audit_results('uneven', 'group')
WHERE subgroup IN ('few', 'unpredicted') GROUP BY 1 ORDER BY 1;

-- Nor is there a slope over one position, or over positions that no float can hold.
SELECT metacan.save_cohort(name, array_agg(work_id), groups => array_agg(start || i % 2))
FROM known, (VALUES ('Level', '2005 '), ('Vast', repeat('9', 400))) AS c (name, start) GROUP BY name ORDER BY name;
SELECT cohort, width, note FROM unnest('{Level, Vast}'::text[]) AS cohort, metacan.plan_audit('sts', 40, NULL, cohort)
WHERE name = 'trend';

-- Bad requests say what would do.
SELECT metacan.plan_audit('genre=review or study_design=qualitative', 100);
SELECT metacan.plan_audit('sts or metaresearch', 100);
SELECT metacan.plan_audit('genre=review, genre=protocol', 100);
SELECT metacan.plan_audit('genre=review or protocol', 100);
SELECT metacan.plan_audit('genre=review or ', 100);
SELECT metacan.plan_audit('randomized_trial', 100);
SELECT metacan.plan_audit(string_agg('domain=' || label, ' or '), 100) FROM metacan.labels WHERE head = 'domain';
SELECT metacan.plan_audit(repeat('genre=review or ', 5000), 100);
SELECT metacan.plan_audit('genre=review', 100, 'labels');
SELECT metacan.start_audit('x', 'genre=review', 29, cohort => 'Periods');
SELECT metacan.start_audit('x', 'genre', 29, cohort => 'Periods');
SELECT sum(sampled) FROM metacan.start_audit('least', 'genre', 30, cohort => 'Periods');
SELECT metacan.audit_contrasts('either');
SELECT metacan.audit_results('either', 'group');
SELECT metacan.audit_contrasts('duel');
SELECT metacan.audit_contrasts('reviews', '2010');
SELECT metacan.audit_contrasts('nothing');

-- A reader has the comparison.  Nothing that a coder can read has a work's group.
CREATE ROLE regress_reader;
CREATE ROLE regress_coder;
CALL metacan.grant_access('regress_reader', 'reader');
CALL metacan.grant_access('regress_coder', 'coder');
SET ROLE regress_reader;
SELECT (SELECT count(*) FROM metacan.audit_groups WHERE audit = 'reviews') AS groups,
       (SELECT count(*) FROM metacan.audit_contrasts('reviews')) AS contrasts;
SET ROLE regress_coder;
SELECT count(*) AS works, count(*) FILTER (WHERE q::text ~ '2000-2009|2010-2014|and later|Periods') AS telling
FROM metacan.audit_queue AS q WHERE audit = 'at once';
SELECT metacan.audit_contrasts('reviews');
TABLE metacan.audit_groups;
RESET ROLE;

\set ECHO none
DROP OWNED BY regress_auditor, regress_reader, regress_coder;
DROP ROLE regress_auditor, regress_reader, regress_coder;
