-- Reading, merging and writing work records.  The caller supplies the row type of a work, which must
-- have the columns that work_columns() lists.  src/core/record/leaves.h is where they come from.

CREATE OR REPLACE FUNCTION metacan_internal.work_columns() RETURNS text
    AS 'MODULE_PATHNAME', 'metacan_work_columns'
    LANGUAGE C STABLE PARALLEL SAFE;

CREATE OR REPLACE FUNCTION metacan_internal.read_records(records jsonb, work_type anyelement)
    RETURNS TABLE (work anyelement, prediction metacan.prediction, unknown_keys jsonb, is_supplement boolean)
    AS 'MODULE_PATHNAME', 'metacan_read_works'
    LANGUAGE C STABLE PARALLEL SAFE;

CREATE OR REPLACE FUNCTION metacan_internal.envelopes(input jsonb)
    RETURNS TABLE (meta jsonb, first_record integer, records integer)
    AS 'MODULE_PATHNAME', 'metacan_envelopes'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE ROWS 1;

-- The first of these works, with each of the others laid over it in turn.
CREATE OR REPLACE FUNCTION metacan_internal.merge_work(works anyarray) RETURNS anyelement
    AS 'MODULE_PATHNAME', 'metacan_merge_records'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 20;

CREATE OR REPLACE FUNCTION metacan_internal.changed_leaves(before record, after record)
    RETURNS text[]
    AS 'MODULE_PATHNAME', 'metacan_changed_leaves'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 10;

-- The arrays run side by side, and begin with what is stored.  The result is NULL if that stays as it is.
CREATE OR REPLACE FUNCTION metacan_internal.merge_editions(metacan.prediction[], jsonb[], contradictory boolean[],
        OUT prediction metacan.prediction, OUT unknown_keys jsonb, OUT is_changed boolean)
    AS 'MODULE_PATHNAME', 'metacan_merge_editions'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 10;

-- The record is the fields of binary COPY that begin at that byte.  The other arguments are what is stored.
CREATE OR REPLACE FUNCTION metacan_internal.is_repeat(records bytea, start integer, work record,
                                                      prediction metacan.prediction, unknown_keys jsonb)
    RETURNS boolean
    AS 'MODULE_PATHNAME', 'metacan_is_repeat'
    LANGUAGE C IMMUTABLE PARALLEL SAFE COST 10;

-- A stored blob as it came.
CREATE OR REPLACE FUNCTION metacan_internal.blob_text(prediction metacan.prediction, unknown_keys jsonb)
    RETURNS text LANGUAGE sql STABLE PARALLEL SAFE
    RETURN CASE WHEN unknown_keys IS NULL THEN prediction::text
                ELSE left(prediction::text, -1) || ', ' || substr(unknown_keys::text, 2) END;

CREATE OR REPLACE FUNCTION metacan_internal.work_record(work record) RETURNS jsonb
    AS 'MODULE_PATHNAME', 'metacan_work_record'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 100;

CREATE OR REPLACE FUNCTION metacan_internal.work_line(work record, blob text) RETURNS text
    AS 'MODULE_PATHNAME', 'metacan_record_line'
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
