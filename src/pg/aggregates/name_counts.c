/*
 * name_counts(): category counts for every group that credits() would name, in one aggregate.
 *
 * Passing each credit through the executor takes several times as long as counting it here.  But
 * an aggregate cannot spill, so past maintenance_work_mem this one gives up and returns NULL.
 */
#include "postgres.h"

#include "access/htup_details.h"
#include "common/hashfn.h"
#include "funcapi.h"
#include "lib/stringinfo.h"
#include "miscadmin.h"
#include "utils/array.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"
#include "utils/typcache.h"

#include "core/prediction/counts.h"
#include "pg/aggregates/counts.h"

PG_FUNCTION_INFO_V1(metacan_name_counts_add);
PG_FUNCTION_INFO_V1(metacan_name_counts_combine);
PG_FUNCTION_INFO_V1(metacan_name_counts_serialize);
PG_FUNCTION_INFO_V1(metacan_name_counts_deserialize);
PG_FUNCTION_INFO_V1(metacan_name_counts_final);

/* The result must fit in one value, however much memory is allowed. */
#define MAX_KILOBYTES (256 * 1024)

/* The state, its serialized form and the result may all be in memory at once. */
#define COPIES 3

typedef struct NameGroup
{
	int64_t counts[MC_CATEGORY_COUNTS];
	int length; /* of the name */
	char kind;
	char name[FLEXIBLE_ARRAY_MEMBER];
} NameGroup;

#define GROUP_SIZE(length) MAXALIGN(offsetof(NameGroup, name) + (length))

typedef struct NameCounts
{
	StringInfoData groups; /* one after another */
	bool gave_up;
	struct places_hash *places;
	MemoryContext context;
	Credits credits; /* of the work in hand */
} NameCounts;

/* A group is found by its place, since the buffer moves as it grows. */
typedef struct Place
{
	int offset;
	uint32 hash;
	char status;
} Place;

static NameGroup *
group_at(const NameCounts *state, int offset)
{
	return (NameGroup *) (state->groups.data + offset);
}

static bool
same_group(const NameCounts *state, int left, int right)
{
	const NameGroup *a = group_at(state, left);
	const NameGroup *b = group_at(state, right);

	return a->length == b->length && memcmp(&a->kind, &b->kind, a->length + 1) == 0;
}

static uint32
hash_group(const NameCounts *state, int offset)
{
	const NameGroup *group = group_at(state, offset);

	return hash_bytes((const unsigned char *) &group->kind, group->length + 1);
}

#define SH_PREFIX places
#define SH_ELEMENT_TYPE Place
#define SH_KEY_TYPE int
#define SH_KEY offset
#define SH_HASH_KEY(table, key) hash_group((table)->private_data, key)
#define SH_EQUAL(table, a, b) same_group((table)->private_data, a, b)
#define SH_STORE_HASH
#define SH_GET_HASH(table, element) ((element)->hash)
#define SH_SCOPE static inline
#define SH_DECLARE
#define SH_DEFINE
#include "lib/simplehash.h"

/* A group's counts, or NULL on giving up.  It is written past the end, and kept there if new. */
static int64_t *
counts_for(NameCounts *state, char kind, const char *name, int length)
{
	int end = state->groups.len;
	Size size = GROUP_SIZE((Size) length);
	NameGroup *group;
	bool found;
	int offset;

	state->gave_up |=
		(end + size) / 1024 > (Size) Min(maintenance_work_mem / COPIES, MAX_KILOBYTES);
	if (state->gave_up)
		return NULL;

	enlargeStringInfo(&state->groups, (int) size);
	group = group_at(state, end);
	group->length = length;
	group->kind = kind;
	memcpy(group->name, name, length);
	offset = places_insert(state->places, end, &found)->offset;
	if (!found)
	{
		memset(group->counts, 0, sizeof(group->counts));
		state->groups.len += (int) size;
	}
	return group_at(state, offset)->counts;
}

static NameCounts *
state_argument(FunctionCallInfo fcinfo)
{
	MemoryContext context;
	MemoryContext caller;
	NameCounts *state;

	if (!PG_ARGISNULL(0))
		return (NameCounts *) PG_GETARG_POINTER(0);
	if (!AggCheckCallContext(fcinfo, &context))
		elog(ERROR, "a function of name_counts() was called outside the aggregate");

	caller = MemoryContextSwitchTo(context);
	state = palloc0(sizeof(NameCounts));
	state->context = context;
	initStringInfo(&state->groups);
	state->places = places_create(context, 256, state);
	MemoryContextSwitchTo(caller);
	return state;
}

/* Transition of name_counts(flags, the arguments of credits()). */
Datum
metacan_name_counts_add(PG_FUNCTION_ARGS)
{
	NameCounts *state = state_argument(fcinfo);

	if (state->gave_up || PG_ARGISNULL(1))
		PG_RETURN_POINTER(state);

	metacan_find_credits(&state->credits, state->context, &fcinfo->args[2]);
	for (Size i = 0; i < state->credits.count; i++)
	{
		const Credit *credit = &state->credits.items[i];
		int64_t *counts = counts_for(state, credit->kind, credit->name, credit->length);

		if (counts == NULL)
			break;
		mc_count_categories(counts, PG_GETARG_UINT32(1), credit->shares);
	}
	PG_RETURN_POINTER(state);
}

/* Merge a worker's state; either may be NULL. */
Datum
metacan_name_counts_combine(PG_FUNCTION_ARGS)
{
	NameCounts *state = state_argument(fcinfo);
	const NameCounts *other;

	if (PG_ARGISNULL(1))
		PG_RETURN_POINTER(state);

	other = (NameCounts *) PG_GETARG_POINTER(1);
	state->gave_up |= other->gave_up;
	for (int at = 0; at < other->groups.len && !state->gave_up;)
	{
		const NameGroup *group = group_at(other, at);
		int64_t *counts = counts_for(state, group->kind, group->name, group->length);

		for (int i = 0; counts != NULL && i < MC_CATEGORY_COUNTS; i++)
			mc_add_count(&counts[i], group->counts[i]);
		at += (int) GROUP_SIZE(group->length);
	}
	PG_RETURN_POINTER(state);
}

/* The groups' bytes, or a single byte on giving up. */
Datum
metacan_name_counts_serialize(PG_FUNCTION_ARGS)
{
	const NameCounts *state = (NameCounts *) PG_GETARG_POINTER(0);

	PG_RETURN_BYTEA_P(state->gave_up
						  ? cstring_to_text("!")
						  : cstring_to_text_with_len(state->groups.data, state->groups.len));
}

/* The inverse, without the hash table, which only the receiving state needs. */
Datum
metacan_name_counts_deserialize(PG_FUNCTION_ARGS)
{
	const bytea *bytes = PG_GETARG_BYTEA_PP(0);
	NameCounts *state = palloc0(sizeof(NameCounts));
	int length = (int) VARSIZE_ANY_EXHDR(bytes);

	state->gave_up = length == 1;
	state->groups.len = length;
	state->groups.data = memcpy(palloc(length), VARDATA_ANY(bytes), length);
	PG_RETURN_POINTER(state);
}

static Datum
group_row(TupleDesc type, const NameGroup *group)
{
	ArrayType *counts = metacan_zero_counts(MC_CATEGORY_COUNTS);
	text *credited = cstring_to_text_with_len(&group->kind, group->length + 1);
	Datum values[] = {PointerGetDatum(credited), PointerGetDatum(counts)};
	bool nulls[] = {false, false};
	Datum row;

	memcpy(ARR_DATA_PTR(counts), group->counts, sizeof(group->counts));
	row = HeapTupleGetDatum(heap_form_tuple(type, values, nulls));
	pfree(counts);
	pfree(credited);
	return row;
}

/* An element for each group, or NULL on giving up. */
Datum
metacan_name_counts_final(PG_FUNCTION_ARGS)
{
	const NameCounts *state = (NameCounts *) PG_GETARG_POINTER(0);
	Oid element_type = get_element_type(get_func_rettype(fcinfo->flinfo->fn_oid));
	TupleDesc type = lookup_rowtype_tupdesc_copy(element_type, -1);
	Datum *rows = palloc(sizeof(Datum) * state->places->members);
	int count = 0;

	if (state->gave_up)
		PG_RETURN_NULL();
	for (int at = 0; at < state->groups.len; at += (int) GROUP_SIZE(group_at(state, at)->length))
		rows[count++] = group_row(type, group_at(state, at));
	PG_RETURN_ARRAYTYPE_P(construct_array(rows, count, element_type, -1, false, TYPALIGN_DOUBLE));
}
