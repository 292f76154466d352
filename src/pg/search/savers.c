/*
 * Who saved a cohort, and with which statement.
 *
 * A role_reference is a role's OID in the table, and its name in a dump or on a replica.  So it
 * follows a role that is renamed, and never passes to a later role of the same name.  regrole does
 * that too, but a dump of it does not restore where the role is missing, and it dumps a dropped
 * role as a number, which may be another role's on another server.  Here both become a reference to
 * nobody, which is written as an empty name.
 */
#include "postgres.h"

#include "libpq/pqformat.h"
#include "miscadmin.h"
#include "parser/scansup.h"
#include "tcop/pquery.h"
#include "utils/acl.h"
#include "utils/builtins.h"

PG_FUNCTION_INFO_V1(metacan_role_reference_in);
PG_FUNCTION_INFO_V1(metacan_role_reference_out);
PG_FUNCTION_INFO_V1(metacan_role_reference_recv);
PG_FUNCTION_INFO_V1(metacan_role_reference_send);
PG_FUNCTION_INFO_V1(metacan_current_statement);

static Oid
role_named(const char *name)
{
	return strlen(name) < NAMEDATALEN ? get_role_oid(name, true) : InvalidOid;
}

static char *
name_of_role(Oid role)
{
	char *name = GetUserNameFromId(role, true);

	return name != NULL ? name : pstrdup("");
}

Datum
metacan_role_reference_in(PG_FUNCTION_ARGS)
{
	PG_RETURN_OID(role_named(PG_GETARG_CSTRING(0)));
}

Datum
metacan_role_reference_out(PG_FUNCTION_ARGS)
{
	PG_RETURN_CSTRING(name_of_role(PG_GETARG_OID(0)));
}

Datum
metacan_role_reference_recv(PG_FUNCTION_ARGS)
{
	StringInfo message = (StringInfo) PG_GETARG_POINTER(0);
	int length;

	PG_RETURN_OID(role_named(pq_getmsgtext(message, message->len - message->cursor, &length)));
}

Datum
metacan_role_reference_send(PG_FUNCTION_ARGS)
{
	const char *name = name_of_role(PG_GETARG_OID(0));
	StringInfoData message;

	pq_begintypsend(&message);
	pq_sendtext(&message, name, (int) strlen(name));
	PG_RETURN_BYTEA_P(pq_endtypsend(&message));
}

/* Like current_query(), but without the other statements that came in the same message. */
Datum
metacan_current_statement(PG_FUNCTION_ARGS)
{
	const PlannedStmt *statement = ActivePortal != NULL ? PortalGetPrimaryStmt(ActivePortal) : NULL;
	const char *start;
	size_t length;

	if (statement == NULL || ActivePortal->sourceText == NULL)
		PG_RETURN_NULL();

	start = ActivePortal->sourceText;
	length = strlen(start);
	if (statement->stmt_location >= 0 && (size_t) statement->stmt_location <= length)
	{
		start += statement->stmt_location;
		length -= statement->stmt_location;
		if (statement->stmt_len > 0)
			length = Min(length, (size_t) statement->stmt_len);
	}
	for (; length > 0 && scanner_isspace(start[0]); length--)
		start++;
	while (length > 0 && scanner_isspace(start[length - 1]))
		length--;
	PG_RETURN_TEXT_P(cstring_to_text_with_len(start, (int) length));
}
