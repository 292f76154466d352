#include "core/prediction/counts.h"

#define CATEGORY_BITS ((1U << MC_CATEGORIES) - 1)

/* Codex's vote, Gemma's and the outcome, in the order of yes_no_pair(). */
static const uint8_t yes_no_pairs[MC_YES_NO_PAIRS][3] = {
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

static int
yes_no_pair(McVotes votes)
{
	if (votes.outcome == MC_UNKNOWN_OUTCOME)
		return MC_YES_NO_PAIRS - 1;
	if (votes.outcome == MC_NOT_ASSESSABLE && votes.codex == MC_YES)
		return MC_YES_NO_PAIRS - 2;
	return 2 * votes.codex + votes.gemma;
}

/* Reduce a prediction to a mask of the category counts to which it adds. */
uint32_t
mc_category_flags(const McPrediction *prediction, const McPolicy *policy)
{
	bool uncovered = policy != NULL && mc_is_uncovered(prediction, policy);

	return 1U << MC_COUNT_WORKS | (uint32_t) uncovered << MC_COUNT_UNCOVERED |
		   (prediction->candidates & CATEGORY_BITS) << MC_COUNT_CANDIDATES |
		   (prediction->consensus & CATEGORY_BITS) << MC_COUNT_CONSENSUS;
}

/* Add one work to a group's counts.  "shares" is the part of the work that the group gets. */
void
mc_count_categories(int64_t *counts, uint32_t flags, int64_t shares)
{
	for (flags &= (1U << MC_WHOLE_COUNTS) - 1; flags != 0; flags &= flags - 1)
	{
		int at = __builtin_ctz(flags);

		mc_add_count(&counts[at], 1);
		mc_add_count(&counts[MC_WHOLE_COUNTS + at], shares);
	}
}

/* Count one work's votes on every head. */
void
mc_count_votes(int64_t *counts, const McPrediction *prediction, const McPolicy *policy)
{
	for (int head = 0; head < MC_YES_NO_HEADS; head++)
	{
		mc_add_count(&counts[yes_no_pair(mc_votes(prediction, policy, head))], 1);
		counts += MC_YES_NO_PAIRS;
	}
	for (int head = MC_YES_NO_HEADS; head < MC_HEADS; head++)
	{
		const uint8_t *labels = mc_labels_of(prediction, head);
		size_t classes = mc_choice_of(head)->count;

		mc_add_count(&counts[labels[MC_CODEX] * classes + labels[MC_GEMMA]], 1);
		counts += classes * classes;
	}
}

/* Fill MC_VOTE_COUNTS pairs, in the order of the counts. */
void
mc_list_vote_pairs(McVotes *pairs)
{
	McPrediction example = {0};

	for (int head = 0; head < MC_YES_NO_HEADS; head++)
		for (int i = 0; i < MC_YES_NO_PAIRS; i++)
			*pairs++ =
				(McVotes){head, yes_no_pairs[i][0], yes_no_pairs[i][1], yes_no_pairs[i][2], 0};

	/* On the other heads, the outcome follows from the two labels alone. */
	for (int head = MC_YES_NO_HEADS; head < MC_HEADS; head++)
	{
		uint8_t *labels = example.labels[head - MC_YES_NO_HEADS];
		int classes = mc_choice_of(head)->count;

		for (int i = 0; i < classes * classes; i++)
		{
			labels[MC_CODEX] = i / classes;
			labels[MC_GEMMA] = i % classes;
			*pairs++ = mc_votes(&example, NULL, head);
		}
	}
}
