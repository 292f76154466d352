-- How writers take turns.  Those that lock the works they touch, in the order of their ids, share the
-- store.  Those that need one state of all the data have it alone.

-- Refuses a store of another version, and keeps setup() away until the transaction ends.
CREATE OR REPLACE FUNCTION metacan_store.check_version() RETURNS void
LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    PERFORM metacan_internal.check_store_version(version) FROM metacan_store.version;
END
$$;

-- Waits for the store's lock.  It is a table's, since any role can take an advisory lock.
--
-- Above READ COMMITTED a transaction cannot see what others commit, before or after its wait.  So there
-- it always has the store alone, and fails unless its snapshot already shows every earlier writer.
CREATE OR REPLACE FUNCTION metacan_store.take_turn(alone boolean) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    PERFORM metacan_store.check_version();
    IF alone OR current_setting('transaction_isolation') NOT LIKE 'read %' THEN
        LOCK TABLE metacan_store.writes IN EXCLUSIVE MODE;
    ELSE
        LOCK TABLE metacan_store.writes IN ROW EXCLUSIVE MODE;
    END IF;
    PERFORM metacan_internal.check_snapshot('metacan_store.writes');
END
$$;

-- Takes a turn, and leaves the row by which an older snapshot can tell that it missed a writer.  Only
-- the last writer's row is needed for that, so the earlier ones are cleared, without waiting for any.
CREATE OR REPLACE FUNCTION metacan_store.begin_write(alone boolean) RETURNS void
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    PERFORM metacan_store.check_caller('metacan_store.begin_write');
    PERFORM metacan_store.take_turn(alone);
    INSERT INTO metacan_store.writes VALUES (pg_current_xact_id()) ON CONFLICT DO NOTHING;
    IF FOUND THEN
        DELETE FROM metacan_store.writes
        WHERE transaction_id IN (SELECT transaction_id FROM metacan_store.writes
                                 WHERE transaction_id <> pg_current_xact_id() FOR UPDATE SKIP LOCKED);
    END IF;
END
$$;

-- Loading runs with the loader's own rights, since metacan-load copies straight into the tables.
CALL metacan_store.allow('loader', 'USAGE', 'SCHEMA', 'metacan_store');
CALL metacan_store.allow('loader', 'EXECUTE', 'ROUTINE', 'metacan_store.begin_write');
