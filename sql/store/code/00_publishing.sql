-- What every other file of the code uses to open its objects to the levels of access.
--
-- setup() runs all these files again, in name order, on stores of every age.  So they hold no state,
-- and only replace what they define.  Routines have their bodies in quotes and so bind late: a dump
-- then does not depend on the shape of anything that they use.

DELETE FROM metacan_store.access_rules WHERE true; -- The condition is for servers that load safeupdate.

-- Makes a privilege on each of these objects a part of a level.
CREATE OR REPLACE PROCEDURE metacan_store.allow(level text, privilege text, kind text, VARIADIC names text[])
LANGUAGE sql SET search_path = pg_catalog, pg_temp AS $$
    INSERT INTO metacan_store.access_rules SELECT level, privilege, kind, unnest(names);
$$;

-- Opens a view to readers, and comments on it and on all its columns.  Pass each column's name and then
-- its comment; a column that is left out takes that of its namesake in the first model that has one.
CREATE OR REPLACE PROCEDURE metacan_store.publish(view regclass, about text,
                                                  VARIADIC columns text[] DEFAULT '{}')
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    models CONSTANT regclass[] := ARRAY[
        to_regclass('metacan.works'), to_regclass('metacan.work_predictions'),
        to_regclass('metacan.consensus_categories'), to_regclass('metacan.disagreement_ranking')];
    column_name name;
    description text;
BEGIN
    CALL metacan_store.allow('reader', 'SELECT', 'TABLE', view::text);
    EXECUTE format('COMMENT ON VIEW %s IS %L', view, about);
    FOR column_name IN SELECT attname FROM pg_attribute WHERE attrelid = view AND attnum > 0 LOOP
        description := coalesce(
            jsonb_object(columns) ->> column_name,
            (SELECT col_description(attrelid, attnum) FROM pg_attribute
             WHERE attrelid = ANY (models) AND attrelid <> view AND attname = column_name
             ORDER BY array_position(models, attrelid::regclass) LIMIT 1));
        ASSERT description IS NOT NULL, format('%s.%I has no comment', view, column_name);
        EXECUTE format('COMMENT ON COLUMN %s.%I IS %L', view, column_name, description);
    END LOOP;
END
$$;
