-- How records merge into the store, for ingest() and metacan-load alike.

-- The table of works without any column that a user adds.  Its row type is that of a work.
DO $$
BEGIN
    EXECUTE format('CREATE OR REPLACE VIEW metacan_store.work_rows AS SELECT %s FROM metacan_store.works',
                   metacan_internal.work_columns());
END
$$;

-- The records of each work in a batch, in the order of the ids.  It is inlined.
CREATE OR REPLACE FUNCTION metacan_store.records_by_work(batch anyarray)
RETURNS TABLE (work_id text, own_records anyarray) LANGUAGE sql STABLE AS $$
    SELECT (batch[i]).work_id, pg_catalog.array_agg(batch[i] ORDER BY i)
    FROM pg_catalog.generate_subscripts(batch, 1) AS i GROUP BY 1 ORDER BY 1;
$$;

-- Merges its records into each work but the new ones, and returns those that it rewrote.  It is generated,
-- since it must list the columns.  An UPDATE would need a join to get the merged rows.
DO $$
BEGIN
    EXECUTE format($create$
        CREATE OR REPLACE FUNCTION metacan_store.merge_works(records anyarray, new_ids text[], writes boolean)
        RETURNS TABLE (id text, changes text[]) LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $body$
        BEGIN
            RETURN QUERY
            WITH differing AS MATERIALIZED (
                SELECT merged, metacan_internal.changed_leaves(stored, merged) AS leaves
                FROM (SELECT stored, metacan_internal.merge_work(stored || own_records)
                      FROM metacan_store.records_by_work(records) AS r,
                           LATERAL (SELECT w FROM metacan_store.work_rows AS w
                                    WHERE w.work_id = r.work_id LIMIT 1) AS s (stored)
                      WHERE r.work_id NOT IN (SELECT unnest(new_ids)) OFFSET 0) AS m (stored, merged)
                WHERE merged *<> stored
            ), written AS (
                INSERT INTO metacan_store.work_rows SELECT (merged).* FROM differing WHERE writes
                ON CONFLICT (work_id) DO UPDATE SET (%s) = ROW(excluded.*))
            SELECT (merged).work_id, leaves FROM differing;
        END
        $body$
    $create$, metacan_internal.work_columns());
END
$$;

-- Merges a batch of records whose releases have been admitted.  The three arrays have an element for each
-- record, sorted by id and then by arrival.  It returns a row for each row that it wrote, other than a
-- new work's: a NULL release for a work, and no changes where a score only gained digits.  For a dry run
-- of metacan-load it returns the same rows, and writes none.
--
-- The plans are generic, since any other would copy the batch.  They outlive the size of the store for
-- which they were made, so none has a join whose order the planner could choose.
CREATE OR REPLACE FUNCTION metacan_store.merge_batch(records anyarray, predictions metacan.prediction[],
                                                     blob_keys jsonb[], alone boolean, writes boolean)
RETURNS TABLE (work_id text, release_id smallint, changes text[])
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp SET jit = off
    SET plan_cache_mode = force_generic_plan SET enable_seqscan = off SET enable_nestloop = on AS $$
#variable_conflict use_column
DECLARE
    record_ids CONSTANT text[] := ARRAY(SELECT (unnest(records)).work_id);
    new_ids text[] := '{}';
    moved text[] := '{}';
BEGIN
    -- metacan-load has the store alone, and copies the new works in itself.  Other callers add the new
    -- works and lock the stored ones in a single pass, in the order of ids, and so cannot deadlock.
    IF NOT alone THEN
        WITH inserted AS (
            INSERT INTO metacan_store.work_rows
            SELECT (merged).*
            FROM (SELECT metacan_internal.merge_work(own_records) FROM metacan_store.records_by_work(records) OFFSET 0) AS m (merged)
            ON CONFLICT (work_id) DO UPDATE SET supplied = NULL WHERE false
            RETURNING work_id)
        SELECT ARRAY(TABLE inserted) INTO new_ids;
    END IF;

    FOR work_id, changes IN SELECT * FROM metacan_store.merge_works(records, new_ids, writes) LOOP
        IF changes && '{year, field}' THEN
            moved := moved || work_id;
        END IF;
        RETURN NEXT;
    END LOOP;

    IF moved <> '{}' AND writes THEN
        UPDATE metacan_store.predictions AS p
        SET (year, field) = (SELECT w.year, w.field FROM metacan_store.works AS w WHERE w.work_id = p.work_id)
        WHERE p.work_id = ANY (moved);
    END IF;

    RETURN QUERY
        WITH arrived AS (
            SELECT id, release, array_agg(prediction ORDER BY arrival) AS editions,
                   array_agg(keys ORDER BY arrival) AS keys,
                   array_agg(metacan_internal.is_contradictory(prediction) ORDER BY arrival) AS flags
            FROM unnest(record_ids, predictions, blob_keys) WITH ORDINALITY AS r (id, prediction, keys, arrival),
                 metacan.field(prediction, 'model_version') AS release
            WHERE prediction IS NOT NULL GROUP BY id, release
        ), differing AS MATERIALIZED (
            SELECT id, r.release_id, merged.*
            FROM arrived,
                 LATERAL (SELECT release_id FROM metacan_store.releases WHERE model_version = release LIMIT 1) AS r
                 LEFT JOIN LATERAL (SELECT prediction, unknown_keys, is_contradictory FROM metacan_store.predictions
                                    WHERE work_id = id AND release_id = r.release_id LIMIT 1) AS p ON true,
                 metacan_internal.merge_editions(p.prediction || editions, p.unknown_keys || keys,
                                                 p.is_contradictory || flags) AS merged
            WHERE merged.is_changed IS NOT NULL
        ), written AS (
            INSERT INTO metacan_store.predictions
                (work_id, release_id, prediction, unknown_keys, conflicts, conflict_score, is_contradictory, year, field)
            SELECT id, release_id, prediction, unknown_keys, metacan.conflicts(prediction),
                   metacan.conflict_score(prediction), metacan_internal.is_contradictory(prediction), w.year, w.field
            FROM differing, LATERAL (SELECT year, field FROM metacan_store.works WHERE work_id = id LIMIT 1) AS w
            WHERE writes
            ON CONFLICT (work_id, release_id) DO UPDATE
            SET prediction = excluded.prediction, unknown_keys = excluded.unknown_keys,
                conflicts = excluded.conflicts, conflict_score = excluded.conflict_score,
                is_contradictory = excluded.is_contradictory)
        SELECT id, release_id, CASE WHEN is_changed THEN '{prediction}'::text[] ELSE '{}' END FROM differing;
END
$$;

-- Merges all that a cursor gives, in batches that bound the memory, and closes it.  Its rows have the
-- columns of read_records(), sorted by id and then by arrival.  The result is that of merge_batch().
-- The records of the works that are keys of left_out are passed over.
CREATE OR REPLACE FUNCTION metacan_store.merge_records(sorted refcursor, alone boolean, writes boolean DEFAULT true,
                                                       left_out jsonb DEFAULT NULL)
RETURNS TABLE (work_id text, release_id smallint, changes text[])
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp SET plan_cache_mode = force_generic_plan AS $$
DECLARE
    usual_records CONSTANT integer := 1000;
    most_records CONSTANT integer := 4000;
    most_bytes CONSTANT integer := 2 * 1024 * 1024;
    incoming record;
    is_last boolean;
    records metacan_store.work_rows[] := '{}';
    predictions metacan.prediction[] := '{}';
    blob_keys jsonb[] := '{}';
    previous_id text;
    bytes bigint := 0;
BEGIN
    LOOP
        FETCH sorted INTO incoming;
        is_last := NOT FOUND;
        CONTINUE WHEN left_out ? (incoming.work).work_id;

        -- A work's records stay in one batch if they fit, so that its row is written once at most.
        IF bytes > 0 AND (is_last OR bytes >= most_bytes OR cardinality(records) >= most_records
                          OR cardinality(records) >= usual_records AND (incoming.work).work_id <> previous_id) THEN
            RETURN QUERY SELECT * FROM metacan_store.merge_batch(records, predictions, blob_keys, alone, writes);
            records := '{}';
            predictions := '{}';
            blob_keys := '{}';
            bytes := 0;
        END IF;
        EXIT WHEN is_last;

        records := array_append(records, incoming.work);
        predictions := array_append(predictions, incoming.prediction);
        blob_keys := array_append(blob_keys, incoming.unknown_keys);
        previous_id := (incoming.work).work_id;
        bytes := bytes + pg_column_size(incoming.work) + coalesce(octet_length(incoming.unknown_keys::text), 0);
    END LOOP;
    CLOSE sorted;
END
$$;

CALL metacan_store.allow('loader', 'SELECT, INSERT', 'TABLE', 'metacan_store.works');
CALL metacan_store.allow('loader', 'SELECT, INSERT, UPDATE', 'TABLE',
                         'metacan_store.work_rows', 'metacan_store.predictions');
CALL metacan_store.allow('loader', 'EXECUTE', 'ROUTINE', 'metacan_store.merge_works', 'metacan_store.records_by_work',
                         'metacan_store.merge_batch', 'metacan_store.merge_records');
