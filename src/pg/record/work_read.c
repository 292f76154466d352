/* Reads work records for ingest(), with the reader that metacan-load uses. */
#include "postgres.h"

#include "access/htup_details.h"
#include "miscadmin.h"
#include "utils/builtins.h"
#include "utils/memutils.h"
#include "utils/typcache.h"

#include "core/prediction/contradictions.h"
#include "core/prediction/verify.h"
#include "core/record/envelope.h"
#include "core/record/unknown_keys.h"
#include "core/record/warning.h"
#include "core/record/work_reader.h"
#include "pg/errors.h"
#include "pg/record/jsonb_node.h"
#include "pg/record/work.h"
#include "pg/results.h"
#include "pg/types/policies.h"
#include "pg/types/prediction.h"

PG_FUNCTION_INFO_V1(metacan_read_works);
PG_FUNCTION_INFO_V1(metacan_envelopes);
PG_FUNCTION_INFO_V1(metacan_normal_work_id);

typedef struct Reading
{
	FunctionCallInfo fcinfo;
	TupleDesc work_type;
	int element; /* from 1; 0 for a lone record */
	int records; /* met so far */
	McWorkReader *reader;
	McWork work;
	McBuffer fields; /* of the work, as metacan-load would copy it */

	/* What the caller is told at the end. */
	unsigned warnings;
	McUnknownKeys unknown_keys;
	McUnknownKeys prediction_keys;
	McContradictions contradictions;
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

static void
report_findings(Reading *reading)
{
	for (int id = 0; id < MC_WARNINGS; id++)
		if ((reading->warnings & MC_WARNING_BIT(id)) != 0)
			ereport(WARNING,
					(errmsg("%s", mc_warnings[id].message), errhint("%s", mc_warnings[id].hint)));
	if (reading->contradictions.count > 0)
		ereport(WARNING, (errmsg("%s", mc_describe_contradictions(&reading->contradictions)),
						  errhint(MC_CONTRADICTIONS_HINT)));
	if (reading->prediction_keys.count > 0)
		ereport(WARNING, (errmsg(MC_PREDICTION_KEYS "%s", reading->prediction_keys.text),
						  errhint(MC_PREDICTION_KEYS_HINT)));
	if (reading->unknown_keys.count > 0)
		ereport(NOTICE, (errmsg("unknown keys were kept: %s", reading->unknown_keys.text)));
}

static void
put_record(Reading *reading, JsonbValue *value)
{
	McWorkReader *reader = reading->reader;
	McWork *work = &reading->work;
	NullableDatum columns[4];
	McNode *record;
	StringInfoData fields;
	WorkRow row;
	McError error;

	work->id[0] = '\0';
	mc_arena_reset(&reader->arena);
	record = metacan_node_from_jsonb(&reader->arena, value, &error);
	if (record == NULL || !mc_read_work(reader, record, work, &error))
		metacan_raise(psprintf("record%s%s", work->id[0] != '\0' ? " " : "", work->id), &error);
	reading->warnings |= work->warnings;
	mc_note_unknown_keys(&reading->unknown_keys, reader->unknown_keys.data,
						 reader->unknown_keys.length);
	mc_note_unknown_keys(&reading->prediction_keys, reader->prediction_keys.data,
						 reader->prediction_keys.length);
	if (work->prediction != NULL)
		mc_note_contradiction(
			&reading->contradictions, work->id,
			mc_contradicted_key(work->prediction,
								metacan_policy_for(reading->fcinfo, work->prediction)));

	reading->fields.length = 0;
	mc_work_copy(work, &reading->fields);
	mc_copy_jsonb(work->prediction_keys, &reading->fields);
	if (reading->fields.broken)
		ereport(ERROR, (errcode(ERRCODE_OUT_OF_MEMORY), errmsg("out of memory")));
	fields = (StringInfoData){reading->fields.data, (int) reading->fields.length};
	metacan_receive_work(&fields, &row);

	columns[0] = metacan_value(
		HeapTupleGetDatum(heap_form_tuple(reading->work_type, row.values, row.nulls)));
	columns[1] = work->prediction != NULL
					 ? metacan_value(metacan_prediction_datum(work->prediction))
					 : metacan_value_if(false, 0);
	columns[2] = metacan_receive_leaf(&fields, MC_LEAF_OBJECT);
	columns[3] = metacan_value(BoolGetDatum(work->is_supplement));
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
results_of(Reading *reading, const JsonbValue *node)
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
		CHECK_FOR_INTERRUPTS();
		mc_envelope_note_key(&signs, key.val.string.val, key.val.string.len,
							 metacan_jsonb_kind(&value));
	}
	if (!mc_is_envelope(signs))
		return NULL;
	if (signs.has_more)
		reading->warnings |= MC_WARNING_BIT(MC_WARN_BESIDE_RESULTS);
	return member_of(node, MC_RESULTS_KEY)->val.binary.data;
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
	JsonbContainer *results = results_of(reading, node);

	if (results == NULL)
		put_record(reading, node);
	else
		visit_elements(reading, results, put_record);
}

static void
put_envelope(Reading *reading, JsonbValue *node)
{
	JsonbContainer *results = results_of(reading, node);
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

/* A row (work, prediction, unknown_keys) for each record.  The second argument only gives a type.
 */
Datum
metacan_read_works(PG_FUNCTION_ARGS)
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
	reading.reader = palloc0(sizeof(McWorkReader));

	/* The reader's memory is not the server's, so an error would not free it. */
	PG_TRY();
	{
		error_context_stack = &context;
		visit_input(&reading, records, put_records);
		error_context_stack = context.previous;
	}
	PG_FINALLY();
	{
		mc_work_reader_free(reading.reader);
		mc_buffer_free(&reading.fields);
	}
	PG_END_TRY();
	report_findings(&reading);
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
