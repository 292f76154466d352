/* Equality, order and hashing of predictions, all by their bytes.  The order has no meaning. */
#include "postgres.h"

#include "common/hashfn.h"

#include "pg/types/prediction.h"

PG_FUNCTION_INFO_V1(metacan_prediction_cmp);
PG_FUNCTION_INFO_V1(metacan_prediction_hash);
PG_FUNCTION_INFO_V1(metacan_prediction_hash_extended);

static int
compare_arguments(FunctionCallInfo fcinfo)
{
	const McPrediction *a = PG_GETARG_PREDICTION(0);
	const McPrediction *b = PG_GETARG_PREDICTION(1);
	int order;

	if (VARSIZE(a) != VARSIZE(b))
		order = VARSIZE(a) < VARSIZE(b) ? -1 : 1;
	else
		order = memcmp(VARDATA(a), VARDATA(b), VARSIZE(a) - VARHDRSZ);
	metacan_free_if_copy(a, PG_GETARG_DATUM(0));
	metacan_free_if_copy(b, PG_GETARG_DATUM(1));
	return order;
}

#define COMPARISON(name, condition)                                                                \
	PG_FUNCTION_INFO_V1(name);                                                                     \
	Datum name(PG_FUNCTION_ARGS)                                                                   \
	{                                                                                              \
		int order = compare_arguments(fcinfo);                                                     \
                                                                                                   \
		PG_RETURN_BOOL(condition);                                                                 \
	}                                                                                              \
	extern int no_such_variable

COMPARISON(metacan_prediction_eq, order == 0);
COMPARISON(metacan_prediction_ne, order != 0);
COMPARISON(metacan_prediction_lt, order < 0);
COMPARISON(metacan_prediction_le, order <= 0);
COMPARISON(metacan_prediction_gt, order > 0);
COMPARISON(metacan_prediction_ge, order >= 0);

/* B-tree support. */
Datum
metacan_prediction_cmp(PG_FUNCTION_ARGS)
{
	PG_RETURN_INT32(compare_arguments(fcinfo));
}

/* Hash support. */
Datum
metacan_prediction_hash(PG_FUNCTION_ARGS)
{
	const McPrediction *prediction = PG_GETARG_PREDICTION(0);
	Datum hash = hash_any(&prediction->format, (int) (VARSIZE(prediction) - VARHDRSZ));

	metacan_free_if_copy(prediction, PG_GETARG_DATUM(0));
	return hash;
}

/* Hash support with a seed, which hash partitioning needs. */
Datum
metacan_prediction_hash_extended(PG_FUNCTION_ARGS)
{
	const McPrediction *prediction = PG_GETARG_PREDICTION(0);
	Datum hash = hash_any_extended(&prediction->format, (int) (VARSIZE(prediction) - VARHDRSZ),
								   PG_GETARG_INT64(1));

	metacan_free_if_copy(prediction, PG_GETARG_DATUM(0));
	return hash;
}
