/* The connection.  Any failure on it ends the program, and so rolls its transaction back. */
#ifndef CLIENT_SERVER_H
#define CLIENT_SERVER_H

#include <libpq-fe.h>

#include "core/util/buffer.h"

/* Each is NULL where libpq's default applies. */
typedef struct ConnectionOptions
{
	const char *database;
	const char *host;
	const char *port;
	const char *user;
	bool never_prompt;
} ConnectionOptions;

/* What the program adds to an error for which the server has no hint.  Either may be NULL. */
typedef struct ErrorHints
{
	const char *no_privilege;
	const char *otherwise;
} ErrorHints;

/* The values of a statement's parameters, as text; a NULL one is NULL. */
typedef struct Parameters
{
	const char *const *values;
	int count;
} Parameters;

#define NO_PARAMETERS ((Parameters){0})
#define PARAMETERS(...)                                                                            \
	((Parameters){(const char *const[]){__VA_ARGS__},                                              \
				  sizeof((const char *const[]){__VA_ARGS__}) / sizeof(char *)})

/* From then on, a signal that ends the program first cancels the statement that is running. */
extern PGconn *server_connect(const ConnectionOptions *options, ErrorHints hints);

/* A second session with the same server, in the same way and with any typed password; or NULL. */
extern PGconn *server_connect_again(PGconn *server);

/* As pg_dump does, switch off the timeouts that a role may have for its interactive queries. */
extern void server_lift_timeouts(PGconn *server);

extern PGresult *server_query(PGconn *server, const char *sql, Parameters parameters);
extern long server_number(PGconn *server, const char *sql, Parameters parameters);
extern void server_run(PGconn *server, const char *sql, Parameters parameters);
extern const char *result_text(const PGresult *result, int row, const char *column);
extern long result_number(const PGresult *result, int row, const char *column);

/* Report a failed result, or with NULL the connection's own error, and exit. */
extern void server_fail(PGconn *server, const PGresult *result) __attribute__((noreturn));

/* False if the connection was lost, so that nobody can tell whether the commit happened. */
extern bool server_commit(PGconn *server);

/* Rows for binary COPY.  After each call of copy_row, append that many fields. */
extern void copy_row(McBuffer *rows, int fields);
extern void copy_serial_number(McBuffer *rows, long number);

/* Send the rows, if there are any, into "table (columns)", and empty the buffer. */
extern void server_copy(PGconn *server, const char *table, const char *columns, McBuffer *rows);

#endif
