#include "postgres.h"

#include "access/htup_details.h"
#include "catalog/pg_type.h"
#include "miscadmin.h"
#include "utils/array.h"
#include "utils/builtins.h"
#include "utils/datum.h"
#include "utils/memutils.h"

#include "core/record/abstract.h"
#include "core/record/cell.h"
#include "core/record/doi.h"
#include "pg/record/authors.h"
#include "pg/record/precision.h"
#include "pg/record/work_merge.h"
#include "pg/results.h"

PG_FUNCTION_INFO_V1(metacan_merge_records);
PG_FUNCTION_INFO_V1(metacan_changed_leaves);

/* Merging must not grow a work for ever.  Any one record fits, though jsonb is larger than text. */
#define MAX_MERGED_SIZE (2 * MC_MAX_RECORD_SIZE)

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

/* One of the tests of cell.h, for a text that must not replace a value. */
typedef bool (*IsSpoilt)(const char *text, size_t length);

static bool
would_spoil(const JsonbValue *stored, const JsonbValue *patch, IsSpoilt is_spoilt)
{
	if (patch->type != jbvString || !is_spoilt(patch->val.string.val, patch->val.string.len))
		return false;
	if (stored->type != jbvString)
		return stored->type != jbvNull;
	return stored->val.string.len > 0 && !is_spoilt(stored->val.string.val, stored->val.string.len);
}

static JsonbValue *
merge_values(const JsonbValue *stored, JsonbValue *patch, IsSpoilt is_spoilt)
{
	const JsonbValue *sources[] = {stored, patch};
	JsonbParseState *state = NULL;
	JsonbValue *merged;

	check_stack_depth();
	if (stored != NULL && patch != NULL && would_spoil(stored, patch, is_spoilt))
		return unconstify(JsonbValue *, stored);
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
			pushJsonbValue(&state, WJB_VALUE, merge_values(earlier, &value, is_spoilt));
		}
	}
	merged = pushJsonbValue(&state, WJB_END_OBJECT, NULL);
	JsonbToJsonbValue(JsonbValueToJsonb(merged), merged);
	return merged;
}

static Jsonb *
merge_objects(Jsonb *stored, Jsonb *patch, IsSpoilt is_spoilt)
{
	JsonbValue below;
	JsonbValue above;

	JsonbToJsonbValue(stored, &below);
	JsonbToJsonbValue(patch, &above);
	return JsonbValueToJsonb(merge_values(&below, &above, is_spoilt));
}

/* Lay one object over another, to any depth.  Its keys are not ours, so they may hold JSON as text.
 */
Jsonb *
metacan_merge_jsonb(Jsonb *stored, Jsonb *patch)
{
	return merge_objects(stored, patch, mc_cell_is_error);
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
			label = merge_values(earlier[match], label, mc_cell_is_spoilt);
			earlier[match] = NULL;
		}
		pushJsonbValue(&state, WJB_ELEM, label);
	}
	return JsonbValueToJsonb(pushJsonbValue(&state, WJB_END_ARRAY, NULL));
}

/* Whether a leaf of the first row is that of the second, if perhaps rounded. */
bool
metacan_repeats_leaf(const WorkRow *later, const WorkRow *earlier, int leaf)
{
	int column = MC_COLUMN_FIRST_LEAF + leaf;
	Datum a = later->values[column];
	Datum b = earlier->values[column];

	if (metacan_is_supplied(later, leaf) != metacan_is_supplied(earlier, leaf))
		return false;
	if (later->nulls[column] || earlier->nulls[column])
		return later->nulls[column] == earlier->nulls[column];
	if (mc_leaves[leaf].kind == MC_LEAF_DOUBLE)
		return DatumGetFloat8(a) == DatumGetFloat8(b) ||
			   metacan_is_rounded_double(DatumGetFloat8(a), DatumGetFloat8(b));
	return mc_leaves[leaf].kind < MC_LEAF_TEXT ? a == b : datum_image_eq(a, b, false, -1);
}

static bool
is_spoilt_text(McLeafId leaf, Datum value)
{
	const text *string = DatumGetTextPP(value);
	size_t length = VARSIZE_ANY_EXHDR(string);

	return mc_cell_is_spoilt(VARDATA_ANY(string), length) ||
		   (leaf == MC_LEAF_DOI && !mc_is_bare_doi(VARDATA_ANY(string), length));
}

/* The abstract is among the keys without a column.  Most sources lack it, so none can take it away.
 */
static Jsonb *
merge_extra(Jsonb *stored, Jsonb *patch)
{
	const int length = sizeof(MC_ABSTRACT_KEY) - 1;
	const JsonbValue *earlier =
		getKeyJsonValueFromContainer(&stored->root, MC_ABSTRACT_KEY, length, NULL);
	const JsonbValue *later =
		getKeyJsonValueFromContainer(&patch->root, MC_ABSTRACT_KEY, length, NULL);

	if (earlier != NULL && earlier->type == jbvString && earlier->val.string.len > 0 &&
		later != NULL &&
		(later->type != jbvString || later->val.string.len == 0 ||
		 would_spoil(earlier, later, mc_cell_is_spoilt)))
		patch = DatumGetJsonbP(DirectFunctionCall2(jsonb_delete, JsonbPGetDatum(patch),
												   CStringGetTextDatum(MC_ABSTRACT_KEY)));
	return metacan_merge_jsonb(stored, patch);
}

/* A leaf of which both rows have a value. */
static Datum
merge_leaf(McLeafId leaf, Datum stored, Datum patch)
{
	switch (mc_leaves[leaf].kind)
	{
		case MC_LEAF_TEXT:
			return is_spoilt_text(leaf, patch) && !is_spoilt_text(leaf, stored) ? stored : patch;
		case MC_LEAF_OBJECT:
			if (leaf == MC_LEAF_EXTRA)
				return JsonbPGetDatum(merge_extra(DatumGetJsonbP(stored), DatumGetJsonbP(patch)));
			return JsonbPGetDatum(
				merge_objects(DatumGetJsonbP(stored), DatumGetJsonbP(patch), mc_cell_is_spoilt));
		case MC_LEAF_LIST:
			return JsonbPGetDatum(
				merge_direct_labels(DatumGetJsonbP(stored), DatumGetJsonbP(patch)));
		case MC_LEAF_JSON:
			return JsonbPGetDatum(
				metacan_merge_authors(DatumGetJsonbP(stored), DatumGetJsonbP(patch)));
		default:
			return patch;
	}
}

static void
apply_patch(WorkRow *row, const WorkRow *patch)
{
	for (int leaf = 0; leaf < MC_LEAVES; leaf++)
	{
		int column = MC_COLUMN_FIRST_LEAF + leaf;
		Datum value = patch->values[column];

		if (!metacan_is_supplied(patch, leaf) || metacan_repeats_leaf(patch, row, leaf))
			continue;
		if (!row->nulls[column] && !patch->nulls[column])
			value = merge_leaf(leaf, row->values[column], value);

		row->values[column] = value;
		row->nulls[column] = patch->nulls[column];
		row->values[MC_COLUMN_SUPPLIED] =
			UInt64GetDatum(DatumGetUInt64(row->values[MC_COLUMN_SUPPLIED]) | MC_LEAF_BIT(leaf));
	}
}

/* The first of an array of works, with each of the others laid over it in turn. */
Datum
metacan_merge_records(PG_FUNCTION_ARGS)
{
	TupleDesc type = metacan_result_type(fcinfo, MC_WORK_COLUMNS);
	ArrayIterator works = array_create_iterator(PG_GETARG_ARRAYTYPE_P(0), 0, NULL);
	MemoryContext scratch =
		AllocSetContextCreate(CurrentMemoryContext, "metacan merge", ALLOCSET_DEFAULT_SIZES);
	HeapTuple merged = NULL;
	Datum work;
	bool is_null;

	metacan_check_work_type(type);
	while (array_iterate(works, &work, &is_null) && !is_null)
	{
		MemoryContext caller = MemoryContextSwitchTo(scratch);
		HeapTuple earlier = merged;
		WorkRow row;
		WorkRow later;

		CHECK_FOR_INTERRUPTS();
		metacan_deform_work(work, &later);
		row = later;
		if (earlier != NULL)
		{
			heap_deform_tuple(earlier, type, row.values, row.nulls);
			apply_patch(&row, &later);
		}
		MemoryContextSwitchTo(caller);
		merged = heap_form_tuple(type, row.values, row.nulls);
		MemoryContextReset(scratch);
		if (earlier != NULL)
			heap_freetuple(earlier);
		if (merged->t_len > MAX_MERGED_SIZE)
			ereport(ERROR,
					(errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
					 errmsg("the records of work %s together exceed the limit of %zu MB",
							later.nulls[MC_COLUMN_WORK_ID]
								? ""
								: TextDatumGetCString(later.values[MC_COLUMN_WORK_ID]),
							MAX_MERGED_SIZE >> 20),
					 errhint("Unknown keys accumulate.  Remove the work with "
							 "metacan.delete_works(), and load only the keys that you need.")));
	}
	MemoryContextDelete(scratch);
	if (merged == NULL)
		PG_RETURN_NULL();

	/* A row made of other rows' fields has no TOAST pointer, so it is a datum already. */
	PG_RETURN_POINTER(merged->t_data);
}

/* The keys without a column, but for the abstract. */
static Datum
unknown_keys_of(const WorkRow *row)
{
	int column = MC_COLUMN_FIRST_LEAF + MC_LEAF_EXTRA;

	if (row->nulls[column])
		return DirectFunctionCall1(jsonb_in, CStringGetDatum("{}"));
	return DirectFunctionCall2(jsonb_delete, row->values[column],
							   CStringGetTextDatum(MC_ABSTRACT_KEY));
}

/* Users know the abstract as a column of the views, though it is stored with the unknown keys. */
static const char *
name_of_change(const WorkRow *before, const WorkRow *after, int leaf)
{
	if (leaf == MC_LEAF_EXTRA &&
		datum_image_eq(unknown_keys_of(before), unknown_keys_of(after), false, -1))
		return MC_ABSTRACT_KEY;
	return mc_leaves[leaf].column;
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
		if (!metacan_repeats_leaf(&before, &after, leaf) &&
			!metacan_repeats_leaf(&after, &before, leaf))
			names[count++] = CStringGetTextDatum(name_of_change(&before, &after, leaf));
	PG_RETURN_ARRAYTYPE_P(construct_array(names, count, TEXTOID, -1, false, TYPALIGN_INT));
}
