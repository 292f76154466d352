-- Drawing and dropping an audit.

-- The id of a named audit.
CREATE OR REPLACE FUNCTION metacan_store.audit_id(name text) RETURNS integer
LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    id integer := (SELECT a.audit_id FROM metacan_store.audits AS a WHERE a.audit = name);
BEGIN
    IF id IS NULL THEN
        RAISE EXCEPTION 'audit "%" does not exist', name
            USING ERRCODE = 'undefined_object',
                  HINT = 'The views audit_queue and audit_progress name the audits.';
    END IF;
    RETURN id;
END
$$;

-- Refuse an audit that makes no sense.  Nobody codes 100,000 works a stratum.
CREATE OR REPLACE FUNCTION metacan_store.check_audit_request(name text, head text, sizes integer[], seed bigint)
RETURNS void LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    heads text[] := ARRAY(SELECT v.head FROM metacan_internal.vocabulary() AS v WHERE v.is_yes_no);
BEGIN
    IF (length(btrim(name)) > 0 AND length(name) <= 200) IS NOT TRUE THEN
        RAISE EXCEPTION 'an audit needs a name of 1 to 200 characters'
            USING ERRCODE = 'invalid_parameter_value';
    ELSIF (head = ANY (heads)) IS NOT TRUE THEN
        RAISE EXCEPTION '"%" is not a yes/no head', head
            USING ERRCODE = 'invalid_parameter_value',
                  HINT = format('These are: %s.', array_to_string(heads, ', '));
    ELSIF (1 <= ALL (sizes) AND 100000 >= ALL (sizes)) IS NOT TRUE THEN
        RAISE EXCEPTION 'a stratum''s sample must have 1 to 100000 works'
            USING ERRCODE = 'invalid_parameter_value';
    ELSIF seed IS NULL THEN
        RAISE EXCEPTION 'an audit needs a seed'
            USING ERRCODE = 'null_value_not_allowed',
                  HINT = 'Choose a long random number, and keep it from the coders.';
    END IF;
END
$$;

-- Take the works of each stratum whose hashes come first.  It is one statement, so that sizes and
-- sample describe one state of the data.  The queue has a hash of its own: by the first, the works
-- of the largest stratum would all come first.
CREATE OR REPLACE FUNCTION metacan_store.fill_audit(id integer, release smallint, label metacan.labelset,
                                                    sizes integer[], seed bigint)
RETURNS void LANGUAGE sql AS $$
    WITH frame AS NOT MATERIALIZED (
        SELECT p.work_id, p.prediction,
               CASE WHEN metacan.has_consensus(p.prediction, label) THEN 1
                    WHEN metacan.has_candidate(p.prediction, label) THEN 2
                    ELSE 3 END AS ordinal
        FROM metacan_store.predictions AS p
        WHERE p.release_id = release
    ), strata AS (
        INSERT INTO metacan_store.audit_strata (audit_id, stratum, ordinal, stratum_size, sampled)
        SELECT id, s.stratum, ordinal, coalesce(c.works, 0), least(coalesce(c.works, 0), s.wanted)
        FROM unnest(ARRAY['consensus', 'candidate_only', 'neither'], sizes)
                 WITH ORDINALITY AS s (stratum, wanted, ordinal)
        LEFT JOIN (SELECT ordinal, count(*) AS works FROM frame GROUP BY ordinal) AS c USING (ordinal)
        RETURNING stratum, ordinal, sampled
    )
    INSERT INTO metacan_store.audit_works (audit_id, work_id, stratum, prediction_status,
                                           queue_position, title, venue, year, doi)
    SELECT id, drawn.work_id, s.stratum, metacan.field(drawn.prediction, 'prediction_status'),
           row_number() OVER (ORDER BY sha256(convert_to(
               'queue:' || seed::text || ':' || drawn.work_id, 'UTF8'))),
           w.title, w.venue, w.year, w.doi
    FROM strata AS s
    CROSS JOIN LATERAL (SELECT f.work_id, f.prediction FROM frame AS f
                        WHERE f.ordinal = s.ordinal
                        ORDER BY sha256(convert_to(seed::text || ':' || f.work_id, 'UTF8'))
                        LIMIT s.sampled) AS drawn
    LEFT JOIN LATERAL (SELECT w.title, w.venue, w.year, w.doi FROM metacan_store.works AS w
                       WHERE w.work_id = drawn.work_id LIMIT 1) AS w ON true;
$$;

CREATE OR REPLACE FUNCTION metacan.draw_audit(name text, head text, per_stratum integer, seed bigint,
                                              neither integer DEFAULT NULL)
RETURNS TABLE (stratum text, stratum_size bigint, sampled bigint, note text)
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp SET jit = off AS $$
DECLARE
    sizes integer[] := ARRAY[per_stratum, per_stratum, coalesce(neither, per_stratum)];
    release metacan_store.releases;
    drawn metacan_store.audits;
BEGIN
    PERFORM metacan_store.check_audit_request(name, head, sizes, seed);
    PERFORM metacan_store.begin_write(alone => false);

    SELECT * INTO release FROM metacan_store.releases AS r WHERE r.is_current;
    PERFORM FROM metacan_store.predictions AS p WHERE p.release_id = release.release_id LIMIT 1;
    IF NOT FOUND THEN
        RAISE EXCEPTION 'there are no predictions to audit'
            USING ERRCODE = 'object_not_in_prerequisite_state',
                  HINT = 'Load some, or choose another release with metacan.use_release().';
    END IF;

    INSERT INTO metacan_store.audits (audit, head, model_version, assessable, seed, drawn_by, drawn_at)
    VALUES (name, head, release.model_version,
            NOT EXISTS (SELECT FROM metacan.releases AS r
                        WHERE r.model_version = release.model_version
                          AND r.head = draw_audit.head AND NOT r.assessable),
            seed, metacan_internal.acting_role(), now())
    ON CONFLICT DO NOTHING
    RETURNING * INTO drawn;
    IF NOT FOUND THEN
        RAISE EXCEPTION 'audit "%" already exists', name
            USING ERRCODE = 'duplicate_object',
                  HINT = 'Choose another name, or drop it with metacan.drop_audit().';
    END IF;
    PERFORM metacan_store.fill_audit(drawn.audit_id, release.release_id, head::metacan.labelset,
                                     sizes, seed);

    RETURN QUERY
    SELECT s.stratum, CASE WHEN NOT impossible THEN s.stratum_size END, s.sampled,
           CASE WHEN impossible THEN 'a consensus on this head cannot exist in this release'
                WHEN s.stratum_size = 0 THEN 'empty'
                WHEN s.stratum_size = s.sampled THEN 'taken whole' END
    FROM metacan_store.audit_strata AS s,
         LATERAL (SELECT s.ordinal = 1 AND s.stratum_size = 0 AND NOT drawn.assessable) AS t (impossible)
    WHERE s.audit_id = drawn.audit_id
    ORDER BY s.ordinal;
END
$$;
COMMENT ON FUNCTION metacan.draw_audit IS
    'freeze a sample of the current release, stratified by one yes/no head, for blind coding';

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
END
$$;
COMMENT ON FUNCTION metacan.drop_audit IS 'remove an audit; one that has verdicts needs force';

CALL metacan_store.allow('loader', 'EXECUTE', 'ROUTINE', 'metacan.draw_audit', 'metacan.drop_audit');
