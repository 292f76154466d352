/* Results that may be NULL, composite or a set. */
#include "postgres.h"

#include "utils/builtins.h"
#include "utils/tuplestore.h"

#include "pg/results.h"

#define MAX_COLUMNS 16

/* A text column, which is NULL for a NULL string. */
NullableDatum
metacan_text_or_null(const char *string)
{
	return metacan_value_if(string != NULL, string != NULL ? CStringGetTextDatum(string) : 0);
}

/* Return a string as text, and a NULL string as NULL. */
Datum
metacan_return_text(FunctionCallInfo fcinfo, const char *string)
{
	if (string == NULL)
		PG_RETURN_NULL();
	return CStringGetTextDatum(string);
}

/* The composite type that a function returns, kept in fn_extra. */
TupleDesc
metacan_result_type(FunctionCallInfo fcinfo, int columns)
{
	if (fcinfo->flinfo->fn_extra == NULL)
	{
		MemoryContext caller = MemoryContextSwitchTo(fcinfo->flinfo->fn_mcxt);
		TupleDesc type;

		if (get_call_result_type(fcinfo, NULL, &type) != TYPEFUNC_COMPOSITE ||
			type->natts != columns)
			elog(ERROR, "the metacan library does not match the installed extension");
		fcinfo->flinfo->fn_extra = BlessTupleDesc(type);
		MemoryContextSwitchTo(caller);
	}
	return fcinfo->flinfo->fn_extra;
}

/*
 * Begin a set of rows.  The caller's descriptor is used, since building one from the OUT
 * parameters would leak into the query's memory on every call.
 */
void
metacan_begin_rows(FunctionCallInfo fcinfo)
{
	InitMaterializedSRF(fcinfo, MAT_SRF_USE_EXPECTED_DESC);
}

/* Add a row to that set. */
void
metacan_put_row(FunctionCallInfo fcinfo, const NullableDatum *columns)
{
	ReturnSetInfo *result = (ReturnSetInfo *) fcinfo->resultinfo;
	Datum values[MAX_COLUMNS];
	bool nulls[MAX_COLUMNS];

	Assert(result->setDesc->natts <= MAX_COLUMNS);
	for (int i = 0; i < result->setDesc->natts; i++)
	{
		values[i] = columns[i].value;
		nulls[i] = columns[i].isnull;
	}
	tuplestore_putvalues(result->setResult, result->setDesc, values, nulls);
}
