\echo Use "ALTER EXTENSION metacan UPDATE" to load this file. \quit

-- PostgreSQL puts schema metacan on the path, where another role may have planted a function.
SET LOCAL search_path = pg_catalog, pg_temp;

\i sql/extension/05_guards.sql

DROP PROCEDURE metacan_internal.describe;
DROP FUNCTION metacan_internal.store_script, metacan_internal.merge_work;

\i sql/extension/38_facts_wrapper.sql

-- Files from 40 on hold only what can be replaced.
\i sql/extension/[4-9]*.sql
\i sql/extension/legacy/routines*.sql
DROP FUNCTION metacan_internal.name_counts_add, metacan_internal.name_counts_combine,
    metacan_internal.name_counts_serialize, metacan_internal.name_counts_deserialize,
    metacan_internal.name_counts_final, metacan_internal.top_works_combine,
    metacan_internal.top_works_serialize, metacan_internal.top_works_deserialize,
    metacan_internal.top_works_add, metacan_internal.top_works_final;
\i sql/upgrade/parts/*.sql
\store_scripts
\i sql/store/setup.sql
