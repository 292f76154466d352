/* The loader's JSON framer finds in an array, or in an envelope, the records that json-c does. */
#include <json-c/json.h>

#include "../framing.h"
#include "client/load/json_framer.h"

static void
feed(void *framer, const char *bytes, size_t length)
{
	json_framer_feed(framer, bytes, length);
}

static void
frame_all(FrameSink sink, const char *data, size_t size, size_t chunk_size)
{
	JsonFramer *framer = json_framer_new(sink);

	feed_in_chunks(feed, framer, data, size, chunk_size);
	json_framer_finish(framer);
}

static void
collect(void *records, const Frame *frame)
{
	json_object *record;
	McError error;

	if (frame->kind == FRAME_ENVELOPE)
		return;
	assert(frame->kind == FRAME_JSON);
	mc_json_parse(frame->text, frame->length, &record, &error);
	json_object_array_add(records, record);
	assert(frame->element == (long) json_object_array_length(records));
}

static void
check_records(json_object *expected, const char *before, const char *array, size_t size,
			  const char *after)
{
	json_object *records = json_object_new_array();
	JsonFramer *framer = json_framer_new((FrameSink){collect, records});

	json_framer_feed(framer, before, strlen(before));
	json_framer_feed(framer, array, size);
	json_framer_feed(framer, after, strlen(after));
	json_framer_finish(framer);
	assert(json_object_equal(records, expected));
	json_object_put(records);
}

static bool
is_array_of_objects(json_object *tree)
{
	if (!json_object_is_type(tree, json_type_array))
		return false;
	for (size_t i = 0; i < json_object_array_length(tree); i++)
		if (!json_object_is_type(json_object_array_get_idx(tree, i), json_type_object))
			return false;
	return true;
}

int
LLVMFuzzerTestOneInput(const char *data, size_t size)
{
	json_object *tree = NULL;
	McError error;

	check_framing(frame_all, data, size);
	if (is_utf8(data, size) && mc_json_parse(data, size, &tree, &error) &&
		is_array_of_objects(tree))
	{
		if (memmem(data, size, "results", strlen("results")) == NULL)
			check_records(tree, "", data, size, "");
		check_records(tree, "[{\"results\": ", data, size, ", \"meta\": {}}]");
		check_records(tree, "{\"meta\": {\"page\": [1]}, \"results\": ", data, size, "}");
	}
	json_object_put(tree);
	return 0;
}
