-- Two loaded releases side by side.  src/core/prediction/release_comparison.c tells a changed label from a changed rule.

-- Each work that either release has.  It is inlined.
CREATE OR REPLACE FUNCTION metacan_store.paired_predictions(old_id smallint, new_id smallint)
    RETURNS TABLE (work_id text, before metacan.prediction, after metacan.prediction)
LANGUAGE sql STABLE PARALLEL SAFE AS $$
    SELECT work_id, o.prediction, n.prediction
    FROM (SELECT * FROM metacan_store.predictions WHERE release_id = old_id) AS o
    FULL JOIN (SELECT * FROM metacan_store.predictions WHERE release_id = new_id) AS n
        USING (work_id);
$$;

-- Whether a release can give a label at a level; NULL if its policy is unknown.
CREATE OR REPLACE FUNCTION metacan_store.can_label(policy metacan.releases, level text) RETURNS boolean
    LANGUAGE sql IMMUTABLE PARALLEL SAFE AS $$
    SELECT (policy).assessable OR level = 'candidate' AND (policy).rule = 'hybrid';
$$;

-- How two policies differ on a head, in words; NULL if they do not.
CREATE OR REPLACE FUNCTION metacan_store.rule_difference(o metacan.releases, n metacan.releases, level text)
    RETURNS text LANGUAGE sql STABLE PARALLEL SAFE AS $$
    SELECT CASE
        WHEN (o).rule IS NULL OR (n).rule IS NULL
            THEN 'a release is not known, so a changed rule may show as gained or lost'
        WHEN NOT metacan_store.can_label(o, level) AND NOT metacan_store.can_label(n, level)
            THEN 'neither release can assess this'
        WHEN NOT metacan_store.can_label(o, level) THEN 'the old release cannot assess this'
        WHEN NOT metacan_store.can_label(n, level) THEN 'the new release cannot assess this'
        ELSE nullif(concat_ws('; ',
            CASE WHEN (o).rule <> (n).rule THEN format('rule: %s to %s', (o).rule, (n).rule) END,
            (SELECT string_agg(format('%s''s threshold: %s to %s', teacher,
                                      coalesce(before::text, 'none'), coalesce(after::text, 'none')),
                               '; ' ORDER BY teacher)
             FROM (VALUES ('Codex', (o).codex_threshold, (n).codex_threshold),
                          ('Gemma', (o).gemma_threshold, (n).gemma_threshold)
                  ) AS thresholds (teacher, before, after)
             WHERE before IS DISTINCT FROM after)), '')
    END;
$$;

CREATE OR REPLACE FUNCTION metacan.compare_releases(old text, new text)
    RETURNS TABLE (head text, level text, old_works bigint, new_works bigint, added bigint,
                   removed bigint, gained bigint, lost bigint, changed bigint,
                   entered_by_rule bigint, left_by_rule bigint, old_assessable boolean,
                   new_assessable boolean, note text)
LANGUAGE plpgsql STABLE SECURITY DEFINER SET search_path = pg_catalog, pg_temp
    SET plan_cache_mode = force_custom_plan SET jit = off AS $$
#variable_conflict use_column
DECLARE
    old_id smallint;
    new_id smallint;
    counts bigint[];
BEGIN
    PERFORM metacan_store.check_caller('metacan.compare_releases');
    old_id := metacan_store.loaded_release(old);
    new_id := metacan_store.loaded_release(new);
    counts := (SELECT metacan_internal.count_changes(before, after)
               FROM metacan_store.paired_predictions(old_id, new_id));

    RETURN QUERY
    WITH changes AS (
        SELECT c.*,
               metacan_store.can_label(o, level) AS old_assessable,
               metacan_store.can_label(n, level) AS new_assessable,
               metacan_store.rule_difference(o, n, level) AS note
        FROM metacan_internal.change_rows(counts) WITH ORDINALITY AS c
        LEFT JOIN metacan.releases AS o ON o.model_version = old AND o.head = c.head
        LEFT JOIN metacan.releases AS n ON n.model_version = new AND n.head = c.head)
    SELECT head, level,
           -- A label that cannot exist is NULL, never 0.
           nullif(kept + changed + removed + lost + left_by_rule,
                  CASE WHEN NOT old_assessable THEN 0 END),
           nullif(kept + changed + added + gained + entered_by_rule,
                  CASE WHEN NOT new_assessable THEN 0 END),
           added, removed, gained, lost, changed, entered_by_rule, left_by_rule,
           old_assessable, new_assessable, note
    FROM changes ORDER BY ordinality;
END
$$;
COMMENT ON FUNCTION metacan.compare_releases IS
    'by head and level, how many works hold a label in each of two releases, and why that differs';

CREATE OR REPLACE FUNCTION metacan.release_changes(old text, new text, only_head text DEFAULT NULL)
    RETURNS TABLE (work_id text, head text, level text, change text, old_label text, new_label text,
                   title text, year integer, field text)
LANGUAGE plpgsql STABLE SECURITY DEFINER SET search_path = pg_catalog, pg_temp
    SET plan_cache_mode = force_custom_plan SET jit = off AS $$
DECLARE
    old_id smallint;
    new_id smallint;
    head_number integer;
BEGIN
    PERFORM metacan_store.check_caller('metacan.release_changes');
    old_id := metacan_store.loaded_release(old);
    new_id := metacan_store.loaded_release(new);
    head_number := metacan_internal.head_named(only_head);

    RETURN QUERY
    SELECT p.work_id, c.*, w.title, w.year, w.field
    FROM metacan_store.paired_predictions(old_id, new_id) AS p
    CROSS JOIN metacan_internal.label_changes(p.before, p.after, head_number) AS c
    JOIN metacan_store.works AS w ON w.work_id = p.work_id COLLATE "C";
END
$$;
COMMENT ON FUNCTION metacan.release_changes IS
    'the works behind the counts of compare_releases(), on all heads or on one';

CALL metacan_store.allow('reader', 'EXECUTE', 'ROUTINE',
                         'metacan.compare_releases', 'metacan.release_changes');
