-- Typed columns, as the publisher stores them: works, and a column for each of the blob's keys.

-- name: schema
$postgres_functions
CREATE FUNCTION has(list text[], label text) RETURNS boolean IMMUTABLE PARALLEL SAFE
    RETURN label = ANY (list);
CREATE FUNCTION nth(scores real[], n int) RETURNS float8 IMMUTABLE PARALLEL SAFE
    RETURN scores[n];

-- name: load
-- One transaction, so that the rows can be written frozen.  The keys are built afterwards.
CREATE TABLE works (
    work_id text COLLATE "C", doi text, title text, year smallint, lang text, type text, venue text,
    topic text, field text, cited_by int, is_retracted boolean, has_abstract boolean,
    ca_institutions text, funders text, keywords text,
    ca_aff boolean, ca_fund boolean, ca_venue boolean, about_ca boolean,
    score_opus float8, score_gpt float8, score_spread float8, validation_status text,
    retraction jsonb, screen jsonb, direct_labels jsonb);
CREATE TABLE predictions (work_id text COLLATE "C", $blob_columns);
COPY works FROM $works_file (FORMAT csv, FREEZE);
COPY predictions FROM $predictions_file (FORMAT csv, FREEZE);
ALTER TABLE works ADD PRIMARY KEY (work_id);
ALTER TABLE predictions ADD PRIMARY KEY (work_id);

-- name: size
SELECT pg_total_relation_size('works') + pg_total_relation_size('predictions');

-- name: works
SELECT count(*) FROM predictions;

-- name: consensus_count
SELECT count(*) FROM predictions WHERE 'metaresearch' = ANY (consensus_categories);
