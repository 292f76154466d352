#include "postgres.h"

#include "catalog/pg_type.h"
#include "mb/pg_wchar.h"
#include "utils/rel.h"
#if PG_VERSION_NUM >= 160000
#include "varatt.h"
#endif

#include "core/facts/batch.h"
#include "pg/facts/reader.h"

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
	reader->chunks = fact_open_chunks(table, snapshot);
	reader->context = CurrentMemoryContext;

	fact_read_layout(&reader->chunks, &reader->layout);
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
	fact_close_chunks(&reader->chunks);
}

static Datum *
read_page(FactReader *reader, int column, int number)
{
	int count = (int) Min(MC_PAGE_VALUES, reader->limits[column] - 1 - number * MC_PAGE_VALUES);
	char *name = fact_dictionary_name(column);
	struct varlena *data = fact_fetch(&reader->chunks, name, number, true);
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
