-- Triggers note which works change, whoever changes them: a load, a direct command, or a subscription.

-- Amending this share of the works takes about as long as building all anew, and a scan pays for their dead rows.
CREATE OR REPLACE FUNCTION metacan_store.most_amended() RETURNS float8 LANGUAGE sql IMMUTABLE AS $$
    SELECT 0.2::float8;
$$;

-- Each transaction leaves notes of its own, so a refresh that cannot see its changes cannot clear them either.
CREATE OR REPLACE FUNCTION metacan_store.note_changed_work() RETURNS trigger
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    IF TG_TABLE_SCHEMA <> 'metacan_store' THEN
        RAISE EXCEPTION 'permission denied for routine metacan_store.note_changed_work'
            USING ERRCODE = 'insufficient_privilege';
    ELSIF TG_OP = 'TRUNCATE' OR metacan_internal.changed_much() THEN
        INSERT INTO metacan_store.changes VALUES (pg_current_xact_id()) ON CONFLICT DO NOTHING;
    ELSIF TG_TABLE_NAME = 'works' THEN
        INSERT INTO metacan_store.changed_works
        SELECT NEW.work_id WHERE TG_OP <> 'DELETE'
        UNION ALL SELECT OLD.work_id WHERE TG_OP = 'DELETE' OR OLD.work_id <> NEW.work_id;
    ELSE
        INSERT INTO metacan_store.changed_works
        SELECT NEW.work_id, NEW.release_id WHERE TG_OP <> 'DELETE'
        UNION ALL SELECT OLD.work_id, OLD.release_id
        WHERE TG_OP = 'DELETE' OR (OLD.work_id, OLD.release_id) <> (NEW.work_id, NEW.release_id);
    END IF;
    RETURN NULL;
END
$$;

-- A subscription fires only row triggers, and only those that are always enabled.  The condition is tested
-- before a row's trigger is queued, so a large load pays for little else.  An update of a work counts only
-- if it changes a column that the facts or the top lists read.
DO $do$
DECLARE
    shown CONSTANT text[] := '{work_id, title, lang, type, venue, topic, cited_by, is_retracted, has_abstract,
                               ca_aff, ca_fund, ca_venue, about_ca, ca_institutions, funders}';
    source record;
BEGIN
    FOR source IN
        SELECT 'works' AS name,
               format('(%s) AND', string_agg(format('OLD.%1$I IS DISTINCT FROM NEW.%1$I', name), ' OR ')) AS differs
        FROM unnest(shown) AS name
        UNION ALL SELECT 'predictions', ''
    LOOP
        EXECUTE format($$
            CREATE OR REPLACE TRIGGER note_row AFTER INSERT OR DELETE ON metacan_store.%1$I FOR EACH ROW
                WHEN (%2$s) EXECUTE FUNCTION metacan_store.note_changed_work();
            CREATE OR REPLACE TRIGGER note_update AFTER UPDATE ON metacan_store.%1$I FOR EACH ROW
                WHEN (%3$s %2$s) EXECUTE FUNCTION metacan_store.note_changed_work();
            CREATE OR REPLACE TRIGGER note_truncation AFTER TRUNCATE ON metacan_store.%1$I
                EXECUTE FUNCTION metacan_store.note_changed_work();
            ALTER TABLE metacan_store.%1$I ENABLE ALWAYS TRIGGER note_row, ENABLE ALWAYS TRIGGER note_update,
                ENABLE ALWAYS TRIGGER note_truncation
        $$, source.name, format('metacan_internal.count_change(%L, %L)', 'metacan_store.works', metacan_store.most_amended()),
            source.differs);
    END LOOP;
END
$do$;

-- The triggers above that may have missed a change.  Whoever turns a table's triggers off and on again, as
-- pg_restore --disable-triggers does, leaves them enabled only for local writers.
CREATE OR REPLACE VIEW metacan_store.lapsed_triggers AS
SELECT tgrelid::regclass AS source, tgname AS name
FROM pg_trigger
WHERE tgrelid IN ('metacan_store.works'::regclass, 'metacan_store.predictions'::regclass)
  AND tgfoid = 'metacan_store.note_changed_work'::regproc AND tgenabled <> 'A';

-- Whether a note bears on the current release is decided when it is read.  The trigger could not know what
-- other transactions are about to commit.  The OFFSET keeps the planner from hashing all the predictions.
CREATE OR REPLACE VIEW metacan_store.notes AS
SELECT work_id,
       CASE WHEN release_id IS NULL
            THEN EXISTS (SELECT FROM metacan_store.current_predictions AS p WHERE p.work_id = note.work_id OFFSET 0)
            ELSE release_id IN (SELECT release_id FROM metacan_store.releases WHERE is_current) END AS matters
FROM metacan_store.changed_works AS note;
