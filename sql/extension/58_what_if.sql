-- Support for the store's threshold sweeps and comparisons of releases.

CREATE OR REPLACE FUNCTION metacan_internal.head_named(head text) RETURNS integer
    AS 'MODULE_PATHNAME', 'metacan_head_named'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;

-- One vote on one yes/no head, for scans that votes() would slow down.  NULL is an abstention.
CREATE OR REPLACE FUNCTION metacan_internal.codex_says_yes(metacan.prediction, head_number integer)
    RETURNS boolean
    AS 'MODULE_PATHNAME', 'metacan_codex_says_yes'
    LANGUAGE C STABLE STRICT PARALLEL SAFE;
CREATE OR REPLACE FUNCTION metacan_internal.gemma_says_yes(metacan.prediction, head_number integer)
    RETURNS boolean
    AS 'MODULE_PATHNAME', 'metacan_gemma_says_yes'
    LANGUAGE C STABLE STRICT PARALLEL SAFE;

-- Here and below, a NULL prediction means that the release lacks the work.
CREATE OR REPLACE FUNCTION metacan_internal.label_changes(before metacan.prediction, after metacan.prediction,
                                               head_number integer)
    RETURNS TABLE (head text, level text, change text, old_label text, new_label text)
    AS 'MODULE_PATHNAME', 'metacan_label_changes'
    LANGUAGE C STABLE PARALLEL SAFE COST 20 ROWS 2;

CREATE OR REPLACE FUNCTION metacan_internal.count_changes_add(internal, metacan.prediction, metacan.prediction)
    RETURNS internal
    AS 'MODULE_PATHNAME', 'metacan_count_changes_add'
    LANGUAGE C STABLE;
CREATE OR REPLACE FUNCTION metacan_internal.count_changes_final(internal) RETURNS bigint[]
    AS 'MODULE_PATHNAME', 'metacan_count_changes_final'
    LANGUAGE C IMMUTABLE;

-- Counts that change_rows() spreads out.
CREATE OR REPLACE AGGREGATE metacan_internal.count_changes(metacan.prediction, metacan.prediction) (
    STYPE = internal,
    SFUNC = metacan_internal.count_changes_add,
    FINALFUNC = metacan_internal.count_changes_final,
    PARALLEL = RESTRICTED
);

CREATE OR REPLACE FUNCTION metacan_internal.change_rows(counts bigint[])
    RETURNS TABLE (head text, level text, added bigint, removed bigint, gained bigint, lost bigint,
                   changed bigint, entered_by_rule bigint, left_by_rule bigint, kept bigint)
    AS 'MODULE_PATHNAME', 'metacan_change_rows'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE ROWS 28;
