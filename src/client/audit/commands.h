/* The commands of metacan-audit.  Each ends the program if it fails. */
#ifndef AUDIT_COMMANDS_H
#define AUDIT_COMMANDS_H

#include <libpq-fe.h>
#include <stdbool.h>

typedef struct FormRequest
{
	const char *audit;
	const char *coder; /* NULL for an adjudicator who goes by the name of the role */
	bool is_adjudication;
	const char *language;
	const char *output; /* a path, "-" for standard output, or NULL for a name of our choosing */
} FormRequest;

extern void write_form(PGconn *server, const FormRequest *request);
extern void import_verdicts(PGconn *server, char *const *paths, int count);

#endif
