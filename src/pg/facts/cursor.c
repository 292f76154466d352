#include "postgres.h"

#include "access/detoast.h"
#include "miscadmin.h"
#include "utils/builtins.h"

#include "pg/facts/cursor.h"

/* Fetching one id costs about as much as fetching this many more beside it. */
#define ID_GAP 512

/* A batch is narrowed when at most one row in this many is left. */
#define SPARSE 3

/* A cursor before the first row. */
FactCursor *
fact_cursor_create(FactReader *reader)
{
	FactCursor *cursor = palloc0(sizeof(FactCursor));

	cursor->reader = reader;
	cursor->place = -1;
	return cursor;
}

/* Go to just before the first row of a stripe, or with -1 of them all. */
void
fact_cursor_seek(FactCursor *cursor, int place)
{
	memset(&cursor->stripe, 0, sizeof(cursor->stripe));
	cursor->place = place;
	cursor->end = 0;
	cursor->count = cursor->left = 0;
}

static const FactStripe *
stripe_of(const FactCursor *cursor)
{
	return &cursor->reader->layout.stripes[cursor->place];
}

static uint32
stripe_rows(const FactCursor *cursor, FactGrain grain)
{
	return stripe_of(cursor)->rows[grain];
}

static int
stripe_number(const FactCursor *cursor)
{
	return (int) stripe_of(cursor)->number;
}

static bool
shows_removed(const FactCursor *cursor)
{
	return cursor->reader->shows_changes && !stripe_of(cursor)->is_new;
}

static void
free_if_any(void *memory)
{
	if (memory != NULL)
		pfree(memory);
}

/* Read a list of this many rows of the stripe, which must be in order. */
static void
read_listed(FactCursor *cursor, int expected)
{
	MemoryContext caller = MemoryContextSwitchTo(cursor->reader->context);
	FactGrain grain = cursor->reader->grain;
	const char *name = shows_removed(cursor) ? fact_died_name(grain) : fact_dead_name(grain);
	struct varlena *data = fact_fetch(cursor->reader, name, stripe_number(cursor), true);
	int count;
	bool fits;

	free_if_any(cursor->listed);
	cursor->listed = fact_read_list(data, name, stripe_number(cursor), &count);
	fits = count == expected && cursor->listed[count - 1] < stripe_rows(cursor, grain);
	for (int i = 1; i < count; i++)
		fits &= cursor->listed[i - 1] < cursor->listed[i];
	if (!fits)
		fact_damaged(name, stripe_number(cursor),
					 &(McError){.message = "it does not list the stripe's dead rows in order"});
	pfree(data);
	pfree(unconstify(char *, name));
	MemoryContextSwitchTo(caller);
}

/* Mask the dead rows of a new batch or, in a table of changes, keep only the removed ones. */
static void
apply_list(FactCursor *cursor)
{
	const FactStripe *stripe = stripe_of(cursor);
	int listed = (int) (shows_removed(cursor) ? stripe->died : stripe->dead)[cursor->reader->grain];
	int first = cursor->stripe.next_listed;
	int end = first;

	if (listed > 0 && cursor->first == 0)
		read_listed(cursor, listed);
	while (end < listed && cursor->listed[end] < cursor->end)
		end++;
	cursor->stripe.next_listed = end;

	if (shows_removed(cursor))
	{
		cursor->count = cursor->left = end - first;
		cursor->is_narrowed = true;
		memcpy(cursor->rows, cursor->listed + first, cursor->count * sizeof(uint32));
	}
	else if (end > first)
	{
		cursor->left -= end - first;
		cursor->is_masked = true;
		memset(cursor->mask, 1, cursor->count);
		for (const uint32 *dead = cursor->listed + first; dead < cursor->listed + end; dead++)
			cursor->mask[*dead - cursor->first] = 0;
	}
}

/* Go to the stripe's next batch, if there is one.  No row of it need be left. */
bool
fact_cursor_next_in_stripe(FactCursor *cursor)
{
	FactGrain grain = cursor->reader->grain;

	CHECK_FOR_INTERRUPTS();
	if (cursor->end == stripe_rows(cursor, grain) ||
		fact_shown_rows(cursor->reader, stripe_of(cursor), grain) == 0)
		return false;
	cursor->first = cursor->end;
	cursor->count = (int) Min(MC_BATCH_ROWS, stripe_rows(cursor, grain) - cursor->first);
	cursor->left = cursor->count;
	cursor->end += cursor->count;
	cursor->is_narrowed = cursor->is_masked = cursor->has_works = false;
	apply_list(cursor);
	return true;
}

/* Go to the next batch, if there is one. */
bool
fact_cursor_next(FactCursor *cursor)
{
	while (cursor->place < cursor->reader->layout.count)
	{
		if (cursor->place >= 0 && fact_cursor_next_in_stripe(cursor))
			return true;
		fact_cursor_seek(cursor, cursor->shared_place != NULL
									 ? (int) pg_atomic_fetch_add_u32(cursor->shared_place, 1)
									 : cursor->place + 1);
	}
	return false;
}

static const uint32 *
listed_rows(const FactCursor *cursor)
{
	return cursor->is_narrowed ? cursor->rows : NULL;
}

/* Drop the masked rows from the batch. */
void
fact_cursor_narrow(FactCursor *cursor)
{
	if (!cursor->is_masked)
		return;
	cursor->count = mc_keep_passed(cursor->mask, cursor->first, listed_rows(cursor), cursor->count,
								   cursor->rows);
	cursor->is_narrowed = true;
	cursor->is_masked = cursor->has_works = false;
}

/* Leave out the rows of the batch whose verdict is 0. */
void
fact_cursor_keep(FactCursor *cursor, const uint8 *verdicts)
{
	if (!cursor->is_masked)
		memset(cursor->mask, 1, cursor->count);
	cursor->left = mc_mask_rows(cursor->mask, verdicts, cursor->count);
	cursor->is_masked = cursor->left < cursor->count;
	if (cursor->is_narrowed || cursor->left <= cursor->count / SPARSE)
		fact_cursor_narrow(cursor);
}

static const char *
chunk_name(const FactCursor *cursor, int column)
{
	return fact_chunk_name(column, cursor->reader->grain);
}

static void __attribute__((noreturn))
damaged(const FactCursor *cursor, int column, const McError *error)
{
	fact_damaged(chunk_name(cursor, column), stripe_number(cursor), error);
}

static struct varlena *
fetch(FactCursor *cursor, int column)
{
	MemoryContext caller = MemoryContextSwitchTo(cursor->reader->context);

	free_if_any(cursor->data[column]);
	cursor->data[column] = fact_fetch(cursor->reader, chunk_name(cursor, column),
									  stripe_number(cursor), column != FACT_WORK_ID);
	MemoryContextSwitchTo(caller);
	return cursor->data[column];
}

static const McChunk *
chunk_of(FactCursor *cursor, int column)
{
	McChunk *chunk = &cursor->stripe.chunks[column];

	if (column == FACT_IS_REMOVED)
		chunk->base = FACT_BOOLEAN_CODE(shows_removed(cursor));
	else if (chunk->values == NULL)
	{
		FactGrain grain = cursor->reader->grain;
		uint32 count = stripe_rows(cursor, fact_is_listed(column, grain) ? grain : GRAIN_WORK);
		McChunk read = fact_read_header(fetch(cursor, column), chunk_name(cursor, column),
										stripe_number(cursor));
		McError error;

		if (!mc_check_codes(&read, count, &error))
			damaged(cursor, column, &error);
		*chunk = read;
	}
	return chunk;
}

static void
read_codes(FactCursor *cursor, int column, const uint32 *places, uint64 limit, uint32 *codes)
{
	McError error;

	if (!mc_read_codes(chunk_of(cursor, column), cursor->first, places, cursor->count, limit, codes,
					   &error))
		damaged(cursor, column, &error);
}

static const uint16 *
owners_of_names(FactCursor *cursor)
{
	if (!cursor->stripe.has_owners)
	{
		int column = FACT_COUNT_COLUMN(cursor->reader->grain);
		uint32 rows = stripe_rows(cursor, cursor->reader->grain);
		McError error;

		free_if_any(cursor->owners);
		cursor->owners =
			MemoryContextAlloc(cursor->reader->context, (rows + MC_OWNERS_SLACK) * sizeof(uint16));
		if (!mc_find_owners(chunk_of(cursor, column), rows, cursor->owners, &error))
			damaged(cursor, column, &error);
		cursor->stripe.has_owners = true;
	}
	return cursor->owners;
}

/* The work of each row of the batch, or NULL if they are the works from "first" on. */
const uint32 *
fact_cursor_works(FactCursor *cursor)
{
	if (cursor->reader->grain == GRAIN_WORK)
		return listed_rows(cursor);
	if (cursor->has_works)
		return cursor->works;

	if (cursor->reader->grain == GRAIN_CATEGORY)
		read_codes(cursor, FACT_CATEGORY_WORK, listed_rows(cursor), stripe_rows(cursor, GRAIN_WORK),
				   cursor->works);
	else
		mc_look_up_owners(owners_of_names(cursor), cursor->first, listed_rows(cursor),
						  cursor->count, cursor->works);
	cursor->has_works = true;
	return cursor->works;
}

/* Read a column's code for each row of the batch. */
void
fact_cursor_codes(FactCursor *cursor, int column, uint32 *codes)
{
	read_codes(cursor, column,
			   fact_is_listed(column, cursor->reader->grain) ? listed_rows(cursor)
															 : fact_cursor_works(cursor),
			   cursor->reader->limits[column], codes);
}

/* Make one number of each row's codes, as its digits.  All combinations must fit in 32 bits. */
void
fact_cursor_keys(FactCursor *cursor, const List *columns, uint32 *keys)
{
	uint32 codes[MC_BATCH_ROWS];
	ListCell *cell;

	if (columns == NIL)
	{
		memset(keys, 0, cursor->count * sizeof(uint32));
		return;
	}
	fact_cursor_codes(cursor, linitial_int(columns), keys);
	for_each_from(cell, columns, 1)
	{
		fact_cursor_codes(cursor, lfirst_int(cell), codes);
		mc_extend_keys(keys, codes, (uint32) cursor->reader->limits[lfirst_int(cell)],
					   cursor->count);
	}
}

static void
open_ids(FactCursor *cursor)
{
	struct varlena *ids = fetch(cursor, FACT_WORK_ID);
	McChunk *chunk = &cursor->stripe.chunks[FACT_WORK_ID];
	McError error;

	if (!mc_read_header((const uint8 *) VARDATA(detoast_attr_slice(ids, 0, MC_CHUNK_HEADER)),
						toast_raw_datum_size(PointerGetDatum(ids)) - VARHDRSZ, chunk, &error) ||
		!mc_check_ids(chunk, stripe_rows(cursor, GRAIN_WORK), &error))
		damaged(cursor, FACT_WORK_ID, &error);
}

/*
 * Read the id of a row of the batch, and those of later rows while they lie close together.  The
 * ids are by far the largest column, and a query that lists works often wants only a few.
 */
static void
move_window(FactCursor *cursor, const uint32 *works, int row)
{
	FactProgress *stripe = &cursor->stripe;
	MemoryContext caller;
	int last = row;
	int width;

	if (stripe->window_end == 0)
		open_ids(cursor);
	while (last + 1 < cursor->count && (works == NULL || works[last + 1] - works[last] < ID_GAP))
		last++;
	stripe->window_first = works != NULL ? works[row] : cursor->first + row;
	stripe->window_end = (works != NULL ? works[last] : cursor->first + last) + 1;
	width = stripe->chunks[FACT_WORK_ID].bits / 8;
	free_if_any(cursor->window);
	caller = MemoryContextSwitchTo(cursor->reader->context);
	cursor->window = detoast_attr_slice(
		cursor->data[FACT_WORK_ID], (int32) (MC_CHUNK_HEADER + stripe->window_first * width),
		(int32) (stripe->window_end - stripe->window_first) * width);
	MemoryContextSwitchTo(caller);
}

/* The id of a row of the batch, in the current memory context. */
static Datum
id_of(FactCursor *cursor, int row)
{
	const uint32 *works = fact_cursor_works(cursor);
	uint32 work = works != NULL ? works[row] : cursor->first + row;
	FactProgress *stripe = &cursor->stripe;
	McError error;
	McSpan id;
	int bits;

	if (work < stripe->window_first || work >= stripe->window_end)
		move_window(cursor, works, row);
	bits = stripe->chunks[FACT_WORK_ID].bits;
	if (!mc_read_id((const uint8 *) VARDATA(cursor->window) +
						(size_t) (work - stripe->window_first) * (bits / 8),
					bits, &id, &error))
		damaged(cursor, FACT_WORK_ID, &error);
	return PointerGetDatum(cstring_to_text_with_len(id.text, (int) id.length));
}

void
fact_projection_add(FactProjection *projection, int column, AttrNumber attribute)
{
	projection->columns = lappend_int(projection->columns, column);
	projection->attributes = lappend_int(projection->attributes, attribute);
}

/* Read the codes of the batch, for fact_project_row(). */
void
fact_projection_read(FactProjection *projection, FactCursor *cursor)
{
	ListCell *cell;

	if (projection->codes == NULL)
		projection->codes = MemoryContextAlloc(
			cursor->reader->context, list_length(projection->columns) * sizeof(*projection->codes));
	foreach (cell, projection->columns)
		if (lfirst_int(cell) != FACT_WORK_ID)
			fact_cursor_codes(cursor, lfirst_int(cell),
							  projection->codes[foreach_current_index(cell)]);
}

static inline void
project(FactReader *reader, int column, uint32 code, TupleTableSlot *slot, AttrNumber attribute)
{
	slot->tts_values[attribute - 1] = fact_value(reader, column, code);
	slot->tts_isnull[attribute - 1] = code == 0;
}

/* Put the values of a row of the batch in a slot. */
void
fact_project_row(const FactProjection *projection, FactCursor *cursor, int row,
				 TupleTableSlot *slot)
{
	for (int i = 0; i < list_length(projection->columns); i++)
	{
		int column = list_nth_int(projection->columns, i);
		AttrNumber attribute = (AttrNumber) list_nth_int(projection->attributes, i);

		if (column == FACT_WORK_ID)
		{
			slot->tts_values[attribute - 1] = id_of(cursor, row);
			slot->tts_isnull[attribute - 1] = false;
		}
		else
			project(cursor->reader, column, projection->codes[i][row], slot, attribute);
	}
}

/* Put in a slot the values whose codes are the digits of a key. */
void
fact_project_key(const FactProjection *projection, FactReader *reader, uint64 key,
				 TupleTableSlot *slot)
{
	for (int i = list_length(projection->columns) - 1; i >= 0; i--)
	{
		int column = list_nth_int(projection->columns, i);

		project(reader, column, (uint32) (key % reader->limits[column]), slot,
				(AttrNumber) list_nth_int(projection->attributes, i));
		key /= reader->limits[column];
	}
}
