-- What the store's cohorts need from the extension.

CREATE OR REPLACE FUNCTION metacan_internal.current_statement() RETURNS text
    AS 'MODULE_PATHNAME', 'metacan_current_statement' LANGUAGE C VOLATILE PARALLEL RESTRICTED;

-- A score is the same whether it was published with seven digits or with all of them, so fingerprints
-- take it with seven.
CREATE OR REPLACE FUNCTION metacan_internal.rounded(float8) RETURNS float8
    AS 'MODULE_PATHNAME', 'metacan_rounded_score' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
CREATE OR REPLACE FUNCTION metacan_internal.rounded(metacan.prediction) RETURNS metacan.prediction
    AS 'MODULE_PATHNAME', 'metacan_rounded_prediction' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 10;

-- The metadata that a fingerprint covers: what the site's CSV export holds, without whatever depends on the
-- shape in which the work was loaded.  Scores are taken as bits, since their text depends on a setting.
-- Fingerprints appear in papers, so this must never change.  It takes a row of the store's works, and is
-- here since migrations need it before the store's code has run.  It returns a set, so that it is inlined.
CREATE OR REPLACE FUNCTION metacan_internal.fingerprinted_metadata(w anyelement) RETURNS TABLE (metadata json)
LANGUAGE sql STABLE AS $$
    SELECT json_build_array(
        w.work_id, w.doi, w.title, w.year, w.lang, w.type, w.venue, w.topic, w.field, w.cited_by,
        w.is_retracted, w.has_abstract, w.ca_aff, w.ca_fund, w.ca_venue, w.about_ca,
        w.ca_institutions, w.funders, w.keywords,
        encode(float8send(metacan_internal.rounded(w.score_opus)), 'hex'),
        encode(float8send(metacan_internal.rounded(w.score_gpt)), 'hex'),
        encode(float8send(metacan_internal.rounded(w.score_spread)), 'hex'),
        CASE w.validation_status WHEN '' THEN metacan_internal.usual_text('validation_status')
                                 ELSE w.validation_status END,
        CASE WHEN w.direct_labels IS NOT NULL THEN (
            SELECT json_agg(label::json ORDER BY label COLLATE "C")
            FROM (SELECT json_build_array(
                             model,
                             (SELECT string_agg(category, '; ' ORDER BY category COLLATE "C")
                              FROM jsonb_array_elements_text(categories) AS category),
                             nullif(domain, ''), nullif(study_design, ''), nullif(genre, ''),
                             about_ca_system, about_ca_topic, nullif(confidence, ''))::text AS label
                  FROM jsonb_to_recordset(w.direct_labels) AS l (
                      model text, categories jsonb, domain text, study_design text, genre text,
                      about_ca_system boolean, about_ca_topic boolean, confidence text)) AS labels) END)
    OFFSET 0;
$$;

-- Both take what metacan_internal.fingerprinted_metadata() gives.  src/pg/search/fingerprints.c describes them.
CREATE OR REPLACE FUNCTION metacan_internal.column_checksums(metadata json) RETURNS bytea
    AS 'MODULE_PATHNAME', 'metacan_column_checksums' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
CREATE OR REPLACE FUNCTION metacan_internal.matches_digest(metadata json, digest bytea) RETURNS boolean
    AS 'MODULE_PATHNAME', 'metacan_matches_digest' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 100;

-- A text as a part of a URL's query.
CREATE OR REPLACE FUNCTION metacan_internal.url_encoded(plain text) RETURNS text
LANGUAGE sql IMMUTABLE PARALLEL SAFE SET search_path = pg_catalog, pg_temp AS $$
    SELECT string_agg(CASE WHEN encode(byte, 'escape') ~ '^[A-Za-z0-9_.~-]$'
                           THEN encode(byte, 'escape') ELSE '%' || upper(encode(byte, 'hex')) END, '' ORDER BY place)
    FROM convert_to(plain, 'UTF8') AS bytes, generate_series(1, length(bytes)) AS place, substr(bytes, place, 1) AS byte;
$$;

-- The day on which the publisher took the frame from OpenAlex.
CREATE OR REPLACE FUNCTION metacan_internal.openalex_snapshot() RETURNS text LANGUAGE sql IMMUTABLE PARALLEL SAFE AS $$
    SELECT '2026-06-24';
$$;

-- src/pg/search/savers.c says why this type is not regrole.  A type has no CREATE OR REPLACE.
DO $$
BEGIN
    IF to_regtype('metacan_internal.role_reference') IS NOT NULL THEN
        RETURN;
    END IF;
    CREATE TYPE metacan_internal.role_reference;
    CREATE FUNCTION metacan_internal.role_reference_in(cstring) RETURNS metacan_internal.role_reference
        AS 'MODULE_PATHNAME', 'metacan_role_reference_in' LANGUAGE C STABLE STRICT PARALLEL SAFE;
    CREATE FUNCTION metacan_internal.role_reference_out(metacan_internal.role_reference) RETURNS cstring
        AS 'MODULE_PATHNAME', 'metacan_role_reference_out' LANGUAGE C STABLE STRICT PARALLEL SAFE;
    CREATE FUNCTION metacan_internal.role_reference_recv(internal) RETURNS metacan_internal.role_reference
        AS 'MODULE_PATHNAME', 'metacan_role_reference_recv' LANGUAGE C STABLE STRICT PARALLEL SAFE;
    CREATE FUNCTION metacan_internal.role_reference_send(metacan_internal.role_reference) RETURNS bytea
        AS 'MODULE_PATHNAME', 'metacan_role_reference_send' LANGUAGE C STABLE STRICT PARALLEL SAFE;
    CREATE TYPE metacan_internal.role_reference (
        INPUT = metacan_internal.role_reference_in, OUTPUT = metacan_internal.role_reference_out,
        RECEIVE = metacan_internal.role_reference_recv, SEND = metacan_internal.role_reference_send, LIKE = oid);
    CREATE CAST (oid AS metacan_internal.role_reference) WITHOUT FUNCTION AS ASSIGNMENT;
    CREATE CAST (metacan_internal.role_reference AS oid) WITHOUT FUNCTION;
END
$$;
