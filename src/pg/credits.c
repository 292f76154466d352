/*
 * The groups that a work counts towards, so that one pass over the works serves three summaries.
 *
 * A credit is a bytea, since reading the fields of a composite would take most of that pass.  It
 * holds the group's shares of the work as an int64, then the group: a kind, and a name.
 */
#include "postgres.h"

#include "lib/qunique.h"
#include "miscadmin.h"
#include "utils/builtins.h"
#include "utils/memutils.h"

#include "core/counts.h"
#include "pg/glue.h"

PG_FUNCTION_INFO_V1(metacan_credits);
PG_FUNCTION_INFO_V1(metacan_credit_shares);
PG_FUNCTION_INFO_V1(metacan_credit_group);

#define ROUTES 4

typedef struct Credit
{
	char kind;
	int length;
	const char *name; /* empty for "none" */
	int64 shares;
} Credit;

typedef struct Credits
{
	MemoryContext context; /* of one work's detoasted lists */
	Credit *items;
	Size capacity;
	Size count;
	Size next; /* 0 between works */
	char routes[ROUTES];
} Credits;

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

static const char *
find_separator(const char *at, const char *end)
{
	for (; (at = memchr(at, ';', end - at)) != NULL; at++)
		if (at + 1 < end && at[1] == ' ')
			break;
	return at;
}

/* Append a list's items, as metacan_internal.list_items() splits them. */
static void
append_items(Credits *credits, char kind, const text *list)
{
	const char *item = VARDATA_ANY(list);
	const char *end = item + VARSIZE_ANY_EXHDR(list);

	for (;;)
	{
		const char *separator = find_separator(item, end);
		const char *stop = separator != NULL ? separator : end;

		if (stop > item)
			append(credits, kind, item, (int) (stop - item));
		if (separator == NULL)
			return;
		item = separator + 2;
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

/* Called if a query stops in the middle of a work, or starts again. */
static void
forget_work(Datum credits)
{
	((Credits *) DatumGetPointer(credits))->next = 0;
}

/* The state lasts for the query: the SRF macros would make a memory context for each work. */
static Credits *
credits_for(FunctionCallInfo fcinfo)
{
	if (fcinfo->flinfo->fn_extra == NULL)
	{
		MemoryContext query = fcinfo->flinfo->fn_mcxt;
		Credits *credits = MemoryContextAllocZero(query, sizeof(Credits));

		credits->context = AllocSetContextCreate(query, "metacan credits", ALLOCSET_SMALL_SIZES);
		credits->capacity = 16;
		credits->items = MemoryContextAlloc(query, credits->capacity * sizeof(Credit));
		fcinfo->flinfo->fn_extra = credits;
	}
	return fcinfo->flinfo->fn_extra;
}

static void
begin_work(FunctionCallInfo fcinfo, Credits *credits)
{
	MemoryContext caller = MemoryContextSwitchTo(credits->context);

	MemoryContextReset(credits->context);
	credits->count = 0;
	append_list(credits, 'i', fcinfo->args[0]);
	append_list(credits, 'f', fcinfo->args[1]);
	for (int i = 0; i < ROUTES; i++)
		credits->routes[i] = "ft?"[PG_ARGISNULL(2 + i) ? 2 : PG_GETARG_BOOL(2 + i)];
	append(credits, 'r', credits->routes, ROUTES);
	MemoryContextSwitchTo(caller);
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
	ReturnSetInfo *result = (ReturnSetInfo *) fcinfo->resultinfo;
	Credits *credits;

	if (result == NULL || !IsA(result, ReturnSetInfo))
		ereport(ERROR, (errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
						errmsg("set-valued function called in context that cannot accept a set")));

	credits = credits_for(fcinfo);
	if (credits->next == 0)
	{
		begin_work(fcinfo, credits);
		RegisterExprContextCallback(result->econtext, forget_work, PointerGetDatum(credits));
	}
	if (credits->next == credits->count)
	{
		UnregisterExprContextCallback(result->econtext, forget_work, PointerGetDatum(credits));
		credits->next = 0;
		result->isDone = ExprEndResult;
		PG_RETURN_NULL();
	}
	result->isDone = ExprMultipleResult;
	PG_RETURN_BYTEA_P(pack_credit(&credits->items[credits->next++]));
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
