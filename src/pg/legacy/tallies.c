/*
 * The arrays of counts in the summaries of store version 1, whose views read them by position.
 * Restoring a dump of that version computes them once, and setup() then drops them.
 */
#include "postgres.h"

#include "catalog/pg_type.h"
#include "utils/array.h"

#include "core/prediction/votes.h"
#include "pg/results.h"
#include "pg/types/policies.h"
#include "pg/types/prediction.h"

PG_FUNCTION_INFO_V1(metacan_category_flags);
PG_FUNCTION_INFO_V1(metacan_count_categories);
PG_FUNCTION_INFO_V1(metacan_count_votes);
PG_FUNCTION_INFO_V1(metacan_vote_pairs);
PG_FUNCTION_INFO_V1(metacan_shares_in_a_work);

/* Works, uncovered works, each category's candidates and each one's consensus. */
#define WHOLE_COUNTS (2 + 2 * MC_CATEGORIES)
#define CATEGORY_BITS ((1U << MC_CATEGORIES) - 1)

#define YES_NO_PAIRS 9
#define VOTE_COUNTS                                                                                \
	(MC_YES_NO_HEADS * YES_NO_PAIRS + MC_DOMAINS * MC_DOMAINS +                                    \
	 MC_STUDY_DESIGNS * MC_STUDY_DESIGNS + MC_GENRES * MC_GENRES)

/* Every way to vote on a yes/no head: Codex's vote, Gemma's and the outcome. */
static const uint8_t yes_no_pairs[YES_NO_PAIRS][3] = {
	{MC_NO, MC_NO, MC_AGREE},
	{MC_NO, MC_YES, MC_CONFLICT},
	{MC_YES, MC_NO, MC_CONFLICT},
	{MC_YES, MC_YES, MC_AGREE},
	{MC_ABSTAIN, MC_NO, MC_NOT_ASSESSABLE},
	{MC_ABSTAIN, MC_YES, MC_NOT_ASSESSABLE},
	{MC_ABSTAIN, MC_ABSTAIN, MC_NOT_ASSESSABLE},
	{MC_YES, MC_YES, MC_NOT_ASSESSABLE},
	{MC_UNKNOWN_VOTE, MC_UNKNOWN_VOTE, MC_UNKNOWN_OUTCOME},
};

/* An aggregate's state, to be changed in place.  Anything but a list of that length means zeros. */
static ArrayType *
state_argument(FunctionCallInfo fcinfo, int length)
{
	Datum zeros[VOTE_COUNTS];

	if (!PG_ARGISNULL(0) && AggCheckCallContext(fcinfo, NULL))
	{
		ArrayType *state = PG_GETARG_ARRAYTYPE_P(0);

		if (ARR_NDIM(state) == 1 && !ARR_HASNULL(state) && ARR_DIMS(state)[0] == length)
			return state;
	}
	for (int i = 0; i < length; i++)
		zeros[i] = Int64GetDatum(0);
	return construct_array(zeros, length, INT8OID, sizeof(int64), FLOAT8PASSBYVAL, TYPALIGN_DOUBLE);
}

/* A bit for each of the whole counts to which a work adds. */
Datum
metacan_category_flags(PG_FUNCTION_ARGS)
{
	const McPrediction *prediction = PG_GETARG_PREDICTION(0);
	const McPolicy *policy = metacan_policy_for(fcinfo, prediction);
	uint32 uncovered = policy != NULL && mc_is_uncovered(prediction, policy);

	PG_RETURN_UINT32(1U | uncovered << 1 | (prediction->candidates & CATEGORY_BITS) << 2 |
					 (prediction->consensus & CATEGORY_BITS) << (2 + MC_CATEGORIES));
}

/* Transition of category_counts(flags, shares): the whole counts, and then the same in shares. */
Datum
metacan_count_categories(PG_FUNCTION_ARGS)
{
	ArrayType *state = state_argument(fcinfo, 2 * WHOLE_COUNTS);
	uint64 *counts = (uint64 *) ARR_DATA_PTR(state);

	for (int i = 0; i < WHOLE_COUNTS && !PG_ARGISNULL(1) && !PG_ARGISNULL(2); i++)
		if ((PG_GETARG_UINT32(1) >> i) & 1)
		{
			counts[i]++;
			counts[WHOLE_COUNTS + i] += PG_GETARG_INT64(2);
		}
	PG_RETURN_ARRAYTYPE_P(state);
}

/* Transition of vote_counts(prediction): a count for each row of vote_pairs(). */
Datum
metacan_count_votes(PG_FUNCTION_ARGS)
{
	ArrayType *state = state_argument(fcinfo, VOTE_COUNTS);
	uint64 *counts = (uint64 *) ARR_DATA_PTR(state);
	const McPrediction *prediction = PG_ARGISNULL(1) ? NULL : PG_GETARG_PREDICTION(1);

	for (int head = 0; head < MC_HEADS && prediction != NULL; head++)
	{
		McVotes votes = mc_votes(prediction, metacan_policy_for(fcinfo, prediction), head);

		if (mc_is_yes_no(head))
			for (int i = 0; i < YES_NO_PAIRS; i++)
				*counts++ += yes_no_pairs[i][0] == votes.codex &&
							 yes_no_pairs[i][1] == votes.gemma &&
							 yes_no_pairs[i][2] == votes.outcome;
		else
		{
			size_t classes = mc_choice_of(head)->count;

			counts[votes.codex * classes + votes.gemma]++;
			counts += classes * classes;
		}
	}
	PG_RETURN_ARRAYTYPE_P(state);
}

static void
put_pair(FunctionCallInfo fcinfo, int place, McVotes votes)
{
	NullableDatum row[] = {
		metacan_value(Int32GetDatum(place)),
		metacan_text_or_null(mc_head_name(votes.head)),
		metacan_text_or_null(mc_vote_name(votes.head, votes.codex)),
		metacan_text_or_null(mc_vote_name(votes.head, votes.gemma)),
		metacan_text_or_null(mc_outcome_name(votes.outcome)),
	};

	metacan_put_row(fcinfo, row);
}

/* What each element of vote_counts() stands for. */
Datum
metacan_vote_pairs(PG_FUNCTION_ARGS)
{
	McPrediction example = {0};
	int place = 1;

	metacan_begin_rows(fcinfo);
	for (int head = 0; head < MC_YES_NO_HEADS; head++)
		for (int i = 0; i < YES_NO_PAIRS; i++)
			put_pair(
				fcinfo, place++,
				(McVotes){head, yes_no_pairs[i][0], yes_no_pairs[i][1], yes_no_pairs[i][2], 0});

	/* On the other heads, the outcome follows from the two labels alone. */
	for (int head = MC_YES_NO_HEADS; head < MC_HEADS; head++)
	{
		uint8_t *labels = example.labels[head - MC_YES_NO_HEADS];
		int classes = mc_choice_of(head)->count;

		for (int i = 0; i < classes * classes; i++)
		{
			labels[MC_CODEX] = i / classes;
			labels[MC_GEMMA] = i % classes;
			put_pair(fcinfo, place++, mc_votes(&example, NULL, head));
		}
	}
	return (Datum) 0;
}

/* The unit of the fractional counts, which every number up to 22 divides. */
Datum
metacan_shares_in_a_work(PG_FUNCTION_ARGS)
{
	PG_RETURN_INT64(INT64CONST(2327925600));
}
