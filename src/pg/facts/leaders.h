/*
 * Under ORDER BY with LIMIT, a scan need not return what enough others are known to beat.  It
 * returns all ties, and in no order, so the sort above it still decides.
 */
#ifndef METACAN_FACTS_LEADERS_H
#define METACAN_FACTS_LEADERS_H

#include "lib/binaryheap.h"

#include "pg/facts/cursor.h"

/* The first sort key of a query, and its LIMIT. */
typedef struct FactRanking
{
	int limit;	/* with the OFFSET; 0 if everything must be returned */
	int column; /* an integer, conflict_score, or the weight of a cell */
	bool is_descending;
	bool nulls_first;
} FactRanking;

/* The highest ranks so far, as many as the limit. */
typedef struct FactLeaders
{
	FactRanking ranking;
	binaryheap *heap;
	uint32 least; /* 0 until there are that many */
} FactLeaders;

extern FactLeaders *fact_leaders_create(FactRanking ranking);
extern void fact_leaders_clear(FactLeaders *leaders);
extern void fact_leaders_narrow(FactLeaders *leaders, FactCursor *cursor);

static inline void
fact_leaders_add(FactLeaders *leaders, uint32 rank)
{
	if (rank > leaders->least)
	{
		binaryheap_replace_first(leaders->heap, UInt32GetDatum(rank));
		leaders->least = DatumGetUInt32(binaryheap_first(leaders->heap));
	}
}

#endif
