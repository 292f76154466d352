/* Text input of a prediction: each score is the float nearest to its text, and it round-trips. */
#include <json-c/json.h>
#include <stdlib.h>

#include "../properties.h"

static void
check_scores(json_object *blob, const McPrediction *prediction)
{
	for (const McKey *key = mc_keys; key < mc_keys + MC_KEYS; key++)
	{
		json_object *node = json_object_object_get(blob, key->name);

		for (int i = 0; i < key->count; i++)
		{
			json_object *number =
				key->kind == MC_KEY_SCORE ? node : json_object_array_get_idx(node, i);
			float expected = strtof(json_object_get_string(number), NULL);

			assert(mc_key_scores(prediction, key)[i] == expected);
		}
	}
}

int
LLVMFuzzerTestOneInput(const char *data, size_t size)
{
	McPredictionSpace space;
	McError error;
	json_object *tree;
	json_object *blob;

	if (!is_utf8(data, size))
		return 0;
	if (!mc_prediction_from_json(data, size, &space, &error))
	{
		check_refusal(&error);
		return 0;
	}
	check_prediction(&space.value);

	mc_json_parse(data, size, &tree, &error);
	blob = json_object_object_get(tree, "prediction");
	check_scores(blob != NULL ? blob : tree, &space.value);
	json_object_put(tree);
	return 0;
}
