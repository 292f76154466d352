/*
 * Walks the facts in batches of rows, of which dead rows and those that fail a filter are left out.
 *
 * Reading a column for every row is much cheaper, for each, than reading it for chosen ones.  So at
 * first the rows that are left out are only masked, and the batch is narrowed once few are left.
 */
#ifndef METACAN_FACTS_CURSOR_H
#define METACAN_FACTS_CURSOR_H

#include "port/atomics.h"

#include "core/facts/batch.h"
#include "pg/facts/reader.h"

/* What has been read of a stripe.  It is all zeros at first. */
typedef struct FactProgress
{
	McChunk chunks[FACT_STORED_COLUMNS];
	bool has_owners;
	int listed_count;
	int next_listed;
	uint32 window_first; /* the works whose ids are in the window */
	uint32 window_end;
} FactProgress;

/* Lists the works of the stripe at this place whose rows are wanted, and returns how many. */
typedef int (*FactWorkChooser)(void *state, int place, uint32 *works);

typedef struct FactCursor
{
	FactReader *reader;
	FactGrain grain;
	pg_atomic_uint32 *shared_place; /* of the next stripe, in a parallel scan */
	int place;						/* of the stripe in the layout; -1 before the first */
	FactProgress stripe;
	uint64 rows_reached;		  /* in all the stripes that it has begun */
	FactWorkChooser choose_works; /* NULL if all are wanted; only for a list of names */
	void *chooser_state;

	/*
	 * Each of these is freed only as the next takes its place.  If a whole stripe were freed at
	 * once, malloc() would give the memory back to the system, and fault it in again for the next.
	 */
	struct varlena *data[FACT_STORED_COLUMNS]; /* of the chunks; the ids are not detoasted */
	struct varlena *window;					   /* a slice of the ids */
	uint32 *listed;		  /* the dead rows, or else the only ones that are wanted */
	uint32 *listed_works; /* of the rows of chosen works */
	uint32 listed_room;
	uint16 *owners; /* the work of each row of a list of names */
	uint32 owners_room;

	/* The batch: "count" rows of the stripe, those listed or else those from "first" on. */
	int count;
	uint32 first;
	uint32 end;			/* where the next batch begins */
	int left;			/* those of the "count" that are not masked */
	const uint32 *dead; /* the masked rows, as long as only dead ones are; else NULL */
	bool is_narrowed;
	bool is_masked;
	bool has_works;
	uint8 mask[MC_BATCH_ROWS]; /* 0 for a row that is left out */
	uint32 rows[MC_BATCH_ROWS];
	uint32 works[MC_BATCH_ROWS]; /* of those rows, in a list */
} FactCursor;

extern FactCursor *fact_cursor_create(FactReader *reader, FactGrain grain);
extern void fact_cursor_seek(FactCursor *cursor, int place);
extern bool fact_cursor_next_in_stripe(FactCursor *cursor);
extern bool fact_cursor_next(FactCursor *cursor);
extern void fact_cursor_keep(FactCursor *cursor, const uint8 *verdicts);
extern void fact_cursor_narrow(FactCursor *cursor);
extern const uint32 *fact_cursor_works(FactCursor *cursor);
extern void fact_cursor_codes(FactCursor *cursor, int column, uint32 *codes);
extern bool fact_cursor_bytes(FactCursor *cursor, int column, uint8 *bytes, uint32 *base);
extern void fact_cursor_keys(FactCursor *cursor, const List *columns, uint32 lanes, uint32 *keys);
extern Datum fact_cursor_id(FactCursor *cursor, int row);

#endif
