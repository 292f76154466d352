-- Searching by label: @> and @~, with their estimators and their GIN operator class.

CREATE FUNCTION metacan_internal.has_consensus(metacan.prediction, metacan.labelset)
    RETURNS boolean
    AS 'MODULE_PATHNAME', 'metacan_has_consensus'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION metacan_internal.consensus_selectivity(internal, oid, internal, integer)
    RETURNS float8
    AS 'MODULE_PATHNAME', 'metacan_consensus_selectivity'
    LANGUAGE C STABLE STRICT PARALLEL SAFE;
CREATE OPERATOR metacan.@> (
    LEFTARG = metacan.prediction, RIGHTARG = metacan.labelset,
    FUNCTION = metacan_internal.has_consensus,
    RESTRICT = metacan_internal.consensus_selectivity, JOIN = matchingjoinsel
);
COMMENT ON OPERATOR metacan.@> (metacan.prediction, metacan.labelset) IS
    'all of these labels are consensus';

CREATE FUNCTION metacan_internal.has_candidate(metacan.prediction, metacan.labelset)
    RETURNS boolean
    AS 'MODULE_PATHNAME', 'metacan_has_candidate'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION metacan_internal.candidate_selectivity(internal, oid, internal, integer)
    RETURNS float8
    AS 'MODULE_PATHNAME', 'metacan_candidate_selectivity'
    LANGUAGE C STABLE STRICT PARALLEL SAFE;
CREATE OPERATOR metacan.@~ (
    LEFTARG = metacan.prediction, RIGHTARG = metacan.labelset,
    FUNCTION = metacan_internal.has_candidate,
    RESTRICT = metacan_internal.candidate_selectivity, JOIN = matchingjoinsel
);
COMMENT ON OPERATOR metacan.@~ (metacan.prediction, metacan.labelset) IS
    'all of these labels are candidates';

-- These are inlined, and so use the index as the operators do.
CREATE FUNCTION metacan.has_consensus(p metacan.prediction, labels metacan.labelset)
    RETURNS boolean LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE
    RETURN p OPERATOR(metacan.@>) labels;
COMMENT ON FUNCTION metacan.has_consensus IS 'whether all of these labels are consensus';

CREATE FUNCTION metacan.has_candidate(p metacan.prediction, labels metacan.labelset)
    RETURNS boolean LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE
    RETURN p OPERATOR(metacan.@~) labels;
COMMENT ON FUNCTION metacan.has_candidate IS 'whether all of these labels are candidates';

CREATE FUNCTION metacan_internal.gin_extract_value(metacan.prediction, internal, internal)
    RETURNS internal
    AS 'MODULE_PATHNAME', 'metacan_gin_extract_value'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;

-- The query is a labelset, but by GIN's convention it is declared with the indexed type.
CREATE FUNCTION metacan_internal.gin_extract_query(
    metacan.prediction, internal, smallint, internal, internal, internal, internal)
    RETURNS internal
    AS 'MODULE_PATHNAME', 'metacan_gin_extract_query'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION metacan_internal.gin_triconsistent(
    internal, smallint, metacan.prediction, integer, internal, internal, internal)
    RETURNS "char"
    AS 'MODULE_PATHNAME', 'metacan_gin_triconsistent'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;

CREATE OPERATOR CLASS metacan.prediction_ops DEFAULT FOR TYPE metacan.prediction USING gin AS
    OPERATOR 1 metacan.@> (metacan.prediction, metacan.labelset),
    OPERATOR 2 metacan.@~ (metacan.prediction, metacan.labelset),
    FUNCTION 1 btint4cmp(integer, integer),
    FUNCTION 2 metacan_internal.gin_extract_value,
    FUNCTION 3 metacan_internal.gin_extract_query,
    FUNCTION 6 metacan_internal.gin_triconsistent,
    STORAGE integer;
