-- What audit_estimates() of store version 1 calls.  There is a row of counts for each of consensus,
-- candidate_only and neither: the works in the stratum, then the sampled ones that have each outcome.
CREATE OR REPLACE FUNCTION metacan_internal.estimate_audit(counts bigint[], assessable boolean)
RETURNS TABLE (measure text, estimate double precision, se double precision,
               low double precision, high double precision, note text)
LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE ROWS 6 SET search_path = pg_catalog, pg_temp AS $$
    SELECT f.measure, f.estimate, f.se, f.low, f.high, f.note
    FROM (SELECT array_agg(stratum), array_agg(NULL::text), array_agg(outcome), array_agg(NULL::integer),
                 array_agg(counts[stratum][place + 1])
          FROM generate_series(1, 3) AS stratum,
               unnest('{yes, no, unresolved, split, pending}'::text[]) WITH ORDINALITY AS o (outcome, place))
             AS s (strata, votes, outcomes, subgroups, works),
         metacan_internal.audit_figures('metaresearch', NULL, '{consensus, candidate_only, neither}', counts[:][1:1],
                                        '{0, 0, 0}', assessable, s.strata, s.votes, s.votes, s.outcomes,
                                        s.subgroups, s.works) AS f
    LIMIT 6;
$$;
