-- The summaries.  They read nothing but the tables that refresh() fills, so they show one state of the data.

CREATE OR REPLACE VIEW metacan.category_summary AS
SELECT category, year, field, works, uncovered, candidates, consensus, assessable, is_subject,
       model_version, prediction_status
FROM metacan_store.cell_categories;

CREATE OR REPLACE VIEW metacan.institution_summary AS TABLE metacan_store.institution_categories;

CREATE OR REPLACE VIEW metacan.funder_summary AS TABLE metacan_store.funder_categories;

CREATE OR REPLACE VIEW metacan.route_coverage AS
SELECT route_ca_aff, route_ca_fund, route_ca_venue, route_about_ca,
       NOT route_ca_aff AS invisible_to_affiliation_only,
       category, works, uncovered, candidates, consensus, assessable, is_subject, model_version,
       prediction_status
FROM metacan_store.route_categories;

CREATE OR REPLACE VIEW metacan.teacher_confusion AS
SELECT head, codex, gemma, outcome, nullif(years.key, '')::integer AS year, field, years.value::bigint AS works,
       model_version, prediction_status
FROM metacan_store.vote_counts JOIN metacan_store.summary_heads USING (head), jsonb_each(by_year) AS years;

CREATE OR REPLACE VIEW metacan.teacher_agreement AS TABLE metacan_store.head_agreement;

-- The explanations are made as they are read, from the policy.
CALL metacan_internal.define_view('metacan.top_disagreements', metacan_internal.disagreement_ranking_query($$(
    SELECT *, row_number() OVER (PARTITION BY scope, scope_value ORDER BY conflict_score DESC, work_id)::integer AS rank
    FROM (SELECT *, nullif(list, '') AS scope_value FROM metacan_store.top_works) AS listed
)$$, 'scope, scope_value, rank,'));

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
        'gemma', 'the same from Gemma, which in the live release read no abstract',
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
