-- Equality, order and hashing of labelsets.  A labelset is stored as a bigint is, and borrows its
-- functions.  The order is arbitrary.

CREATE FUNCTION metacan_internal.labelset_eq(metacan.labelset, metacan.labelset) RETURNS boolean
    AS 'int8eq' LANGUAGE internal IMMUTABLE STRICT PARALLEL SAFE;
CREATE OPERATOR metacan.= (
    LEFTARG = metacan.labelset, RIGHTARG = metacan.labelset, FUNCTION = metacan_internal.labelset_eq,
    COMMUTATOR = OPERATOR(metacan.=), NEGATOR = OPERATOR(metacan.<>),
    RESTRICT = eqsel, JOIN = eqjoinsel, HASHES, MERGES
);
COMMENT ON OPERATOR metacan.= (metacan.labelset, metacan.labelset) IS 'equal';

CREATE FUNCTION metacan_internal.labelset_ne(metacan.labelset, metacan.labelset) RETURNS boolean
    AS 'int8ne' LANGUAGE internal IMMUTABLE STRICT PARALLEL SAFE;
CREATE OPERATOR metacan.<> (
    LEFTARG = metacan.labelset, RIGHTARG = metacan.labelset, FUNCTION = metacan_internal.labelset_ne,
    COMMUTATOR = OPERATOR(metacan.<>), NEGATOR = OPERATOR(metacan.=),
    RESTRICT = neqsel, JOIN = neqjoinsel
);
COMMENT ON OPERATOR metacan.<> (metacan.labelset, metacan.labelset) IS 'not equal';

CREATE FUNCTION metacan_internal.labelset_lt(metacan.labelset, metacan.labelset) RETURNS boolean
    AS 'int8lt' LANGUAGE internal IMMUTABLE STRICT PARALLEL SAFE;
CREATE OPERATOR metacan.< (
    LEFTARG = metacan.labelset, RIGHTARG = metacan.labelset, FUNCTION = metacan_internal.labelset_lt,
    COMMUTATOR = OPERATOR(metacan.>), NEGATOR = OPERATOR(metacan.>=),
    RESTRICT = scalarltsel, JOIN = scalarltjoinsel
);
COMMENT ON OPERATOR metacan.< (metacan.labelset, metacan.labelset) IS 'sorts before';

CREATE FUNCTION metacan_internal.labelset_le(metacan.labelset, metacan.labelset) RETURNS boolean
    AS 'int8le' LANGUAGE internal IMMUTABLE STRICT PARALLEL SAFE;
CREATE OPERATOR metacan.<= (
    LEFTARG = metacan.labelset, RIGHTARG = metacan.labelset, FUNCTION = metacan_internal.labelset_le,
    COMMUTATOR = OPERATOR(metacan.>=), NEGATOR = OPERATOR(metacan.>),
    RESTRICT = scalarlesel, JOIN = scalarlejoinsel
);
COMMENT ON OPERATOR metacan.<= (metacan.labelset, metacan.labelset) IS 'sorts before, or is equal';

CREATE FUNCTION metacan_internal.labelset_gt(metacan.labelset, metacan.labelset) RETURNS boolean
    AS 'int8gt' LANGUAGE internal IMMUTABLE STRICT PARALLEL SAFE;
CREATE OPERATOR metacan.> (
    LEFTARG = metacan.labelset, RIGHTARG = metacan.labelset, FUNCTION = metacan_internal.labelset_gt,
    COMMUTATOR = OPERATOR(metacan.<), NEGATOR = OPERATOR(metacan.<=),
    RESTRICT = scalargtsel, JOIN = scalargtjoinsel
);
COMMENT ON OPERATOR metacan.> (metacan.labelset, metacan.labelset) IS 'sorts after';

CREATE FUNCTION metacan_internal.labelset_ge(metacan.labelset, metacan.labelset) RETURNS boolean
    AS 'int8ge' LANGUAGE internal IMMUTABLE STRICT PARALLEL SAFE;
CREATE OPERATOR metacan.>= (
    LEFTARG = metacan.labelset, RIGHTARG = metacan.labelset, FUNCTION = metacan_internal.labelset_ge,
    COMMUTATOR = OPERATOR(metacan.<=), NEGATOR = OPERATOR(metacan.<),
    RESTRICT = scalargesel, JOIN = scalargejoinsel
);
COMMENT ON OPERATOR metacan.>= (metacan.labelset, metacan.labelset) IS 'sorts after, or is equal';

CREATE FUNCTION metacan_internal.labelset_cmp(metacan.labelset, metacan.labelset) RETURNS integer
    AS 'btint8cmp' LANGUAGE internal IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION metacan_internal.labelset_hash(metacan.labelset) RETURNS integer
    AS 'hashint8' LANGUAGE internal IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION metacan_internal.labelset_hash_extended(metacan.labelset, bigint) RETURNS bigint
    AS 'hashint8extended' LANGUAGE internal IMMUTABLE STRICT PARALLEL SAFE;

CREATE OPERATOR CLASS metacan.labelset_ops DEFAULT FOR TYPE metacan.labelset USING btree AS
    OPERATOR 1 metacan.<, OPERATOR 2 metacan.<=, OPERATOR 3 metacan.=,
    OPERATOR 4 metacan.>=, OPERATOR 5 metacan.>,
    FUNCTION 1 metacan_internal.labelset_cmp(metacan.labelset, metacan.labelset);
CREATE OPERATOR CLASS metacan.labelset_ops DEFAULT FOR TYPE metacan.labelset USING hash AS
    OPERATOR 1 metacan.=,
    FUNCTION 1 metacan_internal.labelset_hash(metacan.labelset),
    FUNCTION 2 metacan_internal.labelset_hash_extended(metacan.labelset, bigint);
