/* The connection.  Any failure on it ends the program, and so rolls the load back. */
#ifndef LOADER_SERVER_H
#define LOADER_SERVER_H

#include <libpq-fe.h>

#include "core/util/buffer.h"
#include "client/load/options.h"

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

extern PGconn *server_connect(const Options *options);
extern PGresult *server_query(PGconn *server, const char *sql, Parameters parameters);
extern long server_number(PGconn *server, const char *sql, Parameters parameters);
extern void server_run(PGconn *server, const char *sql, Parameters parameters);
extern void server_commit(PGconn *server);

/* Rows for binary COPY.  After each call of copy_row, append that many fields. */
extern void copy_row(McBuffer *rows, int fields);

/* Send the rows, if there are any, into "table (columns)", and empty the buffer. */
extern void server_copy(PGconn *server, const char *table, const char *columns, McBuffer *rows);

#endif
