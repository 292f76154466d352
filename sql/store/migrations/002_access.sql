-- Records who holds which level, so that setup() can extend the levels to new objects.

-- A role holds a level if it may SELECT the column of that name; there are no rows.  Privileges, unlike
-- rows of names, follow a role that is renamed, and cannot pass to a later role of the same name.
CREATE TABLE metacan_store.levels (reader boolean, loader boolean, coder boolean);

-- Version 1 kept no such record.  A role held a level if it was granted all of these objects.  One that
-- was granted only some of them keeps those, and gains nothing.
DO $$
DECLARE
    reader CONSTANT text[] := '{
        audit_estimates, audit_history, audit_progress, audit_queue, audit_verdicts, blind_queue,
        candidate_categories, category_summary, compare_releases, consensus_categories, direct_labels,
        disagreement_ranking, funder_summary, institution_summary, loaded_releases, loads, predictions,
        refresh_job, refresh_status, rejects, release_changes, route_coverage, teacher_agreement,
        teacher_confusion, threshold_flips, threshold_sweep, top_disagreements, work_funders,
        work_institutions, work_json, work_keywords, work_predictions, work_votes, works}';
    loader CONSTANT text[] := reader || '{
        adjudicate, admit_release, begin_write, delete_works, draw_audit, drop_audit, finish_load,
        ingest, merge_records, record_verdict, refresh, use_release}'::text[];
    coder CONSTANT text[] := '{audit_queue, blind_queue, record_verdict}';
    holder record;
BEGIN
    FOR holder IN
        SELECT grantee::regrole AS role, array_agg(name::text) AS granted
        FROM (SELECT relname, relowner, relacl FROM pg_class
              WHERE relnamespace = 'metacan'::regnamespace
              UNION ALL
              SELECT proname, proowner, proacl FROM pg_proc
              WHERE pronamespace IN ('metacan'::regnamespace, 'metacan_store'::regnamespace)
             ) AS objects (name, owner, acl),
             aclexplode(acl)
        WHERE pg_get_userbyid(owner) = current_user AND grantee NOT IN (0, owner)
          AND privilege_type IN ('SELECT', 'EXECUTE') AND name = ANY (loader)
        GROUP BY grantee ORDER BY grantee::regrole::text
    LOOP
        IF holder.granted @> reader THEN
            EXECUTE format('GRANT SELECT (reader) ON metacan_store.levels TO %s', holder.role);
        END IF;
        IF holder.granted @> loader THEN
            EXECUTE format('GRANT SELECT (loader) ON metacan_store.levels TO %s', holder.role);
        ELSIF holder.granted @> coder THEN
            EXECUTE format('GRANT SELECT (coder) ON metacan_store.levels TO %s', holder.role);
        ELSIF NOT holder.granted @> reader THEN
            RAISE NOTICE 'role % has only a part of a level, so it gets no access to new objects',
                         holder.role
                USING HINT = 'To give it a whole level, call metacan.grant_access().';
        END IF;
    END LOOP;
END
$$;

-- The code writes the rules afresh at each setup().  Without a key, a restore of the data alone can
-- repeat them, which does no harm.
ALTER TABLE metacan_store.access_rules
    DROP CONSTRAINT access_rules_pkey, DROP CONSTRAINT access_rules_level_check,
    REPLICA IDENTITY FULL;
