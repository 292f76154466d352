-- The cohorts q/HASH, which follow the queries of the publisher's site, and their citations.

-- Gives the cohort of a query to the site its freshly loaded, distinct works, given the "meta" of their
-- export or pages.  If they are all that the site has, they replace the members; otherwise they are added.
-- Releases are never pooled, so the same query in another release gets its own cohort.  Records without
-- predictions name no release, and start a cohort in the current one.
CREATE OR REPLACE FUNCTION metacan_store.add_to_site_cohort(meta jsonb, work_ids text[], release text)
RETURNS TABLE (cohort text, works bigint, source_total bigint, is_complete boolean)
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp SET jit = off AS $$
#variable_conflict use_column
DECLARE
    query text;
    total bigint;
    link text;
    name text;
    site metacan_store.cohorts;
BEGIN
    PERFORM metacan_store.check_caller('metacan_store.add_to_site_cohort');
    PERFORM metacan_store.check_version();
    query := 'q/' || substring(meta ->> 'query_hash' FROM '^[0-9A-Za-z_-]{1,128}$');
    total := metacan_store.site_total(meta);
    link := substring(regexp_replace(meta ->> 'permalink', '^/', 'https://metacan.xera.ac/') FROM '^https?://[!-~]+$');

    -- A query that finds nothing starts no cohort, though it may empty one.
    IF query IS NULL OR work_ids = '{}' AND NOT EXISTS (SELECT FROM metacan_store.cohorts WHERE cohort = query) THEN
        RETURN;
    END IF;

    FOREACH name IN ARRAY ARRAY[query, query || '@' || release] LOOP
        INSERT INTO metacan_store.cohorts AS c
            (cohort, model_version, definition, saved_by, saver, source_total, permalink)
        VALUES (name, coalesce(release, (SELECT model_version FROM metacan_store.releases WHERE is_current)),
                nullif(meta -> 'filters', 'null')::text, metacan_internal.acting_role(),
                metacan_internal.session_role(), total, link)
        ON CONFLICT (cohort) DO UPDATE
        SET model_version = coalesce(c.model_version, release),
            definition = coalesce(c.definition, excluded.definition),
            source_total = coalesce(total, c.source_total), permalink = coalesce(link, c.permalink)
        WHERE (c.model_version = release) IS NOT FALSE
        RETURNING * INTO site;
        EXIT WHEN FOUND;
    END LOOP;

    IF cardinality(work_ids) = total THEN
        PERFORM metacan_store.renew_site_cohort(site, work_ids);
    END IF;

    -- A member that first came without a prediction, as on a works page, is taken afresh.
    IF release IS NOT NULL THEN
        DELETE FROM metacan_store.cohort_members
        WHERE cohort_id = site.cohort_id AND prediction_digest IS NULL AND work_id IN (SELECT unnest(work_ids))
          AND EXISTS (SELECT FROM metacan_store.predictions AS p
                      WHERE p.work_id = cohort_members.work_id
                        AND p.release_id = metacan_store.loaded_release(release));
    END IF;
    PERFORM metacan_store.add_members(site.cohort_id, work_ids);
    RETURN QUERY SELECT cohort, works, source_total, is_complete FROM metacan.cohorts WHERE cohort = site.cohort;
END
$$;

-- If the site's whole answer is not the cohort's present members, it is a new retrieval.  The members then
-- make way, so that the date and the fingerprint become those of a first load of the same download.
CREATE OR REPLACE FUNCTION metacan_store.renew_site_cohort(site metacan_store.cohorts, work_ids text[]) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp SET jit = off AS $$
DECLARE
    unlisted CONSTANT text[] := ARRAY(
        SELECT work_id FROM metacan_store.cohort_members WHERE cohort_id = site.cohort_id
        EXCEPT SELECT unnest(work_ids) ORDER BY 1);
BEGIN
    IF unlisted <> '{}' THEN
        RAISE WARNING 'cohort % loses %, which the site no longer lists', site.cohort,
                      metacan_store.count_of_works(cardinality(unlisted), 'en')
            USING DETAIL = format('Its fingerprint was %s. These stay in the store: %s.', site.fingerprint,
                                  metacan_store.first_few(unlisted));
    END IF;
    IF unlisted <> '{}' OR site.works <> cardinality(work_ids) THEN
        DELETE FROM metacan_store.cohort_members WHERE cohort_id = site.cohort_id;
        UPDATE metacan_store.cohorts SET saved_at = now() WHERE cohort_id = site.cohort_id;
    END IF;
END
$$;

-- The site's own form of citation, without the permalink.
CREATE OR REPLACE FUNCTION metacan_store.site_citation(cohort text, works bigint, total bigint, saved_at timestamptz)
RETURNS text LANGUAGE sql STABLE PARALLEL SAFE SET search_path = pg_catalog, pg_temp AS $$
    SELECT format('Sofi-Mahmudi, A. MétaCan, cohort %s (%s %s). OpenAlex snapshot of %s. Retrieved %s.',
                  split_part(cohort, '@', 1),
                  CASE WHEN works < total THEN works || ' of ' || total ELSE works::text END,
                  CASE greatest(works, total) WHEN 1 THEN 'work' ELSE 'works' END,
                  metacan_internal.openalex_snapshot(), to_char(saved_at AT TIME ZONE 'UTC', 'YYYY-MM-DD'));
$$;

-- An export names its permalink, but the site does not know that link until it is sent this request.
-- Without the filters there is no such request, and so the link is not cited.
CREATE OR REPLACE FUNCTION metacan_store.permalink_request(permalink text, filters text) RETURNS text
LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE SET search_path = pg_catalog, pg_temp AS $$
    SELECT substring(permalink FROM '^https?://[^/]+') || '/api/v1/permalink' || coalesce('?' || string_agg(
               metacan_internal.url_encoded(key) || '=' || metacan_internal.url_encoded(
                   CASE item WHEN 'true' THEN '1' WHEN 'false' THEN '0' ELSE item #>> '{}' END),
               '&' ORDER BY key COLLATE "C"), '')
    FROM jsonb_each(CASE WHEN filters ^@ '{' THEN filters::jsonb END), jsonb_path_query(value, '$[*]') AS item
    HAVING filters ^@ '{';
$$;

CALL metacan_store.allow('loader', 'EXECUTE', 'ROUTINE', 'metacan_store.add_to_site_cohort');
CALL metacan_store.allow('reader', 'EXECUTE', 'ROUTINE', 'metacan_store.site_citation', 'metacan_store.permalink_request');
