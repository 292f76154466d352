#include "postgres.h"

#include "access/htup_details.h"
#include "catalog/pg_type.h"
#include "utils/builtins.h"
#include "utils/typcache.h"

#include "pg/record/work.h"
#include "pg/results.h"

PG_FUNCTION_INFO_V1(metacan_work_columns);

static Oid
type_of_column(int column)
{
	static const Oid types[] = {
		[MC_LEAF_BOOLEAN] = BOOLOID, [MC_LEAF_INTEGER] = INT4OID, [MC_LEAF_DOUBLE] = FLOAT8OID,
		[MC_LEAF_TEXT] = TEXTOID,	 [MC_LEAF_OBJECT] = JSONBOID, [MC_LEAF_LIST] = JSONBOID,
		[MC_LEAF_JSON] = JSONBOID};

	if (column < MC_COLUMN_FIRST_LEAF)
		return column == MC_COLUMN_WORK_ID ? TEXTOID : INT8OID;
	return types[mc_leaves[column - MC_COLUMN_FIRST_LEAF].kind];
}

/*
 * Refuse a row type that does not have a work's columns.  Any role can pass any type, so this check
 * is what makes the values safe to read.
 */
void
metacan_check_work_type(TupleDesc type)
{
	bool matches = type->natts == MC_WORK_COLUMNS;

	for (int i = 0; matches && i < MC_WORK_COLUMNS; i++)
		matches = TupleDescAttr(type, i)->atttypid == type_of_column(i);
	if (!matches)
		ereport(ERROR,
				(errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
				 errmsg("the row does not have the columns that this metacan gives a work"),
				 errhint("Run ALTER EXTENSION metacan UPDATE, and then CALL metacan.setup().")));
}

/* Take a row apart. */
void
metacan_deform_work(Datum work, WorkRow *row)
{
	HeapTupleHeader header = DatumGetHeapTupleHeader(work);
	HeapTupleData tuple = {.t_len = HeapTupleHeaderGetDatumLength(header), .t_data = header};
	TupleDesc type =
		lookup_rowtype_tupdesc(HeapTupleHeaderGetTypeId(header), HeapTupleHeaderGetTypMod(header));

	metacan_check_work_type(type);
	heap_deform_tuple(&tuple, type, row->values, row->nulls);
	ReleaseTupleDesc(type);
}

/* The names of a work's columns, as a statement lists them. */
Datum
metacan_work_columns(PG_FUNCTION_ARGS)
{
	StringInfoData list;

	initStringInfo(&list);
	for (int i = 0; i < MC_WORK_COLUMNS; i++)
		appendStringInfo(&list, "%s%s", i > 0 ? ", " : "", quote_identifier(mc_work_column(i)));
	return metacan_return_text(fcinfo, list.data);
}
