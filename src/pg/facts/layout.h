/* The chunks that describe the others: each column's highest code, and the list of stripes. */
#ifndef METACAN_FACTS_LAYOUT_H
#define METACAN_FACTS_LAYOUT_H

#include "fmgr.h"

#include "pg/facts/columns.h"
#include "pg/facts/fetch.h"

typedef struct FactStripe
{
	uint32 number; /* of its chunks */
	uint32 is_new; /* whether the last refresh wrote it */
	uint32 rows[FACT_GRAINS];
	uint32 dead[FACT_GRAINS]; /* of those rows */
	uint32 died[FACT_GRAINS]; /* of the dead, in the last refresh */
} FactStripe;

typedef struct FactLayout
{
	uint32 highest[FACT_STORED_COLUMNS]; /* code, of each dictionary or count */
	int count;
	FactStripe *stripes;
} FactLayout;

extern void fact_read_layout(const FactChunks *chunks, FactLayout *layout);
extern void fact_put_layout(FunctionCallInfo fcinfo, const FactLayout *layout);

static inline uint32
fact_live_rows(const FactStripe *stripe, FactGrain grain)
{
	return stripe->rows[grain] - stripe->dead[grain];
}

#endif
