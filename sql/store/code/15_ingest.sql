-- Records in, and out again.

-- The table of works without any column that a user adds.  Its row type is that of a work.
DO $$
BEGIN
    EXECUTE format('CREATE OR REPLACE VIEW metacan_store.work_rows AS SELECT %s FROM metacan_store.works',
                   metacan_internal.work_columns());
END
$$;

-- Each work of a batch, with its records in order.
CREATE OR REPLACE FUNCTION metacan_store.by_work(works anyarray) RETURNS TABLE (work_id text, patches anyarray)
LANGUAGE sql IMMUTABLE AS $$
    SELECT (work).work_id, array_agg(work ORDER BY arrival)
    FROM (SELECT unnest(works) AS work, generate_series(1, cardinality(works)) AS arrival) AS records
    GROUP BY 1;
$$;

-- Merges a batch whose releases have been admitted, and rewrites only the rows that change.  The two
-- arrays have an element for each record.  A scan of the store can look cheap for one batch, but a load
-- has thousands of them.
CREATE OR REPLACE FUNCTION metacan_store.merge_records(works anyarray, predictions metacan.prediction[],
                                                       alone boolean, OUT added text[], OUT changed text[])
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp SET jit = off
    SET plan_cache_mode = force_custom_plan SET enable_seqscan = off SET enable_mergejoin = off AS $$
BEGIN
    -- metacan-load has the store alone, and copies the new works in itself.  Other callers add the new
    -- works and lock the stored ones in a single pass, in the order of ids, and so cannot deadlock.
    added := '{}';
    IF NOT alone THEN
        WITH inserted AS (
            INSERT INTO metacan_store.work_rows
            SELECT merged.*
            FROM metacan_store.by_work(works) AS b, metacan_internal.merge_work(b.patches) AS merged
            ORDER BY merged.work_id
            ON CONFLICT (work_id) DO UPDATE SET supplied = NULL WHERE false
            RETURNING work_id)
        SELECT ARRAY(TABLE inserted) INTO added;
    END IF;

    EXECUTE format($update$
    WITH merged AS MATERIALIZED (
        SELECT stored, metacan_internal.merge_work(array_prepend(stored, b.patches)) AS work
        FROM metacan_store.by_work($1) AS b
        JOIN metacan_store.work_rows AS stored USING (work_id)
        WHERE b.work_id <> ALL ($2)
    ), updated AS (
        UPDATE metacan_store.work_rows AS w SET (%s) = (SELECT (m.work).*)
        FROM merged AS m
        WHERE w.work_id = (m.work).work_id AND m.work *<> m.stored
        RETURNING w.work_id, w.year, w.field
    ), copied AS (
        UPDATE metacan_store.predictions AS p SET year = u.year, field = u.field
        FROM updated AS u
        WHERE p.work_id = u.work_id AND (p.year, p.field) IS DISTINCT FROM (u.year, u.field))
    SELECT ARRAY(SELECT work_id FROM updated)
    $update$, metacan_internal.work_columns()) INTO changed USING works, added;

    WITH latest AS (
        SELECT DISTINCT ON (1, 2) (r.work).work_id, release_id, r.prediction
        FROM (SELECT unnest(works) AS work, unnest(predictions) AS prediction,
                     generate_series(1, cardinality(works)) AS arrival) AS r
        JOIN metacan_store.releases ON model_version = metacan.field(r.prediction, 'model_version')
        ORDER BY 1, 2, r.arrival DESC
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

CREATE OR REPLACE FUNCTION metacan.ingest(records jsonb) RETURNS bigint
LANGUAGE plpgsql STRICT SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    is_envelope CONSTANT boolean :=
        jsonb_typeof(records -> 'results') = 'array' AND records -> 'id' IS NULL;
    works metacan_store.work_rows[];
    predictions metacan.prediction[];
BEGIN
    SELECT coalesce(array_agg(work), '{}'), coalesce(array_agg(prediction), '{}') INTO works, predictions
    FROM metacan_internal.read_records(CASE WHEN is_envelope THEN records -> 'results' ELSE records END,
                                       NULL::metacan_store.work_rows);
    IF is_envelope AND records #> '{meta,truncated}' = 'true' THEN
        RAISE WARNING 'the export is truncated: it holds % of the cohort''s % works',
                      cardinality(works), coalesce(records #>> '{meta,cohort_total}', 'unknown')
            USING HINT = 'Export the cohort in smaller parts, and load them all.';
    END IF;

    PERFORM metacan_store.begin_write(alone => false);
    PERFORM metacan_store.admit_release(release)
    FROM (SELECT metacan.field(prediction, 'model_version') AS release
          FROM unnest(predictions) WITH ORDINALITY AS p (prediction, ordinality)
          WHERE prediction IS NOT NULL
          GROUP BY 1 ORDER BY min(ordinality)) AS in_order;
    PERFORM metacan_store.merge_records(works, predictions, alone => false);
    RETURN (SELECT count(DISTINCT work_id) FROM unnest(works));
END
$$;
COMMENT ON FUNCTION metacan.ingest IS
    'load a record, an array of them or an envelope; returns how many works it held';

CREATE OR REPLACE FUNCTION metacan.work_json(work_id text, model_version text DEFAULT NULL) RETURNS jsonb
LANGUAGE sql STABLE PARALLEL SAFE SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
    SELECT metacan_internal.work_record(w) || jsonb_build_object('prediction', p.prediction::jsonb)
    FROM metacan_store.work_rows AS w
    LEFT JOIN metacan_store.predictions AS p
        ON p.work_id = w.work_id
       AND p.release_id = CASE WHEN work_json.model_version IS NULL
                               THEN (SELECT release_id FROM metacan_store.releases WHERE is_current)
                               ELSE metacan_store.loaded_release(work_json.model_version) END
    WHERE w.work_id = metacan_internal.normal_work_id(work_json.work_id);
$$;
COMMENT ON FUNCTION metacan.work_json IS
    'a work as a record again, with its prediction from the current release or the one named';

CREATE OR REPLACE FUNCTION metacan.delete_works(work_ids text[]) RETURNS bigint
LANGUAGE plpgsql STRICT SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    wanted CONSTANT text[] :=
        ARRAY(SELECT metacan_internal.normal_work_id(id) FROM unnest(work_ids) AS id);
    locked text[];
BEGIN
    PERFORM metacan_store.begin_write(alone => false);

    -- The order is that of ingest(), so that the two cannot deadlock.  A work that arrives after this
    -- statement is not locked, and must keep its predictions.
    locked := ARRAY(SELECT work_id FROM metacan_store.works WHERE work_id = ANY (wanted)
                    ORDER BY work_id FOR UPDATE);
    IF locked <> '{}' THEN
        DELETE FROM metacan_store.works WHERE work_id = ANY (locked);
        DELETE FROM metacan_store.predictions WHERE work_id = ANY (locked);
        PERFORM metacan_store.note_change();
    END IF;
    RETURN cardinality(locked);
END
$$;
COMMENT ON FUNCTION metacan.delete_works IS
    'remove works, with their predictions in every release; returns how many there were';

CALL metacan_store.allow('reader', 'EXECUTE', 'ROUTINE', 'metacan.work_json');
CALL metacan_store.allow('loader', 'SELECT, INSERT', 'TABLE', 'metacan_store.works');
CALL metacan_store.allow('loader', 'SELECT, INSERT, UPDATE', 'TABLE',
                         'metacan_store.work_rows', 'metacan_store.predictions');
CALL metacan_store.allow('loader', 'EXECUTE', 'ROUTINE', 'metacan.ingest', 'metacan.delete_works',
                         'metacan_store.by_work', 'metacan_store.merge_records');
