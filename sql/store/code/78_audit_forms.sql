-- What metacan-audit puts into a form.  src/client/audit/form/contents.js describes the same JSON.

-- The works of a form or a sheet, with the answers that its coder has on them.  An adjudicator gets those on
-- which the coders differ or which they could not judge, with what they said, and keeps those already ruled on.
CREATE OR REPLACE FUNCTION metacan_store.form_works(id integer, coder_name text, adjudication boolean)
RETURNS TABLE (queue_position integer, work_id text, title text, venue text, year integer, doi text,
               abstract text, lang text, is_coded boolean, coders json)
LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp AS $$
    SELECT w.*, NULL::json FROM metacan_store.coder_works(id, coder_name) AS w
    WHERE NOT adjudication
    UNION ALL
    SELECT o.queue_position, o.work_id, o.title, o.venue, o.year, o.doi, o.abstract, o.lang, o.status = 'adjudicated',
           (SELECT coalesce(json_agg(json_build_object(
                       'coder', e.coder, 'verdict', e.verdict,
                       'note', (metacan_store.standing_answer(id, o.work_id, e.coder, false)).note) ORDER BY e.coder),
                            '[]')
            FROM metacan_store.audit_standings AS e
            WHERE e.audit_id = id AND e.work_id = o.work_id AND e.stands AND e.is_live AND NOT e.is_adjudication)
    FROM metacan_store.audit_outcomes AS o
    WHERE adjudication AND o.audit_id = id
      AND CASE o.status
              WHEN 'adjudicated' THEN (metacan_store.standing_answer(id, o.work_id, coder_name, true)).verdict IS NOT NULL
              ELSE o.status = 'split' OR o.verdict = 'unresolved' END;
$$;

-- Readies a form or a sheet: refuses one that would be empty, and warns of what its lead would want to mend before
-- sending it.  Returns how many works it has, and on how many of them its coder has a verdict already.
CREATE OR REPLACE FUNCTION metacan_store.prepare_form(audited metacan_store.audits, coder_name text,
                                                      adjudication boolean, OUT works bigint, OUT coded bigint)
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    lacking text[];
    hopeless bigint;
    is_synthetic boolean;
BEGIN
    PERFORM metacan_store.check_coder(coder_name);
    PERFORM metacan_store.gain_abstracts(ARRAY(
        SELECT c.work_id FROM metacan_store.copies_without_abstract AS c
        WHERE c.audit_id = audited.audit_id AND c.is_sampled))
    WHERE NOT current_setting('transaction_read_only')::boolean;

    SELECT count(*), count(*) FILTER (WHERE w.is_coded), array_agg(w.work_id) FILTER (WHERE w.abstract IS NULL)
    INTO works, coded, lacking
    FROM metacan_store.form_works(audited.audit_id, coder_name, adjudication) AS w;

    IF works = 0 AND adjudication THEN
        RAISE EXCEPTION 'audit "%" has no split work to adjudicate, and none that its coders could not judge',
                        audited.audit
            USING ERRCODE = 'no_data_found',
                  HINT = 'A work is split once two coders'' verdicts on it are imported, and differ.';
    ELSIF works = 0 THEN
        RAISE EXCEPTION 'audit "%" has no works for coder "%"', audited.audit, coder_name
            USING ERRCODE = 'no_data_found',
                  HINT = concat('metacan.assign_audit() divides the works.',
                                (SELECT ' These coders have some: ' || string_agg(DISTINCT s.coder, ', ') || '.'
                                 FROM metacan_store.audit_assignments AS s
                                 WHERE s.audit_id = audited.audit_id AND NOT s.is_withdrawn));
    ELSIF NOT adjudication AND NOT audited.is_assigned THEN
        RAISE WARNING 'audit "%" is not divided among coders, so "%" gets all its works', audited.audit, coder_name
            USING HINT = 'If you mean to call metacan.assign_audit(), do so before you send out forms.';
    END IF;

    IF lacking IS NOT NULL THEN
        SELECT count(*) FILTER (WHERE NOT w.has_abstract), every(metacan_store.is_synthetic(w.title, w.doi) IS TRUE)
        INTO hopeless, is_synthetic FROM metacan_store.audit_works AS w
        WHERE w.audit_id = audited.audit_id AND w.work_id = ANY (lacking);
        RAISE WARNING 'no abstract is loaded for % of these % works; by the frame''s metadata, % of those have none',
                      cardinality(lacking), works, hopeless
            USING HINT = CASE WHEN is_synthetic THEN 'These works are synthetic, so there is nothing to fetch.'
                              WHEN hopeless = cardinality(lacking) THEN 'Coders can follow a work''s DOI instead.'
                              ELSE 'Fetch the works of metacan.missing_abstracts from OpenAlex, as the manual shows '
                                   'under "Abstracts". Load them, and run this again.' END;
    END IF;
END
$$;

-- All the events of one coder or adjudicator, in the shape that a saved file gives them.
CREATE OR REPLACE FUNCTION metacan_store.form_events(id integer, coder_name text, adjudication boolean) RETURNS json
LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp AS $$
    SELECT coalesce(json_agg(json_build_object(
               'id', e.event_id, 'work_id', e.work_id, 'decided_at', metacan_store.iso_time(e.given_at),
               'verdict', e.verdict, 'note', e.note, 'replaces', e.replaces, 'withdraws', e.withdraws)
               ORDER BY e.given_at, e.work_id, e.event_id), '[]')
    FROM metacan_store.audit_events AS e
    WHERE e.audit_id = id AND e.coder = coder_name AND e.is_adjudication = adjudication;
$$;

-- The contents of a form, and the counts of prepare_form().  The works are in the queue's order, but without their
-- places in it, whose gaps would show who shares what.
CREATE OR REPLACE FUNCTION metacan_store.audit_form(name text, coder_name text, adjudication boolean,
                                                    language text,
                                                    OUT contents json, OUT works bigint, OUT coded bigint)
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp SET jit = off AS $$
DECLARE
    audited metacan_store.audits;
BEGIN
    PERFORM metacan_store.check_caller('metacan_store.audit_form');
    PERFORM metacan_store.check_version();
    coder_name := coalesce(coder_name, metacan_internal.acting_role());
    audited := metacan_store.named_audit(name);
    SELECT * INTO works, coded FROM metacan_store.prepare_form(audited, coder_name, adjudication);

    SELECT json_build_object(
        'audit', name, 'identity', audited.identity, 'coder', coder_name, 'is_adjudication', adjudication,
        'language', language, 'instructions', audited.instructions, 'question', h.question,
        'is_yes_no', h.is_yes_no, 'labels', h.labels, 'other_labels', h.other_labels,
        'events', metacan_store.form_events(audited.audit_id, coder_name, adjudication),
        'works', (SELECT json_agg(json_build_object(
                             'work_id', w.work_id, 'title', w.title, 'venue', w.venue, 'year', w.year, 'doi', w.doi,
                             'abstract', w.abstract, 'lang', w.lang, 'coders', w.coders) ORDER BY w.queue_position)
                  FROM metacan_store.form_works(audited.audit_id, coder_name, adjudication) AS w))
    INTO contents
    FROM metacan_store.form_wording(audited.head) AS h;
END
$$;

CALL metacan_store.allow('loader', 'EXECUTE', 'ROUTINE', 'metacan_store.audit_form');
