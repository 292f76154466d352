/*
 * encode_facts(): turns the rows of a query into chunks.
 *
 * It runs the query itself and receives the rows as they come.  That way the query can use parallel
 * workers, which neither a cursor nor an INSERT can, while one process gives out the codes.
 */
#include "postgres.h"

#include "catalog/pg_type.h"
#include "executor/spi.h"
#include "miscadmin.h"
#include "utils/builtins.h"
#include "utils/memutils.h"

#include "core/facts/batch.h"
#include "core/record/name_list.h"
#include "pg/facts/build.h"
#include "pg/facts/dictionary.h"
#include "pg/facts/labels.h"
#include "pg/facts/writer.h"
#include "pg/results.h"

PG_FUNCTION_INFO_V1(metacan_encode_facts);

/* A stripe ends early once a list has this many rows, so that long lists stay within the limit. */
#define FULL_LIST (MC_MAX_STRIPE_ROWS / 16)

typedef struct Encoder
{
	DestReceiver receiver; /* must come first */
	FunctionCallInfo fcinfo;
	MemoryContext row_context;
	uint32 stripe_works;
	AttrNumber sources[FACT_STORED_COLUMNS]; /* in the query; 0 for a column that is derived */
	AttrNumber labels_source;
	FactDictionary *dictionaries[FACT_STORED_COLUMNS]; /* NULL for a column that has none */
	FactLayout *layout;								   /* with the stripes that are written */
	uint32 next_number;
	uint64 rows[FACT_GRAINS];

	/* The stripe in hand. */
	uint32 works;
	FactCodes codes[FACT_STORED_COLUMNS];
	FactLabels *labels;
	char (*ids)[MC_MAX_ID_BYTES];
	int longest_id;
} Encoder;

static void
put_ids(Encoder *encoder, int stripe)
{
	size_t width = encoder->longest_id;
	bytea *data = fact_new_chunk(&(McChunk){.count = encoder->works, .bits = 8 * (int) width});

	for (uint32 work = 0; work < encoder->works; work++)
		memcpy(VARDATA(data) + MC_CHUNK_HEADER + work * width, encoder->ids[work], width);
	fact_put_chunk(encoder->fcinfo, fact_column(FACT_WORK_ID)->name, stripe, data);
}

/* Where FactLabels has a column's code, or -1 if it has none. */
static int
place_in_labels(int column)
{
	if (column == FACT_IS_UNCOVERED)
		return offsetof(FactLabels, is_uncovered);
	if (column == FACT_TOP_HEAD)
		return offsetof(FactLabels, top_head);
	if (column >= FACT_FIRST_OUTCOME && column < FACT_CATEGORY)
		return (int) offsetof(FactLabels, outcomes) + column - FACT_FIRST_OUTCOME;
	if (column >= FACT_FIRST_HEAD && column < FACT_FIRST_OUTCOME)
		return (int) offsetof(FactLabels, heads) + column - FACT_FIRST_HEAD;
	return -1;
}

static void
put_category_copy(Encoder *encoder, int column, int stripe, const uint32 *codes)
{
	const FactCodes *owners = &encoder->codes[FACT_CATEGORY_WORK];
	uint32 *copy = palloc(owners->count * sizeof(uint32));

	for (uint32 row = 0; row < owners->count; row++)
		copy[row] = codes[owners->items[row]];
	fact_put_codes(encoder->fcinfo, fact_chunk_name(column, GRAIN_CATEGORY), stripe, copy,
				   owners->count);
	pfree(copy);
}

static void
put_column(Encoder *encoder, int column, int stripe)
{
	FactCodes codes = encoder->codes[column];
	uint32 *labels = palloc(encoder->works * sizeof(uint32));
	int place = place_in_labels(column);

	if (place >= 0)
	{
		for (uint32 work = 0; work < encoder->works; work++)
			labels[work] = ((const uint8 *) &encoder->labels[work])[place];
		codes = (FactCodes){.items = labels, .count = encoder->works};
	}
	fact_put_codes(encoder->fcinfo, fact_column(column)->name, stripe, codes.items, codes.count);
	if (fact_is_copied(column, GRAIN_CATEGORY))
		put_category_copy(encoder, column, stripe, codes.items);
	pfree(labels);
}

/* Keep only the first row of a name that one work repeats. */
static void
remove_repeated_names(Encoder *encoder, int column)
{
	int count_column = FACT_COUNT_COLUMN(fact_column(column)->grain);
	uint32 *lengths = encoder->codes[count_column].items;
	uint32 *longest = &encoder->layout->highest[count_column];
	FactCodes *names = &encoder->codes[column];
	const uint32 *name = names->items;
	int highest = list_length(fact_dictionary_values(encoder->dictionaries[column]));
	uint32 *kept_until =
		palloc0((highest + 1) * sizeof(uint32)); /* one past each name's last row */

	names->count = 0;
	for (uint32 work = 0; work < encoder->works; work++)
	{
		uint32 first_row = names->count;

		for (const uint32 *end = name + lengths[work]; name < end; name++)
			if (kept_until[*name] <= first_row)
			{
				names->items[names->count++] = *name;
				kept_until[*name] = names->count;
			}
		lengths[work] = names->count - first_row;
		*longest = Max(*longest, lengths[work]);
	}
	pfree(kept_until);
}

static void
put_stripe(Encoder *encoder)
{
	static const int listed[FACT_GRAINS] = {FACT_YEAR, FACT_CATEGORY, FACT_INSTITUTION,
											FACT_FUNDER};
	FactLayout *layout = encoder->layout;
	FactStripe written = {.number = encoder->next_number++, .is_new = true};
	int stripe = (int) written.number;

	for (int column = 0; column < FACT_STORED_COLUMNS; column++)
		if (encoder->dictionaries[column] != NULL)
			fact_dictionary_settle(encoder->dictionaries[column]);
	remove_repeated_names(encoder, FACT_INSTITUTION);
	remove_repeated_names(encoder, FACT_FUNDER);

	for (int grain = 0; grain < FACT_GRAINS; grain++)
	{
		uint32 rows = encoder->codes[listed[grain]].count;

		encoder->rows[grain] += rows;
		if (rows > MC_MAX_STRIPE_ROWS || encoder->rows[grain] > PG_INT32_MAX)
			ereport(ERROR, (errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
							errmsg("the %s facts have too many rows", fact_grain_names[grain]),
							errdetail("The limits are %d rows in all, and %d for one work.",
									  PG_INT32_MAX, MC_MAX_STRIPE_ROWS - FULL_LIST)));
		written.rows[grain] = rows;
	}
	layout->stripes = repalloc(layout->stripes, (layout->count + 1) * sizeof(FactStripe));
	layout->stripes[layout->count++] = written;

	put_ids(encoder, stripe);
	for (int column = FACT_WORK_ID + 1; column < FACT_IS_REMOVED; column++)
		put_column(encoder, column, stripe);
	for (int column = 0; column < FACT_STORED_COLUMNS; column++)
		encoder->codes[column].count = 0;
	encoder->works = 0;
	encoder->longest_id = 1;
}

/* Write the pages that have new values. */
static void
put_dictionary(Encoder *encoder, int column)
{
	const List *values = fact_dictionary_values(encoder->dictionaries[column]);
	int stored = (int) encoder->layout->highest[column];
	StringInfoData page;

	if (list_length(values) <= stored)
		return;
	encoder->layout->highest[column] = list_length(values);
	initStringInfo(&page);
	for (int first = stored - stored % MC_PAGE_VALUES; first < list_length(values);
		 first += MC_PAGE_VALUES)
	{
		resetStringInfo(&page);
		for (int i = first; i < Min(first + MC_PAGE_VALUES, list_length(values)); i++)
		{
			const FactValue *value = list_nth(values, i);

			if (fact_column(column)->type == INT4OID)
				appendStringInfo(&page, "%d", *(const int32 *) value->bytes);
			else
				appendBinaryStringInfo(&page, value->bytes, value->length);
			appendStringInfoChar(&page, '\0');
		}
		fact_put_text(encoder->fcinfo, fact_dictionary_name(column), first / MC_PAGE_VALUES, &page);
	}
	pfree(page.data);
}

static void
add_value(Encoder *encoder, int column, Datum value)
{
	FactDictionary *dictionary = encoder->dictionaries[column];
	const text *string;
	int32 integer;

	switch (fact_column(column)->type)
	{
		case BOOLOID:
			fact_codes_add(&encoder->codes[column], FACT_BOOLEAN_CODE(DatumGetBool(value)));
			break;
		case FLOAT4OID:
			fact_codes_add(&encoder->codes[column], mc_code_of_score(DatumGetFloat4(value)));
			break;
		case INT4OID:
			integer = DatumGetInt32(value);
			fact_dictionary_encode(dictionary, (const char *) &integer, sizeof(integer));
			break;
		default:
			string = DatumGetTextPP(value);
			fact_dictionary_encode(dictionary, VARDATA_ANY(string), VARSIZE_ANY_EXHDR(string));
	}
}

/* Few works have a category, so it is cheaper to name each row's work than to count rows. */
static void
add_categories(Encoder *encoder, const FactLabels *labels)
{
	for (int head = 0; head < MC_CATEGORIES; head++)
		if (labels->statuses[head] != 0)
		{
			fact_codes_add(&encoder->codes[FACT_CATEGORY], head + 1);
			fact_codes_add(&encoder->codes[FACT_IS_SUBJECT],
						   FACT_BOOLEAN_CODE(head != MC_INSUFFICIENT_PAYLOAD));
			fact_codes_add(&encoder->codes[FACT_STATUS], labels->statuses[head]);
			fact_codes_add(&encoder->codes[FACT_CATEGORY_WORK], encoder->works);
		}
}

/* Add a row for each name in a list, or else a row of NULL. */
static void
add_names(Encoder *encoder, int column, TupleTableSlot *row)
{
	int source = encoder->sources[column] - 1;
	const text *list = row->tts_isnull[source] ? NULL : DatumGetTextPP(row->tts_values[source]);
	size_t size = list != NULL ? VARSIZE_ANY_EXHDR(list) : 0;
	FactCodes *codes = &encoder->codes[column];
	uint32 before = codes->count;

	for (size_t at = 0; at < size; at += MC_NAME_SEPARATOR_LENGTH)
	{
		const char *name = VARDATA_ANY(list) + at;
		int length = (int) mc_first_name_length(name, size - at);

		CHECK_FOR_INTERRUPTS();
		if (length > 0)
			fact_dictionary_encode(encoder->dictionaries[column], name, length);
		at += length;
	}
	if (codes->count == before)
		fact_codes_add(codes, 0);
	fact_codes_add(&encoder->codes[FACT_COUNT_COLUMN(fact_column(column)->grain)],
				   codes->count - before);
}

/* Copy a value that is never NULL, and return its size. */
static int
copy_required(TupleTableSlot *row, AttrNumber source, void *target, int least, int most)
{
	const bytea *value =
		row->tts_isnull[source - 1] ? NULL : DatumGetByteaPP(row->tts_values[source - 1]);
	int size = value != NULL ? (int) VARSIZE_ANY_EXHDR(value) : 0;

	if (value == NULL || size < least || size > most)
		ereport(ERROR,
				(errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				 errmsg("column \"%s\" of the facts must have from %d to %d bytes",
						NameStr(TupleDescAttr(row->tts_tupleDescriptor, source - 1)->attname),
						least, most)));
	memset(target, 0, most);
	memcpy(target, VARDATA_ANY(value), size);
	return size;
}

static bool
receive_work(TupleTableSlot *row, DestReceiver *receiver)
{
	Encoder *encoder = (Encoder *) receiver;
	MemoryContext caller = MemoryContextSwitchTo(encoder->row_context);
	FactLabels *labels = &encoder->labels[encoder->works];
	int id_length;

	slot_getallattrs(row);
	id_length = copy_required(row, encoder->sources[FACT_WORK_ID], encoder->ids[encoder->works], 1,
							  MC_MAX_ID_BYTES);
	encoder->longest_id = Max(encoder->longest_id, id_length);
	copy_required(row, encoder->labels_source, labels, sizeof(FactLabels), sizeof(FactLabels));
	for (int column = FACT_WORK_ID + 1; column < FACT_FIRST_HEAD; column++)
	{
		int source = encoder->sources[column] - 1;

		if (source >= 0 && row->tts_isnull[source])
			fact_codes_add(&encoder->codes[column], 0);
		else if (source >= 0)
			add_value(encoder, column, row->tts_values[source]);
	}
	add_categories(encoder, labels);
	add_names(encoder, FACT_INSTITUTION, row);
	add_names(encoder, FACT_FUNDER, row);

	if (++encoder->works == encoder->stripe_works ||
		Max(encoder->codes[FACT_INSTITUTION].count, encoder->codes[FACT_FUNDER].count) >= FULL_LIST)
		put_stripe(encoder);
	MemoryContextSwitchTo(caller);
	MemoryContextReset(encoder->row_context);
	return true;
}

static AttrNumber
find_source(TupleDesc query, const char *name, Oid type)
{
	int source = SPI_fnumber(query, name);

	if (source <= 0 || SPI_gettypeid(query, source) != type)
		ereport(ERROR, (errcode(ERRCODE_DATATYPE_MISMATCH),
						errmsg("the query of the facts must return \"%s\" of type %s", name,
							   format_type_be(type))));
	return (AttrNumber) source;
}

static void
find_sources(DestReceiver *receiver, int operation, TupleDesc query)
{
	Encoder *encoder = (Encoder *) receiver;

	encoder->labels_source = find_source(query, "labels", BYTEAOID);
	for (int column = 0; column < FACT_STORED_COLUMNS; column++)
		if (column < FACT_FIRST_HEAD ? place_in_labels(column) < 0
									 : column == FACT_INSTITUTION || column == FACT_FUNDER)
			encoder->sources[column] =
				find_source(query, fact_column(column)->name, fact_column(column)->type);
}

static void
do_nothing(DestReceiver *receiver)
{
}

static Encoder *
new_encoder(FunctionCallInfo fcinfo, uint32 stripe_works, FactLayout *layout)
{
	Encoder *encoder = palloc0(sizeof(Encoder));

	encoder->receiver =
		(DestReceiver){receive_work, find_sources, do_nothing, do_nothing, DestTuplestore};
	encoder->fcinfo = fcinfo;
	encoder->row_context =
		AllocSetContextCreate(CurrentMemoryContext, "metacan fact", ALLOCSET_DEFAULT_SIZES);
	encoder->stripe_works = stripe_works;
	encoder->labels = palloc(stripe_works * sizeof(FactLabels));
	encoder->ids = palloc((size_t) stripe_works * MC_MAX_ID_BYTES);
	encoder->layout = layout;
	for (int column = 0; column < FACT_STORED_COLUMNS; column++)
	{
		const char *label;

		fact_codes_init(&encoder->codes[column]);
		if (fact_column(column)->coding == CODING_DICTIONARY)
			encoder->dictionaries[column] = fact_dictionary_create(&encoder->codes[column]);
		for (int code = 1; (label = fact_label_text(column, code)) != NULL; code++)
			fact_dictionary_define(encoder->dictionaries[column], label, (int) strlen(label));
	}
	return encoder;
}

/* Go on from stored facts, whose values keep their codes and whose stripes keep their numbers. */
static void
resume(Encoder *encoder, FactReader *earlier)
{
	for (int i = 0; i < earlier->layout.count; i++)
	{
		encoder->next_number = Max(encoder->next_number, earlier->layout.stripes[i].number + 1);
		for (int grain = 0; grain < FACT_GRAINS; grain++)
			encoder->rows[grain] += earlier->layout.stripes[i].rows[grain];
	}
	for (int column = 0; column < FACT_STORED_COLUMNS; column++)
	{
		FactDictionary *dictionary = encoder->dictionaries[column];

		for (uint32 code = 1; dictionary != NULL && code < earlier->limits[column]; code++)
		{
			Datum value = fact_value(earlier, column, code);
			int32 integer = DatumGetInt32(value);

			if (fact_column(column)->type == INT4OID)
				fact_dictionary_define(dictionary, (const char *) &integer, sizeof(integer));
			else
				fact_dictionary_define(dictionary, VARDATA(DatumGetPointer(value)),
									   (int) VARSIZE(DatumGetPointer(value)) - VARHDRSZ);
			if (list_length(fact_dictionary_values(dictionary)) < code)
				fact_damaged(fact_dictionary_name(column), (int) (code - 1) / MC_PAGE_VALUES,
							 &(McError){.message = "it repeats a value"});
		}
	}
}

/* Add the works of a query to a layout, which is empty unless there are earlier facts. */
void
fact_encode_query(FunctionCallInfo fcinfo, const char *query, ParamListInfo parameters,
				  int stripe_works, FactLayout *layout, FactReader *earlier)
{
	Encoder *encoder;
	int status;

	if (stripe_works < 1 || stripe_works > MC_MAX_STRIPE_WORKS)
		ereport(ERROR, (errcode(ERRCODE_INVALID_PARAMETER_VALUE),
						errmsg("a stripe must have from 1 to %d works", MC_MAX_STRIPE_WORKS)));
	SPI_connect();
	encoder = new_encoder(fcinfo, stripe_works, layout);
	if (earlier != NULL)
		resume(encoder, earlier);
	status = SPI_execute_extended(query, &(SPIExecuteOptions){.params = parameters,
															  .read_only = true,
															  .must_return_tuples = true,
															  .dest = &encoder->receiver});
	if (status < 0)
		elog(ERROR, "could not run the query of the facts: %s", SPI_result_code_string(status));

	if (encoder->works > 0)
		put_stripe(encoder);
	if (encoder->rows[GRAIN_WORK] > 0)
	{
		for (int column = 0; column < FACT_STORED_COLUMNS; column++)
			put_dictionary(encoder, column);
		fact_put_layout(fcinfo, layout);
	}
	SPI_finish();
}

/* The chunks that hold the works of a query; none if it has no row. */
Datum
metacan_encode_facts(PG_FUNCTION_ARGS)
{
	FactLayout layout = {.stripes = palloc(0)};

	metacan_begin_rows(fcinfo);
	fact_encode_query(fcinfo, text_to_cstring(PG_GETARG_TEXT_PP(0)), NULL, PG_GETARG_INT32(1),
					  &layout, NULL);
	return (Datum) 0;
}
