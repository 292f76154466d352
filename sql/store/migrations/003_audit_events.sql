-- An entry becomes an event, which names the events that it replaces or withdraws.

SELECT metacan_internal.retire('audit_standings', 'audit_outcomes', 'add_audit_entry', 'standing_entry',
                               'form_works', 'form_wording', 'audit_form', 'read_saved_file', 'import_answer',
                               'import_file');

ALTER TABLE metacan_store.audit_entries
    ADD event_id text COLLATE "C" NOT NULL DEFAULT gen_random_uuid(),
    ADD replaces text[] NOT NULL DEFAULT '{}',
    ADD withdraws text[] NOT NULL DEFAULT '{}';

-- In version 2 the last entry stood, so each replaces those before it, or withdraws them if it has no verdict.
-- Its id is the one that the same answer gets when it comes again in a saved file of format 1.  It also held
-- its coder's whole note, so the lack of one erased any earlier note.
WITH timed AS (
    SELECT e.*, format('v1-%s-%s', floor(extract(epoch FROM coalesce(e.decided_at, e.recorded_at)) * 1000),
                       coalesce(e.verdict, 'none')) AS usual_id
    FROM metacan_store.audit_entries AS e
), named AS (
    SELECT t.*, t.usual_id || CASE WHEN row_number() OVER alike > 1 THEN '-' || t.entry ELSE '' END AS id
    FROM timed AS t
    WINDOW alike AS (PARTITION BY t.audit_id, t.work_id, t.coder, t.is_adjudication, t.usual_id ORDER BY t.entry)
), linked AS (
    SELECT n.audit_id, n.work_id, n.entry, n.id, coalesce(array_agg(n.id) OVER before, '{}') AS earlier,
           coalesce(array_agg(n.id) FILTER (WHERE n.verdict IS NOT NULL) OVER before, '{}') AS earlier_verdicts,
           count(n.note) OVER (PARTITION BY n.audit_id, n.work_id, n.coder, n.is_adjudication ORDER BY n.entry) AS notes
    FROM named AS n
    WINDOW before AS (PARTITION BY n.audit_id, n.work_id, CASE WHEN NOT n.is_adjudication THEN n.coder END
                      ORDER BY n.entry ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING))
UPDATE metacan_store.audit_entries AS e
SET event_id = l.id, replaces = l.earlier,
    withdraws = CASE WHEN e.verdict IS NULL THEN l.earlier_verdicts ELSE '{}' END,
    note = CASE WHEN l.notes > 0 THEN coalesce(e.note, '') END
FROM linked AS l
WHERE (l.audit_id, l.work_id, l.entry) = (e.audit_id, e.work_id, e.entry);

CREATE UNIQUE INDEX audit_entries_events
    ON metacan_store.audit_entries (audit_id, work_id, coder, is_adjudication, event_id);
