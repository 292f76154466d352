-- What the store's audits need from the extension.  A NULL aim is that of an audit from draw_audit().

-- Refuses a head or an aim that does not exist, and returns the aim, or the head's default for NULL.
CREATE OR REPLACE FUNCTION metacan_internal.audit_aim(head text, aim text) RETURNS text
    AS 'MODULE_PATHNAME', 'metacan_audit_aim' LANGUAGE c IMMUTABLE PARALLEL SAFE;

-- A cell is a class of works that are always in the same stratum.  A work outside the audit has none.
CREATE OR REPLACE FUNCTION metacan_internal.audit_cell(metacan.prediction, head_number integer,
                                                       for_teachers boolean) RETURNS integer
    AS 'MODULE_PATHNAME', 'metacan_audit_cell' LANGUAGE c STABLE STRICT PARALLEL SAFE;

-- The strata, given the works in each cell.  A stratum's cells run up to the next one's first.
CREATE OR REPLACE FUNCTION metacan_internal.design_audit(head text, aim text, cells integer[], works bigint[])
RETURNS TABLE (stratum text, stratum_size bigint, first_cell integer)
    AS 'MODULE_PATHNAME', 'metacan_design_audit' LANGUAGE c IMMUTABLE PARALLEL SAFE ROWS 10;

-- The strata's samples once so many more works, or all that are left, are divided among them.
CREATE OR REPLACE FUNCTION metacan_internal.grow_sample(head text, aim text, strata text[], sizes bigint[],
                                                        samples bigint[], more integer) RETURNS bigint[]
    AS 'MODULE_PATHNAME', 'metacan_grow_sample' LANGUAGE c IMMUTABLE PARALLEL SAFE;

-- A row for each stratum, with the rate that is assumed in it, and then one for each measure.
CREATE OR REPLACE FUNCTION metacan_internal.audit_forecast(head text, aim text, strata text[], sizes bigint[],
                                                           samples bigint[], assessable boolean)
RETURNS TABLE (name text, label text, assumed double precision, width double precision, note text)
    AS 'MODULE_PATHNAME', 'metacan_audit_forecast' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE ROWS 20;

-- The measures of an audit.  The last six arrays describe groups of sampled works that are alike.  An outcome
-- is a verdict, "split" or "pending".  Strata and subgroups are numbered from 1, and if no group has a
-- subgroup, the measures are of all the works.
CREATE OR REPLACE FUNCTION metacan_internal.audit_figures(head text, aim text, strata text[], sizes bigint[],
                                                          samples bigint[], assessable boolean,
                                                          stratum_numbers integer[], codex text[], gemma text[],
                                                          outcomes text[], subgroups integer[], works bigint[])
RETURNS TABLE (measure text, label text, subgroup integer, estimate double precision, se double precision,
               low double precision, high double precision, note text)
    AS 'MODULE_PATHNAME', 'metacan_audit_figures' LANGUAGE c IMMUTABLE PARALLEL SAFE ROWS 20;

-- The role that logged in, or the one it took with SET ROLE.  Unlike current_user it is the same
-- inside a SECURITY DEFINER routine, and unlike an argument it cannot be made up.
CREATE OR REPLACE FUNCTION metacan_internal.acting_role() RETURNS text
    LANGUAGE sql STABLE PARALLEL RESTRICTED
    RETURN coalesce(nullif(pg_catalog.current_setting('role'), 'none'), session_user::text);
