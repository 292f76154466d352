-- What audit_estimates() gives for an audit from draw_audit() that has these counts.  Each stratum (consensus,
-- candidate only, neither) is {works, yes, no, unresolved, split, pending}.
CREATE FUNCTION pg_temp.estimates(counts bigint[], assessable boolean DEFAULT true)
RETURNS TABLE (measure text, estimate float8, se float8, low float8, high float8, note text) LANGUAGE sql AS $$
    SELECT f.measure, f.estimate, f.se, f.low, f.high, f.note
    FROM (SELECT array_agg(h), array_agg(NULL::text), array_agg(outcome), array_agg(NULL::int), array_agg(counts[h][1 + i])
          FROM generate_series(1, 3) AS h,
               unnest('{yes, no, unresolved, split, pending}'::text[]) WITH ORDINALITY AS o (outcome, i))
             AS c (strata, votes, outcomes, subgroups, works),
         metacan_internal.audit_figures('metaresearch', NULL, NULL, '{consensus, candidate_only, neither}',
                                        counts[:][1:1], '{0, 0, 0}', assessable, strata, votes, votes, outcomes,
                                        subgroups, works, false) AS f
    LIMIT 6;
$$;
