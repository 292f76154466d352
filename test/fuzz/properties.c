#include "properties.h"

#include <arpa/inet.h>
#include <json-c/json.h>

#include "core/prediction/labelset.h"
#include "core/prediction/verify.h"
#include "core/prediction/votes.h"
#include "core/prediction/wire.h"

/* Core's callers check this, so most targets pass over text that fails it. */
bool
is_utf8(const char *text, size_t length)
{
	static const uint32_t smallest[] = {0, 0x80, 0x800, 0x10000};

	for (size_t at = 0; at < length;)
	{
		uint32_t code = (unsigned char) text[at++];
		size_t more = (code >= 0xC0) + (code >= 0xE0) + (code >= 0xF0);

		if (code < 0x80)
			continue;
		if (more == 0 || code >= 0xF8 || more > length - at)
			return false;
		code &= 0x3FU >> more;
		for (size_t end = at + more; at < end; at++)
		{
			if ((text[at] & 0xC0) != 0x80)
				return false;
			code = code << 6 | (text[at] & 0x3F);
		}
		if (code < smallest[more] || code > 0x10FFFF || (code >= 0xD800 && code <= 0xDFFF))
			return false;
	}
	return true;
}

/* A refusal gives a reason, in text that the server can send, and does not blame memory. */
void
check_refusal(const McError *error)
{
	assert(error->kind != MC_OUT_OF_MEMORY);
	assert(error->message[0] != '\0');
	assert(is_utf8(error->message, strlen(error->message)));
	assert(is_utf8(error->hint, strlen(error->hint)));
}

/* Equality as the type's = operator has it. */
bool
same_prediction(const McPrediction *a, const McPrediction *b)
{
	size_t size = mc_prediction_size(a);

	return size == mc_prediction_size(b) &&
		   memcmp(&a->format, &b->format, size - offsetof(McPrediction, format)) == 0;
}

static json_object *
key_to_json(const McPrediction *prediction, const McKey *key)
{
	json_object *array;

	if (key->kind == MC_KEY_NAME)
		return json_object_new_string(mc_prediction_name(prediction, key->whose));
	if (key->kind == MC_KEY_FLAG)
		return json_object_new_boolean(mc_key_heads(prediction, key) != 0);
	if (key->kind == MC_KEY_SCORE)
		return json_object_new_double(*mc_key_scores(prediction, key));
	if (key->kind == MC_KEY_LABEL)
	{
		const char *label = mc_key_label(prediction, key);

		return label != NULL ? json_object_new_string(label) : NULL;
	}

	array = json_object_new_array();
	for (int i = 0; i < key->count; i++)
		json_object_array_add(array, json_object_new_double(mc_key_scores(prediction, key)[i]));
	for (int head = 0; key->kind == MC_KEY_CATEGORIES && head < MC_CATEGORIES; head++)
		if ((mc_key_heads(prediction, key) >> head) & 1)
			json_object_array_add(array, json_object_new_string(mc_head_name(head)));
	return array;
}

/* A value that no text can give would not come back from a dump. */
static void
check_text_round_trip(const McPrediction *prediction)
{
	json_object *blob = json_object_new_object();
	McArena arena = {0};
	McBlob again = {0};
	McNode *node;
	McError error;
	const char *text;
	size_t length;
	bool accepted;

	for (const McKey *key = mc_keys; key < mc_keys + MC_KEYS; key++)
		json_object_object_add(blob, key->name, key_to_json(prediction, key));
	text = json_object_to_json_string_length(blob, JSON_C_TO_STRING_PLAIN, &length);
	node = mc_node_from_json(&arena, text, length, &error);
	accepted = node != NULL && mc_read_blob(&arena, node, &again, &error);
	assert(accepted && same_prediction(prediction, again.prediction));
	mc_arena_free(&arena);
	json_object_put(blob);
}

static void
check_binary_round_trip(const McPrediction *prediction)
{
	char wire[MC_MAX_PREDICTION_SIZE];
	size_t length = mc_prediction_to_wire(prediction, wire);
	McPredictionSpace again;
	McError error;
	bool accepted = mc_prediction_from_wire(wire, length, &again, &error);

	assert(accepted && same_prediction(prediction, &again.value));
}

/* The shortcut that finds conflicts agrees with the votes on every head. */
static void
check_rules(const McPrediction *prediction, const McPolicy *policy)
{
	McConflicts conflicts;
	McFindings findings;
	int count = 0;

	for (int head = 0; head < MC_HEADS; head++)
		count += mc_votes(prediction, policy, head).outcome == MC_CONFLICT;
	mc_find_conflicts(prediction, policy, &conflicts);
	assert(conflicts.count == count);
	for (int i = 0; i < count; i++)
	{
		assert(conflicts.heads[i].strength >= 0);
		assert(conflicts.heads[i].strength <= (i == 0 ? 1 : conflicts.heads[i - 1].strength));
	}
	mc_verify(prediction, policy, &findings);
	assert(findings.count <= MC_KEYS);
}

/* What holds of every accepted prediction, under every rule. */
void
check_prediction(const McPrediction *prediction)
{
	check_text_round_trip(prediction);
	check_binary_round_trip(prediction);
	assert((mc_candidate_labels(prediction) & ~MC_ALL_LABELS) == 0);
	for (int i = 0; i < MC_BUILT_IN_POLICIES; i++)
		check_rules(prediction, &mc_built_in_policies[i]);
}

/* Check one field of a row, and return the next. */
static const char *
check_field(const char *field, McLeafKind kind)
{
	static const int32_t widths[] = {
		[MC_LEAF_BOOLEAN] = 1, [MC_LEAF_INTEGER] = 4, [MC_LEAF_DOUBLE] = 8};
	const char *value = field + 4;
	uint32_t word;
	int32_t length;
	json_object *tree;
	McError error;

	memcpy(&word, field, sizeof(word));
	length = (int32_t) ntohl(word);
	if (length == -1)
		return value;
	if (kind < MC_LEAF_TEXT)
		assert(length == widths[kind]);
	else
		assert(is_utf8(value, length) && memchr(value, '\0', length) == NULL);
	if (kind > MC_LEAF_TEXT)
	{
		mc_json_parse(value + 1, length - 1, &tree, &error);
		assert(value[0] == 1);
		assert(
			kind == MC_LEAF_JSON ||
			json_object_is_type(tree, kind == MC_LEAF_LIST ? json_type_array : json_type_object));
		json_object_put(tree);
	}
	return value + length;
}

/* The server can take the row, so that one record cannot fail a whole COPY. */
void
check_work(const McWork *work)
{
	McBuffer row = {0};
	const char *field;

	/* After the id comes the mask, which is as wide as a double. */
	mc_work_copy(work, &row);
	field = check_field(check_field(row.data, MC_LEAF_TEXT), MC_LEAF_DOUBLE);
	assert(work->id[0] == 'W' && strspn(work->id + 1, "0123456789") == strlen(work->id + 1));
	for (int leaf = 0; leaf < MC_LEAVES; leaf++)
	{
		assert(work->leaves[leaf] == NULL || (work->supplied & MC_LEAF_BIT(leaf)) != 0);
		field = check_field(field, mc_leaves[leaf].kind);
	}
	assert(field == row.data + row.length);
	if (work->prediction != NULL)
		check_binary_round_trip(work->prediction);
	mc_buffer_free(&row);
}
