-- What an audit's budget would buy.

-- Nobody codes more than 100,000 works at a time.
CREATE OR REPLACE FUNCTION metacan_store.check_budget(budget integer) RETURNS void
LANGUAGE plpgsql IMMUTABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    IF (budget BETWEEN 1 AND 100000) IS NOT TRUE THEN
        RAISE EXCEPTION 'a budget must be 1 to 100000 works' USING ERRCODE = 'invalid_parameter_value';
    END IF;
END
$$;

-- Refuses strata from which nothing can be drawn.
CREATE OR REPLACE FUNCTION metacan_store.check_frame(audited metacan_store.audits, strata text[], sizes bigint[])
RETURNS void LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    IF (SELECT every(metacan_store.is_agreement(stratum)) FROM unnest(strata) AS stratum) THEN
        RAISE EXCEPTION 'the teachers have no conflict on head "%" to audit', audited.head
            USING ERRCODE = 'object_not_in_prerequisite_state',
                  DETAIL = format('They agree on all %s works that both judged.',
                                  (SELECT sum(size) FROM unnest(sizes) AS size));
    ELSIF 0 < ANY (sizes) THEN
        RETURN;
    ELSIF audited.aim = 'teachers'
          AND EXISTS (SELECT FROM metacan_store.frame_of(audited) AS o,
                                  metacan_store.audit_frame(o.release, o.cohort, o.question, true)) THEN
        RAISE EXCEPTION 'no work has a known vote of both teachers on head "%"', audited.head
            USING ERRCODE = 'object_not_in_prerequisite_state',
                  HINT = 'If metacan.releases lacks their release, add it with metacan.register_release().';
    ELSIF audited.cohort IS NOT NULL THEN
        RAISE EXCEPTION 'cohort "%" has no predictions to audit', audited.cohort
            USING ERRCODE = 'object_not_in_prerequisite_state',
                  HINT = 'Load those of its release, which the view metacan.cohorts shows.';
    END IF;
    RAISE EXCEPTION 'there are no predictions to audit'
        USING ERRCODE = 'object_not_in_prerequisite_state',
              HINT = 'Load some, or choose another release with metacan.use_release().';
END
$$;

-- The samples of a first wave.  Every stratum needs two works, or the results could have no standard error,
-- and every group needs enough to have figures.
CREATE OR REPLACE FUNCTION metacan_store.first_samples(audited metacan_store.audits, strata text[],
                                                       sizes bigint[], budget integer)
RETURNS bigint[] LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    nothing CONSTANT bigint[] := array_fill(0, ARRAY[cardinality(strata)]);
    groups CONSTANT integer := cardinality(audited.group_names);
    needed CONSTANT bigint := metacan_internal.least_budget(audited.head, audited.aim, audited.group_names, strata,
                                                            sizes, nothing);
BEGIN
    PERFORM metacan_store.check_frame(audited, strata, sizes);
    IF budget < needed AND groups IS NULL THEN
        RAISE EXCEPTION 'a budget of % is too small for this audit', budget
            USING ERRCODE = 'invalid_parameter_value',
                  HINT = format('It needs at least %s works, to have two from each stratum.', needed);
    ELSIF budget < needed THEN
        RAISE EXCEPTION 'a budget of % is too small for the % groups of cohort "%"', budget, groups, audited.cohort
            USING ERRCODE = 'invalid_parameter_value',
                  HINT = format('They need at least %s works, and about 100 each for a useful comparison. '
                                'Raise the budget, or save the cohort with fewer groups.', needed);
    END IF;
    RETURN metacan_internal.grow_sample(audited.head, audited.aim, audited.group_names, strata, sizes, nothing,
                                        budget);
END
$$;

-- What there is to say of a stratum's sample.
CREATE OR REPLACE FUNCTION metacan_store.stratum_note(stratum text, size bigint, sampled bigint) RETURNS text
LANGUAGE sql IMMUTABLE SET search_path = pg_catalog, pg_temp AS $$
    SELECT CASE WHEN metacan_store.is_agreement(stratum) THEN 'not sampled, as it cannot tell the teachers apart'
                WHEN size = 0 THEN 'empty'
                WHEN size = sampled THEN 'taken whole' END;
$$;

CREATE OR REPLACE FUNCTION metacan.plan_audit(head text, budget integer, aim text DEFAULT NULL,
                                              cohort text DEFAULT NULL)
RETURNS TABLE (part text, name text, label text, stratum_size bigint, sampled bigint, assumed double precision,
               width double precision, note text)
LANGUAGE plpgsql STABLE SECURITY DEFINER SET search_path = pg_catalog, pg_temp SET jit = off AS $$
DECLARE
    audited metacan_store.audits;
    frame record;
    samples bigint[];
BEGIN
    PERFORM metacan_store.check_caller('metacan.plan_audit');
    PERFORM metacan_store.check_budget(budget);
    audited := metacan_store.proposed_audit(head, metacan_internal.audit_aim(head, aim), cohort);
    SELECT * INTO frame FROM metacan_store.frame_strata(audited, budget);
    samples := metacan_store.first_samples(audited, frame.strata, frame.sizes, budget);

    RETURN QUERY
    SELECT f.part, f.name, f.label, f.size, f.works, f.assumed, f.width,
           CASE f.part WHEN 'stratum' THEN metacan_store.stratum_note(f.name, f.size, f.works) ELSE f.note END
    FROM ROWS FROM (metacan_internal.audit_forecast(audited.head, audited.aim, audited.group_names, frame.strata,
                                                    frame.sizes, samples, audited.assessable,
                                                    metacan_store.trend_positions(audited), frame.candidates),
                    unnest(frame.sizes), unnest(samples)) AS f (part, name, label, assumed, width, note, size, works);
END
$$;
COMMENT ON FUNCTION metacan.plan_audit IS
    'the strata and samples that a budget would buy, and the widths to expect at the rates that it assumes';

CALL metacan_store.allow('reader', 'EXECUTE', 'ROUTINE', 'metacan.plan_audit');
