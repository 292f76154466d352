-- The same 600 synthetic works in each of the publisher's four JSON shapes.
\i test/sql/include/begin.psql
CALL setup();
\set ECHO none
\set single `metacan-generate --works 600 --gaps | paste -s -d, -`
\set cohort `metacan-generate --works 600 --gaps --shape cohort`
\set export `metacan-generate --works 600 --gaps --shape export`
\set page `metacan-generate --works 600 --gaps --shape works-page`
\set ECHO all
CREATE TABLE shapes (shape text, records jsonb);
ALTER TABLE shapes ALTER records SET STORAGE external;
INSERT INTO shapes
VALUES ('single', ('[' || :'single' || ']')::jsonb), ('cohort', :'cohort'), ('export', :'export'),
       ('page', :'page');
CREATE VIEW originals AS
SELECT record ->> 'id' AS id, record FROM shapes, jsonb_array_elements(records) AS record
WHERE shape = 'single';

-- They hold each of the rare things.
SELECT bool_or(record -> 'prediction' = 'null') AS no_prediction,
       bool_or(record -> 'screen' <> 'null') AS screen,
       bool_or(record -> 'retraction' <> 'null') AS retraction,
       bool_or(record -> 'direct_labels' <> '[]') AS direct_labels
FROM originals;

-- Scores are compared as float32.  Only cohort pages have the authors.
CREATE FUNCTION comparable(record jsonb) RETURNS jsonb
RETURN record - 'authors'
       || jsonb_build_object('prediction', canonical(nullif(record -> 'prediction', 'null')));
CREATE VIEW intact AS
SELECT count(*) AS intact FROM originals WHERE comparable(work_json(id)) = comparable(record);

-- A poorer shape, loaded later, takes nothing away.
SAVEPOINT empty;
SELECT ingest(records) FROM shapes WHERE shape = 'single';
TABLE intact;
CREATE TABLE reference AS SELECT * FROM work_predictions;
SELECT shape, ingest(records) FROM shapes WHERE shape <> 'single';
TABLE intact;
SELECT bool_and(work_json(record ->> 'id') -> 'authors' = record -> 'authors') AS authors_kept
FROM shapes, jsonb_array_elements(records -> 'results') AS record WHERE shape = 'cohort';

-- Loading them all again rewrites no row.
CREATE VIEW row_versions AS
SELECT tableoid AS relation, ctid AS version FROM metacan_store.works
UNION ALL SELECT tableoid, ctid FROM metacan_store.predictions;
CREATE TABLE before AS TABLE row_versions;
SELECT sum(ingest(records)) FROM shapes;
SELECT count(*) AS rewritten FROM (TABLE row_versions EXCEPT TABLE before) AS new;

-- An export alone, or a cohort page alone, fills work_predictions as single records do.  Only
-- the page has authors.
CREATE FUNCTION differences_from(wanted text) RETURNS bigint LANGUAGE sql AS $$
    SELECT delete_works(array_agg(id)) FROM originals;
    SELECT ingest(records) FROM shapes WHERE shape = wanted;
    SELECT count(*) FROM (SELECT to_jsonb(r) - 'authors' FROM reference AS r
                          EXCEPT SELECT to_jsonb(p) - 'authors' FROM work_predictions AS p) AS missing;
$$;
SELECT differences_from('export') AS export, differences_from('cohort') AS cohort;

-- The richest shape completes the poorer ones, when it comes last.
ROLLBACK TO empty;
SELECT shape, ingest(records) FROM shapes WHERE shape <> 'single';
SELECT ingest(records) FROM shapes WHERE shape = 'single';
TABLE intact;

ROLLBACK;
