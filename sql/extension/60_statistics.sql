-- Agreement between raters, on any table.

CREATE OR REPLACE FUNCTION metacan_internal.tally_combine(internal, internal) RETURNS internal
    AS 'MODULE_PATHNAME', 'metacan_tally_combine' LANGUAGE c IMMUTABLE PARALLEL SAFE;

CREATE OR REPLACE FUNCTION metacan_internal.tally_serialize(internal) RETURNS bytea
    AS 'MODULE_PATHNAME', 'metacan_tally_serialize' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;

CREATE OR REPLACE FUNCTION metacan_internal.tally_deserialize(bytea, internal) RETURNS internal
    AS 'MODULE_PATHNAME', 'metacan_tally_deserialize' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;

CREATE OR REPLACE FUNCTION metacan_internal.agreement_final(internal) RETURNS metacan.agreement_result
    AS 'MODULE_PATHNAME', 'metacan_agreement_final' LANGUAGE c IMMUTABLE PARALLEL SAFE;

CREATE OR REPLACE FUNCTION metacan_internal.reliability_final(internal) RETURNS metacan.reliability_result
    AS 'MODULE_PATHNAME', 'metacan_reliability_final' LANGUAGE c IMMUTABLE PARALLEL SAFE;

-- An aggregate cannot have default arguments, so agreement() has six forms that differ in nothing else.
CREATE OR REPLACE FUNCTION metacan_internal.agreement_add(internal, a text, b text)
    RETURNS internal
    AS 'MODULE_PATHNAME', 'metacan_agreement_add_text' LANGUAGE c IMMUTABLE PARALLEL SAFE;
CREATE OR REPLACE AGGREGATE metacan.agreement(a text, b text) (
    STYPE = internal, SSPACE = 1024, PARALLEL = SAFE,
    SFUNC = metacan_internal.agreement_add, FINALFUNC = metacan_internal.agreement_final,
    COMBINEFUNC = metacan_internal.tally_combine,
    SERIALFUNC = metacan_internal.tally_serialize, DESERIALFUNC = metacan_internal.tally_deserialize
);
COMMENT ON AGGREGATE metacan.agreement(a text, b text) IS
    'agreement of two raters: Cohen''s kappa and Gwet''s AC1';

CREATE OR REPLACE FUNCTION metacan_internal.agreement_add(internal, a text, b text, count numeric)
    RETURNS internal
    AS 'MODULE_PATHNAME', 'metacan_agreement_add_text' LANGUAGE c IMMUTABLE PARALLEL SAFE;
CREATE OR REPLACE AGGREGATE metacan.agreement(a text, b text, count numeric) (
    STYPE = internal, SSPACE = 1024, PARALLEL = SAFE,
    SFUNC = metacan_internal.agreement_add, FINALFUNC = metacan_internal.agreement_final,
    COMBINEFUNC = metacan_internal.tally_combine,
    SERIALFUNC = metacan_internal.tally_serialize, DESERIALFUNC = metacan_internal.tally_deserialize
);
COMMENT ON AGGREGATE metacan.agreement(a text, b text, count numeric) IS
    'agreement of two raters: Cohen''s kappa and Gwet''s AC1, from counts of pairs';

CREATE OR REPLACE FUNCTION metacan_internal.agreement_add(
    internal, a text, b text, count numeric, classes integer)
    RETURNS internal
    AS 'MODULE_PATHNAME', 'metacan_agreement_add_text' LANGUAGE c IMMUTABLE PARALLEL SAFE;
CREATE OR REPLACE AGGREGATE metacan.agreement(a text, b text, count numeric, classes integer) (
    STYPE = internal, SSPACE = 1024, PARALLEL = SAFE,
    SFUNC = metacan_internal.agreement_add, FINALFUNC = metacan_internal.agreement_final,
    COMBINEFUNC = metacan_internal.tally_combine,
    SERIALFUNC = metacan_internal.tally_serialize, DESERIALFUNC = metacan_internal.tally_deserialize
);
COMMENT ON AGGREGATE metacan.agreement(a text, b text, count numeric, classes integer) IS
    'agreement of two raters: Cohen''s kappa and Gwet''s AC1, '
    'from counts of pairs and the number of possible labels';

CREATE OR REPLACE FUNCTION metacan_internal.agreement_add(internal, a boolean, b boolean)
    RETURNS internal
    AS 'MODULE_PATHNAME', 'metacan_agreement_add_boolean' LANGUAGE c IMMUTABLE PARALLEL SAFE;
CREATE OR REPLACE AGGREGATE metacan.agreement(a boolean, b boolean) (
    STYPE = internal, SSPACE = 1024, PARALLEL = SAFE,
    SFUNC = metacan_internal.agreement_add, FINALFUNC = metacan_internal.agreement_final,
    COMBINEFUNC = metacan_internal.tally_combine,
    SERIALFUNC = metacan_internal.tally_serialize, DESERIALFUNC = metacan_internal.tally_deserialize
);
COMMENT ON AGGREGATE metacan.agreement(a boolean, b boolean) IS
    'agreement of two raters: Cohen''s kappa and Gwet''s AC1';

CREATE OR REPLACE FUNCTION metacan_internal.agreement_add(
    internal, a boolean, b boolean, count numeric)
    RETURNS internal
    AS 'MODULE_PATHNAME', 'metacan_agreement_add_boolean' LANGUAGE c IMMUTABLE PARALLEL SAFE;
CREATE OR REPLACE AGGREGATE metacan.agreement(a boolean, b boolean, count numeric) (
    STYPE = internal, SSPACE = 1024, PARALLEL = SAFE,
    SFUNC = metacan_internal.agreement_add, FINALFUNC = metacan_internal.agreement_final,
    COMBINEFUNC = metacan_internal.tally_combine,
    SERIALFUNC = metacan_internal.tally_serialize, DESERIALFUNC = metacan_internal.tally_deserialize
);
COMMENT ON AGGREGATE metacan.agreement(a boolean, b boolean, count numeric) IS
    'agreement of two raters: Cohen''s kappa and Gwet''s AC1, from counts of pairs';

CREATE OR REPLACE FUNCTION metacan_internal.agreement_add(
    internal, a boolean, b boolean, count numeric, classes integer)
    RETURNS internal
    AS 'MODULE_PATHNAME', 'metacan_agreement_add_boolean' LANGUAGE c IMMUTABLE PARALLEL SAFE;
CREATE OR REPLACE AGGREGATE metacan.agreement(a boolean, b boolean, count numeric, classes integer) (
    STYPE = internal, SSPACE = 1024, PARALLEL = SAFE,
    SFUNC = metacan_internal.agreement_add, FINALFUNC = metacan_internal.agreement_final,
    COMBINEFUNC = metacan_internal.tally_combine,
    SERIALFUNC = metacan_internal.tally_serialize, DESERIALFUNC = metacan_internal.tally_deserialize
);
COMMENT ON AGGREGATE metacan.agreement(a boolean, b boolean, count numeric, classes integer) IS
    'agreement of two raters: Cohen''s kappa and Gwet''s AC1, '
    'from counts of pairs and the number of possible labels';

CREATE OR REPLACE FUNCTION metacan_internal.reliability_add(internal, ratings text[])
    RETURNS internal
    AS 'MODULE_PATHNAME', 'metacan_reliability_add' LANGUAGE c IMMUTABLE PARALLEL SAFE;
CREATE OR REPLACE AGGREGATE metacan.reliability(ratings text[]) (
    STYPE = internal, SSPACE = 1024, PARALLEL = SAFE,
    SFUNC = metacan_internal.reliability_add, FINALFUNC = metacan_internal.reliability_final,
    COMBINEFUNC = metacan_internal.tally_combine,
    SERIALFUNC = metacan_internal.tally_serialize, DESERIALFUNC = metacan_internal.tally_deserialize
);
COMMENT ON AGGREGATE metacan.reliability(ratings text[]) IS
    'agreement of many raters, one unit a row: Fleiss'' kappa, Krippendorff''s alpha and Gwet''s AC1';
