/*
 * The groups that a work counts towards, so that one pass over the works serves three summaries.
 *
 * In SQL a credit is a bytea, since reading the fields of a composite is much slower.  It
 * holds the group's shares of the work as an int64, then the group: a kind, and a name.
 */
#include "postgres.h"

#include "funcapi.h"
#include "lib/qunique.h"
#include "miscadmin.h"
#include "utils/builtins.h"

#include "core/prediction/counts.h"
#include "core/record/name_list.h"
#include "pg/aggregates/counts.h"

PG_FUNCTION_INFO_V1(metacan_credits);
PG_FUNCTION_INFO_V1(metacan_credit_shares);
PG_FUNCTION_INFO_V1(metacan_credit_group);

static void
append(Credits *credits, char kind, const char *name, int length)
{
	if (credits->count == credits->capacity)
	{
		credits->items = repalloc_huge(credits->items, 2 * credits->capacity * sizeof(Credit));
		credits->capacity *= 2;
	}
	credits->items[credits->count++] = (Credit){kind, length, name, MC_SHARES};
}

static int
compare_names(const void *left, const void *right)
{
	const Credit *a = left;
	const Credit *b = right;

	CHECK_FOR_INTERRUPTS();
	return a->length != b->length ? a->length - b->length : memcmp(a->name, b->name, a->length);
}

/* Append a list's items, as metacan_internal.list_items() splits them. */
static void
append_items(Credits *credits, char kind, const text *list)
{
	const char *item = VARDATA_ANY(list);
	const char *end = item + VARSIZE_ANY_EXHDR(list);

	for (;;)
	{
		const char *stop = item + mc_first_name_length(item, end - item);

		if (stop > item)
			append(credits, kind, item, (int) (stop - item));
		if (stop == end)
			return;
		item = stop + MC_NAME_SEPARATOR_LENGTH;
		CHECK_FOR_INTERRUPTS();
	}
}

/* Append a list's distinct names, or "none", with shares that add up to exactly one work. */
static void
append_list(Credits *credits, char kind, NullableDatum list)
{
	Size first = credits->count;
	Credit *names;
	int64 count;

	if (!list.isnull)
		append_items(credits, kind, DatumGetTextPP(list.value));
	if (credits->count == first)
		append(credits, kind, "", 0);
	if (credits->count == first + 1)
		return;

	names = credits->items + first;
	qsort(names, credits->count - first, sizeof(Credit), compare_names);
	count = (int64) qunique(names, credits->count - first, sizeof(Credit), compare_names);
	credits->count = first + count;
	for (int64 i = 0; i < count; i++)
		names[i].shares = MC_SHARES / count + (i < MC_SHARES % count);
}

/*
 * Find the credits of a work, given its institutions, its funders and its four routes.  The list is
 * kept in the context, and its names point into the arguments.
 */
void
metacan_find_credits(Credits *credits, MemoryContext context, const NullableDatum *arguments)
{
	const NullableDatum *routes = arguments + 2;

	if (credits->items == NULL)
	{
		credits->capacity = 16;
		credits->items = MemoryContextAlloc(context, credits->capacity * sizeof(Credit));
	}
	credits->count = 0;
	append_list(credits, 'i', arguments[0]);
	append_list(credits, 'f', arguments[1]);
	for (int i = 0; i < CREDIT_ROUTES; i++)
		credits->routes[i] = "ft?"[routes[i].isnull ? 2 : DatumGetBool(routes[i].value)];
	append(credits, 'r', credits->routes, CREDIT_ROUTES);
}

static bytea *
pack_credit(const Credit *credit)
{
	Size size = VARHDRSZ + sizeof(int64) + 1 + credit->length;
	bytea *packed = palloc(size);
	char *group = VARDATA(packed) + sizeof(int64);

	SET_VARSIZE(packed, size);
	memcpy(VARDATA(packed), &credit->shares, sizeof(int64));
	group[0] = credit->kind;
	memcpy(group + 1, credit->name, credit->length);
	return packed;
}

/* A row for each of a work's institutions and funders, and one for its combination of routes. */
Datum
metacan_credits(PG_FUNCTION_ARGS)
{
	FuncCallContext *call;
	const Credits *credits;

	if (SRF_IS_FIRSTCALL())
	{
		MemoryContext caller;

		call = SRF_FIRSTCALL_INIT();
		caller = MemoryContextSwitchTo(call->multi_call_memory_ctx);
		call->user_fctx = palloc0(sizeof(Credits));
		metacan_find_credits(call->user_fctx, call->multi_call_memory_ctx, fcinfo->args);
		MemoryContextSwitchTo(caller);
	}

	call = SRF_PERCALL_SETUP();
	credits = call->user_fctx;
	if (call->call_cntr < credits->count)
	{
		bytea *credit = pack_credit(&credits->items[call->call_cntr]);

		SRF_RETURN_NEXT(call, PointerGetDatum(credit));
	}
	SRF_RETURN_DONE(call);
}

static const bytea *
credit_argument(FunctionCallInfo fcinfo)
{
	const bytea *credit = PG_GETARG_BYTEA_PP(0);

	if (VARSIZE_ANY_EXHDR(credit) <= sizeof(int64))
		ereport(ERROR, (errcode(ERRCODE_INVALID_PARAMETER_VALUE), errmsg("credit is too short")));
	return credit;
}

/* How much of the work the group gets. */
Datum
metacan_credit_shares(PG_FUNCTION_ARGS)
{
	const bytea *credit = credit_argument(fcinfo);
	int64 shares;

	memcpy(&shares, VARDATA_ANY(credit), sizeof(shares));
	PG_RETURN_INT64(shares);
}

/* The group's kind and name. */
Datum
metacan_credit_group(PG_FUNCTION_ARGS)
{
	const bytea *credit = credit_argument(fcinfo);

	PG_RETURN_BYTEA_P(cstring_to_text_with_len(VARDATA_ANY(credit) + sizeof(int64),
											   (int) (VARSIZE_ANY_EXHDR(credit) - sizeof(int64))));
}
