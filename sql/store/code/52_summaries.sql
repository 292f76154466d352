-- The summaries.  They read nothing but the materialised views, so they show one state of the data.

-- Both kinds of tally, spread over the nine categories.  A zero is shown only where a consensus
-- is known to be possible.
CREATE OR REPLACE VIEW metacan_store.category_counts AS
SELECT t.is_cell, t.kind, t.name, t.year, t.field, h.head AS category, h.is_subject, h.assessable,
       counts[1] AS works,
       CASE WHEN assessable IS NOT NULL THEN counts[2] END AS uncovered,
       counts[2 + head_number] AS candidates,
       CASE WHEN assessable OR counts[11 + head_number] > 0
            THEN counts[11 + head_number] END AS consensus,
       counts[21] / unit AS works_fractional,
       counts[22 + head_number] / unit AS candidates_fractional,
       CASE WHEN assessable OR counts[11 + head_number] > 0
            THEN counts[31 + head_number] / unit END AS consensus_fractional,
       h.model_version, h.prediction_status
FROM (SELECT true AS is_cell, NULL::"char" AS kind, NULL AS name, year, field, categories AS counts
      FROM metacan_store.cell_tallies
      UNION ALL
      SELECT false, kind, name, year, field, counts FROM metacan_store.name_tallies) AS t,
     metacan_store.head_tallies AS h,
     LATERAL (SELECT metacan_internal.shares_in_a_work()::float8 AS unit) AS shares
WHERE h.is_subject IS NOT NULL;

CREATE OR REPLACE VIEW metacan.category_summary AS
SELECT category, year, field, works, uncovered, candidates, consensus, assessable, is_subject,
       model_version, prediction_status
FROM metacan_store.category_counts WHERE is_cell;

CREATE OR REPLACE VIEW metacan.institution_summary AS
SELECT name AS institution, category, works, uncovered, candidates, consensus, works_fractional,
       candidates_fractional, consensus_fractional, assessable, is_subject, model_version,
       prediction_status
FROM metacan_store.category_counts WHERE kind = 'i';

CREATE OR REPLACE VIEW metacan.funder_summary AS
SELECT name AS funder, category, works, uncovered, candidates, consensus, works_fractional,
       candidates_fractional, consensus_fractional, assessable, is_subject, model_version,
       prediction_status
FROM metacan_store.category_counts WHERE kind = 'f';

CREATE OR REPLACE VIEW metacan.route_coverage AS
SELECT nullif(substr(name, 1, 1), '?') = 't' AS route_ca_aff,
       nullif(substr(name, 2, 1), '?') = 't' AS route_ca_fund,
       nullif(substr(name, 3, 1), '?') = 't' AS route_ca_venue,
       nullif(substr(name, 4, 1), '?') = 't' AS route_about_ca,
       nullif(substr(name, 1, 1), '?') = 'f' AS invisible_to_affiliation_only,
       category, works, uncovered, candidates, consensus, assessable, is_subject, model_version,
       prediction_status
FROM metacan_store.category_counts WHERE kind = 'r';

CREATE OR REPLACE VIEW metacan.teacher_confusion AS
SELECT head, v.codex, v.gemma, v.outcome, c.year, c.field, c.votes[v.place]::bigint AS works,
       h.model_version, h.prediction_status
FROM metacan_internal.vote_pairs() AS v
JOIN metacan_store.head_tallies AS h USING (head)
JOIN metacan_store.cell_tallies AS c ON c.votes[v.place] > 0;

CREATE OR REPLACE VIEW metacan.teacher_agreement AS
SELECT head, (agreement).n, works - (agreement).n AS not_assessable, (agreement).observed,
       (agreement).kappa, (agreement).kappa_se, (agreement).kappa_low, (agreement).kappa_high,
       (agreement).kappa_max, (agreement).ac1, (agreement).ac1_se, (agreement).jaccard,
       (agreement).positive_agreement,
       CASE WHEN (agreement).n IS NULL THEN 'the release is not known, so the votes are not either'
            WHEN NOT assessable THEN 'Codex abstains on this head, so agreement cannot be assessed'
            ELSE (agreement).note END AS note,
       assessable, model_version, prediction_status
FROM metacan_store.head_tallies;

-- A policy never changes once it is known, so what follows from it can wait until it is read.
CREATE OR REPLACE VIEW metacan.top_disagreements AS
SELECT scope, scope_value, ordinality::integer AS rank, work_id, title, year, field,
       metacan.conflicts(prediction) AS conflicts,
       metacan.conflict_score(prediction) AS conflict_score,
       metacan_internal.top_head(prediction) AS top_head,
       metacan_internal.top_codex(prediction) AS codex,
       metacan_internal.top_gemma(prediction) AS gemma,
       metacan.explain(prediction) AS explanation,
       metacan_internal.real_field(prediction, 'teacher_disagreement_score')
           AS teacher_disagreement_score,
       metacan_internal.real_field(prediction, 'threshold_uncertainty_score')
           AS threshold_uncertainty_score,
       metacan.field(prediction, 'model_version') AS model_version,
       metacan.field(prediction, 'prediction_status') AS prediction_status
FROM metacan_store.top_lists, unnest(works) WITH ORDINALITY;

DO $$
DECLARE
    shared CONSTANT text[] := ARRAY[
        'head', 'the question that the teachers answer',
        'works', 'works in the group that have a prediction, whatever the category',
        'uncovered', 'those on which Codex abstained; NULL for an unknown release',
        'candidates', 'those to which either teacher gave the category; a count is not a prevalence',
        'consensus', 'those to which both did; NULL, not 0, unless the category is assessable',
        'works_fractional', 'works, each shared equally among its names, so that names add up',
        'candidates_fractional', 'candidates, shared likewise',
        'consensus_fractional', 'consensus, shared likewise',
        'assessable', 'whether both teachers decide it; NULL for an unknown release',
        'prediction_status', 'the statuses in the release, joined by "; "; no person validated a label'];
BEGIN
    CALL metacan_store.publish('metacan.category_summary',
        'counts of each category by year and field, as of the last refresh', VARIADIC shared);
    CALL metacan_store.publish('metacan.institution_summary',
        'counts of each category by institution, as of the last refresh', VARIADIC shared || ARRAY[
        'institution', 'name of a Canadian institution; NULL for the works that have none']);
    CALL metacan_store.publish('metacan.funder_summary',
        'counts of each category by funder, as of the last refresh', VARIADIC shared || ARRAY[
        'funder', 'name of a funder; NULL for the works that have none']);
    CALL metacan_store.publish('metacan.route_coverage',
        'counts of each category by combination of routes, as of the last refresh', VARIADIC shared);
    CALL metacan_store.publish('metacan.teacher_confusion',
        'counts of each pair of votes by head, year and field, as of the last refresh',
        VARIADIC shared || ARRAY[
        'codex', 'yes, no, abstain or a label, from a student distilled from Codex; NULL if unknown',
        'gemma', 'the same from Gemma, which in the live release read the title alone',
        'outcome', 'agree, conflict, not_assessable (an abstention is not a no) or unknown',
        'works', 'works with this pair of votes']);
    CALL metacan_store.publish('metacan.teacher_agreement',
        'how far two unlike instruments agree on each head, as of the last refresh; it is not accuracy',
        VARIADIC shared || ARRAY[
        'n', 'works on which both teachers decided; the figures are about these alone',
        'not_assessable', 'the other works that have a prediction',
        'observed', 'the share on which they agree',
        'kappa', 'Cohen''s kappa',
        'kappa_se', 'its large-sample standard error',
        'kappa_low', 'lower end of its 95% interval',
        'kappa_high', 'upper end of its 95% interval',
        'kappa_max', 'the largest kappa that the teachers'' totals allow',
        'ac1', 'Gwet''s AC1, over all the labels of the head',
        'ac1_se', 'its standard error',
        'jaccard', 'on a yes/no head: both said yes, as a share of either did',
        'positive_agreement', 'on a yes/no head: the share of yes votes that the other teacher matched',
        'note', 'why a figure is NULL']);
END
$$;

CALL metacan_store.publish('metacan.top_disagreements',
    'the top 1,000 of disagreement_ranking overall, by head and by field, as of the last refresh',
    'scope', 'the kind of list: overall, head or field; filter on it, since a work may be in all three',
    'scope_value', 'the top_head or the field that the list is about; NULL for overall',
    'rank', 'place in the list, from 1');
