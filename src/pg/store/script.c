/* Runs a script one statement at a time, so that an error quotes only its own statement. */
#include "postgres.h"

#include "executor/spi.h"
#include "tcop/tcopprot.h"
#include "utils/builtins.h"

PG_FUNCTION_INFO_V1(metacan_run_script);

static void
name_the_script(void *name)
{
	errcontext("script %s", (const char *) name);
}

/* Run a named script, with the caller's rights. */
Datum
metacan_run_script(PG_FUNCTION_ARGS)
{
	char *name = text_to_cstring(PG_GETARG_TEXT_PP(0));
	char *script = text_to_cstring(PG_GETARG_TEXT_PP(1));
	ErrorContextCallback context = {error_context_stack, name_the_script, name};
	List *statements;
	ListCell *cell;

	error_context_stack = &context;
	statements = pg_parse_query(script);
	SPI_connect();
	foreach (cell, statements)
	{
		const RawStmt *statement = lfirst_node(RawStmt, cell);
		const char *start = script + statement->stmt_location;

		/* A length of 0 means the rest of the script. */
		if (SPI_execute(statement->stmt_len > 0 ? pnstrdup(start, statement->stmt_len) : start,
						false, 0) < 0)
			ereport(ERROR, (errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
							errmsg("a script cannot hold this kind of statement")));
	}
	SPI_finish();
	error_context_stack = context.previous;
	PG_RETURN_VOID();
}
