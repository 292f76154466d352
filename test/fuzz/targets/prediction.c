/*
 * Text input of a prediction.  Each score is the float nearest to its text, and the value
 * round-trips.  The token screen's packer accepts nothing that json-c's way would not.
 */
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
	McPredictionSpace general;
	bool is_json;

	if (!is_utf8(data, size))
		return 0;
	if (!mc_prediction_from_json(data, size, &space, &error))
	{
		check_refusal(&error);
		return 0;
	}
	check_prediction(&space.value);

	is_json = mc_json_parse(data, size, &tree, &error);
	assert(is_json);
	blob = json_object_object_get(tree, "prediction");
	blob = blob != NULL ? blob : tree;
	assert(mc_prediction_from_tree(blob, &general, &error));
	assert(same_prediction(&space.value, &general.value));
	check_scores(blob, &space.value);
	json_object_put(tree);
	return 0;
}
