/* How a release turned scores into decisions: its rule and its thresholds. */
#ifndef MC_POLICY_H
#define MC_POLICY_H

#include "core/prediction/prediction.h"

#define MC_BUILT_IN_POLICIES 4

typedef enum McRule
{
	MC_RULE_SCORES,
	MC_RULE_QUOTA,
	MC_RULE_HYBRID,
	MC_RULES
} McRule;

typedef struct McPolicy
{
	char model_version[MC_MAX_NAME + 1];
	McRule rule;
	float thresholds[MC_TEACHERS][MC_YES_NO_HEADS]; /* 0 where a teacher has none */
} McPolicy;

extern const McPolicy mc_built_in_policies[MC_BUILT_IN_POLICIES];
extern const char *const mc_rule_names[MC_RULES];

extern const McPolicy *mc_find_policy(const char *model_version, const McPolicy *policies,
									  int count);
extern bool mc_policy_from_json(const char *text, size_t length, McPolicy *policy, McError *error);
extern bool mc_same_policy(const McPolicy *a, const McPolicy *b);

/* The policy of a prediction, if it is built in. */
static inline const McPolicy *
mc_built_in_policy(const McPrediction *prediction)
{
	int code = prediction->name_codes[MC_MODEL_VERSION];

	if (code != MC_SPELT_OUT)
		return &mc_built_in_policies[code - 1];
	return mc_find_policy(prediction->names, mc_built_in_policies, MC_BUILT_IN_POLICIES);
}

/* Whether both teachers decide a head, so that a consensus can exist. */
static inline bool
mc_is_assessable(const McPolicy *policy, int head)
{
	return !mc_is_yes_no(head) || policy->thresholds[MC_CODEX][head] > 0;
}

/* Whether Codex abstained on all the yes/no heads of a work. */
static inline bool
mc_is_uncovered(const McPrediction *prediction, const McPolicy *policy)
{
	return policy->rule != MC_RULE_SCORES && prediction->uncertainty == 0;
}

/* 1 at the threshold, falling to 0 at either end of the scale. */
static inline double
mc_closeness(double score, double threshold)
{
	return score < threshold ? score / threshold : (1 - score) / (1 - threshold);
}

#endif
