/*
 * Which changed rows a trigger notes.  A transaction that changes much of the store calls for a
 * full refresh, and a note on each of its rows would only slow it down.
 */
#include "postgres.h"

#include "access/htup_details.h"
#include "access/xact.h"
#include "catalog/pg_class.h"
#include "executor/spi.h"
#include "utils/syscache.h"

PG_FUNCTION_INFO_V1(metacan_count_change);
PG_FUNCTION_INFO_V1(metacan_changed_much);
PG_FUNCTION_INFO_V1(metacan_can_commit);

/* Noting this many rows takes a few milliseconds, so even an empty store can afford it. */
#define LEAST_NOTES 1000

static FullTransactionId counted_transaction;
static int64 notes_left; /* to it; negative once a row has gone without */

/*
 * The condition of the trigger: true while the transaction may note more rows.  It is also true for
 * the first row of each statement, whose trigger runs after the last, and asks changed_much().  So
 * a statement that leaves rows out always says so itself, whatever else is rolled back.
 */
Datum
metacan_count_change(PG_FUNCTION_ARGS)
{
	bool is_first = fcinfo->flinfo->fn_extra == NULL;

	if (is_first && !FullTransactionIdEquals(counted_transaction, GetTopFullTransactionIdIfAny()))
	{
		HeapTuple works = SearchSysCache1(RELOID, PG_GETARG_DATUM(0));

		counted_transaction = GetTopFullTransactionIdIfAny();
		notes_left = LEAST_NOTES;
		if (HeapTupleIsValid(works))
		{
			double rows = ((Form_pg_class) GETSTRUCT(works))->reltuples * PG_GETARG_FLOAT8(1);

			notes_left += rows > 0 ? (int64) Min(rows, PG_INT32_MAX) : 0;
			ReleaseSysCache(works);
		}
	}
	fcinfo->flinfo->fn_extra = &notes_left;
	PG_RETURN_BOOL(--notes_left >= 0 || is_first);
}

Datum
metacan_changed_much(PG_FUNCTION_ARGS)
{
	PG_RETURN_BOOL(notes_left < 0);
}

/* Whether the calling procedure may COMMIT.  It could not catch the error of trying. */
Datum
metacan_can_commit(PG_FUNCTION_ARGS)
{
	PG_RETURN_BOOL(SPI_inside_nonatomic_context());
}
