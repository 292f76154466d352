/*
 * Walks the facts in batches of rows.  Filters narrow a batch, and a column is read only for the
 * rows that are left, so a chunk that none of them needs is never fetched.
 */
#ifndef METACAN_FACTS_CURSOR_H
#define METACAN_FACTS_CURSOR_H

#include "executor/tuptable.h"

#include "core/facts/batch.h"
#include "pg/facts/reader.h"

/* What has been read of a stripe.  It is all zeros at first. */
typedef struct FactStripe
{
	McChunk chunks[FACT_STORED_COLUMNS];
	bool has_owners;
	uint32 window_first; /* the works whose ids are in the window */
	uint32 window_end;
} FactStripe;

typedef struct FactCursor
{
	FactReader *reader;
	int stripe_number;
	FactStripe stripe;

	/*
	 * Each of these is freed only as the next takes its place.  If a whole stripe were freed at
	 * once, malloc() would give the memory back to the system, and fault it in again for the next.
	 */
	struct varlena *data[FACT_STORED_COLUMNS]; /* of the chunks; the ids are not detoasted */
	struct varlena *window;					   /* a slice of the ids */
	uint16 *owners;							   /* the work of each row of a list of names */

	/* The batch: "count" rows of the stripe, those listed or else those from "first" on. */
	int count;
	uint32 first;
	uint32 end; /* where the next batch begins */
	bool is_narrowed;
	bool has_works;
	uint32 rows[MC_BATCH_ROWS];
	uint32 works[MC_BATCH_ROWS]; /* of those rows, in a list */
} FactCursor;

/* Some columns of a foreign table, and their codes in one batch. */
typedef struct FactProjection
{
	List *columns;
	List *attributes;
	uint32 (*codes)[MC_BATCH_ROWS];
} FactProjection;

extern FactCursor *fact_cursor_create(FactReader *reader);
extern void fact_cursor_seek(FactCursor *cursor, int stripe);
extern bool fact_cursor_next(FactCursor *cursor);
extern void fact_cursor_narrow(FactCursor *cursor, const uint8 *verdicts);
extern void fact_cursor_codes(FactCursor *cursor, int column, uint32 *codes);
extern void fact_cursor_keys(FactCursor *cursor, const List *columns, uint32 *keys);

extern void fact_projection_add(FactProjection *projection, int column, AttrNumber attribute);
extern void fact_projection_read(FactProjection *projection, FactCursor *cursor);
extern void fact_project_row(const FactProjection *projection, FactCursor *cursor, int row,
							 TupleTableSlot *slot);
extern void fact_project_key(const FactProjection *projection, FactReader *reader, uint64 key,
							 TupleTableSlot *slot);

#endif
