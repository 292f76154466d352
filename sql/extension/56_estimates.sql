-- The planner guesses that a function is true for a third of the rows.  These give it the true share
-- for the boolean columns of the views, from the statistics of the prediction.

CREATE OR REPLACE FUNCTION metacan_internal.boolean_field_support(internal) RETURNS internal
    AS 'MODULE_PATHNAME', 'metacan_boolean_field_support' LANGUAGE C STABLE STRICT PARALLEL SAFE;
ALTER FUNCTION metacan_internal.boolean_field SUPPORT metacan_internal.boolean_field_support;

CREATE OR REPLACE FUNCTION metacan_internal.is_uncovered_support(internal) RETURNS internal
    AS 'MODULE_PATHNAME', 'metacan_is_uncovered_support' LANGUAGE C STABLE STRICT PARALLEL SAFE;
ALTER FUNCTION metacan_internal.is_uncovered SUPPORT metacan_internal.is_uncovered_support;
