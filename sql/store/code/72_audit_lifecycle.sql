-- Finding, creating, locking and dropping an audit.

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
                                      cohort, instructions, cohort_works, group_names)
    VALUES (name, audited.head, audited.model_version, audited.assessable, seed, metacan_internal.acting_role(),
            now(), aim, cohort, nullif(instructions, ''), audited.cohort_works, audited.group_names)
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

CREATE OR REPLACE FUNCTION metacan.drop_audit(name text, force boolean DEFAULT false) RETURNS void
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    id integer;
    entries bigint;
BEGIN
    PERFORM metacan_store.check_caller('metacan.drop_audit');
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

CALL metacan_store.allow('loader', 'EXECUTE', 'ROUTINE', 'metacan.drop_audit');
