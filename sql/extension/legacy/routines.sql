-- What the code of store version 1 names, and so needs in order to restore.  Until setup() replaces that
-- code, each says to run it.  None may return an empty result, which a materialised view would keep.

CREATE OR REPLACE FUNCTION metacan_internal.work_to_jsonb(metacan_internal.work) RETURNS jsonb
    LANGUAGE plpgsql STABLE AS 'BEGIN PERFORM metacan_internal.check_store_version(1); END';

CREATE OR REPLACE FUNCTION metacan_internal.read_records(jsonb) RETURNS SETOF metacan_internal.incoming
    LANGUAGE plpgsql AS 'BEGIN PERFORM metacan_internal.check_store_version(1); END';

CREATE OR REPLACE FUNCTION metacan_internal.estimate_audit(counts bigint[], assessable boolean)
    RETURNS TABLE (measure text, estimate float8, se float8, low float8, high float8, note text)
    LANGUAGE plpgsql STABLE AS 'BEGIN PERFORM metacan_internal.check_store_version(1); END';

-- Its callers check the version next.
CREATE OR REPLACE FUNCTION metacan_internal.lock_store(alone boolean) RETURNS void
    LANGUAGE sql AS 'SELECT';
