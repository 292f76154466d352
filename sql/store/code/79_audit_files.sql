-- Reading the files that forms save.
--
-- A file is {"metacan_verdicts": 2, "audit", "identity", "coder", "is_adjudication", "saved_at", "events"}, and an
-- event is {"id", "work_id", "decided_at", "verdict", "note", "replaces", "withdraws"}, of which the last four may
-- be left out.  73_audit_events.sql says what they mean.
--
-- Format 1 has "verdicts" in place of "events": for each work the coder's last verdict and note, and their time.
-- Those name no earlier answer, so their times order them.

-- What is wrong with one event of a file, or NULL.
CREATE OR REPLACE FUNCTION metacan_store.event_fault(event jsonb) RETURNS text
LANGUAGE plpgsql IMMUTABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    -- The server would also read "now", or a time without its zone, and neither can order two answers.
    iso_time CONSTANT text := '^\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d(\.\d{1,3}0*)?(Z|[-+]\d\d:?\d\d)$';
    key text;
BEGIN
    IF (jsonb_typeof(event -> 'work_id') = 'string' AND event ->> 'decided_at' ~ iso_time) IS NOT TRUE THEN
        RETURN 'needs "work_id" and "decided_at"';
    END IF;
    FOREACH key IN ARRAY '{verdict, note}'::text[] LOOP
        IF jsonb_typeof(event -> key) NOT IN ('string', 'null') THEN
            RETURN format('has a malformed "%s"', key);
        END IF;
    END LOOP;
    FOREACH key IN ARRAY '{replaces, withdraws}'::text[] LOOP
        IF jsonb_typeof(event -> key) NOT IN ('array', 'null')
           OR event -> key @? 'strict $[*] ? (@.type() != "string")' THEN
            RETURN format('has a malformed "%s"', key);
        END IF;
    END LOOP;
    RETURN NULL;
END
$$;

-- What is wrong with a file's shape, or NULL.
CREATE OR REPLACE FUNCTION metacan_store.file_fault(saved jsonb) RETURNS text
LANGUAGE plpgsql IMMUTABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    list CONSTANT text := CASE saved ->> 'metacan_verdicts' WHEN '1' THEN 'verdicts' WHEN '2' THEN 'events' END;
    fault text;
BEGIN
    IF saved -> 'metacan_verdicts' IS NULL THEN
        RETURN 'it lacks the key "metacan_verdicts"';
    ELSIF list IS NULL THEN
        RETURN 'its format is of another version';
    END IF;

    SELECT format('its "%s" is missing or malformed', k.key) INTO fault
    FROM (VALUES ('audit', 'string'), ('identity', 'string'), ('coder', 'string'), ('is_adjudication', 'boolean'),
                 (list, 'array')) AS k (key, type)
    WHERE jsonb_typeof(saved -> k.key) IS DISTINCT FROM k.type;
    IF FOUND THEN
        RETURN fault;
    END IF;

    SELECT format('its answer number %s %s', a.place, f.fault) INTO fault
    FROM jsonb_array_elements(saved -> list) WITH ORDINALITY AS a (event, place),
         coalesce(metacan_store.event_fault(a.event),
                  CASE WHEN list = 'verdicts' THEN CASE WHEN a.event -> 'verdict' IS NULL THEN 'needs "verdict"' END
                       WHEN (a.event ->> 'id' ~ '^[-0-9A-Za-z_]+$' AND length(a.event ->> 'id') <= 80) IS NOT TRUE
                           THEN 'needs an "id"'
                       WHEN NOT jsonb_strip_nulls(a.event) ?| '{verdict, note, withdraws}'
                            AND a.event ->> 'id' NOT LIKE 'v1-%'
                           THEN 'needs "verdict", "note" or "withdraws"'
                  END) AS f (fault)
    WHERE f.fault IS NOT NULL
    ORDER BY a.place LIMIT 1;
    RETURN fault;
END
$$;

-- A file's JSON, once it has the shape that a form gives it.  The events of format 1 have no ids yet.
CREATE OR REPLACE FUNCTION metacan_store.read_saved_file(content text) RETURNS jsonb
LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    saved jsonb;
    fault text;
BEGIN
    BEGIN
        saved := content::jsonb;
        fault := metacan_store.file_fault(saved);
    EXCEPTION WHEN data_exception OR statement_too_complex THEN
        GET STACKED DIAGNOSTICS fault = PG_EXCEPTION_DETAIL;
        fault := CASE WHEN content ~ '^\s*$' THEN 'it is empty'
                      WHEN content ~* '^\s*<(!|html)' THEN 'it is a web page, perhaps the form itself'
                      ELSE SQLERRM || coalesce(' (' || nullif(left(fault, 200), '') || ')', '') END;
    END;

    IF fault IS NOT NULL THEN
        RAISE EXCEPTION 'this is not a file of verdicts: %', fault
            USING ERRCODE = 'invalid_parameter_value',
                  HINT = 'Import the .json file that "Save my verdicts" downloads, as it was saved.';
    ELSIF saved ->> 'metacan_verdicts' = '1' THEN
        RETURN saved - 'verdicts' || jsonb_build_object('events', ARRAY(
            SELECT jsonb_build_object('work_id', answer -> 'work_id', 'decided_at', answer -> 'decided_at',
                                      'verdict', answer -> 'verdict', 'note', nullif(answer ->> 'note', ''))
            FROM jsonb_array_elements(saved -> 'verdicts') AS answer));
    END IF;
    RETURN saved;
END
$$;

-- A file's events as they are stored.  An answer of format 1 gets the id that the form also gives it, and that
-- it has if a store of version 2 imported it.
CREATE OR REPLACE FUNCTION metacan_store.file_events(head text, events jsonb)
RETURNS TABLE (event_id text, work_id text, decided_at timestamptz, verdict text, note text, replaces text[],
               withdraws text[])
LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp AS $$
    WITH given AS MATERIALIZED (
        SELECT e.*, coalesce(metacan_internal.normal_work_id(e.work_id), e.work_id) AS work
        FROM jsonb_to_recordset(events) AS e (id text, work_id text, decided_at timestamptz, verdict text, note text,
                                              replaces text[], withdraws text[])
    ), spellings AS MATERIALIZED (
        SELECT jsonb_object_agg(s.verdict, metacan_store.read_verdict(head, s.work, s.verdict)) AS verdicts
        FROM (SELECT g.verdict, min(g.work) AS work FROM given AS g WHERE g.verdict IS NOT NULL GROUP BY 1) AS s)
    SELECT coalesce(g.id, format('v1-%s-%s', floor(extract(epoch FROM g.decided_at) * 1000),
                                 coalesce(s.verdicts ->> g.verdict, 'none'))),
           g.work, g.decided_at, s.verdicts ->> g.verdict, g.note, coalesce(g.replaces, '{}'),
           coalesce(g.withdraws, '{}')
    FROM given AS g, spellings AS s;
$$;

-- The events of a file of format 1, with the verdicts that each of them withdraws.
--
-- There an answer with no verdict may undo one that was imported, or come from a device that never knew of it.  The
-- file has all that its device knew, so it is an undo if the file also has what the coder did just before that
-- verdict, and the database had that no later than the verdict.  Otherwise the verdict stands, and the import warns.
--
-- Only the file itself shows this, so an undo that came before its verdict takes effect when its file comes again.
-- Its stored event cannot change, so the withdrawal is then an event of its own.
CREATE OR REPLACE FUNCTION metacan_store.with_undos(audited metacan_store.audits, coder_name text,
                                                    adjudication boolean, events jsonb)
RETURNS jsonb LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp AS $$
    WITH answers AS MATERIALIZED (
        SELECT * FROM metacan_store.file_events(audited.head, events)
    ), own AS MATERIALIZED (
        SELECT * FROM metacan_store.audit_entries AS e
        WHERE e.audit_id = audited.audit_id AND e.coder = coder_name AND e.is_adjudication = adjudication
    ), stored AS MATERIALIZED (
        SELECT e.*, (e.work_id, e.event_id) IN (SELECT a.work_id, a.event_id FROM answers AS a) AS is_in_file,
               -- A file has only the last answer on each work, so it may lack this one though its device gave it.
               (((SELECT jsonb_object_agg(a.work_id, a.decided_at) FROM answers AS a) ->> e.work_id)::timestamptz
                > e.decided_at) IS TRUE AS is_overwritten
        FROM own AS e
        WHERE e.event_id ^@ 'v1-' AND e.decided_at IS NOT NULL
    ), undos AS MATERIALIZED (
        SELECT a.*, CASE WHEN a.verdict IS NULL THEN (
            SELECT undone.ids
            FROM (SELECT array_agg(v.event_id ORDER BY v.event_id) FILTER (WHERE NOT EXISTS (
                             SELECT FROM own AS o WHERE o.work_id = v.work_id AND v.event_id = ANY (o.withdraws))),
                         max(v.decided_at), max(v.entry),
                         (array_agg(nullif(v.note, '') ORDER BY v.decided_at DESC))[1]
                  FROM stored AS v
                  WHERE v.work_id = a.work_id COLLATE "C" AND v.verdict IS NOT NULL AND v.decided_at < a.decided_at)
                 AS undone (ids, decided_at, entry, note)
            WHERE undone.ids IS NOT NULL AND undone.note IS NOT DISTINCT FROM a.note
              AND (SELECT s.is_in_file FROM stored AS s
                   WHERE s.decided_at <= undone.decided_at AND s.entry <= undone.entry AND NOT s.is_overwritten
                   ORDER BY s.decided_at DESC, s.is_in_file LIMIT 1)) END AS undone
        FROM answers AS a)
    SELECT coalesce(jsonb_agg(e.event), '[]')
    FROM (SELECT to_jsonb(u) || jsonb_build_object('id', u.event_id, 'withdraws', u.undone) FROM undos AS u
          UNION ALL
          SELECT jsonb_build_object('id', 'undo-' || u.undone[1], 'work_id', u.work_id, 'decided_at', u.decided_at,
                                    'withdraws', u.undone)
          FROM undos AS u
          WHERE u.undone IS NOT NULL
            AND (u.work_id, u.event_id) IN (SELECT o.work_id, o.event_id FROM own AS o)) AS e (event);
$$;
