#include "core/prediction/absence.h"

#include <json-c/json.h>
#include <string.h>
#include <strings.h>

#include "core/prediction/json.h"

/*
 * A key under which an object holds a blob, or part of one, other than "prediction"; else NULL.  An
 * export's blobs have an id too, and a row of its CSV has "prediction_json".
 */
static const char *
trace_of_a_blob(json_object *object)
{
	json_object_iter member;

	json_object_object_foreachC (object, member)
		if (member.val != NULL &&
			(mc_find_key(member.key, strlen(member.key), mc_keys) != NULL ||
			 strcmp(member.key, MC_OLDER_BLOB_KEY) == 0 ||
			 strncasecmp(member.key, "prediction", strlen("prediction")) == 0))
			return member.key;
	return NULL;
}

static bool
refuse_misplaced_blob(const char *key, McError *error)
{
	mc_set_error(error, MC_INVALID, "the record has \"%s\" in place of \"prediction\"",
				 mc_excerpt(key, strlen(key)).text);
	return MC_HINT(error, "Pass the blob itself, or load the record with metacan.ingest().");
}

static bool
is_absent_from(json_object *tree, McError *error)
{
	json_object *blob;
	bool has_key = json_object_object_get_ex(tree, "prediction", &blob);
	const char *trace;

	if (blob != NULL || !(has_key || json_object_object_get_ex(tree, "id", NULL)))
		return tree == NULL;
	if (json_object_object_get(tree, "prediction_json") != NULL)
		return refuse_misplaced_blob("prediction_json", error);

	/* pandas leaves a null "prediction" beside the columns that it has flattened the blobs into. */
	trace = trace_of_a_blob(tree);
	if (trace != NULL && has_key)
		return refuse_misplaced_blob(trace, error);
	return trace == NULL;
}

/*
 * Whether the text is empty, JSON's null, or a record whose prediction is null or left out.  The
 * error says why the text could not be packed, and is replaced if a better reason shows here.
 */
bool
mc_prediction_is_absent(const char *text, size_t length, McError *error)
{
	json_object *tree;
	McError ignored;
	bool absent;

	if (!mc_json_parse(text, length, &tree, &ignored))
		return length == 0;
	absent = is_absent_from(tree, error);
	json_object_put(tree);
	return absent;
}
