-- The releases that the store holds.

-- The release is chosen by a scalar subquery, since a join would lose the order of the indexes.
CREATE OR REPLACE VIEW metacan_store.current_predictions AS
SELECT p.release_id, p.conflicts, p.conflict_score, p.year, p.prediction, p.work_id, p.field,
       metacan.field(p.prediction, 'model_version') AS model_version,
       metacan.field(p.prediction, 'prediction_status') AS prediction_status,
       metacan_internal.real_field(p.prediction, 'teacher_disagreement_score')
           AS teacher_disagreement_score,
       metacan_internal.real_field(p.prediction, 'threshold_uncertainty_score')
           AS threshold_uncertainty_score
FROM metacan_store.predictions AS p
WHERE p.release_id = (SELECT release_id FROM metacan_store.releases WHERE is_current);

-- The id of a release that is about to be written.  The first one becomes current.
CREATE OR REPLACE FUNCTION metacan_store.admit_release(release text) RETURNS smallint
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    most_releases CONSTANT integer := 1000;
BEGIN
    IF NOT EXISTS (SELECT FROM metacan_store.releases WHERE model_version = release) THEN
        LOCK TABLE metacan_store.releases IN SHARE ROW EXCLUSIVE MODE;
        INSERT INTO metacan_store.releases (release_id, model_version, is_current)
        SELECT coalesce(max(release_id), 0) + 1, release, count(*) = 0 FROM metacan_store.releases
        ON CONFLICT (model_version) DO NOTHING;

        IF (SELECT count(*) FROM metacan_store.releases) > most_releases THEN
            RAISE EXCEPTION 'the store is at its limit of % releases', most_releases
                USING ERRCODE = 'program_limit_exceeded',
                      HINT = 'Remove one with CALL metacan.drop_release(model_version).';
        END IF;
    END IF;

    IF NOT EXISTS (SELECT FROM metacan.releases WHERE model_version = release) THEN
        RAISE WARNING 'release "%" is not known, so its works have no conflicts and no rank', release
            USING HINT = 'Give its rule and thresholds to metacan.register_release().';
    END IF;

    RETURN metacan_store.loaded_release(release);
END
$$;

-- The id of a release that a user names.
CREATE OR REPLACE FUNCTION metacan_store.loaded_release(release text) RETURNS smallint
LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    id CONSTANT smallint :=
        (SELECT release_id FROM metacan_store.releases WHERE model_version = release);
BEGIN
    IF id IS NULL THEN
        RAISE EXCEPTION 'release "%" is not loaded', release
            USING ERRCODE = 'undefined_object',
                  HINT = 'The view metacan.loaded_releases lists those that are.';
    END IF;
    RETURN id;
END
$$;

-- Refuses a new or corrected definition that the stored predictions of its release refute.
CREATE OR REPLACE FUNCTION metacan_store.try_release(definition jsonb, replace boolean) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp SET jit = off AS $$
DECLARE
    release CONSTANT text := definition ->> 'model_version';
    audits text;
BEGIN
    IF NOT metacan_internal.is_new_policy(definition, replace) THEN
        RETURN;
    END IF;
    PERFORM metacan_internal.try_policy(definition, prediction) FROM metacan_store.predictions
    WHERE release_id = (SELECT release_id FROM metacan_store.releases WHERE model_version = release);

    -- An audit's sample was drawn by the votes of its day, so those cannot change.
    audits := (SELECT string_agg(format('"%s"', audit), ', ' ORDER BY audit COLLATE "C")
               FROM metacan_store.audits WHERE model_version = release);
    IF audits IS NOT NULL AND release IN (SELECT model_version FROM metacan_internal.registered_releases) THEN
        RAISE WARNING 'these audits keep the votes of the former definition: %', audits
            USING HINT = 'Their figures for each teacher may be wrong. A new audit gets the corrected votes.';
    END IF;
END
$$;

-- Works out again what a release's policy decides about its stored predictions.  The caller has the store alone.
CREATE OR REPLACE FUNCTION metacan_store.rescore(release text) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp SET jit = off AS $$
DECLARE
    id CONSTANT smallint := (SELECT release_id FROM metacan_store.releases WHERE model_version = release);
    contradictory text[];
BEGIN
    UPDATE metacan_store.predictions
    SET conflicts = metacan.conflicts(prediction), conflict_score = metacan.conflict_score(prediction),
        is_contradictory = metacan_internal.is_contradictory(prediction)
    WHERE release_id = id
      AND (conflicts, conflict_score, is_contradictory) IS DISTINCT FROM
          (metacan.conflicts(prediction), metacan.conflict_score(prediction), metacan_internal.is_contradictory(prediction));

    IF FOUND THEN
        contradictory := ARRAY(SELECT work_id FROM metacan_store.predictions
                               WHERE release_id = id AND is_contradictory ORDER BY work_id);
    END IF;
    IF contradictory <> '{}' THEN
        RAISE WARNING 'release "%" is contradicted by % of its stored predictions: %',
                      release, cardinality(contradictory), metacan_store.first_names(contradictory)
            USING HINT = 'metacan.verify() shows what is wrong with them.';
    END IF;
END
$$;

CREATE OR REPLACE PROCEDURE metacan.use_release(model_version text)
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    id smallint;
BEGIN
    PERFORM metacan_store.check_caller('metacan.use_release');
    PERFORM metacan_store.begin_write(alone => true);
    id := metacan_store.loaded_release(model_version);
    UPDATE metacan_store.releases SET is_current = false WHERE is_current AND release_id <> id;
    UPDATE metacan_store.releases SET is_current = true WHERE NOT is_current AND release_id = id;
END
$$;
COMMENT ON PROCEDURE metacan.use_release IS 'make a loaded release the one that the views show';

CREATE OR REPLACE PROCEDURE metacan.drop_release(model_version text)
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    id smallint;
    was_current boolean;
    successor text;
BEGIN
    PERFORM metacan_store.check_caller('metacan.drop_release');
    PERFORM metacan_store.begin_write(alone => true);
    id := metacan_store.loaded_release(model_version);
    PERFORM metacan_store.warn_of_dropped_release(model_version);
    DELETE FROM metacan_store.predictions WHERE release_id = id;
    DELETE FROM metacan_store.releases WHERE release_id = id RETURNING is_current INTO was_current;

    successor := (SELECT r.model_version FROM metacan_store.releases AS r
                  ORDER BY release_id DESC LIMIT 1);
    IF was_current AND successor IS NOT NULL THEN
        CALL metacan.use_release(successor);
        RAISE NOTICE 'the current release is now "%"', successor;
    END IF;
END
$$;
COMMENT ON PROCEDURE metacan.drop_release IS 'remove the predictions of a release; its works stay';

CREATE OR REPLACE VIEW metacan.loaded_releases AS
SELECT r.model_version,
       (SELECT count(*) FROM metacan_store.predictions AS p WHERE p.release_id = r.release_id)
           AS works,
       r.is_current,
       r.model_version IN (SELECT model_version FROM metacan.releases) AS is_known,
       r.first_loaded_at
FROM metacan_store.releases AS r;

CALL metacan_store.publish('metacan.loaded_releases', 'the releases that the store holds',
    'model_version', 'the release',
    'works', 'how many works have a prediction from it',
    'is_current', 'whether this is the release that the views show',
    'is_known', 'whether the release''s rule is built in or registered; if not, its conflicts are NULL',
    'first_loaded_at', 'when its first work was loaded');

CALL metacan_store.allow('loader', 'SELECT, INSERT, UPDATE', 'TABLE', 'metacan_store.releases');
CALL metacan_store.allow('loader', 'EXECUTE', 'ROUTINE', 'metacan.use_release',
                         'metacan_store.admit_release', 'metacan_store.loaded_release');
