-- A work record as a row.  src/core/record/work.h has the same columns, in the same order, and says why.

CREATE TYPE metacan_internal.work AS (
    work_id text COLLATE "C",
    supplied integer,
    is_retracted boolean,
    has_abstract boolean,
    ca_aff boolean,
    ca_fund boolean,
    ca_venue boolean,
    about_ca boolean,
    provisional boolean,
    baseline boolean,
    year integer,
    cited_by integer,
    score_opus float8,
    score_gpt float8,
    score_spread float8,
    maturity_gate_passed boolean,
    ca_institutions text,
    funders text,
    field text,
    title text,
    doi text,
    lang text,
    type text,
    venue text,
    topic text,
    keywords text,
    validation_status text,
    note text,
    screen_n_in integer,
    screen jsonb,
    retraction jsonb,
    direct_labels jsonb,
    extra jsonb
);

CREATE TYPE metacan_internal.incoming AS (work metacan_internal.work, prediction metacan.prediction);

CREATE FUNCTION metacan_internal.read_records(jsonb) RETURNS SETOF metacan_internal.incoming
    AS 'MODULE_PATHNAME', 'metacan_read_records'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;

CREATE FUNCTION metacan_internal.merge_work(metacan_internal.work[]) RETURNS metacan_internal.work
    AS 'MODULE_PATHNAME', 'metacan_merge_work'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 20;

CREATE FUNCTION metacan_internal.work_to_jsonb(metacan_internal.work) RETURNS jsonb
    AS 'MODULE_PATHNAME', 'metacan_work_to_jsonb'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 100;

CREATE FUNCTION metacan_internal.usual_text(column_name text) RETURNS text
    AS 'MODULE_PATHNAME', 'metacan_usual_text'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;

CREATE FUNCTION metacan_internal.normal_work_id(text) RETURNS text
    AS 'MODULE_PATHNAME', 'metacan_normal_work_id'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;

-- The items of a list that is joined by "; ".
CREATE FUNCTION metacan_internal.list_items(list text) RETURNS text[]
    LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE
    RETURN array_remove(string_to_array(list, '; '), '');

-- The publisher's rule: labels agree if they have the same set of categories and study design.
CREATE FUNCTION metacan_internal.label_agreement(labels jsonb) RETURNS text
    LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE
    RETURN (
        SELECT CASE WHEN count(*) = 1 THEN 'single'
                    WHEN count(DISTINCT (label ->> 'study_design', categories)) = 1 THEN 'agree'
                    ELSE 'split' END
        FROM jsonb_array_elements(labels) AS label,
             LATERAL (SELECT array_agg(DISTINCT category) AS categories
                      FROM jsonb_array_elements_text(nullif(label -> 'categories', 'null'))
                          AS category) AS sets);
