-- The secondary indexes of the works and the predictions.
--
-- Building an index costs a fraction of adding its entries one by one.  So before a large load into an
-- almost empty table, metacan-load drops them, and has them built when the load has ended, well or not.
-- src/client/load/indexes.c says how.

-- Each definition is spelt as pg_get_indexdef() spells it.  The longest builds come first, so that two
-- builders finish together.  To change an index, drop it in a migration: setup() builds what is missing.
CREATE OR REPLACE VIEW metacan_store.indexes AS
SELECT ordinal, name, 'metacan_store.' || table_name AS on_table,
       format('CREATE INDEX %s ON metacan_store.%s USING %s', name, table_name, keys) AS definition
FROM (VALUES
    (1, 'works_keywords_words', 'works', 'gin (metacan.search_words(keywords))'),
    (2, 'works_title_words', 'works', 'gin (metacan.search_words(title))'),
    (3, 'works_authors_words', 'works', 'gin (metacan.search_words(metacan_internal.byline(authors)))'),
    (4, 'predictions_labels', 'predictions', 'gin (prediction)'),
    (5, 'works_doi', 'works', 'hash (doi)'),
    (6, 'predictions_ranking_within', 'predictions',
     'btree (release_id, year, field, conflict_score DESC, work_id) WHERE metacan_internal.is_ranked(conflicts)'),
    (7, 'predictions_ranking', 'predictions',
     'btree (release_id, conflict_score DESC, work_id) WHERE metacan_internal.is_ranked(conflicts)'),
    (8, 'predictions_disagreement', 'predictions',
     $$btree (release_id, metacan_internal.real_field(prediction, 'teacher_disagreement_score'::text))$$),
    (9, 'predictions_uncertainty', 'predictions',
     $$btree (release_id, metacan_internal.real_field(prediction, 'threshold_uncertainty_score'::text))$$),
    (10, 'predictions_contradictory', 'predictions', 'btree (release_id, work_id) WHERE is_contradictory')
) AS listed (ordinal, name, table_name, keys);

CREATE OR REPLACE VIEW metacan_store.missing_indexes AS
SELECT * FROM metacan_store.indexes
WHERE NOT EXISTS (SELECT FROM pg_class JOIN pg_namespace AS n ON n.oid = relnamespace
                  WHERE nspname = 'metacan_store' AND relname = name::name);

-- Drops the indexes of each table that has at most so many rows, unless someone is using that table.
-- Returns how many indexes are missing then.
CREATE OR REPLACE FUNCTION metacan_store.defer_indexes(most_rows bigint) RETURNS bigint
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    -- A scan of so few rows is quick enough for any reader.
    few_rows CONSTANT bigint := least(most_rows, 10000);
    target regclass;
    is_small boolean;
    own_index regclass;
BEGIN
    PERFORM metacan_store.check_caller('metacan_store.defer_indexes');
    PERFORM metacan_store.take_turn(alone => true);
    FOR target IN SELECT DISTINCT on_table FROM metacan_store.indexes LOOP
        EXECUTE format('SELECT NOT EXISTS (SELECT FROM %s OFFSET $1)', target) INTO is_small USING few_rows;
        CONTINUE WHEN NOT is_small;

        -- An index stays if someone has set anything on it that building it again would lose.  The table is
        -- locked only for one that goes: where none does, the load goes on in this transaction.
        BEGIN
            FOR own_index IN
                SELECT oid FROM pg_index JOIN pg_class ON oid = indexrelid
                WHERE indrelid = target AND pg_get_indexdef(oid) IN (SELECT definition FROM metacan_store.indexes)
                  AND reltablespace = 0 AND NOT indisclustered AND obj_description(oid, 'pg_class') IS NULL
                  AND NOT EXISTS (SELECT FROM pg_attribute WHERE attrelid = indexrelid AND attstattarget >= 0)
            LOOP
                EXECUTE format('LOCK TABLE %s NOWAIT', target);
                EXECUTE format('DROP INDEX %s', own_index);
            END LOOP;
        EXCEPTION WHEN lock_not_available THEN
            CONTINUE;
        END;
    END LOOP;
    RETURN (SELECT count(*) FROM metacan_store.missing_indexes);
END
$$;

-- Builds what is missing, which blocks no reader.  The caller must keep the writers away.  Sessions that
-- run this side by side divide the indexes among them, each passing over those that another has claimed.
CREATE OR REPLACE FUNCTION metacan_store.build_missing_indexes(side_by_side boolean DEFAULT false)
RETURNS void LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp SET default_tablespace = '' AS $$
DECLARE
    claims CONSTANT integer := 'metacan_store.indexes'::regclass::oid;
    listed record;
BEGIN
    FOR listed IN SELECT * FROM metacan_store.missing_indexes ORDER BY ordinal LOOP
        IF side_by_side THEN
            CONTINUE WHEN NOT pg_try_advisory_xact_lock(claims, listed.ordinal);
            CONTINUE WHEN listed.name NOT IN (SELECT name FROM metacan_store.missing_indexes);
        END IF;
        EXECUTE listed.definition;
    END LOOP;
END
$$;

-- Each session of a load calls this side by side, and then alone, for whatever was claimed and not built.
CREATE OR REPLACE FUNCTION metacan_store.index_after_load(side_by_side boolean) RETURNS void
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    PERFORM metacan_store.check_caller('metacan_store.index_after_load');
    IF NOT EXISTS (SELECT FROM metacan_store.missing_indexes) THEN
        RETURN;
    ELSIF side_by_side THEN
        PERFORM metacan_store.check_version();
        LOCK TABLE metacan_store.writes IN SHARE MODE;
        PERFORM set_config('maintenance_work_mem', greatest(setting::bigint / 2, min_val::bigint)::text, true)
        FROM pg_settings WHERE name = 'maintenance_work_mem';
    ELSE
        PERFORM metacan_store.take_turn(alone => true);
    END IF;
    PERFORM metacan_store.build_missing_indexes(side_by_side);
END
$$;

-- Only a crash of the server, or a dump taken during a first load, leaves indexes missing.  A writer then
-- builds them, unless it cannot have the store alone at once, or its own query reads one of the tables.
CREATE OR REPLACE FUNCTION metacan_store.rebuild_indexes() RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    IF EXISTS (SELECT FROM metacan_store.missing_indexes) THEN
        BEGIN
            LOCK TABLE metacan_store.writes IN EXCLUSIVE MODE NOWAIT;
            PERFORM metacan_store.build_missing_indexes();
        EXCEPTION WHEN lock_not_available OR object_in_use THEN
            NULL;
        END;
    END IF;
END
$$;

CALL metacan_store.allow('loader', 'EXECUTE', 'ROUTINE',
                         'metacan_store.defer_indexes', 'metacan_store.index_after_load');
