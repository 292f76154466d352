-- Agreement between raters, on any table.

CREATE TYPE metacan.agreement_result AS (
    n bigint,
    observed double precision,
    kappa double precision,
    kappa_se double precision,
    kappa_low double precision,
    kappa_high double precision,
    kappa_max double precision,
    ac1 double precision,
    ac1_se double precision,
    jaccard double precision,
    positive_agreement double precision,
    note text
);
COMMENT ON TYPE metacan.agreement_result IS
    'what agreement() returns; an undefined figure is NULL, with the reason in note';

CREATE TYPE metacan.reliability_result AS (
    units bigint,
    observed double precision,
    fleiss_kappa double precision,
    krippendorff_alpha double precision,
    ac1 double precision,
    note text
);
COMMENT ON TYPE metacan.reliability_result IS
    'what reliability() returns; an undefined figure is NULL, with the reason in note';

CREATE FUNCTION metacan_internal.tally_combine(internal, internal) RETURNS internal
    AS 'MODULE_PATHNAME', 'metacan_tally_combine' LANGUAGE c IMMUTABLE PARALLEL SAFE;

CREATE FUNCTION metacan_internal.tally_serialize(internal) RETURNS bytea
    AS 'MODULE_PATHNAME', 'metacan_tally_serialize' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;

CREATE FUNCTION metacan_internal.tally_deserialize(bytea, internal) RETURNS internal
    AS 'MODULE_PATHNAME', 'metacan_tally_deserialize' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;

CREATE FUNCTION metacan_internal.agreement_final(internal) RETURNS metacan.agreement_result
    AS 'MODULE_PATHNAME', 'metacan_agreement_final' LANGUAGE c IMMUTABLE PARALLEL SAFE;

CREATE FUNCTION metacan_internal.reliability_final(internal) RETURNS metacan.reliability_result
    AS 'MODULE_PATHNAME', 'metacan_reliability_final' LANGUAGE c IMMUTABLE PARALLEL SAFE;

-- An aggregate cannot have default arguments, so agreement() takes six that differ in nothing else.
DO $$
DECLARE
    variant record;
BEGIN
    FOR variant IN
        SELECT 'agreement' AS name, format('a %1$s, b %1$s%2$s', rating, optional) AS arguments,
               'metacan_agreement_add_' || rating AS symbol,
               'agreement of two raters: Cohen''s kappa and Gwet''s AC1' || meaning AS description
        FROM unnest(ARRAY['text', 'boolean']) AS rating,
             (VALUES ('', ''),
                     (', count numeric', ', from counts of pairs'),
                     (', count numeric, classes integer',
                      ', from counts of pairs and the number of possible labels')
             ) AS form (optional, meaning)
        UNION ALL
        SELECT 'reliability', 'ratings text[]', 'metacan_reliability_add',
               'agreement of many raters, one unit a row: '
               'Fleiss'' kappa, Krippendorff''s alpha and Gwet''s AC1'
    LOOP
        EXECUTE format($sql$
            CREATE FUNCTION metacan_internal.%1$s_add(internal, %2$s) RETURNS internal
                AS 'MODULE_PATHNAME', %3$L LANGUAGE c IMMUTABLE PARALLEL SAFE;

            CREATE AGGREGATE metacan.%1$s(%2$s) (
                STYPE = internal,
                SSPACE = 1024,
                SFUNC = metacan_internal.%1$s_add,
                FINALFUNC = metacan_internal.%1$s_final,
                COMBINEFUNC = metacan_internal.tally_combine,
                SERIALFUNC = metacan_internal.tally_serialize,
                DESERIALFUNC = metacan_internal.tally_deserialize,
                PARALLEL = SAFE
            );
            COMMENT ON AGGREGATE metacan.%1$s(%2$s) IS %4$L
        $sql$, variant.name, variant.arguments, variant.symbol, variant.description);
    END LOOP;
END
$$;
