-- Importing saved files and sheets.  Each is a set of events, and an import adds those that the database lacks.
-- So a repeat adds nothing, and no file is ever too old.

-- The audit that a file is from.
CREATE OR REPLACE FUNCTION metacan_store.audit_of_file(saved jsonb) RETURNS metacan_store.audits
LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    audited metacan_store.audits;
BEGIN
    SELECT * INTO audited FROM metacan_store.audits AS a WHERE a.identity::text = saved ->> 'identity';
    IF NOT FOUND OR audited.audit <> saved ->> 'audit' THEN
        RAISE EXCEPTION 'this file is from %',
              CASE WHEN saved ->> 'audit' IN (SELECT a.audit FROM metacan_store.audits AS a)
                   THEN format('another audit named %s, not the one in this database', saved -> 'audit')
                   ELSE format('%s, which is not in this database',
                               coalesce('audit ' || (saved -> 'audit')::text, 'an audit')) END
            USING ERRCODE = 'undefined_object',
                  HINT = 'It was made from another database, or from an audit that has been dropped.';
    END IF;
    RETURN audited;
END
$$;

-- The start of a list, for a message.
CREATE OR REPLACE FUNCTION metacan_store.first_few(items text[]) RETURNS text
LANGUAGE sql IMMUTABLE SET search_path = pg_catalog, pg_temp AS $$
    SELECT array_to_string(items[:10], ', ')
           || CASE WHEN cardinality(items) > 10 THEN format(' and %s more', cardinality(items) - 10) ELSE '' END;
$$;

-- Adds the events that are new, and returns their entries.  It refuses only what no form or sheet could have said.
--
-- Here and below, each event looks its work up by itself.  A join would be planned from statistics that may be
-- those of a small pilot, and then take quadratic time.
CREATE OR REPLACE FUNCTION metacan_store.add_events(audited metacan_store.audits, coder_name text,
                                                    adjudication boolean, events jsonb)
RETURNS SETOF metacan_store.audit_entries
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp
    SET enable_seqscan = off SET jit = off AS $$
DECLARE
    longest_note CONSTANT integer := 10000;
    id CONSTANT integer := audited.audit_id;
    fault record;
BEGIN
    RETURN QUERY
    INSERT INTO metacan_store.audit_entries (audit_id, work_id, coder, is_adjudication, event_id, verdict, note,
                                             replaces, withdraws, decided_at, recorded_by, recorded_at)
    SELECT id, f.work_id, coder_name, adjudication, f.event_id, f.verdict, f.note, f.replaces, f.withdraws,
           f.decided_at, (SELECT metacan_internal.acting_role()), clock_timestamp()
    FROM metacan_store.file_events(audited.head, events) AS f
    ORDER BY f.decided_at, f.work_id, f.event_id
    ON CONFLICT (audit_id, work_id, coder, is_adjudication, event_id) DO NOTHING
    RETURNING *;

    SELECT * INTO fault
    FROM (SELECT f.work_id, length(f.note) > longest_note AS is_long, stored.*,
                 (SELECT false FROM metacan_store.audit_works AS w
                  WHERE w.audit_id = id AND w.work_id = f.work_id COLLATE "C") IS NULL AS is_foreign
          FROM metacan_store.file_events(audited.head, events) AS f,
               LATERAL (SELECT bool_or(e.coder = coder_name AND e.is_adjudication = adjudication
                                       AND e.event_id = f.event_id COLLATE "C"
                                       AND (e.verdict, nullif(e.note, ''))
                                           IS DISTINCT FROM (f.verdict, nullif(f.note, ''))) AS is_edited
                        FROM metacan_store.audit_entries AS e
                        WHERE e.audit_id = id AND e.work_id = f.work_id COLLATE "C") AS stored
          OFFSET 0) AS checked
    WHERE is_foreign OR is_long OR is_edited
    LIMIT 1;

    IF fault.is_foreign THEN
        RAISE EXCEPTION 'work "%" is not in audit "%"', left(fault.work_id, 200), audited.audit
            USING ERRCODE = 'invalid_parameter_value';
    ELSIF fault.is_long THEN
        RAISE EXCEPTION 'the note on work "%" is longer than % characters', fault.work_id, longest_note
            USING ERRCODE = 'string_data_right_truncation';
    ELSIF fault.is_edited THEN
        RAISE EXCEPTION 'an answer on work "%" differs from another copy of that same answer', fault.work_id
            USING ERRCODE = 'invalid_parameter_value',
                  HINT = 'A file was edited by hand. Correct a verdict in the form, and save it again.';
    END IF;
END
$$;

-- Warns where new events may not have had the effect that their coder meant.
CREATE OR REPLACE FUNCTION metacan_store.warn_of_events(file_name text, audited metacan_store.audits,
                                                        added metacan_store.audit_entries[])
RETURNS void LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp
    SET enable_seqscan = off SET jit = off AS $$
DECLARE
    contested text[];
    kept text[];
    waiting text[];
    unassigned text[];
BEGIN
    SELECT array_agg(n.work_id ORDER BY n.work_id) FILTER (WHERE s.is_contested),
           array_agg(n.work_id ORDER BY n.work_id) FILTER (WHERE s.is_kept),
           array_agg(n.work_id ORDER BY n.work_id) FILTER (WHERE s.is_waiting),
           array_agg(n.work_id ORDER BY n.work_id) FILTER (
               WHERE audited.is_assigned AND NOT n.is_adjudication AND n.has_verdict
                 AND (SELECT true FROM metacan_store.audit_assignments AS a
                      WHERE (a.audit_id, a.work_id, a.coder) = (audited.audit_id, n.work_id, n.coder)) IS NULL)
    INTO contested, kept, waiting, unassigned
    FROM (SELECT work_id, coder, is_adjudication, array_agg(entry) AS entries, count(verdict) > 0 AS has_verdict,
                 bool_or(event_id ^@ 'v1-') AS has_format_1
          FROM unnest(added) GROUP BY 1, 2, 3) AS n,
         -- Format 1 cannot say what it replaces, so there a later verdict is an ordinary correction.
         LATERAL (SELECT min(e.verdict) FILTER (WHERE e.is_open) <> max(e.verdict) FILTER (WHERE e.is_open)
                             AND bool_or(e.entry = ANY (n.entries) AND e.is_open
                                         AND NOT (e.stands AND e.event_id ^@ 'v1-')),
                         n.has_format_1 AND max(e.given_at) FILTER (WHERE e.event_id LIKE 'v1-%-none')
                                            > max(e.given_at) FILTER (WHERE e.stands AND e.is_live),
                         n.has_verdict AND bool_or(e.is_live) AND NOT bool_or(e.stands)
                  FROM metacan_store.audit_standings AS e
                  WHERE e.audit_id = audited.audit_id AND e.work_id = n.work_id
                    AND e.is_adjudication = n.is_adjudication AND (n.is_adjudication OR e.coder = n.coder))
             AS s (is_contested, is_kept, is_waiting);

    IF contested IS NOT NULL THEN
        RAISE WARNING '%: another verdict on % was given without knowledge of this one, and differs',
                      file_name, metacan_store.first_few(contested)
            USING HINT = 'The later by its device''s clock stands. A new form shows it, and a verdict given there '
                         'replaces both.';
    END IF;
    IF kept IS NOT NULL THEN
        RAISE WARNING '%: the verdict on % stands, though a later answer there has none',
                      file_name, metacan_store.first_few(kept)
            USING HINT = 'A form of version 1.1 does not say whether that verdict was undone, or given on another '
                         'device. If the later answer''s file was imported first, import it again. Otherwise the '
                         'coder can change the verdict in a new form.';
    END IF;
    IF waiting IS NOT NULL THEN
        RAISE WARNING '%: the ruling on % does not count yet, since no coder has a verdict there',
                      file_name, metacan_store.first_few(waiting)
            USING HINT = 'Import the coders'' files.';
    END IF;
    IF unassigned IS NOT NULL THEN
        RAISE WARNING '%: coder "%" was never assigned %', file_name, added[1].coder,
                      metacan_store.first_few(unassigned)
            USING HINT = 'Those verdicts count like any other. The form may be older than the assignment.';
    END IF;
END
$$;

-- Imports the events of one coder or adjudicator, and returns a line about them.
CREATE OR REPLACE FUNCTION metacan_store.import_file(file_name text, saved jsonb) RETURNS text
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    -- Each answer on a work is compared with all the others.
    most_answers CONSTANT integer := 1000;
    audited CONSTANT metacan_store.audits := metacan_store.audit_of_file(saved);
    coder_name CONSTANT text := saved ->> 'coder';
    adjudication CONSTANT boolean := saved -> 'is_adjudication';
    events jsonb := saved -> 'events';
    added metacan_store.audit_entries[];
    undone bigint;
    crowded text;
BEGIN
    PERFORM metacan_store.check_coder(coder_name);
    SELECT e ->> 'work_id' INTO crowded FROM jsonb_array_elements(coalesce(saved -> 'rows', events)) AS e
    GROUP BY 1 HAVING count(*) > most_answers;
    IF FOUND THEN
        RAISE EXCEPTION 'work "%" has more than % answers', left(crowded, 200), most_answers
            USING ERRCODE = 'program_limit_exceeded';
    END IF;

    IF saved ? 'rows' THEN
        events := metacan_store.sheet_events(file_name, audited, coder_name, adjudication, saved -> 'rows');
    ELSIF saved ->> 'metacan_verdicts' = '1' THEN
        events := metacan_store.with_undos(audited, coder_name, adjudication, events);
    END IF;
    added := ARRAY(SELECT e FROM metacan_store.add_events(audited, coder_name, adjudication, events) AS e);
    PERFORM metacan_store.warn_of_events(file_name, audited, added);

    SELECT count(*) INTO undone FROM unnest(added) AS e WHERE e.withdraws <> '{}' OR coalesce(e.verdict, e.note) IS NULL;
    RETURN format('%s: audit "%s", %s "%s": %s; %s left', file_name, audited.audit,
                  CASE WHEN adjudication THEN 'adjudicator' ELSE 'coder' END, coder_name,
                  concat_ws(', ', cardinality(added) - undone || ' recorded', nullif(undone, 0) || ' undone',
                            nullif(jsonb_array_length(events) - cardinality(added), 0) || ' unchanged'),
                  (SELECT count(*) FROM metacan_store.form_works(audited.audit_id, coder_name, adjudication) AS w
                   WHERE NOT w.is_coded));
END
$$;

-- Takes an array of saved files, {"name", "text"}, and sheets, {"name", "rows"}, and returns a line for each.
-- Coders' files go before adjudicators', whose rulings would else be said to wait for them.  Older files go before
-- newer, for the sake of with_undos().
CREATE OR REPLACE FUNCTION metacan_store.import_verdicts(files jsonb) RETURNS SETOF text
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp SET jit = off AS $$
DECLARE
    names text[] := '{}';
    contents jsonb[] := '{}';
    file_name text;
    file jsonb;
    saved jsonb;
    hint text;
BEGIN
    PERFORM metacan_store.check_caller('metacan_store.import_verdicts');
    PERFORM metacan_store.check_version();
    BEGIN
        FOR file IN SELECT jsonb_array_elements(files) LOOP
            file_name := file ->> 'name';
            FOR saved IN SELECT metacan_store.read_sheet(file_name, file -> 'rows') WHERE file ? 'rows'
                         UNION ALL SELECT metacan_store.read_saved_file(file ->> 'text') WHERE NOT file ? 'rows' LOOP
                names := names || file_name;
                contents := contents || saved;
            END LOOP;
        END LOOP;

        -- This keeps the audits from being dropped, and makes imports take turns, so that they cannot deadlock.
        PERFORM FROM metacan_store.audits AS a
        WHERE a.identity::text IN (SELECT c ->> 'identity' FROM unnest(contents) AS c)
        ORDER BY a.audit_id FOR NO KEY UPDATE;

        FOR file_name, saved IN
            SELECT f.name, f.saved FROM unnest(names, contents) WITH ORDINALITY AS f (name, saved, place)
            ORDER BY f.saved -> 'is_adjudication', f.saved ->> 'saved_at', f.place
        LOOP
            RETURN NEXT metacan_store.import_file(file_name, saved);
        END LOOP;
    EXCEPTION WHEN data_exception OR undefined_object OR program_limit_exceeded THEN
        GET STACKED DIAGNOSTICS hint = PG_EXCEPTION_HINT;
        RAISE EXCEPTION '%: %', file_name, SQLERRM
            USING ERRCODE = SQLSTATE, HINT = concat_ws(' ', nullif(hint, ''), 'Nothing was imported.');
    END;
END
$$;

CALL metacan_store.allow('loader', 'EXECUTE', 'ROUTINE', 'metacan_store.import_verdicts');
