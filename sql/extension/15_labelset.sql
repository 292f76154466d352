-- Type labelset: a set of labels, such as 'metaresearch, genre=review'.

CREATE TYPE metacan.labelset;

CREATE FUNCTION metacan_internal.labelset_in(cstring) RETURNS metacan.labelset
    AS 'MODULE_PATHNAME', 'metacan_labelset_in'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION metacan_internal.labelset_out(metacan.labelset) RETURNS cstring
    AS 'MODULE_PATHNAME', 'metacan_labelset_out'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION metacan_internal.labelset_recv(internal) RETURNS metacan.labelset
    AS 'MODULE_PATHNAME', 'metacan_labelset_recv'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION metacan_internal.labelset_send(metacan.labelset) RETURNS bytea
    AS 'int8send' LANGUAGE internal IMMUTABLE STRICT PARALLEL SAFE;

CREATE TYPE metacan.labelset (
    INPUT = metacan_internal.labelset_in,
    OUTPUT = metacan_internal.labelset_out,
    RECEIVE = metacan_internal.labelset_recv,
    SEND = metacan_internal.labelset_send,
    LIKE = bigint
);
COMMENT ON TYPE metacan.labelset IS 'a set of labels, such as ''metaresearch, genre=review''';

-- Implicit, because drivers send a parameter as text or varchar.
CREATE FUNCTION metacan_internal.to_labelset(text) RETURNS metacan.labelset
    AS 'MODULE_PATHNAME', 'metacan_text_to_labelset'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 10;
CREATE CAST (text AS metacan.labelset)
    WITH FUNCTION metacan_internal.to_labelset(text) AS IMPLICIT;
CREATE CAST (varchar AS metacan.labelset)
    WITH FUNCTION metacan_internal.to_labelset(text) AS IMPLICIT;
