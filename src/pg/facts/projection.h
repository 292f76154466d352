/* Turns codes back into values, in the slot of a foreign table. */
#ifndef METACAN_FACTS_PROJECTION_H
#define METACAN_FACTS_PROJECTION_H

#include "executor/tuptable.h"

#include "pg/facts/cursor.h"

/* Some columns of a foreign table, and their codes in one batch. */
typedef struct FactProjection
{
	List *columns;
	List *attributes;
	uint32 (*codes)[MC_BATCH_ROWS];
} FactProjection;

extern void fact_projection_add(FactProjection *projection, int column, AttrNumber attribute);
extern void fact_projection_read(FactProjection *projection, FactCursor *cursor);
extern void fact_project_row(const FactProjection *projection, FactCursor *cursor, int row,
							 TupleTableSlot *slot);
extern void fact_project_key(const FactProjection *projection, FactReader *reader, uint64 key,
							 TupleTableSlot *slot);

#endif
