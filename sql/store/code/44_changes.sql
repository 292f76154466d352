-- Triggers note which works change, whoever changes them: a load, a direct command, or a subscription.

-- Amending this share of the works takes about as long as building all anew, and a scan pays for their dead rows.
CREATE OR REPLACE FUNCTION metacan_store.most_amended() RETURNS float8 LANGUAGE sql IMMUTABLE AS $$
    SELECT 0.2::float8;
$$;

-- Each transaction leaves notes of its own, so a refresh that cannot see its changes cannot clear them either.
CREATE OR REPLACE FUNCTION metacan_store.note_changed_work() RETURNS trigger
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    IF TG_OP = 'TRUNCATE' OR metacan_internal.changed_much() THEN
        INSERT INTO metacan_store.changes VALUES (pg_current_xact_id()) ON CONFLICT DO NOTHING;
        RETURN NULL;
    END IF;
    INSERT INTO metacan_store.changed_works VALUES (coalesce(NEW.work_id, OLD.work_id));
    IF NEW.work_id <> OLD.work_id THEN
        INSERT INTO metacan_store.changed_works VALUES (OLD.work_id);
    END IF;
    RETURN NULL;
END
$$;

-- A subscription fires only row triggers, and only those that are always enabled.  The condition is tested
-- before a row's trigger is queued, so a large load pays for little else.
DO $do$
DECLARE
    source text;
BEGIN
    FOREACH source IN ARRAY '{metacan_store.works, metacan_store.predictions}'::text[] LOOP
        EXECUTE format($$
            CREATE OR REPLACE TRIGGER note_change AFTER INSERT OR UPDATE OR DELETE ON %1$s FOR EACH ROW
                WHEN (metacan_internal.count_change('metacan_store.works', %2$L))
                EXECUTE FUNCTION metacan_store.note_changed_work();
            CREATE OR REPLACE TRIGGER note_truncation AFTER TRUNCATE ON %1$s
                EXECUTE FUNCTION metacan_store.note_changed_work();
            ALTER TABLE %1$s ENABLE ALWAYS TRIGGER note_change, ENABLE ALWAYS TRIGGER note_truncation
        $$, source, metacan_store.most_amended());
    END LOOP;
END
$do$;
