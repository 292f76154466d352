#include "core/prediction/absence.h"

#include <json-c/json.h>

#include "core/prediction/json.h"

/* An export's blobs have an id too, so a damaged one must not pass for a record. */
static bool
has_key_of_a_blob(json_object *object)
{
	for (int i = 0; i < MC_KEYS; i++)
		if (json_object_object_get_ex(object, mc_keys[i].name, NULL))
			return true;
	return json_object_object_get_ex(object, MC_OLDER_BLOB_KEY, NULL);
}

/* Whether the text is JSON's null, or a record whose prediction is null or left out. */
bool
mc_prediction_is_absent(const char *text, size_t length)
{
	json_object *tree;
	json_object *blob;
	McError error;
	bool absent;

	if (!mc_json_parse(text, length, &tree, &error))
		return false;
	if (json_object_object_get_ex(tree, "prediction", &blob))
		absent = blob == NULL;
	else
		absent = tree == NULL ||
				 (json_object_object_get_ex(tree, "id", NULL) && !has_key_of_a_blob(tree));
	json_object_put(tree);
	return absent;
}
