-- The results of an audit, hidden from coders.

-- An audit's sample, with an element for each class of works that are alike.  The works on which the teachers
-- agree, where those were counted and not sampled, are among them.  Only subgroups that have a sampled work get
-- a number, which is their place among the names.
CREATE OR REPLACE FUNCTION metacan_store.audit_sample(id integer, grouping_name text, OUT strata integer[],
                                                      OUT codex text[], OUT gemma text[], OUT outcomes text[],
                                                      OUT subgroups integer[], OUT works bigint[], OUT names text[])
LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp AS $$
    WITH sampled AS (
        SELECT o.stratum, o.codex, o.gemma, coalesce(o.verdict, o.status) AS outcome, g.subgroup, count(*) AS works
        FROM metacan_store.audit_outcomes AS o
        LEFT JOIN metacan_store.subgroups(o.year, o.field, o.lang, o.has_abstract) AS g ON g.group_by = grouping_name
        WHERE o.audit_id = id
        GROUP BY 1, 2, 3, 4, 5
    ), classes AS (
        SELECT * FROM sampled
        UNION ALL
        SELECT a.stratum, NULL, NULL, NULL, g.subgroup, g.works
        FROM metacan_store.audit_agreements AS a, unnest(a.subgroups, a.works) AS g (subgroup, works)
        WHERE a.audit_id = id AND a.group_by = coalesce(grouping_name, 'period')
    ), named AS MATERIALIZED (
        SELECT ARRAY(SELECT subgroup FROM sampled WHERE subgroup IS NOT NULL GROUP BY 1
                     ORDER BY subgroup = 'unknown', subgroup COLLATE "C") AS names
    )
    SELECT array_agg(s.ordinal), array_agg(c.codex), array_agg(c.gemma), array_agg(c.outcome),
           array_agg(array_position(n.names, c.subgroup)), array_agg(c.works), (TABLE named)
    FROM classes AS c JOIN metacan_store.audit_strata AS s ON (s.audit_id, s.stratum) = (id, c.stratum), named AS n;
$$;

-- What a reader who takes only the first columns of a figure must still be told, after its own note.
CREATE OR REPLACE FUNCTION metacan_store.with_caveats(audited metacan_store.audits, note text) RETURNS text
LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp AS $$
    SELECT nullif(concat_ws('; ', note, 'describes cohort "' || audited.cohort || '" alone',
                            'pools ' || nullif(audited.waves, 1) || ' waves'), '');
$$;

-- An audit's measures in their order.
CREATE OR REPLACE FUNCTION metacan_store.audit_figures(audited metacan_store.audits, grouping_name text)
RETURNS TABLE (measure text, label text, subgroup text, estimate double precision, se double precision,
               low double precision, high double precision, note text)
LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp AS $$
    SELECT f.measure, f.label, CASE grouping_name WHEN 'group' THEN audited.group_names[f.number]
                                                  ELSE c.names[f.number] END,
           f.estimate, f.se, f.low, f.high, metacan_store.with_caveats(audited, f.note)
    FROM metacan_store.stored_strata(audited.audit_id) AS s,
         metacan_store.audit_sample(audited.audit_id, nullif(grouping_name, 'group')) AS c,
         metacan_internal.audit_figures(audited.head, audited.aim, audited.group_names, s.strata, s.sizes, s.samples,
                                        audited.assessable, c.strata, c.codex, c.gemma, c.outcomes, c.subgroups,
                                        c.works, grouping_name IS NOT DISTINCT FROM 'group') AS f;
$$;

CREATE OR REPLACE FUNCTION metacan_store.require_groups(audited metacan_store.audits) RETURNS void
LANGUAGE plpgsql IMMUTABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    IF audited.group_names IS NULL THEN
        RAISE EXCEPTION 'audit "%" has no groups to compare', audited.audit
            USING ERRCODE = 'object_not_in_prerequisite_state',
                  HINT = 'Save a cohort with metacan.save_cohort(name, work_ids, groups => ...), and audit that.';
    END IF;
END
$$;

CREATE OR REPLACE FUNCTION metacan.audit_results(name text, group_by text DEFAULT NULL)
RETURNS TABLE (measure text, label text, subgroup text, estimate double precision, se double precision,
               low double precision, high double precision, note text, describes text, waves integer)
LANGUAGE plpgsql STABLE SECURITY DEFINER SET search_path = pg_catalog, pg_temp SET jit = off AS $$
DECLARE
    audited metacan_store.audits;
    groupings text[];
    frame text;
BEGIN
    PERFORM metacan_store.check_caller('metacan.audit_results');
    audited := metacan_store.named_audit(name);
    groupings := ARRAY(SELECT g.group_by FROM metacan_store.subgroups(NULL, NULL, NULL, NULL) AS g) || text 'group';
    IF group_by <> ALL (groupings) THEN
        RAISE EXCEPTION 'cannot group an audit''s results by "%"', group_by
            USING ERRCODE = 'invalid_parameter_value',
                  HINT = format('The groupings are: %s.', array_to_string(groupings, ', '));
    ELSIF group_by = 'group' THEN
        PERFORM metacan_store.require_groups(audited);
    END IF;

    frame := format(
        '%s in %s works of %s%s, in release "%s"', audited.head,
        (SELECT sum(s.stratum_size) FROM metacan_store.audit_strata AS s WHERE s.audit_id = audited.audit_id),
        coalesce('cohort "' || audited.cohort || '"', 'this store'),
        CASE WHEN audited.aim = 'teachers' THEN ' that both teachers judged' END, audited.model_version);
    RETURN QUERY SELECT f.*, frame, audited.waves FROM metacan_store.audit_figures(audited, group_by) AS f;
END
$$;
COMMENT ON FUNCTION metacan.audit_results IS
    'design-weighted measures from any audit, overall, by group or by subgroup, with 95% intervals';

CREATE OR REPLACE FUNCTION metacan.audit_estimates(name text)
RETURNS TABLE (measure text, estimate double precision, se double precision,
               low double precision, high double precision, note text)
LANGUAGE plpgsql STABLE SECURITY DEFINER SET search_path = pg_catalog, pg_temp SET jit = off AS $$
BEGIN
    PERFORM metacan_store.check_caller('metacan.audit_estimates');
    RETURN QUERY
    SELECT r.measure, r.estimate, r.se, r.low, r.high, r.note
    FROM metacan_store.audit_figures(metacan_store.named_audit(name), NULL) AS r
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
