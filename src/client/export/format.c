#include "client/export/format.h"

#include <catalog/pg_type_d.h>

/* What a column's type means to a spreadsheet. */
ValueKind
kind_of_column(const PGresult *result, int column)
{
	switch (PQftype(result, column))
	{
		case BOOLOID:
			return VALUE_BOOLEAN;
		case INT2OID:
		case INT4OID:
		case INT8OID:
		case FLOAT4OID:
		case FLOAT8OID:
		case NUMERICOID:
			return VALUE_NUMBER;
		case DATEOID:
		case TIMESTAMPOID:
			return VALUE_DATE;
		default:
			return VALUE_TEXT;
	}
}

/* The noun for a count of rows. */
const char *
name_of_rows(const Export *export, long count)
{
	if (export->view != NULL)
		return count == 1 ? "row" : "rows";
	return count == 1 ? "work" : "works";
}
