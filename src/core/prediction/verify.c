#include "core/prediction/verify.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "core/prediction/votes.h"

/*
 * Each check corrects a copy of the prediction, and only where no rounding could excuse the
 * stored value.  The keys on which the two then differ are the findings.
 */
typedef struct Replay
{
	const McPrediction *stored;
	const McPolicy *policy;
	McPrediction *expected;
} Replay;

/* What a teacher may have answered: both, when rounding hides its side of the threshold. */
typedef struct Answers
{
	bool yes;
	bool no;
} Answers;

static bool
clearly_below(double a, double b)
{
	return a < b * (1 - MC_SCORE_ROUNDING);
}

/*
 * The answers that a teacher may have given on a yes/no head.  An abstention is returned as a no,
 * since it has the same effect on the published candidate and consensus flags.
 */
static Answers
possible_answers(const Replay *replay, int teacher, int head)
{
	float threshold = replay->policy->thresholds[teacher][head];
	float score = replay->stored->scores[teacher][head];

	if (teacher == MC_GEMMA && replay->policy->rule == MC_RULE_HYBRID)
		return (Answers){true, true};
	if (threshold == 0 || mc_is_uncovered(replay->stored, replay->policy))
		return (Answers){false, true};
	return (Answers){!clearly_below(score, threshold), !clearly_below(threshold, score)};
}

static void
correct_flag(uint16_t *flags, int head, bool may_be_set, bool may_be_clear)
{
	if (!may_be_set)
		*flags &= ~(1U << head);
	if (!may_be_clear)
		*flags |= 1U << head;
}

static void
replay_yes_no(const Replay *replay, int head)
{
	Answers codex = possible_answers(replay, MC_CODEX, head);
	Answers gemma = possible_answers(replay, MC_GEMMA, head);

	/* The quota rule assigns this consensus by the title, which the blob does not have. */
	if (head == MC_INSUFFICIENT_PAYLOAD && replay->policy->rule == MC_RULE_QUOTA &&
		mc_is_uncovered(replay->stored, replay->policy) && mc_is_consensus(replay->stored, head))
		return;
	correct_flag(&replay->expected->candidates, head, codex.yes || gemma.yes, codex.no && gemma.no);
	correct_flag(&replay->expected->consensus, head, codex.yes && gemma.yes, codex.no || gemma.no);
}

/* The label with the top score, summed over the given teachers; the stored one if it ties. */
static int
top_label(const Replay *replay, int head, int whose, int first_teacher, int last_teacher)
{
	const McChoice *choice = mc_choice_of(head);
	int stored = mc_labels_of(replay->stored, head)[whose];
	double sums[MC_STUDY_DESIGNS] = {0};
	int top = 0;

	for (int label = 0; label < choice->count; label++)
	{
		for (int teacher = first_teacher; teacher <= last_teacher; teacher++)
			sums[label] += replay->stored->scores[teacher][choice->first + label];
		if (sums[label] > sums[top])
			top = label;
	}
	return clearly_below(sums[stored], sums[top]) ? top : stored;
}

/* Whether the rule gives a work a candidate or consensus domain at all. */
static bool
has_domain(const Replay *replay, int whose)
{
	if (replay->policy->rule == MC_RULE_HYBRID)
		return true;

	/*
	 * A quota release kept the domains of the release before it, which other thresholds had
	 * decided.  They cannot be replayed, so the stored value is taken as it is.
	 */
	if (replay->policy->rule == MC_RULE_QUOTA)
		return mc_label_text(MC_DOMAIN, mc_labels_of(replay->stored, MC_DOMAIN)[whose]) != NULL;
	return whose == MC_CANDIDATE ? mc_is_candidate(replay->stored, MC_METARESEARCH)
								 : mc_is_consensus(replay->stored, MC_METARESEARCH);
}

static void
replay_choice(const Replay *replay, int head)
{
	const uint8_t *stored = mc_labels_of(replay->stored, head);
	uint8_t *expected = replay->expected->labels[head - MC_YES_NO_HEADS];

	expected[MC_CODEX] = top_label(replay, head, MC_CODEX, MC_CODEX, MC_CODEX);
	expected[MC_CONSENSUS] = stored[MC_CODEX] == stored[MC_GEMMA] ? stored[MC_CODEX] : MC_NO_LABEL;
	if (replay->policy->rule == MC_RULE_HYBRID)
		expected[MC_CANDIDATE] = stored[MC_GEMMA];
	else
	{
		expected[MC_GEMMA] = top_label(replay, head, MC_GEMMA, MC_GEMMA, MC_GEMMA);
		expected[MC_CANDIDATE] = top_label(replay, head, MC_CANDIDATE, MC_CODEX, MC_GEMMA);
	}

	if (head == MC_DOMAIN && !has_domain(replay, MC_CANDIDATE))
		expected[MC_CANDIDATE] = MC_NOT_METARESEARCH;
	if (head == MC_DOMAIN && !has_domain(replay, MC_CONSENSUS))
		expected[MC_CONSENSUS] = MC_NO_LABEL;
}

static void
correct_score(float *score, double lowest, double highest)
{
	if (*score < lowest - MC_DERIVED_ROUNDING)
		*score = (float) lowest;
	else if (*score > highest + MC_DERIVED_ROUNDING)
		*score = (float) highest;
}

/* Under the hybrid rule the gap is to Gemma's answer, which a tie at a threshold can hide. */
static void
replay_hybrid_disagreement(const Replay *replay)
{
	double lowest = 0;
	double highest = 0;

	for (int head = 0; head < MC_YES_NO_HEADS; head++)
	{
		McVotes votes = mc_votes(replay->stored, replay->policy, head);
		Answers codex = possible_answers(replay, MC_CODEX, head);
		double score = replay->stored->scores[MC_CODEX][head];
		double gap = votes.gemma == MC_YES ? 1 - score : score;
		double other_gap = votes.outcome == MC_CONFLICT && codex.yes && codex.no ? 1 - gap : gap;

		lowest = fmax(lowest, fmin(gap, other_gap));
		highest = fmax(highest, fmax(gap, other_gap));
	}
	correct_score(&replay->expected->disagreement, lowest, highest);
}

static void
replay_published_scores(const Replay *replay)
{
	const McPrediction *stored = replay->stored;
	double gap = 0;
	double closeness = 0;

	for (int label = 0; label < MC_LABELS; label++)
		gap = fmax(gap, fabsf(stored->scores[MC_CODEX][label] - stored->scores[MC_GEMMA][label]));
	if (replay->policy->rule == MC_RULE_HYBRID)
		replay_hybrid_disagreement(replay);
	else
		correct_score(&replay->expected->disagreement, gap, gap);

	if (mc_is_uncovered(stored, replay->policy))
		return;
	for (int teacher = 0; teacher < MC_TEACHERS; teacher++)
		for (int head = 0; head < MC_YES_NO_HEADS; head++)
			if (replay->policy->thresholds[teacher][head] > 0)
				closeness =
					fmax(closeness, mc_closeness(stored->scores[teacher][head],
												 replay->policy->thresholds[teacher][head]));
	correct_score(&replay->expected->uncertainty, closeness, closeness);
}

static void
write_categories(unsigned heads, char *text, size_t size)
{
	size_t length = snprintf(text, size, "[");

	for (int head = 0; head < MC_CATEGORIES; head++)
		if ((heads >> head) & 1)
			length += snprintf(text + length, size - length, "%s\"%s\"", length > 1 ? ", " : "",
							   mc_head_name(head));
	(void) snprintf(text + length, size - length, "]");
}

static bool
sums_to_one(const McPrediction *prediction, const McKey *key)
{
	double sum = 0;

	for (int i = 0; i < key->count; i++)
		sum += mc_key_scores(prediction, key)[i];
	return fabs(sum - 1) <= MC_DERIVED_ROUNDING * key->count;
}

static bool
differs(const McPrediction *stored, const McPrediction *expected, const McKey *key)
{
	const float *scores = mc_key_scores(expected, key);

	switch (key->kind)
	{
		case MC_KEY_CATEGORIES:
		case MC_KEY_FLAG:
			return mc_key_heads(expected, key) != mc_key_heads(stored, key);
		case MC_KEY_LABEL:
			return mc_key_label(expected, key) != mc_key_label(stored, key);
		case MC_KEY_SCORE:
			return *scores != *mc_key_scores(stored, key);
		case MC_KEY_SCORES:
			/* Only the category scores, which come first, are independent of each other. */
			return scores != expected->scores[MC_CODEX] && scores != expected->scores[MC_GEMMA] &&
				   !sums_to_one(expected, key);
		case MC_KEY_NAME:
			break;
	}
	return false;
}

static void
write_value(const McPrediction *expected, const McKey *key, char *text, size_t size)
{
	const char *words = "scores that sum to 1";

	if (key->kind == MC_KEY_FLAG)
		words = mc_key_heads(expected, key) ? "true" : "false";
	else if (key->kind == MC_KEY_LABEL)
		words = mc_key_label(expected, key);

	if (key->kind == MC_KEY_CATEGORIES)
		write_categories(mc_key_heads(expected, key), text, size);
	else if (key->kind == MC_KEY_SCORE)
		(void) snprintf(text, size, "%.7g", *mc_key_scores(expected, key));
	else
		(void) snprintf(text, size, "%s", words != NULL ? words : "");
}

/* The prediction as its release's rules would have it, without its names. */
static void
replay_rules(const McPrediction *prediction, const McPolicy *policy, McPrediction *expected)
{
	Replay replay = {prediction, policy, expected};

	*expected = *prediction;
	if (policy == NULL)
		return;
	for (int head = 0; head < MC_YES_NO_HEADS; head++)
		replay_yes_no(&replay, head);
	for (int head = MC_YES_NO_HEADS; head < MC_HEADS; head++)
		replay_choice(&replay, head);
	replay_published_scores(&replay);
}

/* List the contradictions, in the order of the keys. */
void
mc_verify(const McPrediction *prediction, const McPolicy *policy, McFindings *findings)
{
	McPrediction expected;

	replay_rules(prediction, policy, &expected);
	findings->count = 0;
	for (const McKey *key = mc_keys; key < mc_keys + MC_KEYS; key++)
		if (differs(prediction, &expected, key))
		{
			McFinding *finding = &findings->items[findings->count++];

			finding->key = key;
			write_value(&expected, key, finding->expected, sizeof(finding->expected));
		}
}

const McKey *
mc_contradicted_key(const McPrediction *prediction, const McPolicy *policy)
{
	McPrediction expected;

	replay_rules(prediction, policy, &expected);
	for (const McKey *key = mc_keys; key < mc_keys + MC_KEYS; key++)
		if (differs(prediction, &expected, key))
			return key;
	return NULL;
}
