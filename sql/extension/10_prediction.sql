-- Type prediction: the blob, packed.

CREATE TYPE metacan.prediction;

CREATE FUNCTION metacan_internal.prediction_in(cstring) RETURNS metacan.prediction
    AS 'MODULE_PATHNAME', 'metacan_prediction_in'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION metacan_internal.prediction_out(metacan.prediction) RETURNS cstring
    AS 'MODULE_PATHNAME', 'metacan_prediction_out'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION metacan_internal.prediction_recv(internal) RETURNS metacan.prediction
    AS 'MODULE_PATHNAME', 'metacan_prediction_recv'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION metacan_internal.prediction_send(metacan.prediction) RETURNS bytea
    AS 'MODULE_PATHNAME', 'metacan_prediction_send'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION metacan_internal.prediction_typanalyze(internal) RETURNS boolean
    AS 'MODULE_PATHNAME', 'metacan_prediction_typanalyze'
    LANGUAGE C STABLE STRICT PARALLEL SAFE;

-- Float scores do not compress, and a value is under 1 kB, so plain storage costs nothing.
CREATE TYPE metacan.prediction (
    INPUT = metacan_internal.prediction_in,
    OUTPUT = metacan_internal.prediction_out,
    RECEIVE = metacan_internal.prediction_recv,
    SEND = metacan_internal.prediction_send,
    ANALYZE = metacan_internal.prediction_typanalyze,
    INTERNALLENGTH = VARIABLE,
    ALIGNMENT = int4,
    STORAGE = plain
);
COMMENT ON TYPE metacan.prediction IS
    'a MétaCan prediction blob, packed; its labels are unvalidated machine labels';

CREATE FUNCTION metacan_internal.to_prediction(jsonb) RETURNS metacan.prediction
    AS 'MODULE_PATHNAME', 'metacan_jsonb_to_prediction'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 100;
CREATE FUNCTION metacan_internal.to_prediction(json) RETURNS metacan.prediction
    AS 'MODULE_PATHNAME', 'metacan_text_to_prediction'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 100;
CREATE FUNCTION metacan_internal.to_prediction(text) RETURNS metacan.prediction
    AS 'MODULE_PATHNAME', 'metacan_text_to_prediction'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 100;
CREATE FUNCTION metacan_internal.prediction_to_jsonb(metacan.prediction) RETURNS jsonb
    AS 'MODULE_PATHNAME', 'metacan_prediction_to_jsonb'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 100;

CREATE CAST (jsonb AS metacan.prediction)
    WITH FUNCTION metacan_internal.to_prediction(jsonb) AS ASSIGNMENT;
CREATE CAST (json AS metacan.prediction)
    WITH FUNCTION metacan_internal.to_prediction(json) AS ASSIGNMENT;
CREATE CAST (text AS metacan.prediction)
    WITH FUNCTION metacan_internal.to_prediction(text) AS ASSIGNMENT;
CREATE CAST (varchar AS metacan.prediction)
    WITH FUNCTION metacan_internal.to_prediction(text) AS ASSIGNMENT;
CREATE CAST (metacan.prediction AS jsonb)
    WITH FUNCTION metacan_internal.prediction_to_jsonb(metacan.prediction) AS ASSIGNMENT;

CREATE FUNCTION metacan.try_prediction(blob text) RETURNS metacan.prediction
    AS 'MODULE_PATHNAME', 'metacan_try_prediction'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 100;
