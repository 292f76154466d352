/* A work record: its row is fit for COPY, and does not depend on how the JSON is laid out. */
#include <json-c/json.h>

#include "../properties.h"

static void
check_other_layout(const char *data, size_t size, const McBuffer *row)
{
	json_object *tree;
	McWork work;
	McBuffer again = {0};
	McError error;
	const char *text;
	size_t length;
	bool accepted;

	mc_json_parse(data, size, &tree, &error);
	text = json_object_to_json_string_length(tree, JSON_C_TO_STRING_SPACED, &length);
	accepted = mc_work_from_json(text, length, &work, &again, &error);
	assert(accepted && again.length == row->length);
	assert(memcmp(again.data, row->data, row->length) == 0);
	mc_buffer_free(&again);
	json_object_put(tree);
}

int
LLVMFuzzerTestOneInput(const char *data, size_t size)
{
	McWork work;
	McBuffer row = {0};
	McError error;

	if (!is_utf8(data, size))
		return 0;
	if (mc_work_from_json(data, size, &work, &row, &error))
	{
		check_work(&work, &row);
		check_other_layout(data, size, &row);
	}
	else
	{
		check_refusal(&error);
		assert(row.length == 0);
	}
	mc_buffer_free(&row);
	return 0;
}
