/* What must hold of the votes on any prediction, however its scores and decisions disagree. */
#include <math.h>

#include "core/prediction/labelset.h"
#include "core/prediction/votes.h"
#include "predictions.h"
#include "tap.h"

#define TRIALS 5000

/* Whether the votes on a yes/no head give back the stored decisions. */
static bool
explains_decisions(const McPrediction *prediction, McVotes votes)
{
	bool either = votes.codex == MC_YES || votes.gemma == MC_YES;
	bool both = votes.codex == MC_YES && votes.gemma == MC_YES;

	/* Where nobody voted, a stored candidate is for verify() to report. */
	return both == mc_is_consensus(prediction, votes.head) &&
		   (votes.gemma == MC_ABSTAIN || either == mc_is_candidate(prediction, votes.head));
}

/* Whether the shortcut that finds conflicts agrees with asking every head. */
static bool
lists_conflicts(const McPrediction *prediction, const McPolicy *policy)
{
	McConflicts conflicts;
	unsigned unlisted = 0;
	double sum = 0;

	for (int head = 0; head < MC_HEADS; head++)
	{
		McVotes votes = mc_votes(prediction, policy, head);

		if (votes.outcome != MC_CONFLICT)
			continue;
		if (votes.codex == votes.gemma || !(votes.strength >= 0 && votes.strength <= 1))
			return false;
		unlisted |= 1U << head;
		sum += votes.strength;
	}

	mc_find_conflicts(prediction, policy, &conflicts);
	for (int i = 0; i < conflicts.count; i++)
	{
		if (i > 0 && conflicts.heads[i].strength > conflicts.heads[i - 1].strength)
			return false;
		unlisted ^= 1U << conflicts.heads[i].head;
	}
	return unlisted == 0 && fabs(conflicts.score - sum) < 1e-5;
}

static void
test_policy(const McPolicy *policy)
{
	int found = 0;
	int explained = 0;
	int listed = 0;
	int nested = 0;

	for (int trial = 0; trial < TRIALS; trial++)
	{
		McPredictionSpace space;
		const McPrediction *prediction = &space.value;

		draw_prediction(&space, policy->model_version);
		found += mc_built_in_policy(prediction) == policy;
		for (int head = 0; head < MC_YES_NO_HEADS; head++)
			explained += explains_decisions(prediction, mc_votes(prediction, policy, head));
		listed += lists_conflicts(prediction, policy);
		nested += (mc_consensus_labels(prediction) & ~mc_candidate_labels(prediction)) == 0;
	}
	ok(found == TRIALS, "%s: its code leads to its policy", policy->model_version);
	ok(explained == TRIALS * MC_YES_NO_HEADS, "the votes give back the stored decisions");
	ok(listed == TRIALS, "the conflicts are all listed, strongest first");
	ok(nested == TRIALS, "every consensus is a candidate");
}

int
main(void)
{
	for (int i = 0; i < MC_BUILT_IN_POLICIES; i++)
		test_policy(&mc_built_in_policies[i]);
	return done_testing();
}
