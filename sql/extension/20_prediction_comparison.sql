-- Equality, order and hashing of predictions.  The order is arbitrary: it is there for DISTINCT, joins
-- and indexes.

CREATE FUNCTION metacan_internal.prediction_eq(metacan.prediction, metacan.prediction) RETURNS boolean
    AS 'MODULE_PATHNAME', 'metacan_prediction_eq' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
CREATE OPERATOR metacan.= (
    LEFTARG = metacan.prediction, RIGHTARG = metacan.prediction, FUNCTION = metacan_internal.prediction_eq,
    COMMUTATOR = OPERATOR(metacan.=), NEGATOR = OPERATOR(metacan.<>),
    RESTRICT = eqsel, JOIN = eqjoinsel, HASHES, MERGES
);
COMMENT ON OPERATOR metacan.= (metacan.prediction, metacan.prediction) IS 'equal';

CREATE FUNCTION metacan_internal.prediction_ne(metacan.prediction, metacan.prediction) RETURNS boolean
    AS 'MODULE_PATHNAME', 'metacan_prediction_ne' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
CREATE OPERATOR metacan.<> (
    LEFTARG = metacan.prediction, RIGHTARG = metacan.prediction, FUNCTION = metacan_internal.prediction_ne,
    COMMUTATOR = OPERATOR(metacan.<>), NEGATOR = OPERATOR(metacan.=),
    RESTRICT = neqsel, JOIN = neqjoinsel
);
COMMENT ON OPERATOR metacan.<> (metacan.prediction, metacan.prediction) IS 'not equal';

CREATE FUNCTION metacan_internal.prediction_lt(metacan.prediction, metacan.prediction) RETURNS boolean
    AS 'MODULE_PATHNAME', 'metacan_prediction_lt' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
CREATE OPERATOR metacan.< (
    LEFTARG = metacan.prediction, RIGHTARG = metacan.prediction, FUNCTION = metacan_internal.prediction_lt,
    COMMUTATOR = OPERATOR(metacan.>), NEGATOR = OPERATOR(metacan.>=),
    RESTRICT = scalarltsel, JOIN = scalarltjoinsel
);
COMMENT ON OPERATOR metacan.< (metacan.prediction, metacan.prediction) IS 'sorts before';

CREATE FUNCTION metacan_internal.prediction_le(metacan.prediction, metacan.prediction) RETURNS boolean
    AS 'MODULE_PATHNAME', 'metacan_prediction_le' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
CREATE OPERATOR metacan.<= (
    LEFTARG = metacan.prediction, RIGHTARG = metacan.prediction, FUNCTION = metacan_internal.prediction_le,
    COMMUTATOR = OPERATOR(metacan.>=), NEGATOR = OPERATOR(metacan.>),
    RESTRICT = scalarlesel, JOIN = scalarlejoinsel
);
COMMENT ON OPERATOR metacan.<= (metacan.prediction, metacan.prediction) IS 'sorts before, or is equal';

CREATE FUNCTION metacan_internal.prediction_gt(metacan.prediction, metacan.prediction) RETURNS boolean
    AS 'MODULE_PATHNAME', 'metacan_prediction_gt' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
CREATE OPERATOR metacan.> (
    LEFTARG = metacan.prediction, RIGHTARG = metacan.prediction, FUNCTION = metacan_internal.prediction_gt,
    COMMUTATOR = OPERATOR(metacan.<), NEGATOR = OPERATOR(metacan.<=),
    RESTRICT = scalargtsel, JOIN = scalargtjoinsel
);
COMMENT ON OPERATOR metacan.> (metacan.prediction, metacan.prediction) IS 'sorts after';

CREATE FUNCTION metacan_internal.prediction_ge(metacan.prediction, metacan.prediction) RETURNS boolean
    AS 'MODULE_PATHNAME', 'metacan_prediction_ge' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
CREATE OPERATOR metacan.>= (
    LEFTARG = metacan.prediction, RIGHTARG = metacan.prediction, FUNCTION = metacan_internal.prediction_ge,
    COMMUTATOR = OPERATOR(metacan.<=), NEGATOR = OPERATOR(metacan.<),
    RESTRICT = scalargesel, JOIN = scalargejoinsel
);
COMMENT ON OPERATOR metacan.>= (metacan.prediction, metacan.prediction) IS 'sorts after, or is equal';

CREATE FUNCTION metacan_internal.prediction_cmp(metacan.prediction, metacan.prediction)
    RETURNS integer
    AS 'MODULE_PATHNAME', 'metacan_prediction_cmp'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION metacan_internal.prediction_hash(metacan.prediction) RETURNS integer
    AS 'MODULE_PATHNAME', 'metacan_prediction_hash'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION metacan_internal.prediction_hash_extended(metacan.prediction, bigint)
    RETURNS bigint
    AS 'MODULE_PATHNAME', 'metacan_prediction_hash_extended'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;

CREATE OPERATOR CLASS metacan.prediction_ops DEFAULT FOR TYPE metacan.prediction USING btree AS
    OPERATOR 1 metacan.<, OPERATOR 2 metacan.<=, OPERATOR 3 metacan.=,
    OPERATOR 4 metacan.>=, OPERATOR 5 metacan.>,
    FUNCTION 1 metacan_internal.prediction_cmp(metacan.prediction, metacan.prediction);
CREATE OPERATOR CLASS metacan.prediction_ops DEFAULT FOR TYPE metacan.prediction USING hash AS
    OPERATOR 1 metacan.=,
    FUNCTION 1 metacan_internal.prediction_hash(metacan.prediction),
    FUNCTION 2 metacan_internal.prediction_hash_extended(metacan.prediction, bigint);
