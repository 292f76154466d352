/* Turns core's error values into reports. */
#include "postgres.h"

#include "mb/pg_wchar.h"

#include "pg/errors.h"

/* Before PostgreSQL 16, input functions have no soft errors. */
#if PG_VERSION_NUM < 160000
#define errsave(context, ...) ereport(ERROR, __VA_ARGS__)
#endif

static const int sqlstates[] = {
	[MC_INVALID] = ERRCODE_INVALID_TEXT_REPRESENTATION,
	[MC_OUT_OF_RANGE] = ERRCODE_NUMERIC_VALUE_OUT_OF_RANGE,
	[MC_TOO_LARGE] = ERRCODE_PROGRAM_LIMIT_EXCEEDED,
	[MC_NEWER_FORMAT] = ERRCODE_INVALID_BINARY_REPRESENTATION,
	[MC_OUT_OF_MEMORY] = ERRCODE_OUT_OF_MEMORY,
};

/* Report an error; softly, if the context asks for that. */
void
metacan_save_error(Node *context, const char *subject, const McError *error)
{
	errsave(context, (errcode(sqlstates[error->kind]),
					  subject != NULL && error->kind != MC_OUT_OF_MEMORY
						  ? errmsg("invalid %s: %s", subject, error->message)
						  : errmsg("%s", error->message),
					  error->hint[0] != '\0' ? errhint("%s", error->hint) : 0));
}

/* Report an error, and do not return. */
void
metacan_raise(const char *subject, const McError *error)
{
	metacan_save_error(NULL, subject, error);
	pg_unreachable();
}

/* Core takes only UTF-8, which a SQL_ASCII database does not promise. */
bool
metacan_check_utf8(const char *text, size_t length, McError *error)
{
	return GetDatabaseEncoding() == PG_UTF8 || pg_verify_mbstr(PG_UTF8, text, (int) length, true) ||
		   MC_FAIL(error, MC_INVALID, "the text is not UTF-8");
}

/* The same, for a caller that may raise an error. */
void
metacan_require_utf8(const char *text, size_t length)
{
	if (GetDatabaseEncoding() != PG_UTF8)
		pg_verify_mbstr(PG_UTF8, text, (int) length, false);
}
