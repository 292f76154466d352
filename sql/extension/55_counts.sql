-- What the store's summaries count with.  src/core/prediction/counts.h has the layout of the arrays.

CREATE OR REPLACE FUNCTION metacan_internal.add_counts(bigint[], bigint[]) RETURNS bigint[]
    AS 'MODULE_PATHNAME', 'metacan_add_counts' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;

CREATE OR REPLACE AGGREGATE metacan_internal.sum_counts(bigint[]) (
    STYPE = bigint[],
    SFUNC = metacan_internal.add_counts,
    COMBINEFUNC = metacan_internal.add_counts,
    PARALLEL = SAFE
);

CREATE OR REPLACE FUNCTION metacan_internal.has_usual_status(metacan.prediction) RETURNS boolean
    AS 'MODULE_PATHNAME', 'metacan_has_usual_status' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;

CREATE OR REPLACE FUNCTION metacan_internal.category_flags(metacan.prediction) RETURNS integer
    AS 'MODULE_PATHNAME', 'metacan_category_flags' LANGUAGE C STABLE STRICT PARALLEL SAFE;

CREATE OR REPLACE FUNCTION metacan_internal.count_categories(bigint[], integer, bigint) RETURNS bigint[]
    AS 'MODULE_PATHNAME', 'metacan_count_categories' LANGUAGE C IMMUTABLE PARALLEL SAFE;

-- Works, uncovered works, 9 counts of candidates and 9 of consensus; then those 20 in shares.
CREATE OR REPLACE AGGREGATE metacan_internal.category_counts(flags integer, shares bigint) (
    STYPE = bigint[],
    SSPACE = 512,
    SFUNC = metacan_internal.count_categories,
    COMBINEFUNC = metacan_internal.add_counts,
    PARALLEL = SAFE
);

CREATE OR REPLACE FUNCTION metacan_internal.shares_in_a_work() RETURNS bigint
    AS 'MODULE_PATHNAME', 'metacan_shares_in_a_work' LANGUAGE C IMMUTABLE PARALLEL SAFE;

CREATE OR REPLACE FUNCTION metacan_internal.count_votes(bigint[], metacan.prediction) RETURNS bigint[]
    AS 'MODULE_PATHNAME', 'metacan_count_votes' LANGUAGE C STABLE PARALLEL SAFE COST 5;

-- A count for each row of vote_pairs().
CREATE OR REPLACE AGGREGATE metacan_internal.vote_counts(metacan.prediction) (
    STYPE = bigint[],
    SSPACE = 3000,
    SFUNC = metacan_internal.count_votes,
    COMBINEFUNC = metacan_internal.add_counts,
    PARALLEL = SAFE
);

CREATE OR REPLACE FUNCTION metacan_internal.vote_pairs()
    RETURNS TABLE (place integer, head text, codex text, gemma text, outcome text)
    AS 'MODULE_PATHNAME', 'metacan_vote_pairs' LANGUAGE C IMMUTABLE PARALLEL SAFE ROWS 360;

-- The groups that a work counts towards, each with its shares of the work.
CREATE OR REPLACE FUNCTION metacan_internal.credits(institutions text, funders text, ca_aff boolean,
                                         ca_fund boolean, ca_venue boolean, about_ca boolean)
    RETURNS SETOF bytea
    AS 'MODULE_PATHNAME', 'metacan_credits' LANGUAGE C IMMUTABLE PARALLEL SAFE ROWS 4;

CREATE OR REPLACE FUNCTION metacan_internal.credit_shares(credit bytea) RETURNS bigint
    AS 'MODULE_PATHNAME', 'metacan_credit_shares' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;

-- A letter, then a name: i for an institution and f for a funder, with an empty name for none; or
-- r for the routes, with a t, f or ? for each.
CREATE OR REPLACE FUNCTION metacan_internal.credit_group(credit bytea) RETURNS bytea
    AS 'MODULE_PATHNAME', 'metacan_credit_group' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;

CREATE OR REPLACE FUNCTION metacan_internal.name_counts_add(internal, integer, text, text,
                                                 boolean, boolean, boolean, boolean)
    RETURNS internal
    AS 'MODULE_PATHNAME', 'metacan_name_counts_add' LANGUAGE C STABLE PARALLEL SAFE COST 10;
CREATE OR REPLACE FUNCTION metacan_internal.name_counts_combine(internal, internal) RETURNS internal
    AS 'MODULE_PATHNAME', 'metacan_name_counts_combine' LANGUAGE C STABLE PARALLEL SAFE;
CREATE OR REPLACE FUNCTION metacan_internal.name_counts_serialize(internal) RETURNS bytea
    AS 'MODULE_PATHNAME', 'metacan_name_counts_serialize' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
CREATE OR REPLACE FUNCTION metacan_internal.name_counts_deserialize(bytea, internal) RETURNS internal
    AS 'MODULE_PATHNAME', 'metacan_name_counts_deserialize' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
CREATE OR REPLACE FUNCTION metacan_internal.name_counts_final(internal) RETURNS metacan_internal.group_counts[]
    AS 'MODULE_PATHNAME', 'metacan_name_counts_final' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;

-- category_counts() for each group of credits(), much faster; NULL if they do not fit in memory.
CREATE OR REPLACE AGGREGATE metacan_internal.name_counts(
    flags integer, institutions text, funders text,
    ca_aff boolean, ca_fund boolean, ca_venue boolean, about_ca boolean
) (
    STYPE = internal,
    SFUNC = metacan_internal.name_counts_add,
    FINALFUNC = metacan_internal.name_counts_final,
    COMBINEFUNC = metacan_internal.name_counts_combine,
    SERIALFUNC = metacan_internal.name_counts_serialize,
    DESERIALFUNC = metacan_internal.name_counts_deserialize,
    PARALLEL = SAFE
);

CREATE OR REPLACE FUNCTION metacan_internal.top_works_add(internal, text, real) RETURNS internal
    AS 'MODULE_PATHNAME', 'metacan_top_works_add' LANGUAGE C IMMUTABLE PARALLEL SAFE;
CREATE OR REPLACE FUNCTION metacan_internal.top_works_combine(internal, internal) RETURNS internal
    AS 'MODULE_PATHNAME', 'metacan_top_works_combine' LANGUAGE C IMMUTABLE PARALLEL SAFE;
CREATE OR REPLACE FUNCTION metacan_internal.top_works_serialize(internal) RETURNS bytea
    AS 'MODULE_PATHNAME', 'metacan_top_works_serialize' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
CREATE OR REPLACE FUNCTION metacan_internal.top_works_deserialize(bytea, internal) RETURNS internal
    AS 'MODULE_PATHNAME', 'metacan_top_works_deserialize' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
CREATE OR REPLACE FUNCTION metacan_internal.top_works_final(internal) RETURNS text[]
    AS 'MODULE_PATHNAME', 'metacan_top_works_final' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;

-- The first 1,000 ids in the order "score DESC, work_id".
CREATE OR REPLACE AGGREGATE metacan_internal.top_works(work_id text, score real) (
    STYPE = internal,
    SSPACE = 28100,
    SFUNC = metacan_internal.top_works_add,
    FINALFUNC = metacan_internal.top_works_final,
    COMBINEFUNC = metacan_internal.top_works_combine,
    SERIALFUNC = metacan_internal.top_works_serialize,
    DESERIALFUNC = metacan_internal.top_works_deserialize,
    PARALLEL = SAFE
);
