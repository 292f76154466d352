-- Saving and dropping cohorts.  These only read the works, so they do not take the writers' lock: an
-- analyst neither waits for a load nor holds one up.  A writer that commits meanwhile counts as having
-- come later, and verify_cohort() shows what it changed.

-- The stored works that an id or a DOI names.  OpenAlex has some works twice, so a DOI may name several.
-- The collations are those of the indexes, since a user's list may bring another.
CREATE OR REPLACE FUNCTION metacan_store.works_named(given text) RETURNS TABLE (work_id text) LANGUAGE sql STABLE AS $$
    SELECT work_id FROM metacan_store.works WHERE work_id = metacan_internal.normal_work_id(given) COLLATE "C"
    UNION ALL
    SELECT work_id FROM metacan_store.works WHERE doi = metacan_internal.normal_doi(given) COLLATE "default";
$$;

CREATE OR REPLACE FUNCTION metacan.find_works(ids text[]) RETURNS TABLE (given text, work_id text)
LANGUAGE sql STABLE PARALLEL SAFE SECURITY DEFINER SET search_path = pg_catalog, pg_temp SET jit = off AS $$
    SELECT metacan_store.check_caller('metacan.find_works');
    SELECT given, work_id COLLATE "default"
    FROM unnest(ids) WITH ORDINALITY AS listed (given, place) LEFT JOIN metacan_store.works_named(given) AS w ON true
    ORDER BY place, w.work_id;
$$;
COMMENT ON FUNCTION metacan.find_works IS
    'a row for each stored work that each id or DOI names; work_id is NULL for one that names none';
CALL metacan_store.allow('reader', 'EXECUTE', 'ROUTINE', 'metacan.find_works');

-- The id for each item of a list of ids and DOIs, or NULL for a DOI that names no work.  To take all the works
-- of one DOI would count a paper twice, and to take one would be a guess, so the user chooses.
CREATE OR REPLACE FUNCTION metacan_store.ids_of(items text[]) RETURNS text[]
LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp SET jit = off AS $$
DECLARE
    ids text[];
    ambiguous text[];
BEGIN
    SELECT array_agg(named[1] ORDER BY place), array_agg(DISTINCT given) FILTER (WHERE cardinality(named) > 1)
    INTO ids, ambiguous
    FROM (SELECT given, place, CASE WHEN id IS NOT NULL THEN ARRAY[id]
                                    ELSE ARRAY(SELECT work_id COLLATE "default" FROM metacan_store.works_named(given)) END AS named
          FROM (SELECT *, metacan_internal.normal_work_id(given) AS id
                FROM unnest(items) WITH ORDINALITY AS listed (given, place) OFFSET 0) AS listed
          OFFSET 0) AS found;
    IF ambiguous IS NOT NULL THEN
        RAISE EXCEPTION 'DOI "%" belongs to several works: %', ambiguous[1], metacan_store.first_few(
                            ARRAY(SELECT work_id FROM metacan_store.works_named(ambiguous[1]) ORDER BY 1))
            USING ERRCODE = 'cardinality_violation',
                  DETAIL = format('DOIs with several works: %s.', metacan_store.first_few(ambiguous)),
                  HINT = 'Give the id of the work that you mean. To keep the first of each, save '
                         'ARRAY(SELECT min(work_id) FROM metacan.find_works(list) WHERE work_id IS NOT NULL GROUP BY given).';
    END IF;
    RETURN ids;
END
$$;

-- Refuses a list of which some did not become members, and names the first few of those.
CREATE OR REPLACE FUNCTION metacan_store.refuse_missing_works(id uuid, items text[], ids text[]) RETURNS void
LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp SET jit = off AS $$
DECLARE
    missing CONSTANT text[] := ARRAY(
        SELECT '"' || left(given, 100) || '"' FROM unnest(items, ids) WITH ORDINALITY AS w (given, wanted, place)
        WHERE NOT EXISTS (SELECT FROM metacan_store.cohort_members WHERE cohort_id = id AND work_id = wanted COLLATE "C")
        GROUP BY given ORDER BY min(place));
BEGIN
    RAISE EXCEPTION 'work % is not in the store', missing[1]
        USING ERRCODE = 'no_data_found',
              DETAIL = CASE WHEN cardinality(missing) = 1 THEN 'All the others are.' ELSE
                  format('In all, %s are not: %s.', cardinality(missing), metacan_store.first_few(missing)) END,
              HINT = 'Name a work by its OpenAlex id or its DOI. Load the missing works, or leave them out: '
                     'metacan.find_works(list) shows which are found.';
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
    PERFORM metacan_store.check_caller('metacan.save_cohort');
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
        RAISE EXCEPTION 'an id of cohort "%" is null', name
            USING ERRCODE = 'null_value_not_allowed', HINT = 'array_remove(list, NULL) leaves out the empty items.';
    ELSIF groups IS NOT NULL THEN
        names := metacan_store.checked_group_names(groups, cardinality(work_ids));
    END IF;

    INSERT INTO metacan_store.cohorts (cohort, model_version, note, definition, saved_by, saver, group_names)
    VALUES (name, (SELECT model_version FROM metacan_store.releases WHERE is_current), note,
            metacan_internal.current_statement(), metacan_internal.acting_role(), metacan_internal.session_role(),
            names)
    ON CONFLICT DO NOTHING
    RETURNING * INTO saved;
    IF NOT FOUND THEN
        RAISE EXCEPTION 'cohort "%" already exists', name
            USING ERRCODE = 'duplicate_object',
                  HINT = 'Choose another name, or drop it with metacan.drop_cohort().';
    END IF;

    wanted := metacan_store.ids_of(work_ids);
    saved := metacan_store.add_members(saved.cohort_id, wanted,
                                       ARRAY(SELECT array_position(names, g)::smallint FROM unnest(groups) AS g));
    IF saved.works < (SELECT count(*) FROM (SELECT DISTINCT unnest(wanted)) AS w) THEN
        PERFORM metacan_store.refuse_missing_works(saved.cohort_id, work_ids, wanted);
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

-- Whether the session has the rights of the role that saved a cohort, or of the store's owner.  It has no
-- role while it fills a materialised view, so a superuser who refreshes a reader's view gives nothing away.
CREATE OR REPLACE FUNCTION metacan_store.is_own_cohort(saver metacan_internal.role_reference) RETURNS boolean
LANGUAGE sql STABLE PARALLEL SAFE SET search_path = pg_catalog, pg_temp AS $$
    SELECT (pg_has_role(role, saver::oid, 'USAGE') OR pg_has_role(role, nspowner, 'USAGE')) IS TRUE
    FROM pg_namespace, metacan_internal.session_role() AS role WHERE nspname = 'metacan_store';
$$;
CALL metacan_store.allow('reader', 'EXECUTE', 'ROUTINE', 'metacan_store.is_own_cohort');

CREATE OR REPLACE FUNCTION metacan.drop_cohort(name text) RETURNS void
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    dropped metacan_store.cohorts;
BEGIN
    PERFORM metacan_store.check_caller('metacan.drop_cohort');
    PERFORM metacan_store.check_version();
    dropped := metacan_store.named_cohort(name);

    -- The right to read the table of levels would not tell a loader, since pg_read_all_data has it too.
    IF NOT (metacan_store.is_own_cohort(dropped.saver)
            OR EXISTS (SELECT FROM metacan_store.level_holders
                       WHERE level = 'loader' AND pg_has_role(metacan_internal.session_role(), holder, 'USAGE'))) THEN
        RAISE EXCEPTION 'permission denied to drop cohort "%"', name
            USING ERRCODE = 'insufficient_privilege',
                  DETAIL = 'Only the role that saved it, or a loader, may drop it.';
    END IF;

    -- The cohort goes first, since that waits for a load that is adding members to it.
    DELETE FROM metacan_store.cohorts WHERE cohort_id = dropped.cohort_id;
    DELETE FROM metacan_store.cohort_members WHERE cohort_id = dropped.cohort_id;
END
$$;
COMMENT ON FUNCTION metacan.drop_cohort IS 'forget a cohort; its works stay';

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
