\echo Use "CREATE EXTENSION metacan" to load this file. \quit

-- PostgreSQL puts schema metacan on the path, where another role may have planted a function.
SET LOCAL search_path = pg_catalog, pg_temp;

\i sql/extension/*.sql
\i sql/extension/legacy/*.sql
\store_scripts
\i sql/store/setup.sql
