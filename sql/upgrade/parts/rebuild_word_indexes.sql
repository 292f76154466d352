-- For an update after which search_words() gives other words, or matches() other answers.
--
-- This cannot be left to setup(): a database need not have a store, and the store's owner may not
-- rebuild other roles' indexes.  The superuser who updates the extension may, and REINDEX then runs each
-- index's functions as the owner of its table.  Nothing has that protection when a column is computed
-- again, so for a stored column this only says what to run.
DO $$
DECLARE
    path CONSTANT text := current_setting('search_path');
    stale record;
BEGIN
    FOR stale IN
        -- The catalogs record what a standard SQL body or an operator calls.  Of a body in quotes, only
        -- the text is known; a name that is there by chance costs no more than a needless rebuild.
        WITH RECURSIVE callers (catalog, id) AS (
            SELECT tableoid, oid FROM pg_proc
            WHERE oid IN ('metacan.search_words(text)'::regprocedure,
                          'metacan_internal.search_query(text)'::regprocedure)
            UNION
            SELECT found.* FROM callers AS called, LATERAL (
                SELECT classid, objid FROM pg_depend
                WHERE refclassid = called.catalog AND refobjid = called.id
                  AND classid IN ('pg_proc'::regclass, 'pg_operator'::regclass)
                UNION ALL
                SELECT caller.tableoid, caller.oid
                FROM (SELECT format('(^|[^[:alnum:]_])%s"?[[:space:]]*[(]', regexp_replace(proname, '\W', '\\\&', 'g'))
                      FROM pg_proc WHERE tableoid = called.catalog AND oid = called.id
                      UNION ALL
                      SELECT regexp_replace(oprname, '.', '\\\&', 'g')
                      FROM pg_operator WHERE tableoid = called.catalog AND oid = called.id) AS use (pattern),
                     pg_proc AS caller
                WHERE caller.pronamespace <> 'pg_catalog'::regnamespace AND caller.prosrc ~* pattern
            ) AS found)
        SELECT DISTINCT c.oid::regclass AS relation, c.relkind, a.attname,
               pg_is_other_temp_schema(c.relnamespace) AS is_unreachable,
               (SELECT min(input.attname::text) FROM pg_depend AS use JOIN pg_attribute AS input
                    ON (input.attrelid, input.attnum) = (use.refobjid, use.refobjsubid)
                WHERE (use.classid, use.objid, use.deptype) = (e.tableoid, e.oid, 'n')) AS input
        FROM callers
        JOIN pg_depend AS d ON d.refclassid = catalog AND d.refobjid = id
        LEFT JOIN pg_rewrite AS r ON d.classid = r.tableoid AND d.objid = r.oid
        LEFT JOIN pg_attrdef AS e ON d.classid = e.tableoid AND d.objid = e.oid
        JOIN pg_class AS c ON c.oid = CASE WHEN d.classid = c.tableoid THEN d.objid
                                           ELSE coalesce(r.ev_class, e.adrelid) END
        LEFT JOIN pg_attribute AS a ON a.attrelid = c.oid AND a.attnum = e.adnum AND a.attgenerated <> ''
        WHERE c.relkind IN ('i', 'm') OR c.relkind = 'r' AND a.attname IS NOT NULL
        ORDER BY 1, 3
    LOOP
        IF stale.relkind = 'm' THEN
            RAISE WARNING 'materialized view % holds results of the earlier search rules', stale.relation
                USING HINT = format('Run REFRESH MATERIALIZED VIEW %s.', stale.relation);
        ELSIF stale.relkind = 'r' THEN
            RAISE WARNING 'column "%" of % holds results of the earlier search rules', stale.attname, stale.relation
                USING HINT = format('As the table''s owner, run UPDATE %s SET %2$s = %2$s.',
                                    stale.relation, quote_ident(stale.input));
        ELSIF stale.is_unreachable THEN
            RAISE WARNING 'index % of another session holds the earlier words', stale.relation
                USING HINT = 'End that session.';
        ELSE
            BEGIN
                -- A user's function may well name ours without their schema.
                PERFORM set_config('search_path', 'pg_catalog, metacan, pg_temp', true);
                EXECUTE format('REINDEX INDEX %s', stale.relation);
                PERFORM set_config('search_path', path, true);
            EXCEPTION WHEN OTHERS THEN
                RAISE EXCEPTION 'could not rebuild index % for the new search rules: %', stale.relation, SQLERRM
                    USING ERRCODE = SQLSTATE, DETAIL = 'Left as it is, the index would give wrong answers.',
                          HINT = 'Drop the index, update the extension, and create the index again.';
            END;
        END IF;
    END LOOP;
END
$$;
