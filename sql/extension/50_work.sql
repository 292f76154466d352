-- Reading, merging and writing work records.  The caller supplies the row type of a work, which must
-- have the columns that work_columns() lists.  src/core/record/leaves.h is where they come from.

CREATE OR REPLACE FUNCTION metacan_internal.work_columns() RETURNS text
    AS 'MODULE_PATHNAME', 'metacan_work_columns'
    LANGUAGE C STABLE PARALLEL SAFE;

CREATE OR REPLACE FUNCTION metacan_internal.read_records(records jsonb, work_type anyelement)
    RETURNS TABLE (work anyelement, prediction metacan.prediction)
    AS 'MODULE_PATHNAME', 'metacan_read_records'
    LANGUAGE C IMMUTABLE PARALLEL SAFE;

CREATE OR REPLACE FUNCTION metacan_internal.envelopes(input jsonb)
    RETURNS TABLE (meta jsonb, first_record integer, records integer)
    AS 'MODULE_PATHNAME', 'metacan_envelopes'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE ROWS 1;

-- The records are sorted by id, and those of other works are ignored.  The stored work may be NULL.
CREATE OR REPLACE FUNCTION metacan_internal.merge_work(work_id text, stored anyelement, records anyarray)
    RETURNS anyelement
    AS 'MODULE_PATHNAME', 'metacan_merge_work'
    LANGUAGE C IMMUTABLE PARALLEL SAFE COST 20;

CREATE OR REPLACE FUNCTION metacan_internal.changed_leaves(before record, after record)
    RETURNS text[]
    AS 'MODULE_PATHNAME', 'metacan_changed_leaves'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 10;

CREATE OR REPLACE FUNCTION metacan_internal.merge_predictions(metacan.prediction[])
    RETURNS metacan.prediction
    AS 'MODULE_PATHNAME', 'metacan_merge_predictions'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 10;

CREATE OR REPLACE FUNCTION metacan_internal.is_same_prediction(metacan.prediction, metacan.prediction)
    RETURNS boolean
    AS 'MODULE_PATHNAME', 'metacan_is_same_prediction'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 10;

CREATE OR REPLACE FUNCTION metacan_internal.work_record(work record) RETURNS jsonb
    AS 'MODULE_PATHNAME', 'metacan_work_record'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 100;

CREATE OR REPLACE FUNCTION metacan_internal.work_line(work record, prediction metacan.prediction) RETURNS text
    AS 'MODULE_PATHNAME', 'metacan_work_line'
    LANGUAGE C IMMUTABLE PARALLEL SAFE COST 100;

CREATE OR REPLACE FUNCTION metacan_internal.byline(authors jsonb) RETURNS text
    AS 'MODULE_PATHNAME', 'metacan_byline'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 10;

CREATE OR REPLACE FUNCTION metacan_internal.authors(authors jsonb)
    RETURNS TABLE (author text, is_ca boolean, ordinal integer)
    AS 'MODULE_PATHNAME', 'metacan_authors'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 20 ROWS 5;

CREATE OR REPLACE FUNCTION metacan_internal.usual_text(column_name text) RETURNS text
    AS 'MODULE_PATHNAME', 'metacan_usual_text'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;

CREATE OR REPLACE FUNCTION metacan_internal.normal_work_id(text) RETURNS text
    AS 'MODULE_PATHNAME', 'metacan_normal_work_id'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;

-- The items of a list that is joined by "; ".
CREATE OR REPLACE FUNCTION metacan_internal.list_items(list text) RETURNS text[]
    AS 'MODULE_PATHNAME', 'metacan_list_items'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;

-- The publisher's rule: labels agree if they have the same set of categories and study design.
CREATE OR REPLACE FUNCTION metacan_internal.label_agreement(labels jsonb) RETURNS text
    LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE
    RETURN (
        SELECT CASE WHEN count(*) = 1 THEN 'single'
                    WHEN count(DISTINCT (label ->> 'study_design', categories)) = 1 THEN 'agree'
                    ELSE 'split' END
        FROM jsonb_array_elements(labels) AS label,
             LATERAL (SELECT array_agg(DISTINCT category) AS categories
                      FROM jsonb_array_elements_text(nullif(label -> 'categories', 'null'))
                          AS category) AS sets);
