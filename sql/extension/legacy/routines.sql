-- What the code of store version 1 calls, from its restore or ALTER EXTENSION until setup() replaces
-- it.  Its readers go on working meanwhile, and its writers are told to run setup().

CREATE OR REPLACE FUNCTION metacan_internal.work_to_jsonb(metacan_internal.work) RETURNS jsonb
    AS 'MODULE_PATHNAME', 'metacan_work_to_jsonb'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 100;

CREATE OR REPLACE FUNCTION metacan_internal.lock_store(alone boolean) RETURNS void
    LANGUAGE sql AS 'SELECT';

CREATE OR REPLACE FUNCTION metacan_internal.read_records(jsonb) RETURNS SETOF metacan_internal.incoming
LANGUAGE plpgsql AS $$
BEGIN
    PERFORM metacan_internal.check_store_version(1);
END
$$;
