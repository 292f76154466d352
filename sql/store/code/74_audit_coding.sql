-- Coding an audit.  A coder has the queue and record_verdict(), and nothing else.

-- All that a coder may see of the works that are theirs.  Until an audit is assigned, they all are.
CREATE OR REPLACE FUNCTION metacan_store.coder_works(id integer, coder_name text)
RETURNS TABLE (queue_position integer, work_id text, title text, venue text, year integer, doi text,
               abstract text, lang text, is_coded boolean)
LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp AS $$
    SELECT w.queue_position, w.work_id, w.title, w.venue, w.year, w.doi, w.abstract, w.lang,
           (SELECT bool_or(e.is_live AND e.judge = coder_name) FROM metacan_store.audit_standings AS e
            WHERE e.audit_id = id AND e.work_id = w.work_id) IS TRUE
    FROM metacan_store.audits AS a
    JOIN metacan_store.audit_works AS w USING (audit_id)
    WHERE a.audit_id = id
      AND (NOT a.is_assigned OR EXISTS (SELECT FROM metacan_store.audit_assignments AS s
                                        WHERE s.audit_id = id AND s.work_id = w.work_id
                                          AND s.coder = coder_name AND NOT s.is_withdrawn))
    ORDER BY w.queue_position;
$$;

-- A function rather than a view's own query: the caller's conditions cannot get inside it, and
-- EXPLAIN ANALYZE cannot count the rows of other coders that it passes over.
CREATE OR REPLACE FUNCTION metacan_store.blind_queue()
RETURNS TABLE (audit text, head text, queue_position integer, work_id text, title text, venue text,
               year integer, doi text, abstract text, instructions text)
LANGUAGE sql STABLE SECURITY DEFINER SET search_path = pg_catalog, pg_temp SET jit = off AS $$
    SELECT metacan_store.check_caller('metacan_store.blind_queue');
    SELECT a.audit, a.head, w.queue_position, w.work_id, w.title, w.venue, w.year, w.doi, w.abstract,
           a.instructions
    FROM metacan_store.audits AS a, metacan_store.coder_works(a.audit_id, metacan_internal.acting_role()) AS w
    WHERE NOT w.is_coded
    ORDER BY a.audit, w.queue_position;
$$;

CREATE OR REPLACE VIEW metacan.audit_queue AS
SELECT q.audit, q.head, q.queue_position, q.work_id COLLATE "C" AS work_id, q.title, q.venue, q.year, q.doi,
       q.abstract,
       (SELECT string_agg(h.english -> a.head ->> l.label, E'\n' ORDER BY l.place)
        FROM metacan_internal.audit_question(q.head) AS a, unnest(a.labels) WITH ORDINALITY AS l (label, place))
           AS definition,
       (SELECT string_agg(h.french -> a.head ->> l.label, E'\n' ORDER BY l.place)
        FROM metacan_internal.audit_question(q.head) AS a, unnest(a.labels) WITH ORDINALITY AS l (label, place))
           AS definition_fr,
       q.instructions
FROM metacan_store.blind_queue() AS q,
     -- As one row, the definitions cannot be joined in a way that loses the order of the queue.
     (SELECT jsonb_object_agg(head, english) AS english, jsonb_object_agg(head, french) AS french
      FROM (SELECT head, jsonb_object_agg(label, label || ': ' || definition_en) AS english,
                   jsonb_object_agg(label, label || ' : ' || definition_fr) AS french
            FROM metacan.labels GROUP BY head) AS by_head) AS h;

CALL metacan_store.publish('metacan.audit_queue',
    'your role''s sampled works on which it has no verdict yet, without their labels',
    'audit', 'name of the audit',
    'head', 'the question to answer, with yes or no or with one of its labels',
    'queue_position', 'a random order in which to code, so that a part is a random sample too',
    'definition', 'what the labels in question mean, a line for each',
    'definition_fr', 'what the labels in question mean, in French',
    'instructions', 'what the audit''s lead asks of its coders');

-- Refuses a name that could be mistaken for another, or that no list of coders could show.
CREATE OR REPLACE FUNCTION metacan_store.check_coder(coder text) RETURNS void
LANGUAGE plpgsql IMMUTABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    IF (length(coder) BETWEEN 1 AND 200 AND coder !~ '^\s|\s$|[[:cntrl:]]') IS NOT TRUE THEN
        RAISE EXCEPTION 'invalid name of a coder: %', quote_nullable(left(coder, 200))
            USING ERRCODE = 'invalid_parameter_value',
                  HINT = 'A name has 1 to 200 characters, on one line, with no space at either end.';
    END IF;
END
$$;

-- A verdict as it is stored.
CREATE OR REPLACE FUNCTION metacan_store.read_verdict(head text, work text, given text) RETURNS text
LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    word CONSTANT text := lower(regexp_replace(given, '^[\s\u00A0]+|[\s\u00A0]+$', '', 'g') COLLATE "C");
    labels CONSTANT text[] := ARRAY(SELECT v.label FROM metacan_internal.vocabulary() AS v
                                    WHERE v.head = read_verdict.head AND NOT v.is_yes_no);
    answers CONSTANT text[] := coalesce(nullif(labels, '{}'), '{yes, no}');
    answer CONSTANT text := CASE word WHEN 'oui' THEN 'yes' WHEN 'non' THEN 'no' ELSE word END;
BEGIN
    IF (answer = ANY (answers) OR answer = 'unresolved') IS NOT TRUE THEN
        RAISE EXCEPTION 'invalid verdict % for work "%"', quote_nullable(left(given, 200)), work
            USING ERRCODE = 'invalid_parameter_value',
                  HINT = format('A verdict is %s or unresolved.', array_to_string(answers, ', '));
    END IF;
    RETURN answer;
END
$$;

-- Adds a verdict or an adjudication that is given in SQL, and returns it as stored.  It replaces every one of
-- that coder's, or of the adjudicators', that the database has.
CREATE OR REPLACE FUNCTION metacan_store.add_audit_entry(name text, work text, given text, adjudication boolean,
                                                         coder_name text)
RETURNS text LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp
    SET enable_seqscan = off SET jit = off AS $$
DECLARE
    audited metacan_store.audits;
    id integer;
    answer text;
    earlier text[];
BEGIN
    PERFORM metacan_store.check_version();

    -- As a foreign key would, keep the audit from being dropped meanwhile.
    SELECT * INTO audited FROM metacan_store.audits WHERE audit = name FOR KEY SHARE;
    id := coalesce(audited.audit_id, metacan_store.audit_id(name));
    work := coalesce(metacan_internal.normal_work_id(work), work);

    IF NOT EXISTS (SELECT FROM metacan_store.audit_works WHERE audit_id = audited.audit_id AND work_id = work) THEN
        RAISE EXCEPTION 'work "%" is not in audit "%"', work, name
            USING ERRCODE = 'invalid_parameter_value';
    END IF;
    answer := metacan_store.read_verdict(audited.head, work, given);
    earlier := ARRAY(SELECT event_id FROM metacan_store.audit_entries
                     WHERE audit_id = id AND work_id = work AND verdict IS NOT NULL
                       AND is_adjudication = adjudication AND (adjudication OR coder = coder_name));

    IF adjudication THEN
        IF EXISTS (SELECT FROM metacan_store.audit_outcomes
                   WHERE audit_id = id AND work_id = work AND ratings IS NULL) THEN
            RAISE EXCEPTION 'work "%" has no verdict to adjudicate', work
                USING ERRCODE = 'object_not_in_prerequisite_state', HINT = 'A coder must record one first.';
        END IF;
    -- A coder may still correct a verdict that is older than the assignment.
    ELSIF audited.is_assigned AND earlier = '{}'
          AND NOT EXISTS (SELECT FROM metacan_store.audit_assignments
                          WHERE audit_id = id AND work_id = work AND coder = coder_name) THEN
        RAISE EXCEPTION 'work "%" of audit "%" was not assigned to coder "%"', work, name, coder_name
            USING ERRCODE = 'invalid_parameter_value';
    END IF;

    INSERT INTO metacan_store.audit_entries (audit_id, work_id, is_adjudication, verdict, coder, replaces,
                                             recorded_by, recorded_at)
    VALUES (id, work, adjudication, answer, coder_name, earlier, metacan_internal.acting_role(), clock_timestamp());
    RETURN answer;
END
$$;

CREATE OR REPLACE FUNCTION metacan.record_verdict(audit text, work_id text, verdict text) RETURNS text
LANGUAGE sql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
    SELECT metacan_store.check_caller('metacan.record_verdict');
    SELECT metacan_store.add_audit_entry(audit, work_id, verdict, adjudication => false,
                                         coder_name => metacan_internal.acting_role());
$$;
COMMENT ON FUNCTION metacan.record_verdict IS
    'record yes, no, a label or unresolved for a sampled work, superseding your earlier verdict';

CREATE OR REPLACE FUNCTION metacan.adjudicate(audit text, work_id text, verdict text) RETURNS text
LANGUAGE sql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
    SELECT metacan_store.check_caller('metacan.adjudicate');
    SELECT metacan_store.add_audit_entry(audit, work_id, verdict, adjudication => true,
                                         coder_name => metacan_internal.acting_role());
$$;
COMMENT ON FUNCTION metacan.adjudicate IS 'settle the verdict on a coded work, whatever its coders say';

CALL metacan_store.allow('coder', 'SELECT', 'TABLE', 'metacan.audit_queue');
CALL metacan_store.allow('coder', 'EXECUTE', 'ROUTINE',
                         'metacan_store.blind_queue', 'metacan.record_verdict');
CALL metacan_store.allow('reader', 'EXECUTE', 'ROUTINE', 'metacan_store.blind_queue');
CALL metacan_store.allow('loader', 'EXECUTE', 'ROUTINE', 'metacan.record_verdict', 'metacan.adjudicate');
