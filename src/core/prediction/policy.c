#include "core/prediction/policy.h"

#include "core/json/parse.h"
#include "core/util/spelling.h"

/*
 * The publisher's thresholds, Codex's and then Gemma's, by head.  The first four releases are
 * in the order of their codes in the packed format; add later ones after them.
 */
const McPolicy mc_built_in_policies[MC_BUILT_IN_POLICIES] = {
	{MC_RELEASE_V1,
	 MC_RULE_SCORES,
	 {{0.028853197F, 0.0012751926F, 0.014628866F, 0.011207124F, 0.0013001716F, 0.0010370192F,
	   0.0053813625F, 0.0012965265F, 0.0009133005F, 0.00382414263F, 0.006615036F},
	  {0.008353063F, 0.00024522536F, 0.009915453F, 0.02081309F, 0.0027140418F, 0.013793563F,
	   0.008022923F, 0.0023017301F, 0.0007780097F, 0.005637115F, 0.017920393F}}},
	{MC_RELEASE_V2,
	 MC_RULE_SCORES,
	 {{0.015654204F, 0.0067760767F, 0.01285301F, 0.04459587F, 0.060532324F, 0.043488335F,
	   0.011169401F, 0.012897378F, 0.06564452F, 0.027093256F, 0.09103752F},
	  {0.014302846F, 0.0023446789F, 0.009360201F, 0.016668798F, 0.009509816F, 0.057615902F,
	   0.033323027F, 0.02345351F, 0.032733522F, 0.018027993F, 0.074709944F}}},
	{MC_RELEASE_V2_POLICY,
	 MC_RULE_QUOTA,
	 {{0.18908706F, 0, 0, 0, 0, 0, 0, 0, 0.29892388F, 0.13782568F, 0.50292736F},
	  {0.1650851F, 0, 0, 0, 0, 0, 0, 0, 0.31957448F, 0.18465795F, 0.39947674F}}},
	{MC_RELEASE_V3,
	 MC_RULE_HYBRID,
	 {{0.18908706F, 0, 0, 0, 0, 0, 0, 0, 0.29892388F, 0.13782568F, 0.50292736F}, {0}}},
};

const char *const mc_rule_names[MC_RULES] = {"scores", "quota", "hybrid"};

/* The policy of that name, or NULL. */
const McPolicy *
mc_find_policy(const char *model_version, const McPolicy *policies, int count)
{
	for (int i = 0; i < count; i++)
		if (strcmp(policies[i].model_version, model_version) == 0)
			return &policies[i];
	return NULL;
}

/* Whether two policies would decide alike. */
bool
mc_same_policy(const McPolicy *a, const McPolicy *b)
{
	for (int teacher = 0; teacher < MC_TEACHERS; teacher++)
		for (int head = 0; head < MC_YES_NO_HEADS; head++)
			if (a->thresholds[teacher][head] != b->thresholds[teacher][head])
				return false;
	return a->rule == b->rule;
}

static const McNode *
read_string(const McNode *definition, const char *key, McError *error)
{
	const McNode *node = mc_node_member(definition, key);

	if (node != NULL && node->kind != MC_NULL && node->kind != MC_STRING)
		mc_refuse_kind(node, MC_STRING, error);
	else if (node == NULL || node->length == 0)
		mc_set_error(error, MC_INVALID, "key \"%s\" is missing or empty", key);
	else
		return node;
	return NULL;
}

static bool
read_thresholds(const McNode *definition, int teacher, McPolicy *policy, McError *error)
{
	const char *name = mc_teacher_names[teacher];
	const McNode *thresholds = mc_node_member(definition, name);

	if (thresholds == NULL || thresholds->kind == MC_NULL)
		return true;
	if (thresholds->kind != MC_OBJECT)
		return mc_refuse_kind(thresholds, MC_OBJECT, error);
	for (const McNode *member = thresholds->first; member != NULL; member = member->next)
	{
		double number = member->kind == MC_NUMBER ? mc_node_number(member) : 0;
		int head;

		if (!mc_find_head(member->key, member->key_length, &head, error))
			return false;
		if (!mc_is_yes_no(head))
			return MC_FAIL(error, MC_INVALID, "\"%s\" is not a yes/no head",
						   mc_node_key(member).text);

		/* A threshold of 0 or 1 would make mc_closeness() divide by zero. */
		if (!(number > 0 && number < 1) || !((float) number > 0 && (float) number < 1))
			return MC_FAIL(error, MC_OUT_OF_RANGE,
						   "the %s threshold of \"%s\" must be a number above 0 and below 1", name,
						   mc_node_key(member).text);
		policy->thresholds[teacher][head] = (float) number;
	}
	return true;
}

/* Check that the thresholds are those that the rule uses. */
static bool
check_thresholds(const McPolicy *policy, McError *error)
{
	static const char *const needs[MC_RULES] = {"a threshold from both teachers",
												"a threshold from both teachers or from neither",
												"no gemma threshold"};
	bool any = false;

	for (int head = 0; head < MC_YES_NO_HEADS; head++)
	{
		bool codex = policy->thresholds[MC_CODEX][head] > 0;
		bool gemma = policy->thresholds[MC_GEMMA][head] > 0;
		bool fits[MC_RULES] = {codex && gemma, codex == gemma, !gemma};

		if (!fits[policy->rule])
			return MC_FAIL(error, MC_INVALID, "under rule \"%s\", \"%s\" takes %s",
						   mc_rule_names[policy->rule], mc_head_name(head), needs[policy->rule]);
		any |= codex;
	}
	return any || MC_FAIL(error, MC_INVALID, "\"codex\" has no threshold");
}

static bool
read_policy(const McNode *definition, McPolicy *policy, McError *error)
{
	const McNode *name;
	const McNode *rule;

	if (definition->kind != MC_OBJECT)
		return MC_FAIL(error, MC_INVALID, "the definition is %s, expected an object",
					   mc_value_kind_name(definition->kind));
	for (const McNode *member = definition->first; member != NULL; member = member->next)
		if (!mc_node_is_named(member, "model_version") && !mc_node_is_named(member, "rule") &&
			!mc_node_is_named(member, "codex") && !mc_node_is_named(member, "gemma"))
			return MC_FAIL(error, MC_INVALID, "unknown key \"%s\"", mc_node_key(member).text);
	name = read_string(definition, "model_version", error);
	rule = name != NULL ? read_string(definition, "rule", error) : NULL;
	if (rule == NULL)
		return false;

	if (name->length > MC_MAX_NAME)
		return MC_FAIL(error, MC_TOO_LARGE, "\"model_version\" is over the limit of %d bytes",
					   MC_MAX_NAME);
	memcpy(policy->model_version, name->text, name->length);

	while (policy->rule < MC_RULES &&
		   !mc_word_equals(rule->text, rule->length, mc_rule_names[policy->rule]))
		policy->rule++;
	if (policy->rule == MC_RULES)
	{
		mc_set_error(error, MC_INVALID, "unknown rule \"%s\"",
					 mc_excerpt(rule->text, rule->length).text);
		return MC_HINT(error, "The rules are \"scores\", \"quota\" and \"hybrid\".");
	}
	return read_thresholds(definition, MC_CODEX, policy, error) &&
		   read_thresholds(definition, MC_GEMMA, policy, error) && check_thresholds(policy, error);
}

/* Read a release's definition: {"model_version", "rule", "codex": {...}, "gemma": {...}}. */
bool
mc_policy_from_json(const char *text, size_t length, McPolicy *policy, McError *error)
{
	McArena arena = {0};
	const McNode *definition = mc_node_from_json(&arena, text, length, error);
	bool good;

	memset(policy, 0, sizeof(*policy));
	good = definition != NULL && read_policy(definition, policy, error);
	mc_arena_free(&arena);
	return good;
}
