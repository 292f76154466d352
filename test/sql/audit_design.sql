-- Planning, starting, extending and assigning audits of any head.
\set ECHO none
\i test/data/audit_store.sql
\set ECHO all
\pset null '-'
\set SHOW_CONTEXT never

-- Codex's score rises with a work's number, and it calls every third work a review.
SELECT pg_temp.load_made_up(jsonb_agg(jsonb_set(jsonb_set(
    work || jsonb_build_object('lang', CASE WHEN i % 4 = 0 THEN 'fr' ELSE 'en' END, 'has_abstract', i > 100),
    '{prediction,category_scores_codex,0}', to_jsonb(i / 2000.0)),
    '{prediction,genre_codex}', to_jsonb(CASE WHEN i % 3 = 0 THEN 'review' ELSE 'empirical' END))))
FROM made_up;

-- Four of the 72 pass Codex's threshold of 0.189, and "neither" is cut at 2%, 6% and 15% of 320.  A stratum
-- too small for its 8% is taken whole.  The widths are checked against a simulation in audit_coverage.c.
SELECT part, name, stratum_size, sampled, assumed::numeric(6, 3), width > 0 AS has_width, note
FROM metacan.plan_audit('metaresearch', 100);

-- start_audit() draws that plan, and its strata are runs of scores.
SELECT count(*) AS as_planned
FROM metacan.start_audit('main', 'metaresearch', 100, seed => 42, instructions => 'Read the title.') AS s
JOIN metacan.plan_audit('metaresearch', 100) AS p
  ON (p.name, p.stratum_size, p.sampled) = (s.stratum, s.stratum_size, s.sampled);
SELECT sum(sampled) FROM metacan.start_audit('whole', 'metaresearch', 100000);
SELECT stratum, min(i), max(i), count(*), min(codex) AS codex, min(gemma) AS gemma
FROM metacan.audit_verdicts, CAST(substr(work_id, 2) AS int) AS i WHERE audit = 'whole' GROUP BY 1 ORDER BY 1;

-- Each stratum's sample is its first works by hash, as a plain sort finds them.
CREATE TEMP VIEW out_of_order AS
SELECT v.audit, v.work_id
FROM metacan.audit_verdicts AS v
JOIN (SELECT work_id, rank() OVER (PARTITION BY stratum ORDER BY sha256(('42:' || work_id)::bytea)) AS place
      FROM metacan.audit_verdicts WHERE audit = 'whole') AS r USING (work_id)
WHERE v.audit = 'main' AND r.place > round(v.inclusion_probability * v.stratum_size);
TABLE out_of_order;

-- The other aims: equal strata; conflicts at twice the rate (133 * 2 against 267); conflicts alone.
SELECT aim, name, stratum_size, sampled, note
FROM (VALUES ('metaresearch', 'precision'), ('genre', 'labels'), ('genre', 'teachers'), ('metaresearch', 'teachers'))
         AS a (head, aim), metacan.plan_audit(head, 60, aim)
WHERE part = 'stratum';

-- Every head can be audited, and by default each audit has a seed of its own.
SELECT count(*) AS heads, min(works), max(works)
FROM (SELECT head, sum(sampled) AS works
      FROM (SELECT DISTINCT head FROM metacan.labels) AS h, metacan.start_audit('of ' || head, head, 20)
      GROUP BY head) AS t;
SELECT count(DISTINCT seed) AS seeds, count(metacan.drop_audit(audit)) FROM metacan.audit_progress WHERE audit ^@ 'of ';

-- Until it is assigned, every coder has all the works.  Then 100 + 20 verdicts are divided by three.
CREATE ROLE regress_ada;
CREATE ROLE regress_other;
CALL metacan.grant_access('regress_ada', 'coder');
CALL metacan.grant_access('regress_other', 'coder');
SET ROLE regress_other;
SELECT count(*), min(instructions) FROM metacan.audit_queue WHERE audit = 'main';
RESET ROLE;
SELECT coder, works, sum(shared) OVER () AS shared FROM metacan.assign_audit('main', '{regress_ada, Bo Li, Zoé}', 0.2);
SET ROLE regress_other;
SELECT count(*) FROM metacan.audit_queue WHERE audit = 'main';
SELECT metacan.record_verdict('main', 'W399', 'no');
SET ROLE regress_ada;
SELECT count(*) FROM metacan.audit_queue WHERE audit = 'main';
RESET ROLE;

-- Asking again moves nothing.  A fourth coder takes 30 verdicts, and no other work changes hands.
CREATE TEMP VIEW holdings AS SELECT work_id, coder FROM metacan_store.audit_assignments WHERE NOT is_withdrawn;
CREATE TEMP TABLE first_holdings AS TABLE holdings;
SELECT sum(works) FROM metacan.assign_audit('main', '{Zoé, regress_ada, Bo Li}', 0.2);
SELECT count(*) AS moved FROM (TABLE holdings EXCEPT TABLE first_holdings) AS t;
SELECT coder, works FROM metacan.assign_audit('main', '{regress_ada, Bo Li, Zoé, Dee}', 0.2);
SELECT coder, count(*) AS gained FROM (TABLE holdings EXCEPT TABLE first_holdings) AS t GROUP BY 1;

-- A verdict from a form that was sent before the work moved is still taken.
SELECT metacan_store.add_audit_entry('main', work_id, 'no', false, coder)
FROM (TABLE first_holdings EXCEPT TABLE holdings ORDER BY 1 LIMIT 1) AS t;

-- A note is no verdict: it makes no coder, and leaves nothing to adjudicate.
INSERT INTO metacan_store.audit_entries (audit_id, work_id, is_adjudication, coder, note, recorded_by, recorded_at)
VALUES (metacan_store.audit_id('whole'), 'W1', false, 'Dee', 'Come back to this.', 'Dee', now());
SELECT metacan.adjudicate('whole', 'W1', 'yes');
SELECT coders, pending FROM metacan.audit_progress WHERE audit = 'whole';

-- A second wave keeps the verdicts, comes after the first in the queue, and is divided as the first was.
SET ROLE regress_ada;
SELECT count(metacan.record_verdict(audit, work_id, 'no')) FROM metacan.audit_queue WHERE audit = 'main';
RESET ROLE;
SELECT sum(sampled) FROM metacan.extend_audit('main', 40);
SET ROLE regress_ada;
SELECT count(*), min(queue_position) > 100 AS later FROM metacan.audit_queue WHERE audit = 'main';
RESET ROLE;
SELECT sampled, (SELECT count(verdict) FROM metacan.audit_history) AS verdicts, aim, waves,
       regexp_replace(wave_log, 'by \S+ on [-0-9]+', 'by ...', 'g') AS wave_log
FROM metacan.audit_progress WHERE audit = 'main';

-- Two waves have the works that one of their total would have had.
SELECT sum(sampled) FROM metacan.start_audit('at once', 'metaresearch', 140, seed => 42);
SELECT count(*) AS works, count(*) FILTER (WHERE audits = 2) AS in_both
FROM (SELECT count(*) AS audits FROM metacan.audit_verdicts WHERE audit IN ('main', 'at once') GROUP BY work_id) AS t;

-- An audit from draw_audit() grows too, at its own shares, and ends as a larger draw would have.
SELECT sum(sampled) FROM metacan.draw_audit('drawn', 'metaresearch', 10, 7, neither => 20);
SELECT * FROM metacan.extend_audit('drawn', 30);
SELECT sum(sampled) FROM metacan.draw_audit('larger', 'metaresearch', 20, 7, neither => 40);
SELECT count(*) AS works, count(*) FILTER (WHERE audits = 2) AS in_both
FROM (SELECT count(*) AS audits FROM metacan.audit_verdicts WHERE audit IN ('drawn', 'larger') GROUP BY work_id) AS t;

-- A cohort is a frame of its own.
SELECT metacan.save_cohort('French', ARRAY(SELECT work_id FROM metacan.works WHERE lang = 'fr'));
SELECT * FROM metacan.start_audit('french', 'genre', 30, cohort => 'French');
SELECT lang, count(*) FROM metacan.audit_verdicts WHERE audit = 'french' GROUP BY 1;

-- Where nine works in ten are candidates, most of the budget goes to them, and not 80% to "neither".
SELECT metacan.save_cohort('Likely', ARRAY(SELECT 'W' || i FROM made_up WHERE i % 5 = 0 OR i % 50 = 1));
SELECT name, stratum_size, sampled FROM metacan.plan_audit('metaresearch', 40, cohort => 'Likely') WHERE part = 'stratum';
SELECT metacan.drop_cohort('Likely');

-- One coder has no overlap.  Works that have a verdict are not divided again.
SELECT * FROM metacan.assign_audit('french', '{Dee}');
SELECT count(metacan_store.add_audit_entry(audit, work_id, 'review', false, 'Dee'))
FROM metacan.audit_verdicts WHERE audit = 'french';
SELECT * FROM metacan.assign_audit('french', '{Dee, Zoé}');

-- Bad requests.
SELECT metacan.plan_audit('metaresarch', 100);
SELECT metacan.plan_audit(NULL, 100);
SELECT metacan.plan_audit('genre', 100, 'prevalence');
SELECT metacan.plan_audit('sts', 100, 'recall');
SELECT metacan.plan_audit('sts', 100, 'teachers');
SELECT metacan.plan_audit('about_ca_system', 100, 'teachers');
SELECT metacan.start_audit('x', 'metaresearch', 13);
\set VERBOSITY terse
SELECT metacan.start_audit('x', 'sts', NULL);
SELECT metacan.start_audit('x', 'sts', 100001);
SELECT metacan.start_audit('x', 'sts', 100, cohort => 'Gallic');
SELECT metacan.start_audit('x', 'sts', 100, instructions => repeat('x', 100001));
SELECT metacan.start_audit('main', 'sts', 100);
SELECT metacan.extend_audit('x', 10);
SELECT metacan.extend_audit('main', 0);
SELECT metacan.extend_audit('whole', 10);
SELECT metacan.assign_audit('main', NULL);
SELECT metacan.assign_audit('main', '{ada, NULL}');
SELECT metacan.assign_audit('main', '{ada, bo, Ada}');
SELECT metacan.assign_audit('main', '{ada, bo}', 20);
SELECT metacan.assign_audit('main', '{ada, bo}', 'NaN');
SELECT metacan.assign_audit('main', '{ada}', 0.1);
SELECT metacan_internal.grow_sample('sts', 'precision', NULL, '{genre}', '{1}', '{0}', 1);
SELECT metacan_internal.grow_sample('sts', 'precision', NULL, array_fill(text 'neither', '{401}'),
                                    array_fill(1, '{401}'), array_fill(0, '{401}'), 1);
SELECT metacan_internal.grow_sample('sts', 'precision', NULL, '{neither, neither}', '{1, 1}', '{0, 0}', 1);
SELECT metacan_internal.audit_forecast('sts', 'precision', NULL, '{neither}', '{200000}', '{100001}', true, NULL, NULL);
SELECT metacan_internal.design_audit('sts', 'precision', NULL, '{32768}', '{1}', 1);

-- Once the store has changed, an audit grows from its reserve, in the same order.  One that has none cannot.
SELECT metacan.delete_works(array_agg('W' || i)) FROM made_up WHERE i <= 200;
SELECT sum(stratum_size) AS frame, sum(sampled) AS sampled FROM metacan.extend_audit('main', 100);
TABLE out_of_order;
SELECT count(title) FROM metacan.audit_verdicts WHERE audit = 'main';
SELECT metacan.extend_audit('larger', 10);

-- Nor can it if the strata have their old sizes, but other works.
SELECT pg_temp.load_made_up(jsonb_agg(work || jsonb_build_object('id', 'W' || 1000 + i))) FROM made_up WHERE i <= 200;
SELECT metacan.extend_audit('larger', 10);

-- Dropping leaves nothing behind.
SELECT sum(sampled) FROM metacan.start_audit('duel', 'metaresearch', 10, 'teachers');
SELECT count(metacan.drop_audit(audit, force => true)) FROM metacan.audit_progress;
SELECT tablename FROM pg_tables
WHERE schemaname = 'metacan_store' AND tablename ^@ 'audit'
  AND query_to_xml('TABLE metacan_store.' || tablename, false, true, '')::text <> '';
CALL metacan.drop_release('metacan-v3-hybrid-931329e0061c');
SELECT metacan.plan_audit('sts', 100);
SELECT metacan.start_audit('x', 'sts', 100, cohort => 'French');

\set ECHO none
DROP VIEW out_of_order, holdings;
DROP OWNED BY regress_auditor, regress_ada, regress_other;
DROP ROLE regress_auditor, regress_ada, regress_other;
