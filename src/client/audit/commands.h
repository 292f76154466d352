/* The commands of metacan-audit.  Each ends the program if it fails. */
#ifndef AUDIT_COMMANDS_H
#define AUDIT_COMMANDS_H

#include <libpq-fe.h>

#include "client/audit/request.h"

extern void write_form(PGconn *server, const Request *request);
extern void write_sheet(PGconn *server, const Request *request);

/* The encoding is that of the sheets among the files, or NULL for UTF-8. */
extern void import_verdicts(PGconn *server, char *const *paths, int count, const char *encoding);

#endif
