#include "core/prediction/fit.h"

#include <math.h>

#include "core/prediction/verify.h"

/* The scores alone show what no policy could have given. */
static bool
is_damaged(const McPrediction *prediction)
{
	return mc_contradicted_key(prediction, NULL) != NULL;
}

/*
 * Take a prediction whose score is so far from its end of the scale.  The threshold must be at
 * least that divided by the uncertainty from the same end, and is returned as such.
 */
static double
tighten(McBound *bound, double distance, double uncertainty, bool is_needed)
{
	double least =
		fmax(distance / (uncertainty + MC_DERIVED_ROUNDING), distance - MC_SCORE_ROUNDING);
	double most =
		uncertainty > MC_DERIVED_ROUNDING ? distance / (uncertainty - MC_DERIVED_ROUNDING) : 1;

	if (least > bound->beyond)
		bound->needs = 0;
	bound->value = fmax(bound->value, least);
	if (is_needed && most >= bound->value)
		bound->beyond = bound->needs++ == 0 ? most : fmin(bound->beyond, most);
	return least;
}

/* The closeness of a score, or 0 where the teacher has no threshold. */
static double
closeness_on(const McPrediction *prediction, const McPolicy *policy, int teacher, int head)
{
	float threshold = policy->thresholds[teacher][head];

	return threshold > 0 ? mc_closeness(prediction->scores[teacher][head], threshold) : 0;
}

/* So many thresholds, perhaps this one among them, come as near as the uncertainty says. */
static void
weigh(McFit *fit, const McPrediction *prediction, int teacher, int head, int near_enough)
{
	McEvidence *evidence = &fit->thresholds[teacher][head];
	double threshold = fit->policy.thresholds[teacher][head];
	double score = prediction->scores[teacher][head];
	double excess = closeness_on(prediction, &fit->policy, teacher, head) - prediction->uncertainty;
	bool is_needed = near_enough == (excess >= -MC_DERIVED_ROUNDING);
	bool objects = excess > MC_DERIVED_ROUNDING;

	/* Of a candidate that is no consensus, the blob does not say which teacher said yes. */
	if (mc_is_consensus(prediction, head))
		objects |= tighten(&evidence->highest, 1 - score, prediction->uncertainty, is_needed) >
					   1 - threshold ||
				   threshold == 0;
	else if (!mc_is_candidate(prediction, head))
		objects |=
			tighten(&evidence->lowest, score, prediction->uncertainty, is_needed) > threshold &&
			threshold > 0;
	evidence->objections += objects;
	evidence->confirmations += !objects && threshold > 0 && excess >= -MC_DERIVED_ROUNDING;
}

void
mc_fit_add(McFit *fit, const McPrediction *prediction)
{
	const McKey *key = mc_contradicted_key(prediction, &fit->policy);
	int teachers = fit->policy.rule == MC_RULE_HYBRID ? 1 : MC_TEACHERS;
	int near_enough = 0;

	if (key != NULL && is_damaged(prediction))
		return;
	fit->predictions++;
	if (key != NULL && fit->contradictory++ == 0)
		fit->first_key = key->name;
	if (mc_is_uncovered(prediction, &fit->policy))
		return;

	for (int teacher = 0; teacher < teachers; teacher++)
		for (int head = 0; head < MC_YES_NO_HEADS; head++)
			near_enough += closeness_on(prediction, &fit->policy, teacher, head) >=
						   prediction->uncertainty - MC_DERIVED_ROUNDING;
	for (int teacher = 0; teacher < teachers; teacher++)
		for (int head = 0; head < MC_YES_NO_HEADS; head++)
			weigh(fit, prediction, teacher, head, near_enough);
}

/* How many more predictions speak against a threshold, or against the lack of one, than for it. */
static int64_t
doubt(const McEvidence *evidence, double threshold)
{
	int64_t against = evidence->objections;

	if (threshold == 0 && evidence->lowest.value + evidence->highest.value > 1)
		return 0;
	if (threshold == 0 || threshold > evidence->lowest.beyond)
		against += evidence->lowest.needs;
	if (threshold == 0 || 1 - threshold > evidence->highest.beyond)
		against += evidence->highest.needs;
	return against - evidence->confirmations;
}

static bool
refuse_threshold(const McFit *fit, int teacher, int head, McError *error)
{
	const McEvidence *evidence = &fit->thresholds[teacher][head];
	double given = fit->policy.thresholds[teacher][head];
	double lowest = evidence->lowest.value;
	double highest = 1 - evidence->highest.value;

	if (evidence->lowest.needs > 0)
		highest = fmin(highest, evidence->lowest.beyond);
	if (evidence->highest.needs > 0)
		lowest = fmax(lowest, 1 - evidence->highest.beyond);
	if (given > 0)
		mc_set_error(error, MC_INVALID,
					 "its stored predictions contradict the %s threshold %.7g of \"%s\"",
					 mc_teacher_names[teacher], given, mc_head_name(head));
	else
		mc_set_error(error, MC_INVALID, "its stored predictions need a %s threshold for \"%s\"",
					 mc_teacher_names[teacher], mc_head_name(head));
	if (lowest <= highest)
		return MC_HINT(error, "A threshold from %.7g to %.7g fits them, under the rule \"%s\".",
					   lowest, highest, mc_rule_names[fit->policy.rule]);
	return MC_HINT(error, "No threshold fits them all.  The head may have none, the rule may be "
						  "another, or some predictions may be damaged.");
}

bool
mc_fit_check(const McFit *fit, McError *error)
{
	int64_t most = 0;
	int suspect = -1;

	/* Where the evidence is even, a threshold that was given is likelier wrong than one left out.
	 */
	for (int i = 0; i < MC_TEACHERS * MC_YES_NO_HEADS && fit->contradictory > 0; i++)
	{
		double threshold = fit->policy.thresholds[i / MC_YES_NO_HEADS][i % MC_YES_NO_HEADS];
		int64_t against =
			doubt(&fit->thresholds[i / MC_YES_NO_HEADS][i % MC_YES_NO_HEADS], threshold);

		if (against > 0 && 2 * against + (threshold > 0) > most)
		{
			most = 2 * against + (threshold > 0);
			suspect = i;
		}
	}
	if (suspect >= 0)
		return refuse_threshold(fit, suspect / MC_YES_NO_HEADS, suspect % MC_YES_NO_HEADS, error);
	if (2 * fit->contradictory <= fit->predictions)
		return true;
	mc_set_error(error, MC_INVALID,
				 "%lld of its %lld stored predictions contradict it, the first in \"%s\"",
				 (long long) fit->contradictory, (long long) fit->predictions, fit->first_key);
	return MC_HINT(error, "The release may not follow the rule \"%s\".",
				   mc_rule_names[fit->policy.rule]);
}
