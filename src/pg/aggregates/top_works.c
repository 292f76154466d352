/* top_works(work_id, score): the head of a ranking, found in one scan and in fixed memory. */
#include "postgres.h"

#include "access/htup_details.h"
#include "catalog/pg_type.h"
#include "fmgr.h"
#include "utils/array.h"
#include "utils/builtins.h"
#include "utils/float.h"

#include "core/record/work.h"

PG_FUNCTION_INFO_V1(metacan_top_works_add);
PG_FUNCTION_INFO_V1(metacan_top_works_combine);
PG_FUNCTION_INFO_V1(metacan_top_works_serialize);
PG_FUNCTION_INFO_V1(metacan_top_works_deserialize);
PG_FUNCTION_INFO_V1(metacan_top_works_final);

#define TOP_WORKS 1000

typedef struct RankedWork
{
	float score;
	char id[MC_WORK_ID_SIZE];
} RankedWork;

/* A binary heap, with the work that ranks last at its root. */
typedef struct TopWorks
{
	int count;
	RankedWork works[TOP_WORKS];
} TopWorks;

/* ORDER BY score DESC, work_id COLLATE "C" */
static int
compare_ranks(const void *left, const void *right)
{
	const RankedWork *a = left;
	const RankedWork *b = right;
	int order = float4_cmp_internal(b->score, a->score);

	return order != 0 ? order : strcmp(a->id, b->id);
}

/* Keep a work if there is room, or if it ranks before the last one. */
static void
offer(TopWorks *top, const RankedWork *work)
{
	RankedWork *works = top->works;
	int at = 0;

	if (top->count < TOP_WORKS)
	{
		for (at = top->count++; at > 0 && compare_ranks(&works[(at - 1) / 2], work) < 0;
			 at = (at - 1) / 2)
			works[at] = works[(at - 1) / 2];
		works[at] = *work;
		return;
	}
	if (compare_ranks(work, &works[0]) >= 0)
		return;
	for (int child = 1; child < TOP_WORKS; at = child, child = 2 * at + 1)
	{
		if (child + 1 < TOP_WORKS && compare_ranks(&works[child], &works[child + 1]) < 0)
			child++;
		if (compare_ranks(work, &works[child]) >= 0)
			break;
		works[at] = works[child];
	}
	works[at] = *work;
}

static TopWorks *
state_argument(FunctionCallInfo fcinfo)
{
	MemoryContext context;

	if (!AggCheckCallContext(fcinfo, &context))
		elog(ERROR, "a function of top_works() was called outside the aggregate");
	return PG_ARGISNULL(0) ? MemoryContextAllocZero(context, sizeof(TopWorks))
						   : (TopWorks *) PG_GETARG_POINTER(0);
}

/* Transition; a row with a NULL is skipped. */
Datum
metacan_top_works_add(PG_FUNCTION_ARGS)
{
	TopWorks *top = state_argument(fcinfo);

	if (!PG_ARGISNULL(1) && !PG_ARGISNULL(2))
	{
		const text *id = PG_GETARG_TEXT_PP(1);
		RankedWork work = {.score = PG_GETARG_FLOAT4(2)};

		if (VARSIZE_ANY_EXHDR(id) >= sizeof(work.id))
			ereport(ERROR, (errcode(ERRCODE_STRING_DATA_RIGHT_TRUNCATION),
							errmsg("a work id has at most %d bytes", MC_WORK_ID_SIZE - 1)));
		memcpy(work.id, VARDATA_ANY(id), VARSIZE_ANY_EXHDR(id));
		offer(top, &work);
	}
	PG_RETURN_POINTER(top);
}

/* Merge a worker's state; either may be NULL. */
Datum
metacan_top_works_combine(PG_FUNCTION_ARGS)
{
	TopWorks *top = state_argument(fcinfo);
	const TopWorks *other = PG_ARGISNULL(1) ? NULL : (TopWorks *) PG_GETARG_POINTER(1);

	for (int i = 0; other != NULL && i < other->count; i++)
		offer(top, &other->works[i]);
	PG_RETURN_POINTER(top);
}

/* The state passes only between processes of one server, so its bytes will do. */
Datum
metacan_top_works_serialize(PG_FUNCTION_ARGS)
{
	const TopWorks *top = (TopWorks *) PG_GETARG_POINTER(0);

	PG_RETURN_BYTEA_P(
		cstring_to_text_with_len((const char *) top->works, top->count * (int) sizeof(RankedWork)));
}

/* The inverse. */
Datum
metacan_top_works_deserialize(PG_FUNCTION_ARGS)
{
	const bytea *bytes = PG_GETARG_BYTEA_PP(0);
	TopWorks *top = palloc(sizeof(TopWorks));

	top->count = (int) (VARSIZE_ANY_EXHDR(bytes) / sizeof(RankedWork));
	memcpy(top->works, VARDATA_ANY(bytes), VARSIZE_ANY_EXHDR(bytes));
	PG_RETURN_POINTER(top);
}

/* The ids, first rank first. */
Datum
metacan_top_works_final(PG_FUNCTION_ARGS)
{
	TopWorks *top = memcpy(palloc(sizeof(TopWorks)), PG_GETARG_POINTER(0), sizeof(TopWorks));
	Datum *ids = palloc(sizeof(Datum) * top->count);

	qsort(top->works, top->count, sizeof(RankedWork), compare_ranks);
	for (int i = 0; i < top->count; i++)
		ids[i] = CStringGetTextDatum(top->works[i].id);
	PG_RETURN_ARRAYTYPE_P(construct_array(ids, top->count, TEXTOID, -1, false, TYPALIGN_INT));
}
