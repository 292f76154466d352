-- Building an index costs a fraction of adding its entries one by one.  So before a large load into an
-- almost empty table, metacan-load drops the store's own secondary indexes, and at its end builds them.
--
-- To drop them in the load's transaction would block readers until it ends.  So they go in a short one
-- of their own, and a load that fails leaves a table of a few rows without them, until the next load,
-- ingest() or setup() builds them.  Meanwhile the view deferred_indexes has their definitions.  It is a
-- view so that every dump that lacks the indexes has it, even one of the schema alone.

-- Drops the indexes of each table that has at most so many rows, unless someone is using that table.
CREATE OR REPLACE FUNCTION metacan_store.defer_indexes(most_rows bigint) RETURNS void
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    -- A scan of so few rows is quick enough for any reader.
    few_rows CONSTANT bigint := least(most_rows, 10000);
    -- The store's own indexes are those that a script of setup() names right after CREATE INDEX.
    own_names CONSTANT text[] := ARRAY(
        SELECT words[1] FROM metacan_internal.store_scripts(),
                             regexp_matches(script, 'CREATE INDEX\s+(?:IF NOT EXISTS\s+)?(\w+)', 'g') AS words);
    deferred jsonb := '[]';
    target regclass;
    is_small boolean;
    own_index regclass;
BEGIN
    PERFORM metacan_store.take_turn(alone => true);
    IF to_regclass('metacan_store.deferred_indexes') IS NOT NULL THEN
        deferred := (SELECT jsonb_agg(d) FROM metacan_store.deferred_indexes AS d);
    END IF;

    FOREACH target IN ARRAY '{metacan_store.works, metacan_store.predictions}'::regclass[] LOOP
        EXECUTE format('SELECT NOT EXISTS (SELECT FROM %s OFFSET $1)', target) INTO is_small USING few_rows;
        CONTINUE WHEN NOT is_small;
        BEGIN
            EXECUTE format('LOCK TABLE %s NOWAIT', target);
        EXCEPTION WHEN lock_not_available THEN
            CONTINUE;
        END;

        -- An index stays if someone has set anything on it that its definition does not show.
        FOR own_index IN
            SELECT oid FROM pg_index JOIN pg_class ON oid = indexrelid
            WHERE indrelid = target AND relname = ANY (own_names) AND reltablespace = 0
              AND NOT indisclustered AND obj_description(oid, 'pg_class') IS NULL
              AND NOT EXISTS (SELECT FROM pg_attribute WHERE attrelid = indexrelid AND attstattarget >= 0)
            ORDER BY oid
        LOOP
            deferred := deferred || jsonb_build_object('table_name', target::text, 'index_name', own_index::text,
                                                       'definition', pg_get_indexdef(own_index));
            EXECUTE format('DROP INDEX %s', own_index);
        END LOOP;
    END LOOP;

    IF deferred <> '[]' THEN
        EXECUTE format('CREATE OR REPLACE VIEW metacan_store.deferred_indexes AS SELECT * '
                       'FROM jsonb_to_recordset(%L) AS d (table_name text, index_name text, definition text)',
                       deferred);
    END IF;
END
$$;

-- Builds the deferred indexes, which blocks no reader, and returns their tables.  It leaves them to a
-- later writer if it cannot have the store alone at once, or if the caller's own query reads a table.
CREATE OR REPLACE FUNCTION metacan_store.rebuild_indexes() RETURNS regclass[]
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp SET default_tablespace = '' AS $$
DECLARE
    tables regclass[] := '{}';
    together text[] := '{}';
    deferred record;
BEGIN
    IF to_regclass('metacan_store.deferred_indexes') IS NULL THEN
        RETURN tables;
    END IF;
    BEGIN
        LOCK TABLE metacan_store.writes IN EXCLUSIVE MODE NOWAIT;
    EXCEPTION WHEN lock_not_available THEN
        RETURN tables;
    END;

    BEGIN
        FOR deferred IN TABLE metacan_store.deferred_indexes LOOP
            CONTINUE WHEN to_regclass(deferred.index_name) IS NOT NULL;
            tables := tables || deferred.table_name::regclass;

            -- An event trigger must see the command, and so must Citus, whose tables are empty here.
            IF pg_relation_size(deferred.table_name) = 0 OR EXISTS (SELECT FROM pg_event_trigger) THEN
                EXECUTE deferred.definition;
            ELSE
                together := together || deferred.definition;
            END IF;
        END LOOP;
        PERFORM metacan_internal.create_indexes(together);
        DROP VIEW metacan_store.deferred_indexes;
    EXCEPTION WHEN object_in_use THEN
        RETURN '{}';
    END;
    RETURN tables;
END
$$;

SELECT metacan_store.rebuild_indexes();

CALL metacan_store.allow('loader', 'EXECUTE', 'ROUTINE', 'metacan_store.defer_indexes');
