/*
 * Most records of a reload say nothing new.  They are told from the others here, by their fields as
 * metacan-load would copy them, so that the server neither stores nor merges them.
 */
#include "postgres.h"

#include "libpq/pqformat.h"
#include "utils/datum.h"
#include "utils/fmgrprotos.h"

#include "core/prediction/wire.h"
#include "pg/record/precision.h"
#include "pg/record/prediction_merge.h"
#include "pg/record/work.h"

PG_FUNCTION_INFO_V1(metacan_is_repeat);

/* A NULL field has no data. */
static StringInfoData
next_field(StringInfo fields)
{
	int length = (int) pq_getmsgint(fields, sizeof(int32));

	if (length == -1)
		return (StringInfoData){0};
	return (StringInfoData){unconstify(char *, pq_getmsgbytes(fields, length)), length};
}

static bool
is_same_value(McLeafKind kind, StringInfo field, NullableDatum stored)
{
	const text *string;
	double number;

	if (field->data == NULL || stored.isnull)
		return field->data == NULL && stored.isnull;
	switch (kind)
	{
		case MC_LEAF_BOOLEAN:
			return pq_getmsgbyte(field) == DatumGetBool(stored.value);
		case MC_LEAF_INTEGER:
			return (int32) pq_getmsgint(field, sizeof(int32)) == DatumGetInt32(stored.value);
		case MC_LEAF_DOUBLE:
			number = pq_getmsgfloat8(field);
			return number == DatumGetFloat8(stored.value) ||
				   metacan_is_rounded_double(number, DatumGetFloat8(stored.value));
		case MC_LEAF_TEXT:
			string = DatumGetTextPP(stored.value);
			return VARSIZE_ANY_EXHDR(string) == (size_t) field->len &&
				   memcmp(VARDATA_ANY(string), field->data, field->len) == 0;
		default:
			return datum_image_eq(DirectFunctionCall1(jsonb_recv, PointerGetDatum(field)),
								  stored.value, false, -1);
	}
}

/* Whether all that a record supplies is stored already.  If not, a merge may still change nothing.
 */
Datum
metacan_is_repeat(PG_FUNCTION_ARGS)
{
	StringInfoData fields = {0};
	StringInfoData field;
	WorkRow stored;
	uint64 supplied;
	McPredictionSpace space;
	McError error;

	if (PG_ARGISNULL(0) || PG_ARGISNULL(1) || PG_ARGISNULL(2))
		PG_RETURN_NULL();
	fields.data = VARDATA_ANY(PG_GETARG_BYTEA_PP(0));
	fields.len = (int) VARSIZE_ANY_EXHDR(PG_GETARG_BYTEA_PP(0));
	pq_getmsgbytes(&fields, PG_GETARG_INT32(1));
	metacan_deform_work(PG_GETARG_DATUM(2), &stored);

	next_field(&fields); /* the id */
	field = next_field(&fields);
	supplied = pq_getmsgint64(&field);
	for (int leaf = 0; leaf < MC_LEAVES; leaf++)
	{
		int column = MC_COLUMN_FIRST_LEAF + leaf;
		NullableDatum value = {stored.values[column], stored.nulls[column]};

		field = next_field(&fields);
		if ((supplied & MC_LEAF_BIT(leaf)) != 0 &&
			!(metacan_is_supplied(&stored, leaf) &&
			  is_same_value(mc_leaves[leaf].kind, &field, value)))
			PG_RETURN_BOOL(false);
	}

	field = next_field(&fields);
	if (field.data == NULL)
		PG_RETURN_BOOL(true);
	if (PG_ARGISNULL(3) || !mc_prediction_from_wire(field.data, field.len, &space, &error) ||
		!metacan_repeats_prediction(&space.value, PG_GETARG_PREDICTION(3)))
		PG_RETURN_BOOL(false);
	field = next_field(&fields);
	PG_RETURN_BOOL(field.data == NULL || is_same_value(MC_LEAF_OBJECT, &field, fcinfo->args[4]));
}
