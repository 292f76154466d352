#include "client/common/server.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "client/common/interrupt.h"
#include "client/common/report.h"

#define INSUFFICIENT_PRIVILEGE "42501"

/* Small messages let the server start on the rows while we still send. */
#define MESSAGE_SIZE ((size_t) 64 * 1024)

/* Version 18 of libpq has about fifty. */
#define MOST_OPTIONS 128

static ErrorHints error_hints;

/* The length of libpq's message, without its last line break. */
static int
message_length(const char *message)
{
	size_t length = strlen(message);

	return (int) (length > 0 && message[length - 1] == '\n' ? length - 1 : length);
}

/* End the program with the server's message. */
void
server_fail(PGconn *server, const PGresult *result)
{
	const char *message = PQresultErrorField(result, PG_DIAG_MESSAGE_PRIMARY);
	const char *state = PQresultErrorField(result, PG_DIAG_SQLSTATE);
	const char *hint = PQresultErrorField(result, PG_DIAG_MESSAGE_HINT);

	if (message == NULL)
		message = PQerrorMessage(server);
	if (hint == NULL && state != NULL && strcmp(state, INSUFFICIENT_PRIVILEGE) == 0)
		hint = error_hints.no_privilege;
	fatal(hint != NULL ? hint : error_hints.otherwise, "%.*s", message_length(message), message);
}

static void
pass_on_notice(void *argument, const PGresult *notice)
{
	const char *severity = PQresultErrorField(notice, PG_DIAG_SEVERITY_NONLOCALIZED);
	const char *hint = PQresultErrorField(notice, PG_DIAG_MESSAGE_HINT);

	(void) argument;
	if (severity == NULL || strcmp(severity, "WARNING") != 0)
		return;
	report("warning", "%s", PQresultErrorField(notice, PG_DIAG_MESSAGE_PRIMARY));
	if (hint != NULL)
		report("hint", "%s", hint);
}

static PGconn *
try_to_connect(const ConnectionOptions *options, const char *password)
{
	/* As in psql, what a connection string says overrides the options before it. */
	static const char *const keys[] = {"host",
									   "port",
									   "user",
									   "password",
									   "fallback_application_name",
									   "dbname",
									   "client_encoding",
									   NULL};
	const char *values[] = {options->host, options->port,	  options->user, password,
							program_name,  options->database, "UTF8",		 NULL};

	return must_have(PQconnectdbParams(keys, values, true));
}

/* getpass() asks on the terminal.  Without one it would take a line of the piped input. */
static bool
has_terminal(void)
{
	int terminal = open("/dev/tty", O_RDWR);

	return terminal >= 0 && close(terminal) == 0;
}

/* Connect, asking for a password if one is needed and someone is there to give it. */
PGconn *
server_connect(const ConnectionOptions *options, ErrorHints hints)
{
	PGconn *server = try_to_connect(options, NULL);

	error_hints = hints;
	if (PQstatus(server) != CONNECTION_OK && PQconnectionNeedsPassword(server) &&
		!options->never_prompt && has_terminal())
	{
		PQfinish(server);
		server = try_to_connect(options, getpass("Password: "));
	}
	if (PQstatus(server) != CONNECTION_OK)
		server_fail(server, NULL);
	PQsetNoticeReceiver(server, pass_on_notice, NULL);
	set_interrupt_hint(hints.otherwise);
	cancel_on_interrupt(server);
	return server;
}

/* Of several hosts, this takes the one that answered.  Nobody waits long for a second session. */
PGconn *
server_connect_again(PGconn *server)
{
	PQconninfoOption *options = must_have(PQconninfo(server));
	const char *keys[MOST_OPTIONS + 1] = {"connect_timeout"};
	const char *values[MOST_OPTIONS + 1] = {"10"};
	PGconn *session;

	for (int i = 1; i < MOST_OPTIONS && options[i - 1].keyword != NULL; i++)
	{
		keys[i] = options[i - 1].keyword;
		values[i] = strcmp(keys[i], "host") == 0	   ? PQhost(server)
					: strcmp(keys[i], "hostaddr") == 0 ? PQhostaddr(server)
					: strcmp(keys[i], "port") == 0	   ? PQport(server)
													   : options[i - 1].val;
	}
	session = must_have(PQconnectdbParams(keys, values, false));
	PQconninfoFree(options);
	if (PQstatus(session) == CONNECTION_OK)
		return session;
	PQfinish(session);
	return NULL;
}

/* Switch the timeouts off for this session. */
void
server_lift_timeouts(PGconn *server)
{
	server_run(server, "SET statement_timeout = 0", NO_PARAMETERS);
	server_run(server, "SET lock_timeout = 0", NO_PARAMETERS);
	server_run(server, "SET idle_in_transaction_session_timeout = 0", NO_PARAMETERS);
	server_run(server, "SET idle_session_timeout = 0", NO_PARAMETERS);
	if (PQserverVersion(server) >= 170000)
		server_run(server, "SET transaction_timeout = 0", NO_PARAMETERS);
}

/* Run a statement; the caller clears the result. */
PGresult *
server_query(PGconn *server, const char *sql, Parameters parameters)
{
	PGresult *result =
		PQexecParams(server, sql, parameters.count, NULL, parameters.values, NULL, NULL, 0);
	ExecStatusType status = PQresultStatus(result);

	if (status != PGRES_COMMAND_OK && status != PGRES_TUPLES_OK && status != PGRES_COPY_IN)
		server_fail(server, result);
	return result;
}

/* Run a query that gives one integer. */
long
server_number(PGconn *server, const char *sql, Parameters parameters)
{
	PGresult *result = server_query(server, sql, parameters);
	long number = strtol(PQgetvalue(result, 0, 0), NULL, 10);

	PQclear(result);
	return number;
}

/* A value of a result, or "" for NULL. */
const char *
result_text(const PGresult *result, int row, const char *column)
{
	const char *value = PQgetvalue(result, row, PQfnumber(result, column));

	if (value == NULL)
		fatal("Run CALL metacan.setup().", "the server's answer lacks the column \"%s\"", column);
	return value;
}

/* An integer of a result, or 0 for NULL. */
long
result_number(const PGresult *result, int row, const char *column)
{
	return strtol(result_text(result, row, column), NULL, 10);
}

/* Run a statement for its effect. */
void
server_run(PGconn *server, const char *sql, Parameters parameters)
{
	PQclear(server_query(server, sql, parameters));
}

/* Commit the transaction. */
bool
server_commit(PGconn *server)
{
	PGresult *result;
	bool committed;

	set_interrupt_hint("The server had been asked to commit, and may have done so.");
	result = PQexec(server, "COMMIT");
	committed = PQresultStatus(result) == PGRES_COMMAND_OK;
	if (!committed && PQstatus(server) == CONNECTION_OK)
		server_fail(server, result);
	PQclear(result);
	return committed;
}

/* Begin a row. */
void
copy_row(McBuffer *rows, int fields)
{
	static const char signature_and_no_options[19] = "PGCOPY\n\377\r\n";

	if (rows->length == 0)
		mc_buffer_append(rows, signature_and_no_options, sizeof(signature_and_no_options));
	mc_buffer_append_integer(rows, fields, 2);
}

/* Append a bigint that counts from 1, or NULL for 0. */
void
copy_serial_number(McBuffer *rows, long number)
{
	if (number > 0)
		mc_buffer_integer_field(rows, number, 8);
	else
		mc_buffer_null_field(rows);
}

/* Send rows with binary COPY. */
void
server_copy(PGconn *server, const char *table, const char *columns, McBuffer *rows)
{
	McBuffer sql = {0};
	PGresult *result;

	if (rows->length == 0)
		return;
	mc_buffer_append_integer(rows, UINT16_MAX, 2);
	if (rows->broken)
		fatal(NULL, "out of memory");

	append_format(&sql, "COPY %s (%s) FROM STDIN (FORMAT binary)", table, columns);
	server_run(server, sql.data, NO_PARAMETERS);
	mc_buffer_free(&sql);

	/* If sending fails, the result says why. */
	for (size_t sent = 0; sent < rows->length; sent += MESSAGE_SIZE)
	{
		size_t left = rows->length - sent;

		if (PQputCopyData(server, rows->data + sent,
						  (int) (left < MESSAGE_SIZE ? left : MESSAGE_SIZE)) != 1)
			break;
	}
	PQputCopyEnd(server, NULL);
	while ((result = PQgetResult(server)) != NULL)
	{
		if (PQresultStatus(result) != PGRES_COMMAND_OK)
			server_fail(server, result);
		PQclear(result);
	}
	rows->length = 0;
}
