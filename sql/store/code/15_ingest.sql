-- Records in, and out again.

-- The message and the hint about works of which there were only OpenAlex's records, and which are not stored.
CREATE OR REPLACE FUNCTION metacan_store.left_out_warning(works bigint) RETURNS text[]
LANGUAGE sql IMMUTABLE SET search_path = pg_catalog, pg_temp AS $$
    SELECT ARRAY[works || CASE works WHEN 1 THEN ' work of OpenAlex''s is not in the store, and was left out'
                                     ELSE ' works of OpenAlex''s are not in the store, and were left out' END,
                 'Its records give abstracts and authors to the works that came from MétaCan, and add none.'];
$$;

-- The records are read once, into a sort that spills to disk, and pass by twice.  Releases are admitted
-- before any work is locked, and cohorts are written after, each in one order, so calls cannot deadlock.
CREATE OR REPLACE FUNCTION metacan.ingest(records jsonb) RETURNS bigint
LANGUAGE plpgsql STRICT SECURITY DEFINER SET search_path = pg_catalog, pg_temp SET jit = off
    SET plan_cache_mode = force_generic_plan AS $$
DECLARE
    sorted refcursor;
    members refcursor;
    incoming record;
    query record;
    verdict record;
    previous_id text;
    works bigint := 0;
    work_ids text[] := '{NULL}'; -- These two have an element for each record, in the input's order.
    releases text[] := '{NULL}';
    supplemented text[] := '{}'; -- the works of which there are only OpenAlex's records
    left_out jsonb;
    warning text[];
BEGIN
    PERFORM metacan_store.check_caller('metacan.ingest');
    OPEN sorted SCROLL FOR
        SELECT work, prediction, unknown_keys, is_supplement, ordinality AS arrival
        FROM metacan_internal.read_records(records, NULL::metacan_store.work_rows) WITH ORDINALITY
        ORDER BY (work).work_id, arrival;
    LOOP
        FETCH sorted INTO incoming;
        EXIT WHEN NOT FOUND;
        IF (incoming.work).work_id IS DISTINCT FROM previous_id THEN
            works := works + 1;
            IF incoming.is_supplement THEN
                supplemented := array_append(supplemented, (incoming.work).work_id);
            END IF;
        ELSIF NOT incoming.is_supplement AND supplemented[cardinality(supplemented)] = previous_id THEN
            supplemented[cardinality(supplemented)] := NULL;
        END IF;
        previous_id := (incoming.work).work_id;
        work_ids[incoming.arrival] := previous_id;
        releases[incoming.arrival] := metacan.field(incoming.prediction, 'model_version');
    END LOOP;
    MOVE ABSOLUTE 0 FROM sorted;

    PERFORM metacan_store.begin_write(alone => false);
    PERFORM metacan_store.rebuild_indexes();
    PERFORM metacan_store.admit_release(release)
    FROM (SELECT release FROM unnest(releases) WITH ORDINALITY AS release
          WHERE release IS NOT NULL GROUP BY release ORDER BY min(ordinality)) AS in_order;

    IF supplemented <> '{}' THEN
        SELECT jsonb_object_agg(id, true), works - count(*), metacan_store.left_out_warning(count(*))
        INTO left_out, works, warning
        FROM unnest(supplemented) AS id
        WHERE id IS NOT NULL AND (SELECT true FROM metacan_store.works WHERE work_id = id) IS NULL;
        IF left_out IS NOT NULL THEN
            RAISE WARNING '%', warning[1] USING HINT = warning[2];
        END IF;
    END IF;
    PERFORM FROM metacan_store.merge_records(sorted, alone => false, left_out => left_out);
    PERFORM metacan_store.gain_abstracts(work_ids);

    -- A cursor gets a flat copy of an array, in which a slice is found as fast as a single element.
    FOR query IN
        WITH envelopes AS MATERIALIZED (
            SELECT e.meta, e.ordinality AS number, metacan_store.query_of(e.meta, e.ordinality, e.records) AS name,
                   e.first_record, last_record,
                   (array_remove(releases[e.first_record:last_record], NULL))[1] AS own_release
            FROM metacan_internal.envelopes(ingest.records) WITH ORDINALITY AS e,
                 CAST(e.first_record + e.records - 1 AS integer) AS last_record
            WHERE e.meta <> '{}')
        SELECT (array_agg(meta ORDER BY metacan_store.promise_of(meta) DESC NULLS LAST, number DESC))[1] AS meta, release,
               array_agg(first_record) AS firsts, array_agg(last_record) AS lasts
        FROM (SELECT *, coalesce(own_release, max(own_release) OVER (PARTITION BY name)) AS release
              FROM envelopes) AS placed
        GROUP BY name, release ORDER BY name, release
    LOOP
        OPEN members FOR
            SELECT DISTINCT unnest(work_ids[first:last]) FROM unnest(query.firsts, query.lasts) AS span (first, last);
        verdict := metacan_store.settle_query(query.meta, query.release, members);
        IF verdict.warning IS NOT NULL THEN
            RAISE WARNING '%', verdict.warning USING HINT = verdict.hint;
        END IF;
    END LOOP;
    RETURN works;
END
$$;
COMMENT ON FUNCTION metacan.ingest IS
    'load a record, an array of them or an envelope; returns how many works it held';

CREATE OR REPLACE FUNCTION metacan.work_json(work_id text, model_version text DEFAULT NULL) RETURNS jsonb
LANGUAGE sql STABLE PARALLEL SAFE SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
    SELECT metacan_store.check_caller('metacan.work_json');
    SELECT metacan_internal.work_record(w)
           || jsonb_build_object('prediction', metacan_internal.blob_text(p.prediction, p.unknown_keys)::jsonb)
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
    wanted text[];
    locked text[];
BEGIN
    PERFORM metacan_store.check_caller('metacan.delete_works');
    wanted := ARRAY(SELECT metacan_internal.normal_work_id(id) FROM unnest(work_ids) AS id);
    PERFORM metacan_store.begin_write(alone => false);

    -- The order is that of ingest(), so that the two cannot deadlock.  A work that arrives after this
    -- statement is not locked, and must keep its predictions.
    locked := ARRAY(SELECT work_id FROM metacan_store.works WHERE work_id = ANY (wanted)
                    ORDER BY work_id FOR UPDATE);
    IF locked <> '{}' THEN
        PERFORM metacan_store.warn_of_deleted_members(locked);
        DELETE FROM metacan_store.works WHERE work_id = ANY (locked);
        DELETE FROM metacan_store.predictions WHERE work_id = ANY (locked);
    END IF;
    RETURN cardinality(locked);
END
$$;
COMMENT ON FUNCTION metacan.delete_works IS
    'remove works, with their predictions in every release; returns how many there were';

CALL metacan_store.allow('reader', 'EXECUTE', 'ROUTINE', 'metacan.work_json');
CALL metacan_store.allow('loader', 'EXECUTE', 'ROUTINE', 'metacan.ingest', 'metacan.delete_works',
                         'metacan_store.left_out_warning');
