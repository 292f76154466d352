/* Counts rows into cells: one for each combination of the codes of some columns. */
#ifndef METACAN_FACTS_CELLS_H
#define METACAN_FACTS_CELLS_H

#include "pg/facts/leaders.h"

typedef struct FactCell
{
	uint64 key; /* its digits are the codes */
	uint32 weight;
	McScores scores;
} FactCell;

typedef struct FactCells FactCells;

extern FactCells *fact_cells_create(FactCursor *cursor, List *columns, bool sums, bool bounds);
extern void fact_cells_clear(FactCells *cells);
extern bool fact_cells_are_full(const FactCells *cells);
extern void fact_cells_add_batch(FactCells *cells);
extern void fact_cells_finish(FactCells *cells);
extern void fact_cells_keep_leaders(FactCells *cells, FactLeaders *leaders);
extern bool fact_cells_next(FactCells *cells, FactCell *cell);
extern Size fact_cells_memory(const FactCells *cells);

#endif
