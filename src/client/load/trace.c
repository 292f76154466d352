#include "client/load/trace.h"

#include <stdlib.h>
#include <string.h>

#include "client/common/report.h"
#include "client/common/utf8.h"

static PGconn *load_session;
static char *attempt;

/* The load's own session may be lost, in mid-COPY or in use by another thread. */
static void
store_error(const char *message)
{
	PGconn *server = server_connect_again(load_session);
	McBuffer error = {0};

	if (server == NULL)
		return;
	append_as_utf8(&error, message, strlen(message));

	/* The user has the error already, and should not wait for the load's own lock on the row. */
	PQclear(PQexec(server, "SET search_path = pg_catalog; SET lock_timeout = '1s'"));
	PQclear(PQexecParams(server,
						 "UPDATE metacan_store.unfinished_loads SET error = $2 WHERE attempt = $1",
						 2, NULL, (const char *const[]){attempt, error.data}, NULL, NULL, 0));
	PQfinish(server);
	mc_buffer_free(&error);
}

/* Write the note. */
void
trace_begin(PGconn *server, const char *sources)
{
	PGresult *noted = server_query(
		server,
		"INSERT INTO metacan_store.unfinished_loads (sources) VALUES ($1) RETURNING attempt",
		PARAMETERS(sources));

	load_session = server;
	attempt = must_have(strdup(PQgetvalue(noted, 0, 0)));
	PQclear(noted);
	call_on_failure(store_error);
}

/* Delete the note. */
void
trace_end(PGconn *server)
{
	server_run(server, "DELETE FROM metacan_store.unfinished_loads WHERE attempt = $1",
			   PARAMETERS(attempt));
}
