/* What writing a form and writing a sheet have in common. */
#ifndef AUDIT_REQUEST_H
#define AUDIT_REQUEST_H

#include <libpq-fe.h>
#include <stdbool.h>

#include "client/common/output.h"

typedef struct Request
{
	const char *audit;
	const char *coder; /* NULL for an adjudicator who goes by the name of the role */
	bool is_adjudication;
	const char *language;
	const char *output; /* a path, "-" for standard output, or NULL for a name of our choosing */
} Request;

/* The query takes the audit, the coder, is_adjudication and the language, and gives one row. */
extern PGresult *ask_for_works(PGconn *server, const Request *request, const char *query);

/* The output that was named, or else a name with this extension.  Call it once. */
extern const char *requested_path(const Request *request, const char *extension);

/* Finish the file, say what it has, and clear the row that ask_for_works() gave. */
extern void finish_requested(Output *output, PGresult *row);

#endif
