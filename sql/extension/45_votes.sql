-- Votes and conflicts.  These are STABLE, since a release's policy may come from a table.

CREATE OR REPLACE FUNCTION metacan.votes(p metacan.prediction)
    RETURNS TABLE (head text, codex text, gemma text, outcome text, strength real)
    AS 'MODULE_PATHNAME', 'metacan_votes'
    LANGUAGE C STABLE STRICT PARALLEL SAFE COST 20 ROWS 14;
COMMENT ON FUNCTION metacan.votes IS 'each teacher''s vote on each of the 14 heads';

CREATE OR REPLACE FUNCTION metacan.conflicts(p metacan.prediction) RETURNS integer
    AS 'MODULE_PATHNAME', 'metacan_conflicts'
    LANGUAGE C STABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION metacan.conflicts IS
    'the number of heads on which both teachers decided, and differ; NULL for an unknown release';

CREATE OR REPLACE FUNCTION metacan.conflict_score(p metacan.prediction) RETURNS real
    AS 'MODULE_PATHNAME', 'metacan_conflict_score'
    LANGUAGE C STABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION metacan.conflict_score IS
    'the sum of the conflicts'' strengths; NULL for an unknown release';

CREATE OR REPLACE FUNCTION metacan.explain(p metacan.prediction) RETURNS text
    AS 'MODULE_PATHNAME', 'metacan_explain'
    LANGUAGE C STABLE STRICT PARALLEL SAFE COST 20;
COMMENT ON FUNCTION metacan.explain IS
    'a line for each conflict, strongest first; NULL for an unknown release';

CREATE OR REPLACE FUNCTION metacan.verify(p metacan.prediction)
    RETURNS TABLE (key text, stored text, expected text)
    AS 'MODULE_PATHNAME', 'metacan_verify'
    LANGUAGE C STABLE STRICT PARALLEL SAFE COST 50 ROWS 1;
COMMENT ON FUNCTION metacan.verify IS
    'the stored values that the release''s rules contradict beyond rounding';

CREATE OR REPLACE FUNCTION metacan_internal.is_contradictory(metacan.prediction) RETURNS boolean
    AS 'MODULE_PATHNAME', 'metacan_is_contradictory'
    LANGUAGE C STABLE STRICT PARALLEL SAFE COST 10;

-- Columns of the standard views.  Users' dumps name these, in the views that attach() makes.
CREATE OR REPLACE FUNCTION metacan_internal.top_head(metacan.prediction) RETURNS text
    AS 'MODULE_PATHNAME', 'metacan_top_head'
    LANGUAGE C STABLE STRICT PARALLEL SAFE;
CREATE OR REPLACE FUNCTION metacan_internal.top_codex(metacan.prediction) RETURNS text
    AS 'MODULE_PATHNAME', 'metacan_top_codex'
    LANGUAGE C STABLE STRICT PARALLEL SAFE;
CREATE OR REPLACE FUNCTION metacan_internal.top_gemma(metacan.prediction) RETURNS text
    AS 'MODULE_PATHNAME', 'metacan_top_gemma'
    LANGUAGE C STABLE STRICT PARALLEL SAFE;
CREATE OR REPLACE FUNCTION metacan_internal.is_uncovered(metacan.prediction) RETURNS boolean
    AS 'MODULE_PATHNAME', 'metacan_is_uncovered'
    LANGUAGE C STABLE STRICT PARALLEL SAFE;
CREATE OR REPLACE FUNCTION metacan_internal.candidate_status(metacan.prediction, head_number integer)
    RETURNS text
    AS 'MODULE_PATHNAME', 'metacan_candidate_status'
    LANGUAGE C STABLE STRICT PARALLEL SAFE;

-- For disagreement_ranking.  src/pg/types/ranking.c explains what the planner does with these.
CREATE OR REPLACE FUNCTION metacan_internal.is_ranked(conflicts smallint) RETURNS boolean
    AS 'MODULE_PATHNAME', 'metacan_is_ranked'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;

CREATE OR REPLACE FUNCTION metacan_internal.needs_order_support(internal) RETURNS internal
    AS 'MODULE_PATHNAME', 'metacan_needs_order_support'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;

CREATE OR REPLACE FUNCTION metacan_internal.needs_order() RETURNS boolean
    AS 'MODULE_PATHNAME', 'metacan_needs_order'
    LANGUAGE C STABLE PARALLEL SAFE SUPPORT metacan_internal.needs_order_support;
