#include "postgres.h"

#include "access/detoast.h"
#include "miscadmin.h"
#include "utils/builtins.h"
#if PG_VERSION_NUM >= 160000
#include "varatt.h"
#endif

#include "pg/facts/cursor.h"

/* Fetching one id costs about as much as fetching this many more beside it. */
#define ID_GAP 512

/* A batch is narrowed when at most one row in this many is left. */
#define SPARSE 3

/* A cursor before the first row. */
FactCursor *
fact_cursor_create(FactReader *reader, FactGrain grain)
{
	FactCursor *cursor = palloc0(sizeof(FactCursor));

	cursor->reader = reader;
	cursor->grain = grain;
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
	FactGrain grain = cursor->grain;
	const char *name = shows_removed(cursor) ? fact_died_name(grain) : fact_dead_name(grain);
	struct varlena *data = fact_fetch(&cursor->reader->chunks, name, stripe_number(cursor), true);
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
	cursor->stripe.listed_count = count;
	pfree(data);
	pfree(unconstify(char *, name));
	MemoryContextSwitchTo(caller);
}

static void list_chosen_rows(FactCursor *cursor);

/* Make a batch of the next listed rows. */
static bool
next_listed_batch(FactCursor *cursor)
{
	FactProgress *stripe = &cursor->stripe;

	if (cursor->end == 0 && cursor->choose_works != NULL)
		list_chosen_rows(cursor);
	else if (cursor->end == 0)
		read_listed(cursor, (int) stripe_of(cursor)->died[cursor->grain]);
	cursor->end = stripe_rows(cursor, cursor->grain);
	cursor->count = cursor->left = Min(MC_BATCH_ROWS, stripe->listed_count - stripe->next_listed);
	cursor->is_narrowed = true;
	cursor->is_masked = false;
	cursor->has_works = cursor->choose_works != NULL;
	memcpy(cursor->rows, cursor->listed + stripe->next_listed, cursor->count * sizeof(uint32));
	if (cursor->has_works)
		memcpy(cursor->works, cursor->listed_works + stripe->next_listed,
			   cursor->count * sizeof(uint32));
	stripe->next_listed += cursor->count;
	return cursor->count > 0;
}

/* Make a batch of the next rows, with the dead ones masked. */
static bool
next_whole_batch(FactCursor *cursor)
{
	FactProgress *stripe = &cursor->stripe;
	int dead = (int) stripe_of(cursor)->dead[cursor->grain];

	if (cursor->end == 0 && dead > 0)
		read_listed(cursor, dead);
	cursor->first = cursor->end;
	cursor->count = (int) Min(MC_BATCH_ROWS, stripe_rows(cursor, cursor->grain) - cursor->first);
	cursor->left = cursor->count;
	cursor->end += cursor->count;
	cursor->is_narrowed = cursor->has_works = false;
	cursor->is_masked =
		stripe->next_listed < dead && cursor->listed[stripe->next_listed] < cursor->end;
	if (cursor->is_masked)
	{
		const uint32 *listed = cursor->listed;
		int next = stripe->next_listed;

		cursor->dead = listed + next;
		memset(cursor->mask, 1, cursor->count);
		for (; next < dead && listed[next] < cursor->end; next++)
			cursor->mask[listed[next] - cursor->first] = 0;
		cursor->left -= next - stripe->next_listed;
		stripe->next_listed = next;
	}
	return cursor->count > 0;
}

/* Go to the stripe's next batch, if there is one.  No row of it need be left. */
bool
fact_cursor_next_in_stripe(FactCursor *cursor)
{
	CHECK_FOR_INTERRUPTS();
	if (fact_shown_rows(cursor->reader, stripe_of(cursor), cursor->grain) == 0)
		return false;
	if (cursor->end == 0)
		cursor->rows_reached += fact_shown_rows(cursor->reader, stripe_of(cursor), cursor->grain);
	return shows_removed(cursor) || cursor->choose_works != NULL ? next_listed_batch(cursor)
																 : next_whole_batch(cursor);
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
	if (cursor->choose_works != NULL)
		mc_keep_passed(cursor->mask, 0, cursor->works, cursor->count, cursor->works);
	cursor->count = mc_keep_passed(cursor->mask, cursor->first, listed_rows(cursor), cursor->count,
								   cursor->rows);
	cursor->is_narrowed = true;
	cursor->is_masked = false;
	cursor->has_works = cursor->choose_works != NULL;
}

/* Leave out the rows of the batch whose verdict is 0. */
void
fact_cursor_keep(FactCursor *cursor, const uint8 *verdicts)
{
	if (!cursor->is_masked)
		memset(cursor->mask, 1, cursor->count);
	cursor->dead = NULL;
	cursor->left = mc_mask_rows(cursor->mask, verdicts, cursor->count);
	cursor->is_masked = cursor->left < cursor->count;
	if (cursor->is_narrowed || cursor->left <= cursor->count / SPARSE)
		fact_cursor_narrow(cursor);
}

static const char *
chunk_name(const FactCursor *cursor, int column)
{
	return fact_chunk_name(column, cursor->grain);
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
	cursor->data[column] = fact_fetch(&cursor->reader->chunks, chunk_name(cursor, column),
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
		FactGrain grain = cursor->grain;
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
		int column = FACT_COUNT_COLUMN(cursor->grain);
		uint32 rows = stripe_rows(cursor, cursor->grain);
		McError error;

		if (rows + MC_OWNERS_SLACK > cursor->owners_room)
		{
			free_if_any(cursor->owners);
			cursor->owners_room = rows + MC_OWNERS_SLACK;
			cursor->owners =
				MemoryContextAlloc(cursor->reader->context, cursor->owners_room * sizeof(uint16));
		}
		if (!mc_find_owners(chunk_of(cursor, column), rows, cursor->owners, &error))
			damaged(cursor, column, &error);
		cursor->stripe.has_owners = true;
	}
	return cursor->owners;
}

/* List the rows of the works that the chooser wants. */
static void
list_chosen_rows(FactCursor *cursor)
{
	MemoryContext context = cursor->reader->context;
	int column = FACT_COUNT_COLUMN(cursor->grain);
	uint32 rows = stripe_rows(cursor, cursor->grain);
	uint32 *works = MemoryContextAlloc(context, stripe_rows(cursor, GRAIN_WORK) * sizeof(uint32));
	int chosen = cursor->choose_works(cursor->chooser_state, cursor->place, works);
	McError error;

	if (cursor->listed == NULL || rows > cursor->listed_room)
	{
		free_if_any(cursor->listed);
		cursor->listed_room = rows;
		cursor->listed = MemoryContextAlloc(context, 2 * sizeof(uint32) * rows);
		cursor->listed_works = cursor->listed + rows;
	}
	if (chosen > 0 && !mc_find_rows(chunk_of(cursor, column), rows, works, chosen, cursor->listed,
									cursor->listed_works, &cursor->stripe.listed_count, &error))
		damaged(cursor, column, &error);
	pfree(works);
}

/* The work of each row of the batch, or NULL if they are the works from "first" on. */
const uint32 *
fact_cursor_works(FactCursor *cursor)
{
	if (cursor->grain == GRAIN_WORK)
		return listed_rows(cursor);
	if (cursor->has_works)
		return cursor->works;

	if (cursor->grain == GRAIN_CATEGORY)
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
			   fact_is_listed(column, cursor->grain) ? listed_rows(cursor)
													 : fact_cursor_works(cursor),
			   cursor->reader->limits[column], codes);
}

/*
 * Read a column's codes as bytes, less a base that is below its limit, if the batch allows that.
 * They are not checked against the limit.
 */
bool
fact_cursor_bytes(FactCursor *cursor, int column, uint8 *bytes, uint32 *base)
{
	const McChunk *chunk;

	if (cursor->is_narrowed ||
		(cursor->grain != GRAIN_WORK && !fact_is_listed(column, cursor->grain)))
		return false;
	chunk = chunk_of(cursor, column);
	if (chunk->bits == 0 || chunk->bits > 8 || chunk->base >= cursor->reader->limits[column] ||
		chunk->base > PG_INT32_MAX)
		return false;
	mc_read_bytes(chunk, cursor->first, cursor->count, bytes);
	*base = chunk->base;
	return true;
}

/* Begin the keys with the lane, and with as many columns as are bytes and fit in 16 bits. */
static int
begin_keys(FactCursor *cursor, const List *columns, uint32 lanes, uint32 *keys)
{
	uint16 short_keys[MC_BATCH_ROWS];
	uint8 bytes[MC_BATCH_ROWS];
	uint64 combinations = lanes;
	int taken = 0;

	mc_begin_short_keys(short_keys, lanes, cursor->count);
	for (uint32 base; taken < list_length(columns); taken++)
	{
		int column = list_nth_int(columns, taken);
		uint64 limit = cursor->reader->limits[column];

		combinations *= limit;
		if (combinations > PG_UINT16_MAX || !fact_cursor_bytes(cursor, column, bytes, &base))
			break;

		/* Reading the codes in full reports the damage. */
		if (base + mc_extend_short_keys(short_keys, bytes, base, limit, cursor->count) >= limit)
			fact_cursor_codes(cursor, column, keys);
	}
	mc_widen_keys(short_keys, cursor->count, keys);
	return taken;
}

/*
 * Make one number of each row's codes, as its digits.  A digit before those deals the rows out to
 * so many lanes, a power of two.  All combinations must fit in 32 bits.
 */
void
fact_cursor_keys(FactCursor *cursor, const List *columns, uint32 lanes, uint32 *keys)
{
	uint32 codes[MC_BATCH_ROWS];

	if (lanes == 1 && list_length(columns) == 1)
	{
		fact_cursor_codes(cursor, linitial_int(columns), keys);
		return;
	}
	for (int i = begin_keys(cursor, columns, lanes, keys); i < list_length(columns); i++)
	{
		int column = list_nth_int(columns, i);

		fact_cursor_codes(cursor, column, codes);
		mc_extend_keys(keys, codes, (uint32) cursor->reader->limits[column], cursor->count);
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
Datum
fact_cursor_id(FactCursor *cursor, int row)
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
