/* The definition of a release: an accepted one is safe to compute with, and round-trips. */
#include "core/prediction/policy.h"

#include <json-c/json.h>
#include <math.h>

#include "../properties.h"

static json_object *
thresholds_to_json(const float *thresholds)
{
	json_object *object = json_object_new_object();

	for (int head = 0; head < MC_YES_NO_HEADS; head++)
		if (thresholds[head] != 0)
		{
			assert(thresholds[head] > 0 && thresholds[head] < 1);
			assert(isfinite(mc_closeness(0, thresholds[head]) + mc_closeness(1, thresholds[head])));
			json_object_object_add(object, mc_head_name(head),
								   json_object_new_double(thresholds[head]));
		}
	return object;
}

static json_object *
policy_to_json(const McPolicy *policy)
{
	json_object *tree = json_object_new_object();

	json_object_object_add(tree, "model_version", json_object_new_string(policy->model_version));
	json_object_object_add(tree, "rule", json_object_new_string(mc_rule_names[policy->rule]));
	for (int teacher = 0; teacher < MC_TEACHERS; teacher++)
		json_object_object_add(tree, mc_teacher_names[teacher],
							   thresholds_to_json(policy->thresholds[teacher]));
	return tree;
}

static void
check_round_trip(const McPolicy *policy)
{
	json_object *tree = policy_to_json(policy);
	const char *text = json_object_to_json_string(tree);
	McPolicy again;
	McError error;
	bool accepted = mc_policy_from_json(text, strlen(text), &again, &error);

	assert(accepted && mc_same_policy(policy, &again));
	assert(strcmp(policy->model_version, again.model_version) == 0);
	json_object_put(tree);
}

int
LLVMFuzzerTestOneInput(const char *data, size_t size)
{
	McPolicy policy;
	McError error;

	if (!is_utf8(data, size))
		return 0;
	if (mc_policy_from_json(data, size, &policy, &error))
		check_round_trip(&policy);
	else
		check_refusal(&error);
	return 0;
}
