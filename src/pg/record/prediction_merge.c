/* A later prediction replaces an earlier one, but takes no digits away from a score. */
#include "postgres.h"

#include "miscadmin.h"
#include "utils/array.h"

#include "pg/record/precision.h"
#include "pg/types/prediction.h"

PG_FUNCTION_INFO_V1(metacan_merge_predictions);
PG_FUNCTION_INFO_V1(metacan_is_same_prediction);

static void
keep_finer_score(float *score, float other)
{
	if (metacan_is_rounded_float(*score, other))
		*score = other;
}

/* Replace each score that is only the other prediction's, rounded. */
static void
keep_finer_scores(McPrediction *prediction, const McPrediction *other)
{
	keep_finer_score(&prediction->disagreement, other->disagreement);
	keep_finer_score(&prediction->uncertainty, other->uncertainty);
	for (int teacher = 0; teacher < MC_TEACHERS; teacher++)
		for (int label = 0; label < MC_LABELS; label++)
			keep_finer_score(&prediction->scores[teacher][label], other->scores[teacher][label]);
}

static McPrediction *
laid_over(const McPrediction *later, const McPrediction *earlier)
{
	McPrediction *merged = (McPrediction *) DatumGetPointer(metacan_prediction_datum(later));

	if (earlier != NULL)
		keep_finer_scores(merged, earlier);
	return merged;
}

/* The last of an array of predictions, each laid over the one before.  NULLs are skipped. */
Datum
metacan_merge_predictions(PG_FUNCTION_ARGS)
{
	ArrayIterator predictions = array_create_iterator(PG_GETARG_ARRAYTYPE_P(0), 0, NULL);
	McPrediction *merged = NULL;
	Datum prediction;
	bool is_null;

	while (array_iterate(predictions, &prediction, &is_null))
	{
		McPrediction *earlier = merged;

		CHECK_FOR_INTERRUPTS();
		if (is_null)
			continue;
		merged = laid_over(DatumGetPrediction(prediction), earlier);
		if (earlier != NULL)
			pfree(earlier);
	}
	if (merged == NULL)
		PG_RETURN_NULL();
	PG_RETURN_POINTER(merged);
}

/* Whether two predictions differ at most in how many digits their scores have. */
Datum
metacan_is_same_prediction(PG_FUNCTION_ARGS)
{
	const McPrediction *a = laid_over(PG_GETARG_PREDICTION(0), PG_GETARG_PREDICTION(1));
	const McPrediction *b = laid_over(PG_GETARG_PREDICTION(1), PG_GETARG_PREDICTION(0));

	PG_RETURN_BOOL(VARSIZE(a) == VARSIZE(b) &&
				   memcmp(VARDATA(a), VARDATA(b), VARSIZE(a) - VARHDRSZ) == 0);
}
