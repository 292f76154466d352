\echo Use "ALTER EXTENSION metacan UPDATE" to load this file. \quit

-- PostgreSQL puts schema metacan on the path, where another role may have planted a function.
SET LOCAL search_path = pg_catalog, pg_temp;

\i sql/extension/05_guards.sql

DROP FUNCTION metacan_internal.refuse_impostors, metacan_internal.create_indexes,
    metacan_internal.read_records(jsonb, anyelement), metacan_internal.merge_predictions,
    metacan_internal.is_same_prediction, metacan_internal.work_line, metacan_internal.merge_work;
DROP FUNCTION metacan_internal.audit_cell, metacan_internal.design_audit, metacan_internal.grow_sample,
    metacan_internal.audit_forecast, metacan_internal.audit_figures;

-- Files from 40 on hold only what can be replaced.
\i sql/extension/[4-9]*.sql
\i sql/extension/legacy/routines*.sql
DROP FUNCTION metacan_internal.top_works_add, metacan_internal.top_works_final;
\i sql/upgrade/parts/*.sql
\store_scripts
\i sql/store/setup.sql
