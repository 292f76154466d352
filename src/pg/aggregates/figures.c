/* Rows of statistics, in which an undefined figure is NULL and a note gives the reason. */
#include "postgres.h"

#include <math.h>

#include "access/htup_details.h"
#include "utils/builtins.h"

#include "pg/aggregates/figures.h"

/* A row of one leading value, then the figures, then the note. */
HeapTuple
figures_tuple(TupleDesc descriptor, Datum first, const double *figures, int count,
			  const McNote *note)
{
	Datum *values = palloc((count + 2) * sizeof(Datum));
	bool *nulls = palloc0((count + 2) * sizeof(bool));

	if (descriptor->natts != count + 2)
		elog(ERROR, "return type must have %d columns", count + 2);
	values[0] = first;
	for (int i = 0; i < count; i++)
	{
		values[i + 1] = Float8GetDatum(figures[i]);
		nulls[i + 1] = isnan(figures[i]);
	}
	values[count + 1] = CStringGetTextDatum(note->text);
	nulls[count + 1] = note->text[0] == '\0';
	return heap_form_tuple(descriptor, values, nulls);
}
