#include "postgres.h"

#include "access/htup_details.h"
#include "catalog/pg_collation.h"
#include "catalog/pg_type.h"
#include "executor/executor.h"
#include "miscadmin.h"
#include "utils/array.h"
#include "utils/builtins.h"
#include "utils/datum.h"
#include "utils/memutils.h"
#include "utils/varlena.h"

#include "pg/record/precision.h"
#include "pg/record/work.h"
#include "pg/record/work_merge.h"
#include "pg/results.h"

PG_FUNCTION_INFO_V1(metacan_merge_records);
PG_FUNCTION_INFO_V1(metacan_changed_leaves);

/* Merging must not grow a work for ever.  Any one record fits, though jsonb is larger than text. */
#define MAX_MERGED_SIZE (2 * MC_MAX_RECORD_SIZE)

/* The elements of an array of works, which is sorted by id. */
typedef struct Records
{
	Datum *works;
	int count;
} Records;

static bool
is_object(const JsonbValue *node)
{
	return node->type == jbvBinary && JsonContainerIsObject(node->val.binary.data);
}

static JsonbValue *
member_of(const JsonbValue *object, const char *key, int length)
{
	return object != NULL && is_object(object)
			   ? getKeyJsonValueFromContainer(object->val.binary.data, key, length, NULL)
			   : NULL;
}

static JsonbValue *
merge_values(const JsonbValue *stored, JsonbValue *patch)
{
	const JsonbValue *sources[] = {stored, patch};
	JsonbParseState *state = NULL;
	JsonbValue *merged;

	check_stack_depth();
	if (stored == NULL || patch == NULL || !is_object(stored) || !is_object(patch))
		return patch;

	/* Of two members with one key, jsonb keeps the later. */
	pushJsonbValue(&state, WJB_BEGIN_OBJECT, NULL);
	for (int i = 0; i < MC_LENGTHOF(sources); i++)
	{
		JsonbIterator *iterator = JsonbIteratorInit(sources[i]->val.binary.data);
		JsonbValue key;
		JsonbValue value;

		JsonbIteratorNext(&iterator, &key, true);
		while (JsonbIteratorNext(&iterator, &key, true) == WJB_KEY)
		{
			const JsonbValue *earlier =
				i > 0 ? member_of(stored, key.val.string.val, key.val.string.len) : NULL;

			CHECK_FOR_INTERRUPTS();
			JsonbIteratorNext(&iterator, &value, true);
			pushJsonbValue(&state, WJB_KEY, &key);
			pushJsonbValue(&state, WJB_VALUE, merge_values(earlier, &value));
		}
	}
	merged = pushJsonbValue(&state, WJB_END_OBJECT, NULL);
	JsonbToJsonbValue(JsonbValueToJsonb(merged), merged);
	return merged;
}

/* Lay one object over another, to any depth. */
Jsonb *
metacan_merge_jsonb(Jsonb *stored, Jsonb *patch)
{
	JsonbValue below;
	JsonbValue above;

	JsonbToJsonbValue(stored, &below);
	JsonbToJsonbValue(patch, &above);
	return JsonbValueToJsonb(merge_values(&below, &above));
}

static bool
same_model(const JsonbValue *a, const JsonbValue *b)
{
	const JsonbValue *left = member_of(a, "model", sizeof("model") - 1);
	const JsonbValue *right = member_of(b, "model", sizeof("model") - 1);

	return left != NULL && right != NULL && left->type == jbvString && right->type == jbvString &&
		   left->val.string.len == right->val.string.len &&
		   memcmp(left->val.string.val, right->val.string.val, left->val.string.len) == 0;
}

/* The new list says which labels there are, but each keeps keys that only a richer shape has. */
static Jsonb *
merge_direct_labels(Jsonb *stored, Jsonb *patch)
{
	JsonbValue *earlier[MC_MAX_DIRECT_LABELS];
	JsonbParseState *state = NULL;
	uint32 count = Min(JB_ROOT_COUNT(stored), MC_MAX_DIRECT_LABELS);

	if (!JB_ROOT_IS_ARRAY(stored) || !JB_ROOT_IS_ARRAY(patch))
		return patch;
	for (uint32 i = 0; i < count; i++)
		earlier[i] = getIthJsonbValueFromContainer(&stored->root, i);

	pushJsonbValue(&state, WJB_BEGIN_ARRAY, NULL);
	for (uint32 i = 0; i < JB_ROOT_COUNT(patch); i++)
	{
		JsonbValue *label = getIthJsonbValueFromContainer(&patch->root, i);
		uint32 match = 0;

		CHECK_FOR_INTERRUPTS();
		while (match < count && !same_model(earlier[match], label))
			match++;
		if (match < count)
		{
			label = merge_values(earlier[match], label);
			earlier[match] = NULL;
		}
		pushJsonbValue(&state, WJB_ELEM, label);
	}
	return JsonbValueToJsonb(pushJsonbValue(&state, WJB_END_ARRAY, NULL));
}

/* Whether a leaf of the first row is that of the second, rounded. */
static bool
is_rounded_leaf(const WorkRow *coarse, const WorkRow *fine, int leaf)
{
	int column = MC_COLUMN_FIRST_LEAF + leaf;

	return mc_leaves[leaf].kind == MC_LEAF_DOUBLE && !coarse->nulls[column] &&
		   !fine->nulls[column] &&
		   metacan_is_rounded_double(DatumGetFloat8(coarse->values[column]),
									 DatumGetFloat8(fine->values[column]));
}

static void
apply_patch(WorkRow *row, const WorkRow *patch)
{
	for (int leaf = 0; leaf < MC_LEAVES; leaf++)
	{
		int column = MC_COLUMN_FIRST_LEAF + leaf;
		McLeafKind kind = mc_leaves[leaf].kind;
		Datum value = patch->values[column];

		if (!metacan_is_supplied(patch, leaf) || is_rounded_leaf(patch, row, leaf))
			continue;
		if ((kind == MC_LEAF_OBJECT || kind == MC_LEAF_LIST) && !row->nulls[column] &&
			!patch->nulls[column])
			value =
				JsonbPGetDatum((kind == MC_LEAF_LIST ? merge_direct_labels : metacan_merge_jsonb)(
					DatumGetJsonbP(row->values[column]), DatumGetJsonbP(value)));

		row->values[column] = value;
		row->nulls[column] = patch->nulls[column];
		row->values[MC_COLUMN_SUPPLIED] =
			UInt64GetDatum(DatumGetUInt64(row->values[MC_COLUMN_SUPPLIED]) | MC_LEAF_BIT(leaf));
	}
}

/* A PL/pgSQL variable is an expanded array, whose elements are then found without any copying. */
static Records
records_of(Datum datum)
{
	AnyArrayType *array = DatumGetAnyArrayP(datum);
	Records records = {.count = ArrayGetNItems(AARR_NDIM(array), AARR_DIMS(array))};
	bool *nulls;

	if (VARATT_IS_EXPANDED_HEADER(array))
	{
		deconstruct_expanded_array(&array->xpn);
		records.works = array->xpn.dvalues;
		nulls = array->xpn.dnulls;
	}
	else
		deconstruct_array((ArrayType *) array, AARR_ELEMTYPE(array), -1, false, TYPALIGN_DOUBLE,
						  &records.works, &nulls, &records.count);
	if (nulls != NULL && memchr(nulls, true, records.count) != NULL)
		ereport(ERROR,
				(errcode(ERRCODE_NULL_VALUE_NOT_ALLOWED), errmsg("a work must not be NULL")));
	return records;
}

static int
compare_with_id(Datum work, const text *id)
{
	bool is_null;
	Datum own = GetAttributeByNum(DatumGetHeapTupleHeader(work), MC_COLUMN_WORK_ID + 1, &is_null);
	const text *own_id = is_null ? NULL : DatumGetTextPP(own);

	if (own_id == NULL)
		return 1;
	return varstr_cmp(VARDATA_ANY(own_id), (int) VARSIZE_ANY_EXHDR(own_id), VARDATA_ANY(id),
					  (int) VARSIZE_ANY_EXHDR(id), C_COLLATION_OID);
}

/* The position of a work's first record, or of where it would be. */
static int
first_record(Records records, const text *id)
{
	int low = 0;
	int high = records.count;

	while (low < high)
	{
		int middle = low + (high - low) / 2;

		if (compare_with_id(records.works[middle], id) < 0)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

/* One work laid over another, in the caller's memory.  The scratch memory is left empty. */
static HeapTuple
lay_over(Datum work, Datum patch, TupleDesc type, MemoryContext scratch)
{
	MemoryContext caller = MemoryContextSwitchTo(scratch);
	WorkRow row;
	WorkRow later;
	HeapTuple merged;

	metacan_deform_work(work, &row);
	metacan_deform_work(patch, &later);
	apply_patch(&row, &later);
	MemoryContextSwitchTo(caller);
	merged = heap_form_tuple(type, row.values, row.nulls);
	MemoryContextReset(scratch);
	return merged;
}

/* The stored work, if there is one, with each record of that id laid over it in turn. */
Datum
metacan_merge_records(PG_FUNCTION_ARGS)
{
	TupleDesc type = metacan_result_type(fcinfo, MC_WORK_COLUMNS);
	NullableDatum work = fcinfo->args[1];
	HeapTuple merged = NULL;
	MemoryContext scratch;
	Records records;
	const text *id;

	metacan_check_work_type(type);
	if (PG_ARGISNULL(0) || PG_ARGISNULL(2))
		PG_RETURN_NULL();
	id = PG_GETARG_TEXT_PP(0);
	records = records_of(PG_GETARG_DATUM(2));
	scratch = AllocSetContextCreate(CurrentMemoryContext, "metacan merge", ALLOCSET_DEFAULT_SIZES);

	for (int i = first_record(records, id);
		 i < records.count && compare_with_id(records.works[i], id) == 0; i++)
	{
		HeapTuple earlier = merged;

		CHECK_FOR_INTERRUPTS();
		if (work.isnull)
		{
			work = metacan_value(records.works[i]);
			continue;
		}
		merged = lay_over(work.value, records.works[i], type, scratch);
		if (merged->t_len > MAX_MERGED_SIZE)
			ereport(ERROR,
					(errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
					 errmsg("the records of work %s together exceed the limit of %zu MB",
							text_to_cstring(id), MAX_MERGED_SIZE >> 20),
					 errhint("Unknown keys accumulate.  Remove the work with "
							 "metacan.delete_works(), and load only the keys that you need.")));

		/* A row made of other rows' fields has no TOAST pointer, so it is a datum already. */
		work = metacan_value(PointerGetDatum(merged->t_data));
		if (earlier != NULL)
			heap_freetuple(earlier);
	}
	MemoryContextDelete(scratch);
	fcinfo->isnull = work.isnull;
	return work.value;
}

static bool
is_same_leaf(const WorkRow *a, const WorkRow *b, int leaf)
{
	int column = MC_COLUMN_FIRST_LEAF + leaf;

	if (metacan_is_supplied(a, leaf) != metacan_is_supplied(b, leaf))
		return false;
	if (a->nulls[column] || b->nulls[column])
		return a->nulls[column] == b->nulls[column];
	switch (mc_leaves[leaf].kind)
	{
		case MC_LEAF_BOOLEAN:
		case MC_LEAF_INTEGER:
			return a->values[column] == b->values[column];
		case MC_LEAF_DOUBLE:
			return DatumGetFloat8(a->values[column]) == DatumGetFloat8(b->values[column]) ||
				   is_rounded_leaf(a, b, leaf) || is_rounded_leaf(b, a, leaf);
		default:
			return datum_image_eq(a->values[column], b->values[column], false, -1);
	}
}

/* The names of the columns in which two works differ, other than in a score's number of digits. */
Datum
metacan_changed_leaves(PG_FUNCTION_ARGS)
{
	Datum names[MC_LEAVES];
	int count = 0;
	WorkRow before;
	WorkRow after;

	metacan_deform_work(PG_GETARG_DATUM(0), &before);
	metacan_deform_work(PG_GETARG_DATUM(1), &after);
	for (int leaf = 0; leaf < MC_LEAVES; leaf++)
		if (!is_same_leaf(&before, &after, leaf))
			names[count++] = CStringGetTextDatum(mc_leaves[leaf].column);
	PG_RETURN_ARRAYTYPE_P(construct_array(names, count, TEXTOID, -1, false, TYPALIGN_INT));
}
