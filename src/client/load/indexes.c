/*
 * To drop the indexes in the load's own transaction would block readers until it ends, so they go
 * in a short one before it.  A second session then asks to build them, and waits for the store's
 * lock. It gets that when the load ends in any way, and goes on even if this program has been
 * killed.
 *
 * After a commit the first session joins in.  That halves the time, since before version 18
 * PostgreSQL builds a GIN index in one process.
 */
#include "client/load/indexes.h"

#include <stdio.h>
#include <string.h>
#include <sys/socket.h>

#include "client/common/interrupt.h"
#include "client/common/report.h"

/* About what a record takes in a JSON file.  A CSV or gzipped file holds more of them. */
#define USUAL_RECORD_SIZE 4000

/* Building the indexes afresh pays if the input has this many times the works of the store. */
#define GROWTH_WORTH_REBUILDING 2

/* For fewer records than this, dropping the indexes costs more than it saves. */
#define FEWEST_WORTH_REBUILDING 1000

/* Nothing may end the transaction early: no timeout, and no notice that finds the client gone. */
#define TRANSACTION(call)                                                                          \
	"BEGIN ISOLATION LEVEL READ COMMITTED; SET LOCAL search_path = pg_catalog, pg_temp; "          \
	"SET LOCAL client_min_messages = error; "                                                      \
	"SELECT set_config(name, '0', true) FROM pg_settings WHERE name IN ('statement_timeout', "     \
	"'lock_timeout', 'transaction_timeout', 'client_connection_check_interval'); "                 \
	"SELECT metacan_store." call "; COMMIT; "
#define BUILD_ALL TRANSACTION("index_after_load(true)") TRANSACTION("index_after_load(false)")

static PGconn *second_session;
static int first_socket;

/* Let a load that failed roll back, and return only when the store has its indexes again. */
static void
await_builds(const char *message)
{
	PGresult *result;

	(void) message;
	if (second_session == NULL)
		return;
	shutdown(first_socket, SHUT_RDWR);
	while ((result = PQgetResult(second_session)) != NULL)
		PQclear(result);
	PQfinish(second_session);
}

/* A pipe has no size, so it takes an empty store. */
bool
indexes_drop(PGconn *server, uint64_t input_bytes)
{
	long records = (long) (input_bytes / USUAL_RECORD_SIZE);
	char most_rows[24];

	if (input_bytes > 0 && records < FEWEST_WORTH_REBUILDING)
		return false;
	(void) snprintf(most_rows, sizeof(most_rows), "%ld", records / GROWTH_WORTH_REBUILDING);
	if (server_number(server, "SELECT metacan_store.defer_indexes($1)", PARAMETERS(most_rows)) == 0)
		return false;

	second_session = server_connect_again(server);
	if (second_session == NULL)
		report("warning", "the server refused a second connection, so this load is slower");
	server_run(server, second_session != NULL ? "COMMIT" : "ROLLBACK", NO_PARAMETERS);
	return true;
}

/* The builds are one message, so that the server has all of it. */
void
indexes_queue_builds(PGconn *server)
{
	if (second_session == NULL)
		return;
	if (!PQsendQuery(second_session, BUILD_ALL))
		server_fail(second_session, NULL);
	first_socket = PQsocket(server);
	call_on_failure(await_builds);
}

/* What failed in the second session fails again in our last pass, and so is reported. */
void
indexes_build(PGconn *server, long works_written, long predictions_written)
{
	McBuffer sql = {0};
	PGresult *result;

	progress_stage("building the indexes");
	set_interrupt_hint("The works were loaded.  The view metacan.health shows any missing index.");
	append_format(&sql, BUILD_ALL TRANSACTION("finish_load(%ld, %ld)"), works_written,
				  predictions_written);
	result = PQexec(server, sql.data);
	progress_clear();
	if (PQresultStatus(result) != PGRES_COMMAND_OK)
		fatal("The works were loaded.  CALL metacan.setup() builds their indexes.", "%.*s",
			  (int) strcspn(PQerrorMessage(server), "\n"), PQerrorMessage(server));
	PQclear(result);
	mc_buffer_free(&sql);
	PQfinish(second_session);
	second_session = NULL;
}
