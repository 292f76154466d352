/* metacan-export: writes the store's works, or a cohort's, from one snapshot. */
#include <stdlib.h>
#include <unistd.h>

#include "client/common/report.h"
#include "client/export/options.h"

/* The server holds the rows of one FETCH, and this many fit the default work_mem. */
#define BATCH_ROWS 500

/* A batch has about 3 MB, unless its records are huge. */
#define MOST_BYTES_HELD ((size_t) 16 * 1024 * 1024)

typedef struct HeldRows
{
	PGresult *rows[BATCH_ROWS];
	int count;
	size_t bytes;
} HeldRows;

static void
require_store(PGconn *server)
{
	if (server_number(server, "SELECT count(to_regproc('metacan.open_export'))", NO_PARAMETERS) ==
		0)
		fatal("Name the database with -d. If it is this one, update the extension and run "
			  "CALL metacan.setup().",
			  "database \"%s\" has no store of metacan " METACAN_VERSION, PQdb(server));
}

/* Open the cursor, in a transaction that lasts until the program ends. */
static void
begin_export(Export *export, const Options *options)
{
	const PGresult *opened;
	PGresult *columns;

	/* A role's own setting could round the scores. */
	server_run(export->server, "SET extra_float_digits = 3", NO_PARAMETERS);
	server_run(export->server, "SET search_path = pg_catalog", NO_PARAMETERS);
	server_run(export->server, "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY", NO_PARAMETERS);
	require_store(export->server);

	progress_stage("counting");
	opened = server_query(export->server, "SELECT * FROM metacan.open_export($1, $2, $3)",
						  PARAMETERS(options->format->name, options->cohort, options->release));
	export->cohort = options->cohort;
	export->works = result_number(opened, 0, "works");
	export->description = result_text(opened, 0, "description");
	if (!PQgetisnull(opened, 0, PQfnumber(opened, "model_version")))
		export->model_version = result_text(opened, 0, "model_version");

	output_open(&export->output, options->output);
	columns = server_query(export->server, "FETCH 0 FROM metacan_export", NO_PARAMETERS);
	if (options->format->begin != NULL)
		options->format->begin(export, columns);
	PQclear(columns);
}

static void
request_rows(PGconn *server)
{
	char fetch[64];

	(void) snprintf(fetch, sizeof(fetch), "FETCH %d FROM metacan_export", BATCH_ROWS);
	if (!PQsendQuery(server, fetch) || !PQsetSingleRowMode(server))
		server_fail(server, NULL);
}

static void
write_held_rows(Export *export, const Format *format, HeldRows *held)
{
	for (int i = 0; i < held->count; i++)
	{
		format->write(export, held->rows[i]);
		output_check(&export->output);
		export->written++;
		PQclear(held->rows[i]);
	}
	held->count = 0;
	held->bytes = 0;
	progress_bar(export->written, export->written);
}

/* Each batch is written while the server makes the next. */
static void
write_rows(Export *export, const Format *format)
{
	HeldRows held = {0};
	bool has_more = true;

	request_rows(export->server);
	while (has_more)
	{
		PGresult *result;

		has_more = false;
		while ((result = PQgetResult(export->server)) != NULL)
		{
			if (PQresultStatus(result) == PGRES_TUPLES_OK)
			{
				PQclear(result);
				continue;
			}
			if (PQresultStatus(result) != PGRES_SINGLE_TUPLE)
				server_fail(export->server, result);
			has_more = true;
			held.rows[held.count++] = result;
			held.bytes += PQresultMemorySize(result);
			if (held.bytes > MOST_BYTES_HELD)
				write_held_rows(export, format, &held);
		}
		if (has_more)
			request_rows(export->server);
		write_held_rows(export, format, &held);
	}
}

int
main(int argc, char **argv)
{
	static Export export;
	Options options = parse_options(argc, argv);

	/* A bar among the records themselves would only garble them. */
	bool shows_progress = !options.quiet && (options.output != NULL || !isatty(STDOUT_FILENO));

	export.server = server_connect(
		&options.connection,
		(ErrorHints){.no_privilege = "The store's owner can allow this with "
									 "CALL metacan.grant_access('ROLE', 'reader')."});
	if (shows_progress)
		progress_start(0);
	begin_export(&export, &options);

	if (shows_progress)
		progress_start(export.works);
	write_rows(&export, options.format);
	PQfinish(export.server);

	if (options.format->end != NULL)
		options.format->end(&export);
	output_finish(&export.output);
	progress_clear();
	if (!options.quiet)
		(void) fprintf(stderr, "%ld %s exported as %s\n", export.written,
					   export.written == 1 ? "work" : "works", options.format->name);
	return EXIT_SUCCESS;
}
