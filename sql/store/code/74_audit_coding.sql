-- Coding an audit.  A coder has the queue and record_verdict(), and nothing else.

-- A function rather than a view's own query: the caller's conditions cannot get inside it, and
-- EXPLAIN ANALYZE cannot count the rows of other coders that it passes over.
CREATE OR REPLACE FUNCTION metacan_store.blind_queue()
RETURNS TABLE (audit text, head text, queue_position integer, work_id text,
               title text, venue text, year integer, doi text)
LANGUAGE sql STABLE SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
    SELECT a.audit, a.head, w.queue_position, w.work_id, w.title, w.venue, w.year, w.doi
    FROM metacan_store.audits AS a
    JOIN metacan_store.audit_works AS w USING (audit_id)
    WHERE NOT EXISTS (SELECT FROM metacan_store.audit_entries AS e
                      WHERE e.audit_id = w.audit_id AND e.work_id = w.work_id
                        AND e.recorded_by = metacan_internal.acting_role() AND NOT e.is_adjudication)
    ORDER BY a.audit, w.queue_position;
$$;

CREATE OR REPLACE VIEW metacan.audit_queue AS
SELECT audit, head, queue_position, work_id COLLATE "C" AS work_id, title, venue, year, doi
FROM metacan_store.blind_queue();

CALL metacan_store.publish('metacan.audit_queue',
    'the sampled works on which your role has no verdict yet, without their labels',
    'audit', 'name of the audit',
    'head', 'the question to answer with yes or no',
    'queue_position', 'a random order in which to code, so that a part is a random sample too');

-- Add a verdict or an adjudication, in the name of the acting role, and return it as stored.
CREATE OR REPLACE FUNCTION metacan_store.add_audit_entry(name text, work text, given text, adjudication boolean)
RETURNS text LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    id integer;
    answer text := lower(btrim(given));
BEGIN
    PERFORM metacan_store.check_version();

    -- As a foreign key would, keep the audit from being dropped meanwhile.
    PERFORM FROM metacan_store.audits WHERE audit = name FOR KEY SHARE;
    id := metacan_store.audit_id(name);
    work := coalesce(metacan_internal.normal_work_id(work), work);

    IF NOT EXISTS (SELECT FROM metacan_store.audit_works WHERE audit_id = id AND work_id = work) THEN
        RAISE EXCEPTION 'work "%" is not in audit "%"', work, name
            USING ERRCODE = 'invalid_parameter_value';
    ELSIF (answer IN ('yes', 'no', 'unresolved')) IS NOT TRUE THEN
        RAISE EXCEPTION 'invalid verdict % for work "%"', quote_nullable(given), work
            USING ERRCODE = 'invalid_parameter_value',
                  HINT = 'A verdict is yes, no or unresolved.';
    END IF;
    IF adjudication THEN
        -- An adjudicator may see the labels, and so must not be a work's only judge.
        PERFORM FROM metacan_store.audit_entries WHERE audit_id = id AND work_id = work;
        IF NOT FOUND THEN
            RAISE EXCEPTION 'work "%" has no verdict to adjudicate', work
                USING ERRCODE = 'object_not_in_prerequisite_state',
                      HINT = 'A coder must record one first.';
        END IF;
    END IF;

    INSERT INTO metacan_store.audit_entries (audit_id, work_id, is_adjudication, verdict,
                                             recorded_by, recorded_at)
    VALUES (id, work, adjudication, answer, metacan_internal.acting_role(), clock_timestamp());
    RETURN answer;
END
$$;

CREATE OR REPLACE FUNCTION metacan.record_verdict(audit text, work_id text, verdict text) RETURNS text
LANGUAGE sql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
    SELECT metacan_store.add_audit_entry(audit, work_id, verdict, adjudication => false);
$$;
COMMENT ON FUNCTION metacan.record_verdict IS
    'record yes, no or unresolved for a sampled work, superseding your earlier verdict';

CREATE OR REPLACE FUNCTION metacan.adjudicate(audit text, work_id text, verdict text) RETURNS text
LANGUAGE sql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
    SELECT metacan_store.add_audit_entry(audit, work_id, verdict, adjudication => true);
$$;
COMMENT ON FUNCTION metacan.adjudicate IS
    'settle a coded work as yes, no or unresolved, whatever its coders say';

CALL metacan_store.allow('coder', 'SELECT', 'TABLE', 'metacan.audit_queue');
CALL metacan_store.allow('coder', 'EXECUTE', 'ROUTINE',
                         'metacan_store.blind_queue', 'metacan.record_verdict');
CALL metacan_store.allow('reader', 'EXECUTE', 'ROUTINE', 'metacan_store.blind_queue');
CALL metacan_store.allow('loader', 'EXECUTE', 'ROUTINE', 'metacan.record_verdict', 'metacan.adjudicate');
