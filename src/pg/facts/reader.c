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
static struct varlena *
find_chunk(FactReader *reader, const char *name, int number, bool whole)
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
	struct varlena *data = find_chunk(reader, name, number, whole);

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
static uint32 *
read_list(const struct varlena *data, const char *name, int number, int *count)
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

/* Note the highest code of the column that has this name, if any has. */
static void
set_highest_code(FactReader *reader, const char *name, uint32 code)
{
	for (int column = 0; column < FACT_STORED_COLUMNS; column++)
		if (fact_has_highest_code(column) && strcmp(fact_column(column)->name, name) == 0)
			reader->limits[column] = (uint64) Min(code, PG_INT32_MAX - 1) + 1;
}

static void
read_layout(FactReader *reader, struct varlena *highest_codes)
{
	McChunk chunk = fact_read_header(highest_codes, FACT_HIGHEST_CODES, 0);
	char *entry = VARDATA(highest_codes) + MC_CHUNK_HEADER;
	const char *end = entry + chunk.count;

	if (chunk.bits != 8 || chunk.count == 0 || end[-1] != '\0')
		fact_damaged(FACT_HIGHEST_CODES, 0, &(McError){.message = "it is not text"});
	for (; entry < end; entry += strlen(entry) + 1)
	{
		const char *name = strsep(&entry, "=");

		if (entry == NULL)
			fact_damaged(FACT_HIGHEST_CODES, 0, &(McError){.message = "it lacks a code"});
		set_highest_code(reader, name, strtoul(entry, NULL, 10));
	}
	for (int grain = 0; grain < FACT_GRAINS; grain++)
	{
		char *name = fact_rows_name(grain);
		int stripes;

		reader->stripe_rows[grain] =
			read_list(fact_fetch(reader, name, 0, true), name, 0, &stripes);
		if (grain != GRAIN_WORK && stripes != reader->stripes)
			fact_damaged(name, 0, &(McError){.message = "it does not list every stripe"});
		reader->stripes = stripes;
	}
}

/*
 * Version 1.1 had one list: the highest code of each of its columns, and then the rows of each
 * stripe at each grain.  A restore of its dump fills users' materialised views from those facts.
 */
static void
read_layout_of_1_1(FactReader *reader, const struct varlena *data)
{
	/* clang-format off */
	static const char *const names[] = {
		[1] = "year", "field", "lang", "type", "venue", "topic", "cited_by",
		[15] = "conflicts", [17] = "top_head", "model_version", "prediction_status",
		[64] = "domain_codex", "domain_gemma", "domain_candidate", "domain_consensus",
		"study_design_codex", "study_design_gemma", "study_design_candidate", "study_design_consensus",
		"genre_codex", "genre_gemma", "genre_candidate", "genre_consensus", "category",
		[78] = "status", [80] = "institution", "institution_count", "funder", "funder_count"};
	/* clang-format on */
	int count;
	const uint32 *numbers = read_list(data, "layout", 0, &count);

	if (count < lengthof(names))
		fact_damaged("layout", 0, &(McError){.message = "it does not list the columns"});
	for (int i = 0; i < lengthof(names); i++)
		if (names[i] != NULL)
			set_highest_code(reader, names[i], numbers[i]);
	reader->stripes = (count - (int) lengthof(names)) / FACT_GRAINS;
	for (int grain = 0; grain < FACT_GRAINS; grain++)
	{
		reader->stripe_rows[grain] = palloc(reader->stripes * sizeof(uint32));
		for (int stripe = 0; stripe < reader->stripes; stripe++)
			reader->stripe_rows[grain][stripe] =
				numbers[lengthof(names) + stripe * FACT_GRAINS + grain];
	}
}

/* Begin to read the facts of a foreign table.  The reader lives in the current memory context. */
FactReader *
fact_reader_open(Relation table, Snapshot snapshot)
{
	FactReader *reader = palloc0(sizeof(FactReader));
	struct varlena *layout;

	reader->grain = fact_grain_of_table(RelationGetRelid(table));
	reader->chunks = open_chunks(table);
	list_free(RelationGetIndexList(reader->chunks));
	reader->index = reader->chunks->rd_pkindex;
	reader->snapshot = snapshot;
	reader->context = CurrentMemoryContext;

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
				reader->limits[column] = 1;
		}

	if ((layout = find_chunk(reader, FACT_HIGHEST_CODES, 0, true)) != NULL)
		read_layout(reader, layout);
	else if ((layout = find_chunk(reader, "layout", 0, true)) != NULL)
		read_layout_of_1_1(reader, layout);

	for (int stripe = 0; stripe < reader->stripes; stripe++)
	{
		uint32 works = reader->stripe_rows[GRAIN_WORK][stripe];
		uint32 rows = reader->stripe_rows[reader->grain][stripe];

		reader->rows += rows;
		if (works == 0 || works > MC_MAX_STRIPE_WORKS || rows > MC_MAX_STRIPE_ROWS ||
			reader->rows > PG_INT32_MAX)
			fact_damaged(fact_rows_name(reader->grain), 0,
						 &(McError){.message = "it lists a stripe of an impossible size"});
	}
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
