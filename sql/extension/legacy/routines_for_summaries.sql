-- What the summaries of store version 1 call.  A restore computes them, and then the users' own
-- materialised views from them, so the results must be right.  They need not be fast.

CREATE OR REPLACE FUNCTION metacan_internal.category_flags(metacan.prediction) RETURNS integer
    AS 'MODULE_PATHNAME', 'metacan_category_flags' LANGUAGE C STABLE STRICT PARALLEL SAFE;

CREATE OR REPLACE FUNCTION metacan_internal.shares_in_a_work() RETURNS bigint
    AS 'MODULE_PATHNAME', 'metacan_shares_in_a_work' LANGUAGE C IMMUTABLE PARALLEL SAFE;

CREATE OR REPLACE FUNCTION metacan_internal.vote_pairs()
    RETURNS TABLE (place integer, head text, codex text, gemma text, outcome text)
    AS 'MODULE_PATHNAME', 'metacan_vote_pairs' LANGUAGE C IMMUTABLE PARALLEL SAFE ROWS 360;

CREATE OR REPLACE FUNCTION metacan_internal.count_categories(bigint[], integer, bigint) RETURNS bigint[]
    AS 'MODULE_PATHNAME', 'metacan_count_categories' LANGUAGE C IMMUTABLE PARALLEL SAFE;
CREATE OR REPLACE AGGREGATE metacan_internal.category_counts(flags integer, shares bigint)
    (STYPE = bigint[], SSPACE = 512, SFUNC = metacan_internal.count_categories);

CREATE OR REPLACE FUNCTION metacan_internal.count_votes(bigint[], metacan.prediction) RETURNS bigint[]
    AS 'MODULE_PATHNAME', 'metacan_count_votes' LANGUAGE C STABLE PARALLEL SAFE;
CREATE OR REPLACE AGGREGATE metacan_internal.vote_counts(metacan.prediction)
    (STYPE = bigint[], SSPACE = 3000, SFUNC = metacan_internal.count_votes);

CREATE OR REPLACE FUNCTION metacan_internal.add_counts(bigint[], bigint[]) RETURNS bigint[]
    LANGUAGE sql IMMUTABLE STRICT
    RETURN ARRAY(SELECT a + b FROM unnest($1, $2) AS pairs (a, b));
CREATE OR REPLACE AGGREGATE metacan_internal.sum_counts(bigint[])
    (STYPE = bigint[], SFUNC = metacan_internal.add_counts);

-- The first 1,000 ids by score.  An entry is a score's bits in hex, which sort as it does, and then an id.
CREATE OR REPLACE FUNCTION metacan_internal.best_entries(entries text[]) RETURNS text[]
    LANGUAGE sql IMMUTABLE STRICT
    RETURN ARRAY(SELECT e FROM unnest(entries) AS e ORDER BY left(e, 8) COLLATE "C" DESC, e COLLATE "C" LIMIT 1000);
CREATE OR REPLACE FUNCTION metacan_internal.add_entry(entries text[], id text, score real) RETURNS text[]
    LANGUAGE sql IMMUTABLE STRICT
    RETURN CASE WHEN cardinality(entries) < 2000 THEN entries ELSE metacan_internal.best_entries(entries) END
           || (encode(float4send(score), 'hex') || id);
CREATE OR REPLACE FUNCTION metacan_internal.best_ids(entries text[]) RETURNS text[]
    LANGUAGE sql IMMUTABLE STRICT RETURN ARRAY(SELECT substr(unnest(metacan_internal.best_entries(entries)), 9));
CREATE OR REPLACE AGGREGATE metacan_internal.top_works(work_id text, score real)
    (STYPE = text[], INITCOND = '{}', SFUNC = metacan_internal.add_entry, FINALFUNC = metacan_internal.best_ids);

-- These two were shortcuts.  On false and on NULL, the summaries take their general way.
CREATE OR REPLACE FUNCTION metacan_internal.has_usual_status(metacan.prediction) RETURNS boolean
    LANGUAGE sql IMMUTABLE RETURN false;
CREATE OR REPLACE FUNCTION metacan_internal.count_no_names(
    metacan_internal.group_counts[], integer, text, text, boolean, boolean, boolean, boolean)
    RETURNS metacan_internal.group_counts[]
    LANGUAGE sql IMMUTABLE RETURN NULL::metacan_internal.group_counts[];
CREATE OR REPLACE AGGREGATE metacan_internal.name_counts(
    flags integer, institutions text, funders text,
    ca_aff boolean, ca_fund boolean, ca_venue boolean, about_ca boolean
) (STYPE = metacan_internal.group_counts[], SFUNC = metacan_internal.count_no_names);

-- A credit for each group that a work counts towards: eight bytes for its shares of the work, and then
-- the group.  That is i or f and a name, which is empty for none; or r, and a t, f or ? for each route.
CREATE OR REPLACE FUNCTION metacan_internal.credits(institutions text, funders text, ca_aff boolean,
                                                    ca_fund boolean, ca_venue boolean, about_ca boolean)
RETURNS SETOF bytea LANGUAGE plpgsql IMMUTABLE ROWS 4 SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    shares CONSTANT bigint := metacan_internal.shares_in_a_work();
    lists CONSTANT text[] := ARRAY[institutions, funders,
                                   array_to_string(ARRAY[ca_aff, ca_fund, ca_venue, about_ca], '', '?')];
    names text[];
BEGIN
    FOR kind IN 1 .. 3 LOOP
        names := coalesce(nullif(metacan_internal.list_items(lists[kind]), '{}'), '{""}');
        IF cardinality(names) > 1 THEN
            names := ARRAY(SELECT item FROM unnest(names) AS item
                           GROUP BY item ORDER BY octet_length(item), item COLLATE "C");
        END IF;
        FOR place IN 1 .. cardinality(names) LOOP
            RETURN NEXT int8send(shares / cardinality(names)
                                 + (place <= shares % cardinality(names))::integer)
                        || convert_to(substr('ifr', kind, 1) || names[place], 'UTF8');
        END LOOP;
    END LOOP;
END
$$;

CREATE OR REPLACE FUNCTION metacan_internal.credit_shares(credit bytea) RETURNS bigint
    LANGUAGE sql IMMUTABLE STRICT RETURN ('x' || encode(substr(credit, 1, 8), 'hex'))::bit(64)::bigint;

CREATE OR REPLACE FUNCTION metacan_internal.credit_group(credit bytea) RETURNS bytea
    LANGUAGE sql IMMUTABLE STRICT RETURN substr(credit, 9);
