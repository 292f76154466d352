-- Saving and dropping cohorts.  These only read the works, so they do not take the writers' lock: an
-- analyst neither waits for a load nor holds one up.  A writer that commits meanwhile counts as having
-- come later, and verify_cohort() shows what it changed.

-- Refuses a list of ids of which some did not become members, and names the first few of those.
CREATE OR REPLACE FUNCTION metacan_store.refuse_missing_works(id uuid, work_ids text[]) RETURNS void
LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp SET jit = off AS $$
DECLARE
    missing CONSTANT text[] := ARRAY(
        SELECT given FROM unnest(work_ids) WITH ORDINALITY AS w (given, place)
        WHERE NOT EXISTS (SELECT FROM metacan_store.cohort_members
                          WHERE cohort_id = id AND work_id = metacan_internal.normal_work_id(given))
        GROUP BY given ORDER BY min(place));
BEGIN
    RAISE EXCEPTION 'work "%" is not in the store', left(missing[1], 100)
        USING ERRCODE = 'no_data_found',
              DETAIL = CASE WHEN cardinality(missing) = 1 THEN 'All the other ids are.' ELSE
                  format('In all, %s of the ids are not: %s%s.', cardinality(missing),
                         (SELECT string_agg('"' || left(given, 100) || '"', ', ')
                          FROM unnest(missing[:10]) AS given),
                         CASE WHEN cardinality(missing) > 10 THEN ' and others' END) END,
              HINT = 'An id is W and digits, or its OpenAlex URL. Load the missing works, or leave them out.';
END
$$;

CREATE OR REPLACE FUNCTION metacan.save_cohort(name text, work_ids text[], note text, groups text[])
RETURNS bigint
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp SET jit = off AS $$
DECLARE
    wanted text[];
    names text[];
    saved metacan_store.cohorts;
    unpredicted bigint;
BEGIN
    PERFORM metacan_store.check_version();
    IF (length(name) BETWEEN 1 AND 200 AND name = btrim(name, E' \t\r\n')) IS NOT TRUE THEN
        RAISE EXCEPTION 'a cohort needs a name of 1 to 200 characters, with no space at either end'
            USING ERRCODE = 'invalid_parameter_value';
    ELSIF name ^@ 'q/' THEN
        RAISE EXCEPTION 'cohort name "%" is reserved', name
            USING ERRCODE = 'reserved_name',
                  DETAIL = 'Names that begin with "q/" are for cohorts loaded from the publisher''s site.';
    ELSIF coalesce(cardinality(work_ids), 0) = 0 THEN
        RAISE EXCEPTION 'cohort "%" would have no works', name
            USING ERRCODE = 'invalid_parameter_value', HINT = 'Check the query that finds its ids.';
    ELSIF EXISTS (SELECT FROM unnest(work_ids) AS id WHERE id IS NULL) THEN
        RAISE EXCEPTION 'an id of cohort "%" is null', name USING ERRCODE = 'null_value_not_allowed';
    ELSIF groups IS NOT NULL THEN
        names := metacan_store.checked_group_names(groups, cardinality(work_ids));
    END IF;

    INSERT INTO metacan_store.cohorts (cohort, model_version, note, definition, saved_by, group_names)
    VALUES (name, (SELECT model_version FROM metacan_store.releases WHERE is_current), note,
            metacan_internal.current_statement(), metacan_internal.acting_role(), names)
    ON CONFLICT DO NOTHING
    RETURNING * INTO saved;
    IF NOT FOUND THEN
        RAISE EXCEPTION 'cohort "%" already exists', name
            USING ERRCODE = 'duplicate_object',
                  HINT = 'Choose another name, or drop it with metacan.drop_cohort().';
    END IF;

    -- A text that is no id becomes a NULL here, which no work has.
    wanted := ARRAY(SELECT metacan_internal.normal_work_id(id) FROM unnest(work_ids) AS id);
    saved := metacan_store.add_members(saved.cohort_id, wanted,
                                       ARRAY(SELECT array_position(names, g)::smallint FROM unnest(groups) AS g));
    IF saved.works < (SELECT count(*) FROM (SELECT DISTINCT unnest(wanted)) AS w) THEN
        PERFORM metacan_store.refuse_missing_works(saved.cohort_id, work_ids);
    ELSIF groups IS NOT NULL AND saved.works < cardinality(wanted) THEN
        PERFORM metacan_store.refuse_work_in_two_groups(wanted, groups);
    END IF;

    unpredicted := (SELECT count(*) FROM metacan_store.cohort_members
                    WHERE cohort_id = saved.cohort_id AND prediction_digest IS NULL);
    IF unpredicted > 0 THEN
        RAISE WARNING 'the current release has no prediction for % of the % works of cohort "%"',
                      unpredicted, saved.works, name
            USING DETAIL = 'They are members, but its summary, agreement and ranking leave them out.';
    END IF;
    RETURN saved.works;
END
$$;
COMMENT ON FUNCTION metacan.save_cohort(text, text[], text, text[]) IS
    'save a fixed set of works under a name, with a note and the group of each; returns how many there are';

-- The note and the groups are each optional.  An untyped third argument is a note, since PostgreSQL prefers text.
CREATE OR REPLACE FUNCTION metacan.save_cohort(name text, work_ids text[], note text DEFAULT NULL)
RETURNS bigint LANGUAGE sql AS $$
    SELECT metacan.save_cohort(name, work_ids, note, NULL::pg_catalog.text[]);
$$;
COMMENT ON FUNCTION metacan.save_cohort(text, text[], text) IS
    'save a fixed set of works under a name, in the current release; returns how many there are';

CREATE OR REPLACE FUNCTION metacan.save_cohort(name text, work_ids text[], groups text[])
RETURNS bigint LANGUAGE sql AS $$
    SELECT metacan.save_cohort(name, work_ids, NULL::pg_catalog.text, groups);
$$;
COMMENT ON FUNCTION metacan.save_cohort(text, text[], text[]) IS
    'save a fixed set of works under a name, with the group of each; returns how many there are';

CREATE OR REPLACE FUNCTION metacan.drop_cohort(name text) RETURNS void
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    caller CONSTANT text := metacan_internal.acting_role();
    dropped metacan_store.cohorts;
BEGIN
    PERFORM metacan_store.check_version();
    dropped := metacan_store.named_cohort(name);

    -- The right to read the table of levels would not tell a loader, since pg_read_all_data has it too.
    IF NOT EXISTS (SELECT FROM pg_roles
                   WHERE (rolname IN (dropped.saved_by, current_user)
                          OR oid IN (SELECT holder FROM metacan_store.level_holders WHERE level = 'loader'))
                     AND pg_has_role(caller, oid, 'USAGE')) THEN
        RAISE EXCEPTION 'permission denied to drop cohort "%"', name
            USING ERRCODE = 'insufficient_privilege',
                  DETAIL = format('Only role "%s", which saved it, or a loader may drop it.', dropped.saved_by);
    END IF;

    -- The cohort goes first, since that waits for a load that is adding members to it.
    DELETE FROM metacan_store.cohorts WHERE cohort_id = dropped.cohort_id;
    DELETE FROM metacan_store.cohort_members WHERE cohort_id = dropped.cohort_id;
END
$$;
COMMENT ON FUNCTION metacan.drop_cohort IS 'forget a cohort; its works stay';

-- Adds freshly loaded works to the cohort of the site's query that they answer, given the "meta" of their
-- export or page.  Releases are never pooled, so the same query in another release gets its own cohort.
-- Records without predictions name no release, and start a cohort in the current one.
CREATE OR REPLACE FUNCTION metacan_store.add_to_site_cohort(meta jsonb, work_ids text[], release text)
RETURNS TABLE (cohort text, works bigint, source_total bigint, is_complete boolean)
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
#variable_conflict use_column
DECLARE
    query CONSTANT text := 'q/' || substring(meta ->> 'query_hash' FROM '^[0-9A-Za-z_-]{1,128}$');
    -- Neither a total that the site capped nor the count of what it exported is the size of the cohort.
    total CONSTANT bigint := CASE WHEN meta -> 'total_is_capped' IS DISTINCT FROM 'true'
                                  THEN metacan_store.promise_of(meta - 'exported') END;
    link CONSTANT text := substring(regexp_replace(meta ->> 'permalink', '^/', 'https://metacan.xera.ac/')
                                    FROM '^https?://[!-~]+$');
    name text;
    site metacan_store.cohorts;
BEGIN
    IF query IS NULL THEN
        RETURN;
    END IF;
    PERFORM metacan_store.check_version();

    FOREACH name IN ARRAY ARRAY[query, query || '@' || release] LOOP
        INSERT INTO metacan_store.cohorts AS c
            (cohort, model_version, definition, saved_by, source_total, permalink)
        VALUES (name, coalesce(release, (SELECT model_version FROM metacan_store.releases WHERE is_current)),
                nullif(meta -> 'filters', 'null')::text, metacan_internal.acting_role(), total, link)
        ON CONFLICT (cohort) DO UPDATE
        SET model_version = coalesce(c.model_version, release),
            definition = coalesce(c.definition, excluded.definition),
            source_total = coalesce(total, c.source_total), permalink = coalesce(link, c.permalink)
        WHERE (c.model_version = release) IS NOT FALSE
        RETURNING * INTO site;
        EXIT WHEN FOUND;
    END LOOP;

    -- A member that first came without a prediction, as on a works page, is taken afresh.
    IF release IS NOT NULL THEN
        DELETE FROM metacan_store.cohort_members
        WHERE cohort_id = site.cohort_id AND prediction_digest IS NULL AND work_id IN (SELECT unnest(work_ids))
          AND EXISTS (SELECT FROM metacan_store.predictions AS p
                      WHERE p.work_id = cohort_members.work_id
                        AND p.release_id = metacan_store.loaded_release(release));
    END IF;
    PERFORM metacan_store.add_members(site.cohort_id, work_ids);
    RETURN QUERY SELECT cohort, works, source_total, is_complete FROM metacan.cohorts WHERE cohort = site.cohort;
END
$$;

DO $$
DECLARE
    level text;
BEGIN
    FOREACH level IN ARRAY '{analyst, loader}'::text[] LOOP
        CALL metacan_store.allow(level, 'EXECUTE', 'ROUTINE', 'metacan.drop_cohort',
            'metacan.save_cohort(text, text[], text)', 'metacan.save_cohort(text, text[], text[])',
            'metacan.save_cohort(text, text[], text, text[])');
    END LOOP;
END
$$;
CALL metacan_store.allow('loader', 'EXECUTE', 'ROUTINE', 'metacan_store.add_to_site_cohort');
