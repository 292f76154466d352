/* Nodes from JSON text, and back. */
#include "core/record/node.h"

#include <json-c/json.h>

typedef struct Conversion
{
	McArena *arena;
	const char *text;
	const char *end;
	const McPlainBlob *blob;
	McError *error;
} Conversion;

static McNode *convert(const Conversion *conversion, json_object *value);

static McNode *
packed_node(const Conversion *conversion)
{
	const McValue *id = &conversion->blob->id;
	McNode *node = mc_node_new(conversion->arena, MC_OBJECT, conversion->error);
	McNode *member;

	if (node == NULL)
		return NULL;
	node->packed = &conversion->blob->space.value;
	if (id->kind == MC_NULL)
		return node;
	member = mc_node_new(conversion->arena, MC_STRING, conversion->error);
	if (member == NULL)
		return NULL;
	member->text = id->string;
	member->length = id->length;
	mc_node_set_key(member, "id");
	mc_node_append(node, member);
	return node;
}

static bool
convert_members(const Conversion *conversion, json_object *object, McNode *node)
{
	json_object_iter entry;

	json_object_object_foreachC (object, entry)
	{
		McNode *member = convert(conversion, entry.val);
		McNode key;

		if (member == NULL || !mc_node_copy_text(conversion->arena, &key, entry.key,
												 strlen(entry.key), conversion->error))
			return false;
		member->key = key.text;
		member->key_length = key.length;
		mc_node_append(node, member);
	}
	return true;
}

static bool
convert_elements(const Conversion *conversion, json_object *array, McNode *node)
{
	for (size_t i = 0; i < json_object_array_length(array); i++)
	{
		McNode *element = convert(conversion, json_object_array_get_idx(array, i));

		if (element == NULL)
			return false;
		mc_node_append(node, element);
	}
	return true;
}

static bool
convert_number(const Conversion *conversion, json_object *number, McNode *node)
{
	/* json-c keeps the text of a double as its user data. */
	const char *digits = json_object_get_userdata(number);

	if (digits == NULL)
		digits = json_object_get_string(number);
	if (digits == NULL)
		return MC_FAIL_MEMORY(conversion->error);
	node->number = json_object_get_double(number);
	return mc_node_copy_text(conversion->arena, node, digits, strlen(digits), conversion->error);
}

/* A string that the screen has marked is used where it lies in the text. */
static void
find_plain_string(const Conversion *conversion, const char *offset, McNode *node)
{
	size_t first = 0;

	for (; *offset != '\0'; offset++)
		first = first * 10 + (*offset - '0');
	node->text = conversion->text + first;
	node->length = mc_json_skip_plain(node->text, conversion->end) - node->text;
}

/* json-c has limited the depth. */
static McNode *
convert(const Conversion *conversion, json_object *value)
{
	McNode *node = mc_node_new(conversion->arena, mc_json_kind(value), conversion->error);
	const char *string;
	bool good = true;

	if (node == NULL)
		return NULL;
	switch (node->kind)
	{
		case MC_NULL:
			break;
		case MC_BOOLEAN:
			node->boolean = json_object_get_boolean(value);
			break;
		case MC_NUMBER:
			good = convert_number(conversion, value, node);
			break;
		case MC_STRING:
			string = json_object_get_string(value);
			if (conversion->blob != NULL && string[0] == MC_PACKED_MARK[0])
				return packed_node(conversion);
			if (conversion->blob != NULL && string[0] == MC_PLAIN_STRING_MARK[0])
				find_plain_string(conversion, string + 1, node);
			else
				good = mc_node_copy_text(conversion->arena, node, string,
										 json_object_get_string_len(value), conversion->error);
			break;
		case MC_ARRAY:
			good = convert_elements(conversion, value, node);
			break;
		case MC_OBJECT:
			good = convert_members(conversion, value, node);
			break;
	}
	return good ? node : NULL;
}

/* The text must last as long as the nodes. */
McNode *
mc_node_from_json(McArena *arena, const char *text, size_t length, bool packs, McError *error)
{
	McPlainBlob *blob = packs ? mc_arena_allocate(arena, sizeof(McPlainBlob), error) : NULL;
	const char *end = text + length;
	Conversion conversion = {arena, text, end, blob, error};
	json_object *tree;
	McNode *node;

	if (packs)
	{
		const char *after;

		if (blob == NULL || !mc_check_record_size(length, error))
			return NULL;
		after = mc_pack_plain_blob(text, end, blob);
		if (after != NULL && mc_json_skip_spaces(after, end) == end)
			return packed_node(&conversion);
	}
	if (!mc_json_parse_marked(text, length, (McShortcuts){blob, .long_strings = packs}, &tree,
							  error))
		return NULL;
	node = convert(&conversion, tree);
	json_object_put(tree);
	return node;
}

/* Append some text, unless there is no buffer; returns its length either way. */
static size_t
put(McBuffer *json, const char *text, size_t length)
{
	if (json != NULL)
		mc_buffer_append(json, text, length);
	return length;
}

static size_t
put_escape(McBuffer *json, char c)
{
	static const char escaped[] = "\"\\\b\f\n\r\t";
	static const char hex[] = "0123456789abcdef";
	const char *known = c != '\0' ? strchr(escaped, c) : NULL;

	if (known != NULL)
		return put(json, (char[]){'\\', "\"\\bfnrt"[known - escaped]}, 2);
	return put(json, (char[]){'\\', 'u', '0', '0', hex[(c >> 4) & 1], hex[c & 15]}, 6);
}

static size_t
put_string(McBuffer *json, const char *text, size_t length)
{
	const char *end = text + length;
	size_t size = put(json, "\"", 1);

	while (text < end)
	{
		const char *special = mc_json_skip_plain(text, end);

		size += put(json, text, special - text);
		if (special < end)
			size += put_escape(json, *special++);
		text = special;
	}
	return size + put(json, "\"", 1);
}

static size_t
put_node(McBuffer *json, const McNode *node)
{
	bool is_object = node->kind == MC_OBJECT;
	size_t size;

	if (node->kind == MC_NULL)
		return put(json, "null", 4);
	if (node->kind == MC_BOOLEAN)
		return node->boolean ? put(json, "true", 4) : put(json, "false", 5);
	if (node->kind == MC_NUMBER)
		return put(json, node->text, node->length);
	if (node->kind == MC_STRING)
		return put_string(json, node->text, node->length);

	size = put(json, is_object ? "{" : "[", 1);
	for (const McNode *member = node->first; member != NULL; member = member->next)
	{
		size += put(json, ",", member != node->first);
		if (is_object)
		{
			size += put_string(json, member->key, member->key_length);
			size += put(json, ":", 1);
		}
		size += put_node(json, member);
	}
	return size + put(json, is_object ? "}" : "]", 1);
}

/* Append a node as compact JSON. */
void
mc_node_to_json(const McNode *node, McBuffer *json)
{
	put_node(json, node);
}

/* How many bytes that would take. */
size_t
mc_node_json_size(const McNode *node)
{
	return put_node(NULL, node);
}
