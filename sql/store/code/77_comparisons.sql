-- What an audit says about the differences between its groups, beside what the machine's labels say.

-- For each label: each group's "share", and then the contrasts with the group of one number.
CREATE OR REPLACE FUNCTION metacan_store.audit_comparison(audited metacan_store.audits, reference_number integer)
RETURNS TABLE (measure text, label text, group_name text, reference text, estimate double precision,
               low double precision, high double precision, machine_estimate double precision, note text,
               se double precision)
LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp AS $$
    SELECT f.measure, f.label, f.group_name, f.reference, f.estimate, f.low, f.high, f.machine_estimate,
           metacan_store.with_caveats(audited, f.note), f.se
    FROM metacan_store.stored_strata(audited.audit_id) AS s,
         metacan_store.audit_sample(audited.audit_id, NULL) AS c,
         metacan_internal.audit_comparison(audited.head, audited.aim, audited.group_names, s.strata, s.sizes,
                                           s.samples, audited.assessable, c.strata, c.codex, c.gemma, c.outcomes,
                                           c.subgroups, c.works, metacan_store.trend_positions(audited),
                                           audited.candidates, reference_number) AS f;
$$;

-- The number of the group that an audit's others are to be compared with: the one of this name, or the first.
CREATE OR REPLACE FUNCTION metacan_store.reference_number(audited metacan_store.audits, reference text)
RETURNS integer LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    PERFORM metacan_store.require_groups(audited);
    IF audited.aim = 'teachers' THEN
        RAISE EXCEPTION 'audit "%" measures no share that its groups could differ in', audited.audit
            USING ERRCODE = 'wrong_object_type', DETAIL = 'Its aim is teachers, so it sampled only conflicts.',
                  HINT = 'metacan.audit_results(name, ''group'') compares the teachers within each group.';
    ELSIF reference <> ALL (audited.group_names) THEN
        RAISE EXCEPTION 'audit "%" has no group "%"', audited.audit, left(reference, 500)
            USING ERRCODE = 'undefined_object',
                  HINT = format('Its groups are: "%s".', array_to_string(audited.group_names, '", "'));
    END IF;
    RETURN coalesce(array_position(audited.group_names, reference), 1);
END
$$;

-- This is in SQL because PL/pgSQL lets no argument have the name of a result column.
CREATE OR REPLACE FUNCTION metacan.audit_contrasts(name text, reference text DEFAULT NULL)
RETURNS TABLE (measure text, label text, group_name text, reference text, estimate double precision,
               low double precision, high double precision, machine_estimate double precision, note text,
               se double precision)
LANGUAGE sql STABLE SECURITY DEFINER SET search_path = pg_catalog, pg_temp SET jit = off AS $$
    SELECT metacan_store.check_caller('metacan.audit_contrasts');
    SELECT f.*
    FROM metacan_store.named_audit(name) AS audited,
         metacan_store.audit_comparison(audited, metacan_store.reference_number(audited, reference)) AS f
    WHERE f.measure <> 'share';
$$;
COMMENT ON FUNCTION metacan.audit_contrasts IS
    'corrected differences, ratios and the trend between an audit''s groups, beside the machine''s own figures';

-- The view's figures.  Its readers may run this, but not the private functions that it calls.
CREATE OR REPLACE FUNCTION metacan_store.group_shares(id integer)
RETURNS TABLE (label text, group_name text, estimate double precision, low double precision, high double precision,
               machine_estimate double precision, note text)
LANGUAGE sql STABLE SECURITY DEFINER SET search_path = pg_catalog, pg_temp SET jit = off ROWS 5 AS $$
    SELECT metacan_store.check_caller('metacan_store.group_shares');
    SELECT f.label, f.group_name, f.estimate, f.low, f.high, f.machine_estimate, f.note
    FROM metacan_store.audits AS a, metacan_store.audit_comparison(a, 1) AS f
    WHERE a.audit_id = id AND a.candidates IS NOT NULL AND f.measure = 'share';
$$;

CREATE OR REPLACE VIEW metacan.audit_groups AS
SELECT a.audit, a.cohort, a.head, f.label, f.group_name, g.position, s.works, s.sampled, f.estimate, f.low, f.high,
       f.machine_estimate, f.note, a.model_version, p.prediction_status
FROM metacan_store.audits AS a
CROSS JOIN LATERAL (SELECT string_agg(DISTINCT prediction_status, '; ') AS prediction_status
                    FROM metacan_store.audit_works WHERE audit_id = a.audit_id) AS p
CROSS JOIN metacan_store.group_shares(a.audit_id) AS f
JOIN metacan_store.ordered_groups(a.group_names) AS g ON g.group_name = f.group_name
CROSS JOIN LATERAL (SELECT coalesce(sum(stratum_size), 0)::bigint AS works, coalesce(sum(sampled), 0)::bigint AS sampled
                    FROM metacan_store.audit_strata WHERE audit_id = a.audit_id AND group_name = f.group_name) AS s
WHERE a.candidates IS NOT NULL;

CALL metacan_store.publish('metacan.audit_groups',
    'a row for each group of an audit, and each label if it audits a whole one-label head: its corrected share',
    'audit', 'name of the audit; filter on it',
    'cohort', 'the cohort from which it was drawn',
    'head', 'the head or the labels that are audited',
    'label', 'the label whose share is estimated; NULL on a yes/no question',
    'group_name', 'name of the group',
    'position', 'the number with which its name begins, if all the audit''s do; else its rank by name',
    'works', 'how many of the group''s works had a prediction at the draw',
    'sampled', 'how many of the group''s works are in the sample',
    'estimate',
        'the share of the group''s works that are yes, or have the label, estimated from the '
        'verdicts; NULL while there are too few',
    'low', 'the lower end of the estimate''s 95% interval',
    'high', 'the upper end of the estimate''s 95% interval',
    'machine_estimate', 'the share of the group''s works that are candidates, which no verdict has corrected',
    'note', 'why a figure is NULL, or how to read it');

CALL metacan_store.allow('reader', 'EXECUTE', 'ROUTINE', 'metacan.audit_contrasts', 'metacan_store.group_shares');
