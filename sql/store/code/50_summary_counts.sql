-- The tables behind the summaries.  Each is filled from a view NAME_source, which is an aggregate of the facts.
--
-- A table of counts is a running total: its source counts the rows that the last refresh added, less those
-- that it removed.  The facts have columns for each head, so a source has a branch for each.  A branch groups
-- by few columns, and the facts answer it without forming a row for each work.

-- The room that is left on each page lets a count be updated without touching the index.
CREATE OR REPLACE PROCEDURE metacan_store.derive(name text, key text, query text)
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    CALL metacan_internal.define_view(format('metacan_store.%I', name || '_source'), query);
    EXECUTE format('CREATE TABLE IF NOT EXISTS metacan_store.%I (LIKE metacan_store.%I, PRIMARY KEY (%s)) '
                   'WITH (fillfactor = 90)', name, name || '_source', key);
END
$$;

-- The key of a group, given its row as text.  A name may be too long for an index, and any value may be NULL.
CREATE OR REPLACE FUNCTION metacan_store.group_key(columns text) RETURNS bytea
LANGUAGE sql STABLE PARALLEL SAFE AS $$
    SELECT pg_catalog.substr(pg_catalog.sha256(pg_catalog.convert_to(columns, 'UTF8')), 1, 16);
$$;

-- A row for each head, with the release that the summaries describe and its policy.  A policy that was
-- registered after the facts were built does not count, since they were built without it.
CALL metacan_store.derive('summary_heads', 'head', $$
    SELECT h.head, h.is_subject, h.is_yes_no, r.assessable, f.model_version,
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

-- Counts the facts of a grain by these columns, in the table NAME_counts, and shows the counts in the view
-- NAME_categories, with a row for each group and category.
--
-- Most groups lack most categories.  So only those that occur are stored, beside a row for the whole group
-- whose category is ''.  Each share is rounded once, and from there the sums are exact in any order.
CREATE OR REPLACE PROCEDURE metacan_store.count_by(name text, grain text, columns text[],
                                                   share text DEFAULT 'float8 ''1''')
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $procedure$
DECLARE
    groups CONSTANT text := array_to_string(columns, ', ');
    branches CONSTANT text := string_agg(format($$
        UNION ALL
        SELECT %1$s, %3$s AS share, is_removed, %4$L AS category, count(*) AS works, 0 AS uncovered,
               count(*) FILTER (WHERE %5$I) AS candidates, count(*) FILTER (WHERE %6$I) AS consensus
        FROM metacan_store.changes_by_%2$s WHERE %5$I OR %6$I GROUP BY %1$s, %3$s, is_removed
    $$, groups, grain, share, head, head || '_candidate', head || '_consensus'), '' ORDER BY head_number)
        FROM metacan_internal.vocabulary() WHERE is_subject IS NOT NULL;
BEGIN
    CALL metacan_store.derive(name || '_counts', 'category, key', format($$
        SELECT category, metacan_store.group_key(ROW(%1$s)::text) AS key, %1$s,
               sum(sign * works::integer) AS works, sum(sign * uncovered::integer) AS uncovered,
               sum(sign * candidates::integer) AS candidates, sum(sign * consensus::integer) AS consensus,
               sum(sign * works * part) AS works_fractional,
               sum(sign * candidates * part) AS candidates_fractional,
               sum(sign * consensus * part) AS consensus_fractional
        FROM (SELECT *, CASE WHEN is_removed THEN -1 ELSE 1 END AS sign,
                     round(1::numeric(29, 28) / (1 / share)::integer, 28) AS part
              FROM (SELECT %1$s, %3$s AS share, is_removed, '' AS category,
                           count(*) AS works, count(*) FILTER (WHERE is_uncovered) AS uncovered,
                           0::bigint AS candidates, 0::bigint AS consensus
                    FROM metacan_store.changes_by_%2$s GROUP BY %1$s, %3$s, is_removed
                    %4$s) AS branches OFFSET 0) AS counts
        GROUP BY category, %1$s
    $$, groups, grain, share, branches));

    -- A consensus of zero is shown only where one is known to be possible.
    CALL metacan_internal.define_view(format('metacan_store.%I', name || '_categories'), format($$
        SELECT g.%1$s, h.head AS category, g.works,
               CASE WHEN assessable IS NOT NULL THEN g.uncovered END AS uncovered,
               coalesce(c.candidates, 0) AS candidates,
               CASE WHEN assessable OR c.consensus > 0 THEN coalesce(c.consensus, 0) END AS consensus,
               g.works_fractional::float8, coalesce(c.candidates_fractional::float8, 0) AS candidates_fractional,
               CASE WHEN assessable OR c.consensus > 0
                    THEN coalesce(c.consensus_fractional::float8, 0) END AS consensus_fractional,
               assessable, is_subject, model_version, prediction_status
        FROM metacan_store.%2$I AS g
        JOIN metacan_store.summary_heads AS h ON h.is_subject IS NOT NULL
        LEFT JOIN metacan_store.%2$I AS c ON c.category = h.head AND c.key = g.key
        WHERE g.category = ''
    $$, array_to_string(columns, ', g.'), name || '_counts'));
END
$procedure$;

CALL metacan_store.count_by('cell', 'work', '{year, field}');
CALL metacan_store.count_by('route', 'work', '{route_ca_aff, route_ca_fund, route_ca_venue, route_about_ca}');
CALL metacan_store.count_by('institution', 'institution', '{institution}', 'share');
CALL metacan_store.count_by('funder', 'funder', '{funder}', 'share');

-- A row has the counts of all the years, in an object whose key for a missing year is ''.  With a row for each,
-- a thousand changed works would touch nearly every page of a table several times the size.
--
-- The facts have NULL for an abstention, for a vote that is not known, and for the domain not_metaresearch.
DO $do$
DECLARE
    branches CONSTANT text := string_agg(format($$
        SELECT %1$L AS head, %5$s AS codex, %6$s AS gemma, %4$I AS outcome, year, field,
               sum(CASE WHEN is_removed THEN -1 ELSE 1 END) AS works
        FROM metacan_store.changes_by_work GROUP BY %2$I, %3$I, %4$I, year, field
    $$, head, head || '_codex', head || '_gemma', head || '_outcome',
        format(vote, head, 'codex'), format(vote, head, 'gemma')), 'UNION ALL' ORDER BY head_number)
        FROM (SELECT DISTINCT head, head_number, is_yes_no FROM metacan_internal.vocabulary()) AS heads,
             CAST(CASE WHEN is_yes_no THEN $$CASE %1$s_%2$s WHEN true THEN 'yes' WHEN false THEN 'no'
                                             ELSE CASE WHEN %1$s_outcome <> 'unknown' THEN 'abstain' END END$$
                       ELSE $$coalesce(%1$s_%2$s, 'not_metaresearch')$$ END AS text) AS vote;
BEGIN
    CALL metacan_store.derive('vote_counts', 'head, key', format($$
        SELECT head, metacan_store.group_key(ROW(codex, gemma, outcome, field)::text) AS key, codex, gemma, outcome,
               field, sum(works::integer) AS works, jsonb_object_agg(coalesce(year::text, ''), works) AS by_year
        FROM (%s) AS votes WHERE works <> 0 GROUP BY head, codex, gemma, outcome, field
    $$, branches));
END
$do$;

CALL metacan_store.derive('head_agreement', 'head', metacan_internal.teacher_agreement_query($$(
    SELECT *
    FROM (SELECT head, codex, gemma, outcome, sum(works) AS works
          FROM metacan_store.vote_counts GROUP BY 1, 2, 3, 4) AS pairs
    JOIN metacan_store.summary_heads USING (head)
)$$));

-- Fills a table from its source, in place of what it had.  The commonest groups come first, so that the
-- counts which later refreshes update lie on few pages.
CREATE OR REPLACE FUNCTION metacan_store.fill_summary(name text, has_counts boolean) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    EXECUTE format('DELETE FROM metacan_store.%1$I WHERE true; ' -- The condition is for safeupdate.
                   'INSERT INTO metacan_store.%1$I SELECT * FROM metacan_store.%2$I %3$s',
                   name, name || '_source', CASE WHEN has_counts THEN 'ORDER BY works DESC' END);
END
$$;

-- The sums of the counts in two objects, less those that come to zero.
CREATE OR REPLACE FUNCTION metacan_store.add_counts(total jsonb, change jsonb) RETURNS jsonb
LANGUAGE sql IMMUTABLE AS $$
    SELECT jsonb_strip_nulls(total || jsonb_object_agg(key, nullif(coalesce((total -> key)::bigint, 0) + value::bigint, 0)))
    FROM jsonb_each(change);
$$;

-- Adds its source to a table of counts, which are its columns of type bigint, numeric or jsonb.
CREATE OR REPLACE FUNCTION metacan_store.add_to_summary(name text) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $function$
BEGIN
    EXECUTE (SELECT format($$
        INSERT INTO metacan_store.%1$I AS total SELECT * FROM metacan_store.%2$I WHERE %3$s
        ON CONFLICT ON CONSTRAINT %4$I DO UPDATE SET %5$s;
        DELETE FROM metacan_store.%1$I WHERE works = 0
    $$, name, name || '_source', string_agg(format('%I <> %L', attname, zero), ' OR '), name || '_pkey',
        string_agg(format('%1$I = ' || sum, attname), ', '))
    FROM pg_attribute
    JOIN (VALUES ('bigint'::regtype, '0', 'total.%1$I + excluded.%1$I'),
                 ('numeric', '0', 'total.%1$I + excluded.%1$I'),
                 ('jsonb', '{}', 'metacan_store.add_counts(total.%1$I, excluded.%1$I)')) AS counts (type, zero, sum)
        ON type = atttypid
    WHERE attrelid = format('metacan_store.%I', name)::regclass);
END
$function$;
