/*
 * Most records of a reload say nothing new.  They are told from the others here, by their fields as
 * metacan-load would copy them, so that the server neither stores nor merges them.
 */
#include "postgres.h"

#include "libpq/pqformat.h"
#include "utils/datum.h"

#include "core/prediction/wire.h"
#include "pg/record/prediction_merge.h"
#include "pg/record/work_merge.h"

PG_FUNCTION_INFO_V1(metacan_is_repeat);

/* Whether all that a record supplies is stored already.  If not, a merge may still change nothing.
 */
Datum
metacan_is_repeat(PG_FUNCTION_ARGS)
{
	StringInfoData fields = {0};
	StringInfoData field;
	NullableDatum keys;
	WorkRow record;
	WorkRow stored;
	McPredictionSpace space;
	McError error;

	if (PG_ARGISNULL(0) || PG_ARGISNULL(1) || PG_ARGISNULL(2))
		PG_RETURN_NULL();
	fields.data = VARDATA_ANY(PG_GETARG_BYTEA_PP(0));
	fields.len = (int) VARSIZE_ANY_EXHDR(PG_GETARG_BYTEA_PP(0));
	pq_getmsgbytes(&fields, PG_GETARG_INT32(1));
	metacan_deform_work(PG_GETARG_DATUM(2), &stored);
	metacan_receive_work(&fields, &record);
	for (int leaf = 0; leaf < MC_LEAVES; leaf++)
		if (metacan_is_supplied(&record, leaf) && !metacan_repeats_leaf(&record, &stored, leaf))
			PG_RETURN_BOOL(false);

	field = metacan_next_field(&fields);
	if (field.data == NULL)
		PG_RETURN_BOOL(true);
	if (PG_ARGISNULL(3) || !mc_prediction_from_wire(field.data, field.len, &space, &error) ||
		!metacan_repeats_prediction(&space.value, PG_GETARG_PREDICTION(3)))
		PG_RETURN_BOOL(false);
	keys = metacan_receive_leaf(&fields, MC_LEAF_OBJECT);
	PG_RETURN_BOOL(keys.isnull ||
				   (!PG_ARGISNULL(4) && datum_image_eq(keys.value, PG_GETARG_DATUM(4), false, -1)));
}
