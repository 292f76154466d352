-- The materialised views behind the summaries.  A concurrent refresh pays for every row, so these
-- hold few rows, with arrays that the views in schema metacan spread out.  It also needs a unique
-- key without NULLs, or it would rewrite rows that have not changed.

-- A row for each year and field.  As integers, the votes are short enough to stay uncompressed.
CREATE MATERIALIZED VIEW IF NOT EXISTS metacan_store.cell_tallies AS
SELECT format('%s/%s', year, field) COLLATE "C" AS key, year, field,
       metacan_internal.category_counts(metacan_internal.category_flags(prediction), 0) AS categories,
       metacan_internal.vote_counts(prediction)::integer[] AS votes,
       bool_and(metacan_internal.has_usual_status(prediction)) AS has_usual_status
FROM metacan_store.current_predictions
GROUP BY year, field
WITH NO DATA;
CREATE UNIQUE INDEX IF NOT EXISTS cell_tallies_key ON metacan_store.cell_tallies (key);

-- A row for each head.  It also records the release that all the summaries describe.
CREATE MATERIALIZED VIEW IF NOT EXISTS metacan_store.head_tallies AS
WITH heads AS (
    SELECT head, head_number, is_subject, is_yes_no,
           -- On the domain head, not_metaresearch is not assessable, so it is not a class.
           count(*) FILTER (WHERE label <> 'not_metaresearch')::integer AS labels
    FROM metacan_internal.vocabulary()
    GROUP BY 1, 2, 3, 4
), pairs AS (
    SELECT head, codex, gemma, outcome IN ('agree', 'conflict') AS is_decided, votes[place] AS works
    FROM (SELECT metacan_internal.sum_counts(votes) AS votes FROM metacan_store.cell_tallies) AS total,
         metacan_internal.vote_pairs()
    WHERE votes IS NOT NULL
), statuses AS (
    -- Grouping the cells by status would hide from the planner how few they are.
    SELECT DISTINCT prediction_status COLLATE "C" AS status
    FROM (SELECT prediction_status FROM metacan_store.current_predictions
          LIMIT (SELECT CASE WHEN bool_and(has_usual_status) THEN 1 END
                 FROM metacan_store.cell_tallies)) AS enough
    ORDER BY 1 LIMIT 10
)
SELECT h.head, h.head_number, h.is_subject, policy.assessable, r.model_version,
       (SELECT string_agg(status, '; ' ORDER BY status) FROM statuses) COLLATE "default"
           AS prediction_status,
       t.works,
       -- Of an unknown release, a yes/no head shows its votes only where they agree.
       CASE WHEN NOT h.is_yes_no THEN t.on_labels
            WHEN policy.assessable IS NOT NULL THEN t.on_yes END AS agreement
FROM heads AS h
JOIN (SELECT head, sum(works)::bigint AS works,
             metacan.agreement(codex = 'yes', gemma = 'yes', works)
                 FILTER (WHERE is_decided AND is_yes_no) AS on_yes,
             metacan.agreement(codex, gemma, works, labels)
                 FILTER (WHERE is_decided AND NOT is_yes_no) AS on_labels
      FROM pairs JOIN heads USING (head)
      GROUP BY head) AS t USING (head)
JOIN metacan_store.releases AS r ON r.is_current
LEFT JOIN metacan.releases AS policy USING (model_version, head)
WITH NO DATA;
CREATE UNIQUE INDEX IF NOT EXISTS head_tallies_key ON metacan_store.head_tallies (head);

-- OFFSET keeps whole predictions out of the join.  A cast in it, or the choice of the release
-- beneath it, would forbid a parallel plan.
CREATE OR REPLACE VIEW metacan_store.flagged_works AS
SELECT flags, ca_institutions, funders, ca_aff, ca_fund, ca_venue, about_ca
FROM (SELECT work_id, release_id, metacan_internal.category_flags(prediction) AS flags
      FROM metacan_store.predictions OFFSET '0'::bigint) AS p
JOIN metacan_store.works USING (work_id)
WHERE release_id = (SELECT release_id FROM metacan_store.releases WHERE is_current);

-- A row for each institution, funder and combination of routes.  A name may be too long for an
-- index, so the key is its hash.  The NULL columns line up with cell_tallies, and spare a
-- concurrent refresh its sort for duplicate rows.
CREATE MATERIALIZED VIEW IF NOT EXISTS metacan_store.name_tallies AS
WITH in_memory AS (
    SELECT metacan_internal.name_counts(flags, ca_institutions, funders,
                                        ca_aff, ca_fund, ca_venue, about_ca) AS groups
    FROM metacan_store.flagged_works
), spilled AS (
    SELECT metacan_internal.credit_group(credit),
           metacan_internal.category_counts(flags, metacan_internal.credit_shares(credit))
    FROM (SELECT flags, metacan_internal.credits(ca_institutions, funders,
                                                 ca_aff, ca_fund, ca_venue, about_ca) AS credit
          FROM metacan_store.flagged_works) AS credits
    WHERE (SELECT groups IS NULL FROM in_memory)
    GROUP BY 1
)
SELECT sha256(credited) AS key, get_byte(credited, 0)::"char" AS kind,
       nullif(convert_from(substr(credited, 2), 'UTF8'), '') COLLATE "default" AS name,
       NULL::integer AS year, NULL::text AS field, counts
FROM (SELECT credited, counts FROM in_memory, unnest(groups) UNION ALL TABLE spilled) AS names
WITH NO DATA;
CREATE UNIQUE INDEX IF NOT EXISTS name_tallies_key ON metacan_store.name_tallies (key);

-- A row for each top list.  Titles are cut far above any real length, so that a list fits a value.
CREATE MATERIALIZED VIEW IF NOT EXISTS metacan_store.top_lists AS
SELECT scope, coalesce(scope_value, '') AS key, scope_value,
       ARRAY(SELECT (SELECT ROW(p.work_id, left(w.title, 100000), p.year, p.field, p.prediction)
                                ::metacan_store.top_work
                     FROM metacan_store.current_predictions AS p
                     JOIN metacan_store.works AS w USING (work_id)
                     WHERE p.work_id = id COLLATE "C")
             FROM unnest(ids) AS id) AS works
FROM (SELECT 'overall' AS scope, NULL AS scope_value,
             ARRAY(SELECT work_id COLLATE "default" FROM metacan.disagreement_ranking LIMIT 1000) AS ids
      UNION ALL
      SELECT 'field' AS scope, field AS scope_value,
             metacan_internal.top_works(work_id, conflict_score) COLLATE "default" AS ids
      FROM metacan_store.current_predictions
      WHERE conflicts > 0 AND field IS NOT NULL
      GROUP BY field
      UNION ALL
      -- Without OFFSET, the planner would expect as many heads as predictions, and sort them.
      SELECT 'head' AS scope, head AS scope_value,
             metacan_internal.top_works(work_id, conflict_score) COLLATE "default" AS ids
      FROM (SELECT work_id, release_id, conflict_score, metacan_internal.top_head(prediction) AS head
            FROM metacan_store.predictions WHERE conflicts > 0 OFFSET '0'::bigint) AS ranked
      WHERE release_id = (SELECT release_id FROM metacan_store.releases WHERE is_current)
      GROUP BY head) AS lists
WITH NO DATA;
CREATE UNIQUE INDEX IF NOT EXISTS top_lists_key ON metacan_store.top_lists (scope, key);

-- Scores do not compress, and trying takes longer than finding the lists.
ALTER MATERIALIZED VIEW metacan_store.top_lists ALTER COLUMN works SET STORAGE EXTERNAL;
