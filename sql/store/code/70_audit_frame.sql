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
    saved metacan_store.cohorts;
BEGIN
    audited.head := (SELECT q.question FROM metacan_internal.audit_question(head) AS q);
    audited.aim := aim;
    audited.cohort := cohort;
    IF cohort IS NOT NULL THEN
        saved := metacan_store.named_cohort(cohort);
        audited.cohort_works := saved.works;
        audited.group_names := saved.group_names;
    END IF;
    audited.model_version := coalesce(saved.model_version,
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

-- The arguments of audit_frame() for an audit.  It has no works once its release or its cohort is gone, or
-- the cohort has been saved again with other groups.
CREATE OR REPLACE FUNCTION metacan_store.frame_of(audited metacan_store.audits, OUT release smallint,
                                                  OUT cohort uuid, OUT question metacan.labelset,
                                                  OUT for_teachers boolean)
LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp AS $$
    SELECT (SELECT r.release_id FROM metacan_store.releases AS r
            WHERE r.model_version = audited.model_version AND (audited.cohort IS NULL) = (c.id IS NULL)),
           c.id,
           (SELECT q.labelset FROM metacan_internal.audit_question(audited.head) AS q),
           audited.aim IS NOT DISTINCT FROM 'teachers'
    FROM (SELECT (SELECT cohort_id FROM metacan_store.cohorts
                  WHERE cohort = audited.cohort AND group_names IS NOT DISTINCT FROM audited.group_names)) AS c (id);
$$;

-- The works of a release, or only those of a cohort.  It sets no search_path, so that it is inlined.
CREATE OR REPLACE FUNCTION metacan_store.audit_frame(release smallint, cohort uuid, question metacan.labelset,
                                                     for_teachers boolean)
RETURNS TABLE (work_id text, prediction metacan.prediction, cell integer) LANGUAGE sql STABLE PARALLEL SAFE AS $$
    SELECT p.work_id, p.prediction, metacan_internal.audit_cell(p.prediction, question, for_teachers, 0)
    FROM metacan_store.predictions AS p
    WHERE cohort IS NULL AND p.release_id = release
    UNION ALL
    SELECT p.work_id, p.prediction,
           metacan_internal.audit_cell(p.prediction, question, for_teachers, coalesce(m.group_number, 0))
    FROM metacan_store.cohort_members AS m JOIN metacan_store.predictions AS p USING (work_id)
    WHERE m.cohort_id = cohort AND p.release_id = release;
$$;

-- One row: design_audit()'s, and a sample of 0 for each stratum.  The budget is that of the first wave.
CREATE OR REPLACE FUNCTION metacan_store.frame_strata(audited metacan_store.audits, budget integer)
RETURNS TABLE (strata text[], sizes bigint[], first_cells integer[], run_strata integer[], candidates bigint[],
               samples bigint[])
LANGUAGE plpgsql STABLE ROWS 1 SET search_path = pg_catalog, pg_temp SET jit = off
SET plan_cache_mode = force_custom_plan SET enable_sort = off SET parallel_tuple_cost = 0 AS $$
DECLARE
    frame CONSTANT record := metacan_store.frame_of(audited);
BEGIN
    RETURN QUERY
    SELECT s.*, array_fill(0::bigint, ARRAY[cardinality(s.strata)])
    FROM (SELECT array_agg(c.cell) AS cells, array_agg(c.works) AS works
          FROM (SELECT f.cell, count(*) AS works
                FROM metacan_store.audit_frame(frame.release, frame.cohort, frame.question,
                                               frame.for_teachers) AS f
                GROUP BY f.cell) AS c) AS census,
         metacan_internal.design_audit(audited.head, audited.aim, audited.group_names, census.cells, census.works,
                                       budget) AS s;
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
                                                     run_strata integer[], sizes bigint[], wanted bigint[])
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
          FROM metacan_store.audit_frame(frame.release, frame.cohort, frame.question, frame.for_teachers) AS f,
               LATERAL (SELECT run_strata[width_bucket(f.cell, first_cells)],
                               metacan_store.audit_hash(prefix, f.work_id)) AS s (ordinal, hash)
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

-- Is this a stratum of works on which the teachers agree, which the aim "teachers" counts and does not sample?
CREATE OR REPLACE FUNCTION metacan_store.is_agreement(stratum text) RETURNS boolean
LANGUAGE sql IMMUTABLE PARALLEL SAFE AS $$
    SELECT stratum OPERATOR(pg_catalog.~) '(^|: )agreement$';
$$;

-- How many works of each subgroup the strata of agreements have.
CREATE OR REPLACE FUNCTION metacan_store.count_agreements(audited metacan_store.audits, first_cells integer[],
                                                          run_strata integer[], strata text[])
RETURNS TABLE (stratum text, group_by text, subgroup text, works bigint)
LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp SET jit = off
SET plan_cache_mode = force_custom_plan SET enable_sort = off AS $$
DECLARE
    frame CONSTANT record := metacan_store.frame_of(audited);
    agrees CONSTANT boolean[] := ARRAY(SELECT metacan_store.is_agreement(name) FROM unnest(strata) AS name);
BEGIN
    RETURN QUERY
    SELECT strata[c.ordinal], g.group_by, g.subgroup, sum(c.works)::bigint
    FROM (SELECT s.ordinal, w.year, w.field, w.lang, w.has_abstract, count(*) AS works
          FROM metacan_store.audit_frame(frame.release, frame.cohort, frame.question, frame.for_teachers) AS f
          CROSS JOIN LATERAL (SELECT run_strata[width_bucket(f.cell, first_cells)]) AS s (ordinal)
          LEFT JOIN metacan_store.works AS w USING (work_id)
          WHERE agrees[s.ordinal]
          GROUP BY 1, 2, 3, 4, 5) AS c,
         metacan_store.subgroups(c.year, c.field, c.lang, c.has_abstract) AS g
    GROUP BY 1, 2, 3;
END
$$;

-- The positions of an audit's groups on the axis of a trend; NULL unless they are numbers that a float can hold.
CREATE OR REPLACE FUNCTION metacan_store.trend_positions(audited metacan_store.audits) RETURNS double precision[]
LANGUAGE sql IMMUTABLE SET search_path = pg_catalog, pg_temp AS $$
    SELECT array_agg(round(g.position, 100) ORDER BY g.group_number)::double precision[]
    FROM metacan_store.ordered_groups(audited.group_names) AS g
    HAVING every(g.is_numbered AND abs(g.position) < 1e100);
$$;
