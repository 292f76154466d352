-- Records in, and out again.

-- Each work of a batch, with its records in order.
CREATE FUNCTION metacan_store.by_work(records metacan_internal.incoming[])
    RETURNS TABLE (work_id text, patches metacan_internal.work[]) LANGUAGE sql IMMUTABLE
BEGIN ATOMIC
    SELECT (r.work).work_id, array_agg(r.work ORDER BY r.ordinality)
    FROM unnest(records) WITH ORDINALITY AS r
    GROUP BY 1;
END;

-- Merges a batch whose releases have been admitted, and rewrites only the rows that change.
-- metacan-load holds the store alone and copies new works in itself, so it skips the first part.
-- A scan of the store can look cheap for one batch, but a load has thousands of them.
CREATE FUNCTION metacan_store.merge_records(records metacan_internal.incoming[], alone boolean,
                                            OUT added text[], OUT changed text[])
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp SET jit = off
    SET plan_cache_mode = force_custom_plan SET enable_seqscan = off SET enable_mergejoin = off AS $$
BEGIN
    added := '{}';
    IF NOT alone THEN
        -- Both steps go in the order of ids, so that two batches do not deadlock.
        WITH inserted AS (
            INSERT INTO metacan_store.work_rows
            SELECT merged.*
            FROM metacan_store.by_work(records) AS b, metacan_internal.merge_work(b.patches) AS merged
            ORDER BY merged.work_id
            ON CONFLICT (work_id) DO NOTHING
            RETURNING work_id)
        SELECT ARRAY(TABLE inserted) INTO added;

        PERFORM FROM metacan_store.work_rows
        WHERE work_id IN (SELECT (work).work_id FROM unnest(records) EXCEPT SELECT unnest(added))
        ORDER BY work_id FOR NO KEY UPDATE;
    END IF;

    WITH merged AS MATERIALIZED (
        SELECT stored, metacan_internal.merge_work(array_prepend(stored, b.patches)) AS work
        FROM metacan_store.by_work(records) AS b
        JOIN metacan_store.work_rows AS w USING (work_id),
        LATERAL (SELECT ROW(w.*)::metacan_internal.work AS stored) AS converted
        WHERE b.work_id <> ALL (added)
    ), updated AS (
        UPDATE metacan_store.work_rows AS w
        SET (supplied, is_retracted, has_abstract, ca_aff, ca_fund, ca_venue, about_ca, provisional,
             baseline, year, cited_by, score_opus, score_gpt, score_spread, maturity_gate_passed,
             ca_institutions, funders, field, title, doi, lang, type, venue, topic, keywords,
             validation_status, note, screen_n_in, screen, retraction, direct_labels, extra) = (
            SELECT supplied, is_retracted, has_abstract, ca_aff, ca_fund, ca_venue, about_ca,
                   provisional, baseline, year, cited_by, score_opus, score_gpt, score_spread,
                   maturity_gate_passed, ca_institutions, funders, field, title, doi, lang, type,
                   venue, topic, keywords, validation_status, note, screen_n_in, screen, retraction,
                   direct_labels, extra
            FROM (SELECT (m.work).*) AS columns)
        FROM merged AS m
        WHERE w.work_id = (m.work).work_id AND m.work *<> m.stored
        RETURNING w.work_id, w.year, w.field
    ), copied AS (
        UPDATE metacan_store.predictions AS p SET year = u.year, field = u.field
        FROM updated AS u
        WHERE p.work_id = u.work_id AND (p.year, p.field) IS DISTINCT FROM (u.year, u.field))
    SELECT ARRAY(SELECT work_id FROM updated) INTO changed;

    WITH latest AS (
        SELECT DISTINCT ON (1, 2) (r.work).work_id, release_id, r.prediction
        FROM unnest(records) WITH ORDINALITY AS r
        JOIN metacan_store.releases ON model_version = metacan.field(r.prediction, 'model_version')
        ORDER BY 1, 2, r.ordinality DESC
    ), written AS (
        INSERT INTO metacan_store.predictions
            (work_id, release_id, prediction, conflicts, conflict_score, year, field)
        SELECT l.work_id, l.release_id, l.prediction, metacan.conflicts(l.prediction),
               metacan.conflict_score(l.prediction), w.year, w.field
        FROM latest AS l JOIN metacan_store.works AS w USING (work_id)
        WHERE NOT EXISTS (SELECT FROM metacan_store.predictions AS p
                          WHERE p.work_id = l.work_id AND p.release_id = l.release_id
                            AND p.prediction OPERATOR(metacan.=) l.prediction)
        ON CONFLICT (work_id, release_id) DO UPDATE
        SET prediction = excluded.prediction, conflicts = excluded.conflicts,
            conflict_score = excluded.conflict_score
        RETURNING work_id)
    SELECT ARRAY((TABLE written UNION SELECT unnest(changed)) EXCEPT SELECT unnest(added))
    INTO changed;

    IF added <> '{}' OR changed <> '{}' THEN
        PERFORM metacan_store.note_change();
    END IF;
END
$$;

CREATE FUNCTION metacan.ingest(records jsonb) RETURNS bigint
LANGUAGE plpgsql STRICT SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    is_envelope CONSTANT boolean :=
        jsonb_typeof(records -> 'results') = 'array' AND records -> 'id' IS NULL;
    batch CONSTANT metacan_internal.incoming[] := ARRAY(
        SELECT r FROM metacan_internal.read_records(
            CASE WHEN is_envelope THEN records -> 'results' ELSE records END) AS r);
BEGIN
    IF is_envelope AND records #> '{meta,truncated}' = 'true' THEN
        RAISE WARNING 'the export is truncated: it holds % of the cohort''s % works',
                      cardinality(batch), coalesce(records #>> '{meta,cohort_total}', 'unknown')
            USING HINT = 'Export the cohort in smaller parts, and load them all.';
    END IF;

    PERFORM metacan_store.begin_write(alone => false);
    PERFORM metacan_store.admit_release(release)
    FROM (SELECT metacan.field(prediction, 'model_version') AS release
          FROM unnest(batch) WITH ORDINALITY WHERE prediction IS NOT NULL
          GROUP BY 1 ORDER BY min(ordinality)) AS in_order;
    PERFORM metacan_store.merge_records(batch, alone => false);
    RETURN (SELECT count(DISTINCT (work).work_id) FROM unnest(batch));
END
$$;
COMMENT ON FUNCTION metacan.ingest IS
    'load a record, an array of them or an envelope; returns how many works it held';

CREATE FUNCTION metacan.work_json(work_id text, model_version text DEFAULT NULL) RETURNS jsonb
LANGUAGE sql STABLE PARALLEL SAFE SECURITY DEFINER SET search_path = pg_catalog, pg_temp
RETURN (
    SELECT metacan_internal.work_to_jsonb(ROW(w.*)::metacan_internal.work)
           || jsonb_build_object('prediction', p.prediction::jsonb)
    FROM metacan_store.work_rows AS w
    LEFT JOIN metacan_store.predictions AS p
        ON p.work_id = w.work_id
       AND p.release_id = CASE WHEN work_json.model_version IS NULL
                               THEN (SELECT release_id FROM metacan_store.releases WHERE is_current)
                               ELSE metacan_store.loaded_release(work_json.model_version) END
    WHERE w.work_id = metacan_internal.normal_work_id(work_json.work_id));
COMMENT ON FUNCTION metacan.work_json IS
    'a work as a record again, with its prediction from the current release or the one named';

CREATE FUNCTION metacan.delete_works(work_ids text[]) RETURNS bigint
LANGUAGE plpgsql STRICT SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    ids CONSTANT text[] :=
        ARRAY(SELECT metacan_internal.normal_work_id(id) FROM unnest(work_ids) AS id);
    deleted bigint;
BEGIN
    PERFORM metacan_store.begin_write(alone => false);
    DELETE FROM metacan_store.works WHERE work_id = ANY (ids);
    GET DIAGNOSTICS deleted = ROW_COUNT;
    IF deleted > 0 THEN
        DELETE FROM metacan_store.predictions WHERE work_id = ANY (ids);
        PERFORM metacan_store.note_change();
    END IF;
    RETURN deleted;
END
$$;
COMMENT ON FUNCTION metacan.delete_works IS
    'remove works, with their predictions in every release; returns how many there were';

INSERT INTO metacan_store.access_rules VALUES
    ('reader', 'EXECUTE', 'ROUTINE', 'metacan.work_json'),
    ('loader', 'EXECUTE', 'ROUTINE', 'metacan.ingest'),
    ('loader', 'EXECUTE', 'ROUTINE', 'metacan.delete_works'),
    ('loader', 'EXECUTE', 'ROUTINE', 'metacan_store.by_work'),
    ('loader', 'EXECUTE', 'ROUTINE', 'metacan_store.merge_records');
