-- The policies of releases.  Four are built in, and users register later ones.

CREATE OR REPLACE FUNCTION metacan_internal.known_policies()
    RETURNS TABLE (model_version text, rule text, head text, codex_threshold real,
                   gemma_threshold real, assessable boolean, is_built_in boolean)
    AS 'MODULE_PATHNAME', 'metacan_known_policies'
    LANGUAGE C STABLE STRICT PARALLEL SAFE ROWS 56;

CREATE OR REPLACE VIEW metacan.releases AS SELECT * FROM metacan_internal.known_policies();

COMMENT ON VIEW metacan.releases IS
    'a row for each known release and head, with the rule and thresholds that turn scores into votes';
COMMENT ON COLUMN metacan.releases.model_version IS 'the release, which is one edition of the predictions';
COMMENT ON COLUMN metacan.releases.rule IS 'how the release turns scores into labels: scores, quota or hybrid';
COMMENT ON COLUMN metacan.releases.head IS 'the question that the teachers answer';
COMMENT ON COLUMN metacan.releases.codex_threshold IS
    'Codex says yes to a score at or above this; NULL if it has no threshold';
COMMENT ON COLUMN metacan.releases.gemma_threshold IS
    'Gemma says yes to a score at or above this; NULL if it has no threshold, or answers directly';
COMMENT ON COLUMN metacan.releases.assessable IS
    'whether both teachers decide the head, so that a consensus can exist';
COMMENT ON COLUMN metacan.releases.is_built_in IS 'false if it came from register_release()';

GRANT SELECT ON metacan.releases TO PUBLIC;

CREATE OR REPLACE FUNCTION metacan_internal.is_new_policy(definition jsonb, replace boolean) RETURNS boolean
    AS 'MODULE_PATHNAME', 'metacan_is_new_policy'
    LANGUAGE C STABLE STRICT PARALLEL SAFE;

-- Raises an error if these predictions refute the definition; src/core/prediction/fit.h says how they can.
CREATE OR REPLACE FUNCTION metacan_internal.try_policy_add(internal, jsonb, metacan.prediction) RETURNS internal
    AS 'MODULE_PATHNAME', 'metacan_try_policy_add' LANGUAGE C IMMUTABLE PARALLEL SAFE;
CREATE OR REPLACE FUNCTION metacan_internal.try_policy_final(internal) RETURNS boolean
    AS 'MODULE_PATHNAME', 'metacan_try_policy_final' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
CREATE OR REPLACE AGGREGATE metacan_internal.try_policy(definition jsonb, prediction metacan.prediction)
    (STYPE = internal, SFUNC = metacan_internal.try_policy_add, FINALFUNC = metacan_internal.try_policy_final);

-- Adds or corrects a policy, unless it is known just so.
CREATE OR REPLACE FUNCTION metacan_internal.add_policy(definition jsonb, replace boolean) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    PERFORM metacan_internal.check_snapshot('metacan_internal.registered_releases');
    IF metacan_internal.is_new_policy(definition, replace) THEN
        INSERT INTO metacan_internal.registered_releases VALUES (definition ->> 'model_version', definition)
        ON CONFLICT (model_version) DO UPDATE SET definition = excluded.definition;
    END IF;
END
$$;

-- Under 1.0 a role could pass on its right to insert, and a grant on single columns outlives the
-- revoking of that right.  So the table does not rely on its privileges alone.
CREATE OR REPLACE FUNCTION metacan_internal.guard_registry() RETURNS trigger
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    IF NOT pg_has_role((SELECT relowner FROM pg_class WHERE oid = TG_RELID), 'USAGE') THEN
        RAISE EXCEPTION 'permission denied to insert a policy directly'
            USING ERRCODE = 'insufficient_privilege', HINT = 'Call metacan.register_release().';
    END IF;
    RETURN NULL;
END
$$;
CREATE OR REPLACE TRIGGER guard BEFORE INSERT ON metacan_internal.registered_releases
    EXECUTE FUNCTION metacan_internal.guard_registry();
