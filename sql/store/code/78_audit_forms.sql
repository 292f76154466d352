-- What metacan-audit puts into a form.  src/client/audit/form/sheet.js describes the same JSON.

-- A coder's standing entry on a work, or the adjudicators' one.  Its time is that of the decision where a
-- form gave one, and has only the milliseconds that a form can count.
CREATE OR REPLACE FUNCTION metacan_store.standing_entry(id integer, work text, coder_name text,
                                                        adjudication boolean)
RETURNS TABLE (coder text, verdict text, note text, decided_at timestamptz)
LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp AS $$
    SELECT e.coder, e.verdict, e.note,
           date_trunc('milliseconds', coalesce(e.decided_at, e.recorded_at))
    FROM metacan_store.audit_standings AS e
    WHERE e.audit_id = id AND e.work_id = work AND e.stands AND e.is_adjudication = adjudication
      AND (adjudication OR e.coder = coder_name);
$$;

-- The works of a form.  Only an adjudicator's come with what the coders said.
CREATE OR REPLACE FUNCTION metacan_store.form_works(id integer, coder_name text, adjudication boolean)
RETURNS TABLE (queue_position integer, work_id text, title text, venue text, year integer, doi text,
               abstract text, lang text, coders json)
LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp AS $$
    SELECT w.queue_position, w.work_id, w.title, w.venue, w.year, w.doi, w.abstract, w.lang, NULL::json
    FROM metacan_store.coder_works(id, coder_name) AS w
    WHERE NOT adjudication
    UNION ALL
    SELECT o.queue_position, o.work_id, o.title, o.venue, o.year, o.doi, o.abstract, o.lang,
           (SELECT json_agg(json_build_object('coder', e.coder, 'verdict', e.verdict, 'note', e.note)
                            ORDER BY e.coder)
            FROM metacan_store.audit_standings AS e
            WHERE e.audit_id = id AND e.work_id = o.work_id AND e.stands AND NOT e.is_adjudication
              AND e.verdict IS NOT NULL)
    FROM metacan_store.audit_outcomes AS o
    WHERE adjudication AND o.audit_id = id AND o.status = 'split';
$$;

-- The head's question and its labels, in both languages.
CREATE OR REPLACE FUNCTION metacan_store.form_wording(head_name text, OUT question json, OUT labels json)
LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp AS $$
    SELECT json_build_object('en', min(l.question_en), 'fr', min(l.question_fr)),
           json_agg(json_build_object(
               'label', l.label,
               'name', json_build_object('en', l.name_en, 'fr', l.name_fr),
               'definition', json_build_object('en', l.definition_en, 'fr', l.definition_fr)) ORDER BY l.ordinal)
    FROM metacan.labels AS l
    WHERE l.head = head_name;
$$;

-- The contents of a form, how many works it has, and on how many of them its coder has a verdict already.
-- The works are in the queue's order, but without their places in it, whose gaps would show who shares what.
CREATE OR REPLACE FUNCTION metacan_store.audit_form(name text, coder_name text, adjudication boolean,
                                                    language text,
                                                    OUT contents json, OUT works bigint, OUT coded bigint)
LANGUAGE plpgsql STABLE SECURITY DEFINER SET search_path = pg_catalog, pg_temp SET jit = off AS $$
DECLARE
    audited metacan_store.audits;
    listed json;
BEGIN
    PERFORM metacan_store.check_version();
    coder_name := coalesce(coder_name, metacan_internal.acting_role());
    PERFORM metacan_store.check_coder(coder_name);
    audited := metacan_store.named_audit(name);

    SELECT count(*), count(e.verdict),
           json_agg(json_build_object(
               'work_id', w.work_id, 'title', w.title, 'venue', w.venue, 'year', w.year, 'doi', w.doi,
               'abstract', w.abstract, 'lang', w.lang, 'coders', w.coders,
               'answer', CASE WHEN e.coder = coder_name THEN json_build_object(
                   'verdict', e.verdict, 'note', coalesce(e.note, ''),
                   'time', (extract(epoch FROM e.decided_at) * 1000)::bigint) END) ORDER BY w.queue_position)
    INTO works, coded, listed
    FROM metacan_store.form_works(audited.audit_id, coder_name, adjudication) AS w
    LEFT JOIN metacan_store.standing_entry(audited.audit_id, w.work_id, coder_name, adjudication) AS e ON true;

    IF works = 0 AND adjudication THEN
        RAISE EXCEPTION 'audit "%" has no split work to adjudicate', name
            USING ERRCODE = 'no_data_found',
                  HINT = 'A work is split once two coders'' verdicts on it are imported, and differ.';
    ELSIF works = 0 THEN
        RAISE EXCEPTION 'audit "%" has no works for coder "%"', name, coder_name
            USING ERRCODE = 'no_data_found',
                  HINT = concat('metacan.assign_audit() divides the works.',
                                (SELECT ' These coders have some: ' || string_agg(DISTINCT s.coder, ', ') || '.'
                                 FROM metacan_store.audit_assignments AS s
                                 WHERE s.audit_id = audited.audit_id AND NOT s.is_withdrawn));
    ELSIF NOT adjudication AND NOT audited.is_assigned THEN
        RAISE WARNING 'audit "%" is not divided among coders, so this form has all its works', name
            USING HINT = 'If you mean to call metacan.assign_audit(), do so before you send out forms.';
    END IF;

    SELECT json_build_object('audit', name, 'identity', audited.identity, 'coder', coder_name,
                             'is_adjudication', adjudication, 'language', language,
                             'instructions', audited.instructions, 'question', h.question,
                             'labels', h.labels, 'works', listed)
    INTO contents
    FROM metacan_store.form_wording(audited.head) AS h;
END
$$;

CALL metacan_store.allow('loader', 'EXECUTE', 'ROUTINE', 'metacan_store.audit_form');
