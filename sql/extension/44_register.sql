-- src/pg/store/register.c decides who may register a release, and has the store rank its works.

CREATE OR REPLACE FUNCTION metacan.register_release(definition jsonb) RETURNS text
    AS 'MODULE_PATHNAME', 'metacan_register_release' LANGUAGE C STRICT;
COMMENT ON FUNCTION metacan.register_release(jsonb) IS
    'add the rule and thresholds of a release, and rank its stored works; returns its model_version';

-- A default for "replace" would need the function above to be dropped, with whatever users built on it.
CREATE OR REPLACE FUNCTION metacan.register_release(definition jsonb, replace boolean) RETURNS text
    AS 'MODULE_PATHNAME', 'metacan_register_release' LANGUAGE C STRICT;
COMMENT ON FUNCTION metacan.register_release(jsonb, boolean) IS
    'add the rule and thresholds of a release; with replace => true, correct those of a registered one';
