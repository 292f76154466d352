-- Drawing an audit.
--
-- Each stratum has one random order, and each wave takes its next works.  A draw copies more of them than it
-- needs into a reserve, so that the audit can grow whatever is loaded or deleted in the meantime.

-- How many works a draw sets aside beyond those that it needs.  That is more than most teams go on to code,
-- and few enough to copy in a moment.
CREATE OR REPLACE FUNCTION metacan_store.spare_works() RETURNS integer
LANGUAGE sql IMMUTABLE AS 'SELECT 5000';

-- Copies the first works of each stratum into the reserve, and returns the strata as the store now has them.
-- Give the first wave's budget, and how many works each stratum is to have, or NULL for its share of that budget
-- and of the spare works.  It is one statement, so that sizes and works describe one state of the data.
CREATE OR REPLACE FUNCTION metacan_store.fill_reserve(audited metacan_store.audits, budget integer, wanted bigint[],
                                                      OUT strata text[], OUT sizes bigint[], OUT candidates bigint[])
LANGUAGE sql SET search_path = pg_catalog, pg_temp AS $$
    WITH frame AS MATERIALIZED (
        SELECT * FROM metacan_store.frame_strata(audited, budget)
    ), reserve AS (
        INSERT INTO metacan_store.audit_reserve (audit_id, stratum, draw_position, work_id, prediction_status, title,
                                                 venue, year, doi, abstract, field, lang, has_abstract, codex, gemma)
        SELECT audited.audit_id, f.strata[d.ordinal], d.draw_position, d.work_id,
               metacan.field(d.prediction, 'prediction_status'), w.title, w.venue, w.year, w.doi,
               nullif(w.extra ->> 'abstract', ''), w.field, w.lang, w.has_abstract, v.codex, v.gemma
        FROM frame AS f
        CROSS JOIN metacan_store.frame_of(audited) AS o
        CROSS JOIN metacan_store.first_works(audited, f.first_cells, f.run_strata, f.sizes, coalesce(
            wanted, metacan_internal.grow_sample(audited.head, audited.aim, audited.group_names, f.strata, f.sizes,
                                                 f.samples, budget + metacan_store.spare_works()))) AS d
        CROSS JOIN metacan_internal.audit_votes(d.prediction, o.question) AS v
        LEFT JOIN LATERAL (SELECT * FROM metacan_store.works AS w WHERE w.work_id = d.work_id COLLATE "C" LIMIT 1)
            AS w ON true
    ), agreements AS (
        INSERT INTO metacan_store.audit_agreements (audit_id, stratum, group_by, subgroups, works)
        SELECT audited.audit_id, c.stratum, c.group_by, array_agg(c.subgroup), array_agg(c.works)
        FROM frame AS f, metacan_store.count_agreements(audited, f.first_cells, f.run_strata, f.strata) AS c
        WHERE audited.aim = 'teachers' AND audited.waves = 1
        GROUP BY c.stratum, c.group_by
    )
    SELECT f.strata, f.sizes, f.candidates FROM frame AS f;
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
    PERFORM metacan_store.check_caller('metacan.draw_audit');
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
    frame := metacan_store.fill_reserve(audited, NULL, wanted);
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
    PERFORM metacan_store.check_caller('metacan.start_audit');
    aim := metacan_internal.audit_aim(head, aim);
    PERFORM metacan_store.check_budget(budget);
    -- Unlike random(), a UUID cannot be foretold.
    seed := coalesce(seed, uuid_hash_extended(gen_random_uuid(), 0));

    audited := metacan_store.create_audit(name, head, aim, cohort, seed, instructions);
    frame := metacan_store.fill_reserve(audited, budget, NULL);
    UPDATE metacan_store.audits SET candidates = nullif(frame.candidates, '{}') WHERE audit_id = audited.audit_id;
    RETURN QUERY
    SELECT * FROM metacan_store.take_wave(audited, frame.strata, frame.sizes,
                                          metacan_store.first_samples(audited, frame.strata, frame.sizes, budget));
END
$$;
COMMENT ON FUNCTION metacan.start_audit IS
    'freeze the sample that plan_audit() shows, of the current release or of a cohort, for blind coding';

CALL metacan_store.allow('loader', 'EXECUTE', 'ROUTINE', 'metacan.draw_audit', 'metacan.start_audit');
