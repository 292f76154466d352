-- An audit from draw to estimate.
\set ECHO none
\i test/data/audit_store.sql
\set ECHO all
\pset null '-'
SET extra_float_digits = -11;
CREATE ROLE regress_ada;
CREATE ROLE regress_ben;
CREATE ROLE regress_lead;
CALL metacan.grant_access('regress_ada', 'coder');
CALL metacan.grant_access('regress_ben', 'coder');
CALL metacan.grant_access('regress_lead', 'loader');
SET ROLE regress_lead;

-- A stratum smaller than asked is taken whole, and "neither" may have its own size.
SELECT * FROM metacan.draw_audit('first', 'metaresearch', 10, 42, neither => 20);
SELECT stratum, stratum_size, inclusion_probability, weight, count(*), sum(weight)
FROM metacan.audit_verdicts GROUP BY 1, 2, 3, 4 ORDER BY 2;

-- The draw is the same on any server.  These are the first ten by: printf 42:W5 | sha256sum
SELECT string_agg(work_id, ' ' ORDER BY work_id) FROM metacan.audit_verdicts
WHERE stratum = 'candidate_only';

-- An empty stratum says whether it could have had works.
SELECT * FROM metacan.draw_audit('impossible', 'bibliometrics', 5, 1);
SELECT * FROM metacan.draw_audit('empty', 'about_ca_topic', 5, 1);
SELECT name, measure, estimate, note
FROM unnest('{impossible,empty}'::text[]) AS name, metacan.audit_estimates(name)
WHERE measure = 'consensus_precision';
SELECT metacan.drop_audit('impossible'), metacan.drop_audit('empty');

-- Bad requests.
\set VERBOSITY terse
SELECT metacan.audit_estimates('empty');
SELECT metacan.draw_audit('first', 'metaresearch', 10, 1);
SELECT metacan.draw_audit(' ', 'metaresearch', 10, 1);
SELECT metacan.draw_audit('x', 'genre', 10, 1);
SELECT metacan.draw_audit('x', NULL, 10, 1);
SELECT metacan.draw_audit('x', 'sts', 0, 1);
SELECT metacan.draw_audit('x', 'sts', NULL, 1, 10);
SELECT metacan.draw_audit('x', 'sts', 10, 1, 100001);
SELECT metacan.draw_audit('x', 'sts', 10, NULL);
SELECT metacan.drop_audit('x');
SELECT metacan.record_verdict('first', 'W401', 'yes');
SELECT metacan.record_verdict('first', 'fifty', 'yes');
SELECT metacan.record_verdict('first', 'W50', 'maybe');
SELECT metacan.record_verdict('first', 'W50', NULL);
SELECT metacan.adjudicate('first', 'W50', 'yes');

-- Ada codes everything, and says yes to the multiples of 10 and of 7.
SET ROLE regress_ada;
SELECT count(metacan.record_verdict(audit, work_id,
             CASE WHEN i % 10 = 0 OR i % 7 = 0 THEN 'yes' ELSE 'no' END))
FROM metacan.audit_queue, CAST(substr(work_id, 2) AS int) AS i;
SELECT count(*) AS still_to_code FROM metacan.audit_queue;

-- Ben has his own queue.  He agrees on W50, corrects himself on W100, and differs on two more.
SET ROLE regress_ben;
SELECT count(metacan.record_verdict('first', work_id, verdict))
FROM (VALUES ('W50', ' Yes'), ('W100', 'no'), ('W100', 'yes'), ('W150', 'no'), ('W200', 'unresolved'))
     AS t (work_id, verdict);
SELECT count(*) AS still_to_code FROM metacan.audit_queue;

-- A split has no verdict until it is adjudicated; a later adjudication supersedes an earlier one.
SET ROLE regress_lead;
SELECT metacan.adjudicate('first', 'W150', 'yes'), metacan.adjudicate('first', 'W150', 'no');
SELECT work_id, status, verdict, coder_verdicts FROM metacan.audit_verdicts
WHERE work_id IN ('W50', 'W100', 'W150', 'W200', 'W250') ORDER BY length(work_id), work_id;
SELECT work_id, verdict, is_adjudication, is_superseded, recorded_by, recorded_at <= now() AS timed
FROM metacan.audit_history WHERE work_id IN ('W100', 'W150') ORDER BY work_id, entry;

-- Reliability is that of the coders' standing verdicts.  Two of four pairs agree; of their eight
-- ratings six are yes, so alpha is 1 - 7 * 4 / 26.
SELECT audit, drawn_by, sampled, decided, unresolved, split, pending, adjudicated, coders,
       units, observed, krippendorff_alpha
FROM metacan.audit_progress;

-- Of the eight works of "consensus", six are yes, one is no and one is split: precision is 6/7,
-- and lies between 6/8 and 7/8.  The total is 8 * 6/7 + 72 * 3/10 + 320 * 1/20.
SELECT stratum, count(*) FILTER (WHERE verdict = 'yes') AS yes, count(verdict) AS decided
FROM metacan.audit_verdicts GROUP BY stratum, stratum_size ORDER BY stratum_size;
SELECT * FROM metacan.audit_estimates('first') WHERE measure IN ('total', 'consensus_precision');

-- Nothing moves the audit: not a load, a deletion, or the loss of its release.
RESET ROLE;
CREATE TEMP VIEW whole_audit AS
SELECT v::text FROM metacan.audit_verdicts AS v WHERE audit = 'first'
UNION ALL SELECT q::text FROM metacan.audit_queue AS q WHERE audit = 'first'
UNION ALL SELECT e::text FROM metacan.audit_estimates('first') AS e;
CREATE TEMP TABLE before AS TABLE whole_audit;
SET client_min_messages = error;
SELECT metacan.ingest(jsonb_agg(jsonb_set(work || '{"title": "Changed"}', '{prediction,consensus_categories}', '[]')))
FROM made_up;
RESET client_min_messages;
SELECT metacan.delete_works(array_agg('W' || i)) FROM made_up WHERE i <= 200;
CALL metacan.drop_release('metacan-v3-hybrid-931329e0061c');
SELECT count(*) AS same FROM (TABLE before INTERSECT TABLE whole_audit) AS t;
SELECT count(*) AS total FROM whole_audit;
SELECT metacan.draw_audit('x', 'metaresearch', 10, 42);

-- Loaded in another order, the same works give the same sample and queue; another seed does not.
SELECT pg_temp.load_made_up(jsonb_agg(work ORDER BY i DESC)) FROM made_up WHERE i > 123;
SELECT pg_temp.load_made_up(jsonb_agg(work ORDER BY i DESC)) FROM made_up WHERE i <= 123;
SELECT sum(sampled) FROM (VALUES ('again', 42), ('other', 43)) AS t (name, seed),
                         metacan.draw_audit(name, 'metaresearch', 10, seed, 20);
SELECT array_agg(audit ORDER BY audit) AS same_queue
FROM (SELECT audit, array_agg(work_id ORDER BY queue_position) AS queue
      FROM metacan.audit_queue GROUP BY audit) AS q
GROUP BY queue ORDER BY 1;

-- Verdicts are dropped only by force, and a new audit of that name starts clean.
SELECT metacan.drop_audit('first');
BEGIN ISOLATION LEVEL REPEATABLE READ;
SELECT metacan.drop_audit('first');
ROLLBACK;
SELECT count(*) FROM metacan.audit_history;
SELECT metacan.drop_audit('first', force => true);
SELECT sum(sampled) FROM metacan.draw_audit('first', 'metaresearch', 10, 42, 20);
SELECT pending FROM metacan.audit_progress WHERE audit = 'first';

\set ECHO none
DROP VIEW whole_audit;
DROP OWNED BY regress_auditor, regress_ada, regress_ben, regress_lead;
DROP ROLE regress_auditor, regress_ada, regress_ben, regress_lead;
