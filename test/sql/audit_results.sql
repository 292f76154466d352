-- The results of audits with every aim.  An audit that takes all the works must give the truth, which the
-- comments count; test_audit.py checks samples against R.
\set ECHO none
\i test/data/audit_store.sql
\set ECHO all
\pset null '-'
SET extra_float_digits = -11;

-- Codex says yes to the candidates from 380 on, and calls every third work a review.
SELECT pg_temp.load_made_up(jsonb_agg(jsonb_set(jsonb_set(
    work || jsonb_build_object('lang', CASE WHEN i % 4 = 0 THEN 'fr' WHEN i > 3 THEN 'en' END),
    '{prediction,category_scores_codex,0}', to_jsonb(i / 2000.0)),
    '{prediction,genre_codex}', to_jsonb(CASE WHEN i % 3 = 0 THEN 'review' ELSE 'empirical' END))))
FROM made_up;

-- In truth the multiples of 10 and of 77 are metaresearch, and those of 6 are reviews.
CREATE FUNCTION pg_temp.code(name text) RETURNS bigint LANGUAGE sql AS $$
    SELECT count(metacan.record_verdict(audit, work_id,
        CASE WHEN head = 'genre' THEN CASE WHEN i % 6 = 0 THEN 'review' ELSE 'empirical' END
             WHEN i % 10 = 0 OR i % 77 = 0 THEN 'yes' ELSE 'no' END))
    FROM metacan.audit_queue, CAST(substr(work_id, 2) AS int) AS i WHERE audit = name;
$$;
SELECT count(*) FROM metacan.start_audit('meta', 'metaresearch', 400);
SELECT DISTINCT estimate, note FROM metacan.audit_results('meta') WHERE measure ^@ 'consensus';
SELECT pg_temp.code('meta');

-- There are 45 yeses.  Consensus finds 8 of them; the 80 candidates 41; Codex's 12 works 11; Gemma's 76 works 38.
-- Of the 72 conflicts, Codex wins 3 + 38 and Gemma 1 + 30.
SELECT measure, estimate, se, high - low < 1e-12 AS exact, note FROM metacan.audit_results('meta');
SELECT DISTINCT describes, waves FROM metacan.audit_results('meta');
SELECT subgroup, estimate FROM metacan.audit_results('meta', 'lang') WHERE measure = 'total';
SELECT string_agg(subgroup, ' ') FROM metacan.audit_results('meta', 'period') WHERE measure = 'total';
SELECT group_by, count(*), sum(estimate)
FROM unnest('{year, field, has_abstract}'::text[]) AS group_by, metacan.audit_results('meta', group_by)
WHERE measure = 'total' GROUP BY 1 ORDER BY 1;
SELECT * FROM metacan.audited_labels WHERE work_id IN ('W77', 'W385') ORDER BY work_id;

-- There are 66 reviews.  Codex is wrong on 67 works, and Gemma on 66.
SELECT count(*) FROM metacan.start_audit('genre', 'genre', 400);
SELECT pg_temp.code('genre');
SELECT measure, label, estimate, low, high FROM metacan.audit_results('genre') WHERE estimate <> 0;

-- The conflicts alone give the same differences, in each subgroup that has one.
SELECT head, sum(sampled) AS conflicts
FROM unnest('{genre, metaresearch}'::text[]) AS head, metacan.start_audit('duel of ' || head, head, 400, 'teachers')
GROUP BY 1 ORDER BY 1;
SELECT pg_temp.code('duel of genre'), pg_temp.code('duel of metaresearch');
SELECT duel, count(*) AS figures, count(*) FILTER (WHERE abs(d.estimate - w.estimate) < 1e-12) AS same
FROM (VALUES ('genre', 'duel of genre'), ('meta', 'duel of metaresearch')) AS a (whole, duel),
     unnest('{NULL, lang, year}'::text[]) AS group_by,
     metacan.audit_results(duel, group_by) AS d, metacan.audit_results(whole, group_by) AS w
WHERE (w.measure, w.subgroup) IS NOT DISTINCT FROM (d.measure, d.subgroup)
GROUP BY 1 ORDER BY 1;
SELECT describes FROM metacan.audit_results('duel of genre');

-- A conflict that is unresolved could go to either teacher: W6 was Codex's, so 65 or 66 wins against 67 or 68.
SELECT metacan.adjudicate('duel of genre', 'W6', 'unresolved');
SELECT low * 400 <= -3 AS reaches_low, high * 400 >= -1 AS reaches_high, note
FROM metacan.audit_results('duel of genre');
SELECT count(*) FROM metacan.audited_labels WHERE audit = 'duel of genre';

-- A sample says that it is of a cohort, that it grew, and where it is thin.
SELECT metacan.save_cohort('Late', ARRAY(SELECT 'W' || i FROM made_up WHERE i > 100));
SELECT count(*) FROM metacan.start_audit('late', 'genre', 40, cohort => 'Late', seed => 1);
SELECT count(*) FROM metacan.extend_audit('late', 20);
SELECT pg_temp.code('late');
SELECT lang, count(*) FROM metacan.audit_verdicts WHERE audit = 'late' GROUP BY 1 ORDER BY 1;
\x on
SELECT subgroup, note, describes, waves FROM metacan.audit_results('late', 'lang') WHERE measure = 'gemma_accuracy';
\x off

-- An abstention is not a no: on this head Codex has no figures, and the teachers no difference.
SELECT count(*) FROM metacan.start_audit('sts', 'sts', 400);
SELECT pg_temp.code('sts');
SELECT measure, estimate, note FROM metacan.audit_results('sts') OFFSET 2;

-- An audit from draw_audit() has the figures of audit_estimates(), and five more.
SELECT count(*) FROM metacan.draw_audit('drawn', 'metaresearch', 40, 3);
SELECT pg_temp.code('drawn');
SELECT count(r.low) AS measures, count(*) FILTER (WHERE (r.estimate, r.se, r.low, r.high, r.note)
                                              IS NOT DISTINCT FROM (e.estimate, e.se, e.low, e.high, e.note)) AS same
FROM metacan.audit_results('drawn') AS r LEFT JOIN metacan.audit_estimates('drawn') AS e USING (measure);

-- In tiny audits that are partly coded, every figure is in order and in range, or else has a note.
SELECT count(*) > 0 AS drawn
FROM (VALUES ('metaresearch', 'prevalence'), ('metaresearch', 'precision'), ('metaresearch', 'teachers'),
             ('genre', 'labels'), ('genre', 'teachers')) AS a (head, aim),
     generate_series(1, 4) AS seed, metacan.start_audit(concat('tiny', head, aim, seed), head, 10 + 4 * seed, aim, NULL, seed);
SELECT count(metacan.record_verdict(audit, work_id, CASE
           WHEN queue_position % 11 = 0 THEN 'unresolved'
           WHEN head = 'genre' THEN ('{review, empirical, other}'::text[])[1 + queue_position % 3]
           ELSE ('{yes, no, no}'::text[])[1 + queue_position % 3] END)) > 300 AS coded
FROM metacan.audit_queue WHERE audit ^@ 'tiny' AND queue_position > 1;
SELECT count(estimate) > 500 AS many,
       count(*) FILTER (WHERE low < CASE WHEN measure = 'accuracy_difference' THEN -1 ELSE 0 END
                           OR low > estimate OR estimate > high OR high > CASE WHEN measure = 'total' THEN 400 ELSE 1 END
                           OR (num_nulls(estimate, se, low, high) > 0 AND r.note IS NULL)) AS wrong
FROM metacan.audit_progress, unnest('{NULL, period}'::text[]) AS group_by, metacan.audit_results(audit, group_by) AS r
WHERE audit ^@ 'tiny';

-- In a release that is not known, nobody can tell which teacher said yes, but the rest is measured as before.
SET client_min_messages = error;
SELECT metacan.ingest(jsonb_agg(jsonb_set(work, '{prediction,model_version}', '"unheard-of"'))) FROM made_up;
CALL metacan.use_release('unheard-of');
RESET client_min_messages;
SELECT * FROM metacan.start_audit('unknown', 'metaresearch', 400);
SELECT pg_temp.code('unknown');
SELECT measure, estimate, note FROM metacan.audit_results('unknown') WHERE measure LIKE '%precision';

-- Bad requests, and a coder's.
\set VERBOSITY terse
SELECT metacan.audit_results('nothing');
SELECT metacan.audit_results('meta', 'venue');
SELECT metacan.audit_estimates('genre');
SELECT metacan.plan_audit('sts', 100, 'teachers');
SELECT metacan.record_verdict('genre', 'W1', 'yes');
CREATE ROLE regress_coder;
CALL metacan.grant_access('regress_coder', 'coder');
SET ROLE regress_coder;
SELECT metacan.audit_results('meta');
SELECT metacan.plan_audit('sts', 100);
TABLE metacan.audited_labels;
RESET ROLE;

\set ECHO none
DROP OWNED BY regress_auditor, regress_coder;
DROP ROLE regress_auditor, regress_coder;
