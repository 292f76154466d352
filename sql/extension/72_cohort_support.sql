-- What the store's cohorts need from the extension.

CREATE OR REPLACE FUNCTION metacan_internal.current_statement() RETURNS text
    AS 'MODULE_PATHNAME', 'metacan_current_statement' LANGUAGE C VOLATILE PARALLEL RESTRICTED;

-- A score is the same whether it was published with seven digits or with all of them, so fingerprints
-- take it with seven.
CREATE OR REPLACE FUNCTION metacan_internal.rounded(float8) RETURNS float8
    AS 'MODULE_PATHNAME', 'metacan_rounded_score' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
CREATE OR REPLACE FUNCTION metacan_internal.rounded(metacan.prediction) RETURNS metacan.prediction
    AS 'MODULE_PATHNAME', 'metacan_rounded_prediction' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 10;
