#include "core/prediction/json.h"

#include <json-c/json.h>
#include <string.h>

#include "core/prediction/score_text.h"

/* Refuse a record that is past the limit. */
bool
mc_check_record_size(size_t size, McError *error)
{
	if (size > MC_MAX_RECORD_SIZE)
		return MC_FAIL(error, MC_TOO_LARGE, "the record is over the limit of %zu MB",
					   MC_MAX_RECORD_SIZE >> 20);
	return true;
}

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

/* Parse text that holds exactly one JSON value, with marks in place of some of its parts. */
bool
mc_json_parse_marked(const char *text, size_t length, McShortcuts shortcuts, json_object **tree,
					 McError *error)
{
	McBuffer rewritten = {0};
	bool good;

	*tree = NULL;
	good = mc_check_record_size(length, error) &&
		   mc_json_screen(text, length, shortcuts, &rewritten, error);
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

/* Parse text that holds exactly one JSON value. */
bool
mc_json_parse(const char *text, size_t length, json_object **tree, McError *error)
{
	return mc_json_parse_marked(text, length, (McShortcuts){0}, tree, error);
}

/* Whether a node stands for the blob that mc_json_parse_marked() packed. */
static bool
is_packed(json_object *node)
{
	return json_object_is_type(node, json_type_string) &&
		   json_object_get_string(node)[0] == MC_PACKED_MARK[0];
}

/* The kind of a node, with integers and doubles as one. */
McValueKind
mc_json_kind(json_object *node)
{
	static const McValueKind kinds[] = {
		[json_type_null] = MC_NULL,		[json_type_boolean] = MC_BOOLEAN,
		[json_type_double] = MC_NUMBER, [json_type_int] = MC_NUMBER,
		[json_type_object] = MC_OBJECT, [json_type_array] = MC_ARRAY,
		[json_type_string] = MC_STRING,
	};

	return kinds[json_object_get_type(node)];
}

/* Refuse a node that is neither null nor of the given kind. */
bool
mc_json_expect(json_object *node, McValueKind kind, const char *name, McError *error)
{
	if (node == NULL || mc_json_kind(node) == kind)
		return true;
	return MC_FAIL(error, MC_INVALID, "\"%s\" is %s, expected %s", name,
				   mc_value_kind_name(mc_json_kind(node)), mc_value_kind_name(kind));
}

static McValue
value_of(json_object *node)
{
	McValue value = {.kind = mc_json_kind(node)};

	if (value.kind == MC_NUMBER)
		value.number = mc_nearest_float(json_object_get_double(node), json_object_get_string(node));
	else if (value.kind == MC_BOOLEAN)
		value.boolean = json_object_get_boolean(node);
	else if (value.kind == MC_ARRAY)
		value.length = json_object_array_length(node);
	else if (value.kind == MC_STRING)
	{
		value.string = json_object_get_string(node);
		value.length = json_object_get_string_len(node);
	}
	return value;
}

static bool
pack_member(McPacker *packer, const char *name, json_object *node)
{
	McValue value = value_of(node);

	if (!mc_packer_member(packer, name, strlen(name), &value))
		return false;
	for (size_t i = 0; value.kind == MC_ARRAY && i < value.length; i++)
	{
		McValue element = value_of(json_object_array_get_idx(node, i));

		if (!mc_packer_element(packer, &element))
			return false;
	}
	return true;
}

/* Pack a parsed blob. */
bool
mc_prediction_from_tree(json_object *blob, McPredictionSpace *space, McError *error)
{
	McPacker packer;
	json_object_iter member;

	if (!mc_check_blob_kind(mc_json_kind(blob), error))
		return false;

	mc_packer_start(&packer, space, error);
	json_object_object_foreachC (blob, member)
	{
		if (strcmp(member.key, "id") != 0 && !pack_member(&packer, member.key, member.val))
		{
			if (json_object_object_get_ex(blob, MC_OLDER_BLOB_KEY, NULL))
				mc_set_older_blob(error);
			return false;
		}
	}
	return mc_packer_finish(&packer);
}

/*
 * Check the size of a blob inside a record.  If the whole record is within the limit for a blob, as
 * most are, the blob need not be measured.
 */
static bool
check_inner_blob_size(json_object *blob, size_t record_size, McError *error)
{
	size_t size = 0;

	if (record_size > MC_MAX_BLOB_SIZE &&
		json_object_to_json_string_length(blob, JSON_C_TO_STRING_PLAIN, &size) == NULL)
		return MC_FAIL_MEMORY(error);
	return mc_check_blob_size(size, error);
}

/* Pack the text of a blob, or of a whole work record. */
bool
mc_prediction_from_json(const char *text, size_t length, McPredictionSpace *space, McError *error)
{
	static const char record_key[] = "\"prediction\"";
	const char *end = text + length;
	const char *after;
	McPlainBlob plain;
	json_object *tree = NULL;
	json_object *blob;
	bool good = true;

	/* Only a record may be larger than a blob, and that shows without parsing. */
	if (!mc_check_record_size(length, error) ||
		(!mc_check_blob_size(length, error) &&
		 memmem(text, length, record_key, sizeof(record_key) - 1) == NULL))
		return false;

	after = mc_pack_plain_blob(text, end, &plain);
	if (after != NULL && mc_json_skip_spaces(after, end) == end && length <= MC_MAX_BLOB_SIZE)
	{
		*space = plain.space;
		return true;
	}
	if (!mc_json_parse_marked(text, length, (McShortcuts){.blob = &plain}, &tree, error))
		return false;

	if (!json_object_object_get_ex(tree, "prediction", &blob))
		good = mc_check_blob_size(length, error) && mc_prediction_from_tree(tree, space, error);
	else if (is_packed(blob))
		*space = plain.space;
	else
		good = check_inner_blob_size(blob, length, error) &&
			   mc_prediction_from_tree(blob, space, error);
	json_object_put(tree);
	return good;
}
