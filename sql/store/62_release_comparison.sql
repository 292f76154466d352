-- Two loaded releases side by side.  src/core/prediction/changes.c tells a changed label from a changed rule.

-- Each work that either release has.  It is inlined.
CREATE FUNCTION metacan_store.paired_predictions(old_id smallint, new_id smallint)
    RETURNS TABLE (work_id text, before metacan.prediction, after metacan.prediction)
LANGUAGE sql STABLE PARALLEL SAFE
BEGIN ATOMIC
    SELECT work_id, o.prediction, n.prediction
    FROM (SELECT * FROM metacan_store.predictions WHERE release_id = old_id) AS o
    FULL JOIN (SELECT * FROM metacan_store.predictions WHERE release_id = new_id) AS n
        USING (work_id);
END;

-- Whether a release can give a label at a level; NULL if its policy is unknown.
CREATE FUNCTION metacan_store.can_label(policy metacan.releases, level text) RETURNS boolean
    LANGUAGE sql IMMUTABLE PARALLEL SAFE
    RETURN (policy).assessable OR level = 'candidate' AND (policy).rule = 'hybrid';

-- How two policies differ on a head, in words; NULL if they do not.
CREATE FUNCTION metacan_store.rule_difference(o metacan.releases, n metacan.releases, level text)
    RETURNS text LANGUAGE sql STABLE PARALLEL SAFE
RETURN CASE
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

CREATE FUNCTION metacan.compare_releases(old text, new text)
    RETURNS TABLE (head text, level text, old_works bigint, new_works bigint, added bigint,
                   removed bigint, gained bigint, lost bigint, changed bigint,
                   entered_by_rule bigint, left_by_rule bigint, old_assessable boolean,
                   new_assessable boolean, note text)
LANGUAGE plpgsql STABLE SECURITY DEFINER SET search_path = pg_catalog, pg_temp
    SET plan_cache_mode = force_custom_plan SET jit = off AS $$
#variable_conflict use_column
DECLARE
    old_id CONSTANT smallint := metacan_store.loaded_release(old);
    new_id CONSTANT smallint := metacan_store.loaded_release(new);
    counts CONSTANT bigint[] := (SELECT metacan_internal.count_changes(before, after)
                                 FROM metacan_store.paired_predictions(old_id, new_id));
BEGIN
    RETURN QUERY
    WITH changes AS (
        SELECT heads.head, level, h, l,
               counts[h][l][1] AS added, counts[h][l][2] AS removed, counts[h][l][3] AS gained,
               counts[h][l][4] AS lost, counts[h][l][5] AS changed,
               counts[h][l][6] AS entered_by_rule, counts[h][l][7] AS left_by_rule,
               counts[h][l][8] AS kept,
               metacan_store.can_label(o, level) AS old_assessable,
               metacan_store.can_label(n, level) AS new_assessable,
               metacan_store.rule_difference(o, n, level) AS note
        FROM (SELECT DISTINCT head, head_number AS h FROM metacan_internal.vocabulary()) AS heads
        CROSS JOIN (VALUES (1, 'candidate'), (2, 'consensus')) AS levels (l, level)
        LEFT JOIN metacan.releases AS o ON o.model_version = old AND o.head = heads.head
        LEFT JOIN metacan.releases AS n ON n.model_version = new AND n.head = heads.head)
    SELECT head, level,
           -- A label that cannot exist is NULL, never 0.
           nullif(kept + changed + removed + lost + left_by_rule,
                  CASE WHEN NOT old_assessable THEN 0 END),
           nullif(kept + changed + added + gained + entered_by_rule,
                  CASE WHEN NOT new_assessable THEN 0 END),
           added, removed, gained, lost, changed, entered_by_rule, left_by_rule,
           old_assessable, new_assessable, note
    FROM changes ORDER BY h, l;
END
$$;
COMMENT ON FUNCTION metacan.compare_releases IS
    'by head and level, how many works hold a label in each of two releases, and why that differs';

CREATE FUNCTION metacan.release_changes(old text, new text, only_head text DEFAULT NULL)
    RETURNS TABLE (work_id text, head text, level text, change text, old_label text, new_label text,
                   title text, year integer, field text)
LANGUAGE plpgsql STABLE SECURITY DEFINER SET search_path = pg_catalog, pg_temp
    SET plan_cache_mode = force_custom_plan SET jit = off AS $$
DECLARE
    old_id CONSTANT smallint := metacan_store.loaded_release(old);
    new_id CONSTANT smallint := metacan_store.loaded_release(new);
    head_number CONSTANT integer := metacan_internal.head_named(only_head);
BEGIN
    RETURN QUERY
    SELECT p.work_id, c.*, w.title, w.year, w.field
    FROM metacan_store.paired_predictions(old_id, new_id) AS p
    CROSS JOIN metacan_internal.label_changes(p.before, p.after, head_number) AS c
    JOIN metacan_store.works AS w ON w.work_id = p.work_id COLLATE "C";
END
$$;
COMMENT ON FUNCTION metacan.release_changes IS
    'the works behind the counts of compare_releases(), on all heads or on one';

INSERT INTO metacan_store.access_rules VALUES
    ('reader', 'EXECUTE', 'ROUTINE', 'metacan.compare_releases'),
    ('reader', 'EXECUTE', 'ROUTINE', 'metacan.release_changes');
