-- One jsonb column, with only a primary key.  It is fastest with lz4, and kept in the row.

-- name: session
-- The planner does not count the cost of fetching a document from TOAST.  Left alone, it would
-- scan with one process, and compile expressions that are not where the time goes.
SET min_parallel_table_scan_size = 0;
SET parallel_setup_cost = 0;
SET parallel_tuple_cost = 0.001;
SET jit = off;

-- name: schema
CREATE TABLE works (
    work_id text COLLATE "C" GENERATED ALWAYS AS (doc ->> 'id') STORED PRIMARY KEY,
    doc jsonb COMPRESSION lz4);
ALTER TABLE works ALTER doc SET STORAGE MAIN;

-- name: load
-- Text format would eat the backslashes; no record holds this quote or delimiter.
COPY works (doc) FROM $input (FORMAT csv, QUOTE E'\x01', DELIMITER E'\x02');

-- name: size
SELECT pg_total_relation_size('works');

-- name: works
SELECT count(*) FROM works;

-- name: consensus_count
SELECT count(*) FROM works WHERE doc @> '{"prediction": {"consensus_categories": ["metaresearch"]}}';

-- name: design_confusion
SELECT blob ->> 'study_design_codex', blob ->> 'study_design_gemma', count(*)
FROM (SELECT doc -> 'prediction' AS blob FROM works OFFSET '0') AS detoasted GROUP BY 1, 2;
