-- Cohorts gain groups, a lasting tie to the role that saved them, and a checksum of each column.  This comes
-- before the migrations that rewrite works, and 003_z_cohorts.sql after them.

SELECT metacan_internal.retire('add_members', 'work_digests', 'query_of');

-- A member's group_number is the place of its group's name in the cohort's list.
ALTER TABLE metacan_store.cohorts ADD group_names text[], ADD saver metacan_internal.role_reference;
ALTER TABLE metacan_store.cohort_members ADD group_number smallint, ADD checksums bytea;

-- Version 2 kept only the name, so whoever has that name now is taken for the role that saved the cohort.
UPDATE metacan_store.cohorts SET saver = r.oid FROM pg_roles AS r WHERE r.rolname = saved_by;

-- The metadata that a fingerprint covers: what the site's CSV export holds, without whatever depends on the
-- shape in which the work was loaded.  Scores are taken as bits, since their text depends on a setting.
-- Fingerprints appear in papers, so this never changes, and its place is here and not among the code.
-- It returns a set, so that it is inlined.
CREATE FUNCTION metacan_store.fingerprinted_metadata(w metacan_store.works) RETURNS TABLE (metadata json)
LANGUAGE sql STABLE AS $$
    SELECT json_build_array(
        w.work_id, w.doi, w.title, w.year, w.lang, w.type, w.venue, w.topic, w.field, w.cited_by,
        w.is_retracted, w.has_abstract, w.ca_aff, w.ca_fund, w.ca_venue, w.about_ca,
        w.ca_institutions, w.funders, w.keywords,
        encode(float8send(metacan_internal.rounded(w.score_opus)), 'hex'),
        encode(float8send(metacan_internal.rounded(w.score_gpt)), 'hex'),
        encode(float8send(metacan_internal.rounded(w.score_spread)), 'hex'),
        CASE w.validation_status WHEN '' THEN metacan_internal.usual_text('validation_status')
                                 ELSE w.validation_status END,
        CASE WHEN w.direct_labels IS NOT NULL THEN (
            SELECT json_agg(label::json ORDER BY label COLLATE "C")
            FROM (SELECT json_build_array(
                             model,
                             (SELECT string_agg(category, '; ' ORDER BY category COLLATE "C")
                              FROM jsonb_array_elements_text(categories) AS category),
                             nullif(domain, ''), nullif(study_design, ''), nullif(genre, ''),
                             about_ca_system, about_ca_topic, nullif(confidence, ''))::text AS label
                  FROM jsonb_to_recordset(w.direct_labels) AS l (
                      model text, categories jsonb, domain text, study_design text, genre text,
                      about_ca_system boolean, about_ca_topic boolean, confidence text)) AS labels) END)
    OFFSET 0;
$$;

-- Marks the members that are still as they were saved.  The others can never have checksums, since only a
-- digest of their old values is left.
UPDATE metacan_store.cohort_members AS m SET checksums = ''
FROM metacan_store.works AS w, metacan_store.fingerprinted_metadata(w) AS f
WHERE w.work_id = m.work_id AND metacan_internal.matches_digest(f.metadata, m.metadata_digest);
