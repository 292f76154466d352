#include "postgres.h"

#include "access/detoast.h"
#include "access/genam.h"
#include "access/htup_details.h"
#include "access/table.h"
#include "catalog/objectaddress.h"
#include "catalog/pg_type.h"
#include "mb/pg_wchar.h"
#include "miscadmin.h"
#include "nodes/makefuncs.h"
#include "utils/acl.h"
#include "utils/builtins.h"
#include "utils/fmgroids.h"
#include "utils/lsyscache.h"
#include "utils/rel.h"

#include "core/facts/batch.h"
#include "pg/facts/reader.h"

#define CHUNK_TABLE "fact_chunks"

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
open_chunks(Relation table)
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

/* A chunk, whole or as it lies in its row; NULL if there is none. */
struct varlena *
fact_find_chunk(FactReader *reader, const char *name, int number, bool whole)
{
	text *key = cstring_to_text(name);
	struct varlena *data = NULL;
	ScanKeyData keys[2];
	SysScanDesc scan;
	HeapTuple row;

	CHECK_FOR_INTERRUPTS();
	ScanKeyInit(&keys[0], ATTRIBUTE_NAME, BTEqualStrategyNumber, F_TEXTEQ, PointerGetDatum(key));
	ScanKeyInit(&keys[1], ATTRIBUTE_NUMBER, BTEqualStrategyNumber, F_INT4EQ, Int32GetDatum(number));
	scan = systable_beginscan(reader->chunks, reader->index, OidIsValid(reader->index),
							  reader->snapshot, lengthof(keys), keys);
	if (HeapTupleIsValid(row = systable_getnext(scan)))
	{
		bool isnull;
		Datum value = heap_getattr(row, ATTRIBUTE_DATA, RelationGetDescr(reader->chunks), &isnull);

		if (!isnull && whole)
			data = PG_DETOAST_DATUM_COPY(value);
		else if (!isnull)
			data = memcpy(palloc(VARSIZE_ANY(DatumGetPointer(value))), DatumGetPointer(value),
						  VARSIZE_ANY(DatumGetPointer(value)));
	}
	systable_endscan(scan);
	pfree(key);
	return data;
}

/* A chunk that must exist, in the current memory context.  Unless whole, it may be toasted. */
struct varlena *
fact_fetch(FactReader *reader, const char *name, int number, bool whole)
{
	struct varlena *data = fact_find_chunk(reader, name, number, whole);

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

/* How many rows of a stripe the reader's table would have at a grain. */
uint32
fact_shown_rows(const FactReader *reader, const FactStripe *stripe, FactGrain grain)
{
	return reader->shows_changes && !stripe->is_new ? stripe->died[grain]
													: fact_live_rows(stripe, grain);
}

/* Begin to read the facts of a foreign table.  The reader lives in the current memory context. */
FactReader *
fact_reader_open(Relation table, Snapshot snapshot)
{
	FactReader *reader = palloc0(sizeof(FactReader));
	bool removes = false;

	reader->grain = fact_grain_of_table(RelationGetRelid(table));
	reader->shows_changes = fact_table_shows_changes(RelationGetRelid(table));
	reader->chunks = open_chunks(table);
	list_free(RelationGetIndexList(reader->chunks));
	reader->index = reader->chunks->rd_pkindex;
	reader->snapshot = snapshot;
	reader->context = CurrentMemoryContext;

	fact_read_layout(reader, &reader->layout);
	for (int column = 0; column < FACT_STORED_COLUMNS; column++)
		switch (fact_column(column)->coding)
		{
			case CODING_BOOLEAN:
				reader->limits[column] = FACT_BOOLEAN_CODE(true) + 1;
				break;
			case CODING_SCORE:
			case CODING_ID:
				reader->limits[column] = (uint64) PG_UINT32_MAX + 1;
				break;
			default:
				reader->limits[column] = (uint64) reader->layout.highest[column] + 1;
		}

	for (int i = 0; i < reader->layout.count; i++)
	{
		reader->rows += fact_shown_rows(reader, &reader->layout.stripes[i], reader->grain);
		removes |= reader->shows_changes && !reader->layout.stripes[i].is_new;
	}
	reader->limits[FACT_IS_REMOVED] = FACT_BOOLEAN_CODE(removes) + 1;
	return reader;
}

void
fact_reader_close(FactReader *reader)
{
	table_close(reader->chunks, NoLock);
}

static Datum *
read_page(FactReader *reader, int column, int number)
{
	int count = (int) Min(MC_PAGE_VALUES, reader->limits[column] - 1 - number * MC_PAGE_VALUES);
	char *name = fact_dictionary_name(column);
	struct varlena *data = fact_fetch(reader, name, number, true);
	McChunk chunk = fact_read_header(data, name, number);
	Datum *values = palloc(count * sizeof(Datum));
	McSpan spans[MC_PAGE_VALUES];
	McError error;
	char *space;

	if (!mc_read_page(&chunk, count, spans, &error))
		fact_damaged(name, number, &error);
	space = palloc(chunk.count + count * (VARHDRSZ + ALIGNOF_INT));
	for (int i = 0; i < count; i++)
	{
		int length = (int) spans[i].length;
		char *end;

		if (fact_column(column)->type == INT4OID)
		{
			long integer = strtol(spans[i].text, &end, 10);

			if (length == 0 || *end != '\0' || integer != (int32) integer)
				fact_damaged(name, number, &(McError){.message = "it has an invalid integer"});
			values[i] = Int32GetDatum((int32) integer);
			continue;
		}
		if (!pg_verifymbstr(spans[i].text, length, true))
			fact_damaged(name, number, &(McError){.message = "it has invalid text"});
		SET_VARSIZE(space, VARHDRSZ + length);
		memcpy(VARDATA(space), spans[i].text, length);
		values[i] = PointerGetDatum(space);
		space += INTALIGN(VARHDRSZ + length);
	}
	pfree(data);
	pfree(name);
	return values;
}

static Datum
look_up(FactReader *reader, int column, uint32 place)
{
	uint32 page = place / MC_PAGE_VALUES;

	if (unlikely(reader->pages[column] == NULL || reader->pages[column][page] == NULL))
	{
		MemoryContext caller = MemoryContextSwitchTo(reader->context);

		if (reader->pages[column] == NULL)
			reader->pages[column] =
				palloc0((reader->limits[column] / MC_PAGE_VALUES + 1) * sizeof(Datum *));
		reader->pages[column][page] = read_page(reader, column, (int) page);
		MemoryContextSwitchTo(caller);
	}
	return reader->pages[column][page][place % MC_PAGE_VALUES];
}

/* The value of a code that is below its column's limit.  That of code 0, NULL, means nothing. */
Datum
fact_value(FactReader *reader, int column, uint32 code)
{
	if (code == 0)
		return (Datum) 0;
	switch (fact_column(column)->coding)
	{
		case CODING_BOOLEAN:
			return BoolGetDatum(code == FACT_BOOLEAN_CODE(true));
		case CODING_SCORE:
			return Float4GetDatum(mc_score_of_code(code));
		case CODING_COUNT:
			return Float8GetDatum(1.0 / code);
		default:
			return look_up(reader, column, code - 1);
	}
}

/* How many combinations of codes these columns can have, or PG_UINT64_MAX if they are too many. */
uint64
fact_combinations(const FactReader *reader, const List *columns)
{
	uint64 product = 1;
	ListCell *cell;

	foreach (cell, columns)
	{
		uint64 limit = reader->limits[lfirst_int(cell)];

		if (lfirst_int(cell) == FACT_WORK_ID || product > PG_UINT64_MAX / limit)
			return PG_UINT64_MAX;
		product *= limit;
	}
	return product;
}
