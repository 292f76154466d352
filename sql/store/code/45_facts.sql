-- The facts: a columnar copy of the current release, and the four views of it.

-- The query of the works of the current release that meet a condition.
--
-- The OFFSET has each prediction reduced to its labels before the join, which spills to disk.  It and the
-- release are plain constants, since a cast or a subquery there would rule parallel workers out.  Works are
-- joined on the left, as in the live views.
CREATE OR REPLACE FUNCTION metacan_store.facts_query(condition text) RETURNS text
LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp AS $function$
    SELECT format($$
        SELECT p.*, w.lang, w.type, w.venue, w.topic, w.cited_by, w.is_retracted, w.has_abstract,
               w.route_ca_aff, w.route_ca_fund, w.route_ca_venue, w.route_about_ca,
               w.ca_institutions AS institution, w.funders AS funder, text %L AS model_version
        FROM (SELECT work_id, year, field, conflicts::integer, conflict_score,
                     metacan.field(prediction, 'prediction_status') AS prediction_status,
                     metacan_internal.fact_labels(prediction) AS labels
              FROM metacan_store.predictions WHERE release_id = %s AND %s OFFSET bigint '0') AS p
        LEFT JOIN metacan.works AS w USING (work_id)
    $$, model_version, release_id, condition)
    FROM metacan_store.releases WHERE is_current;
$function$;

-- Replaces the facts.  Readers go on seeing the old chunks until the caller commits.
--
-- Parallel workers join the tables while the leader encodes, which is all that it has time for.  The planner
-- knows nothing of the leader's part, and so is told that passing it a row is cheap.
CREATE OR REPLACE FUNCTION metacan_store.build_facts(stripe_works integer DEFAULT 65536) RETURNS void
LANGUAGE sql SET search_path = pg_catalog, pg_temp SET jit = off
    SET parallel_leader_participation = off SET parallel_tuple_cost = 0.001 AS $$
    DELETE FROM metacan_store.fact_chunks WHERE true; -- The condition is for servers that load safeupdate.
    INSERT INTO metacan_store.fact_chunks
    SELECT * FROM metacan_internal.encode_facts(metacan_store.facts_query('true'), stripe_works);
$$;

-- Replaces the facts of some works.  With the default cost of a page, the planner would rather read all the
-- works than look up a few thousand.
CREATE OR REPLACE FUNCTION metacan_store.amend_facts(work_ids text[]) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp SET jit = off SET random_page_cost = 1 AS $$
BEGIN
    MERGE INTO metacan_store.fact_chunks AS stored
    USING metacan_internal.amend_facts(metacan_store.facts_query('work_id = ANY ($1)'),
                                       'metacan_store.facts_by_work', work_ids) AS chunk
    ON stored.name = chunk.name AND stored.number = chunk.number
    WHEN MATCHED AND chunk.data IS NULL THEN DELETE
    WHEN MATCHED THEN UPDATE SET data = chunk.data
    WHEN NOT MATCHED AND chunk.data IS NOT NULL THEN INSERT VALUES (chunk.name, chunk.number, chunk.data);
END
$$;

-- Each grain has two foreign tables: the facts, and the rows that the last refresh added to them or removed.
-- A view leaves out what its foreign table has for pushdown and for the summaries.  Its condition is always
-- true, and only records that it depends on the chunks.
DO $$
DECLARE
    facts record;
BEGIN
    FOR facts IN
        SELECT grain,
               string_agg(format('%I %s', name, type) || CASE name WHEN 'work_id' THEN ' COLLATE "C"' ELSE '' END,
                          ', ' ORDER BY ordinal) AS declared,
               string_agg(quote_ident(name), ', ' ORDER BY ordinal) FILTER (WHERE is_shown) AS shown
        FROM metacan_internal.fact_columns() GROUP BY grain ORDER BY grain
    LOOP
        EXECUTE format('CREATE FOREIGN TABLE IF NOT EXISTS metacan_store.facts_by_%1$s (%2$s) '
                       'SERVER metacan_facts OPTIONS (grain %1$L); '
                       'CREATE FOREIGN TABLE IF NOT EXISTS metacan_store.changes_by_%1$s (%2$s) '
                       'SERVER metacan_facts OPTIONS (changes %1$L)', facts.grain, facts.declared);
        EXECUTE format('CREATE OR REPLACE VIEW metacan.%I AS SELECT %s FROM metacan_store.%I '
                       'WHERE %L::regclass IS NOT NULL',
                       facts.grain || '_facts', facts.shown, 'facts_by_' || facts.grain,
                       'metacan_store.fact_chunks');
    END LOOP;
END
$$;

DO $$
DECLARE
    heads CONSTANT text[] := ARRAY(
        SELECT unnest(ARRAY[head || suffix, format(about, head)])
        FROM metacan_internal.vocabulary(),
             (VALUES ('_codex', 'the vote on %s of "Codex", a smaller model trained on Codex''s labels; '
                                'NULL if it abstained, or is not known'),
                     ('_gemma', 'the vote on %s of Gemma, which in the live release read no abstract; '
                                'NULL if it abstained, or is not known'),
                     ('_candidate', 'whether either teacher said yes to %s'),
                     ('_consensus', 'whether both teachers said yes to %s; NULL if the release cannot '
                                    'assess it; in the live release, false on an uncovered work')
             ) AS deciders (suffix, about)
        WHERE is_yes_no AND (is_subject IS NOT NULL OR suffix IN ('_codex', '_gemma')));
    share CONSTANT text := '1 over the work''s number of institutions or funders, so that a sum counts each work once';
BEGIN
    CALL metacan_store.publish('metacan.work_facts',
        'for charts: a row for each work with a prediction, as of the last refresh; no label is validated',
        VARIADIC heads);
    CALL metacan_store.publish('metacan.category_facts',
        'for charts: a row for each work and candidate category, as of the last refresh',
        VARIADIC heads || ARRAY[
        'status', 'consensus, codex_only, gemma_only, not_assessable (a teacher abstained) or unknown']);
    CALL metacan_store.publish('metacan.institution_facts',
        'for charts: a row for each work and institution, as of the last refresh', VARIADIC heads || ARRAY[
        'institution', 'name of a Canadian institution; NULL for a work that has none', 'share', share]);
    CALL metacan_store.publish('metacan.funder_facts',
        'for charts: a row for each work and funder, as of the last refresh', VARIADIC heads || ARRAY[
        'funder', 'name of a funder; NULL for a work that has none', 'share', share]);
END
$$;
