-- A work's authors: a column of their own, a byline, and a row for each.
\i test/sql/include/begin.psql
CALL setup();

-- Cohort pages give {name, is_ca}.  Other tools make a list of names of that, or one text.
CREATE TABLE given AS SELECT jsonb_array_elements('[
    {"id": "W1", "authors": [{"name": "Zoë Made-Up", "is_ca": true, "orcid": "x"},
                             {"name": "", "is_ca": true}, {"name": "A. N. Other", "is_ca": false}]},
    {"id": "W2", "authors": ["One", "Two"]},
    {"id": "W3", "authors": "One; Two"},
    {"id": "W4", "authors": []},
    {"id": "W5", "authors": null},
    {"id": "W6"}]') AS record;
SELECT ingest(jsonb_agg(record)) FROM given;
SELECT work_id, authors FROM works ORDER BY 1;
SELECT * FROM work_authors ORDER BY work_id, ordinal;

-- Each comes back as it was given, and none is among the unknown keys.
SELECT bool_and(work_json(record ->> 'id') - 'prediction' = record) AS unchanged,
       (SELECT count(extra) FROM metacan_store.works) AS unknown
FROM given;

-- A later list replaces the earlier one, and a record without the key leaves it alone.
SELECT ingest('[{"id": "W1", "title": "t"}, {"id": "W2", "authors": [{"name": "Three"}]}]');
SELECT work_id, authors FROM works WHERE work_id <= 'W2' ORDER BY 1;

-- The flat view of predictions has the byline too.
SELECT ingest(record || '{"authors": ["One", "Two"]}') FROM real_works WHERE id = 'W2566701340';
SELECT work_id, authors FROM work_predictions;

-- The functions that read a work's row are open to any role, and so refuse a row of another type.
SELECT refusal('SELECT metacan_internal.' || call)
FROM unnest(ARRAY['work_record(ROW(1, 2))', $$read_records('{"id": "W1"}', NULL::given)$$]) AS call;

ROLLBACK;
