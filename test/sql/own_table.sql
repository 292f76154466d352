-- attach(): the standard views over a table of the user's own.  The reference is the store's views.
\i test/sql/include/begin.psql
\i test/sql/include/synthetic.psql
SELECT min(blob ->> 'model_version') AS live FROM real_works \gset

-- It needs no store.  It says which index would help, until there is one.
CALL attach('real_works', 'id', 'record', 'five');
SELECT work_id, left(title, 30) AS title, year, conflicts, top_head FROM five.disagreement_ranking;
CREATE INDEX by_label ON real_works USING gin (to_prediction(record));
CALL attach('real_works', 'id', 'record', 'five');
SET LOCAL enable_seqscan = off;
SELECT plan_of($$SELECT * FROM five.consensus_categories WHERE category = 'sts'$$) ~ 'by_label' AS consensus,
       plan_of($$SELECT * FROM five.candidate_categories WHERE category = 'sts'$$) ~ 'by_label' AS candidate;
RESET enable_seqscan;

-- The columns that are easy to misread carry the store's warnings.
SELECT col_description(attrelid, attnum) FROM pg_attribute
WHERE attrelid = 'five.candidate_categories'::regclass AND attname = 'score_gemma';

-- The same 150 works in four releases, and two works without a prediction, in a column of each kind.
CREATE DOMAIN document AS jsonb;
CREATE TABLE everything AS
SELECT id, release, p, whole AS in_jsonb, whole::json AS in_json, whole::text AS in_text,
       whole::document AS in_domain
FROM (SELECT id, release, p, record || jsonb_build_object('prediction', blob) AS whole FROM synthetic
      WHERE id IN (SELECT id FROM synthetic GROUP BY id ORDER BY bool_or(p @> 'metaresearch') DESC, id LIMIT 150)
      UNION ALL
      VALUES ('W1', :'live', NULL::prediction, '{"id": "W1", "prediction": null}'::jsonb),
             ('W2', :'live', NULL, '{"id": "W2"}')) AS records;
CREATE TABLE plain AS SELECT * FROM everything WHERE release = :'live';
CALL setup();
SELECT ingest(jsonb_agg(in_jsonb)) FROM plain;
CALL refresh();

-- Whether all five views have the store's columns and rows, and the ranking its order.
CREATE FUNCTION compare(schema text, condition text DEFAULT 'true') RETURNS text LANGUAGE plpgsql AS $$
DECLARE
    view text;
    same boolean;
    wrong text[];
BEGIN
    FOREACH view IN ARRAY '{consensus_categories, candidate_categories, disagreement_ranking, work_votes,
                            teacher_agreement}'::text[] LOOP
        EXECUTE format('SELECT ARRAY(SELECT row_to_json(v)::text FROM %I.%2$I AS v WHERE %3$s ORDER BY %4$s)
                             = ARRAY(SELECT row_to_json(v)::text FROM metacan.%2$I AS v ORDER BY %4$s)
                               AND EXISTS (TABLE metacan.%2$I)', schema, view, condition,
                       CASE view WHEN 'disagreement_ranking' THEN 'row_number() OVER ()' ELSE '1' END)
        INTO same;
        wrong := wrong || ARRAY(SELECT view WHERE NOT same);
    END LOOP;
    RETURN coalesce('differs: ' || nullif(array_to_string(wrong, ', '), ''), 'same');
END
$$;
SET LOCAL client_min_messages = warning;

-- Records bring their own title, year and field.
CALL attach('plain', 'id', 'in_jsonb', 'of_jsonb');
CALL attach('plain', 'id', 'in_json', 'of_json');
CALL attach('plain', 'id', 'in_text', 'of_text');
CALL attach('plain', 'id', 'in_domain', 'of_domain');
SELECT schema, compare(schema) FROM unnest('{of_jsonb, of_json, of_text, of_domain}'::text[]) AS schema;

-- Beside bare blobs, they come from the columns of those names.  Any kind of relation will do.
CREATE VIEW a_view AS
SELECT id, title, year, field, p, in_jsonb -> 'prediction' AS in_jsonb, in_json -> 'prediction' AS in_json,
       in_jsonb ->> 'prediction' AS in_text
FROM plain JOIN works ON work_id = id;
CREATE TABLE a_table AS TABLE a_view;
CREATE TABLE partitioned (LIKE a_view) PARTITION BY HASH (id);
CREATE TABLE part_0 PARTITION OF partitioned FOR VALUES WITH (MODULUS 2, REMAINDER 0);
CREATE TABLE part_1 PARTITION OF partitioned FOR VALUES WITH (MODULUS 2, REMAINDER 1);
INSERT INTO partitioned TABLE a_view;
CREATE FUNCTION attached(source regclass, blob name) RETURNS text LANGUAGE plpgsql AS $$
BEGIN
    CALL attach(source, 'id', blob, source || '_' || blob);
    RETURN compare(source || '_' || blob);
END
$$;
SELECT source, attached(source, 'p') AS prediction, attached(source, 'in_jsonb') AS jsonb,
       attached(source, 'in_json') AS json, attached(source, 'in_text') AS text
FROM unnest('{a_table, a_view, partitioned}'::regclass[]) AS source;

-- One work is found in its own partition.
SELECT count(DISTINCT part[1]) AS partitions
FROM regexp_matches(plan_of($$SELECT * FROM partitioned_in_text.work_votes WHERE work_id = 'W1'$$),
                    'part_[01]', 'g') AS part;

-- A table from a spreadsheet has names in another case, and empty text for a missing record.
CREATE TABLE sheet AS
SELECT id, title AS "Title", field AS "FIELD", coalesce(in_text, '') AS record
FROM works LEFT JOIN (SELECT id, in_text FROM plain WHERE p IS NOT NULL) AS p ON work_id = id;
CALL attach('sheet', 'id', 'record', 'sheet');
SELECT compare('sheet'), (SELECT count(*) FROM sheet.work_votes WHERE year = 1) AS in_year_1;

-- Without such columns they are NULL.
CALL attach('plain', 'id', 'p', 'untitled');
SELECT count(*) > 0 AS has_rows, count(title) + count(year) + count(field) AS details
FROM untitled.disagreement_ranking;

-- Releases are never pooled: each has the figures that the store gives for it, and a ranking of its own.
-- One release can also be attached alone.
CALL attach('everything', 'id', 'in_jsonb', 'mixed');
SELECT ingest(jsonb_agg(in_jsonb)) FROM everything;
CREATE FUNCTION compare_release(release text, OUT among_others text, OUT alone text) LANGUAGE plpgsql AS $$
BEGIN
    CALL use_release(release);
    CALL refresh();
    CALL attach('everything', 'id', 'in_jsonb', 'alone', model_version => release);
    among_others := compare('mixed', format('model_version = %L', release));
    alone := compare('alone');
END
$$;
SELECT release, compared.*
FROM (SELECT DISTINCT release FROM everything) AS releases, compare_release(release) AS compared ORDER BY 1;
SELECT count(*) FILTER (WHERE changes) AS runs_of_one_release
FROM (SELECT model_version IS DISTINCT FROM lag(model_version) OVER () AS changes
      FROM mixed.disagreement_ranking) AS ranking;

-- Every name is quoted, and the id may have any type.
CREATE SCHEMA "it's ""mine""";
CREATE TABLE "it's ""mine"""."100% %s; --" AS
SELECT substr(id, 2)::bigint AS "select", record AS "Blob %I $$", 0 AS s, 0 AS prediction FROM real_works;
CALL attach('"it''s ""mine"""."100% %s; --"', 'select', 'Blob %I $$', 'Views; "%L"');
SELECT work_id, pg_typeof(work_id), conflicts FROM "Views; ""%L""".disagreement_ranking;

-- An unknown release is shown as such, and a column without predictions is suspect.
CREATE TABLE future AS SELECT 'W1' AS id, blob_with('{"model_version": "v9"}') AS blob, '{"id": "W1"}'::json AS other;
CALL attach('future', 'id', 'blob', 'future');
SELECT head, n, note FROM future.teacher_agreement WHERE head IN ('sts', 'genre') ORDER BY 1;
CALL attach('future', 'id', 'other', 'future');

-- So are a release that was not seen, and several at once.
CREATE TABLE two AS SELECT 1 AS id, p FROM (SELECT DISTINCT ON (release) p FROM everything WHERE p IS NOT NULL
                                            ORDER BY release LIMIT 2) AS releases;
CREATE INDEX ON two USING gin (p);
SET LOCAL client_min_messages = notice;
CALL attach('two', 'id', 'p', 'two');
CALL attach('two', 'id', 'p', 'two', 'misspelt');
SET LOCAL client_min_messages = warning;

-- What is refused.  No view of the user's own is replaced, nor one over another table.
CREATE TEMPORARY TABLE fleeting AS TABLE two;
CREATE SCHEMA taken;
CREATE VIEW taken.work_votes AS SELECT id FROM plain;
SELECT refusal('CALL attach(%L, %L, %L, %L)', source, id, blob, schema)
FROM (VALUES ('real_works', 'ID', 'blob', 'new'), ('a_table', 'id', 'year', 'new'),
             ('real_works', 'id', 'id', 'new'), ('by_label', 'id', 'blob', 'new'),
             ('real_works', 'id', 'blob', NULL), ('real_works', 'id', 'blob', 'metacan'),
             ('real_works', 'id', 'blob', ''), ('fleeting', 'id', 'p', 'new'),
             ('plain', 'id', 'p', 'taken'), ('plain', 'id', 'p', 'five')) AS calls (source, id, blob, schema);

-- The caller's rights are all that it has, and all that it needs.
CREATE ROLE regress_attacher;
CREATE SCHEMA theirs AUTHORIZATION regress_attacher;
GRANT SELECT (id, p) ON real_works TO regress_attacher;
SET LOCAL ROLE regress_attacher;
SELECT refusal($$CALL attach('plain', 'id', 'p', 'theirs')$$);
SELECT refusal($$CALL attach('real_works', 'id', 'p', 'public')$$);
CALL attach('real_works', 'id', 'p', 'theirs');
SELECT count(*) FROM theirs.work_votes;

ROLLBACK;
