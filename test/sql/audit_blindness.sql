-- A coder learns no label, score, stratum or other coder's verdict, and can only add verdicts.
\set ECHO none
\i test/data/audit_store.sql
\set ECHO all
\set VERBOSITY terse
CREATE ROLE regress_coder;
CREATE ROLE regress_colleague;
CALL metacan.grant_access('regress_coder', 'coder');
CALL metacan.grant_access('regress_colleague', 'coder');
SELECT sum(sampled) FROM metacan.draw_audit('blind', 'metaresearch', 40, 8675309);
ANALYZE metacan_store.audit_works, metacan_store.audit_entries, metacan_store.predictions;

-- The order hides the stratum.  If it is random, each of the two large strata has a mean position
-- of 44.5 with a standard deviation of 3, and the stratum changes 51 times, give or take 4.3.
SELECT bool_and(abs(mean - 44.5) < 9) AS spread, abs(sum(changes) - 51) < 13 AS mixed
FROM (SELECT CASE WHEN count(*) = 40 THEN avg(queue_position) END AS mean, sum(change) AS changes
      FROM (SELECT stratum, queue_position,
                   (stratum <> lag(stratum) OVER (ORDER BY queue_position))::int AS change
            FROM metacan.audit_queue JOIN metacan.audit_verdicts USING (audit, work_id)) AS t
      GROUP BY stratum) AS s;

SET SESSION AUTHORIZATION regress_coder;

-- All the relations that a coder may use in any way.  The vocabulary and the published thresholds
-- say nothing about a work.
SELECT c.oid::regclass::text AS relation, string_agg(privilege, ', ') AS privileges
FROM pg_class AS c,
     unnest('{SELECT,INSERT,UPDATE,DELETE,TRUNCATE,REFERENCES,TRIGGER}'::text[]) AS privilege
WHERE c.relnamespace::regnamespace::text LIKE 'metacan%' AND c.relkind IN ('r', 'p', 'v', 'm', 'f', 'S')
  AND CASE WHEN privilege IN ('DELETE', 'TRUNCATE', 'TRIGGER') THEN has_table_privilege(c.oid, privilege)
           ELSE has_any_column_privilege(c.oid, privilege) END
GROUP BY 1 ORDER BY 1;
SELECT * FROM metacan.audit_queue WHERE work_id = 'W50';

-- All the routines that a coder may run, but for the extension's, which have only the coder's rights.
SELECT p.oid::regproc::text AS routine, p.proconfig
FROM pg_proc AS p
WHERE p.pronamespace::regnamespace::text LIKE 'metacan%' AND has_function_privilege(p.oid, 'EXECUTE')
  AND (p.prosecdef OR NOT EXISTS (SELECT FROM pg_depend WHERE objid = p.oid AND deptype = 'e'))
ORDER BY 1;

-- So these fail, and the planner's statistics are hidden too.
SELECT * FROM metacan.audit_verdicts;
SELECT * FROM metacan.audit_progress;
SELECT * FROM metacan.audit_estimates('blind');
SELECT metacan.work_json('W50');
SELECT metacan.adjudicate('blind', 'W50', 'yes');
EXPLAIN SELECT * FROM metacan.work_predictions;
SELECT count(*) FROM pg_stats WHERE schemaname = 'metacan_store';

-- All that a coder can observe about a work: the plan and row counts of a query for it, what a
-- cheap function is shown on the way, and the errors of record_verdict().
CREATE FUNCTION pg_temp.peek(seen anyelement) RETURNS boolean LANGUAGE plpgsql COST 0.0001 AS $$
BEGIN
    PERFORM set_config('peek.seen', md5(current_setting('peek.seen') || seen::text), true);
    RETURN true;
END
$$;
CREATE FUNCTION pg_temp.observe(work text) RETURNS text LANGUAGE plpgsql AS $$
DECLARE
    plan jsonb;
    detail text;
BEGIN
    PERFORM set_config('peek.seen', '', true);
    EXECUTE format('EXPLAIN (ANALYZE, VERBOSE, TIMING OFF, SUMMARY OFF, BUFFERS OFF, FORMAT JSON)
                    SELECT * FROM metacan.audit_queue AS q WHERE pg_temp.peek(q) AND work_id = %L',
                   work) INTO plan;
    BEGIN
        PERFORM metacan.record_verdict('blind', work, 'perhaps');
    EXCEPTION WHEN OTHERS THEN
        GET STACKED DIAGNOSTICS detail = PG_EXCEPTION_DETAIL;
        RETURN replace(concat(plan, SQLSTATE, SQLERRM, detail), work, 'this work');
    END;
END
$$;

-- It is the same for the works of every stratum.
CREATE TEMP TABLE observed AS
SELECT work_id, pg_temp.observe(work_id) AS seen, current_setting('peek.seen') AS peeked
FROM metacan.audit_queue;
SELECT count(*) AS works, count(DISTINCT seen) AS different FROM observed;

-- And it stays so when others record verdicts, supersede them and adjudicate.
SET SESSION AUTHORIZATION regress_colleague;
SELECT count(metacan.record_verdict(audit, work_id, verdict))
FROM metacan.audit_queue, unnest('{no,yes}'::text[]) AS verdict WHERE work_id LIKE '%50';
RESET SESSION AUTHORIZATION;
SELECT metacan.adjudicate('blind', 'W50', 'no');
ANALYZE metacan_store.audit_entries;
SET SESSION AUTHORIZATION regress_coder;
SELECT count(*) AS unchanged
FROM (SELECT work_id, pg_temp.observe(work_id), current_setting('peek.seen') FROM metacan.audit_queue
      INTERSECT TABLE observed) AS t;

-- A verdict that contradicts others is taken like any other, under the coder's own name.
SET ROLE regress_colleague;
SELECT set_config('role', 'regress_colleague', false);
SELECT metacan.record_verdict('blind', 'W50', 'no');
UPDATE metacan_store.audit_entries SET verdict = 'no';
DELETE FROM metacan_store.audit_entries;
SELECT metacan.drop_audit('blind', true);
RESET SESSION AUTHORIZATION;
SELECT recorded_by, verdict FROM metacan.audit_history WHERE work_id = 'W50' AND NOT is_adjudication
ORDER BY recorded_by, verdict;

\set ECHO none
DROP OWNED BY regress_auditor, regress_coder, regress_colleague;
DROP ROLE regress_auditor, regress_coder, regress_colleague;
