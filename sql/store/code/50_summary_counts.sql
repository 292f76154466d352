-- The materialised views behind the summaries, each an aggregate of the facts.
--
-- The facts have columns for each head, so a query has a branch for each.  A branch groups by few columns,
-- and the facts answer it without forming a row for each work.

-- A concurrent refresh needs a unique key.  It also sorts the rows that have no NULL, in search of
-- duplicates, which takes over half its time.  The larger views avoid that with a column always_null.
CREATE OR REPLACE PROCEDURE metacan_store.materialize(name text, key text, query text)
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    EXECUTE format('CREATE MATERIALIZED VIEW IF NOT EXISTS metacan_store.%I AS %s WITH NO DATA', name, query);
    EXECUTE format('CREATE UNIQUE INDEX IF NOT EXISTS %I ON metacan_store.%I (%s)', name || '_key', name, key);
END
$$;

-- A row for each head, with the release that the summaries describe and its policy.  A policy that was
-- registered after the facts were built does not count, since they were built without it.
CALL metacan_store.materialize('summary_heads', 'head', $$
    SELECT h.head, h.is_subject, h.is_yes_no, r.rule, r.assessable, f.model_version,
           f.prediction_status COLLATE "default"
    FROM (SELECT model_version, is_known,
                 array_to_string((array_agg(DISTINCT prediction_status COLLATE "C"))[1:10], '; ')
                     AS prediction_status
          FROM (SELECT model_version, prediction_status, is_uncovered IS NOT NULL AS is_known
                FROM metacan.work_facts GROUP BY 1, 2, 3) AS statuses
          GROUP BY model_version, is_known) AS f
    CROSS JOIN (SELECT DISTINCT head, is_subject, is_yes_no FROM metacan_internal.vocabulary()) AS h
    LEFT JOIN metacan.releases AS r ON f.is_known AND r.model_version = f.model_version AND r.head = h.head
$$);

-- Counts some facts by these columns, in the materialised view NAME_counts, and shows the counts in the
-- view NAME_categories, with a row for each group and category.
--
-- A refresh pays for every row, and most groups lack most categories.  So only those that occur are
-- stored, beside a row for the whole group whose category is ''.  The key is a hash, since a name may be
-- too long for an index.  Fractions are summed as numeric, so that the order of the works does not matter.
CREATE OR REPLACE PROCEDURE metacan_store.count_categories(name text, facts regclass, columns text[],
                                                           share text DEFAULT 'float8 ''1''')
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $procedure$
DECLARE
    groups CONSTANT text := array_to_string(columns, ', ');
    branches CONSTANT text := string_agg(format($$
        UNION ALL
        SELECT %1$s, %3$s AS share, %4$L AS category, NULL AS works, NULL AS uncovered,
               count(*) FILTER (WHERE %5$I) AS candidates, count(*) FILTER (WHERE %6$I) AS consensus
        FROM %2$s WHERE %5$I OR %6$I GROUP BY %1$s, %3$s
    $$, groups, facts, share, head, head || '_candidate', head || '_consensus'), '' ORDER BY head_number)
        FROM metacan_internal.vocabulary() WHERE is_subject IS NOT NULL;
BEGIN
    CALL metacan_store.materialize(name || '_counts', 'category, key', format($$
        SELECT category, sha256(convert_to(ROW(%1$s)::text, 'UTF8')) AS key, %1$s,
               sum(works)::bigint AS works, sum(uncovered)::bigint AS uncovered,
               sum(candidates)::bigint AS candidates, sum(consensus)::bigint AS consensus,
               sum(works / names)::float8 AS works_fractional,
               sum(candidates / names)::float8 AS candidates_fractional,
               sum(consensus / names)::float8 AS consensus_fractional
        FROM (SELECT %1$s, %3$s AS share, '' AS category,
                     count(*) AS works, count(*) FILTER (WHERE is_uncovered) AS uncovered,
                     NULL::bigint AS candidates, NULL::bigint AS consensus
              FROM %2$s GROUP BY %1$s, %3$s
              %4$s) AS counts,
             CAST((1 / share)::integer AS numeric(40, 28)) AS names
        GROUP BY category, %1$s
    $$, groups, facts, share, branches));

    -- A consensus of zero is shown only where one is known to be possible.
    CALL metacan_internal.define_view(format('metacan_store.%I', name || '_categories'), format($$
        SELECT g.%1$s, h.head AS category, g.works,
               CASE WHEN assessable IS NOT NULL THEN g.uncovered END AS uncovered,
               coalesce(c.candidates, 0) AS candidates,
               CASE WHEN assessable OR c.consensus > 0 THEN coalesce(c.consensus, 0) END AS consensus,
               g.works_fractional, coalesce(c.candidates_fractional, 0) AS candidates_fractional,
               CASE WHEN assessable OR c.consensus > 0
                    THEN coalesce(c.consensus_fractional, 0) END AS consensus_fractional,
               assessable, is_subject, model_version, prediction_status
        FROM metacan_store.%2$I AS g
        JOIN metacan_store.summary_heads AS h ON h.is_subject IS NOT NULL
        LEFT JOIN metacan_store.%2$I AS c ON c.category = h.head AND c.key = g.key
        WHERE g.category = ''
    $$, array_to_string(columns, ', g.'), name || '_counts'));
END
$procedure$;

CALL metacan_store.count_categories('cell', 'metacan.work_facts', '{year, field}');
CALL metacan_store.count_categories('route', 'metacan.work_facts',
                                    '{route_ca_aff, route_ca_fund, route_ca_venue, route_about_ca}');
CALL metacan_store.count_categories('institution', 'metacan.institution_facts', '{institution}', 'share');
CALL metacan_store.count_categories('funder', 'metacan.funder_facts', '{funder}', 'share');

-- The facts have NULL for an abstention, for a vote that is not known, and for the domain not_metaresearch.
DO $do$
DECLARE
    branches CONSTANT text := string_agg(format($$
        SELECT %1$L AS head, %5$s AS codex, %6$s AS gemma, %4$I AS outcome, year, field, count(*) AS works,
               NULL::boolean AS always_null -- See materialize().
        FROM metacan_store.facts_by_work GROUP BY %2$I, %3$I, %4$I, year, field
    $$, head, head || '_codex', head || '_gemma', head || '_outcome',
        format(vote, head, 'codex'), format(vote, head, 'gemma')), 'UNION ALL' ORDER BY head_number)
        FROM (SELECT DISTINCT head, head_number, is_yes_no FROM metacan_internal.vocabulary()) AS heads,
             CAST(CASE WHEN is_yes_no THEN $$CASE %1$s_%2$s WHEN true THEN 'yes' WHEN false THEN 'no'
                                             ELSE CASE WHEN %1$s_outcome <> 'unknown' THEN 'abstain' END END$$
                       ELSE $$coalesce(%1$s_%2$s, 'not_metaresearch')$$ END AS text) AS vote;
BEGIN
    CALL metacan_store.materialize('vote_counts', 'head, codex, gemma, outcome, year, field', branches);
END
$do$;

CALL metacan_store.materialize('head_agreement', 'head', metacan_internal.teacher_agreement_query($$(
    SELECT *
    FROM (SELECT head, codex, gemma, outcome, sum(works) AS works
          FROM metacan_store.vote_counts GROUP BY 1, 2, 3, 4) AS pairs
    JOIN metacan_store.summary_heads USING (head)
)$$));

-- The facts choose the works of each list.  Every ranked work has a top head, and so the heads' lists hold
-- the overall one.  The tables give what the facts lack: LIMIT 1 has each work looked up, where a join
-- would read both tables whole.  Titles are cut far above any real length.
CALL metacan_store.materialize('top_works', 'scope, list, rank', $$
    WITH by_field AS (
        SELECT 'field' AS scope, list, top.*
        FROM (SELECT DISTINCT field FROM metacan.work_facts) AS lists (list),
        LATERAL (SELECT work_id, conflict_score FROM metacan.work_facts WHERE field = list AND conflicts > 0
                 ORDER BY conflict_score DESC, work_id LIMIT 1000) AS top
    ), by_head AS (
        SELECT 'head' AS scope, list, top.*
        FROM (SELECT DISTINCT top_head FROM metacan.work_facts) AS lists (list),
        LATERAL (SELECT work_id, conflict_score FROM metacan.work_facts WHERE top_head = list
                 ORDER BY conflict_score DESC, work_id LIMIT 1000) AS top
    ), listed AS (
        TABLE by_field UNION ALL TABLE by_head UNION ALL
        (SELECT 'overall' AS scope, '' AS list, work_id, conflict_score FROM by_head
         ORDER BY conflict_score DESC, work_id LIMIT 1000)
    )
    SELECT scope, list, nullif(list, '') AS scope_value,
           row_number() OVER (PARTITION BY scope, list ORDER BY l.conflict_score DESC, work_id)::integer AS rank,
           work_id, details.*, NULL::boolean AS always_null -- See materialize().
    FROM listed AS l,
    LATERAL (SELECT left(w.title, 100000) AS title, p.year, p.field, p.conflicts, p.conflict_score, p.prediction
             FROM metacan_store.predictions AS p JOIN metacan_store.works AS w USING (work_id)
             WHERE p.work_id = l.work_id
               AND p.release_id = (SELECT release_id FROM metacan_store.releases
                                   WHERE model_version IN (SELECT model_version FROM metacan_store.summary_heads))
             LIMIT 1) AS details
$$);
