-- What audit_estimates() of store version 1 calls.  There is a row of counts for each of consensus,
-- candidate_only and neither: the works in the stratum, then the sampled ones that have each outcome.
CREATE OR REPLACE FUNCTION metacan_internal.estimate_audit(counts bigint[], assessable boolean)
RETURNS TABLE (measure text, estimate double precision, se double precision,
               low double precision, high double precision, note text)
    AS 'MODULE_PATHNAME', 'metacan_estimate_audit'
    LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE ROWS 6;
