-- Adding a wave to an audit: from its reserve, or from the store if that still has the same works.

-- Fills an audit's reserve afresh.  That continues its sample only if the store still has the strata that
-- it had, with the same works at the head of each.
CREATE OR REPLACE FUNCTION metacan_store.refill_reserve(audited metacan_store.audits, strata text[], sizes bigint[],
                                                        wanted bigint[])
RETURNS void LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    first_budget CONSTANT integer := (SELECT works FROM metacan_store.audit_waves
                                      WHERE audit_id = audited.audit_id AND wave = 1);
    spare bigint;
    frame record;
BEGIN
    DELETE FROM metacan_store.audit_reserve WHERE audit_id = audited.audit_id;
    GET DIAGNOSTICS spare = ROW_COUNT;
    frame := metacan_store.fill_reserve(audited, first_budget, wanted);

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
    PERFORM metacan_store.check_caller('metacan.extend_audit');
    PERFORM metacan_store.check_budget(budget);
    audited := metacan_store.lock_audit(name);
    UPDATE metacan_store.audits SET waves = waves + 1 WHERE audit_id = audited.audit_id RETURNING * INTO audited;

    SELECT * INTO strata, sizes, earlier FROM metacan_store.stored_strata(audited.audit_id);
    samples := metacan_internal.grow_sample(audited.head, audited.aim, audited.group_names, strata, sizes, earlier,
                                            budget);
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
            audited.head, audited.aim, audited.group_names, strata, sizes, earlier,
            budget + metacan_store.spare_works()));
    END IF;

    RETURN QUERY SELECT * FROM metacan_store.take_wave(audited, strata, sizes, samples);
    IF audited.is_assigned THEN
        PERFORM metacan_store.divide_works(audited, first_wave => audited.waves);
    END IF;
END
$$;
COMMENT ON FUNCTION metacan.extend_audit IS
    'add a wave of works to an audit, and divide it among its coders; every verdict is kept';

CALL metacan_store.allow('loader', 'EXECUTE', 'ROUTINE', 'metacan.extend_audit');
