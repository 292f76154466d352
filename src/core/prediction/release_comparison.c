#include "core/prediction/release_comparison.h"

#include "core/prediction/votes.h"

const char *const mc_level_names[MC_LEVELS] = {"candidate", "consensus"};
const char *const mc_difference_names[MC_DIFFERENCES] = {
	"added",		   "removed",	   "gained", "lost",		  "changed",
	"entered_by_rule", "left_by_rule", "kept",	 "never_positive"};

/* The label that a work holds, as a position within the head; MC_NO_LABEL if none. */
static inline int
label_held(const McPrediction *prediction, int head, McLevel level)
{
	bool consensus = level == MC_CONSENSUS_LEVEL;
	int label;

	if (prediction == NULL)
		return MC_NO_LABEL;
	if (mc_is_yes_no(head))
		return (consensus ? mc_is_consensus(prediction, head) : mc_is_candidate(prediction, head))
				   ? 0
				   : MC_NO_LABEL;
	label = mc_labels_of(prediction, head)[consensus ? MC_CONSENSUS : MC_CANDIDATE];
	return head == MC_DOMAIN && label == MC_NOT_METARESEARCH ? MC_NO_LABEL : label;
}

/* Whether a rule, and not a teacher's new vote, is why only one release has the label. */
static bool
is_due_to_rule(McVersion with, McVersion without, int head, McLevel level)
{
	McVotes had;
	McVotes lacks;

	if (!mc_is_yes_no(head))
		return false;
	had = mc_votes(with.prediction, with.policy, head);
	lacks = mc_votes(without.prediction, without.policy, head);

	/* Both say yes and yet it is not assessable: the quota rule assigned the label. */
	if (had.codex == MC_YES && had.outcome == MC_NOT_ASSESSABLE)
		return true;
	if (lacks.outcome != MC_NOT_ASSESSABLE)
		return false;

	/* Codex abstains, which rules out a consensus.  Gemma alone can still withdraw a candidate. */
	return level == MC_CONSENSUS_LEVEL || lacks.gemma == MC_ABSTAIN || had.gemma == MC_NO;
}

/* What became of a work's label on one head and level. */
McDifference
mc_difference(McVersion before, McVersion after, int head, McLevel level)
{
	int old_label = label_held(before.prediction, head, level);
	int new_label = label_held(after.prediction, head, level);

	if (old_label == new_label)
		return old_label == MC_NO_LABEL ? MC_NEVER_POSITIVE : MC_KEPT;
	if (before.prediction == NULL)
		return MC_ADDED;
	if (after.prediction == NULL)
		return MC_REMOVED;
	if (old_label == MC_NO_LABEL)
		return is_due_to_rule(after, before, head, level) ? MC_ENTERED_BY_RULE : MC_GAINED;
	if (new_label == MC_NO_LABEL)
		return is_due_to_rule(before, after, head, level) ? MC_LEFT_BY_RULE : MC_LOST;
	return MC_RELABELLED;
}

/* One side of a difference, for SQL; NULL if the release lacks the work, or picks no label. */
const char *
mc_decision_name(McVersion version, int head, McLevel level, McDifference difference)
{
	int label = label_held(version.prediction, head, level);

	if (label != MC_NO_LABEL)
		return mc_vote_name(head, mc_is_yes_no(head) ? MC_YES : label);
	if (version.prediction == NULL || !mc_is_yes_no(head))
		return NULL;
	if ((difference == MC_ENTERED_BY_RULE || difference == MC_LEFT_BY_RULE) &&
		mc_votes(version.prediction, version.policy, head).outcome == MC_NOT_ASSESSABLE)
		return mc_outcome_name(MC_NOT_ASSESSABLE);
	return mc_vote_name(head, MC_NO);
}
