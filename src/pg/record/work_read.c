/*
 * Reads work records for ingest().  Each goes as text through the reader that metacan-load
 * uses, and comes back in the same binary form, so the two cannot drift apart.
 */
#include "postgres.h"

#include "access/htup_details.h"
#include "libpq/pqformat.h"
#include "miscadmin.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"
#include "utils/memutils.h"
#include "utils/typcache.h"

#include "core/prediction/json.h"
#include "pg/errors.h"
#include "pg/record/work.h"
#include "pg/results.h"
#include "pg/types/prediction.h"

PG_FUNCTION_INFO_V1(metacan_read_records);
PG_FUNCTION_INFO_V1(metacan_normal_work_id);

typedef struct Reading
{
	FunctionCallInfo fcinfo;
	TupleDesc work_type;
	FmgrInfo receive[MC_WORK_COLUMNS];
	int element; /* from 1; 0 for a lone record */
	McWork work;
} Reading;

static void
name_the_record(void *argument)
{
	const Reading *reading = argument;

	if (reading->element > 0 && reading->work.id[0] != '\0')
		errcontext("element %d, work %s", reading->element, reading->work.id);
	else if (reading->element > 0)
		errcontext("element %d", reading->element);
	else if (reading->work.id[0] != '\0')
		errcontext("work %s", reading->work.id);
}

/* Have core read a record, and move the row from its memory to ours. */
static void
read_row(Reading *reading, const char *json, StringInfo fields)
{
	McBuffer row = {0};
	McError error;
	bool good = mc_work_from_json(json, strlen(json), &reading->work, &row, &error);

	*fields = (StringInfoData){.len = (int) row.length, .maxlen = (int) row.length + 1};
	if (good)
		fields->data = palloc_extended(row.length + 1, MCXT_ALLOC_NO_OOM);
	if (fields->data != NULL)
		memcpy(fields->data, row.data, row.length);
	mc_buffer_free(&row);

	if (good && fields->data == NULL)
		good = MC_FAIL_MEMORY(&error);
	if (!good)
		metacan_raise(
			psprintf("record%s%s", reading->work.id[0] != '\0' ? " " : "", reading->work.id),
			&error);
}

static Datum
receive_work(Reading *reading, StringInfo fields)
{
	WorkRow row;
	StringInfoData field;

	initStringInfo(&field);
	for (int i = 0; i < MC_WORK_COLUMNS; i++)
	{
		int length = (int) pq_getmsgint(fields, 4);

		row.nulls[i] = length < 0;
		row.values[i] = (Datum) 0;
		if (row.nulls[i])
			continue;
		resetStringInfo(&field);
		appendBinaryStringInfo(&field, pq_getmsgbytes(fields, length), length);

		/* textrecv and jsonb_recv would convert from the client's encoding. */
		if (TupleDescAttr(reading->work_type, i)->atttypid == TEXTOID)
			row.values[i] = CStringGetTextDatum(field.data);
		else if (TupleDescAttr(reading->work_type, i)->atttypid == JSONBOID)
			row.values[i] = DirectFunctionCall1(jsonb_in, CStringGetDatum(field.data + 1));
		else
			row.values[i] = ReceiveFunctionCall(&reading->receive[i], &field, InvalidOid, -1);
	}
	return HeapTupleGetDatum(heap_form_tuple(reading->work_type, row.values, row.nulls));
}

static void
put_record(Reading *reading, JsonbValue *record)
{
	Jsonb *jsonb;
	const char *json;
	StringInfoData fields;
	NullableDatum columns[2];
	McError error;

	reading->work.id[0] = '\0';
	if (record->type == jbvBinary && !mc_check_record_size(record->val.binary.len, &error))
		metacan_raise("record", &error);
	jsonb = JsonbValueToJsonb(record);
	json = JsonbToCString(NULL, &jsonb->root, (int) VARSIZE(jsonb));
	metacan_require_utf8(json, strlen(json));
	read_row(reading, json, &fields);

	columns[0] = metacan_value(receive_work(reading, &fields));
	columns[1] = metacan_value_if(false, 0);
	if (reading->work.has_prediction)
		columns[1] = metacan_value(metacan_prediction_datum(&reading->work.prediction.value));
	metacan_put_row(reading->fcinfo, columns);
}

static void
put_elements(Reading *reading, JsonbContainer *array)
{
	MemoryContext scratch =
		AllocSetContextCreate(CurrentMemoryContext, "metacan record", ALLOCSET_DEFAULT_SIZES);
	MemoryContext caller = MemoryContextSwitchTo(scratch);

	for (uint32 i = 0; i < JsonContainerSize(array); i++)
	{
		CHECK_FOR_INTERRUPTS();
		reading->element++;
		put_record(reading, getIthJsonbValueFromContainer(array, i));
		MemoryContextReset(scratch);
	}
	MemoryContextSwitchTo(caller);
	MemoryContextDelete(scratch);
}

/* A row (work, prediction) for each record.  The second argument only gives the work's type. */
Datum
metacan_read_records(PG_FUNCTION_ARGS)
{
	Jsonb *records;
	Reading reading = {.fcinfo = fcinfo};
	ErrorContextCallback context = {error_context_stack, name_the_record, &reading};
	TupleDesc result_type;
	JsonbValue root;

	metacan_begin_rows(fcinfo);
	if (PG_ARGISNULL(0))
		return (Datum) 0;
	records = PG_GETARG_JSONB_P(0);
	result_type = ((ReturnSetInfo *) fcinfo->resultinfo)->setDesc;
	reading.work_type = lookup_rowtype_tupdesc_copy(TupleDescAttr(result_type, 0)->atttypid, -1);
	metacan_check_work_type(reading.work_type);
	for (int i = 0; i < MC_WORK_COLUMNS; i++)
	{
		Oid receive;
		Oid parameter;

		getTypeBinaryInputInfo(TupleDescAttr(reading.work_type, i)->atttypid, &receive, &parameter);
		fmgr_info(receive, &reading.receive[i]);
	}

	error_context_stack = &context;
	JsonbToJsonbValue(records, &root);
	if (JB_ROOT_IS_ARRAY(records) && !JB_ROOT_IS_SCALAR(records))
		put_elements(&reading, &records->root);
	else
		put_record(&reading, &root);
	error_context_stack = context.previous;
	return (Datum) 0;
}

/* An id as the store has it; NULL if the text is no work id. */
Datum
metacan_normal_work_id(PG_FUNCTION_ARGS)
{
	const text *given = PG_GETARG_TEXT_PP(0);
	char id[MC_WORK_ID_SIZE];

	return metacan_return_text(
		fcinfo, mc_normal_work_id(VARDATA_ANY(given), VARSIZE_ANY_EXHDR(given), id) ? id : NULL);
}
