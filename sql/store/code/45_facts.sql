-- The facts: a columnar copy of the current release, and the four views of it.

-- Replaces the facts.  Readers go on seeing the old chunks until the caller commits.
--
-- Parallel workers join the tables while the leader encodes.  The planner knows nothing of the leader's
-- part, and so is told that passing it a row is cheap.  The OFFSET has each prediction reduced to its labels
-- before the join, which spills to disk.  It and the release are plain constants, since a cast or a subquery
-- there would rule the workers out.  Works are joined on the left, as in the live views.
CREATE OR REPLACE FUNCTION metacan_store.build_facts(stripe_works integer DEFAULT 65536) RETURNS void
LANGUAGE sql SET search_path = pg_catalog, pg_temp SET jit = off SET parallel_tuple_cost = 0.001 AS $function$
    DELETE FROM metacan_store.fact_chunks WHERE true; -- The condition is for servers that load safeupdate.
    INSERT INTO metacan_store.fact_chunks
    SELECT chunk.* FROM metacan_store.releases, metacan_internal.encode_facts(format($$
        SELECT p.*, w.lang, w.type, w.venue, w.topic, w.cited_by, w.is_retracted, w.has_abstract,
               w.route_ca_aff, w.route_ca_fund, w.route_ca_venue, w.route_about_ca,
               w.ca_institutions AS institution, w.funders AS funder, text %L AS model_version
        FROM (SELECT work_id, year, field, conflicts::integer, conflict_score,
                     metacan.field(prediction, 'prediction_status') AS prediction_status,
                     metacan_internal.fact_labels(prediction) AS labels
              FROM metacan_store.predictions WHERE release_id = %s OFFSET bigint '0') AS p
        LEFT JOIN metacan.works AS w USING (work_id)
    $$, model_version, release_id), stripe_works) AS chunk
    WHERE is_current;
$function$;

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
        EXECUTE format('CREATE FOREIGN TABLE IF NOT EXISTS metacan_store.%I (%s) '
                       'SERVER metacan_facts OPTIONS (grain %L)',
                       'facts_by_' || facts.grain, facts.declared, facts.grain);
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
             (VALUES ('_codex', 'the vote on %s of "Codex", a student distilled from Codex''s labels; '
                                'NULL if it abstained, or is not known'),
                     ('_gemma', 'the vote on %s of Gemma, which in the live release read the title alone; '
                                'NULL if it abstained, or is not known'),
                     ('_candidate', 'whether either teacher said yes to %s'),
                     ('_consensus', 'whether both teachers said yes to %s; NULL if the release cannot assess it')
             ) AS deciders (suffix, about)
        WHERE is_yes_no AND (is_subject IS NOT NULL OR suffix IN ('_codex', '_gemma')));
    share CONSTANT text := '1 over the work''s number of names, so that a sum counts each work once';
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
