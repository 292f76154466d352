#include "core/prediction/absence.h"

#include <json-c/json.h>
#include <string.h>
#include <strings.h>

#include "core/prediction/json.h"

/*
 * Whether an object holds a blob, or part of one, in some other way than under "prediction".  An
 * export's blobs have an id too, and a row of its CSV has "prediction_json".
 */
static bool
has_trace_of_a_blob(json_object *object)
{
	json_object_iter member;

	json_object_object_foreachC (object, member)
		if (mc_find_key(member.key, strlen(member.key), mc_keys) != NULL ||
			strcmp(member.key, MC_OLDER_BLOB_KEY) == 0 ||
			(strncasecmp(member.key, "prediction", strlen("prediction")) == 0 &&
			 member.val != NULL))
			return true;
	return false;
}

/* Whether the text is empty, JSON's null, or a record whose prediction is null or left out. */
bool
mc_prediction_is_absent(const char *text, size_t length)
{
	json_object *tree;
	json_object *blob;
	McError error;
	bool absent;

	if (!mc_json_parse(text, length, &tree, &error))
		return length == 0;
	if (json_object_object_get_ex(tree, "prediction", &blob))
		absent = blob == NULL;
	else
		absent = tree == NULL ||
				 (json_object_object_get_ex(tree, "id", NULL) && !has_trace_of_a_blob(tree));
	json_object_put(tree);
	return absent;
}
