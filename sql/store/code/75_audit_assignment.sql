-- Dividing an audit's works among its coders.

-- Divides the pending works of the waves from one on, evenly.  A coder may be part of the way through a form
-- that has not been imported, so a work stays with its coder wherever the balance allows.
CREATE OR REPLACE FUNCTION metacan_store.divide_works(audited metacan_store.audits, first_wave integer)
RETURNS void LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    coders CONSTANT text[] := audited.coders;
    prefix CONSTANT text := 'assign:' || audited.seed || ':';
    pending text[];
    shared integer;
    fair_load integer;
    loads integer[] := array_fill(0, ARRAY[cardinality(coders)]);
    -- A seat is a work's need for one coder.  The shared works come first, with two seats each.
    seat_works text[];
    seat_coders integer[];
    seats integer[];
    other integer;
    chosen integer;
BEGIN
    -- Works that two of these coders already share stay shared; then come those that nobody has.
    pending := ARRAY(
        SELECT o.work_id
        FROM metacan_store.audit_outcomes AS o,
             LATERAL (SELECT count(*) FROM metacan_store.audit_assignments AS a
                      WHERE (a.audit_id, a.work_id) = (o.audit_id, o.work_id) AND a.coder = ANY (coders)
                        AND NOT a.is_withdrawn) AS h (holders)
        WHERE o.audit_id = audited.audit_id AND o.wave >= first_wave AND o.status = 'pending'
        ORDER BY h.holders > 1 DESC, h.holders, metacan_store.audit_hash(prefix, o.work_id));
    shared := round(audited.overlap::numeric * cardinality(pending));
    fair_load := ceil((cardinality(pending) + shared)::numeric / cardinality(coders));

    SELECT array_agg(p.work_id ORDER BY p.place, nth), array_agg(h.holders[nth] ORDER BY p.place, nth)
    INTO seat_works, seat_coders
    FROM unnest(pending) WITH ORDINALITY AS p (work_id, place),
         LATERAL (SELECT array_agg(array_position(coders, a.coder)
                                   ORDER BY metacan_store.audit_hash(prefix || a.coder, p.work_id))
                  FROM metacan_store.audit_assignments AS a
                  WHERE a.audit_id = audited.audit_id AND a.work_id = p.work_id COLLATE "C"
                    AND a.coder = ANY (coders) AND NOT a.is_withdrawn) AS h (holders),
         generate_series(1, CASE WHEN p.place <= shared THEN 2 ELSE 1 END) AS nth;

    -- The shared seats are settled first, since they cannot all go to whoever has the least to do.
    FOREACH seats SLICE 1 IN ARRAY ARRAY[[1, 2 * shared], [2 * shared + 1, shared + cardinality(pending)]] LOOP
        FOR seat IN seats[1] .. seats[2] LOOP
            chosen := seat_coders[seat];
            IF loads[chosen] < fair_load THEN
                loads[chosen] := loads[chosen] + 1;
            ELSE
                seat_coders[seat] := NULL;
            END IF;
        END LOOP;

        FOR seat IN seats[1] .. seats[2] LOOP
            CONTINUE WHEN seat_coders[seat] IS NOT NULL;
            other := CASE WHEN seat <= 2 * shared THEN seat_coders[seat + 2 * (seat % 2) - 1] END;
            -- Ties are broken at random, so that every pair of coders shares some works.
            chosen := (SELECT c.number FROM unnest(loads) WITH ORDINALITY AS c (load, number)
                       WHERE c.number IS DISTINCT FROM other
                       ORDER BY c.load, hashint8extended(c.number + 1000::bigint * seat, audited.seed) LIMIT 1);
            seat_coders[seat] := chosen;
            loads[chosen] := loads[chosen] + 1;
        END LOOP;
    END LOOP;

    UPDATE metacan_store.audit_assignments SET is_withdrawn = true
    WHERE audit_id = audited.audit_id AND work_id IN (SELECT unnest(pending));
    INSERT INTO metacan_store.audit_assignments (audit_id, work_id, coder)
    SELECT audited.audit_id, s.work_id, coders[s.number] FROM unnest(seat_works, seat_coders) AS s (work_id, number)
    ON CONFLICT (audit_id, work_id, coder) DO UPDATE SET is_withdrawn = false;
END
$$;

CREATE OR REPLACE FUNCTION metacan.assign_audit(name text, coders text[], overlap real DEFAULT NULL)
RETURNS TABLE (coder text, works bigint, shared bigint)
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp SET jit = off AS $$
DECLARE
    names CONSTANT text[] := ARRAY(SELECT unnest(coders));
    repeated CONSTANT text := (SELECT min(given) FROM unnest(names) AS given
                               GROUP BY lower(given) HAVING count(*) > 1 ORDER BY 1 LIMIT 1);
    audited metacan_store.audits;
BEGIN
    PERFORM metacan_store.check_caller('metacan.assign_audit');
    IF cardinality(names) NOT BETWEEN 1 AND 1000 THEN
        RAISE EXCEPTION 'an audit needs 1 to 1000 coders' USING ERRCODE = 'invalid_parameter_value';
    END IF;
    PERFORM metacan_store.check_coder(given) FROM unnest(names) AS given;
    overlap := coalesce(overlap, CASE WHEN cardinality(names) > 1 THEN 0.2 ELSE 0 END);
    IF repeated IS NOT NULL THEN
        RAISE EXCEPTION 'coder "%" is named twice', repeated USING ERRCODE = 'invalid_parameter_value';
    ELSIF (overlap BETWEEN 0 AND 1) IS NOT TRUE THEN
        RAISE EXCEPTION 'the overlap must be a share from 0 to 1'
            USING ERRCODE = 'invalid_parameter_value', HINT = 'For 20%, pass 0.2.';
    ELSIF overlap > 0 AND cardinality(names) = 1 THEN
        RAISE EXCEPTION 'an overlap needs two coders'
            USING ERRCODE = 'invalid_parameter_value', HINT = 'Name another, or pass overlap => 0.';
    END IF;

    audited := metacan_store.lock_audit(name);
    UPDATE metacan_store.audits AS a SET coders = names, overlap = assign_audit.overlap
    WHERE a.audit_id = audited.audit_id RETURNING * INTO audited;
    PERFORM metacan_store.divide_works(audited, first_wave => 1);
    IF NOT EXISTS (SELECT FROM metacan_store.audit_outcomes AS o
                   WHERE o.audit_id = audited.audit_id AND o.status = 'pending') THEN
        RAISE NOTICE 'audit "%" has no pending work to divide', name
            USING DETAIL = 'A work that has a verdict is not given to another coder.',
                  HINT = 'These coders will share the works that metacan.extend_audit() adds.';
    END IF;

    RETURN QUERY
    SELECT c.name, count(w.work_id),
           count(*) FILTER (WHERE EXISTS (SELECT FROM metacan_store.audit_assignments AS a
                                          WHERE a.audit_id = audited.audit_id AND a.work_id = w.work_id COLLATE "C"
                                            AND a.coder <> c.name AND NOT a.is_withdrawn))
    FROM unnest(names) WITH ORDINALITY AS c (name, place)
    LEFT JOIN metacan_store.coder_works(audited.audit_id, c.name) AS w ON NOT w.is_coded
    GROUP BY c.name, c.place ORDER BY c.place;
END
$$;
COMMENT ON FUNCTION metacan.assign_audit IS
    'divide an audit''s pending works among coders, with a share for two of them; returns what each has left';

CALL metacan_store.allow('loader', 'EXECUTE', 'ROUTINE', 'metacan.assign_audit');
