-- For predictions that are in a table of the user's own.
--
-- An untyped literal goes to the form for text, as it did when try_prediction() had no other.

CREATE OR REPLACE FUNCTION metacan.to_prediction(blob text) RETURNS metacan.prediction
    AS 'MODULE_PATHNAME', 'metacan_find_prediction'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 100;
COMMENT ON FUNCTION metacan.to_prediction(text) IS
    'the prediction of a blob or a record; NULL if the record has none';

CREATE OR REPLACE FUNCTION metacan.to_prediction(blob json) RETURNS metacan.prediction
    AS 'MODULE_PATHNAME', 'metacan_find_prediction'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 100;
COMMENT ON FUNCTION metacan.to_prediction(json) IS
    'the prediction of a blob or a record; NULL if the record has none';

CREATE OR REPLACE FUNCTION metacan.to_prediction(blob jsonb) RETURNS metacan.prediction
    AS 'MODULE_PATHNAME', 'metacan_find_prediction_jsonb'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 100;
COMMENT ON FUNCTION metacan.to_prediction(jsonb) IS
    'the prediction of a blob or a record; NULL if the record has none';

-- The form for text is in 10_prediction.sql, which an update does not run again.
COMMENT ON FUNCTION metacan.try_prediction(text) IS
    'the prediction of a blob or a record; NULL if it has none, or a bad one';

CREATE OR REPLACE FUNCTION metacan.try_prediction(blob json) RETURNS metacan.prediction
    AS 'MODULE_PATHNAME', 'metacan_try_prediction'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 100;
COMMENT ON FUNCTION metacan.try_prediction(json) IS
    'the prediction of a blob or a record; NULL if it has none, or a bad one';

CREATE OR REPLACE FUNCTION metacan.try_prediction(blob jsonb) RETURNS metacan.prediction
    AS 'MODULE_PATHNAME', 'metacan_try_prediction_jsonb'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 100;
COMMENT ON FUNCTION metacan.try_prediction(jsonb) IS
    'the prediction of a blob or a record; NULL if it has none, or a bad one';

-- The steps of attach().  Like it, they run with the caller's rights.

-- The type of a column, or the one beneath its domain; NULL if there is no such column.
CREATE OR REPLACE FUNCTION metacan_internal.column_type(source regclass, column_name name) RETURNS regtype
LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp AS $$
    WITH RECURSIVE types (id) AS (
        SELECT atttypid FROM pg_attribute
        WHERE attrelid = source AND attname = column_name AND attnum > 0 AND NOT attisdropped
        UNION ALL
        SELECT typbasetype FROM types JOIN pg_type ON pg_type.oid = id WHERE typtype = 'd')
    SELECT id::regtype FROM types JOIN pg_type ON pg_type.oid = id WHERE typtype <> 'd';
$$;

CREATE OR REPLACE PROCEDURE metacan_internal.check_attachment(
    source regclass, id_column name, blob_column name, into_schema name)
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    blob_type CONSTANT regtype := metacan_internal.column_type(source, blob_column);
    wanted name;
BEGIN
    IF num_nulls(source, id_column, blob_column, into_schema) > 0 THEN
        RAISE EXCEPTION 'the source, its two columns and the schema must not be null'
            USING ERRCODE = 'null_value_not_allowed';
    END IF;
    IF NOT EXISTS (SELECT FROM pg_class WHERE oid = source AND relkind IN ('r', 'p', 'v', 'm', 'f')) THEN
        RAISE EXCEPTION '% is not a table or a view', source USING ERRCODE = 'wrong_object_type';
    END IF;
    IF (SELECT relpersistence FROM pg_class WHERE oid = source) = 't' THEN
        RAISE EXCEPTION '% is temporary, and the views would outlast it', source
            USING ERRCODE = 'invalid_table_definition', HINT = 'Copy it to an ordinary table.';
    END IF;
    IF into_schema = '' THEN
        RAISE EXCEPTION 'the schema''s name is empty' USING ERRCODE = 'invalid_schema_name';
    END IF;
    IF into_schema IN (SELECT nspname FROM pg_namespace WHERE nspname ~ '^metacan(_internal|_store)?$') THEN
        RAISE EXCEPTION 'schema "%" is for metacan''s own objects', into_schema
            USING ERRCODE = 'reserved_name', HINT = 'Name another schema; it need not exist yet.';
    END IF;
    FOREACH wanted IN ARRAY ARRAY[id_column, blob_column] LOOP
        IF metacan_internal.column_type(source, wanted) IS NULL THEN
            RAISE EXCEPTION 'column "%" of % does not exist', wanted, source
                USING ERRCODE = 'undefined_column',
                      HINT = format('Its columns are %s.',
                                    (SELECT string_agg(quote_literal(attname), ', ' ORDER BY attnum)
                                     FROM pg_attribute
                                     WHERE attrelid = source AND attnum > 0 AND NOT attisdropped));
        END IF;
    END LOOP;
    IF blob_type <> ALL ('{metacan.prediction, jsonb, json, text, varchar}'::regtype[]) THEN
        RAISE EXCEPTION 'column "%" of % has type %', blob_column, source, blob_type
            USING ERRCODE = 'datatype_mismatch',
                  HINT = 'The blob must be of type metacan.prediction, jsonb, json or text.';
    END IF;
END
$$;

-- The expression for title, year or field: the source's column of that name, in any letter case, or
-- else that key of its records.  As in the store, missing text is NULL.
CREATE OR REPLACE FUNCTION metacan_internal.work_detail(source regclass, blob_column name, key text)
RETURNS text LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    value CONSTANT text := CASE metacan_internal.column_type(source, blob_column)
        WHEN 'metacan.prediction'::regtype THEN 'NULL::text'
        WHEN 'jsonb'::regtype THEN format('s.%I ->> %L', blob_column, key)
        ELSE format('nullif(s.%I::text, %L)::json ->> %L', blob_column, '', key) END;
    namesake CONSTANT name := (
        SELECT attname FROM pg_attribute WHERE attrelid = source AND lower(attname) = key AND NOT attisdropped
        ORDER BY attname = key DESC, attnum LIMIT 1);
BEGIN
    IF namesake IS NOT NULL THEN
        RETURN format('s.%I', namesake);
    ELSIF key = 'year' THEN
        RETURN format('substring(%s, %L)::integer', value, '^([0-9]{1,9})(?:[.]0*)?$');
    END IF;
    RETURN format('nullif(%s, %L)', value, '');
END
$$;

-- Reads the first rows, so that a wrong column or a missing privilege shows now, and not in a dashboard.
CREATE OR REPLACE PROCEDURE metacan_internal.try_first_rows(source regclass, prediction text, release text)
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    seen text[];
    releases text[];
    unknown text;
BEGIN
    EXECUTE format('SELECT ARRAY(SELECT metacan.field(%s, ''model_version'') FROM %s LIMIT 100)',
                   prediction, source)
    INTO seen;
    releases := ARRAY(SELECT DISTINCT name COLLATE "C" FROM unnest(seen) AS name WHERE name IS NOT NULL ORDER BY 1);

    IF seen <> '{}' AND releases = '{}' THEN
        RAISE WARNING 'the first rows of % have no prediction', source
            USING HINT = 'The column should hold blobs, or records with the key "prediction".';
    ELSIF releases <> '{}' AND release <> ALL (releases) THEN
        RAISE NOTICE 'none of the first rows of % is of release "%"', source, release
            USING DETAIL = format('They are of "%s".', array_to_string(releases, '", "'));
    ELSIF release IS NULL AND cardinality(releases) > 1 THEN
        RAISE NOTICE '% has several releases, which the views show one after another', source
            USING HINT = 'Filter or group by model_version, or give attach() that argument.';
    END IF;
    FOR unknown IN
        SELECT name FROM unnest(releases) AS name WHERE name = release OR release IS NULL
        EXCEPT SELECT model_version FROM metacan.releases ORDER BY 1
    LOOP
        RAISE WARNING 'release "%" is not known, so its works have no conflicts and no rank', unknown
            USING HINT = 'Give its rule and thresholds to metacan.register_release().';
    END LOOP;
END
$$;

CREATE OR REPLACE FUNCTION metacan_internal.has_citus() RETURNS boolean LANGUAGE sql STABLE PARALLEL SAFE
RETURN EXISTS (SELECT FROM pg_extension WHERE extname = 'citus');

-- A ranking that was made without Citus calls this once for each query.
CREATE OR REPLACE FUNCTION metacan_internal.check_ranking_order() RETURNS boolean
LANGUAGE plpgsql STABLE PARALLEL SAFE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    IF metacan_internal.has_citus() THEN
        RAISE EXCEPTION 'disagreement_ranking was made before Citus was installed, which ignores its ORDER BY'
            USING ERRCODE = 'object_not_in_prerequisite_state', HINT = 'Call metacan.attach() again.';
    END IF;
    RETURN true;
END
$$;

-- The predictions of a source in the ranking's order.  Scores of two releases are not comparable, so
-- each release is ranked apart.
--
-- Citus sends a subquery to each shard and joins their rows in any order, unless it has an OFFSET: then
-- the coordinator sorts them.  But an OFFSET also keeps a query's conditions from the source's indexes,
-- so it is only there with Citus.  The source does not matter, since it may be distributed later.
CREATE OR REPLACE FUNCTION metacan_internal.ranked_source(source text, id_is_text boolean) RETURNS text
LANGUAGE sql STABLE RETURN format($$(
    SELECT *, metacan.conflicts(prediction), metacan.conflict_score(prediction) FROM %s AS s WHERE %s
    ORDER BY metacan.field(prediction, 'model_version') COLLATE "C", conflict_score DESC, work_id %s %s)$$,
    source,
    CASE WHEN metacan_internal.has_citus() THEN 'metacan.conflicts(prediction) > 0'
         ELSE 'metacan_internal.check_ranking_order()' END,
    CASE WHEN id_is_text THEN 'COLLATE "C"' END,
    CASE WHEN metacan_internal.has_citus() THEN 'OFFSET 0' END);

-- Creates one view, or replaces the one that an earlier attach() made over the same source.
CREATE OR REPLACE PROCEDURE metacan_internal.attach_view(
    source regclass, into_schema name, view_name text, about text, query text)
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    signature CONSTANT text := '; no label is validated; made by metacan.attach()';
    view CONSTANT text := format('%I.%I', into_schema, view_name);
    existing CONSTANT regclass := to_regclass(view);
    remarks CONSTANT text[] := metacan_internal.column_comments(view_name) || ARRAY[
        'work_id', 'id of the work, as the attached table has it',
        'title', 'title of the work, from the attached table or its records; NULL if they have none',
        'year', 'year of publication, from the attached table or its records; NULL if they have none',
        'field', 'field of research, from the attached table or its records; NULL if they have none'];
    remark record;
BEGIN
    IF existing IS NOT NULL AND NOT EXISTS (
        SELECT FROM pg_rewrite AS r JOIN pg_depend ON classid = r.tableoid AND objid = r.oid
        WHERE ev_class = existing AND refclassid = 'pg_class'::regclass AND refobjid = source
          AND existing <> source AND strpos(obj_description(existing, 'pg_class'), signature) > 0)
    THEN
        RAISE EXCEPTION '% already exists, and attach() did not make it over %', view, source
            USING ERRCODE = 'duplicate_table', HINT = 'Name another schema, or drop it.';
    END IF;
    CALL metacan_internal.define_view(view, query);
    EXECUTE format('COMMENT ON VIEW %s IS %L', view, about || signature);
    FOR remark IN
        SELECT key, value FROM jsonb_each_text(jsonb_object(remarks))
        JOIN pg_attribute ON attrelid = view::regclass AND attname = key
    LOOP
        EXECUTE format('COMMENT ON COLUMN %s.%I IS %L', view, remark.key, remark.value);
    END LOOP;
END
$$;

CREATE OR REPLACE PROCEDURE metacan_internal.suggest_index(source regclass, prediction text)
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    IF EXISTS (SELECT FROM pg_class
               WHERE oid IN (SELECT source UNION SELECT relid FROM pg_partition_tree(source))
                 AND relkind IN ('v', 'f')) THEN
        RAISE NOTICE 'an index would speed up a search for a category'
            USING HINT = format('If the tables behind %s have none, give each an index USING gin (%s).',
                                source, prediction);
    ELSIF NOT EXISTS (SELECT FROM pg_index JOIN pg_opclass AS c ON c.oid = indclass[0]
                      JOIN pg_am AS a ON a.oid = opcmethod
                      WHERE indrelid = source AND amname = 'gin' AND indisvalid AND indpred IS NULL
                        AND pg_get_indexdef(indexrelid, 1, true) = prediction) THEN
        RAISE NOTICE 'an index would speed up a search for a category'
            USING HINT = format('CREATE INDEX ON %s USING gin (%s);', source, prediction);
    END IF;
END
$$;

CREATE OR REPLACE PROCEDURE metacan.attach(source regclass, id_column name, blob_column name,
                                           into_schema name, model_version text DEFAULT NULL)
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    is_packed boolean;
    prediction text;
    searchable text;
    parsed_once text;
    ranked text;
    view record;
BEGIN
    CALL metacan_internal.check_attachment(source, id_column, blob_column, into_schema);
    is_packed := metacan_internal.column_type(source, blob_column) = 'metacan.prediction'::regtype;
    prediction := format(CASE WHEN is_packed THEN '%I' ELSE 'metacan.to_prediction(%I)' END, blob_column);

    -- Here the prediction is the very expression that an index would have.  The id keeps its type and
    -- collation, so that the source's own indexes and partitions still serve it.
    searchable := format('(SELECT s.%I AS work_id, %s AS title, %s AS year, %s AS field, %s AS prediction
                           FROM %s AS s%s)',
                         id_column, metacan_internal.work_detail(source, blob_column, 'title'),
                         metacan_internal.work_detail(source, blob_column, 'year'),
                         metacan_internal.work_detail(source, blob_column, 'field'), prediction, source,
                         CASE WHEN model_version IS NOT NULL THEN format(
                             ' WHERE metacan.field(%s, ''model_version'') = %L', prediction, model_version) END);

    -- That expression is computed again for each use.  Where no index could serve, unnest() has each
    -- blob parsed only once.
    parsed_once := CASE WHEN is_packed THEN searchable ELSE format(
        '(SELECT s.work_id, s.title, s.year, s.field, p.prediction
          FROM %s AS s, unnest(ARRAY[s.prediction]) AS p (prediction))', searchable) END;

    ranked := metacan_internal.ranked_source(parsed_once, EXISTS (
        SELECT FROM pg_attribute WHERE attrelid = source AND attname = id_column AND attcollation <> 0));

    IF NOT EXISTS (SELECT FROM pg_namespace WHERE nspname = into_schema) THEN
        EXECUTE format('CREATE SCHEMA %I', into_schema);
    END IF;
    FOR view IN
        SELECT * FROM (VALUES
            ('consensus_categories', 'a row for each prediction and consensus category',
             metacan_internal.consensus_categories_query(searchable)),
            ('candidate_categories', 'a row for each prediction and category to which either teacher said yes',
             metacan_internal.candidate_categories_query(searchable)),
            ('disagreement_ranking', 'predictions with a conflict, strongest first within each release',
             metacan_internal.disagreement_ranking_query(ranked)),
            ('work_votes', 'a row for each prediction and head, with both votes',
             metacan_internal.work_votes_query(parsed_once)),
            ('teacher_agreement', 'how far two unlike instruments agree, by release and head; it is not accuracy',
             metacan_internal.teacher_agreement_query(metacan_internal.vote_counts_source(parsed_once)))
        ) AS views (name, about, query)
    LOOP
        CALL metacan_internal.attach_view(source, into_schema, view.name, view.about, view.query);
    END LOOP;

    -- This comes last, since Citus creates nothing in a transaction that has read a distributed table.
    CALL metacan_internal.try_first_rows(source, prediction, model_version);
    CALL metacan_internal.suggest_index(source, prediction);
END
$$;
COMMENT ON PROCEDURE metacan.attach IS
    'make the standard views over a table or view of blobs, in a schema, with no store; '
    'give the columns'' and the schema''s names without double quotes';
