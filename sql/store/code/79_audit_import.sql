-- Importing the files that forms save.
--
-- A file has all its coder's answers so far, each with the time of its last change, and an answer is
-- recorded only if it is later than the one that stands.  So a repeat adds nothing, files from two devices
-- add up, and a correction made in SQL is not undone.  A work that a file leaves out is left alone; a
-- verdict that was undone in the form comes as null, and withdraws the one that was imported.

-- A file's JSON, once it has the shape that a form gives it.
CREATE OR REPLACE FUNCTION metacan_store.read_saved_file(file_name text, content text) RETURNS jsonb
LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    -- The server would also read "now", or a time without its zone, and neither can order two files.
    iso_time CONSTANT text := '^\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d(\.\d{1,3}0*)?(Z|[-+]\d\d:?\d\d)$';
    saved jsonb;
    fault text;
BEGIN
    BEGIN
        saved := content::jsonb;
        fault := CASE
            WHEN saved -> 'metacan_verdicts' IS NULL THEN 'it lacks the key "metacan_verdicts"'
            WHEN saved ->> 'metacan_verdicts' IS DISTINCT FROM '1' THEN 'its format is of another version'
            ELSE (SELECT format('its "%s" is missing or malformed', k.key)
                  FROM (VALUES ('audit', 'string'), ('identity', 'string'), ('coder', 'string'),
                               ('is_adjudication', 'boolean'), ('saved_at', 'string'), ('verdicts', 'array'))
                       AS k (key, type)
                  WHERE jsonb_typeof(saved -> k.key) IS DISTINCT FROM k.type
                     OR (k.key = 'saved_at' AND saved ->> k.key !~ iso_time)
                  LIMIT 1) END;
        IF fault IS NULL THEN
            SELECT CASE WHEN v.uses > 1 AND v.is_whole THEN format('it has work %s twice', v.answer -> 'work_id')
                        ELSE format('its verdict number %s needs "work_id", "verdict" and "decided_at"', v.place) END
            INTO fault
            FROM (SELECT answer, place, count(*) OVER (PARTITION BY answer -> 'work_id') AS uses,
                         jsonb_typeof(answer -> 'work_id') = 'string' AND answer -> 'verdict' IS NOT NULL
                             AND answer ->> 'decided_at' ~ iso_time AS is_whole
                  FROM jsonb_array_elements(saved -> 'verdicts') WITH ORDINALITY AS a (answer, place)) AS v
            WHERE v.uses > 1 OR v.is_whole IS NOT TRUE
            ORDER BY v.place LIMIT 1;
            PERFORM (saved ->> 'saved_at')::timestamptz;
        END IF;
    EXCEPTION WHEN data_exception OR statement_too_complex THEN
        GET STACKED DIAGNOSTICS fault = PG_EXCEPTION_DETAIL;
        fault := CASE WHEN content ~ '^\s*$' THEN 'it is empty'
                      WHEN content ~* '^\s*<(!|html)' THEN 'it is a web page, perhaps the form itself'
                      ELSE SQLERRM || coalesce(' (' || nullif(left(fault, 200), '') || ')', '') END;
    END;

    IF fault IS NOT NULL THEN
        RAISE EXCEPTION '%: this is not a file of verdicts: %', file_name, fault
            USING ERRCODE = 'invalid_parameter_value',
                  HINT = 'Import the .json file that "Save my verdicts" downloads, as it was saved.';
    END IF;
    RETURN saved;
END
$$;

-- Records one answer if it is news, and says what became of it: recorded, undone, unchanged or outdated.
CREATE OR REPLACE FUNCTION metacan_store.import_answer(id integer, name text, head text, coder_name text,
                                                       adjudication boolean, answer jsonb)
RETURNS text LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    work CONSTANT text := coalesce(metacan_internal.normal_work_id(answer ->> 'work_id'), answer ->> 'work_id');
    remark CONSTANT text := nullif(answer ->> 'note', '');
    decided CONSTANT timestamptz := answer ->> 'decided_at';
    given text := answer ->> 'verdict';
    standing record;
BEGIN
    IF given IS NOT NULL THEN
        given := metacan_store.read_verdict(head, work, given);
    END IF;
    SELECT * INTO standing FROM metacan_store.standing_entry(id, work, coder_name, adjudication);

    -- An answer may have been imported before, or have come from the store with the form.
    IF EXISTS (SELECT FROM metacan_store.audit_entries AS e
               WHERE e.audit_id = id AND e.work_id = work AND e.coder = coder_name
                 AND e.is_adjudication = adjudication AND (e.verdict, e.note) IS NOT DISTINCT FROM (given, remark)
                 AND date_trunc('milliseconds', coalesce(e.decided_at, e.recorded_at)) = decided) THEN
        RETURN 'unchanged';
    ELSIF decided < standing.decided_at
          OR (given IS NULL AND standing.verdict IS NOT NULL AND standing.coder <> coder_name) THEN
        RETURN 'outdated';
    END IF;

    -- An undo is recorded even if its verdict never was, so that an older file cannot bring that verdict in.
    PERFORM metacan_store.add_audit_entry(name, work, given, adjudication, coder_name, remark, decided);
    RETURN CASE WHEN given IS NULL AND (remark IS NULL OR standing.verdict IS NOT NULL) THEN 'undone'
                ELSE 'recorded' END;
END
$$;

-- Imports one file, and returns a line about it.  "newest" is when the newest of its coder's files in this
-- import was saved, so that a folder of old and new files can be imported again.
CREATE OR REPLACE FUNCTION metacan_store.import_file(file_name text, saved jsonb, newest timestamptz)
RETURNS text LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp SET timezone = 'UTC' AS $$
DECLARE
    coder_name CONSTANT text := saved ->> 'coder';
    adjudication CONSTANT boolean := saved -> 'is_adjudication';
    audited metacan_store.audits;
    latest timestamptz;
    outcomes text[];
    hint text;
BEGIN
    SELECT * INTO audited FROM metacan_store.audits AS a WHERE a.audit = saved ->> 'audit';
    IF audited.identity::text IS DISTINCT FROM saved ->> 'identity' THEN
        RAISE EXCEPTION '%: this file is from %', file_name,
              format(CASE WHEN FOUND THEN 'another audit named %s, not the one in this database'
                          ELSE 'audit %s, which is not in this database' END, saved -> 'audit')
            USING ERRCODE = 'undefined_object',
                  HINT = 'Its form was made from another database, or from an audit that has been dropped.';
    END IF;

    -- No verdict is later than its import, so a device whose clock is fast cannot lock the coder's others out.
    SELECT max(least(e.decided_at, e.recorded_at)) INTO latest FROM metacan_store.audit_entries AS e
    WHERE e.audit_id = audited.audit_id AND e.coder = coder_name AND e.is_adjudication = adjudication
      AND e.decided_at IS NOT NULL;
    IF newest < latest THEN
        RAISE EXCEPTION '%: a newer file from % has already been imported', file_name, saved -> 'coder'
            USING ERRCODE = 'object_not_in_prerequisite_state',
                  HINT = format('This one was saved on %s UTC, and that one has a verdict of %s UTC. Leave this '
                                'one out. If it is from another device, save it there again, and the two add up.',
                                (saved ->> 'saved_at')::timestamptz::timestamp(0), latest::timestamp(0));
    END IF;

    BEGIN
        PERFORM metacan_store.check_coder(coder_name);
        outcomes := ARRAY(SELECT metacan_store.import_answer(audited.audit_id, audited.audit, audited.head,
                                                             coder_name, adjudication, answer)
                          FROM jsonb_array_elements(saved -> 'verdicts') AS answer);
    EXCEPTION WHEN data_exception OR object_not_in_prerequisite_state THEN
        GET STACKED DIAGNOSTICS hint = PG_EXCEPTION_HINT;
        RAISE EXCEPTION '%: %', file_name, SQLERRM
            USING ERRCODE = SQLSTATE, HINT = concat_ws(' ', nullif(hint, ''), 'Nothing was imported.');
    END;

    IF 'outdated' = ANY (outcomes) THEN
        RAISE WARNING '%: a later verdict stands on %, so this file''s was not recorded', file_name,
              (SELECT string_agg(saved -> 'verdicts' -> (place - 1) ->> 'work_id', ', ')
               FROM unnest(array_positions(outcomes, 'outdated')) AS place)
            USING HINT = 'A new form has the verdicts that stand, and a change made in it is always later.';
    END IF;
    RETURN format('%s: audit "%s", %s "%s": %s; %s left', file_name, audited.audit,
                  CASE WHEN adjudication THEN 'adjudicator' ELSE 'coder' END, coder_name,
                  (SELECT string_agg(works || ' ' || outcome, ', ' ORDER BY place)
                   FROM unnest('{recorded, undone, unchanged, outdated}'::text[])
                            WITH ORDINALITY AS o (outcome, place),
                        cardinality(array_positions(outcomes, outcome)) AS works
                   WHERE works > 0 OR outcome = 'recorded'),
                  (SELECT count(*) FROM metacan_store.form_works(audited.audit_id, coder_name, adjudication) AS w
                   LEFT JOIN metacan_store.standing_entry(audited.audit_id, w.work_id, coder_name, adjudication)
                        AS e ON true
                   WHERE e.verdict IS NULL));
END
$$;

-- Takes an array of {"name", "text"}, and returns a line for each.  Coders' files go before adjudicators',
-- and older ones before newer.
CREATE OR REPLACE FUNCTION metacan_store.import_verdicts(files jsonb) RETURNS SETOF text
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp SET jit = off AS $$
DECLARE
    names text[];
    contents jsonb[];
    file record;
BEGIN
    PERFORM metacan_store.check_version();
    SELECT array_agg(f.name), array_agg(metacan_store.read_saved_file(f.name, f.text)) INTO names, contents
    FROM jsonb_to_recordset(files) AS f (name text, text text);

    -- Imports into one audit take turns, so that two of the same file cannot both find it new.
    PERFORM FROM metacan_store.audits AS a
    WHERE a.audit IN (SELECT saved ->> 'audit' FROM unnest(contents) AS saved)
    ORDER BY a.audit_id FOR NO KEY UPDATE;

    FOR file IN
        SELECT f.name, f.saved, max(h.saved_at) OVER (PARTITION BY h.identity, h.coder, h.is_adjudication) AS newest
        FROM unnest(names, contents) WITH ORDINALITY AS f (name, saved, place),
             jsonb_to_record(f.saved) AS h (identity text, coder text, is_adjudication boolean, saved_at timestamptz)
        ORDER BY h.is_adjudication, h.saved_at, f.place
    LOOP
        RETURN NEXT metacan_store.import_file(file.name, file.saved, file.newest);
    END LOOP;
END
$$;

CALL metacan_store.allow('loader', 'EXECUTE', 'ROUTINE', 'metacan_store.import_verdicts');
