#include "postgres.h"

#include "pg/facts/leaders.h"

static int
lowest_first(Datum a, Datum b, void *unused)
{
	return (DatumGetUInt32(a) < DatumGetUInt32(b)) - (DatumGetUInt32(a) > DatumGetUInt32(b));
}

FactLeaders *
fact_leaders_create(FactRanking ranking)
{
	FactLeaders *leaders = palloc(sizeof(FactLeaders));

	leaders->ranking = ranking;
	leaders->heap = binaryheap_allocate(ranking.limit, lowest_first, NULL);
	fact_leaders_clear(leaders);
	return leaders;
}

void
fact_leaders_clear(FactLeaders *leaders)
{
	binaryheap_reset(leaders->heap);
	for (int i = 0; i < leaders->ranking.limit; i++)
		binaryheap_add(leaders->heap, UInt32GetDatum(0));
	leaders->least = 0;
}

/* What sorts earlier has a higher rank.  NULL may tie with an extreme value, which does no harm. */
static inline uint32
rank_of(const FactRanking *ranking, FactReader *reader, uint32 code)
{
	uint32 rank = code;

	if (code == 0)
		return ranking->nulls_first ? PG_UINT32_MAX : 0;
	if (ranking->column != FACT_CONFLICT_SCORE)
		rank = DatumGetUInt32(fact_value(reader, ranking->column, code)) - (uint32) PG_INT32_MIN;
	return ranking->is_descending ? rank : ~rank;
}

/* Narrow the cursor's batch to the rows that are among the leaders so far. */
void
fact_leaders_narrow(FactLeaders *leaders, FactCursor *cursor)
{
	const FactRanking ranking = leaders->ranking;
	uint32 ranks[MC_BATCH_ROWS];
	uint8 verdicts[MC_BATCH_ROWS];

	fact_cursor_narrow(cursor);
	fact_cursor_codes(cursor, ranking.column, ranks);
	for (int row = 0; row < cursor->count; row++)
	{
		ranks[row] = rank_of(&ranking, cursor->reader, ranks[row]);
		fact_leaders_add(leaders, ranks[row]);
	}
	for (int row = 0; row < cursor->count; row++)
		verdicts[row] = ranks[row] >= leaders->least;
	fact_cursor_keep(cursor, verdicts);
}
