#include "postgres.h"

#include "access/detoast.h"
#include "access/htup_details.h"
#include "access/table.h"
#include "access/tableam.h"
#include "catalog/objectaddress.h"
#include "catalog/pg_type.h"
#include "miscadmin.h"
#include "utils/acl.h"
#include "utils/builtins.h"
#include "utils/fmgroids.h"
#include "utils/lsyscache.h"
#include "utils/rel.h"

#include "pg/facts/fetch.h"

#define CHUNK_TABLE "fact_chunks"
#define KEY_COLUMNS 2

enum
{
	ATTRIBUTE_NAME = 1,
	ATTRIBUTE_NUMBER,
	ATTRIBUTE_DATA
};

void
fact_damaged(const char *name, int number, const McError *error)
{
	ereport(ERROR,
			(errcode(ERRCODE_DATA_CORRUPTED),
			 errmsg("chunk %d of \"%s\" in the facts is damaged: %s", number, name, error->message),
			 errhint("CALL metacan.refresh(force => true) builds the facts again.")));
}

/*
 * Open the chunks of a foreign table, which are in its own schema.
 *
 * Any role may create a foreign table on our server.  So it reads as a view does, with its owner's
 * rights, and trusts nothing about the table that it finds.
 */
static Relation
open_table(Relation table)
{
	static const Oid types[] = {TEXTOID, INT4OID, BYTEAOID};
	char *schema = get_namespace_name(RelationGetNamespace(table));
	Oid id = get_relname_relid(CHUNK_TABLE, RelationGetNamespace(table));
	Relation chunks = OidIsValid(id) ? try_table_open(id, AccessShareLock) : NULL;
	bool fits;

	if (chunks == NULL)
		ereport(ERROR, (errcode(ERRCODE_UNDEFINED_TABLE),
						errmsg("relation \"%s.%s\" does not exist", schema, CHUNK_TABLE)));
	if (pg_class_aclcheck(id, table->rd_rel->relowner, ACL_SELECT) != ACLCHECK_OK)
		aclcheck_error(ACLCHECK_NO_PRIV, OBJECT_TABLE, CHUNK_TABLE);

	fits = chunks->rd_rel->relkind == RELKIND_RELATION && !chunks->rd_rel->relrowsecurity &&
		   !RELATION_IS_OTHER_TEMP(chunks) && RelationGetDescr(chunks)->natts == lengthof(types);
	for (int i = 0; fits && i < lengthof(types); i++)
		fits = TupleDescAttr(RelationGetDescr(chunks), i)->atttypid == types[i];
	if (!fits)
		ereport(
			ERROR,
			(errcode(ERRCODE_WRONG_OBJECT_TYPE),
			 errmsg("\"%s.%s\" is not a table of chunks", schema, CHUNK_TABLE),
			 errdetail("That is a plain table of text, integer and bytea, without row security.")));
	return chunks;
}

/* The primary key, unless a restore has yet to build it, or it has other columns than ours. */
static Oid
key_of(Relation chunks)
{
	Relation index;
	bool fits;

	list_free(RelationGetIndexList(chunks));
	if (!OidIsValid(chunks->rd_pkindex))
		return InvalidOid;
	index = index_open(chunks->rd_pkindex, AccessShareLock);
	fits = index->rd_index->indnkeyatts == KEY_COLUMNS &&
		   index->rd_index->indkey.values[0] == ATTRIBUTE_NAME &&
		   index->rd_index->indkey.values[1] == ATTRIBUTE_NUMBER;
	index_close(index, NoLock);
	return fits ? chunks->rd_pkindex : InvalidOid;
}

static void
set_keys(ScanKey keys, const text *name, int number)
{
	ScanKeyInit(&keys[0], ATTRIBUTE_NAME, BTEqualStrategyNumber, F_TEXTEQ, PointerGetDatum(name));
	ScanKeyInit(&keys[1], ATTRIBUTE_NUMBER, BTEqualStrategyNumber, F_INT4EQ, Int32GetDatum(number));
}

/* One scan serves every fetch, since beginning one takes about as long as reading a small chunk. */
FactChunks
fact_open_chunks(Relation table, Snapshot snapshot)
{
	Relation chunks = open_table(table);
	Oid index = key_of(chunks);
	ScanKeyData keys[KEY_COLUMNS];

	set_keys(keys, cstring_to_text(""), 0);
	return (FactChunks){
		.table = chunks,
		.toast = fact_toast_open(chunks),
		.scan = systable_beginscan(chunks, index, OidIsValid(index), snapshot, KEY_COLUMNS, keys),
		.context = CurrentMemoryContext};
}

void
fact_close_chunks(const FactChunks *chunks)
{
	systable_endscan(chunks->scan);
	fact_toast_close(chunks->toast);
	table_close(chunks->table, NoLock);
}

/* What the scan allocates must last as long as it does. */
static HeapTuple
find_row(const FactChunks *chunks, const char *name, int number)
{
	MemoryContext caller = MemoryContextSwitchTo(chunks->context);
	text *key = cstring_to_text(name);
	ScanKeyData keys[KEY_COLUMNS];
	HeapTuple row;

	CHECK_FOR_INTERRUPTS();
	set_keys(keys, key, number);
	if (chunks->scan->iscan != NULL)
		index_rescan(chunks->scan->iscan, keys, KEY_COLUMNS, NULL, 0);
	else
		table_rescan(chunks->scan->scan, keys);
	row = systable_getnext(chunks->scan);
	pfree(key);
	MemoryContextSwitchTo(caller);
	return row;
}

/* A chunk, whole or as it lies in its row; NULL if there is none. */
struct varlena *
fact_find_chunk(const FactChunks *chunks, const char *name, int number, bool whole)
{
	HeapTuple row = find_row(chunks, name, number);
	bool isnull;
	Datum value;

	if (!HeapTupleIsValid(row))
		return NULL;
	value = heap_getattr(row, ATTRIBUTE_DATA, RelationGetDescr(chunks->table), &isnull);
	if (isnull)
		return NULL;
	return whole ? fact_toast_copy(chunks->toast, value)
				 : memcpy(palloc(VARSIZE_ANY(DatumGetPointer(value))), DatumGetPointer(value),
						  VARSIZE_ANY(DatumGetPointer(value)));
}

/* A chunk that must exist, in the current memory context.  Unless whole, it may be toasted. */
struct varlena *
fact_fetch(const FactChunks *chunks, const char *name, int number, bool whole)
{
	struct varlena *data = fact_find_chunk(chunks, name, number, whole);

	if (data == NULL)
		fact_damaged(name, number, &(McError){.message = "it is missing"});
	return data;
}

/* The header of a whole chunk, whose size must agree with it. */
McChunk
fact_read_header(const struct varlena *data, const char *name, int number)
{
	McChunk chunk;
	McError error;

	if (!mc_read_header((const uint8 *) VARDATA(data), VARSIZE(data) - VARHDRSZ, &chunk, &error))
		fact_damaged(name, number, &error);
	return chunk;
}

/* All the codes of a whole chunk. */
uint32 *
fact_read_list(const struct varlena *data, const char *name, int number, int *count)
{
	McChunk chunk = fact_read_header(data, name, number);
	McError error;
	uint32 *codes;

	*count = (int) Min(chunk.count, MC_MAX_STRIPE_ROWS);
	codes = palloc(*count * sizeof(uint32));
	if (!mc_check_codes(&chunk, *count, &error) ||
		!mc_read_codes(&chunk, 0, NULL, *count, PG_INT32_MAX, codes, &error))
		fact_damaged(name, number, &error);
	return codes;
}
