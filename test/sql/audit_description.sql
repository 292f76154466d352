-- The methods paragraph of an audit, a sentence a line.  Its figures are checked against the functions' own.
\set ECHO none
\i test/data/audit_store.sql
\set ECHO all
\pset format unaligned
\pset tuples_only on
\set SHOW_CONTEXT never
SET extra_float_digits = -11;
SET client_min_messages = error;
CREATE FUNCTION pg_temp.described(name text, lang text DEFAULT 'en') RETURNS SETOF text LANGUAGE sql AS $$
    SELECT regexp_split_to_table(regexp_replace(metacan.describe_audit(name, lang), '(on|le) \d{4}-\d\d-\d\d', '\1 DATE', 'g'),
                                 '(?<=[.]|[?]"|[?].») (?=[A-Z])');
$$;

-- Gemma calls every 5th work a review, and Codex every 10th from 200 on.  The multiples of 10 truly are.
SELECT pg_temp.load_made_up(jsonb_agg(jsonb_set(work, '{prediction}', (work -> 'prediction') || jsonb_build_object(
    'genre_codex', codex, 'genre_gemma', gemma, 'genre_candidate', gemma,
    'genre_consensus', CASE WHEN codex = gemma THEN codex END))
    || jsonb_build_object('abstract', CASE WHEN i % 2 = 0 THEN 'An abstract.' END)))
FROM made_up, LATERAL (SELECT CASE WHEN i % 10 = 0 AND i >= 200 THEN 'review' ELSE 'empirical' END,
                              CASE WHEN i % 5 = 0 THEN 'review' ELSE 'empirical' END) AS v (codex, gemma);
SELECT metacan.ingest('{"id": "W999", "title": "No prediction"}'::jsonb);
CREATE FUNCTION pg_temp.code(name text, coder text, works integer DEFAULT 1000) RETURNS bigint LANGUAGE sql AS $$
    SELECT count(metacan_store.add_audit_entry(audit, work_id,
        CASE WHEN head = 'genre' THEN CASE WHEN work_id LIKE '%0' THEN 'review' ELSE 'empirical' END
             WHEN work_id LIKE '%0' THEN 'yes' ELSE 'no' END, false, coder))
    FROM (SELECT * FROM metacan.audit_verdicts WHERE audit = name ORDER BY work_id LIMIT works) AS v;
$$;

-- Three groups, one of whose names would be a fact's if it were read as a sentence.  Before anyone codes, the
-- paragraph claims no verdict and no result.
SELECT metacan.save_cohort('Periods', array_agg('W' || i) || text 'W999', groups => array_agg(
    CASE WHEN i <= 200 THEN '2000-2009' WHEN i <= 300 THEN '2010-2019' ELSE '2020 {name}' END) || text '2000-2009')
FROM made_up;
SELECT sum(sampled) FROM metacan.start_audit('reviews', 'genre=review or genre=protocol', 120, cohort => 'Periods',
                                             seed => 730915244861);
SELECT pg_temp.described('reviews');

-- A second wave, and a second coder on 40 works.  The two differ on three, of which one is settled.
SELECT sum(sampled) FROM metacan.extend_audit('reviews', 60);
SELECT pg_temp.code('reviews', 'Ada'), pg_temp.code('reviews', 'Ben', 40);
CREATE TEMP TABLE disputed AS
SELECT work_id FROM metacan.audit_verdicts WHERE audit = 'reviews' AND verdict = 'no' ORDER BY work_id LIMIT 3;
SELECT count(metacan_store.add_audit_entry('reviews', work_id, 'yes', false, 'Ben')) FROM disputed;
SELECT metacan.adjudicate('reviews', min(work_id), 'no') FROM disputed;
SELECT pg_temp.described('reviews');
SELECT count(*) FILTER (WHERE right(work_id, 1)::int % 2 = 0) AS abstracts FROM metacan.audit_verdicts;
SELECT observed, krippendorff_alpha, ac1 FROM metacan.audit_progress;
SELECT estimate, low, high FROM metacan.audit_estimates('reviews') LIMIT 1;
SELECT group_name, estimate, low, high, machine_estimate FROM metacan.audit_groups ORDER BY position;
SELECT measure, estimate, low, high, machine_estimate FROM metacan.audit_contrasts('reviews') WHERE measure <> 'ratio';
SELECT pg_temp.described('reviews', 'fr-CA');

-- Every other kind of audit has its own design and result.  The census of genres finds that Codex missed 19 of 400
-- works, and Gemma 40.
SELECT sum(sampled) FROM metacan.start_audit('meta', 'metaresearch', 400);
SELECT sum(sampled) FROM metacan.start_audit('genres', 'genre', 400, cohort => 'Periods');
SELECT sum(sampled) FROM metacan.start_audit('duel', 'genre', 400, 'teachers');
SELECT sum(sampled) FROM metacan.draw_audit('drawn', 'metaresearch', 10, 1);
SELECT pg_temp.code(audit, 'Ada') FROM unnest('{meta, genres, duel, drawn}'::text[]) AS audit;
SELECT audit, sentence FROM unnest('{meta, genres, duel, drawn}'::text[]) AS audit, pg_temp.described(audit) AS sentence
WHERE sentence ~ '^The audit|Its frame|stratified|Only|coder[;s]|estimated|minus';

-- The main result is the one that the audit aims at.  Of the 80 works that a model calls a review 40 are, and so are
-- all 21 that both do.  In the three groups Codex alone is right 20, 10 and 10 times, and Gemma alone 19, 0 and 0.
SELECT sum(sampled) FROM metacan.start_audit('precise', 'genre=review', 200, 'precision', seed => 730915244861);
SELECT sum(sampled) FROM metacan.start_audit('duels', 'genre', 400, 'teachers', 'Periods');
SELECT pg_temp.code(audit, 'Ada') FROM unnest('{precise, duels}'::text[]) AS audit;
SELECT audit, sentence FROM unnest('{precise, duels}'::text[]) AS audit, unnest('{en, fr}'::text[]) AS lang,
                            pg_temp.described(audit, lang) WITH ORDINALITY AS d (sentence, place)
WHERE sentence ~ 'pr[eé]cision|By group|Par groupe' ORDER BY audit, lang, place;

-- An interval of no width is explained, and so is a model's abstention.
SELECT sum(sampled) FROM metacan.start_audit('abstained', 'sts', 330, cohort => 'Periods');
SELECT audit, sentence FROM unnest('{meta, abstained}'::text[]) AS audit, unnest('{en, fr}'::text[]) AS lang,
                            pg_temp.described(audit, lang) WITH ORDINALITY AS d (sentence, place)
WHERE sentence ~ 'abstention|sampling error|erreur d.échantillonnage' ORDER BY audit, lang, place;

-- Both languages have the same sentences, and neither tells the seed.
SELECT bool_and((SELECT count(*) FROM pg_temp.described(audit)) = (SELECT count(*) FROM pg_temp.described(audit, 'fr'))),
       bool_or(strpos(metacan.describe_audit(audit), seed::text) > 0 AND seed <> 1) AS tells_seed
FROM metacan.audit_progress;

-- Synthetic works are called so, first of all.
SELECT metacan.ingest(jsonb_agg(work || jsonb_build_object('title', '[synthetic] Title'))) FROM made_up;
SELECT sum(sampled) FROM metacan.start_audit('made up', 'sts', 20);
SELECT pg_temp.described('made up') LIMIT 1;

SELECT metacan.describe_audit('nothing');
SELECT metacan.describe_audit('meta', 'de');

\set ECHO none
DROP OWNED BY regress_auditor;
DROP ROLE regress_auditor;
