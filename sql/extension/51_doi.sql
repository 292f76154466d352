-- A DOI as the store has it, bare and in small letters, from any spelling.  NULL if the text is no DOI.
CREATE OR REPLACE FUNCTION metacan_internal.normal_doi(text) RETURNS text
    AS 'MODULE_PATHNAME', 'metacan_normal_doi'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
