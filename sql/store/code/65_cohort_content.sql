-- What a cohort's fingerprint covers, and the check of its members against the store.  Fingerprints
-- appear in papers, so the digests must never change; the manual defines them.

CREATE OR REPLACE FUNCTION metacan_store.named_cohort(name text) RETURNS metacan_store.cohorts
LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    named metacan_store.cohorts;
BEGIN
    SELECT * INTO named FROM metacan_store.cohorts WHERE cohort = name;
    IF NOT FOUND THEN
        RAISE EXCEPTION 'cohort "%" does not exist', name
            USING ERRCODE = 'undefined_object', HINT = 'The view metacan.cohorts lists those that do.';
    END IF;
    RETURN named;
END
$$;

-- A work as it is now, or no row if it is not in the store.  LIMIT keeps this a look-up by index.
CREATE OR REPLACE FUNCTION metacan_store.work_content(id text, release smallint)
RETURNS TABLE (metadata json, prediction_digest bytea, last_seen_at tid) LANGUAGE sql STABLE AS $$
    SELECT (SELECT metadata FROM metacan_internal.fingerprinted_metadata(w)),
           substr(sha256(metacan_internal.prediction_send(metacan_internal.rounded(p.prediction))), 1, 16),
           p.ctid
    FROM metacan_store.works AS w
    LEFT JOIN metacan_store.predictions AS p ON p.work_id = w.work_id AND p.release_id = release
    WHERE w.work_id = id COLLATE "C"
    LIMIT 1;
$$;

-- Makes members of those works that are in the store, and brings the count and the fingerprint up to
-- date.  An earlier member keeps its digests.  One statement reads all the works, in one state.
CREATE OR REPLACE FUNCTION metacan_store.add_members(id uuid, work_ids text[], group_numbers smallint[] DEFAULT NULL)
RETURNS metacan_store.cohorts
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp SET jit = off AS $$
DECLARE
    filled metacan_store.cohorts;
BEGIN
    INSERT INTO metacan_store.cohort_members
        (cohort_id, work_id, group_number, metadata_digest, checksums, prediction_digest, last_seen_at)
    SELECT id, wanted.work_id, wanted.group_number, substr(sha256(convert_to(d.metadata::text, 'UTF8')), 1, 16),
           metacan_internal.column_checksums(d.metadata), d.prediction_digest, d.last_seen_at
    FROM metacan_store.cohorts AS c
    LEFT JOIN metacan_store.releases AS r USING (model_version)
    CROSS JOIN (SELECT DISTINCT unnest(work_ids) COLLATE "C" AS work_id, unnest(group_numbers) AS group_number
                ORDER BY 1) AS wanted
    CROSS JOIN metacan_store.work_content(wanted.work_id, r.release_id) AS d
    WHERE c.cohort_id = id
    ON CONFLICT DO NOTHING;

    UPDATE metacan_store.cohorts SET (works, fingerprint) = (
        SELECT count(*),
               encode(sha256(coalesce(string_agg(
                   metadata_digest || coalesce(prediction_digest, decode(repeat('00', 16), 'hex'))
                   || coalesce(substr(sha256(convert_to(group_names[group_number], 'UTF8')), 1, 16), ''), ''
                   ORDER BY work_id), '')), 'hex')
        FROM metacan_store.cohort_members WHERE cohort_id = id)
    WHERE cohort_id = id
    RETURNING * INTO filled;
    RETURN filled;
END
$$;

-- Names the columns whose checksums differ.  The list follows fingerprinted_metadata().
CREATE OR REPLACE FUNCTION metacan_store.changed_columns(saved bytea, present bytea) RETURNS text
LANGUAGE sql IMMUTABLE SET search_path = pg_catalog, pg_temp AS $$
    SELECT string_agg(name, ', ' ORDER BY place)
    FROM unnest('{work_id, doi, title, year, lang, type, venue, topic, field, cited_by, is_retracted, has_abstract,
                  route_ca_aff, route_ca_fund, route_ca_venue, route_about_ca, ca_institutions, funders, keywords,
                  score_opus, score_gpt, score_spread, validation_status, direct_labels}'::text[])
         WITH ORDINALITY AS columns (name, place)
    WHERE substr(saved, 4 * place::integer - 3, 4) <> substr(present, 4 * place::integer - 3, 4);
$$;

-- A member without checksums had already changed when the store was upgraded to version 3.  Its digest
-- tells whether it has changed back, but not where it differs.
CREATE OR REPLACE FUNCTION metacan_store.changed_members(saved metacan_store.cohorts)
RETURNS TABLE (work_id text, change text)
LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp SET jit = off AS $$
DECLARE
    release CONSTANT smallint :=
        (SELECT release_id FROM metacan_store.releases WHERE model_version = saved.model_version);
BEGIN
    RETURN QUERY
    WITH compared AS (
        SELECT m.work_id AS id, CASE WHEN present.metadata IS NULL THEN 'work gone' ELSE concat_ws('; ',
            CASE WHEN m.checksums <> metacan_internal.column_checksums(present.metadata)
                 THEN format('metadata changed (%s)', metacan_store.changed_columns(
                                 m.checksums, metacan_internal.column_checksums(present.metadata)))
                 WHEN m.checksums IS NOT NULL THEN NULL
                 WHEN NOT metacan_internal.matches_digest(present.metadata, m.metadata_digest)
                 THEN 'metadata changed' END,
            CASE WHEN present.prediction_digest <> m.prediction_digest THEN 'prediction changed'
                 WHEN present.prediction_digest IS NOT DISTINCT FROM m.prediction_digest THEN NULL
                 WHEN present.prediction_digest IS NULL THEN 'prediction gone'
                 ELSE 'prediction added' END) END AS difference
        FROM metacan_store.cohort_members AS m
        LEFT JOIN metacan_store.work_content(m.work_id, release) AS present ON true
        WHERE m.cohort_id = saved.cohort_id
        OFFSET 0)
    SELECT id COLLATE "default", difference FROM compared WHERE difference <> '' ORDER BY id;
END
$$;

CREATE OR REPLACE FUNCTION metacan.verify_cohort(name text) RETURNS TABLE (work_id text, change text)
LANGUAGE sql STABLE SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
    SELECT metacan_store.check_caller('metacan.verify_cohort');
    SELECT * FROM metacan_store.changed_members(metacan_store.named_cohort(name));
$$;
COMMENT ON FUNCTION metacan.verify_cohort IS
    'the members of a cohort that are gone or have changed since it was saved, other than in their citations';

-- The warnings of writers that take data away from under a cohort.
CREATE OR REPLACE FUNCTION metacan_store.warn_of_loss(cohorts text[], loss text) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    IF cohorts <> '{}' THEN
        RAISE WARNING '% % %', CASE cardinality(cohorts) WHEN 1 THEN 'cohort' ELSE 'cohorts' END,
                      (SELECT string_agg('"' || cohort || '"', ', ' ORDER BY cohort COLLATE "C")
                       FROM unnest(cohorts) AS cohort), loss
            USING HINT = 'metacan.verify_cohort() lists what is gone, and loading it again brings it back.';
    END IF;
END
$$;

CREATE OR REPLACE FUNCTION metacan_store.warn_of_dropped_release(release text) RETURNS void
LANGUAGE sql SET search_path = pg_catalog, pg_temp AS $$
    SELECT metacan_store.warn_of_loss(
        ARRAY(SELECT cohort FROM metacan_store.cohorts WHERE model_version = release),
        'lost all predictions with the release');
$$;

CREATE OR REPLACE FUNCTION metacan_store.warn_of_deleted_members(work_ids text[]) RETURNS void
LANGUAGE sql SET search_path = pg_catalog, pg_temp AS $$
    SELECT metacan_store.warn_of_loss(
        ARRAY(SELECT cohort FROM metacan_store.cohorts AS c,
                   LATERAL (SELECT FROM metacan_store.cohort_members AS m
                            WHERE m.cohort_id = c.cohort_id AND m.work_id = ANY (work_ids) LIMIT 1) AS lost),
        'had members among the deleted works');
$$;

CALL metacan_store.allow('reader', 'EXECUTE', 'ROUTINE', 'metacan.verify_cohort');
