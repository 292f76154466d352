/*
 * Text input of a prediction.  Each score is the float nearest to its text, and the value
 * round-trips.  The shortcut for usual text gives the verdict and the value that json-c gives.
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
			json_object *number = json_object_is_type(node, json_type_array)
									  ? json_object_array_get_idx(node, i)
									  : node;

			if (json_object_is_type(number, json_type_double) ||
				json_object_is_type(number, json_type_int))
				assert(mc_key_scores(prediction, key)[i] ==
					   strtof(json_object_get_string(number), NULL));
		}
	}
}

int
LLVMFuzzerTestOneInput(const char *data, size_t size)
{
	McArena arenas[2] = {0};
	McBlob blobs[2] = {0};
	McNode *nodes[2];
	McError errors[2];
	bool accepted[2];
	json_object *tree;
	json_object *inner;

	if (!is_utf8(data, size))
		return 0;
	nodes[0] = mc_node_from_json(&arenas[0], data, size, &errors[0]);
	nodes[1] = mc_node_from_json_c(&arenas[1], data, size, &errors[1]);
	for (int i = 0; i < 2; i++)
		accepted[i] = nodes[i] != NULL && mc_find_blob(&arenas[i], nodes[i], &blobs[i], &errors[i]);
	assert(accepted[0] == accepted[1]);
	if (!accepted[0])
		check_refusal(&errors[0]);
	else if (blobs[0].prediction == NULL)
		assert(blobs[1].prediction == NULL);
	else
	{
		check_prediction(blobs[0].prediction);
		assert(same_prediction(blobs[0].prediction, blobs[1].prediction));
		assert(mc_json_parse(data, size, &tree, &errors[0]));
		inner = json_object_object_get(tree, "prediction");
		check_scores(inner != NULL ? inner : tree, blobs[0].prediction);
		json_object_put(tree);
	}
	mc_arena_free(&arenas[0]);
	mc_arena_free(&arenas[1]);
	return 0;
}
