/* metacan-export: writes works, or the rows of a view, from one snapshot. */
#include <stdlib.h>
#include <unistd.h>

#include "client/common/report.h"
#include "client/export/sources.h"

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

/* Open the cursor, in a transaction that lasts until the program ends. */
static void
begin_export(Export *export, const Options *options)
{
	PGresult *columns;

	server_lift_timeouts(export->server);

	/* A role's own settings could round the scores, or make 3 April look like 4 March. */
	server_run(export->server, "SET extra_float_digits = 3", NO_PARAMETERS);
	server_run(export->server, "SET DateStyle = ISO", NO_PARAMETERS);
	server_run(export->server, "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY", NO_PARAMETERS);

	progress_stage("counting");
	export->cohort = options->cohort;
	export->audit = options->audit;
	if (options->view != NULL)
		open_view(export, options);
	else
		open_works(export, options);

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
		progress_start(export.rows);
	write_rows(&export, options.format);
	PQfinish(export.server);

	if (options.format->end != NULL)
		options.format->end(&export);
	output_finish(&export.output);
	progress_clear();
	if (!options.quiet)
		(void) fprintf(stderr, "%ld %s exported as %s\n", export.written,
					   name_of_rows(&export, export.written), options.format->name);
	return EXIT_SUCCESS;
}
