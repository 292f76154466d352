/*
 * PostgreSQL gathers a GIN index's keys in a balanced tree, and so calls the operator class some
 * fifteen times for each word of each row.  That was a quarter of the server's work in a first
 * load. We gather them in a hash table, and sort only the distinct ones.  GIN's own functions still
 * extract the keys and write every page.
 *
 * Keys are told apart by their bytes.  If the operator class takes two of them to be equal, GIN
 * merges their rows, as it does those of one key that is written more than once.
 */
#include "postgres.h"

#include "access/gin_private.h"
#include "access/tableam.h"
#include "access/xloginsert.h"
#include "miscadmin.h"
#include "utils/datum.h"
#include "utils/memutils.h"

#include "pg/store/gin_build.h"

#define FIRST_ROOM 2

typedef struct Key
{
	Datum value;
	GinNullCategory category; /* all but GIN_CAT_NORM_KEY have no value */
} Key;

/* A key, and the rows that have it. */
typedef struct Posting
{
	Key key;
	ItemPointerData *rows;
	uint32 count;
	uint32 hash;
	bool is_unsorted;
	char status;
} Posting;

typedef struct Builder
{
	GinState gin;
	GinStatsData statistics;
	Form_pg_attribute key_type;
	struct postings_hash *postings;
	MemoryContext gathered; /* holds the postings */
	MemoryContext scratch;
} Builder;

static inline uint32
hash_key(const Builder *builder, Key key)
{
	if (key.category != GIN_CAT_NORM_KEY)
		return key.category;
	return datum_image_hash(key.value, builder->key_type->attbyval, builder->key_type->attlen);
}

static inline bool
is_same_key(const Builder *builder, Key a, Key b)
{
	return a.category == b.category &&
		   (a.category != GIN_CAT_NORM_KEY ||
			datum_image_eq(a.value, b.value, builder->key_type->attbyval,
						   builder->key_type->attlen));
}

#define SH_PREFIX postings
#define SH_ELEMENT_TYPE Posting
#define SH_KEY_TYPE Key
#define SH_KEY key
#define SH_HASH_KEY(table, key) hash_key((table)->private_data, key)
#define SH_EQUAL(table, a, b) is_same_key((table)->private_data, a, b)
#define SH_STORE_HASH
#define SH_GET_HASH(table, posting) (posting)->hash
#define SH_SCOPE static inline
#define SH_DECLARE
#define SH_DEFINE
#include "lib/simplehash.h"

static void
start_gathering(Builder *builder)
{
	MemoryContextReset(builder->gathered);
	builder->postings = postings_create(builder->gathered, 1024, builder);
}

/* A list doubles whenever its length reaches a power of two. */
static void
add_row(Builder *builder, Key key, ItemPointer row)
{
	bool is_known;
	Posting *posting = postings_insert(builder->postings, key, &is_known);

	if (!is_known)
	{
		if (key.category == GIN_CAT_NORM_KEY)
			posting->key.value =
				datumCopy(key.value, builder->key_type->attbyval, builder->key_type->attlen);
		posting->rows = palloc(FIRST_ROOM * sizeof(ItemPointerData));
		posting->count = 0;
		posting->is_unsorted = false;
	}
	else
	{
		if (posting->count >= FIRST_ROOM && (posting->count & (posting->count - 1)) == 0)
			posting->rows =
				repalloc_huge(posting->rows, (size_t) 2 * posting->count * sizeof(ItemPointerData));

		/* A row that was updated in place comes under its first version's address, out of turn. */
		posting->is_unsorted |= ginCompareItemPointers(&posting->rows[posting->count - 1], row) > 0;
	}
	posting->rows[posting->count++] = *row;
}

static int
compare_postings(const void *a, const void *b, void *gin)
{
	const Key *left = &((const Posting *) a)->key;
	const Key *right = &((const Posting *) b)->key;

	return ginCompareEntries(gin, FirstOffsetNumber, left->value, left->category, right->value,
							 right->category);
}

static int
compare_rows(const void *a, const void *b)
{
	return ginCompareItemPointers((ItemPointer) a, (ItemPointer) b);
}

/* Write the postings to the index in the order of their keys.  They are sorted within the table. */
static void
write_gathered(Builder *builder)
{
	MemoryContext caller = MemoryContextSwitchTo(builder->scratch);
	Posting *postings = builder->postings->data;
	size_t count = 0;

	for (uint64 i = 0; i < builder->postings->size; i++)
		if (postings[i].status == postings_SH_IN_USE)
			postings[count++] = postings[i];
	qsort_interruptible(postings, count, sizeof(Posting), compare_postings, &builder->gin);

	for (Posting *posting = postings; posting < postings + count; posting++)
	{
		CHECK_FOR_INTERRUPTS();
		if (posting->is_unsorted)
			qsort(posting->rows, posting->count, sizeof(ItemPointerData), compare_rows);
		ginEntryInsert(&builder->gin, FirstOffsetNumber, posting->key.value, posting->key.category,
					   posting->rows, posting->count, &builder->statistics);
		MemoryContextReset(builder->scratch);
	}
	MemoryContextSwitchTo(caller);
	start_gathering(builder);
}

static void
gather_row(Relation index, ItemPointer row, Datum *values, bool *nulls, bool is_alive, void *state)
{
	Builder *builder = state;
	MemoryContext caller = MemoryContextSwitchTo(builder->scratch);
	GinNullCategory *categories;
	int32 count;
	Datum *keys = ginExtractEntries(&builder->gin, FirstOffsetNumber, values[0], nulls[0], &count,
									&categories);

	MemoryContextSwitchTo(builder->gathered);
	for (int i = 0; i < count; i++)
		add_row(builder, (Key){keys[i], categories[i]}, row);
	MemoryContextSwitchTo(caller);
	MemoryContextReset(builder->scratch);

	/* Half of the memory is left for the table to grow into. */
	if (MemoryContextMemAllocated(builder->gathered, false) / 1024 >=
		(size_t) maintenance_work_mem / 2)
		write_gathered(builder);
}

static void
write_first_pages(Builder *builder, Relation index)
{
	Buffer metapage = GinNewBuffer(index);
	Buffer root = GinNewBuffer(index);

	GinInitMetabuffer(metapage);
	GinInitBuffer(root, GIN_LEAF);
	MarkBufferDirty(metapage);
	MarkBufferDirty(root);
	UnlockReleaseBuffer(metapage);
	UnlockReleaseBuffer(root);
	builder->statistics.nEntryPages = 1;
}

/* Given statistics to keep, GIN writes no WAL, so the finished pages are logged at the end. */
void
metacan_build_gin(Relation table, Relation index, IndexInfo *info)
{
	Builder *builder = palloc0(sizeof(Builder));

	initGinState(&builder->gin, index);
	builder->key_type = TupleDescAttr(builder->gin.origTupdesc, 0);
	builder->gathered =
		AllocSetContextCreate(CurrentMemoryContext, "metacan GIN keys", ALLOCSET_DEFAULT_SIZES);
	builder->scratch =
		AllocSetContextCreate(CurrentMemoryContext, "metacan GIN row", ALLOCSET_DEFAULT_SIZES);
	write_first_pages(builder, index);

	/* The scan starts at the first page, rather than beside another, so that rows come in order. */
	start_gathering(builder);
	table_index_build_scan(table, index, info, false, false, gather_row, builder, NULL);
	write_gathered(builder);

	builder->statistics.nTotalPages = RelationGetNumberOfBlocks(index);
	ginUpdateStats(index, &builder->statistics, true);
	if (RelationNeedsWAL(index))
		log_newpage_range(index, MAIN_FORKNUM, 0, builder->statistics.nTotalPages, true);
	MemoryContextDelete(builder->gathered);
	MemoryContextDelete(builder->scratch);
}
