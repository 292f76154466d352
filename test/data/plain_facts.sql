-- Makes tables in schema plain that should equal the facts, from the live views alone.
CREATE SCHEMA plain;
DO $do$
DECLARE
    -- work_predictions has no votes on yes/no heads, and no decisions on categories.
    yes_no CONSTANT text := string_agg(format($$
        bool_or(nullif(codex, 'abstain') = 'yes') FILTER (WHERE head = '%1$s') AS %1$s_codex,
        bool_or(nullif(gemma, 'abstain') = 'yes') FILTER (WHERE head = '%1$s') AS %1$s_gemma$$, head), ',')
        FROM metacan.labels WHERE head = label;
    categories CONSTANT text := string_agg(format($$
        metacan.has_candidate(prediction, '%1$s') AS %1$s_candidate,
        CASE WHEN metacan.has_consensus(prediction, '%1$s') THEN true
             WHEN NOT EXISTS (SELECT FROM metacan.releases AS r
                              WHERE r.model_version = p.model_version AND head = '%1$s' AND NOT assessable)
             THEN false END AS %1$s_consensus$$, head), ',')
        FROM metacan.labels WHERE head = label AND head NOT LIKE 'about_ca%';
    columns CONSTANT text := string_agg(attname, ', ' ORDER BY attnum)
        FROM pg_attribute WHERE attrelid = 'metacan.work_facts'::regclass;
BEGIN
    EXECUTE format($$
        CREATE TABLE plain.work_facts AS
        SELECT %s FROM metacan.work_predictions
        JOIN (SELECT work_id, %s FROM metacan.work_votes GROUP BY work_id) AS votes USING (work_id)
        JOIN (SELECT work_id, model_version, %s FROM metacan.predictions AS p) AS categories
            USING (work_id, model_version)
    $$, columns, yes_no, categories);
END
$do$;

CREATE TABLE plain.category_facts AS
SELECT f.*, category, is_subject, status FROM plain.work_facts AS f JOIN metacan.candidate_categories USING (work_id);

CREATE TABLE plain.institution_facts AS
SELECT f.*, institution, 1::float8 / count(*) OVER (PARTITION BY work_id) AS share
FROM plain.work_facts AS f
LEFT JOIN (SELECT DISTINCT work_id, institution FROM metacan.work_institutions) AS names USING (work_id);

CREATE TABLE plain.funder_facts AS
SELECT f.*, funder, 1::float8 / count(*) OVER (PARTITION BY work_id) AS share
FROM plain.work_facts AS f
LEFT JOIN (SELECT DISTINCT work_id, funder FROM metacan.work_funders) AS names USING (work_id);
