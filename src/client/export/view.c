/*
 * The rows of any view or table, read with the role's own rights.  The user's text is only compared
 * with the names in the catalog; what goes into the query is the catalog's own, quoted, name.
 */
#include "client/common/report.h"
#include "client/export/sources.h"

/*
 * A name may be spelt as in SQL or as in the catalog, with or without its schema.  Without one it
 * is sought on the role's path ($2), and then in metacan.  The functions that give an audit's
 * results count as views of that audit.
 */
static const char find_view[] =
	"WITH candidates AS ("
	"  SELECT oid, relname::text AS name, relnamespace AS namespace, false AS is_function,"
	"         obj_description(oid, 'pg_class') AS comment"
	"  FROM pg_class WHERE relkind IN ('r', 'p', 'v', 'm', 'f')"
	"  UNION ALL"
	"  SELECT NULL, proname, pronamespace, true, obj_description(oid, 'pg_proc') FROM pg_proc"
	"  WHERE pronamespace = to_regnamespace('metacan') AND proname ^@ 'audit_' AND proretset"
	"    AND pronargs - pronargdefaults = 1)"
	"SELECT format('%I.%I', nspname, name) AS name, c.oid, is_function, comment,"
	"       ARRAY(SELECT attname FROM pg_attribute WHERE attrelid = c.oid AND attnum > 0"
	"             AND NOT attisdropped) = '{}' AND NOT is_function AS has_no_columns "
	"FROM candidates AS c JOIN pg_namespace AS n ON n.oid = namespace,"
	"     array_position($2::text[] || '{metacan}', nspname::text) AS place,"
	"     unnest(ARRAY[name, format('\"%s\"', replace(name, '\"', '\"\"'))]) AS bare,"
	"     unnest(ARRAY[CASE WHEN place IS NOT NULL THEN '' END, nspname || '.',"
	"                  format('\"%s\".', replace(nspname, '\"', '\"\"'))]) AS prefix "
	"WHERE prefix || bare IN ($1, lower($1)) ORDER BY prefix || bare <> $1, place LIMIT 1";

static const char describe_view[] =
	"SELECT format('These are the rows of %s%s, exported on %s.%s', $1::text,"
	"              ' for ' || $2::text, to_char(now() AT TIME ZONE 'UTC', 'YYYY-MM-DD'),"
	"              ' It holds: ' || rtrim(nullif($3, ''), '.') || '.')";

static bool
has_column(const Export *export, const char *column)
{
	return server_number(export->server,
						 "SELECT count(*) FROM pg_attribute WHERE attrelid = $1 AND attname = $2",
						 PARAMETERS(export->relation, column)) > 0;
}

/* Have the store describe its works.  It also refuses an unknown cohort, and warns of a changed
 * one. */
static void
ask_the_store(Export *export)
{
	const PGresult *answer = server_query(
		export->server,
		"SELECT $2::text || ' ' || description, model_version FROM metacan.open_export('view', $1)",
		PARAMETERS(export->cohort, export->description));

	export->description = PQgetvalue(answer, 0, 0);
	export->model_version = PQgetisnull(answer, 0, 1) ? NULL : PQgetvalue(answer, 0, 1);
}

/* A role may export a view of its own without any access to a store. */
static bool
may_ask_the_store(PGconn *server)
{
	return server_number(server,
						 "SELECT count(*) FROM pg_proc WHERE proname = 'open_export'"
						 " AND pronamespace = to_regnamespace('metacan')"
						 " AND has_schema_privilege(pronamespace, 'USAGE')"
						 " AND has_function_privilege(oid, 'EXECUTE')",
						 NO_PARAMETERS) > 0;
}

/* The condition that keeps a cohort's rows: by its name, or else by its members. */
static const char *
cohort_condition(Export *export)
{
	bool has_cohort = has_column(export, "cohort");

	if (!has_cohort && !has_column(export, "work_id"))
		fatal("Leave --cohort out, or export a view such as cohort_works.",
			  "%s has no column \"cohort\" or \"work_id\", so --cohort cannot choose its rows",
			  export->view);

	/* A view without the column shows a release of its own choice. */
	ask_the_store(export);
	if (!has_cohort)
		export->model_version = NULL;
	return has_cohort ? " WHERE cohort OPERATOR(pg_catalog.=) $1::pg_catalog.text"
					  : " WHERE work_id OPERATOR(pg_catalog.=) ANY (SELECT m.work_id"
						" FROM metacan.cohort_works AS m WHERE m.cohort OPERATOR(pg_catalog.=) $1)";
}

/* The condition that keeps an audit's rows.  A mistyped name must not give an empty file. */
static const char *
audit_condition(const Export *export)
{
	if (!has_column(export, "audit"))
		fatal("Leave --audit out, or export a view such as audit_verdicts.",
			  "%s has no column \"audit\", so --audit cannot choose its rows", export->view);
	if (server_number(export->server,
					  "SELECT count(*) FROM metacan.audit_progress WHERE audit = $1",
					  PARAMETERS(export->audit)) == 0)
		fatal("The view metacan.audit_progress lists the audits.", "audit \"%s\" does not exist",
			  export->audit);
	return " WHERE audit OPERATOR(pg_catalog.=) $1::pg_catalog.text";
}

/* Find the view, and return what must follow its name in the query. */
static const char *
choose_rows(Export *export, const char *name, const char *path)
{
	const PGresult *found = server_query(export->server, find_view, PARAMETERS(name, path));
	McBuffer subject = {0};

	if (PQntuples(found) == 0)
		fatal("Give the name of a view or table, with its schema unless that is metacan or on your "
			  "search_path. To export a query, create a view of it.",
			  "view \"%s\" does not exist in database \"%s\"", name, PQdb(export->server));
	export->view = result_text(found, 0, "name");
	if (result_text(found, 0, "has_no_columns")[0] == 't')
		fatal(NULL, "%s has no columns", export->view);

	if (export->cohort != NULL)
		append_format(&subject, "cohort \"%s\"", export->cohort);
	else if (export->audit != NULL)
		append_format(&subject, "audit \"%s\"", export->audit);
	export->description = PQgetvalue(
		server_query(export->server, describe_view,
					 PARAMETERS(export->view, subject.data, result_text(found, 0, "comment"))),
		0, 0);
	mc_buffer_free(&subject);

	if (result_text(found, 0, "is_function")[0] == 't')
	{
		if (export->audit == NULL)
			fatal("Name one with --audit.", "%s gives the results of one audit", export->view);
		return "($1::pg_catalog.text)";
	}
	export->relation = result_text(found, 0, "oid");
	if (export->cohort != NULL)
		return cohort_condition(export);
	return export->audit != NULL ? audit_condition(export) : "";
}

/* Open the cursor on a view. */
void
open_view(Export *export, const Options *options)
{
	const char *subject = export->cohort != NULL ? export->cohort : export->audit;
	Parameters parameters = {&subject, subject != NULL};
	PGresult *path =
		server_query(export->server, "SELECT pg_catalog.current_schemas(false)", NO_PARAMETERS);
	const char *choice;
	McBuffer sql = {0};

	/* The view itself is read on the role's own path, which the functions in it may need. */
	server_run(export->server, "SET search_path = pg_catalog", NO_PARAMETERS);
	choice = choose_rows(export, options->view, PQgetvalue(path, 0, 0));
	if (options->format == &xlsx_format && export->cohort == NULL &&
		may_ask_the_store(export->server))
		ask_the_store(export);
	server_run(export->server, "RESET search_path", NO_PARAMETERS);
	PQclear(path);

	/* Counting runs the view a second time, so it is done only where too many must be refused. */
	if (options->format == &xlsx_format)
	{
		append_format(&sql, "SELECT pg_catalog.count(*) FROM %s%s", export->view, choice);
		export->rows = server_number(export->server, sql.data, parameters);
		sql.length = 0;
	}

	/* Every row will be read, and a scan that joined another's would begin in mid-table. */
	server_run(export->server, "SET cursor_tuple_fraction = 1", NO_PARAMETERS);
	server_run(export->server, "SET synchronize_seqscans = off", NO_PARAMETERS);
	append_format(&sql, "DECLARE metacan_export NO SCROLL CURSOR FOR SELECT * FROM %s%s",
				  export->view, choice);
	server_run(export->server, sql.data, parameters);
	mc_buffer_free(&sql);
}
