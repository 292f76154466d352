-- Reading the frame of an audit: the works from which it is drawn.  These functions are STABLE, so all that
-- one statement asks of them describes one state of the data.  They take the audit as a row, which for a
-- plan is not stored.
--
-- The planner cannot know how few cells there are, nor how few works pass a bound on their hashes.  The
-- settings of the functions that scan keep it from sorting the frame, and from declining its workers.

-- An audit of a cohort in the cohort's release, or else of the store in the current one.
CREATE OR REPLACE FUNCTION metacan_store.proposed_audit(head text, aim text, cohort text)
RETURNS metacan_store.audits LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    audited metacan_store.audits;
BEGIN
    audited.head := head;
    audited.aim := aim;
    audited.cohort := cohort;
    IF cohort IS NOT NULL THEN
        audited.model_version := (metacan_store.named_cohort(cohort)).model_version;
    END IF;
    audited.model_version := coalesce(audited.model_version,
                                      (SELECT model_version FROM metacan_store.releases WHERE is_current));
    audited.assessable := NOT EXISTS (SELECT FROM metacan.releases AS r
                                      WHERE r.model_version = audited.model_version AND r.head = audited.head
                                        AND NOT r.assessable);
    IF aim = 'teachers' AND NOT audited.assessable THEN
        RAISE EXCEPTION 'the teachers cannot be compared on head "%"', head
            USING ERRCODE = 'object_not_in_prerequisite_state',
                  DETAIL = format('Codex abstains on it in release "%s".', audited.model_version),
                  HINT = 'The aim precision tells how often the labels that it has are right.';
    END IF;
    RETURN audited;
END
$$;

-- The arguments of audit_frame() for an audit.  A release or a cohort that is gone leaves it no works.
CREATE OR REPLACE FUNCTION metacan_store.frame_of(audited metacan_store.audits, OUT release smallint,
                                                  OUT cohort uuid, OUT head_number integer,
                                                  OUT for_teachers boolean)
LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp AS $$
    SELECT (SELECT r.release_id FROM metacan_store.releases AS r
            WHERE r.model_version = audited.model_version AND (audited.cohort IS NULL) = (c.id IS NULL)),
           c.id,
           (SELECT min(v.head_number) FROM metacan_internal.vocabulary() AS v WHERE v.head = audited.head),
           audited.aim IS NOT DISTINCT FROM 'teachers'
    FROM (SELECT (SELECT cohort_id FROM metacan_store.cohorts WHERE cohort = audited.cohort)) AS c (id);
$$;

-- The works of a release, or only those of a cohort.  It sets no search_path, so that it is inlined.
CREATE OR REPLACE FUNCTION metacan_store.audit_frame(release smallint, cohort uuid, head_number integer,
                                                     for_teachers boolean)
RETURNS TABLE (work_id text, prediction metacan.prediction, cell integer) LANGUAGE sql STABLE PARALLEL SAFE AS $$
    SELECT p.work_id, p.prediction, metacan_internal.audit_cell(p.prediction, head_number, for_teachers)
    FROM metacan_store.predictions AS p
    WHERE cohort IS NULL AND p.release_id = release
    UNION ALL
    SELECT p.work_id, p.prediction, metacan_internal.audit_cell(p.prediction, head_number, for_teachers)
    FROM metacan_store.cohort_members AS m JOIN metacan_store.predictions AS p USING (work_id)
    WHERE m.cohort_id = cohort AND p.release_id = release;
$$;

-- One row, with an element for each stratum.  Nothing is sampled yet.
CREATE OR REPLACE FUNCTION metacan_store.frame_strata(audited metacan_store.audits)
RETURNS TABLE (strata text[], sizes bigint[], samples bigint[], first_cells integer[])
LANGUAGE plpgsql STABLE ROWS 1 SET search_path = pg_catalog, pg_temp SET jit = off
SET plan_cache_mode = force_custom_plan SET enable_sort = off SET parallel_tuple_cost = 0 AS $$
DECLARE
    frame CONSTANT record := metacan_store.frame_of(audited);
BEGIN
    RETURN QUERY
    SELECT array_agg(s.stratum), array_agg(s.stratum_size), array_agg(0::bigint), array_agg(s.first_cell)
    FROM (SELECT array_agg(c.cell) AS cells, array_agg(c.works) AS works
          FROM (SELECT f.cell, count(*) AS works
                FROM metacan_store.audit_frame(frame.release, frame.cohort, frame.head_number,
                                               frame.for_teachers) AS f
                GROUP BY f.cell) AS c) AS census,
         metacan_internal.design_audit(audited.head, audited.aim, census.cells, census.works) AS s;
END
$$;

-- A work's place in one of the random orders that a seed gives.  It is the same on any server.
CREATE OR REPLACE FUNCTION metacan_store.audit_hash(prefix text, work_id text) RETURNS bytea
LANGUAGE sql STABLE PARALLEL SAFE AS $$
    SELECT sha256(convert_to(prefix || work_id, 'UTF8'));
$$;

-- So many works of each stratum, whose hashes come first.  Only those below a bound are sorted, and the
-- chance that a bound lets too few through is under 1e-18.
CREATE OR REPLACE FUNCTION metacan_store.first_works(audited metacan_store.audits, first_cells integer[],
                                                     sizes bigint[], wanted bigint[])
RETURNS TABLE (ordinal integer, draw_position bigint, work_id text, prediction metacan.prediction)
LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp SET jit = off
SET plan_cache_mode = force_custom_plan SET parallel_tuple_cost = 0 AS $$
DECLARE
    frame CONSTANT record := metacan_store.frame_of(audited);
    prefix CONSTANT text := audited.seed || ':';
    above_all CONSTANT bytea := decode(repeat('ff', 33), 'hex');
    bounds CONSTANT bytea[] := ARRAY(
        SELECT CASE WHEN ample >= s.size THEN above_all
                    ELSE substr(int8send(ceil(2 ^ 48 * ample / s.size)::bigint), 3) END
        FROM unnest(sizes, wanted) AS s (size, works), float8(s.works + 10 * sqrt(s.works) + 50) AS ample);
BEGIN
    RETURN QUERY
    SELECT r.ordinal, r.place, r.work_id, r.prediction
    FROM (SELECT f.work_id, f.prediction, s.ordinal,
                 row_number() OVER (PARTITION BY s.ordinal ORDER BY s.hash) AS place
          FROM metacan_store.audit_frame(frame.release, frame.cohort, frame.head_number, frame.for_teachers) AS f,
               LATERAL (SELECT width_bucket(f.cell, first_cells), metacan_store.audit_hash(prefix, f.work_id))
                   AS s (ordinal, hash)
          WHERE s.hash < bounds[s.ordinal]) AS r
    WHERE r.place <= wanted[r.ordinal];
END
$$;

-- The subgroup of a work in each grouping that audit_results() offers.
CREATE OR REPLACE FUNCTION metacan_store.subgroups(year integer, field text, lang text, has_abstract boolean)
RETURNS TABLE (group_by text, subgroup text) LANGUAGE sql IMMUTABLE PARALLEL SAFE AS $$
    SELECT g.group_by, coalesce(nullif(g.subgroup, ''), 'unknown')
    FROM (VALUES ('period', (year::bigint / 5 * 5)::text || '-' || (year::bigint / 5 * 5 + 4)::text),
                 ('year', year::text), ('field', field), ('lang', lang),
                 ('has_abstract', has_abstract::text)) AS g (group_by, subgroup);
$$;

-- How many works of each subgroup are in the cells from one on.
CREATE OR REPLACE FUNCTION metacan_store.count_subgroups(audited metacan_store.audits, first_cell integer)
RETURNS TABLE (group_by text, subgroup text, works bigint)
LANGUAGE plpgsql STABLE STRICT SET search_path = pg_catalog, pg_temp SET jit = off
SET plan_cache_mode = force_custom_plan SET enable_sort = off AS $$
DECLARE
    frame CONSTANT record := metacan_store.frame_of(audited);
BEGIN
    RETURN QUERY
    SELECT g.group_by, g.subgroup, sum(c.works)::bigint
    FROM (SELECT w.year, w.field, w.lang, w.has_abstract, count(*) AS works
          FROM metacan_store.audit_frame(frame.release, frame.cohort, frame.head_number, frame.for_teachers) AS f
          LEFT JOIN metacan_store.works AS w USING (work_id)
          WHERE f.cell >= first_cell
          GROUP BY 1, 2, 3, 4) AS c,
         metacan_store.subgroups(c.year, c.field, c.lang, c.has_abstract) AS g
    GROUP BY 1, 2;
END
$$;
