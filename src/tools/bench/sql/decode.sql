-- Decoding blobs that are already jsonb.

-- name: schema
-- Stored plain, so that decompression is no part of either time.
CREATE EXTENSION metacan;
CREATE UNLOGGED TABLE records (record jsonb);
CREATE UNLOGGED TABLE blobs (blob jsonb);
ALTER TABLE records ALTER record SET STORAGE PLAIN;
ALTER TABLE blobs ALTER blob SET STORAGE PLAIN;
COPY records FROM $input (FORMAT csv, QUOTE E'\x01', DELIMITER E'\x02');
INSERT INTO blobs SELECT record -> 'prediction' FROM records;
DROP TABLE records;

-- name: decode
SELECT count(genre_consensus) FROM blobs, metacan.decode(blob);

-- name: populate
SELECT count(genre_consensus) FROM blobs, jsonb_populate_record(NULL::metacan.prediction_record, blob);

-- name: differences
SELECT count(*) FROM blobs
WHERE metacan.decode(blob) IS DISTINCT FROM jsonb_populate_record(NULL::metacan.prediction_record, blob);

-- name: sizes
SELECT max(pg_column_size(blob::metacan.prediction)), round(avg(pg_column_size(blob)))::int FROM blobs;
