#include "core/prediction/votes.h"

static McVotes
yes_no_votes(const McPrediction *prediction, const McPolicy *policy, int head)
{
	bool candidate = mc_is_candidate(prediction, head);
	float score = prediction->scores[MC_CODEX][head];
	float threshold;

	/*
	 * The stored decisions are trusted before the scores.  A score has only seven digits, so one
	 * that equals a threshold may have been on either side of it.
	 */
	if (mc_is_consensus(prediction, head))
	{
		/* The quota rule assigns a consensus to some uncovered works, which no teacher judged. */
		bool assigned =
			policy != NULL && policy->rule == MC_RULE_QUOTA && mc_is_uncovered(prediction, policy);

		return (McVotes){head, MC_YES, MC_YES, assigned ? MC_NOT_ASSESSABLE : MC_AGREE, 0};
	}
	if (policy == NULL)
		return (McVotes){head, MC_UNKNOWN_VOTE, MC_UNKNOWN_VOTE, MC_UNKNOWN_OUTCOME, 0};
	if (!mc_is_assessable(policy, head) || mc_is_uncovered(prediction, policy))
		return (McVotes){head, MC_ABSTAIN, policy->rule == MC_RULE_HYBRID ? candidate : MC_ABSTAIN,
						 MC_NOT_ASSESSABLE, 0};
	if (!candidate)
		return (McVotes){head, MC_NO, MC_NO, MC_AGREE, 0};

	threshold = policy->thresholds[MC_CODEX][head];
	return (McVotes){head, score >= threshold, score < threshold, MC_CONFLICT,
					 (float) (1 - mc_closeness(score, threshold))};
}

static McVotes
choice_votes(const McPrediction *prediction, int head)
{
	const uint8_t *labels = mc_labels_of(prediction, head);
	const float *scores = &prediction->scores[MC_CODEX][mc_choice_of(head)->first];
	McVotes votes = {head, labels[MC_CODEX], labels[MC_GEMMA], MC_AGREE, 0};

	/*
	 * A teacher that names no domain is only repeating its vote on the metaresearch head, so that
	 * is not counted as a second conflict.
	 */
	if (head == MC_DOMAIN &&
		(votes.codex == MC_NOT_METARESEARCH || votes.gemma == MC_NOT_METARESEARCH))
		votes.outcome = MC_NOT_ASSESSABLE;
	else if (votes.codex != votes.gemma)
	{
		votes.outcome = MC_CONFLICT;
		if (scores[votes.codex] > scores[votes.gemma])
			votes.strength = scores[votes.codex] - scores[votes.gemma];
	}
	return votes;
}

/* Both teachers' votes on one head. */
McVotes
mc_votes(const McPrediction *prediction, const McPolicy *policy, int head)
{
	return mc_is_yes_no(head) ? yes_no_votes(prediction, policy, head)
							  : choice_votes(prediction, head);
}

/* The heads on which both teachers decided, and differ.  The release must be known. */
void
mc_find_conflicts(const McPrediction *prediction, const McPolicy *policy, McConflicts *conflicts)
{
	unsigned suspects = prediction->candidates & ~prediction->consensus;
	double score = 0;

	/*
	 * A conflict needs a candidate that is no consensus, or two different labels.  Most works have
	 * at most one such head, so the votes are recovered only for these suspects.
	 */
	for (int head = MC_YES_NO_HEADS; head < MC_HEADS; head++)
	{
		const uint8_t *labels = mc_labels_of(prediction, head);

		suspects |= (unsigned) (labels[MC_CODEX] != labels[MC_GEMMA]) << head;
	}

	conflicts->count = 0;
	for (; suspects != 0; suspects &= suspects - 1)
	{
		McVotes votes = mc_votes(prediction, policy, __builtin_ctz(suspects));
		int at = conflicts->count;

		if (votes.outcome != MC_CONFLICT)
			continue;
		for (; at > 0 && conflicts->heads[at - 1].strength < votes.strength; at--)
			conflicts->heads[at] = conflicts->heads[at - 1];
		conflicts->heads[at] = votes;
		conflicts->count++;
		score += votes.strength;
	}
	conflicts->score = (float) score;
}

/* A vote as SQL shows it. */
const char *
mc_vote_name(int head, int vote)
{
	static const char *const names[] = {"no", "yes", "abstain", NULL};

	return mc_is_yes_no(head) ? names[vote] : mc_labels[mc_choice_of(head)->first + vote].name;
}

/* An outcome as SQL shows it. */
const char *
mc_outcome_name(McOutcome outcome)
{
	static const char *const names[] = {"agree", "conflict", "not_assessable", "unknown"};

	return names[outcome];
}

/* Who stands behind a candidate on a yes/no head. */
const char *
mc_candidate_status(McVotes votes)
{
	if (votes.outcome == MC_AGREE)
		return "consensus";
	if (votes.outcome == MC_CONFLICT)
		return votes.codex == MC_YES ? "codex_only" : "gemma_only";
	return mc_outcome_name(votes.outcome);
}
