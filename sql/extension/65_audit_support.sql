-- What the store's audits need from the extension.

-- A row of counts for each of consensus, candidate_only and neither: the works in the stratum, then
-- the sampled ones that are yes, no, unresolved, split and pending.
CREATE OR REPLACE FUNCTION metacan_internal.estimate_audit(counts bigint[], assessable boolean)
RETURNS TABLE (measure text, estimate double precision, se double precision,
               low double precision, high double precision, note text)
    AS 'MODULE_PATHNAME', 'metacan_estimate_audit'
    LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE ROWS 6;

-- The role that logged in, or the one it took with SET ROLE.  Unlike current_user it is the same
-- inside a SECURITY DEFINER routine, and unlike an argument it cannot be made up.
CREATE OR REPLACE FUNCTION metacan_internal.acting_role() RETURNS text
    LANGUAGE sql STABLE PARALLEL RESTRICTED
    RETURN coalesce(nullif(pg_catalog.current_setting('role'), 'none'), session_user::text);
