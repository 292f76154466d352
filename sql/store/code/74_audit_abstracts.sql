-- An audit's copy of a work gains an abstract whenever the store gets one.  From then on it never changes, since a
-- coder may have read it.

-- Gives the store's abstracts of these works, or of all if that is NULL, to the copies that lack one.  Whatever
-- writes works calls this; a trigger would keep their table from being sharded.
--
-- It waits for no lock, so that a load cannot deadlock with a new wave.  A copy that is passed over, or that was
-- drawn during the load, gets its abstract when a form or a sheet is written.
CREATE OR REPLACE FUNCTION metacan_store.gain_abstracts(work_ids text[]) RETURNS void
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp SET jit = off AS $$
DECLARE
    wanted text[];
    abstracts jsonb;
    copies text;
BEGIN
    PERFORM metacan_store.check_caller('metacan_store.gain_abstracts');
    IF work_ids IS NULL THEN
        wanted := ARRAY(SELECT DISTINCT work_id FROM metacan_store.copies_without_abstract);
    ELSE
        wanted := ARRAY(SELECT DISTINCT work_id FROM metacan_store.copies_without_abstract
                        WHERE work_id = ANY (work_ids));
    END IF;
    IF wanted = '{}' THEN
        RETURN;
    END IF;

    -- Batches keep the object within jsonb's limit.  With nothing to give, nothing is written, as a standby needs.
    FOR batch IN 1 .. cardinality(wanted) BY 1000 LOOP
        SELECT jsonb_object_agg(w.work_id, w.abstract) INTO abstracts
        FROM metacan.works AS w WHERE w.work_id = ANY (wanted[batch:batch + 999]) AND w.abstract IS NOT NULL;
        CONTINUE WHEN abstracts IS NULL;
        FOREACH copies IN ARRAY '{audit_reserve, audit_works}'::text[] LOOP
            EXECUTE format('UPDATE metacan_store.%1$I SET abstract = $1 ->> work_id '
                           'WHERE ctid = ANY (ARRAY(SELECT ctid FROM metacan_store.%1$I '
                           'WHERE abstract IS NULL AND work_id = ANY ($2) FOR NO KEY UPDATE SKIP LOCKED))', copies)
            USING abstracts, ARRAY(SELECT jsonb_object_keys(abstracts));
        END LOOP;
    END LOOP;
END
$$;

CREATE OR REPLACE VIEW metacan_store.copies_without_abstract AS
SELECT audit_id, work_id, doi, has_abstract, true AS is_sampled FROM metacan_store.audit_works WHERE abstract IS NULL
UNION ALL
SELECT audit_id, work_id, doi, has_abstract, false FROM metacan_store.audit_reserve WHERE abstract IS NULL;

CREATE OR REPLACE VIEW metacan.missing_abstracts AS
SELECT a.audit, c.work_id, c.doi, c.is_sampled, c.has_abstract
FROM metacan_store.audits AS a
JOIN metacan_store.copies_without_abstract AS c USING (audit_id);

CALL metacan_store.publish('metacan.missing_abstracts',
    'the works of each audit whose abstract has not been loaded, so that coders would see only a title',
    'audit', 'name of the audit',
    'is_sampled', 'false for a work that is held in reserve for a later wave',
    'has_abstract', 'whether the frame said, at the draw, that the work has one');

CALL metacan_store.allow('loader', 'EXECUTE', 'ROUTINE', 'metacan_store.gain_abstracts');
