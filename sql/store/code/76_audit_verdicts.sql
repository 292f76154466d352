-- The verdicts of an audit and its progress, all hidden from coders.

-- Where each sampled work stands.
CREATE OR REPLACE VIEW metacan_store.audit_outcomes AS
SELECT w.*, s.ratings, s.coder_verdicts,
       CASE WHEN s.ruling IS NOT NULL THEN 'adjudicated'
            WHEN s.ratings IS NULL THEN 'pending'
            WHEN s.ratings[1] = ALL (s.ratings) THEN 'coded'
            ELSE 'split' END AS status,
       coalesce(s.ruling, CASE WHEN s.ratings[1] = ALL (s.ratings) THEN s.ratings[1] END) AS verdict
FROM metacan_store.audit_works AS w,
     LATERAL (SELECT min(e.verdict) FILTER (WHERE e.is_adjudication) AS ruling,
                     array_agg(e.verdict) FILTER (WHERE NOT e.is_adjudication) AS ratings,
                     string_agg(e.coder || ': ' || e.verdict, '; ' ORDER BY e.coder)
                         FILTER (WHERE NOT e.is_adjudication) AS coder_verdicts
              FROM metacan_store.audit_standings AS e
              WHERE e.audit_id = w.audit_id AND e.work_id = w.work_id AND e.stands
                AND e.verdict IS NOT NULL) AS s;

CREATE OR REPLACE VIEW metacan.audit_verdicts AS
SELECT a.audit, a.head, o.work_id, o.title, o.venue, o.year, o.doi, o.stratum, s.stratum_size,
       s.sampled::double precision / nullif(s.stratum_size, 0) AS inclusion_probability,
       s.stratum_size::double precision / nullif(s.sampled, 0) AS weight,
       o.status, o.verdict, o.coder_verdicts, a.model_version, o.prediction_status,
       o.codex, o.gemma, o.field, o.lang, o.has_abstract, o.wave, s.group_name
FROM metacan_store.audits AS a
JOIN metacan_store.audit_strata AS s USING (audit_id)
JOIN metacan_store.audit_outcomes AS o USING (audit_id, stratum);

CALL metacan_store.publish('metacan.audit_verdicts',
    'a row for each sampled work, as it was at the draw, with its weight and verdict',
    'audit', 'name of the audit',
    'head', 'the head that is audited',
    'stratum', 'the part of the frame from which the work was drawn, by its machine labels at that time',
    'stratum_size', 'how many works the stratum had',
    'inclusion_probability', 'the share of the stratum''s works that was sampled',
    'weight', 'how many works this one stands for if the whole sample is coded',
    'status', 'pending, coded, split (the coders differ) or adjudicated',
    'verdict', 'yes, no, a label or unresolved; NULL while pending or split',
    'coder_verdicts', 'each coder''s standing verdict, joined by "; "',
    'codex', 'Codex''s vote at the draw: yes, no, abstain or a label; NULL if it is not known',
    'gemma', 'Gemma''s vote at the draw: yes, no, abstain or a label; NULL if it is not known',
    'wave', '1 for the first draw, and one more for each extend_audit()',
    'group_name', 'its group in the cohort at the draw; NULL if the cohort had none');

CREATE OR REPLACE VIEW metacan.audited_labels AS
SELECT work_id, head, verdict, audit, codex, gemma, status, model_version, prediction_status
FROM metacan.audit_verdicts
WHERE verdict <> 'unresolved';

CALL metacan_store.publish('metacan.audited_labels',
    'the verdicts that coders reached, beside the teachers'' votes; the sample is stratified, so do not count them',
    'head', 'the head that is audited',
    'verdict', 'yes, no or a label',
    'audit', 'name of the audit; a work that is in several has a row for each',
    'codex', 'Codex''s vote at the draw: yes, no, abstain or a label; NULL if it is not known',
    'gemma', 'Gemma''s vote at the draw: yes, no, abstain or a label; NULL if it is not known',
    'status', 'coded, or adjudicated');

CREATE OR REPLACE VIEW metacan.audit_history AS
SELECT a.audit, e.entry, e.work_id, e.verdict, e.is_adjudication,
       NOT CASE WHEN e.verdict IS NULL AND e.note <> '' THEN
                    (SELECT bool_or(n.stands AND n.entry = e.entry) FROM metacan_store.audit_notes AS n
                     WHERE n.audit_id = e.audit_id AND n.work_id = e.work_id)
                ELSE e.stands END AS is_superseded,
       e.recorded_by, e.recorded_at, e.coder, nullif(e.note, '') AS note, e.decided_at, e.event_id,
       nullif(array_to_string(e.replaces, '; '), '') AS replaces,
       nullif(array_to_string(e.withdraws, '; '), '') AS withdraws
FROM metacan_store.audits AS a
JOIN metacan_store.audit_standings AS e USING (audit_id);

CALL metacan_store.publish('metacan.audit_history', 'every verdict, adjudication, withdrawal and note ever recorded',
    'audit', 'name of the audit',
    'entry', 'rises in the order of recording, which has no bearing on what stands',
    'verdict', 'yes, no, a label or unresolved; NULL for a withdrawal or a note',
    'is_adjudication', 'whether it is an adjudicator''s, and so overrides the coders',
    'is_superseded', 'whether it does not stand: it was replaced or withdrawn, or rules on a work that nobody coded',
    'recorded_by', 'the role that recorded or imported it',
    'recorded_at', 'when it was recorded',
    'coder', 'who judged: the role in recorded_by, or the coder whose file was imported',
    'note', 'what the coder noted',
    'decided_at', 'when the coder decided, by their device''s clock; for a sheet, when it was written; NULL in SQL',
    'event_id', 'tells this answer from the others of this coder on this work',
    'replaces', 'the event_id of each answer that this one replaces, joined by "; "',
    'withdraws', 'the event_id of each verdict that this answer takes back, joined by "; "');

CREATE OR REPLACE VIEW metacan.audit_progress AS
SELECT a.audit, a.head, a.model_version, p.prediction_status, a.seed, a.drawn_by, a.drawn_at,
       p.sampled, p.decided, p.unresolved, p.split, p.pending, p.adjudicated,
       (SELECT count(DISTINCT e.coder) FROM metacan_store.audit_entries AS e
        WHERE e.audit_id = a.audit_id AND NOT e.is_adjudication AND e.verdict IS NOT NULL) AS coders,
       (p.reliability).*, a.aim, a.cohort, a.waves,
       (SELECT string_agg(format('%s drawn by %s on %s', w.works, w.drawn_by,
                                 to_char(w.drawn_at AT TIME ZONE 'UTC', 'YYYY-MM-DD')), '; ' ORDER BY w.wave)
        FROM metacan_store.audit_waves AS w WHERE w.audit_id = a.audit_id) AS wave_log
FROM metacan_store.audits AS a,
     LATERAL (SELECT string_agg(DISTINCT o.prediction_status, '; ') AS prediction_status,
                     count(*) AS sampled,
                     count(*) FILTER (WHERE o.verdict <> 'unresolved') AS decided,
                     count(*) FILTER (WHERE o.verdict = 'unresolved') AS unresolved,
                     count(*) FILTER (WHERE o.status = 'split') AS split,
                     count(*) FILTER (WHERE o.status = 'pending') AS pending,
                     count(*) FILTER (WHERE o.status = 'adjudicated') AS adjudicated,
                     metacan.reliability(o.ratings) AS reliability
              FROM metacan_store.audit_outcomes AS o
              WHERE o.audit_id = a.audit_id) AS p;

CALL metacan_store.publish('metacan.audit_progress',
    'a row for each audit: how far it is, and how well its coders agree',
    'audit', 'name of the audit',
    'head', 'the head that is audited',
    'seed', 'seed of the draw; a coder who knew it could work out the strata',
    'drawn_by', 'the role that drew it',
    'drawn_at', 'when it was drawn',
    'sampled', 'works in the sample: decided + unresolved + split + pending',
    'decided', 'works whose verdict is yes, no or a label',
    'unresolved', 'works whose verdict is unresolved',
    'split', 'works on which the coders differ, and which wait for adjudication',
    'pending', 'works that nobody has coded',
    'adjudicated', 'decided or unresolved works that an adjudicator settled',
    'coders', 'how many coders have recorded a verdict',
    'units', 'works with two coders or more, on which the figures of the coders'' agreement rest',
    'observed', 'how often two coders of a work agree, with unresolved as an answer of its own',
    'fleiss_kappa', 'Fleiss'' kappa of the coders, before adjudication',
    'krippendorff_alpha', 'Krippendorff''s alpha of the coders, before adjudication',
    'ac1', 'Gwet''s AC1 of the coders, before adjudication',
    'note', 'why a figure of the coders'' agreement is NULL',
    'aim', 'what its sample was designed for; NULL if it is from draw_audit()',
    'cohort', 'the cohort from which it was drawn; NULL for the whole store',
    'waves', 'how many times works were drawn for it',
    'wave_log', 'each wave''s size, the role that drew it and its date in UTC, joined by "; "');
