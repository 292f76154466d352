-- A coder's works as a spreadsheet, and the events that its cells become.
--
-- Rows get sorted, filtered and copied, so each has a key that says all that an import needs:
--
--     IDENTITY/c or a/CODER/WRITTEN/WORK/VERDICT/NOTE§
--
-- That is the audit, a coder or an adjudicator, their name in hexadecimal, the microsecond at which the sheet was
-- written, and the work with the verdict and the digest of the note that its row had then.  Only a cell that has
-- changed since is an answer.  By the last character, metacan-audit sees that it has read the file's encoding right.

-- A spreadsheet may change the spaces and line breaks of a note that nobody touched.
CREATE OR REPLACE FUNCTION metacan_store.note_digest(note text) RETURNS text
LANGUAGE sql IMMUTABLE SET search_path = pg_catalog, pg_temp AS $$
    SELECT left(encode(sha256(convert_to(nullif(btrim(regexp_replace(note, '[ \t\r\n]+', ' ', 'g')), ''), 'UTF8')),
                       'hex'), 12);
$$;

-- What metacan-audit lays out as a sheet, and the counts of prepare_form().
CREATE OR REPLACE FUNCTION metacan_store.audit_sheet(name text, coder_name text, adjudication boolean,
                                                     language text,
                                                     OUT contents json, OUT works bigint, OUT coded bigint)
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp SET jit = off AS $$
DECLARE
    audited metacan_store.audits;
    names jsonb;
    key_start text;
BEGIN
    PERFORM metacan_store.check_caller('metacan_store.audit_sheet');
    PERFORM metacan_store.check_version();
    coder_name := coalesce(coder_name, metacan_internal.acting_role());
    audited := metacan_store.named_audit(name);
    SELECT * INTO works, coded FROM metacan_store.prepare_form(audited, coder_name, adjudication);

    SELECT jsonb_object_agg(c.verdict, c.name ->> language) INTO names FROM metacan_store.verdict_names(audited.head) AS c;
    key_start := concat_ws('/', audited.identity, CASE WHEN adjudication THEN 'a' ELSE 'c' END,
                           encode(convert_to(coder_name, 'UTF8'), 'hex'),
                           (extract(epoch FROM clock_timestamp()) * 1000000)::bigint);

    SELECT json_build_object(
        'question', h.question ->> language, 'is_yes_no', h.is_yes_no, 'labels', h.labels,
        'other_labels', h.other_labels, 'instructions', audited.instructions,
        'choices', (SELECT json_agg(c.name ->> language ORDER BY c.place)
                    FROM metacan_store.verdict_names(audited.head) AS c),
        'works', (SELECT json_agg(json_build_object(
                      'work_id', w.work_id, 'title', w.title, 'venue', w.venue, 'year', w.year, 'doi', w.doi,
                      'abstract', w.abstract, 'verdict', names ->> a.verdict, 'note', a.note,
                      'coders', (SELECT string_agg(concat(c ->> 'coder', ': ', names ->> (c ->> 'verdict'),
                                                          ' (' || (c ->> 'note') || ')'), E'\n')
                                 FROM json_array_elements(w.coders) AS c),
                      'key', format('%s/%s/%s/%s§', key_start, w.work_id, a.verdict, metacan_store.note_digest(a.note)))
                      ORDER BY w.queue_position)
                  FROM metacan_store.form_works(audited.audit_id, coder_name, adjudication) AS w,
                       metacan_store.standing_answer(audited.audit_id, w.work_id, coder_name, adjudication) AS a))
    INTO contents
    FROM metacan_store.form_wording(audited.head) AS h;
END
$$;

-- Takes a sheet's rows as {"row", "work", "verdict", "note", "key"}, and gives them the shape of a saved file, with
-- "rows" for "events".  Rows that were pasted together from several sheets give a file for each.
CREATE OR REPLACE FUNCTION metacan_store.read_sheet(file_name text, rows jsonb) RETURNS SETOF jsonb
LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    keyed jsonb;
    fault record;
BEGIN
    SELECT jsonb_agg(to_jsonb(r) || jsonb_build_object(
               'work', coalesce(metacan_internal.normal_work_id(r.work), r.work),
               'parts', CASE WHEN cardinality(k.parts) = 7 AND k.parts[2] IN ('a', 'c') AND k.parts[4] ~ '^[0-9]{16}$'
                             THEN k.parts END,
               'work_id', metacan_internal.normal_work_id(k.parts[5])))
    INTO keyed
    FROM jsonb_to_recordset(rows) AS r ("row" integer, work text, verdict text, note text, key text),
         string_to_array(lower(r.key COLLATE "C"), '/') AS k (parts);

    SELECT * INTO fault
    FROM jsonb_to_recordset(keyed) AS r ("row" integer, work text, verdict text, note text, key text, parts text[],
                                         work_id text)
    WHERE r.work <> r.work_id
       OR (r.parts IS NULL AND coalesce(r.work, r.key) IS NOT NULL AND coalesce(r.verdict, r.note) IS NOT NULL)
       OR (r.key IS NULL AND r.work ~ '^W[0-9]+$')
    ORDER BY r.row LIMIT 1;
    IF fault.work <> fault.work_id THEN
        RAISE EXCEPTION 'row % is about work "%", but its cell under "Import" is that of "%"',
                        fault.row, left(fault.work, 200), fault.work_id
            USING ERRCODE = 'invalid_parameter_value',
                  HINT = 'Some columns were sorted or moved without the others. Undo that, and save the sheet again.';
    ELSIF FOUND THEN
        RAISE EXCEPTION 'in row %, the cell under "Import" is missing or was changed', fault.row
            USING ERRCODE = 'invalid_parameter_value',
                  HINT = 'Copy it from the sheet as it was sent, and check that the file was not cut short.';
    END IF;

    SELECT min(r.row) AS first, count(*) AS rows INTO fault
    FROM jsonb_to_recordset(keyed) AS r ("row" integer, verdict text, note text, parts text[])
    WHERE r.parts IS NULL AND coalesce(r.verdict, r.note) IS NOT NULL;
    IF fault.rows > 0 THEN
        RAISE WARNING '%: row % has a verdict or a note but no work, and is left out%', file_name, fault.first,
                      coalesce(', with ' || nullif(fault.rows - 1, 0) || ' more like it', '');
    END IF;

    RETURN QUERY
    SELECT jsonb_build_object(
        'identity', r.parts[1], 'is_adjudication', r.parts[2] = 'a',
        'coder', convert_from(decode(r.parts[3], 'hex'), 'UTF8'),
        'rows', jsonb_agg(jsonb_build_object('row', r.row, 'written', r.parts[4], 'work_id', r.work_id,
                                             'verdict', r.verdict, 'note', r.note, 'first_verdict', r.parts[6],
                                             'first_note', r.parts[7])))
    FROM jsonb_to_recordset(keyed) AS r ("row" integer, verdict text, note text, parts text[], work_id text)
    WHERE r.parts IS NOT NULL
    GROUP BY r.parts[1], r.parts[2], r.parts[3] ORDER BY min(r.row);
    IF NOT FOUND THEN
        RAISE EXCEPTION 'this sheet has no row with a work'
            USING ERRCODE = 'invalid_parameter_value', HINT = 'Show all its rows, and save it again.';
    END IF;
END
$$;

-- A cell's text without what typing it by hand would vary: case, accents, spaces, hyphens and apostrophes.
CREATE OR REPLACE FUNCTION metacan_store.as_typed(cell text) RETURNS text
LANGUAGE sql IMMUTABLE SET search_path = pg_catalog, pg_temp AS $$
    SELECT regexp_replace(regexp_replace(regexp_replace(regexp_replace(lower(cell COLLATE "C"),
               'é|è|ê|É|È|Ê', 'e', 'g'), 'à|â|À|Â', 'a', 'g'), 'ô|Ô', 'o', 'g'),
               E'[-_'' \t\r\n]|’|\xC2\xA0|\xE2\x80\xAF|\xCC\x80|\xCC\x81|\xCC\x82', '', 'g');
$$;

-- The same rows with their verdicts as they are stored.  A cell may have a verdict's name in either language, or
-- the first letter of a yes or a no.
CREATE OR REPLACE FUNCTION metacan_store.read_verdict_cells(head text, rows jsonb) RETURNS jsonb
LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    spellings CONSTANT jsonb := (
        SELECT jsonb_object_agg(metacan_store.as_typed(spelling), c.verdict)
        FROM metacan_store.verdict_names(head) AS c,
             unnest(ARRAY[c.verdict, c.name ->> 'en', c.name ->> 'fr'] || CASE c.verdict
                 WHEN 'yes' THEN '{y, o}' WHEN 'no' THEN '{n}' ELSE '{}'::text[] END) AS spelling);
    understood jsonb;
    faults text[];
    twice record;
BEGIN
    SELECT jsonb_agg(r || jsonb_build_object('verdict', spellings -> typed)),
           array_agg(format('%L in row %s', left(r ->> 'verdict', 60), r -> 'row') ORDER BY r -> 'row')
               FILTER (WHERE typed <> '' AND NOT spellings ? typed)
    INTO understood, faults
    FROM jsonb_array_elements(rows) AS r, metacan_store.as_typed(r ->> 'verdict') AS typed;
    IF faults IS NOT NULL THEN
        RAISE EXCEPTION 'invalid verdict %', metacan_store.first_few(faults)
            USING ERRCODE = 'invalid_parameter_value',
                  HINT = (SELECT format('A verdict is one of: %s.', string_agg(c.name ->> 'en', '; ' ORDER BY c.place))
                          FROM metacan_store.verdict_names(head) AS c);
    END IF;

    SELECT r.work_id, min(r.row) AS first, max(r.row) AS last INTO twice
    FROM jsonb_to_recordset(understood) AS r ("row" integer, written bigint, work_id text, verdict text)
    WHERE r.verdict IS NOT NULL
    GROUP BY r.written, r.work_id HAVING min(r.verdict) <> max(r.verdict) ORDER BY 2 LIMIT 1;
    IF FOUND THEN
        RAISE EXCEPTION 'rows % and % give work "%" different verdicts', twice.first, twice.last, twice.work_id
            USING ERRCODE = 'invalid_parameter_value', HINT = 'Delete one of them.';
    END IF;
    RETURN understood;
END
$$;

-- A coder fills a sheet as they go, so the emptier of two copies is the older.  For each sheet in these rows, by
-- the time of its writing, this says whether they are "older" or "newer" than the copies that were imported, or null.
CREATE OR REPLACE FUNCTION metacan_store.sheet_ages(id integer, coder_name text, adjudication boolean, rows jsonb)
RETURNS jsonb LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
    SET enable_seqscan = off SET jit = off AS $$
    SELECT jsonb_object_agg(s.written, CASE WHEN s.lacks AND NOT s.adds THEN 'older'
                                            WHEN s.adds AND NOT s.lacks THEN 'newer' END)
    FROM (SELECT w.written, bool_or(stored.was_filled AND NOT w.is_filled) AS lacks,
                 bool_or(w.is_filled AND NOT stored.was_filled) AS adds
          FROM (SELECT r.written, r.work_id, count(r.verdict) > 0 AS is_filled
                FROM jsonb_to_recordset(rows) AS r (written bigint, work_id text, verdict text, first_verdict text)
                WHERE r.first_verdict = '' GROUP BY 1, 2) AS w,
               LATERAL (SELECT bool_or(e.coder = coder_name AND e.is_adjudication = adjudication
                                       AND e.verdict IS NOT NULL
                                       AND e.event_id ^@ format('sheet-%s-', w.written)) IS TRUE
                        FROM metacan_store.audit_entries AS e
                        WHERE e.audit_id = id AND e.work_id = w.work_id COLLATE "C") AS stored (was_filled)
          GROUP BY 1) AS s;
$$;

-- The events of a sheet's rows.  Each is dated when the sheet was written, and replaces what the database had then.
-- Its id is made of that time and of what it says, so another copy of the same sheet gives the same event.
--
-- Where copies of one sheet differ, the newer one's answer replaces the others.  If it goes back to an earlier answer,
-- its id gains a number.  An older one's is dated a moment earlier, so that it is kept but does not stand.  Where
-- nothing says which copy is the newer, the order of imports is all that is known, so the import warns.
CREATE OR REPLACE FUNCTION metacan_store.sheet_events(file_name text, audited metacan_store.audits, coder_name text,
                                                      adjudication boolean, rows jsonb)
RETURNS jsonb LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp
    SET enable_seqscan = off SET jit = off AS $$
DECLARE
    cells CONSTANT jsonb := metacan_store.read_verdict_cells(audited.head, rows);
    ages CONSTANT jsonb := metacan_store.sheet_ages(audited.audit_id, coder_name, adjudication, cells);
    events jsonb;
    corrected text[];
    outdated text[];
BEGIN
    SELECT coalesce(jsonb_agg(jsonb_build_object(
               'id', s.prefix || c.word || CASE WHEN goes_back THEN '-' || stored.copies ELSE '' END,
               'work_id', r.work_id, 'verdict', c.verdict, 'note', coalesce(stored.note, c.note),
               'decided_at', s.written_at - CASE WHEN s.is_older THEN interval '1 millisecond' ELSE '0' END,
               'replaces', stored.earlier)) FILTER (WHERE c.is_changed OR goes_back), '[]'),
           array_agg(r.work_id ORDER BY r.row) FILTER (
               WHERE c.verdict IS NOT NULL AND stored.copies > 0 AND (goes_back OR is_news AND NOT s.is_older)),
           array_agg(r.work_id ORDER BY r.row) FILTER (
               WHERE c.verdict IS NOT NULL AND NOT goes_back AND (NOT is_news OR s.is_older AND stored.copies > 0)
                 AND c.verdict IS DISTINCT FROM
                     (metacan_store.standing_answer(audited.audit_id, r.work_id, coder_name, adjudication)).verdict)
    INTO events, corrected, outdated
    FROM jsonb_to_recordset(cells) AS r ("row" integer, written bigint, work_id text, verdict text, note text,
                                         first_verdict text, first_note text),
         LATERAL (SELECT format('sheet-%s-', r.written), timestamptz 'epoch' + r.written * interval '1 microsecond',
                         metacan_store.note_digest(r.note), (ages ->> r.written::text = 'older') IS TRUE)
             AS s (prefix, written_at, digest, is_older),
         LATERAL (SELECT r.verdict, r.verdict, NULL, r.verdict <> r.first_verdict WHERE r.verdict IS NOT NULL
                  UNION ALL
                  SELECT 'note-' || s.digest, NULL, r.note, NOT r.first_note ^@ s.digest
                  WHERE s.digest IS NOT NULL) AS c (word, verdict, note, is_changed),
         LATERAL (SELECT array_agg(e.event_id) FILTER (WHERE e.recorded_at <= s.written_at
                                                          OR e.event_id ^@ s.prefix AND NOT s.is_older),
                         count(*) FILTER (WHERE e.event_id ^@ s.prefix),
                         (array_agg(coalesce(e.verdict, 'note-' || metacan_store.note_digest(e.note))
                                    ORDER BY e.decided_at DESC, e.entry DESC) FILTER (WHERE e.event_id ^@ s.prefix))[1],
                         bool_or(e.event_id = s.prefix || c.word COLLATE "C") IS TRUE,
                         min(e.note) FILTER (WHERE e.event_id = s.prefix || c.word COLLATE "C")
                  FROM metacan_store.audit_entries AS e
                  WHERE e.audit_id = audited.audit_id AND e.work_id = r.work_id COLLATE "C" AND e.coder = coder_name
                    AND e.is_adjudication = adjudication
                    AND CASE WHEN c.verdict IS NULL THEN e.note ELSE e.verdict END IS NOT NULL)
             AS stored (earlier, copies, last_word, is_known, note),
         LATERAL (SELECT c.is_changed AND NOT stored.is_known) AS n (is_news),
         LATERAL (SELECT (ages ->> r.written::text = 'newer' AND NOT is_news AND stored.last_word <> c.word) IS TRUE)
             AS b (goes_back);

    IF corrected IS NOT NULL THEN
        RAISE WARNING '%: this corrects what another copy of the same sheet said on %',
                      file_name, metacan_store.first_few(corrected)
            USING HINT = 'If this copy is the older one, write a new sheet and give those verdicts again.';
    END IF;
    IF outdated IS NOT NULL THEN
        RAISE WARNING '%: this sheet''s verdict on % has been changed since, and does not stand',
                      file_name, metacan_store.first_few(outdated)
            USING HINT = 'To go back to it, write a new sheet and give it there.';
    END IF;
    RETURN events;
END
$$;

CALL metacan_store.allow('loader', 'EXECUTE', 'ROUTINE', 'metacan_store.audit_sheet');
