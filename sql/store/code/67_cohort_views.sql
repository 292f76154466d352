-- The views of cohorts.  They read each cohort's own release, whichever one is current, and read it as
-- it is now: verify_cohort() tells whether that is still what was saved.

-- A definition is a client's whole statement, and may hold a password.  It is hidden by an expression and not
-- by a condition, so that no function in a reader's query can be given the value, whatever the plan.
CREATE OR REPLACE VIEW metacan.cohorts AS
SELECT cohort, works, model_version, note,
       CASE WHEN cohort ^@ 'q/' OR metacan_store.is_own_cohort(saver) THEN definition END AS definition,
       coalesce(nullif(saver::text, ''), saved_by) AS saved_by, saved_at, fingerprint, source_total,
       works >= source_total AS is_complete,
       CASE WHEN cohort ^@ 'q/' THEN concat_ws(' ', metacan_store.site_citation(cohort, works, source_total, saved_at),
           permalink || ' (works once someone has sent a POST request to '
                     || metacan_store.permalink_request(permalink, definition) || ')') END AS citation
FROM metacan_store.cohorts;

CALL metacan_store.publish('metacan.cohorts', 'a row for each saved set of works',
    'cohort', 'name of the cohort; q/HASH if it came from the publisher''s site',
    'works', 'how many members it has, including any that are no longer in the store',
    'model_version', 'the release that its views show; NULL if the store had none',
    'note', 'the note that it was saved with',
    'definition', 'the site''s filters as JSON, or the statement that saved it, which only that role and the owner see',
    'saved_by', 'the role that saved or first loaded it',
    'saved_at', 'when the cohort was saved, or when a whole download last gave it other members',
    'fingerprint', 'SHA-256 of its members'' content as it was saved; the same on any server',
    'source_total', 'how many works the site has for the query; NULL if that is not known',
    'is_complete', 'whether as many works were loaded as source_total says; NULL without one',
    'citation', 'of a cohort from the site: its citation, with the request that makes its permalink work');

-- The members that have a prediction.  Each is looked up by itself, so that the cost of a cohort follows
-- its own size and not the store's.
--
-- A prediction is first sought where it was last seen, and by its key only if it has moved, as after an
-- update or a restore.  In the whole frame nearly every member has an index page to itself, so going by
-- the key alone reads twice as many pages, and 10,000 members overflow the default shared_buffers.
CREATE OR REPLACE VIEW metacan_store.cohort_predictions AS
SELECT c.cohort_id, c.cohort, r.release_id, p.conflicts, p.conflict_score, p.year, p.prediction,
       m.work_id, p.field, c.model_version,
       metacan.field(p.prediction, 'prediction_status') AS prediction_status
FROM metacan_store.cohorts AS c
JOIN metacan_store.releases AS r ON r.model_version = c.model_version
JOIN metacan_store.cohort_members AS m ON m.cohort_id = c.cohort_id
CROSS JOIN LATERAL (
    SELECT conflicts, conflict_score, year, prediction, field FROM metacan_store.predictions
    WHERE work_id = m.work_id AND release_id = r.release_id AND ctid = m.last_seen_at
    UNION ALL
    SELECT conflicts, conflict_score, year, prediction, field FROM metacan_store.predictions
    WHERE work_id = m.work_id AND release_id = r.release_id
    LIMIT 1) AS p;

-- A member without a prediction still has its metadata, so those columns come straight from works.
CALL metacan_internal.define_view('metacan.cohort_works', format($$
    SELECT c.cohort, m.work_id, %s, c.group_names[m.group_number] AS group_name
    FROM metacan_store.cohorts AS c
    JOIN metacan_store.cohort_members AS m ON m.cohort_id = c.cohort_id
    LEFT JOIN metacan_store.releases AS r ON r.model_version = c.model_version
    LEFT JOIN metacan.works AS w ON w.work_id = m.work_id
    LEFT JOIN metacan_store.work_prediction_rows AS p ON p.work_id = m.work_id AND p.release_id = r.release_id
$$, metacan_store.work_prediction_columns('w', 'p')));

-- The works of a year are first counted by their labels, which leaves few rows to spread over the nine
-- categories.  A zero consensus is shown only where one is known to be possible.
CREATE OR REPLACE VIEW metacan.cohort_summary AS
SELECT c.cohort, s.category, s.year, s.works, s.uncovered, s.candidates, s.consensus, s.assessable,
       s.is_subject, c.model_version, s.prediction_status
FROM metacan_store.cohorts AS c, LATERAL (
    WITH alike AS (
        SELECT year, metacan.candidate_categories(prediction) AS candidates,
               metacan.consensus_categories(prediction) AS consensus,
               metacan_internal.is_uncovered(prediction) AS is_uncovered, prediction_status, count(*) AS works
        FROM metacan_store.cohort_predictions AS p WHERE p.cohort_id = c.cohort_id
        GROUP BY 1, 2, 3, 4, 5)
    SELECT l.label AS category, a.year, sum(a.works)::bigint AS works,
           sum(a.works * a.is_uncovered::integer)::bigint AS uncovered,
           sum(a.works * (l.label = ANY (a.candidates))::integer)::bigint AS candidates,
           CASE WHEN r.assessable OR bool_or(l.label = ANY (a.consensus))
                THEN sum(a.works * (l.label = ANY (a.consensus))::integer)::bigint END AS consensus,
           r.assessable, l.is_subject,
           (SELECT array_to_string((array_agg(DISTINCT prediction_status COLLATE "C"))[:10], '; ') FROM alike)
               COLLATE "default" AS prediction_status
    FROM metacan.labels AS l
    LEFT JOIN metacan.releases AS r ON r.model_version = c.model_version AND r.head = l.head
    CROSS JOIN alike AS a
    WHERE l.is_subject IS NOT NULL
    GROUP BY l.label, l.is_subject, r.assessable, a.year) AS s;

CALL metacan_internal.define_view('metacan.cohort_agreement', format(
    'SELECT c.cohort, a.* FROM metacan_store.cohorts AS c, LATERAL (%s) AS a',
    metacan_internal.teacher_agreement_query(metacan_internal.vote_counts_source(
        '(SELECT prediction FROM metacan_store.cohort_predictions AS p WHERE p.cohort_id = c.cohort_id)'))));

-- The members are sorted before their titles and explanations are made, so that those are made only for
-- the rows that are read.
CALL metacan_internal.define_view('metacan.cohort_disagreements',
    metacan_internal.disagreement_ranking_query($$(
        SELECT ranked.*, (SELECT title FROM metacan_store.works AS w WHERE w.work_id = ranked.work_id) AS title
        FROM (SELECT * FROM metacan_store.cohort_predictions
              ORDER BY cohort, conflict_score DESC, work_id) AS ranked)$$, keys => 'cohort,'));

-- A column has the comment of its namesake in the view of the whole store.
DO $$
DECLARE
    v record;
BEGIN
    FOR v IN SELECT * FROM (VALUES
        ('cohort_works', 'work_predictions',
         'a row for each cohort and member; what the store lacks of a member is NULL'),
        ('cohort_summary', 'category_summary', 'counts of each category by cohort and year'),
        ('cohort_agreement', 'teacher_agreement',
         'how far two unlike instruments agree on each head within a cohort; it is not accuracy'),
        ('cohort_disagreements', 'disagreement_ranking', 'each cohort''s works with a conflict, strongest first')
    ) AS views (name, model, about)
    LOOP
        EXECUTE format('CALL metacan_store.publish(%L, %L, VARIADIC %L)', 'metacan.' || v.name, v.about,
            ARRAY[['cohort', 'name of the cohort; filter on it, since a work may be in several'],
                  ['group_name', 'the member''s group; NULL if the cohort has none']]
            || ARRAY(SELECT ARRAY[attname::text COLLATE "default", col_description(attrelid, attnum)]
                     FROM pg_attribute WHERE attrelid = ('metacan.' || v.model)::regclass AND attnum > 0));
    END LOOP;
END
$$;
