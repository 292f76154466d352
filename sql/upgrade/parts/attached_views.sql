-- For the views that attach() of 1.0 or 1.1 made.  They are their owners', and an extension's script may
-- not replace them.
DROP PROCEDURE IF EXISTS metacan_internal.warn_if_distributed;

DO $$
DECLARE
    attached CONSTANT oid[] := ARRAY(
        SELECT objoid FROM pg_description
        WHERE classoid = 'pg_class'::regclass AND objsubid = 0 AND description LIKE '%made by metacan.attach()');
    view regclass;
    remark text;
BEGIN
    -- Their comments say what is not true of Gemma.
    FOR view, remark IN
        SELECT attrelid, description FROM pg_attribute
        JOIN pg_description ON (classoid, objoid, objsubid) = ('pg_class'::regclass, attrelid, attnum)
        WHERE attrelid = ANY (attached) AND attname = 'gemma'
    LOOP
        EXECUTE format('COMMENT ON COLUMN %s.gemma IS %L', view,
                       replace(remark, 'read the title alone', 'read no abstract'));
    END LOOP;

    FOR view IN
        SELECT oid FROM pg_class
        WHERE oid = ANY (attached) AND relname = 'disagreement_ranking' AND metacan_internal.has_citus()
    LOOP
        RAISE WARNING 'Citus ignores the order of view %', view USING HINT = 'Call metacan.attach() again.';
    END LOOP;
END
$$;
