-- Searching text.

CREATE OR REPLACE FUNCTION metacan.search_words(text text) RETURNS tsvector
    AS 'MODULE_PATHNAME', 'metacan_search_words' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 50;
COMMENT ON FUNCTION metacan.search_words IS 'the words that matches() sees in a text; a GIN index on them serves it';

CREATE OR REPLACE FUNCTION metacan_internal.search_query(query text) RETURNS tsquery
    AS 'MODULE_PATHNAME', 'metacan_search_query' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;

-- These three keep a search of hundreds of words fast; src/pg/search/long_search.c says how.
CREATE OR REPLACE FUNCTION metacan_internal.has_words_support(internal) RETURNS internal
    AS 'MODULE_PATHNAME', 'metacan_has_words_support' LANGUAGE C STRICT;

CREATE OR REPLACE FUNCTION metacan_internal.has_words(words tsvector, query tsquery) RETURNS boolean
    AS 'MODULE_PATHNAME', 'metacan_has_words' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 10
    SUPPORT metacan_internal.has_words_support;

-- It is declared volatile so that the planner does not call it, and add up a guess for each word.
CREATE OR REPLACE FUNCTION metacan_internal.search_parts(query tsquery) RETURNS tsquery[]
    AS 'MODULE_PATHNAME', 'metacan_search_parts' LANGUAGE C VOLATILE STRICT PARALLEL SAFE;

-- This is inlined, and so uses an index on search_words().
CREATE OR REPLACE FUNCTION metacan.matches(text text, query text) RETURNS boolean
    LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE
    RETURN metacan_internal.has_words(metacan.search_words(text), metacan_internal.search_query(query));
COMMENT ON FUNCTION metacan.matches IS
    'whether a text has the query''s words, whatever their case and accents; '
    '"a phrase", OR, AND, NOT, -word, prefix* and wom?n work';
