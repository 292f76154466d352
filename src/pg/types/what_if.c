/* What threshold sweeps and comparisons of releases need from each row. */
#include "postgres.h"

#include "catalog/pg_type.h"
#include "utils/array.h"

#include "core/prediction/release_comparison.h"
#include "core/prediction/votes.h"
#include "pg/errors.h"
#include "pg/results.h"
#include "pg/types/policies.h"
#include "pg/types/prediction.h"

PG_FUNCTION_INFO_V1(metacan_head_named);
PG_FUNCTION_INFO_V1(metacan_codex_says_yes);
PG_FUNCTION_INFO_V1(metacan_gemma_says_yes);
PG_FUNCTION_INFO_V1(metacan_label_changes);
PG_FUNCTION_INFO_V1(metacan_count_changes_add);
PG_FUNCTION_INFO_V1(metacan_count_changes_final);
PG_FUNCTION_INFO_V1(metacan_change_rows);

typedef struct DifferenceCounts
{
	int64 works[MC_HEADS][MC_LEVELS][MC_DIFFERENCES];
} DifferenceCounts;

/* The number of a head, from 1; a misspelt name is an error that suggests the nearest. */
Datum
metacan_head_named(PG_FUNCTION_ARGS)
{
	const text *name = PG_GETARG_TEXT_PP(0);
	McError error;
	int head;

	if (!mc_find_head(VARDATA_ANY(name), VARSIZE_ANY_EXHDR(name), &head, &error))
		metacan_raise(NULL, &error);
	PG_RETURN_INT32(head + 1);
}

static Datum
says_yes(FunctionCallInfo fcinfo, int teacher)
{
	const McPrediction *prediction = PG_GETARG_PREDICTION(0);
	int number = PG_GETARG_INT32(1);
	McVotes votes;
	int vote;

	if (number < 1 || number > MC_YES_NO_HEADS)
		PG_RETURN_NULL();
	votes = mc_votes(prediction, metacan_policy_for(fcinfo, prediction), number - 1);
	vote = teacher == MC_CODEX ? votes.codex : votes.gemma;
	if (vote != MC_YES && vote != MC_NO)
		PG_RETURN_NULL();
	PG_RETURN_BOOL(vote == MC_YES);
}

/* Codex's vote on a yes/no head, numbered from 1; NULL if it is neither yes nor no. */
Datum
metacan_codex_says_yes(PG_FUNCTION_ARGS)
{
	return says_yes(fcinfo, MC_CODEX);
}

/* Gemma's vote on a yes/no head, numbered from 1; NULL if it is neither yes nor no. */
Datum
metacan_gemma_says_yes(PG_FUNCTION_ARGS)
{
	return says_yes(fcinfo, MC_GEMMA);
}

static McVersion
version_argument(FunctionCallInfo fcinfo, int n)
{
	const McPrediction *prediction = PG_ARGISNULL(n) ? NULL : PG_GETARG_PREDICTION(n);

	return (McVersion){prediction,
					   prediction != NULL ? metacan_policy_for(fcinfo, prediction) : NULL};
}

/* A row for each head and level on which two predictions differ; on one head, if it is given. */
Datum
metacan_label_changes(PG_FUNCTION_ARGS)
{
	McVersion before = version_argument(fcinfo, 0);
	McVersion after = version_argument(fcinfo, 1);

	metacan_begin_rows(fcinfo);
	for (int head = 0; head < MC_HEADS; head++)
	{
		if (!PG_ARGISNULL(2) && PG_GETARG_INT32(2) != head + 1)
			continue;
		for (McLevel level = 0; level < MC_LEVELS; level++)
		{
			McDifference difference = mc_difference(before, after, head, level);

			if (difference != MC_KEPT && difference != MC_NEVER_POSITIVE)
			{
				NullableDatum row[] = {
					metacan_text_or_null(mc_head_name(head)),
					metacan_text_or_null(mc_level_names[level]),
					metacan_text_or_null(mc_difference_names[difference]),
					metacan_text_or_null(mc_decision_name(before, head, level, difference)),
					metacan_text_or_null(mc_decision_name(after, head, level, difference)),
				};

				metacan_put_row(fcinfo, row);
			}
		}
	}
	return (Datum) 0;
}

/* Count one work's differences between two releases. */
Datum
metacan_count_changes_add(PG_FUNCTION_ARGS)
{
	McVersion before = version_argument(fcinfo, 1);
	McVersion after = version_argument(fcinfo, 2);
	MemoryContext context;
	DifferenceCounts *counts;

	if (!AggCheckCallContext(fcinfo, &context))
		elog(ERROR, "count_changes_add called in non-aggregate context");
	counts = PG_ARGISNULL(0) ? MemoryContextAllocZero(context, sizeof(*counts))
							 : (DifferenceCounts *) PG_GETARG_POINTER(0);

	for (int head = 0; head < MC_HEADS; head++)
		for (McLevel level = 0; level < MC_LEVELS; level++)
			counts->works[head][level][mc_difference(before, after, head, level)]++;
	PG_RETURN_POINTER(counts);
}

/* The counts, as an array by head, level and difference; zeros if there was no work. */
Datum
metacan_count_changes_final(PG_FUNCTION_ARGS)
{
	static const DifferenceCounts none;
	const DifferenceCounts *counts =
		PG_ARGISNULL(0) ? &none : (DifferenceCounts *) PG_GETARG_POINTER(0);
	int sizes[] = {MC_HEADS, MC_LEVELS, MC_DIFFERENCES};
	int lower_bounds[] = {1, 1, 1};
	Datum values[MC_HEADS * MC_LEVELS * MC_DIFFERENCES];
	Datum *next = values;

	for (int head = 0; head < MC_HEADS; head++)
		for (int level = 0; level < MC_LEVELS; level++)
			for (int difference = 0; difference < MC_DIFFERENCES; difference++)
				*next++ = Int64GetDatum(counts->works[head][level][difference]);
	PG_RETURN_ARRAYTYPE_P(construct_md_array(values, NULL, lengthof(sizes), sizes, lower_bounds,
											 INT8OID, sizeof(int64), FLOAT8PASSBYVAL,
											 TYPALIGN_DOUBLE));
}

/* That array as a row for each head and level, with a column for each difference. */
Datum
metacan_change_rows(PG_FUNCTION_ARGS)
{
	ArrayType *array = PG_GETARG_ARRAYTYPE_P(0);
	const DifferenceCounts *counts = (const DifferenceCounts *) ARR_DATA_PTR(array);

	if (ARR_HASNULL(array) ||
		ArrayGetNItems(ARR_NDIM(array), ARR_DIMS(array)) != MC_HEADS * MC_LEVELS * MC_DIFFERENCES)
		ereport(ERROR, (errcode(ERRCODE_INVALID_PARAMETER_VALUE),
						errmsg("the array is not a result of count_changes()")));

	metacan_begin_rows(fcinfo);
	for (int head = 0; head < MC_HEADS; head++)
	{
		for (McLevel level = 0; level < MC_LEVELS; level++)
		{
			NullableDatum row[2 + MC_DIFFERENCES] = {metacan_text_or_null(mc_head_name(head)),
													 metacan_text_or_null(mc_level_names[level])};

			for (int difference = 0; difference < MC_DIFFERENCES; difference++)
				row[2 + difference] =
					metacan_value(Int64GetDatum(counts->works[head][level][difference]));
			metacan_put_row(fcinfo, row);
		}
	}
	return (Datum) 0;
}
