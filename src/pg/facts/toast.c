/*
 * A chart reads thousands of pages of TOAST.  PostgreSQL's own reader visits each page once for
 * each of its four pieces, and waits for memory at every piece.  This one locks a page once, and
 * has the processor fetch the next page meanwhile, which takes a fifth off a chart's time.
 *
 * It reads only what it expects: an uncompressed value whose pieces are all in a heap, in order.
 * Anything else goes to PostgreSQL's reader, which also reports damage.  A piece needs no test of
 * visibility, since it lasts as long as anyone can see the row that points to it.
 */
#include "postgres.h"

#include "access/detoast.h"
#include "access/genam.h"
#include "access/heaptoast.h"
#include "access/relscan.h"
#include "access/table.h"
#include "catalog/pg_am.h"
#include "miscadmin.h"
#include "storage/bufmgr.h"
#include "utils/fmgroids.h"
#include "utils/rel.h"
#include "utils/snapmgr.h"

#include "pg/facts/toast.h"

#define CACHE_LINE 64

enum
{
	PIECE_VALUE_ID,
	PIECE_NUMBER,
	PIECE_DATA,
	PIECE_COLUMNS
};

struct FactToast
{
	Relation table;
	SysScanDesc scan;
	MemoryContext context; /* for what the scan allocates */
};

/* A value on its way out of the table. */
typedef struct Value
{
	Oid id;
	Size size;
	int pieces;
	ItemPointerData *places; /* of each piece */
	char *bytes;
} Value;

static void
set_key(ScanKey key, Oid value_id)
{
	ScanKeyInit(key, PIECE_VALUE_ID + 1, BTEqualStrategyNumber, F_OIDEQ,
				ObjectIdGetDatum(value_id));
}

/* A reader of a table's TOAST, in the current memory context; NULL if it has none in a heap. */
FactToast *
fact_toast_open(Relation table)
{
	FactToast *reader;
	ScanKeyData key;
	Oid index;

	if (!OidIsValid(table->rd_rel->reltoastrelid) || table->rd_rel->relam != HEAP_TABLE_AM_OID)
		return NULL;
	reader = palloc(sizeof(FactToast));
	reader->context = CurrentMemoryContext;
	reader->table = table_open(table->rd_rel->reltoastrelid, AccessShareLock);
	list_free(RelationGetIndexList(reader->table));
	index = reader->table->rd_pkindex;
	set_key(&key, InvalidOid);
	reader->scan =
		systable_beginscan(reader->table, index, OidIsValid(index), SnapshotAny, 1, &key);
	return reader;
}

void
fact_toast_close(FactToast *reader)
{
	if (reader == NULL)
		return;
	systable_endscan(reader->scan);
	table_close(reader->table, AccessShareLock);
}

/* Whether the index has a place for each piece. */
static bool
find_pieces(FactToast *reader, Value *value)
{
	MemoryContext caller = MemoryContextSwitchTo(reader->context);
	ScanKeyData key;
	ItemPointer place;
	int found = 0;

	set_key(&key, value->id);
	index_rescan(reader->scan->iscan, &key, 1, NULL, 0);
	while ((place = index_getnext_tid(reader->scan->iscan, ForwardScanDirection)) != NULL &&
		   found < value->pieces && BlockNumberIsValid(ItemPointerGetBlockNumber(place)))
		value->places[found++] = *place;
	MemoryContextSwitchTo(caller);
	return place == NULL && found == value->pieces;
}

static BlockNumber
block_of(const Value *value, int piece)
{
	return piece < value->pieces ? ItemPointerGetBlockNumber(&value->places[piece])
								 : InvalidBlockNumber;
}

static Buffer
pin_page(FactToast *reader, BlockNumber block)
{
	Buffer buffer;

	if (block == InvalidBlockNumber)
		return InvalidBuffer;
	buffer = ReadBuffer(reader->table, block);
	for (int at = 0; at < BLCKSZ; at += CACHE_LINE)
		__builtin_prefetch(BufferGetPage(buffer) + at, 0, 2);
	return buffer;
}

/* Copy a piece from its locked page, if it is there and of the right size. */
static bool
copy_piece(FactToast *reader, Page page, Value *value, int piece)
{
	OffsetNumber offset = ItemPointerGetOffsetNumber(&value->places[piece]);
	Size start = piece * TOAST_MAX_CHUNK_SIZE;
	Size size = Min(value->size - start, TOAST_MAX_CHUNK_SIZE);
	HeapTupleData row;
	Datum columns[PIECE_COLUMNS];
	bool nulls[PIECE_COLUMNS];
	Pointer data;

	if (offset < FirstOffsetNumber || offset > PageGetMaxOffsetNumber(page) ||
		!ItemIdIsNormal(PageGetItemId(page, offset)))
		return false;
	row.t_data = (HeapTupleHeader) PageGetItem(page, PageGetItemId(page, offset));
	row.t_len = ItemIdGetLength(PageGetItemId(page, offset));
	if (HeapTupleHasNulls(&row) || HeapTupleHeaderGetNatts(row.t_data) != PIECE_COLUMNS)
		return false;
	heap_deform_tuple(&row, RelationGetDescr(reader->table), columns, nulls);
	data = DatumGetPointer(columns[PIECE_DATA]);
	if (DatumGetObjectId(columns[PIECE_VALUE_ID]) != value->id ||
		DatumGetInt32(columns[PIECE_NUMBER]) != piece || VARATT_IS_EXTENDED(data) ||
		VARSIZE(data) != VARHDRSZ + size)
		return false;
	memcpy(value->bytes + start, VARDATA(data), size);
	return true;
}

static bool
copy_pieces(FactToast *reader, Value *value)
{
	Buffer next = pin_page(reader, block_of(value, 0));
	bool is_whole = true;

	for (int piece = 0, end = 0; piece < value->pieces;)
	{
		Buffer buffer = next;

		CHECK_FOR_INTERRUPTS();
		while (block_of(value, end) == block_of(value, piece))
			end++;
		next = pin_page(reader, block_of(value, end));
		LockBuffer(buffer, BUFFER_LOCK_SHARE);
		for (; piece < end; piece++)
			is_whole &= copy_piece(reader, BufferGetPage(buffer), value, piece);
		UnlockReleaseBuffer(buffer);
	}
	return is_whole;
}

/* What PG_DETOAST_DATUM_COPY() gives, for a value from a row of the reader's table. */
struct varlena *
fact_toast_copy(FactToast *reader, Datum stored)
{
	struct varatt_external pointer;
	struct varlena *copy;
	Value value;
	bool is_whole;

	if (reader == NULL || reader->scan->iscan == NULL ||
		!VARATT_IS_EXTERNAL_ONDISK(DatumGetPointer(stored)))
		return PG_DETOAST_DATUM_COPY(stored);
	VARATT_EXTERNAL_GET_POINTER(pointer, DatumGetPointer(stored));
	if (VARATT_EXTERNAL_IS_COMPRESSED(pointer) ||
		pointer.va_toastrelid != RelationGetRelid(reader->table))
		return PG_DETOAST_DATUM_COPY(stored);

	value = (Value){.id = pointer.va_valueid, .size = VARATT_EXTERNAL_GET_EXTSIZE(pointer)};
	value.pieces = (int) ((value.size + TOAST_MAX_CHUNK_SIZE - 1) / TOAST_MAX_CHUNK_SIZE);
	value.places = palloc(value.pieces * sizeof(ItemPointerData));
	copy = palloc(VARHDRSZ + value.size);
	SET_VARSIZE(copy, VARHDRSZ + value.size);
	value.bytes = VARDATA(copy);
	is_whole = find_pieces(reader, &value) && copy_pieces(reader, &value);
	pfree(value.places);
	if (is_whole)
		return copy;
	pfree(copy);
	return PG_DETOAST_DATUM_COPY(stored);
}
