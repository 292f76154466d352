-- Live views of the labels and votes.  Their queries are in sql/extension/74_standard_views.sql.

-- Works are joined on the left, so that the planner drops the join from a query that needs no title.
CREATE OR REPLACE VIEW metacan_store.titled_predictions AS
SELECT p.work_id, w.title, p.year, p.field, p.prediction
FROM metacan_store.current_predictions AS p LEFT JOIN metacan_store.works AS w USING (work_id);

CALL metacan_internal.define_view('metacan.consensus_categories',
    metacan_internal.consensus_categories_query('metacan_store.titled_predictions'));

CALL metacan_store.publish('metacan.consensus_categories',
    'a row for each work and consensus category; most are insufficient_payload, so filter on is_subject',
    VARIADIC metacan_internal.column_comments('consensus_categories'));

CALL metacan_internal.define_view('metacan.candidate_categories',
    metacan_internal.candidate_categories_query('metacan_store.titled_predictions'));

CALL metacan_store.publish('metacan.candidate_categories',
    'a row for each work and category to which either teacher said yes',
    VARIADIC metacan_internal.column_comments('candidate_categories'));

-- No join condition can reach into an ordered subquery, so the same rows are here twice, in order and
-- not.  needs_order() becomes a constant as a query is planned, which leaves one of the two.  The title
-- is looked up for each row that is read, since a join could lose the order.
CREATE OR REPLACE VIEW metacan_store.ranked_predictions AS
SELECT work_id, (SELECT title FROM metacan_store.works AS w WHERE w.work_id = p.work_id) AS title,
       year, field, conflicts, conflict_score, prediction
FROM (SELECT true AS is_ordered, *
      FROM (SELECT release_id, work_id, year, field, conflicts, conflict_score, prediction
            FROM metacan_store.predictions ORDER BY conflict_score DESC, work_id) AS ordered
      UNION ALL
      SELECT false, release_id, work_id, year, field, conflicts, conflict_score, prediction
      FROM metacan_store.predictions) AS p
WHERE is_ordered = metacan_internal.needs_order() AND metacan_internal.is_ranked(conflicts)
  AND release_id = (SELECT release_id FROM metacan_store.releases WHERE is_current);

CALL metacan_internal.define_view('metacan.disagreement_ranking',
    metacan_internal.disagreement_ranking_query('metacan_store.ranked_predictions'));

CALL metacan_store.publish('metacan.disagreement_ranking',
    'works with a conflict, strongest first; a join needs an ORDER BY of its own',
    VARIADIC metacan_internal.column_comments('disagreement_ranking'));

CALL metacan_internal.define_view('metacan.work_votes',
    metacan_internal.work_votes_query('metacan_store.titled_predictions'));

CALL metacan_store.publish('metacan.work_votes', 'a row for each work and head, with both votes',
    VARIADIC metacan_internal.column_comments('work_votes'));
