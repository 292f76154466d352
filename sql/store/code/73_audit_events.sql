-- What stands, given the answers of an audit.
--
-- Each row of audit_entries is an event, which is never edited.  It may give a verdict, write a note (an empty
-- one erases), or withdraw verdicts.  It names, by their ids, the events on its work that its coder knew of and
-- meant to replace.  What stands is a function of the set of events, and not of the order in which they came:
--
--   1. A verdict that is withdrawn counts as never given, so it replaces nothing either.
--   2. Of the others, those that no other replaces are "open".
--   3. Usually one is open, and stands.  Several were given in ignorance of each other, as on two devices.  Only
--      then do the clocks decide, and after them the ids.
--
-- Notes follow rules 2 and 3 among themselves.  The form applies the same rules in the browser.  An adjudicator may
-- see the labels, and so must not be a work's only judge: no ruling stands until some coder has given it a verdict.
--
-- These views gather each work's ids with window functions.  Subqueries would read better, but their cost would
-- depend on the statistics of a table that can grow a hundredfold in one import.

-- Every event, with its time to the millisecond, which is all that a browser can count.
CREATE OR REPLACE VIEW metacan_store.audit_events AS
SELECT e.*, date_trunc('milliseconds', coalesce(e.decided_at, e.recorded_at), 'UTC') AS given_at
FROM metacan_store.audit_entries AS e;

-- Each coder has one standing event on a work, and the adjudicators have one between them.  It has a verdict
-- unless every verdict was withdrawn, or there are only notes.
CREATE OR REPLACE VIEW metacan_store.audit_standings AS
SELECT e.*,
       row_number() OVER (PARTITION BY e.audit_id, e.work_id, e.judge
                          ORDER BY e.is_open DESC, e.is_live DESC, e.verdict IS NULL DESC, e.given_at DESC,
                                   e.event_id DESC, e.coder COLLATE "C") = 1
           AND (e.verdict IS NULL
                OR e.is_live AND bool_or(NOT e.is_adjudication AND e.verdict IS NOT NULL)
                                     OVER (PARTITION BY e.audit_id, e.work_id)) AS stands
FROM (SELECT e.*,
             e.is_live AND (jsonb_agg(e.replaces) FILTER (WHERE e.is_live AND e.replaces <> '{}') OVER judged
                            @> to_jsonb(ARRAY[[e.event_id]])) IS NOT TRUE AS is_open
      FROM (SELECT e.*,
                   e.verdict IS NOT NULL AND (jsonb_agg(e.withdraws) FILTER (WHERE e.withdraws <> '{}') OVER judged
                                              @> to_jsonb(ARRAY[[e.event_id]])) IS NOT TRUE AS is_live
            FROM (SELECT e.*, CASE WHEN NOT e.is_adjudication THEN e.coder END AS judge
                  FROM metacan_store.audit_events AS e) AS e
            WINDOW judged AS (PARTITION BY e.audit_id, e.work_id, e.judge)) AS e
      WINDOW judged AS (PARTITION BY e.audit_id, e.work_id, e.judge)) AS e;

-- Each coder, and each adjudicator, has one standing note on a work.
CREATE OR REPLACE VIEW metacan_store.audit_notes AS
SELECT e.audit_id, e.work_id, e.coder, e.is_adjudication, e.entry, nullif(e.note, '') AS note,
       row_number() OVER (PARTITION BY e.audit_id, e.work_id, e.coder, e.is_adjudication
                          ORDER BY e.is_open DESC, e.given_at DESC, e.event_id DESC) = 1 AS stands
FROM (SELECT e.*,
             (jsonb_agg(e.replaces) OVER (PARTITION BY e.audit_id, e.work_id, e.coder, e.is_adjudication)
              @> to_jsonb(ARRAY[[e.event_id]])) IS NOT TRUE AS is_open
      FROM metacan_store.audit_events AS e
      WHERE e.note IS NOT NULL) AS e;

-- The verdict and the note that stand for one coder or adjudicator on a work.  There is always one row.
CREATE OR REPLACE FUNCTION metacan_store.standing_answer(id integer, work text, coder_name text,
                                                         adjudication boolean, OUT verdict text, OUT note text)
LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp
    SET enable_seqscan = off SET jit = off AS $$
BEGIN
    -- The conditions on the coder stay outside, so that the only way in is by the work.
    SELECT min(e.verdict) FILTER (WHERE e.coder = coder_name AND e.is_adjudication = adjudication) INTO verdict
    FROM metacan_store.audit_standings AS e WHERE e.audit_id = id AND e.work_id = work COLLATE "C" AND e.stands;
    SELECT min(n.note) FILTER (WHERE n.coder = coder_name AND n.is_adjudication = adjudication) INTO note
    FROM metacan_store.audit_notes AS n WHERE n.audit_id = id AND n.work_id = work COLLATE "C" AND n.stands;
END
$$;

-- A time as a browser writes it.
CREATE OR REPLACE FUNCTION metacan_store.iso_time(moment timestamptz) RETURNS text
LANGUAGE sql STABLE AS $$
    SELECT pg_catalog.to_char(moment AT TIME ZONE 'UTC', 'YYYY-MM-DD"T"HH24:MI:SS.MS"Z"');
$$;
