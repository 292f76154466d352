-- What the store's audits need from the extension.  A NULL aim is that of an audit from draw_audit().  A design
-- is a head, an aim, the names of the groups or NULL, and the strata with their sizes and samples.

-- Reads a head, or labels of one head that are joined by "or".  The question is the spelling that an audit
-- stores, and differs from the head only where labels were chosen.  The labels are those, or all the head's.
CREATE OR REPLACE FUNCTION metacan_internal.audit_question(given text)
RETURNS TABLE (question text, head text, labels text[], is_yes_no boolean, labelset metacan.labelset)
    AS 'MODULE_PATHNAME', 'metacan_audit_question' LANGUAGE c IMMUTABLE PARALLEL SAFE ROWS 1;

-- Refuses a head or an aim that does not exist, and returns the aim, or the head's default for NULL.
CREATE OR REPLACE FUNCTION metacan_internal.audit_aim(head text, aim text) RETURNS text
    AS 'MODULE_PATHNAME', 'metacan_audit_aim' LANGUAGE c IMMUTABLE PARALLEL SAFE;

-- A cell is a class of works that are always in the same stratum.  A work outside the audit has none.  The
-- question is audit_question()'s labelset, and the group is 0 in an audit without groups.
CREATE OR REPLACE FUNCTION metacan_internal.audit_cell(metacan.prediction, question metacan.labelset,
                                                       for_teachers boolean, group_number integer) RETURNS integer
    AS 'MODULE_PATHNAME', 'metacan_find_audit_cell' LANGUAGE c STABLE STRICT PARALLEL SAFE;

CREATE OR REPLACE FUNCTION metacan_internal.audit_votes(metacan.prediction, question metacan.labelset)
RETURNS TABLE (codex text, gemma text)
    AS 'MODULE_PATHNAME', 'metacan_audit_votes' LANGUAGE c STABLE STRICT PARALLEL SAFE ROWS 1;

-- The strata, given the works in each cell and the first wave's budget.  A run of cells goes from its first up
-- to the next run's, and is all in one stratum.  The groups' candidates are only to be passed back.
CREATE OR REPLACE FUNCTION metacan_internal.design_audit(head text, aim text, groups text[], cells integer[],
                                                         works bigint[], budget integer)
RETURNS TABLE (strata text[], sizes bigint[], first_cells integer[], run_strata integer[], candidates bigint[])
    AS 'MODULE_PATHNAME', 'metacan_design_strata' LANGUAGE c IMMUTABLE PARALLEL SAFE ROWS 1;

CREATE OR REPLACE FUNCTION metacan_internal.least_budget(head text, aim text, groups text[], strata text[],
                                                         sizes bigint[], samples bigint[]) RETURNS bigint
    AS 'MODULE_PATHNAME', 'metacan_least_budget' LANGUAGE c IMMUTABLE PARALLEL SAFE;

-- The strata's samples once so many more works, or all that are left, are divided among them.
CREATE OR REPLACE FUNCTION metacan_internal.grow_sample(head text, aim text, groups text[], strata text[],
                                                        sizes bigint[], samples bigint[], more integer)
RETURNS bigint[]
    AS 'MODULE_PATHNAME', 'metacan_grow_samples' LANGUAGE c IMMUTABLE PARALLEL SAFE;

-- A row for each stratum, with the rate that is assumed in it, and then for each measure and each contrast.
CREATE OR REPLACE FUNCTION metacan_internal.audit_forecast(head text, aim text, groups text[], strata text[],
                                                           sizes bigint[], samples bigint[], assessable boolean,
                                                           positions double precision[], candidates bigint[])
RETURNS TABLE (part text, name text, label text, assumed double precision, width double precision, note text)
    AS 'MODULE_PATHNAME', 'metacan_forecast_audit' LANGUAGE c IMMUTABLE PARALLEL SAFE ROWS 20;

-- The measures of an audit.  The last six arrays describe classes of sampled works that are alike.  An outcome
-- is a verdict, "split" or "pending".  Strata, groups and subgroups are numbered from 1.  The measures are of
-- each group if that is asked for, else of each subgroup, or of all the works if no class has a subgroup.
CREATE OR REPLACE FUNCTION metacan_internal.audit_figures(head text, aim text, groups text[], strata text[],
                                                          sizes bigint[], samples bigint[], assessable boolean,
                                                          stratum_numbers integer[], codex text[], gemma text[],
                                                          outcomes text[], subgroups integer[], works bigint[],
                                                          by_group boolean)
RETURNS TABLE (measure text, label text, number integer, estimate double precision, se double precision,
               low double precision, high double precision, note text)
    AS 'MODULE_PATHNAME', 'metacan_measure_audit' LANGUAGE c IMMUTABLE PARALLEL SAFE ROWS 20;

-- From the same sample: each group's corrected "share", and the contrasts with the group of one number.
CREATE OR REPLACE FUNCTION metacan_internal.audit_comparison(head text, aim text, groups text[], strata text[],
                                                             sizes bigint[], samples bigint[], assessable boolean,
                                                             stratum_numbers integer[], codex text[], gemma text[],
                                                             outcomes text[], subgroups integer[], works bigint[],
                                                             positions double precision[], candidates bigint[],
                                                             reference_number integer)
RETURNS TABLE (measure text, label text, group_name text, reference text, estimate double precision,
               low double precision, high double precision, machine_estimate double precision, note text,
               se double precision)
    AS 'MODULE_PATHNAME', 'metacan_audit_comparison' LANGUAGE c IMMUTABLE PARALLEL SAFE ROWS 20;

-- The role that logged in, or the one it took with SET ROLE.  Unlike current_user it is the same
-- inside a SECURITY DEFINER routine, and unlike an argument it cannot be made up.
CREATE OR REPLACE FUNCTION metacan_internal.acting_role() RETURNS text
    LANGUAGE sql STABLE PARALLEL RESTRICTED
    RETURN coalesce(nullif(pg_catalog.current_setting('role'), 'none'), session_user::text);
