-- Comments on a view and all its columns.  Pass each column's name and then its comment; a column
-- that is left out takes the comment of its namesake in the first of these views that has one.
CREATE PROCEDURE metacan_internal.describe(view regclass, about text, VARIADIC columns text[])
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    models CONSTANT regclass[] := ARRAY[
        to_regclass('metacan.works'), to_regclass('metacan.work_predictions'),
        to_regclass('metacan.consensus_categories'), to_regclass('metacan.disagreement_ranking')];
    column_name name;
    description text;
BEGIN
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
