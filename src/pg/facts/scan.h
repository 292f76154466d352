/* The foreign scan of the facts, whose state EXPLAIN reads too. */
#ifndef METACAN_FACTS_SCAN_H
#define METACAN_FACTS_SCAN_H

#include "foreign/fdwapi.h"

#include "pg/facts/cells.h"
#include "pg/facts/filter.h"

#define FACT_MEASURES (FACT_COLUMNS - FACT_STORED_COLUMNS)

typedef struct FactScan
{
	FactCursor *cursor;
	FactFilter *filter;
	FactCursor *work_cursor; /* NULL unless the works are filtered before their names are listed */
	FactFilter *work_filter;
	FactProjection outputs;
	AttrNumber measures[FACT_MEASURES]; /* 0 for one that is not wanted */
	bool needs_scores;
	FactCells *cells;	  /* NULL if it returns plain rows */
	FactLeaders *leaders; /* NULL if it returns them all */

	bool has_begun;
	bool has_ended;
	int next_row; /* of the batch */
	uint32 scores[MC_BATCH_ROWS];

	/* For EXPLAIN ANALYZE, over all loops. */
	uint64 rows_passed;
	uint64 rounds; /* how often the cells were filled */
} FactScan;

extern void fact_scan_begin(ForeignScanState *node, int flags);
extern TupleTableSlot *fact_scan_next(ForeignScanState *node);
extern void fact_scan_restart(ForeignScanState *node);
extern void fact_scan_end(ForeignScanState *node);
extern Size fact_scan_shared_size(ForeignScanState *node, ParallelContext *context);
extern void fact_scan_share(ForeignScanState *node, ParallelContext *context, void *shared);
extern void fact_scan_join(ForeignScanState *node, shm_toc *contents, void *shared);

#endif
