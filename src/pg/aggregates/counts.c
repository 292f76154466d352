/* The aggregates behind the summaries.  A state is a bigint[], which is changed in place. */
#include "postgres.h"

#include "catalog/pg_type.h"
#include "utils/array.h"

#include "core/prediction/counts.h"
#include "pg/aggregates/counts.h"
#include "pg/results.h"
#include "pg/types/policies.h"
#include "pg/types/prediction.h"

PG_FUNCTION_INFO_V1(metacan_has_usual_status);
PG_FUNCTION_INFO_V1(metacan_category_flags);
PG_FUNCTION_INFO_V1(metacan_count_categories);
PG_FUNCTION_INFO_V1(metacan_count_votes);
PG_FUNCTION_INFO_V1(metacan_add_counts);
PG_FUNCTION_INFO_V1(metacan_vote_pairs);
PG_FUNCTION_INFO_V1(metacan_shares_in_a_work);

static int64_t *
counts_of(ArrayType *array, int length)
{
	if (ARR_NDIM(array) != 1 || ARR_HASNULL(array) || ARR_DIMS(array)[0] != length)
		ereport(ERROR, (errcode(ERRCODE_INVALID_PARAMETER_VALUE),
						errmsg("expected a list of %d counts", length)));
	return (int64_t *) ARR_DATA_PTR(array);
}

/* A bigint[] of zeros. */
ArrayType *
metacan_zero_counts(int length)
{
	Datum zeros[MC_VOTE_COUNTS];

	for (int i = 0; i < length; i++)
		zeros[i] = Int64GetDatum(0);
	return construct_array(zeros, length, INT8OID, sizeof(int64), FLOAT8PASSBYVAL, TYPALIGN_DOUBLE);
}

/* The first argument, fit to be changed; zeros if it is NULL. */
static ArrayType *
state_argument(FunctionCallInfo fcinfo, int length)
{
	if (PG_ARGISNULL(0))
		return metacan_zero_counts(length);
	return AggCheckCallContext(fcinfo, NULL) ? PG_GETARG_ARRAYTYPE_P(0)
											 : PG_GETARG_ARRAYTYPE_P_COPY(0);
}

/* Whether prediction_status is the one that every known release has. */
Datum
metacan_has_usual_status(PG_FUNCTION_ARGS)
{
	PG_RETURN_BOOL(PG_GETARG_PREDICTION(0)->name_codes[MC_STATUS] != MC_SPELT_OUT);
}

/* What category_counts() needs of a prediction, small enough to carry through a join. */
Datum
metacan_category_flags(PG_FUNCTION_ARGS)
{
	const McPrediction *prediction = PG_GETARG_PREDICTION(0);

	PG_RETURN_UINT32(mc_category_flags(prediction, metacan_policy_for(fcinfo, prediction)));
}

/* Transition of category_counts(flags, shares). */
Datum
metacan_count_categories(PG_FUNCTION_ARGS)
{
	ArrayType *state = state_argument(fcinfo, MC_CATEGORY_COUNTS);

	if (!PG_ARGISNULL(1) && !PG_ARGISNULL(2))
		mc_count_categories(counts_of(state, MC_CATEGORY_COUNTS), PG_GETARG_UINT32(1),
							PG_GETARG_INT64(2));
	PG_RETURN_ARRAYTYPE_P(state);
}

/* Transition of vote_counts(prediction). */
Datum
metacan_count_votes(PG_FUNCTION_ARGS)
{
	ArrayType *state = state_argument(fcinfo, MC_VOTE_COUNTS);

	if (!PG_ARGISNULL(1))
	{
		const McPrediction *prediction = PG_GETARG_PREDICTION(1);

		mc_count_votes(counts_of(state, MC_VOTE_COUNTS), prediction,
					   metacan_policy_for(fcinfo, prediction));
	}
	PG_RETURN_ARRAYTYPE_P(state);
}

/* Add two lists of counts, element by element. */
Datum
metacan_add_counts(PG_FUNCTION_ARGS)
{
	ArrayType *other = PG_GETARG_ARRAYTYPE_P(1);
	int length = ArrayGetNItems(ARR_NDIM(other), ARR_DIMS(other));
	const int64_t *addends = counts_of(other, length);
	ArrayType *state = state_argument(fcinfo, 0);
	int64_t *counts = counts_of(state, length);

	for (int i = 0; i < length; i++)
		mc_add_count(&counts[i], addends[i]);
	PG_RETURN_ARRAYTYPE_P(state);
}

/* What each element of vote_counts() stands for. */
Datum
metacan_vote_pairs(PG_FUNCTION_ARGS)
{
	McVotes pairs[MC_VOTE_COUNTS];

	mc_list_vote_pairs(pairs);
	metacan_begin_rows(fcinfo);
	for (int i = 0; i < MC_VOTE_COUNTS; i++)
	{
		NullableDatum row[] = {
			metacan_value(Int32GetDatum(i + 1)),
			metacan_text_or_null(mc_head_name(pairs[i].head)),
			metacan_text_or_null(mc_vote_name(pairs[i].head, pairs[i].codex)),
			metacan_text_or_null(mc_vote_name(pairs[i].head, pairs[i].gemma)),
			metacan_text_or_null(mc_outcome_name(pairs[i].outcome)),
		};

		metacan_put_row(fcinfo, row);
	}
	return (Datum) 0;
}

/* The unit of the fractional counts. */
Datum
metacan_shares_in_a_work(PG_FUNCTION_ARGS)
{
	PG_RETURN_INT64(MC_SHARES);
}
