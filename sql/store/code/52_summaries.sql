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
    statuses CONSTANT text[] := ARRAY[
        'prediction_status', 'the release''s statuses, at most ten, joined by "; "; no person validated a label'];
    shared CONSTANT text[] := statuses || ARRAY[
        'works', 'works that have a prediction, whatever the category; it repeats for each, so sum it within one',
        'uncovered', 'works on which Codex abstained on every yes/no head; NULL for an unknown release',
        'candidates', 'works to which either teacher gave the category; a count is not a prevalence',
        'consensus', 'works to which both teachers gave the category; NULL, not 0, unless it is assessable',
        'works_fractional', 'works, each shared equally among its institutions or funders, so that those add up',
        'candidates_fractional', 'candidates, each shared equally among its institutions or funders',
        'consensus_fractional', 'works with a consensus, each shared equally among its institutions or funders',
        'assessable', 'whether both teachers decide the category; NULL for an unknown release'];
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
        VARIADIC metacan_internal.column_comments('work_votes') || statuses || ARRAY[
        'works', 'works with this pair of votes']);
    CALL metacan_store.publish('metacan.teacher_agreement',
        'how far two unlike instruments agree on each head, as of the last refresh; it is not accuracy',
        VARIADIC metacan_internal.column_comments('teacher_agreement') || statuses);
END
$$;

CALL metacan_store.publish('metacan.top_disagreements',
    'the top 1,000 of disagreement_ranking overall, by head and by field, as of the last refresh',
    'title', 'title as published, which may hold HTML; it is cut at 100,000 characters',
    'scope', 'the kind of list: overall, head or field; filter on it, since a work may be in all three',
    'scope_value', 'the top_head or the field that the list is about; NULL for overall',
    'rank', 'place in the list, from 1');
