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
			return VALUE_NUMBER;
		default:
			return VALUE_TEXT;
	}
}
