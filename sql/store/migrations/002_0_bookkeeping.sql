-- The store's lock, and the end of seeded rows, which a restore in parts would lose or repeat.

-- Every change under version 1 left a row in one of these two.
SELECT metacan_internal.check_snapshot('metacan_store.changes'),
       metacan_internal.check_snapshot('metacan_store.summaries');

-- Writers lock this table, and each leaves a row until a later one clears it.
CREATE TABLE metacan_store.writes (transaction_id xid8 PRIMARY KEY);

-- The version becomes a view, and the code says what each summary is computed from.
SELECT metacan_internal.retire('version', 'cell_tallies', 'head_tallies', 'name_tallies', 'top_lists');
DO $$
BEGIN
    IF to_regclass('metacan_store.staleness') IS NOT NULL THEN
        CREATE OR REPLACE VIEW metacan_store.staleness AS SELECT true AS is_stale;
        PERFORM metacan_internal.retire('staleness');
    END IF;
END
$$;
ALTER TABLE metacan_store.summaries DROP source;
