#include "postgres.h"

#include "pg/facts/projection.h"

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
			slot->tts_values[attribute - 1] = fact_cursor_id(cursor, row);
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
