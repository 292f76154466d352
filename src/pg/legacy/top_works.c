/* top_works(work_id, score), which finds the top lists in a restore of store version 1. */
#include "postgres.h"

#include "access/htup_details.h"
#include "catalog/pg_type.h"
#include "fmgr.h"
#include "utils/array.h"
#include "utils/builtins.h"
#include "utils/float.h"

#include "core/record/work.h"

PG_FUNCTION_INFO_V1(metacan_top_works_add);
PG_FUNCTION_INFO_V1(metacan_top_works_final);

#define TOP_WORKS 1000

typedef struct RankedWork
{
	float score;
	char id[MC_WORK_ID_SIZE];
} RankedWork;

typedef struct TopWorks
{
	int count;
	RankedWork works[4 * TOP_WORKS];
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

static void
keep_the_top(TopWorks *top)
{
	qsort(top->works, top->count, sizeof(RankedWork), compare_ranks);
	top->count = Min(top->count, TOP_WORKS);
}

/* Transition; a row with a NULL is skipped. */
Datum
metacan_top_works_add(PG_FUNCTION_ARGS)
{
	MemoryContext context;
	TopWorks *top;

	if (!AggCheckCallContext(fcinfo, &context))
		elog(ERROR, "a function of top_works() was called outside the aggregate");
	top = PG_ARGISNULL(0) ? MemoryContextAllocZero(context, sizeof(TopWorks))
						  : (TopWorks *) PG_GETARG_POINTER(0);
	if (!PG_ARGISNULL(1) && !PG_ARGISNULL(2))
	{
		RankedWork *work;

		if (top->count == lengthof(top->works))
			keep_the_top(top);
		work = &top->works[top->count++];
		work->score = PG_GETARG_FLOAT4(2);
		text_to_cstring_buffer(PG_GETARG_TEXT_PP(1), work->id, sizeof(work->id));
	}
	PG_RETURN_POINTER(top);
}

/* The ids, first rank first. */
Datum
metacan_top_works_final(PG_FUNCTION_ARGS)
{
	TopWorks *top = (TopWorks *) PG_GETARG_POINTER(0);
	Datum ids[TOP_WORKS];

	keep_the_top(top);
	for (int i = 0; i < top->count; i++)
		ids[i] = CStringGetTextDatum(top->works[i].id);
	PG_RETURN_ARRAYTYPE_P(construct_array(ids, top->count, TEXTOID, -1, false, TYPALIGN_INT));
}
