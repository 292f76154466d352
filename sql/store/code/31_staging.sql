-- The temporary tables of metacan-load.  These routines run with its own rights, and it has the store alone.

CREATE OR REPLACE FUNCTION metacan_store.begin_staging() RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    -- Records that may change a stored work.  They wait for the end, when each work is merged and written once.
    CREATE TEMPORARY TABLE metacan_staged
        (LIKE metacan_store.work_rows, prediction metacan.prediction, unknown_keys jsonb, arrival bigint) ON COMMIT DROP;

    -- The works that must be counted: those that the store had before, those of an envelope, and those
    -- that were not copied in, because this is a dry run or the record is OpenAlex's.
    CREATE TEMPORARY TABLE metacan_seen
        (work_id text COLLATE "C", envelope bigint, is_old boolean, is_withheld boolean, is_supplement boolean) ON COMMIT DROP;
    CREATE TEMPORARY TABLE metacan_envelopes
        (envelope bigint PRIMARY KEY, source text, release_id smallint, meta jsonb) ON COMMIT DROP;
END
$$;

-- Merges what was staged.  The counts of works are of those that the store had before the load.
CREATE OR REPLACE FUNCTION metacan_store.merge_staged(writes boolean,
    OUT old_works bigint, OUT changed_works bigint, OUT edited_works bigint, OUT edited_columns text,
    OUT works_written bigint, OUT predictions_written bigint)
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp SET enable_nestloop = off AS $$
DECLARE
    sorted refcursor;
BEGIN
    -- The row of a work is formed after the sort, which so holds only pointers to large values.
    OPEN sorted NO SCROLL FOR EXECUTE format(
        'SELECT ROW(%s)::metacan_store.work_rows AS work, prediction, unknown_keys '
        'FROM (SELECT * FROM pg_temp.metacan_staged ORDER BY work_id, arrival OFFSET 0) AS in_order',
        metacan_internal.work_columns());

    WITH written AS MATERIALIZED (
        SELECT * FROM metacan_store.merge_records(sorted, alone => true, writes => writes)
    ), changed AS MATERIALIZED (
        SELECT * FROM written
        WHERE changes <> '{}' AND work_id IN (SELECT work_id FROM pg_temp.metacan_seen WHERE is_old))
    SELECT (SELECT count(DISTINCT work_id) FROM pg_temp.metacan_seen WHERE is_old),
           (SELECT count(DISTINCT work_id COLLATE "C") FROM changed),
           (SELECT count(DISTINCT work_id COLLATE "C") FROM changed WHERE release_id IS NULL),
           (SELECT string_agg(DISTINCT name COLLATE "C", ', ' ORDER BY name COLLATE "C")
            FROM (SELECT DISTINCT changes FROM changed WHERE release_id IS NULL) AS kinds, unnest(changes) AS name),
           count(*) - count(release_id), count(release_id)
    INTO old_works, changed_works, edited_works, edited_columns, works_written, predictions_written
    FROM written;
END
$$;

-- Of the works that were not copied in and are still not stored: how many a real run would have added,
-- and how many only OpenAlex's records named.
CREATE OR REPLACE FUNCTION metacan_store.count_withheld(OUT unwritten bigint, OUT left_out bigint,
                                                        OUT warning text, OUT hint text)
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    SELECT counts.*, said[1], said[2] INTO unwritten, left_out, warning, hint
    FROM (SELECT count(*) FILTER (WHERE NOT is_supplement), count(*) FILTER (WHERE is_supplement)
          FROM (SELECT work_id, bool_and(is_supplement) FROM pg_temp.metacan_seen WHERE is_withheld GROUP BY work_id)
               AS withheld (id, is_supplement)
          WHERE NOT is_supplement OR (SELECT true FROM metacan_store.works WHERE work_id = id) IS NULL)
         AS counts (unwritten, left_out),
         metacan_store.left_out_warning(counts.left_out) AS said;
END
$$;

-- Calls settle_query() for each query of the load.  An envelope without predictions goes with the others.
-- A dry run has not stored the works that a cohort would hold, so it only names the cohort.
CREATE OR REPLACE FUNCTION metacan_store.settle_envelopes(writes boolean)
RETURNS TABLE (source text, cohort text, cohort_works bigint, promised bigint, is_short boolean,
               warning text, hint text)
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
#variable_conflict use_column
DECLARE
    query record;
    members refcursor;
BEGIN
    CREATE INDEX ON pg_temp.metacan_seen (envelope) WHERE envelope IS NOT NULL;
    FOR query IN
        SELECT name, release, min(envelope) AS first, max(envelope) AS last,
               array_agg(envelope ORDER BY promise DESC NULLS LAST, envelope DESC) AS envelopes
        FROM (SELECT *, coalesce(own_release, max(own_release) OVER (PARTITION BY name)) AS release
              FROM (SELECT envelope, metacan_store.promise_of(meta) AS promise,
                           metacan_store.query_of(meta, envelope, (SELECT count(*) FROM pg_temp.metacan_seen AS s
                                                                   WHERE s.envelope = e.envelope)) AS name,
                           (SELECT model_version FROM metacan_store.releases AS r
                            WHERE r.release_id = e.release_id) AS own_release
                    FROM pg_temp.metacan_envelopes AS e OFFSET 0) AS named) AS envelopes
        GROUP BY name, release ORDER BY first
    LOOP
        OPEN members FOR SELECT DISTINCT work_id FROM pg_temp.metacan_seen WHERE envelope = ANY (query.envelopes);
        RETURN QUERY
            SELECT concat_ws(' to ', nullif(opening.source, closing.source), closing.source),
                   CASE WHEN writes THEN verdict.cohort ELSE 'q/' || nullif(e.meta ->> 'query_hash', '') END,
                   verdict.cohort_works, verdict.promised, verdict.is_short, verdict.warning, verdict.hint
            FROM pg_temp.metacan_envelopes AS opening, pg_temp.metacan_envelopes AS closing,
                 (SELECT meta FROM pg_temp.metacan_envelopes WHERE envelope = query.envelopes[1]) AS e,
                 metacan_store.settle_query(CASE WHEN writes THEN e.meta ELSE e.meta - 'query_hash' END,
                                            query.release, members) AS verdict
            WHERE opening.envelope = query.first AND closing.envelope = query.last;
    END LOOP;
END
$$;

CALL metacan_store.allow('loader', 'EXECUTE', 'ROUTINE', 'metacan_store.begin_staging', 'metacan_store.count_withheld',
                         'metacan_store.merge_staged', 'metacan_store.settle_envelopes');
