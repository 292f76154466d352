#include "postgres.h"

#include "access/htup_details.h"
#include "catalog/pg_type.h"
#include "libpq/pqformat.h"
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

/* A NULL field has no data. */
StringInfoData
metacan_next_field(StringInfo fields)
{
	int length = (int) pq_getmsgint(fields, sizeof(int32));

	if (length == -1)
		return (StringInfoData){0};
	return (StringInfoData){unconstify(char *, pq_getmsgbytes(fields, length)), length};
}

/* The receive functions of text and jsonb would take core's UTF-8 for the client's encoding. */
NullableDatum
metacan_receive_leaf(StringInfo fields, McLeafKind kind)
{
	static const PGFunction receivers[] = {
		[MC_LEAF_BOOLEAN] = boolrecv, [MC_LEAF_INTEGER] = int4recv, [MC_LEAF_DOUBLE] = float8recv};
	StringInfoData field = metacan_next_field(fields);

	if (field.data == NULL)
		return metacan_value_if(false, 0);
	if (kind < MC_LEAF_TEXT)
		return metacan_value(DirectFunctionCall1(receivers[kind], PointerGetDatum(&field)));
	if (kind == MC_LEAF_TEXT)
		return metacan_value(PointerGetDatum(cstring_to_text_with_len(field.data, field.len)));
	pq_getmsgbyte(&field); /* the version of jsonb's binary form */
	return metacan_value(
		DirectFunctionCall1(jsonb_in, CStringGetDatum(pnstrdup(field.data + 1, field.len - 1))));
}

void
metacan_receive_work(StringInfo fields, WorkRow *row)
{
	for (int i = 0; i < MC_WORK_COLUMNS; i++)
	{
		NullableDatum value;

		if (i == MC_COLUMN_SUPPLIED)
		{
			StringInfoData mask = metacan_next_field(fields);

			value = metacan_value(Int64GetDatum(pq_getmsgint64(&mask)));
		}
		else
			value = metacan_receive_leaf(fields, i == MC_COLUMN_WORK_ID
													 ? MC_LEAF_TEXT
													 : mc_leaves[i - MC_COLUMN_FIRST_LEAF].kind);
		row->values[i] = value.value;
		row->nulls[i] = value.isnull;
	}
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
