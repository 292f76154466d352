-- The lists behind top_disagreements.  A work's rank is not stored, since a newcomer would move all below it.

CREATE TABLE IF NOT EXISTS metacan_store.top_works (
    scope text,
    list text, -- a head, a field, or ''
    work_id text COLLATE "C",
    title text,
    year integer,
    field text,
    conflicts smallint,
    conflict_score real,
    prediction metacan.prediction,
    PRIMARY KEY (scope, list, work_id)
);

-- Chooses anew the works of each list that the last change of the facts can have touched: one that is short,
-- or whose lowest score an added or removed row reaches.  The works with these ids, or with NULL all works,
-- are read again.
--
-- The facts choose the works, and the tables give what the facts lack.  LIMIT 1 has each work looked up, where
-- a join would read both tables whole.  Titles are cut far above any real length.
CREATE OR REPLACE FUNCTION metacan_store.update_top_lists(work_ids text[]) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp SET plan_cache_mode = force_custom_plan AS $$
DECLARE
    length CONSTANT integer := 1000;
    release CONSTANT smallint := (SELECT release_id FROM metacan_store.releases WHERE is_current);
    due record;
    chosen text[];
BEGIN
    DELETE FROM metacan_store.top_works WHERE work_ids IS NULL OR work_id = ANY (work_ids);
    FOR due IN
        SELECT scope, list, members
        FROM (SELECT scope, list, max(highest) AS highest, bool_or(lacks_score) AS lacks_score
              FROM (SELECT field, top_head, max(conflict_score) AS highest,
                           count(conflict_score) < count(*) AS lacks_score
                    FROM metacan_store.changes_by_work WHERE conflicts > 0 OR top_head IS NOT NULL
                    GROUP BY field, top_head) AS changed,
                   LATERAL (VALUES ('field', field), ('head', top_head), ('overall', '')) AS lists (scope, list)
              WHERE list IS NOT NULL GROUP BY scope, list) AS touched,
             LATERAL (SELECT array_agg(work_id) AS members, count(*) AS works, min(conflict_score) AS lowest
                      FROM metacan_store.top_works AS t WHERE (t.scope, t.list) = (touched.scope, touched.list)) AS held
        WHERE (works = length AND highest < lowest AND NOT lacks_score) IS NOT TRUE
    LOOP
        chosen := ARRAY(SELECT work_id FROM metacan.work_facts
                        WHERE CASE due.scope WHEN 'field' THEN field = due.list AND conflicts > 0
                                             WHEN 'head' THEN top_head = due.list ELSE top_head IS NOT NULL END
                        ORDER BY conflict_score DESC, work_id LIMIT length);
        DELETE FROM metacan_store.top_works WHERE scope = due.scope AND list = due.list AND work_id <> ALL (chosen);
        INSERT INTO metacan_store.top_works
        SELECT due.scope, due.list, details.*
        FROM (SELECT unnest(chosen) EXCEPT SELECT unnest(due.members)) AS newcomers (id),
             LATERAL (SELECT work_id, left(w.title, 100000), p.year, p.field, p.conflicts, p.conflict_score, p.prediction
                      FROM metacan_store.predictions AS p LEFT JOIN metacan_store.works AS w USING (work_id)
                      WHERE work_id = id AND p.release_id = release LIMIT 1) AS details;
    END LOOP;
END
$$;
