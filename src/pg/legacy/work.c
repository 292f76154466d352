/*
 * work_json() of store version 1.  It is still called between the installation of this library and
 * setup(), and passes a row of that version: an integer mask, and none of the later leaves.
 */
#include "postgres.h"

#include "executor/executor.h"

#include "pg/record/work.h"

PG_FUNCTION_INFO_V1(metacan_work_to_jsonb);

#define VERSION_1_COLUMNS 33

/* A value of type metacan_internal.work as a record. */
Datum
metacan_work_to_jsonb(PG_FUNCTION_ARGS)
{
	HeapTupleHeader work = PG_GETARG_HEAPTUPLEHEADER(0);
	WorkRow row;

	for (int i = 0; i < MC_WORK_COLUMNS; i++)
	{
		row.nulls[i] = true;
		if (i < VERSION_1_COLUMNS)
			row.values[i] = GetAttributeByNum(work, (AttrNumber) (i + 1), &row.nulls[i]);
	}
	row.values[MC_COLUMN_SUPPLIED] = Int64GetDatum(DatumGetInt32(row.values[MC_COLUMN_SUPPLIED]));
	return metacan_return_record(fcinfo, &row);
}
