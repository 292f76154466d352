-- Searching text.

CREATE OR REPLACE FUNCTION metacan.search_words(text text) RETURNS tsvector
    AS 'MODULE_PATHNAME', 'metacan_search_words' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 50;
COMMENT ON FUNCTION metacan.search_words IS 'the words that matches() sees in a text; a GIN index on them serves it';

CREATE OR REPLACE FUNCTION metacan_internal.search_query(query text) RETURNS tsquery
    AS 'MODULE_PATHNAME', 'metacan_search_query' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;

-- This is inlined, and so uses an index on search_words().
CREATE OR REPLACE FUNCTION metacan.matches(text text, query text) RETURNS boolean
    LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE
    RETURN metacan.search_words(text) OPERATOR(pg_catalog.@@) metacan_internal.search_query(query);
COMMENT ON FUNCTION metacan.matches IS
    'whether a text has the query''s words, whatever their case and accents; "a phrase", or, -not and prefix* work';
