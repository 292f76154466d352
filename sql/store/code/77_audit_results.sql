-- The results of an audit, hidden from coders.

-- Groups of an audit's works that are alike.  The works on which the teachers agree, where those were counted
-- and not sampled, are among them.  Only subgroups that have a sampled work get a number.
CREATE OR REPLACE FUNCTION metacan_store.audit_groups(id integer, grouping_name text)
RETURNS TABLE (stratum text, codex text, gemma text, outcome text, subgroup text, subgroup_number integer,
               works bigint)
LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp AS $$
    WITH sampled AS (
        SELECT o.stratum, o.codex, o.gemma, coalesce(o.verdict, o.status), g.subgroup,
               CASE WHEN g.subgroup IS NOT NULL THEN
                   dense_rank() OVER (ORDER BY g.subgroup = 'unknown', g.subgroup COLLATE "C")::integer END AS number,
               count(*)
        FROM metacan_store.audit_outcomes AS o
        LEFT JOIN metacan_store.subgroups(o.year, o.field, o.lang, o.has_abstract) AS g ON g.group_by = grouping_name
        WHERE o.audit_id = id
        GROUP BY 1, 2, 3, 4, 5
    )
    SELECT * FROM sampled
    UNION ALL
    SELECT 'agreement', NULL, NULL, NULL, g.subgroup,
           (SELECT min(s.number) FROM sampled AS s WHERE s.subgroup = g.subgroup), g.works
    FROM metacan_store.audit_agreements AS a, unnest(a.subgroups, a.works) AS g (subgroup, works)
    WHERE a.audit_id = id AND a.group_by = coalesce(grouping_name, 'period');
$$;

-- An audit's measures in their order, with notes on the figures alone.
CREATE OR REPLACE FUNCTION metacan_store.audit_figures(audited metacan_store.audits, grouping_name text)
RETURNS TABLE (measure text, label text, subgroup text, estimate double precision, se double precision,
               low double precision, high double precision, note text)
LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp AS $$
    SELECT f.measure, f.label, g.names[array_position(g.subgroups, coalesce(f.subgroup, 0))], f.estimate, f.se,
           f.low, f.high, f.note
    FROM metacan_store.stored_strata(audited.audit_id) AS s,
         LATERAL (SELECT array_agg(array_position(s.strata, stratum)), array_agg(codex), array_agg(gemma),
                         array_agg(outcome), array_agg(subgroup), array_agg(subgroup_number), array_agg(works)
                  FROM metacan_store.audit_groups(audited.audit_id, grouping_name))
             AS g (strata, codex, gemma, outcomes, names, subgroups, works),
         metacan_internal.audit_figures(audited.head, audited.aim, s.strata, s.sizes, s.samples, audited.assessable,
                                        g.strata, g.codex, g.gemma, g.outcomes, g.subgroups, g.works) AS f;
$$;

CREATE OR REPLACE FUNCTION metacan.audit_results(name text, group_by text DEFAULT NULL)
RETURNS TABLE (measure text, label text, subgroup text, estimate double precision, se double precision,
               low double precision, high double precision, note text, describes text, waves integer)
LANGUAGE plpgsql STABLE SECURITY DEFINER SET search_path = pg_catalog, pg_temp SET jit = off AS $$
DECLARE
    audited CONSTANT metacan_store.audits := metacan_store.named_audit(name);
    groupings CONSTANT text[] := ARRAY(SELECT g.group_by FROM metacan_store.subgroups(NULL, NULL, NULL, NULL) AS g);
    frame CONSTANT text := format(
        '%s in %s works of %s%s, in release "%s"', audited.head,
        (SELECT sum(s.stratum_size) FROM metacan_store.audit_strata AS s WHERE s.audit_id = audited.audit_id),
        coalesce('cohort "' || audited.cohort || '"', 'this store'),
        CASE WHEN audited.aim = 'teachers' THEN ' that both teachers judged' END, audited.model_version);
    -- What a reader who takes only the first columns must still be told.
    caveats CONSTANT text := nullif(concat_ws('; ',
        'describes cohort "' || audited.cohort || '" alone', 'pools ' || nullif(audited.waves, 1) || ' waves'), '');
BEGIN
    IF group_by <> ALL (groupings) THEN
        RAISE EXCEPTION 'cannot group an audit''s results by "%"', group_by
            USING ERRCODE = 'invalid_parameter_value',
                  HINT = format('The groupings are: %s.', array_to_string(groupings, ', '));
    END IF;
    RETURN QUERY
    SELECT f.measure, f.label, f.subgroup, f.estimate, f.se, f.low, f.high,
           nullif(concat_ws('; ', f.note, caveats), ''), frame, audited.waves
    FROM metacan_store.audit_figures(audited, group_by) AS f;
END
$$;
COMMENT ON FUNCTION metacan.audit_results IS
    'design-weighted measures from any audit, overall or by subgroup, with 95% intervals';

CREATE OR REPLACE FUNCTION metacan.audit_estimates(name text)
RETURNS TABLE (measure text, estimate double precision, se double precision,
               low double precision, high double precision, note text)
LANGUAGE plpgsql STABLE SECURITY DEFINER SET search_path = pg_catalog, pg_temp SET jit = off AS $$
BEGIN
    RETURN QUERY
    SELECT r.measure, r.estimate, r.se, r.low, r.high, r.note FROM metacan.audit_results(name) AS r
    WHERE r.measure IN ('prevalence', 'total', 'consensus_precision', 'consensus_recall', 'candidate_precision',
                        'candidate_recall');
    IF NOT FOUND THEN
        RAISE EXCEPTION 'audit "%" does not measure a prevalence', name
            USING ERRCODE = 'wrong_object_type', HINT = 'metacan.audit_results() gives what it does measure.';
    END IF;
END
$$;
COMMENT ON FUNCTION metacan.audit_estimates IS
    'design-weighted prevalence, total, precision and recall from an audit, with 95% intervals';

CALL metacan_store.allow('reader', 'EXECUTE', 'ROUTINE', 'metacan.audit_results', 'metacan.audit_estimates');
