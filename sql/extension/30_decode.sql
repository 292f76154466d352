-- Decoding: the blob's keys as SQL values.

CREATE TYPE metacan.prediction_record AS (
    model_version text,
    candidate_categories text[],
    consensus_categories text[],
    category_scores_codex real[],
    category_scores_gemma real[],
    about_ca_system_candidate boolean,
    about_ca_system_consensus boolean,
    about_ca_system_score_codex real,
    about_ca_system_score_gemma real,
    about_ca_topic_candidate boolean,
    about_ca_topic_consensus boolean,
    about_ca_topic_score_codex real,
    about_ca_topic_score_gemma real,
    domain_scores_codex real[],
    domain_scores_gemma real[],
    domain_codex text,
    domain_gemma text,
    domain_candidate text,
    domain_consensus text,
    study_design_codex text,
    study_design_gemma text,
    study_design_scores_codex real[],
    study_design_scores_gemma real[],
    study_design_candidate text,
    study_design_consensus text,
    genre_codex text,
    genre_gemma text,
    genre_scores_codex real[],
    genre_scores_gemma real[],
    genre_candidate text,
    genre_consensus text,
    teacher_disagreement_score real,
    threshold_uncertainty_score real,
    prediction_status text
);
COMMENT ON TYPE metacan.prediction_record IS 'the blob''s 34 keys as typed attributes';

CREATE FUNCTION metacan.decode(blob jsonb) RETURNS metacan.prediction_record
    AS 'MODULE_PATHNAME', 'metacan_decode_jsonb'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 100;
COMMENT ON FUNCTION metacan.decode(jsonb) IS 'the blob''s keys; for many columns, call it in FROM';
CREATE OPERATOR metacan.~> (RIGHTARG = jsonb, FUNCTION = metacan.decode);
COMMENT ON OPERATOR metacan.~> (NONE, jsonb) IS 'decode';

CREATE FUNCTION metacan.decode(blob json) RETURNS metacan.prediction_record
    AS 'MODULE_PATHNAME', 'metacan_decode_text'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 100;
COMMENT ON FUNCTION metacan.decode(json) IS 'the blob''s keys; for many columns, call it in FROM';
CREATE OPERATOR metacan.~> (RIGHTARG = json, FUNCTION = metacan.decode);
COMMENT ON OPERATOR metacan.~> (NONE, json) IS 'decode';

CREATE FUNCTION metacan.decode(blob text) RETURNS metacan.prediction_record
    AS 'MODULE_PATHNAME', 'metacan_decode_text'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 100;
COMMENT ON FUNCTION metacan.decode(text) IS 'the blob''s keys; for many columns, call it in FROM';
CREATE OPERATOR metacan.~> (RIGHTARG = text, FUNCTION = metacan.decode);
COMMENT ON OPERATOR metacan.~> (NONE, text) IS 'decode';

CREATE FUNCTION metacan.decode(blob metacan.prediction) RETURNS metacan.prediction_record
    AS 'MODULE_PATHNAME', 'metacan_decode_prediction'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 10;
COMMENT ON FUNCTION metacan.decode(metacan.prediction) IS
    'the blob''s keys; for many columns, call it in FROM';
CREATE OPERATOR metacan.~> (RIGHTARG = metacan.prediction, FUNCTION = metacan.decode);
COMMENT ON OPERATOR metacan.~> (NONE, metacan.prediction) IS 'decode';

CREATE FUNCTION metacan_internal.field(metacan.prediction, text) RETURNS text
    AS 'MODULE_PATHNAME', 'metacan_field'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
CREATE OPERATOR metacan.->> (
    LEFTARG = metacan.prediction, RIGHTARG = text, FUNCTION = metacan_internal.field
);
COMMENT ON OPERATOR metacan.->> (metacan.prediction, text) IS 'one key as text';

-- This is inlined, so that one index or statistics object serves both spellings.
CREATE FUNCTION metacan.field(p metacan.prediction, key text) RETURNS text
    LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE
    RETURN p OPERATOR(metacan.->>) key;
COMMENT ON FUNCTION metacan.field IS 'one key as text, as jsonb gives it';

-- Views read one key a column, so that a query pays only for the columns that it uses.
CREATE FUNCTION metacan_internal.boolean_field(metacan.prediction, text) RETURNS boolean
    AS 'MODULE_PATHNAME', 'metacan_boolean_field'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION metacan_internal.real_field(metacan.prediction, text) RETURNS real
    AS 'MODULE_PATHNAME', 'metacan_real_field'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;

CREATE FUNCTION metacan.consensus_categories(p metacan.prediction) RETURNS text[]
    AS 'MODULE_PATHNAME', 'metacan_consensus_categories'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION metacan.consensus_categories IS
    'the consensus categories, in vocabulary order';

CREATE FUNCTION metacan.candidate_categories(p metacan.prediction) RETURNS text[]
    AS 'MODULE_PATHNAME', 'metacan_candidate_categories'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION metacan.candidate_categories IS
    'the candidate categories, in vocabulary order';

CREATE FUNCTION metacan.score(p metacan.prediction, teacher text, label text) RETURNS real
    AS 'MODULE_PATHNAME', 'metacan_score'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION metacan.score IS 'one teacher''s score for one label; not a probability';

CREATE FUNCTION metacan.scores(p metacan.prediction)
    RETURNS TABLE (head text, label text, codex real, gemma real)
    AS 'MODULE_PATHNAME', 'metacan_scores'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 20 ROWS 38;
COMMENT ON FUNCTION metacan.scores IS 'both teachers'' scores for each of the 38 labels';
