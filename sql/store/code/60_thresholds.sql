-- What if Codex had another threshold?  Gemma's votes are held fixed, and nothing is written.

-- Checks the question, and returns the current release's policy for its head.
CREATE OR REPLACE FUNCTION metacan_store.policy_to_vary(head_name text, thresholds real[])
    RETURNS metacan.releases
LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    -- A step of 0.0001 over the whole scale; a chart needs about a hundred.
    most_thresholds CONSTANT integer := 10001;
    release CONSTANT text := (SELECT model_version FROM metacan_store.releases WHERE is_current);
    number CONSTANT integer := metacan_internal.head_named(head_name);
    policy metacan.releases;
    threshold real;
BEGIN
    IF head_name IS NULL OR thresholds IS NULL THEN
        RAISE EXCEPTION 'the head and the thresholds must not be NULL'
            USING ERRCODE = 'null_value_not_allowed';
    END IF;
    IF number NOT IN (SELECT head_number FROM metacan_internal.vocabulary() WHERE is_yes_no) THEN
        RAISE EXCEPTION 'head "%" has no threshold', head_name
            USING ERRCODE = 'invalid_parameter_value',
                  DETAIL = 'It picks the label with the top score.',
                  HINT = 'Name a category, about_ca_system or about_ca_topic.';
    END IF;
    IF cardinality(thresholds) > most_thresholds THEN
        RAISE EXCEPTION '% thresholds are more than the limit of %',
                        cardinality(thresholds), most_thresholds
            USING ERRCODE = 'program_limit_exceeded';
    END IF;
    FOREACH threshold IN ARRAY thresholds LOOP
        IF threshold BETWEEN 0 AND 1 IS NOT TRUE THEN
            RAISE EXCEPTION 'threshold % is not between 0 and 1', coalesce(threshold::text, 'NULL')
                USING ERRCODE = 'invalid_parameter_value';
        END IF;
    END LOOP;

    IF release IS NULL THEN
        RAISE EXCEPTION 'the store holds no predictions'
            USING ERRCODE = 'object_not_in_prerequisite_state',
                  HINT = 'Load some with metacan-load or metacan.ingest().';
    END IF;
    SELECT * INTO policy FROM metacan.releases WHERE model_version = release AND head = head_name;
    IF NOT FOUND THEN
        RAISE EXCEPTION 'release "%" is not known, so Gemma''s votes cannot be recovered', release
            USING ERRCODE = 'object_not_in_prerequisite_state',
                  HINT = 'Give its rule and thresholds to metacan.register_release().';
    END IF;
    RETURN policy;
END
$$;

-- The current release's votes on one head, where NULL is an abstention.  It is inlined.
CREATE OR REPLACE FUNCTION metacan_store.head_votes(head text, head_number integer)
    RETURNS TABLE (work_id text, year integer, field text, score real, codex boolean,
                   gemma boolean, uncovered boolean)
LANGUAGE sql STABLE PARALLEL SAFE AS $$
    SELECT p.work_id, p.year, p.field, metacan.score(p.prediction, 'codex', head),
           metacan_internal.codex_says_yes(p.prediction, head_number),
           metacan_internal.gemma_says_yes(p.prediction, head_number),
           metacan_internal.is_uncovered(p.prediction)
    FROM metacan_store.current_predictions AS p;
$$;

CREATE OR REPLACE FUNCTION metacan_store.level_of(codex boolean, gemma boolean) RETURNS text
    LANGUAGE sql IMMUTABLE PARALLEL SAFE AS $$
    SELECT CASE WHEN codex AND gemma THEN 'consensus' WHEN codex OR gemma THEN 'candidate'
                ELSE 'neither' END;
$$;

CREATE OR REPLACE FUNCTION metacan_store.vote_name(says_yes boolean) RETURNS text
    LANGUAGE sql IMMUTABLE PARALLEL SAFE AS $$
    SELECT CASE WHEN says_yes THEN 'yes' WHEN NOT says_yes THEN 'no' ELSE 'abstain' END;
$$;

CREATE OR REPLACE FUNCTION metacan.threshold_sweep(head text, thresholds real[])
    RETURNS TABLE (threshold real, codex_yes bigint, candidates bigint, consensus bigint,
                   kappa double precision, is_hypothetical boolean, gemma_yes bigint, works bigint,
                   uncovered bigint, model_version text, note text)
LANGUAGE plpgsql STABLE SECURITY DEFINER SET search_path = pg_catalog, pg_temp
    SET plan_cache_mode = force_custom_plan SET jit = off AS $$
#variable_conflict use_column
DECLARE
    policy metacan.releases;
    gemma_votes boolean;
    steps real[];
BEGIN
    PERFORM metacan_store.check_caller('metacan.threshold_sweep');
    policy := metacan_store.policy_to_vary(head, thresholds);
    gemma_votes := policy.assessable OR policy.rule = 'hybrid';
    steps := ARRAY(SELECT DISTINCT unnest(thresholds) ORDER BY 1);

    RETURN QUERY
    -- The one scan: works by their stored votes, and by how many of the steps their score reaches.
    WITH histogram AS MATERIALIZED (
        SELECT width_bucket(score, steps) AS step, codex, gemma, uncovered, count(*) AS n
        FROM metacan_store.head_votes(head, metacan_internal.head_named(head))
        GROUP BY 1, 2, 3, 4
    ), filled AS (
        SELECT step, codex, gemma, uncovered, sum(n) AS n
        FROM (TABLE histogram
              UNION ALL
              SELECT step, kinds.*, 0
              FROM generate_subscripts(steps, 1) AS step,
                   (SELECT codex, gemma, uncovered FROM histogram
                    UNION VALUES (false, NULL::boolean, false)) AS kinds) AS cells
        GROUP BY 1, 2, 3, 4
    ), split AS (
        SELECT *, sum(n) OVER (kind ORDER BY step DESC) AS reaching, sum(n) OVER kind AS total
        FROM filled WINDOW kind AS (PARTITION BY codex, gemma, uncovered)
    ), replayed AS (
        -- At the release's own threshold the stored vote wins: a rounded score cannot replay a tie.
        SELECT t.threshold, gemma, uncovered, side.n,
               CASE WHEN uncovered OR t.threshold = policy.codex_threshold THEN codex
                    ELSE side.reaches END AS codex
        FROM split JOIN unnest(steps) WITH ORDINALITY AS t (threshold, step) USING (step),
             LATERAL (VALUES (true, reaching), (false, total - reaching)) AS side (reaches, n)
    ), totals AS (
        SELECT threshold,
               coalesce(sum(n) FILTER (WHERE codex), 0)::bigint AS codex_yes,
               coalesce(sum(n) FILTER (WHERE gemma), 0)::bigint AS gemma_yes,
               coalesce(sum(n) FILTER (WHERE codex AND gemma), 0)::bigint AS consensus,
               coalesce(sum(n) FILTER (WHERE uncovered), 0)::bigint AS uncovered,
               sum(n)::bigint AS works,
               metacan.agreement(codex, gemma, n) FILTER (WHERE NOT uncovered) AS agreement
        FROM replayed GROUP BY threshold)
    SELECT threshold, codex_yes, codex_yes + gemma_yes - consensus,
           CASE WHEN gemma_votes THEN consensus END, (agreement).kappa,
           threshold IS DISTINCT FROM policy.codex_threshold,
           CASE WHEN gemma_votes THEN gemma_yes END, works, uncovered, policy.model_version,
           CASE WHEN NOT gemma_votes THEN 'Gemma abstains on this head, so no consensus can exist'
                WHEN (agreement).kappa IS NULL THEN (agreement).note END
    FROM totals ORDER BY threshold;
END
$$;
COMMENT ON FUNCTION metacan.threshold_sweep IS
    'hypothetical counts and kappa of a yes/no head at each threshold for Codex; Gemma is held fixed';

CREATE OR REPLACE FUNCTION metacan.threshold_flips(head text, threshold real)
    RETURNS TABLE (work_id text, title text, year integer, field text, score_codex real, gemma text,
                   stored_codex text, hypothetical_codex text, stored_level text,
                   hypothetical_level text, model_version text)
LANGUAGE plpgsql STABLE SECURITY DEFINER SET search_path = pg_catalog, pg_temp
    SET plan_cache_mode = force_custom_plan SET jit = off AS $$
DECLARE
    policy metacan.releases;
BEGIN
    PERFORM metacan_store.check_caller('metacan.threshold_flips');
    policy := metacan_store.policy_to_vary(head, ARRAY[threshold]);

    RETURN QUERY
    SELECT v.work_id, w.title, v.year, v.field, v.score, metacan_store.vote_name(v.gemma),
           metacan_store.vote_name(v.codex), metacan_store.vote_name(v.score >= threshold),
           metacan_store.level_of(v.codex, v.gemma),
           metacan_store.level_of(v.score >= threshold, v.gemma), policy.model_version
    FROM metacan_store.head_votes(head, metacan_internal.head_named(head)) AS v
    JOIN metacan_store.works AS w ON w.work_id = v.work_id COLLATE "C"
    WHERE threshold IS DISTINCT FROM policy.codex_threshold
      AND (v.codex IS TRUE) <> (v.score >= threshold) AND NOT v.uncovered
    ORDER BY v.score DESC, w.work_id;
END
$$;
COMMENT ON FUNCTION metacan.threshold_flips IS
    'the works to which Codex would start or stop saying yes at a hypothetical threshold';

CALL metacan_store.allow('reader', 'EXECUTE', 'ROUTINE',
                         'metacan.threshold_sweep', 'metacan.threshold_flips');
