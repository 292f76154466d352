-- The rows that metacan-export writes.  It may run as a reader, who cannot name the store's tables.

-- The columns of each format.  In them, w is a row of metacan.works, s the same work as it is stored, p
-- its prediction, if it has one, and decoded that prediction's row of work_prediction_rows.
CREATE OR REPLACE FUNCTION metacan_store.export_columns(format text) RETURNS text
LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp AS $function$
    SELECT CASE format
    WHEN 'jsonl' THEN 'metacan_internal.work_line(s, metacan_internal.blob_text(p.prediction, p.unknown_keys))'
    WHEN 'csv' THEN $$
        s.work_id AS id, w.doi, w.title, w.year, w.lang, w.type, w.venue, w.topic, w.field, w.cited_by,
        w.is_retracted, w.has_abstract, w.route_ca_aff, w.route_ca_fund, w.route_ca_venue, w.route_about_ca,
        w.ca_institutions, w.funders, w.keywords, w.score_opus, w.score_gpt, w.score_spread, w.validation_status,
        CASE WHEN s.direct_labels IS NOT NULL THEN (
            SELECT string_agg(label ->> 'model', ';') FROM jsonb_array_elements(s.direct_labels) AS label)
        END AS label_models,
        w.label_agreement,
        CASE WHEN s.direct_labels IS NOT NULL THEN (
            SELECT string_agg(DISTINCT category COLLATE "C", ';' ORDER BY category COLLATE "C")
            FROM jsonb_array_elements(s.direct_labels) AS label,
                 jsonb_array_elements_text(nullif(label -> 'categories', 'null')) AS category)
        END AS label_categories_union,
        s.direct_labels AS labels_json,
        metacan.field(p.prediction, 'model_version') AS prediction_model_version,
        array_to_string(metacan.candidate_categories(p.prediction), ';') AS prediction_candidate_categories,
        array_to_string(metacan.consensus_categories(p.prediction), ';') AS prediction_consensus_categories,
        metacan.field(p.prediction, 'prediction_status') AS prediction_status,
        metacan_internal.real_field(p.prediction, 'teacher_disagreement_score')
            AS prediction_teacher_disagreement_score,
        metacan_internal.real_field(p.prediction, 'threshold_uncertainty_score')
            AS prediction_threshold_uncertainty_score,
        '{"id": "' || s.work_id || '", ' || substr(metacan_internal.blob_text(p.prediction, p.unknown_keys), 2)
            AS prediction_json$$
    WHEN 'xlsx' THEN 'w.work_id, ' || metacan_store.work_prediction_columns('w', 'decoded')
    -- AU and KW repeat, and have a line for each value.  No label is here, so that screening stays blind.
    -- The exporter renames T2 for the types whose venue has another tag.
    WHEN 'ris' THEN $$
        CASE WHEN w.type IN ('article', 'review', 'letter', 'editorial', 'erratum', 'retraction') THEN 'JOUR'
             WHEN w.type = 'book' THEN 'BOOK' WHEN w.type = 'book-chapter' THEN 'CHAP'
             WHEN w.type = 'dissertation' THEN 'THES' WHEN w.type = 'dataset' THEN 'DATA'
             WHEN w.type = 'report' THEN 'RPRT' WHEN w.type = 'preprint' THEN 'UNPD'
             WHEN w.type = 'conference-paper' THEN 'CONF' ELSE 'GEN' END AS "TY",
        s.work_id AS "ID", w.title AS "TI",
        (SELECT string_agg(replace(author, E'\n', ' '), E'\n' ORDER BY ordinal)
         FROM metacan_internal.authors(s.authors)) AS "AU",
        w.year AS "PY", w.venue AS "T2", w.doi AS "DO", w.abstract AS "AB",
        array_to_string(metacan_internal.list_items(replace(w.keywords, E'\n', ' ')), E'\n') AS "KW",
        w.lang AS "LA", CASE WHEN w.is_retracted THEN 'Retracted' END AS "N1",
        'https://openalex.org/' || s.work_id AS "UR"$$
    END;
$function$;

-- The methods paragraph of works that are not a cohort in its own release.  A view has no number of works.
CREATE OR REPLACE FUNCTION metacan_store.describe_export(works bigint, release text, is_synthetic boolean)
RETURNS text LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp AS $$
    SELECT concat_ws(' ',
        CASE WHEN is_synthetic THEN CASE WHEN works IS NULL THEN 'The store' ELSE 'This file' END
                                    || ' holds synthetic records, which describe no real research.' END,
        CASE WHEN works IS NULL THEN 'The store''s works are from MétaCan, a frame of Canadian research.'
             ELSE format('It was exported on %s, with %s from MétaCan, a frame of Canadian research.',
                         to_char(now() AT TIME ZONE 'UTC', 'YYYY-MM-DD'),
                         coalesce(metacan_store.count_of_works(works, 'en'), '0 works')) END,
        'Its labels are the predictions of release ' || release || ', from two models named Codex and Gemma. '
        'They are machine labels'
        || CASE WHEN works IS NULL THEN '' ELSE ', whose status is in the column prediction_status' END
        || '. A count of them is not a prevalence, and where Codex abstains no consensus can exist; '
        'an abstention is not a no.',
        metacan_store.credit_sentence('en'));
$$;

CREATE OR REPLACE FUNCTION metacan_store.warn_of_exported_cohort(saved metacan_store.cohorts, release text)
RETURNS void LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    gone bigint;
    changed bigint;
BEGIN
    SELECT count(*) FILTER (WHERE change = 'work gone'), count(*) FILTER (WHERE change <> 'work gone')
    INTO gone, changed FROM metacan_store.changed_members(saved);
    IF gone + changed > 0 THEN
        RAISE WARNING 'cohort "%" no longer matches its fingerprint: % changed, and % gone and left out',
                      saved.cohort, changed, gone
            USING HINT = 'metacan.verify_cohort() lists them.';
    END IF;
    IF saved.works < saved.source_total THEN
        RAISE WARNING 'cohort "%" is incomplete: it has % of the site''s % works',
                      saved.cohort, saved.works, saved.source_total;
    END IF;
    IF release IS DISTINCT FROM saved.model_version THEN
        RAISE WARNING 'cohort "%" was not saved in release "%", so its fingerprint does not cover this export',
                      saved.cohort, release;
    END IF;
END
$$;

-- The rows come in the order of their ids, so that the same works make the same file.  Without sorts and
-- hash tables, they flow from the keys at once, and need no temporary files on the server.
--
-- The format 'view' opens no cursor, since the exporter reads a view with the role's own rights.
CREATE OR REPLACE FUNCTION metacan.open_export(format text, cohort text DEFAULT NULL, release text DEFAULT NULL,
                                               OUT works bigint, OUT model_version text, OUT description text)
LANGUAGE plpgsql STABLE SECURITY DEFINER SET search_path = pg_catalog, pg_temp SET jit = off
    SET enable_sort = off SET enable_hashjoin = off AS $$
DECLARE
    columns text;
    export refcursor := 'metacan_export';
    source text := 'metacan_store.work_rows AS s';
    saved metacan_store.cohorts;
    release_id smallint;
    is_synthetic boolean;
BEGIN
    PERFORM metacan_store.check_caller('metacan.open_export');
    PERFORM metacan_store.check_version();
    columns := metacan_store.export_columns(format);
    IF columns IS NULL AND format IS DISTINCT FROM 'view' THEN
        RAISE EXCEPTION 'unknown format "%"', format
            USING ERRCODE = 'invalid_parameter_value', HINT = 'The formats are jsonl, csv, xlsx and ris.';
    END IF;
    IF cohort IS NOT NULL THEN
        saved := metacan_store.named_cohort(cohort);
        source := source || ' JOIN metacan_store.cohort_members AS m ON m.work_id = s.work_id AND m.cohort_id = $1';
        IF format = 'xlsx' AND saved.group_names IS NOT NULL THEN
            columns := columns || ', $3[m.group_number] AS group_name';
        END IF;
    END IF;

    IF release IS NOT NULL THEN
        PERFORM metacan_store.loaded_release(release);
    END IF;
    model_version := coalesce(release, CASE WHEN cohort IS NOT NULL THEN saved.model_version
        ELSE (SELECT r.model_version FROM metacan_store.releases AS r WHERE r.is_current) END);
    release_id := (SELECT r.release_id FROM metacan_store.releases AS r
                   WHERE r.model_version = open_export.model_version);
    IF cohort IS NOT NULL THEN
        PERFORM metacan_store.warn_of_exported_cohort(saved, model_version);
    END IF;

    EXECUTE 'SELECT count(*), bool_or(metacan_store.is_synthetic(s.title, s.doi)) FROM ' || source
    INTO works, is_synthetic USING saved.cohort_id;
    description := metacan_store.describe_export(CASE WHEN format <> 'view' THEN works END, model_version, is_synthetic);
    IF format = 'view' THEN
        RETURN;
    END IF;

    -- The planner drops the joins that a format does not use.
    OPEN export NO SCROLL FOR EXECUTE format(
        'SELECT %s FROM %s
         LEFT JOIN metacan.works AS w ON w.work_id = s.work_id
         LEFT JOIN metacan_store.predictions AS p ON p.work_id = s.work_id AND p.release_id = $2
         LEFT JOIN metacan_store.work_prediction_rows AS decoded
             ON decoded.work_id = s.work_id AND decoded.release_id = $2
         ORDER BY s.work_id', columns, source)
    USING saved.cohort_id, release_id, saved.group_names;
END
$$;
COMMENT ON FUNCTION metacan.open_export IS
    'for metacan-export: opens the cursor metacan_export, with a row for each work in that format';

CALL metacan_store.allow('reader', 'EXECUTE', 'ROUTINE', 'metacan.open_export');
