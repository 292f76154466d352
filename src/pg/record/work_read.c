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
#include "core/record/envelope.h"
#include "pg/errors.h"
#include "pg/record/work.h"
#include "pg/results.h"
#include "pg/types/prediction.h"

PG_FUNCTION_INFO_V1(metacan_read_records);
PG_FUNCTION_INFO_V1(metacan_envelopes);
PG_FUNCTION_INFO_V1(metacan_normal_work_id);

typedef struct Reading
{
	FunctionCallInfo fcinfo;
	TupleDesc work_type;
	FmgrInfo receive[MC_WORK_COLUMNS];
	int element; /* from 1; 0 for a lone record */
	int records; /* met so far */
	McWork work;
} Reading;

typedef void (*Visit)(Reading *reading, JsonbValue *node);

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

static bool
is_array(const JsonbValue *node)
{
	return node->type == jbvBinary && JsonContainerIsArray(node->val.binary.data);
}

static JsonbValue *
member_of(const JsonbValue *object, const char *key)
{
	return getKeyJsonValueFromContainer(object->val.binary.data, key, (int) strlen(key), NULL);
}

/* The records of an envelope; NULL if the value is no envelope. */
static JsonbContainer *
results_of(const JsonbValue *node)
{
	McEnvelopeSigns signs = {0};
	JsonbIterator *iterator;
	JsonbValue key;
	JsonbValue value;

	if (node->type != jbvBinary || is_array(node) || member_of(node, MC_RESULTS_KEY) == NULL)
		return NULL;
	iterator = JsonbIteratorInit(node->val.binary.data);
	JsonbIteratorNext(&iterator, &key, true);
	while (JsonbIteratorNext(&iterator, &key, true) == WJB_KEY)
	{
		JsonbIteratorNext(&iterator, &value, true);
		mc_envelope_note_key(&signs, key.val.string.val, key.val.string.len, is_array(&value));
	}
	return mc_is_envelope(signs) ? member_of(node, MC_RESULTS_KEY)->val.binary.data : NULL;
}

/* Visit each element of an array, and free what the visit allocates. */
static void
visit_elements(Reading *reading, JsonbContainer *array, Visit visit)
{
	MemoryContext scratch =
		AllocSetContextCreate(CurrentMemoryContext, "metacan record", ALLOCSET_DEFAULT_SIZES);
	MemoryContext caller = MemoryContextSwitchTo(scratch);

	for (uint32 i = 0; i < JsonContainerSize(array); i++)
	{
		CHECK_FOR_INTERRUPTS();
		reading->element = (int) i + 1;
		visit(reading, getIthJsonbValueFromContainer(array, i));
		MemoryContextReset(scratch);
	}
	MemoryContextSwitchTo(caller);
	MemoryContextDelete(scratch);
}

/* Visit each record or envelope that the argument holds. */
static void
visit_input(Reading *reading, Jsonb *input, Visit visit)
{
	JsonbValue root;

	if (!JsonbExtractScalar(&input->root, &root))
		JsonbToJsonbValue(input, &root);
	if (is_array(&root))
		visit_elements(reading, &input->root, visit);
	else
		visit(reading, &root);
}

static void
put_records(Reading *reading, JsonbValue *node)
{
	JsonbContainer *results = results_of(node);

	if (results == NULL)
		put_record(reading, node);
	else
		visit_elements(reading, results, put_record);
}

static void
put_envelope(Reading *reading, JsonbValue *node)
{
	JsonbContainer *results = results_of(node);
	int count = results != NULL ? (int) JsonContainerSize(results) : 1;

	if (results != NULL)
	{
		JsonbValue *meta = member_of(node, MC_META_KEY);
		JsonbValue empty = {.type = jbvObject};
		NullableDatum columns[3];

		if (meta == NULL || meta->type != jbvBinary || is_array(meta))
			meta = &empty;
		columns[0] = metacan_value(JsonbPGetDatum(JsonbValueToJsonb(meta)));
		columns[1] = metacan_value(Int32GetDatum(reading->records + 1));
		columns[2] = metacan_value(Int32GetDatum(count));
		metacan_put_row(reading->fcinfo, columns);
	}
	reading->records += count;
}

/* A row (meta, first record, records) for each envelope, in the order of read_records(). */
Datum
metacan_envelopes(PG_FUNCTION_ARGS)
{
	Reading reading = {.fcinfo = fcinfo};

	metacan_begin_rows(fcinfo);
	visit_input(&reading, PG_GETARG_JSONB_P(0), put_envelope);
	return (Datum) 0;
}

/* A row (work, prediction) for each record.  The second argument only gives the work's type. */
Datum
metacan_read_records(PG_FUNCTION_ARGS)
{
	Jsonb *records;
	Reading reading = {.fcinfo = fcinfo};
	ErrorContextCallback context = {error_context_stack, name_the_record, &reading};
	TupleDesc result_type;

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
	visit_input(&reading, records, put_records);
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
