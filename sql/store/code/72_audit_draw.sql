-- Drawing, extending and dropping an audit.
--
-- Each stratum has one random order, and each wave takes its next works.  A draw copies more of them than it
-- needs into a reserve, so that the audit can grow whatever is loaded or deleted in the meantime.

-- The audit of this name.
CREATE OR REPLACE FUNCTION metacan_store.named_audit(name text) RETURNS metacan_store.audits
LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    named metacan_store.audits;
BEGIN
    SELECT * INTO named FROM metacan_store.audits WHERE audit = name;
    IF NOT FOUND THEN
        RAISE EXCEPTION 'audit "%" does not exist', name
            USING ERRCODE = 'undefined_object',
                  HINT = 'The views audit_queue and audit_progress name the audits.';
    END IF;
    RETURN named;
END
$$;

CREATE OR REPLACE FUNCTION metacan_store.audit_id(name text) RETURNS integer
LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp AS $$
    SELECT (metacan_store.named_audit(name)).audit_id;
$$;

-- An audit's strata, with an element for each.
CREATE OR REPLACE FUNCTION metacan_store.stored_strata(id integer, OUT strata text[], OUT sizes bigint[],
                                                       OUT samples bigint[])
LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp AS $$
    SELECT array_agg(stratum ORDER BY ordinal), array_agg(stratum_size ORDER BY ordinal),
           array_agg(sampled ORDER BY ordinal)
    FROM metacan_store.audit_strata WHERE audit_id = id;
$$;

-- Stores a proposed audit, as yet without strata or works.
CREATE OR REPLACE FUNCTION metacan_store.create_audit(name text, head text, aim text, cohort text, seed bigint,
                                                      instructions text)
RETURNS metacan_store.audits LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    longest_instructions CONSTANT integer := 100000;
    audited metacan_store.audits;
BEGIN
    IF (length(btrim(name)) > 0 AND length(name) <= 200) IS NOT TRUE THEN
        RAISE EXCEPTION 'an audit needs a name of 1 to 200 characters'
            USING ERRCODE = 'invalid_parameter_value';
    ELSIF length(instructions) > longest_instructions THEN
        RAISE EXCEPTION 'the instructions are longer than % characters', longest_instructions
            USING ERRCODE = 'string_data_right_truncation';
    END IF;
    PERFORM metacan_store.begin_write(alone => false);

    audited := metacan_store.proposed_audit(head, aim, cohort);
    IF audited.model_version IS NULL THEN
        PERFORM metacan_store.check_frame(audited, '{}', '{}');
    END IF;
    INSERT INTO metacan_store.audits (audit, head, model_version, assessable, seed, drawn_by, drawn_at, aim,
                                      cohort, instructions)
    VALUES (name, head, audited.model_version, audited.assessable, seed, metacan_internal.acting_role(), now(),
            aim, cohort, nullif(instructions, ''))
    ON CONFLICT DO NOTHING
    RETURNING * INTO audited;
    IF NOT FOUND THEN
        RAISE EXCEPTION 'audit "%" already exists', name
            USING ERRCODE = 'duplicate_object',
                  HINT = 'Choose another name, or drop it with metacan.drop_audit().';
    END IF;
    RETURN audited;
END
$$;

-- How many works a draw sets aside beyond those that it needs.  That is more than most teams go on to code,
-- and few enough to copy in a moment.
CREATE OR REPLACE FUNCTION metacan_store.spare_works() RETURNS integer
LANGUAGE sql IMMUTABLE AS 'SELECT 5000';

-- Copies the first works of each stratum into the reserve, and returns the strata as the store now has them.
-- Give either how many each is to have, or a budget to divide.  It is one statement, so that sizes and works
-- describe one state of the data.
CREATE OR REPLACE FUNCTION metacan_store.fill_reserve(audited metacan_store.audits, wanted bigint[], budget integer,
                                                      OUT strata text[], OUT sizes bigint[])
LANGUAGE sql SET search_path = pg_catalog, pg_temp AS $$
    WITH frame AS MATERIALIZED (
        SELECT * FROM metacan_store.frame_strata(audited)
    ), reserve AS (
        INSERT INTO metacan_store.audit_reserve (audit_id, stratum, draw_position, work_id, prediction_status, title,
                                                 venue, year, doi, abstract, field, lang, has_abstract, codex, gemma)
        SELECT audited.audit_id, f.strata[d.ordinal], d.draw_position, d.work_id,
               metacan.field(d.prediction, 'prediction_status'), w.title, w.venue, w.year, w.doi,
               nullif(w.extra ->> 'abstract', ''), w.field, w.lang, w.has_abstract, v.codex, v.gemma
        FROM frame AS f
        CROSS JOIN metacan_store.first_works(audited, f.first_cells, f.sizes, coalesce(
            wanted, metacan_internal.grow_sample(audited.head, audited.aim, f.strata, f.sizes, f.samples, budget))) AS d
        JOIN metacan.votes(d.prediction) AS v ON v.head = audited.head
        LEFT JOIN LATERAL (SELECT * FROM metacan_store.works AS w WHERE w.work_id = d.work_id COLLATE "C" LIMIT 1)
            AS w ON true
    ), agreements AS (
        INSERT INTO metacan_store.audit_agreements (audit_id, group_by, subgroups, works)
        SELECT audited.audit_id, c.group_by, array_agg(c.subgroup), array_agg(c.works)
        FROM frame AS f,
             metacan_store.count_subgroups(audited, f.first_cells[array_position(f.strata, 'agreement')]) AS c
        WHERE audited.waves = 1
        GROUP BY c.group_by
    )
    SELECT f.strata, f.sizes FROM frame AS f;
$$;

-- Moves works from the reserve until the strata have these samples, and records that as the last wave.  The
-- queue has a hash of its own: by the draw's, the works of the largest stratum would all come first.
CREATE OR REPLACE FUNCTION metacan_store.take_wave(audited metacan_store.audits, strata text[], sizes bigint[],
                                                   samples bigint[])
RETURNS TABLE (stratum text, stratum_size bigint, sampled bigint, note text)
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
#variable_conflict use_column
DECLARE
    earlier CONSTANT bigint := (SELECT count(*) FROM metacan_store.audit_works WHERE audit_id = audited.audit_id);
    added bigint;
BEGIN
    INSERT INTO metacan_store.audit_strata (audit_id, stratum, stratum_size, sampled, ordinal)
    SELECT audited.audit_id, s.* FROM unnest(strata, sizes, samples) WITH ORDINALITY AS s
    ON CONFLICT (audit_id, stratum) DO UPDATE SET sampled = excluded.sampled;

    WITH taken AS (
        DELETE FROM metacan_store.audit_reserve
        WHERE audit_id = audited.audit_id AND draw_position <= samples[array_position(strata, stratum)]
        RETURNING *
    )
    INSERT INTO metacan_store.audit_works (audit_id, work_id, stratum, prediction_status, title, venue, year, doi,
                                           abstract, field, lang, has_abstract, codex, gemma, wave, queue_position)
    SELECT audit_id, work_id, stratum, prediction_status, title, venue, year, doi, abstract, field, lang,
           has_abstract, codex, gemma, audited.waves,
           earlier + row_number() OVER (ORDER BY metacan_store.audit_hash('queue:' || audited.seed || ':', work_id))
    FROM taken;
    GET DIAGNOSTICS added = ROW_COUNT;
    ASSERT earlier + added = (SELECT sum(works) FROM unnest(samples) AS works), 'the reserve has too few works';

    INSERT INTO metacan_store.audit_waves (audit_id, wave, works, drawn_by, drawn_at)
    VALUES (audited.audit_id, audited.waves, added, metacan_internal.acting_role(), now());

    RETURN QUERY
    SELECT s.name, CASE WHEN NOT impossible THEN s.size END, s.works,
           CASE WHEN impossible THEN 'a consensus on this head cannot exist in this release'
                ELSE metacan_store.stratum_note(s.name, s.size, s.works) END
    FROM unnest(strata, sizes, samples) AS s (name, size, works),
         LATERAL (SELECT s.name = 'consensus' AND s.size = 0 AND NOT audited.assessable) AS t (impossible);
END
$$;

CREATE OR REPLACE FUNCTION metacan.draw_audit(name text, head text, per_stratum integer, seed bigint,
                                              neither integer DEFAULT NULL)
RETURNS TABLE (stratum text, stratum_size bigint, sampled bigint, note text)
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp SET jit = off AS $$
DECLARE
    heads CONSTANT text[] := ARRAY(SELECT v.head FROM metacan_internal.vocabulary() AS v WHERE v.is_yes_no);
    wanted CONSTANT bigint[] := ARRAY[per_stratum, per_stratum, coalesce(neither, per_stratum)];
    audited metacan_store.audits;
    frame record;
BEGIN
    IF (head = ANY (heads)) IS NOT TRUE THEN
        RAISE EXCEPTION '"%" is not a yes/no head', head
            USING ERRCODE = 'invalid_parameter_value',
                  HINT = format('These are: %s. metacan.start_audit() takes any head.', array_to_string(heads, ', '));
    ELSIF (1 <= ALL (wanted) AND 100000 >= ALL (wanted)) IS NOT TRUE THEN
        RAISE EXCEPTION 'a stratum''s sample must have 1 to 100000 works'
            USING ERRCODE = 'invalid_parameter_value';
    ELSIF seed IS NULL THEN
        RAISE EXCEPTION 'an audit needs a seed'
            USING ERRCODE = 'null_value_not_allowed',
                  HINT = 'Choose a long random number, and keep it from the coders.';
    END IF;

    audited := metacan_store.create_audit(name, head, NULL, NULL, seed, NULL);
    frame := metacan_store.fill_reserve(audited, wanted, NULL);
    PERFORM metacan_store.check_frame(audited, frame.strata, frame.sizes);
    RETURN QUERY
    SELECT * FROM metacan_store.take_wave(audited, frame.strata, frame.sizes, ARRAY(
        SELECT least(s.size, s.works) FROM unnest(frame.sizes, wanted) AS s (size, works)));
END
$$;
COMMENT ON FUNCTION metacan.draw_audit IS
    'freeze a sample of the current release, stratified by one yes/no head, for blind coding';

CREATE OR REPLACE FUNCTION metacan.start_audit(name text, head text, budget integer, aim text DEFAULT NULL,
                                               cohort text DEFAULT NULL, seed bigint DEFAULT NULL,
                                               instructions text DEFAULT NULL)
RETURNS TABLE (stratum text, stratum_size bigint, sampled bigint, note text)
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp SET jit = off AS $$
DECLARE
    audited metacan_store.audits;
    frame record;
BEGIN
    aim := metacan_internal.audit_aim(head, aim);
    PERFORM metacan_store.check_budget(budget);
    -- Unlike random(), a UUID cannot be foretold.
    seed := coalesce(seed, uuid_hash_extended(gen_random_uuid(), 0));

    audited := metacan_store.create_audit(name, head, aim, cohort, seed, instructions);
    frame := metacan_store.fill_reserve(audited, NULL, budget + metacan_store.spare_works());
    RETURN QUERY
    SELECT * FROM metacan_store.take_wave(audited, frame.strata, frame.sizes,
                                          metacan_store.first_samples(audited, frame.strata, frame.sizes, budget));
END
$$;
COMMENT ON FUNCTION metacan.start_audit IS
    'freeze the sample that plan_audit() shows, of the current release or of a cohort, for blind coding';

-- Fills an audit's reserve afresh.  That continues its sample only if the store still has the strata that
-- it had, with the same works at the head of each.
CREATE OR REPLACE FUNCTION metacan_store.refill_reserve(audited metacan_store.audits, strata text[], sizes bigint[],
                                                        wanted bigint[])
RETURNS void LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    spare bigint;
    frame record;
BEGIN
    DELETE FROM metacan_store.audit_reserve WHERE audit_id = audited.audit_id;
    GET DIAGNOSTICS spare = ROW_COUNT;
    frame := metacan_store.fill_reserve(audited, wanted, NULL);

    DELETE FROM metacan_store.audit_reserve AS r
    USING metacan_store.audit_strata AS s, metacan_store.audit_works AS w
    WHERE r.audit_id = audited.audit_id AND (s.audit_id, s.stratum) = (r.audit_id, r.stratum)
      AND (w.audit_id, w.work_id, w.stratum) = (r.audit_id, r.work_id, r.stratum) AND r.draw_position <= s.sampled;
    IF (frame.strata, frame.sizes) IS DISTINCT FROM (strata, sizes)
       OR EXISTS (SELECT FROM metacan_store.audit_reserve JOIN metacan_store.audit_strata USING (audit_id, stratum)
                  WHERE audit_id = audited.audit_id AND draw_position <= sampled) THEN
        RAISE EXCEPTION 'audit "%" cannot grow by so many works', audited.audit
            USING ERRCODE = 'object_not_in_prerequisite_state',
                  DETAIL = format('The works from which it was drawn have changed, and it has %s in reserve.', spare),
                  HINT = 'Add no more than those, or start another audit.';
    END IF;
END
$$;

-- Locks an audit against another extension, assignment or drop, but not against its coders.  Each of those
-- changes its row, so above READ COMMITTED a snapshot that missed one fails here.
CREATE OR REPLACE FUNCTION metacan_store.lock_audit(name text) RETURNS metacan_store.audits
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    audited metacan_store.audits;
BEGIN
    PERFORM metacan_store.check_version();
    WHILE audited.audit_id IS NULL LOOP
        PERFORM metacan_store.audit_id(name);
        SELECT * INTO audited FROM metacan_store.audits WHERE audit = name FOR NO KEY UPDATE;
    END LOOP;
    RETURN audited;
END
$$;

CREATE OR REPLACE FUNCTION metacan.extend_audit(name text, budget integer)
RETURNS TABLE (stratum text, stratum_size bigint, sampled bigint, note text)
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp SET jit = off AS $$
DECLARE
    audited metacan_store.audits;
    strata text[];
    sizes bigint[];
    earlier bigint[];
    samples bigint[];
BEGIN
    PERFORM metacan_store.check_budget(budget);
    audited := metacan_store.lock_audit(name);
    UPDATE metacan_store.audits SET waves = waves + 1 WHERE audit_id = audited.audit_id RETURNING * INTO audited;

    SELECT * INTO strata, sizes, earlier FROM metacan_store.stored_strata(audited.audit_id);
    samples := metacan_internal.grow_sample(audited.head, audited.aim, strata, sizes, earlier, budget);
    IF samples = earlier THEN
        RAISE EXCEPTION 'audit "%" already has every work that it could draw', name
            USING ERRCODE = 'object_not_in_prerequisite_state';
    END IF;

    IF EXISTS (SELECT FROM unnest(strata, earlier, samples) AS s (stratum, earlier, works)
               WHERE s.works > s.earlier
                 AND NOT EXISTS (SELECT FROM metacan_store.audit_reserve AS r
                                 WHERE (r.audit_id, r.stratum, r.draw_position)
                                     = (audited.audit_id, s.stratum, s.works))) THEN
        PERFORM metacan_store.refill_reserve(audited, strata, sizes, metacan_internal.grow_sample(
            audited.head, audited.aim, strata, sizes, earlier, budget + metacan_store.spare_works()));
    END IF;

    RETURN QUERY SELECT * FROM metacan_store.take_wave(audited, strata, sizes, samples);
    IF audited.is_assigned THEN
        PERFORM metacan_store.divide_works(audited, first_wave => audited.waves);
    END IF;
END
$$;
COMMENT ON FUNCTION metacan.extend_audit IS
    'add a wave of works to an audit, and divide it among its coders; every verdict is kept';

CREATE OR REPLACE FUNCTION metacan.drop_audit(name text, force boolean DEFAULT false) RETURNS void
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    id integer;
    entries bigint;
BEGIN
    PERFORM metacan_store.check_version();
    id := metacan_store.audit_id(name);

    -- This waits for coders who are recording, so that their verdicts are counted below.
    DELETE FROM metacan_store.audits WHERE audit_id = id;
    PERFORM metacan_internal.check_snapshot('metacan_store.audit_entries');
    DELETE FROM metacan_store.audit_entries WHERE audit_id = id;
    GET DIAGNOSTICS entries = ROW_COUNT;
    IF entries > 0 AND force IS NOT TRUE THEN
        RAISE EXCEPTION 'audit "%" has verdicts', name
            USING ERRCODE = 'dependent_objects_still_exist',
                  DETAIL = format('Dropping it would lose all %s.', entries),
                  HINT = 'Pass force => true to drop them too.';
    END IF;
    DELETE FROM metacan_store.audit_works WHERE audit_id = id;
    DELETE FROM metacan_store.audit_strata WHERE audit_id = id;
    DELETE FROM metacan_store.audit_waves WHERE audit_id = id;
    DELETE FROM metacan_store.audit_reserve WHERE audit_id = id;
    DELETE FROM metacan_store.audit_agreements WHERE audit_id = id;
    DELETE FROM metacan_store.audit_assignments WHERE audit_id = id;
END
$$;
COMMENT ON FUNCTION metacan.drop_audit IS 'remove an audit; one that has verdicts needs force';

CALL metacan_store.allow('loader', 'EXECUTE', 'ROUTINE', 'metacan.draw_audit', 'metacan.start_audit',
                         'metacan.extend_audit', 'metacan.drop_audit');
