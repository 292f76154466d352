-- Whether an export, or a set of pages, holds the works that its "meta" promises.

-- How many works are promised, or NULL.  A count may come as a string, or boxed in an array.
CREATE OR REPLACE FUNCTION metacan_store.promise_of(meta jsonb) RETURNS bigint
LANGUAGE sql IMMUTABLE SET search_path = pg_catalog, pg_temp AS $$
    SELECT jsonb_path_query_first(
        jsonb_build_array(meta -> 'cohort_total', meta -> 'total',
                          CASE WHEN NOT meta @? '$.truncated ? (@ == true)' THEN meta -> 'exported' END),
        '$[*] ? (@.double() >= 0 && @.double() < 1e15).double()')::numeric;
$$;

-- How many works the site has for the query, or NULL.  Neither a total that it capped nor the count of what
-- it exported is that.
CREATE OR REPLACE FUNCTION metacan_store.site_total(meta jsonb) RETURNS bigint
LANGUAGE sql IMMUTABLE SET search_path = pg_catalog, pg_temp AS $$
    SELECT metacan_store.promise_of(meta - 'exported') WHERE NOT meta @? '$.total_is_capped ? (@ == true)';
$$;

-- A name that the envelopes of one query to the site share.  An export without a hash stands alone.  So does
-- one whose records are all that the site has, so that of two such in one load the later one wins.
CREATE OR REPLACE FUNCTION metacan_store.query_of(meta jsonb, envelope bigint, records bigint DEFAULT NULL) RETURNS text
LANGUAGE sql IMMUTABLE SET search_path = pg_catalog, pg_temp AS $$
    SELECT CASE WHEN meta ->> 'query_hash' <> '' THEN concat(
                    'q/', left(meta ->> 'query_hash', 200),
                    CASE WHEN records = metacan_store.site_total(meta) THEN to_char(envelope, '0000000000') END)
                WHEN meta ? 'page' THEN encode(sha256(jsonb_send(
                    jsonb_build_array(meta -> 'filters', meta -> 'layer', meta -> 'total'))), 'hex')
                ELSE envelope::text END;
$$;

-- Compares a number of distinct works with the promise.  There is no warning if they agree, or if
-- nothing was promised.
CREATE OR REPLACE FUNCTION metacan_store.compare_with_meta(meta jsonb, held bigint, OUT promised bigint,
                                                           OUT is_short boolean, OUT warning text, OUT hint text)
LANGUAGE plpgsql IMMUTABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    is_cut CONSTANT boolean := meta @? '$.truncated ? (@ == true)';
    is_capped CONSTANT boolean := meta @? '$.total_is_capped ? (@ == true)';
    total text;
BEGIN
    promised := metacan_store.promise_of(meta);
    is_short := coalesce(held < promised OR held = promised AND is_capped, is_cut);
    total := coalesce(promised || CASE WHEN is_capped THEN ' or more' ELSE '' END, 'unknown');

    IF is_short AND is_cut THEN
        warning := format('the export is truncated: it holds %s of the cohort''s %s works', held, total);
        hint := 'Export the cohort in smaller parts, and load them all.';
    ELSIF is_short AND meta ? 'page' THEN
        warning := format('the pages are incomplete: they hold %s of the cohort''s %s works', held, total);
        hint := 'Load every page.  The site''s pages can repeat some works and skip others; its export does not.';
    ELSIF is_short THEN
        warning := format('the export is incomplete: it holds %s of the cohort''s %s works', held, total);
        hint := 'Download it again, unless records were left out on purpose or rejected.';
    ELSIF held > promised AND NOT is_capped THEN
        warning := format('there are %s distinct works where "meta" promises %s', held, promised);
        hint := 'The downloads may be of different days, or records were added to them.';
    END IF;
END
$$;

-- Adds the works of one query to its cohort, if it has a hash, and compares them with its promise.
-- Of several envelopes, the caller gives the meta that promises most.  The cursor gives their distinct
-- ids, and is closed.  Pages may come in several loads, so theirs is the count of the whole cohort.
CREATE OR REPLACE FUNCTION metacan_store.settle_query(meta jsonb, release text, members refcursor,
                                                      OUT cohort text, OUT cohort_works bigint, OUT promised bigint,
                                                      OUT is_short boolean, OUT warning text, OUT hint text)
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    id text;
    ids text[] := '{}';
    held bigint;
BEGIN
    -- R boxes each value in an array.
    meta := meta || coalesce((SELECT jsonb_object_agg(key, value -> 0) FROM jsonb_each(meta)
                              WHERE jsonb_typeof(value) = 'array' AND value -> 0 IS NOT NULL AND value -> 1 IS NULL), '{}');
    IF meta ->> 'query_hash' <> '' THEN
        LOOP
            FETCH members INTO id;
            EXIT WHEN NOT FOUND;
            ids := array_append(ids, id);
        END LOOP;
        held := cardinality(ids);
        SELECT site.cohort, site.works INTO cohort, cohort_works
        FROM metacan_store.add_to_site_cohort(meta, ids, release) AS site;
    ELSE
        MOVE FORWARD ALL FROM members;
        GET DIAGNOSTICS held = ROW_COUNT;
    END IF;
    CLOSE members;

    SELECT * INTO promised, is_short, warning, hint
    FROM metacan_store.compare_with_meta(meta, coalesce(CASE WHEN meta ? 'page' THEN cohort_works END, held));
    IF warning IS NULL AND cohort_works > held AND NOT meta ? 'page' THEN
        warning := format('the export has %s of the %s works that are now in cohort %s', held, cohort_works, cohort);
        hint := 'The others came from an earlier download, and stay since this one gives no exact total.  '
                'To keep only this one, call metacan.drop_cohort() and load it again.';
    ELSIF warning IS NULL AND cohort IS NULL AND held > 0 AND meta ->> 'query_hash' <> '' THEN
        warning := 'no cohort was saved, since "query_hash" is not a hash';
        hint := 'Load the original download, or save the works with metacan.save_cohort().';
    END IF;
END
$$;

CALL metacan_store.allow('loader', 'EXECUTE', 'ROUTINE', 'metacan_store.query_of', 'metacan_store.promise_of',
                         'metacan_store.site_total', 'metacan_store.compare_with_meta', 'metacan_store.settle_query');
