-- Audits of every head, which can grow in waves and be divided among named coders.

-- A form carries the identity, which is random and so says nothing of the seed.  The aim is NULL for an
-- audit from draw_audit(), and the cohort for one of the whole store.  The coders and their overlap are
-- those of the last assign_audit().
ALTER TABLE metacan_store.audits
    ADD identity uuid NOT NULL DEFAULT gen_random_uuid(),
    ADD aim text,
    ADD cohort text,
    ADD instructions text,
    ADD waves integer NOT NULL DEFAULT 1,
    ADD coders text[],
    ADD overlap real,
    ADD is_assigned boolean GENERATED ALWAYS AS (coders IS NOT NULL) STORED;

CREATE TABLE metacan_store.audit_waves (
    audit_id integer NOT NULL,
    wave integer NOT NULL,
    works bigint NOT NULL,
    drawn_by text NOT NULL,
    drawn_at timestamptz NOT NULL,
    PRIMARY KEY (audit_id, wave)
);
INSERT INTO metacan_store.audit_waves
SELECT audit_id, 1, sum(sampled), drawn_by, drawn_at
FROM metacan_store.audits JOIN metacan_store.audit_strata USING (audit_id)
GROUP BY audit_id;

-- The teachers' votes are as votes() spells them, and NULL if they are not known.
ALTER TABLE metacan_store.audit_works
    ADD wave integer NOT NULL DEFAULT 1,
    ADD abstract text,
    ADD field text,
    ADD lang text,
    ADD has_abstract boolean,
    ADD codex text,
    ADD gemma text;

-- Version 1 did not keep these, so they are taken from the store as it is now.  Votes are taken only
-- from a prediction that would still be drawn in the same stratum.
UPDATE metacan_store.audit_works AS s
SET abstract = nullif(w.extra ->> 'abstract', ''), field = w.field, lang = w.lang,
    has_abstract = w.has_abstract
FROM metacan_store.works AS w
WHERE w.work_id = s.work_id;

UPDATE metacan_store.audit_works AS s
SET codex = v.codex, gemma = v.gemma
FROM metacan_store.audits AS a
JOIN metacan_store.releases AS r USING (model_version)
JOIN metacan_store.predictions AS p USING (release_id),
     metacan.votes(p.prediction) AS v
WHERE a.audit_id = s.audit_id AND p.work_id = s.work_id AND v.head = a.head
  AND s.stratum = CASE WHEN metacan.has_consensus(p.prediction, a.head::metacan.labelset) THEN 'consensus'
                       WHEN metacan.has_candidate(p.prediction, a.head::metacan.labelset) THEN 'candidate_only'
                       ELSE 'neither' END;

-- The works that come next in each stratum's order, as they were at the draw.  Later waves take from here.
CREATE TABLE metacan_store.audit_reserve (
    audit_id integer NOT NULL,
    stratum text NOT NULL,
    draw_position integer NOT NULL,
    work_id text COLLATE "C" NOT NULL,
    prediction_status text,
    title text,
    venue text,
    year integer,
    doi text,
    abstract text,
    field text,
    lang text,
    has_abstract boolean,
    codex text,
    gemma text,
    PRIMARY KEY (audit_id, stratum, draw_position)
);

-- An audit with the aim "teachers" samples no work on which they agree, so it counts those at the draw.
-- Each row maps the subgroups of one grouping to their counts.
CREATE TABLE metacan_store.audit_agreements (
    audit_id integer NOT NULL,
    group_by text NOT NULL,
    subgroups text[] NOT NULL,
    works bigint[] NOT NULL,
    PRIMARY KEY (audit_id, group_by)
);

-- A work that passes to another coder keeps its row, so that a verdict already given is still accepted.
CREATE TABLE metacan_store.audit_assignments (
    audit_id integer NOT NULL,
    work_id text COLLATE "C" NOT NULL,
    coder text NOT NULL,
    is_withdrawn boolean NOT NULL DEFAULT false,
    PRIMARY KEY (audit_id, work_id, coder)
);

-- A verdict may now be a label, or NULL to withdraw an earlier one.  The coder is who judged, and
-- recorded_by the role that entered it.  Only an entry from a form has decided_at, by the form's clock.
ALTER TABLE metacan_store.audit_entries
    DROP CONSTRAINT audit_entries_verdict_check,
    ALTER verdict DROP NOT NULL,
    ADD coder text,
    ADD note text,
    ADD decided_at timestamptz;
UPDATE metacan_store.audit_entries SET coder = recorded_by WHERE true;
ALTER TABLE metacan_store.audit_entries ALTER coder SET NOT NULL;

-- The queue's function gains columns, and so must be made anew.  Whoever could run it still can.
DO $$
DECLARE
    holders CONSTANT regrole[] := ARRAY(
        SELECT grantee FROM pg_proc, aclexplode(proacl)
        WHERE oid = to_regproc('metacan_store.blind_queue') AND grantee <> 0);
    holder regrole;
BEGIN
    PERFORM metacan_internal.retire('blind_queue', 'add_audit_entry', 'check_audit_request', 'fill_audit',
                                    'audit_standings', 'audit_outcomes');
    CREATE FUNCTION metacan_store.blind_queue()
    RETURNS TABLE (audit text, head text, queue_position integer, work_id text, title text, venue text,
                   year integer, doi text, abstract text, instructions text)
    LANGUAGE plpgsql AS 'BEGIN END';
    FOREACH holder IN ARRAY holders LOOP
        EXECUTE format('GRANT EXECUTE ON FUNCTION metacan_store.blind_queue TO %s', holder);
    END LOOP;
END
$$;
