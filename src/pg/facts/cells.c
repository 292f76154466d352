/*
 * If all combinations fit in work_mem, a cell's number is its key.  Otherwise a hash table numbers
 * the keys that occur.  When that is full, the scan returns its cells and starts again with none,
 * so a key may come more than once.  The aggregate above adds those up, and can spill to disk.
 *
 * Masked rows are counted too, which spares a branch, but in a few spare cells after the last key.
 */
#include "postgres.h"

#include "miscadmin.h"
#include "port/pg_bitutils.h"
#include "utils/memutils.h"

#include "pg/facts/cells.h"

/* Clearing and searching more cells than this usually takes longer than hashing the keys. */
#define MAX_DIRECT_CELLS (1 << 22)

/* Beyond this many combinations, the lanes would not stay in the processor's first cache. */
#define MAX_LANED_CELLS 2048

typedef struct Entry
{
	uint64 key;
	uint32 cell;
	char status;
} Entry;

#define SH_PREFIX keys
#define SH_ELEMENT_TYPE Entry
#define SH_KEY_TYPE uint64
#define SH_KEY key
#define SH_HASH_KEY(table, key)                                                                    \
	((uint32) (((key) ^ (key) >> 29) * UINT64CONST(0x9E3779B97F4A7C15) >> 32))
#define SH_EQUAL(table, a, b) ((a) == (b))
#define SH_SCOPE static inline
#define SH_DECLARE
#define SH_DEFINE
#include "lib/simplehash.h"

struct FactCells
{
	FactCursor *cursor;
	List *columns;
	bool sums;
	bool bounds;
	MemoryContext context;

	uint32 lanes; /* of each cell */
	uint32 count;
	uint32 room;
	uint32 *weights;
	McScores *scores; /* NULL unless there are sums or bounds */

	/* Only if the keys are hashed. */
	keys_hash *table;
	uint64 *keys;
	uint32 most;

	uint32 next;
	uint32 least_weight; /* of a cell that is returned */
};

static void *
resize(FactCells *cells, void *array, Size item)
{
	return array != NULL ? repalloc_huge(array, cells->room * item)
						 : MemoryContextAllocHuge(cells->context, cells->room * item);
}

static void
make_room(FactCells *cells, uint32 room)
{
	cells->room = room;
	cells->weights = resize(cells, cells->weights, sizeof(uint32));
	if (cells->sums || cells->bounds)
		cells->scores = resize(cells, cells->scores, sizeof(McScores));
	if (cells->table != NULL)
		cells->keys = resize(cells, cells->keys, sizeof(uint64));
}

static void
zero_cells(FactCells *cells, uint32 first)
{
	memset(cells->weights + first, 0, (cells->count - first) * sizeof(uint32));
	if (cells->scores != NULL)
		memset(cells->scores + first, 0, (cells->count - first) * sizeof(McScores));
}

/* Cells that must be cleared before use; NULL if the combinations are too many for a key. */
FactCells *
fact_cells_create(FactCursor *cursor, List *columns, bool sums, bool bounds)
{
	uint64 combinations = fact_combinations(cursor->reader, columns);
	uint64 memory = (uint64) work_mem * 1024;
	Size cell_size = sizeof(uint32) + (sums || bounds ? sizeof(McScores) : 0);
	FactCells *cells;

	if (combinations == PG_UINT64_MAX)
		return NULL;
	cells = palloc(sizeof(FactCells));
	*cells = (FactCells){.cursor = cursor, .columns = columns, .sums = sums, .bounds = bounds};
	cells->context =
		AllocSetContextCreate(CurrentMemoryContext, "metacan cells", ALLOCSET_SMALL_SIZES);
	cells->lanes =
		combinations <= Min(memory / cell_size / MC_LANES, MAX_LANED_CELLS) ? MC_LANES : 1;
	if (combinations <= Min(memory / cell_size, MAX_DIRECT_CELLS) &&
		combinations <= (uint64) cursor->reader->rows + MAX_LANED_CELLS)
		make_room(cells, (uint32) combinations * cells->lanes + MC_LANES);
	else
	{
		/* The table has twice the entries that it fills, and its old half too while it grows. */
		cell_size += sizeof(uint64) + 3 * sizeof(Entry);
		cells->most = pg_prevpower2_32(Min(Max(memory / cell_size, MC_BATCH_ROWS), PG_INT32_MAX));
		cells->table = keys_create(cells->context, MC_BATCH_ROWS, NULL);
		make_room(cells, MC_BATCH_ROWS);
	}
	return cells;
}

void
fact_cells_clear(FactCells *cells)
{
	if (cells->table != NULL)
		keys_reset(cells->table);
	cells->count = cells->table != NULL ? 0 : cells->room;
	zero_cells(cells, 0);
	cells->next = 0;
	cells->least_weight = 1;
}

/* Whether another batch might not fit. */
bool
fact_cells_are_full(const FactCells *cells)
{
	return cells->table != NULL && cells->count + MC_BATCH_ROWS > cells->most;
}

static void
hash_batch(FactCells *cells, uint32 *numbers)
{
	FactCursor *cursor = cells->cursor;
	uint64 keys[MC_BATCH_ROWS] = {0};
	uint32 before = cells->count;
	ListCell *column;

	foreach (column, cells->columns)
	{
		uint64 limit = cursor->reader->limits[lfirst_int(column)];

		fact_cursor_codes(cursor, lfirst_int(column), numbers);
		for (int row = 0; row < cursor->count; row++)
			keys[row] = keys[row] * limit + numbers[row];
	}
	if (cells->count + cursor->count > cells->room)
		make_room(cells, 2 * cells->room);
	for (int row = 0; row < cursor->count; row++)
	{
		bool found;
		Entry *entry = keys_insert(cells->table, keys[row], &found);

		if (!found)
		{
			entry->cell = cells->count++;
			cells->keys[entry->cell] = keys[row];
		}
		numbers[row] = entry->cell;
	}
	zero_cells(cells, before);
}

/* The dead rows are few, so it is quicker to go by their list than by the mask. */
static void
divert_masked(const FactCursor *cursor, uint32 *numbers, uint32 spare)
{
	if (cursor->dead == NULL)
		mc_divert_masked(numbers, cursor->mask, spare, cursor->count);
	else
		for (int i = 0; i < cursor->count - cursor->left; i++)
			numbers[cursor->dead[i] - cursor->first] = spare;
}

/* Count the rows of the cursor's batch. */
void
fact_cells_add_batch(FactCells *cells)
{
	FactCursor *cursor = cells->cursor;
	uint32 numbers[MC_BATCH_ROWS];
	uint32 scores[MC_BATCH_ROWS];

	if (cells->table != NULL)
	{
		fact_cursor_narrow(cursor);
		hash_batch(cells, numbers);
	}
	else
		fact_cursor_keys(cursor, cells->columns, cells->lanes, numbers);
	if (cursor->is_masked)
		divert_masked(cursor, numbers, cells->room - MC_LANES);
	mc_count_rows(cells->weights, numbers, cursor->count);

	if (cells->scores != NULL)
		fact_cursor_codes(cursor, FACT_CONFLICT_SCORE, scores);
	if (cells->sums)
		mc_sum_scores(cells->scores, numbers, scores, cursor->count);
	if (cells->bounds)
		mc_bound_scores(cells->scores, numbers, scores, cursor->count);
}

/* End a round of counting, so that the cells can be read. */
void
fact_cells_finish(FactCells *cells)
{
	if (cells->table == NULL)
		cells->count = (cells->count - MC_LANES) / cells->lanes;
	for (uint32 lane = 1; lane < cells->lanes; lane++)
		for (uint32 cell = 0, other = lane * cells->count; cell < cells->count; cell++, other++)
		{
			cells->weights[cell] += cells->weights[other];
			if (cells->scores != NULL)
				mc_merge_scores(&cells->scores[cell], &cells->scores[other]);
		}
}

/* Return only the heaviest cells. */
void
fact_cells_keep_leaders(FactCells *cells, FactLeaders *leaders)
{
	for (uint32 cell = 0; cell < cells->count; cell++)
		fact_leaders_add(leaders, cells->weights[cell]);
	cells->least_weight = Max(leaders->least, 1);
}

/* Get the next cell that has rows, if there is one. */
bool
fact_cells_next(FactCells *cells, FactCell *cell)
{
	uint32 at = cells->next;

	while (at < cells->count && cells->weights[at] < cells->least_weight)
		at++;
	cells->next = at;
	if (at == cells->count)
		return false;
	cells->next++;
	cell->key = cells->table != NULL ? cells->keys[at] : at;
	cell->weight = cells->weights[at];
	if (cells->scores != NULL)
		cell->scores = cells->scores[at];
	return true;
}

Size
fact_cells_memory(const FactCells *cells)
{
	return MemoryContextMemAllocated(cells->context, true);
}
