#include "core/json/tree.h"

#include <json-c/json.h>

#include "core/json/screen.h"

static bool
run_tokener(const char *text, size_t length, json_object **tree, McError *error)
{
	json_tokener *tokener = json_tokener_new_ex(MC_MAX_JSON_DEPTH);
	enum json_tokener_error fault;
	size_t end;

	if (tokener == NULL)
		return MC_FAIL_MEMORY(error);
	json_tokener_set_flags(tokener, JSON_TOKENER_STRICT);

	*tree = json_tokener_parse_ex(tokener, text, (int) length);
	end = json_tokener_get_parse_end(tokener);
	if (json_tokener_get_error(tokener) == json_tokener_continue)
		*tree = json_tokener_parse_ex(tokener, " ", 1); /* ends a bare number or word */
	fault = json_tokener_get_error(tokener);
	json_tokener_free(tokener);

	/* Before 0.17, json-c stops without an error when malloc fails. */
	if (fault == json_tokener_success && end == length)
		return true;
	json_object_put(*tree);
	*tree = NULL;
	if (fault == json_tokener_success)
		return MC_FAIL_MEMORY(error);
	if (fault == json_tokener_error_depth)
		return MC_FAIL(error, MC_TOO_LARGE, "the JSON is over the limit of %d levels",
					   MC_MAX_JSON_DEPTH);
	if (fault == json_tokener_continue)
		return MC_FAIL(error, MC_INVALID, "bad JSON: the text ends too soon");
	return MC_FAIL(error, MC_INVALID, "bad JSON at byte %zu: %s", end + 1,
				   json_tokener_error_desc(fault));
}

/* Parse text that holds exactly one JSON value. */
bool
mc_json_parse(const char *text, size_t length, json_object **tree, McError *error)
{
	McBuffer rewritten = {0};
	bool good;

	*tree = NULL;
	good = mc_check_record_size(length, error) && mc_json_screen(text, length, &rewritten, error);
	if (good && rewritten.length == 0)
		good = run_tokener(text, length, tree, error);
	else if (good && !run_tokener(rewritten.data, rewritten.length, tree, error))
	{
		/* The message must count the bytes of the user's own text. */
		good = false;
		run_tokener(text, length, tree, error);
		json_object_put(*tree);
		*tree = NULL;
	}
	mc_buffer_free(&rewritten);
	return good;
}

static bool
copy_digits(McArena *arena, json_object *number, McNode *node, McError *error)
{
	/* json-c keeps the text of a double as its user data. */
	const char *digits = json_object_get_userdata(number);

	if (digits == NULL)
		digits = json_object_get_string(number);
	return digits != NULL ? mc_node_copy_text(arena, node, digits, strlen(digits), error)
						  : MC_FAIL_MEMORY(error);
}

/* json-c has limited the depth.  The key is NULL outside an object. */
static McNode *
convert(McArena *arena, const char *key, json_object *value, McError *error)
{
	static const McValueKind kinds[] = {
		[json_type_null] = MC_NULL,		[json_type_boolean] = MC_BOOLEAN,
		[json_type_double] = MC_NUMBER, [json_type_int] = MC_NUMBER,
		[json_type_object] = MC_OBJECT, [json_type_array] = MC_ARRAY,
		[json_type_string] = MC_STRING,
	};
	McNode *node = mc_node_new(arena, kinds[json_object_get_type(value)], error);
	McNode name = {0};
	json_object_iter entry;

	if (node == NULL || (key != NULL && !mc_node_copy_text(arena, &name, key, strlen(key), error)))
		return NULL;
	node->key = name.text;
	node->key_length = name.length;
	node->boolean = node->kind == MC_BOOLEAN && json_object_get_boolean(value);
	if ((node->kind == MC_NUMBER && !copy_digits(arena, value, node, error)) ||
		(node->kind == MC_STRING && !mc_node_copy_text(arena, node, json_object_get_string(value),
													   json_object_get_string_len(value), error)))
		return NULL;
	for (size_t i = 0; node->kind == MC_ARRAY && i < json_object_array_length(value); i++)
		if (!mc_node_append(node, convert(arena, NULL, json_object_array_get_idx(value, i), error)))
			return NULL;
	if (node->kind == MC_OBJECT)
		json_object_object_foreachC (value, entry)
			if (!mc_node_append(node, convert(arena, entry.key, entry.val, error)))
				return NULL;
	return node;
}

/* The nodes of any JSON text, as json-c reads it. */
McNode *
mc_node_from_json_c(McArena *arena, const char *text, size_t length, McError *error)
{
	json_object *tree;
	McNode *node =
		mc_json_parse(text, length, &tree, error) ? convert(arena, NULL, tree, error) : NULL;

	json_object_put(tree);
	return node;
}
