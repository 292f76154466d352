-- Equality, order and hashing of prediction and labelset.  The order is arbitrary: it is there for
-- DISTINCT, joins and indexes.  A labelset is stored as a bigint is, and borrows its functions.

DO $$
DECLARE
    type_name text;
    implementation text;
    op record;
BEGIN
    FOR type_name, implementation IN
        VALUES ('prediction', $q$'MODULE_PATHNAME', 'metacan_prediction_%s' LANGUAGE C$q$),
               ('labelset', $q$'int8%s' LANGUAGE internal$q$)
    LOOP
        FOR op IN
            SELECT * FROM (VALUES
                ('eq', '=', '=', '<>', 'eq', ', HASHES, MERGES', 'equal'),
                ('ne', '<>', '<>', '=', 'neq', '', 'not equal'),
                ('lt', '<', '>', '>=', 'scalarlt', '', 'sorts before'),
                ('le', '<=', '>=', '>', 'scalarle', '', 'sorts before, or is equal'),
                ('gt', '>', '<', '<=', 'scalargt', '', 'sorts after'),
                ('ge', '>=', '<=', '<', 'scalarge', '', 'sorts after, or is equal')
            ) AS ops (name, symbol, commutator, negator, estimator, joins, meaning)
        LOOP
            EXECUTE format($q$
                CREATE FUNCTION metacan_internal.%1$s_%2$s(metacan.%1$s, metacan.%1$s)
                    RETURNS boolean AS %3$s IMMUTABLE STRICT PARALLEL SAFE;
                CREATE OPERATOR metacan.%4$s (
                    LEFTARG = metacan.%1$s, RIGHTARG = metacan.%1$s,
                    FUNCTION = metacan_internal.%1$s_%2$s,
                    COMMUTATOR = OPERATOR(metacan.%5$s), NEGATOR = OPERATOR(metacan.%6$s),
                    RESTRICT = %7$ssel, JOIN = %7$sjoinsel %8$s);
                COMMENT ON OPERATOR metacan.%4$s (metacan.%1$s, metacan.%1$s) IS %9$L
            $q$, type_name, op.name, format(implementation, op.name), op.symbol, op.commutator,
                 op.negator, op.estimator, op.joins, op.meaning);
        END LOOP;
    END LOOP;
END
$$;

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

CREATE FUNCTION metacan_internal.labelset_cmp(metacan.labelset, metacan.labelset) RETURNS integer
    AS 'btint8cmp' LANGUAGE internal IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION metacan_internal.labelset_hash(metacan.labelset) RETURNS integer
    AS 'hashint8' LANGUAGE internal IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION metacan_internal.labelset_hash_extended(metacan.labelset, bigint) RETURNS bigint
    AS 'hashint8extended' LANGUAGE internal IMMUTABLE STRICT PARALLEL SAFE;

CREATE OPERATOR CLASS metacan.prediction_ops DEFAULT FOR TYPE metacan.prediction USING btree AS
    OPERATOR 1 metacan.<, OPERATOR 2 metacan.<=, OPERATOR 3 metacan.=,
    OPERATOR 4 metacan.>=, OPERATOR 5 metacan.>,
    FUNCTION 1 metacan_internal.prediction_cmp(metacan.prediction, metacan.prediction);
CREATE OPERATOR CLASS metacan.prediction_ops DEFAULT FOR TYPE metacan.prediction USING hash AS
    OPERATOR 1 metacan.=,
    FUNCTION 1 metacan_internal.prediction_hash(metacan.prediction),
    FUNCTION 2 metacan_internal.prediction_hash_extended(metacan.prediction, bigint);

CREATE OPERATOR CLASS metacan.labelset_ops DEFAULT FOR TYPE metacan.labelset USING btree AS
    OPERATOR 1 metacan.<, OPERATOR 2 metacan.<=, OPERATOR 3 metacan.=,
    OPERATOR 4 metacan.>=, OPERATOR 5 metacan.>,
    FUNCTION 1 metacan_internal.labelset_cmp(metacan.labelset, metacan.labelset);
CREATE OPERATOR CLASS metacan.labelset_ops DEFAULT FOR TYPE metacan.labelset USING hash AS
    OPERATOR 1 metacan.=,
    FUNCTION 1 metacan_internal.labelset_hash(metacan.labelset),
    FUNCTION 2 metacan_internal.labelset_hash_extended(metacan.labelset, bigint);
