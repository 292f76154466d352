#include "core/record/convert.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "core/json/parse.h"
#include "core/record/cell.h"
#include "core/record/doi.h"
#include "core/record/name_list.h"
#include "core/util/spelling.h"

/* Whether this is {}, or an object of nothing else, as jsonlite writes a missing one. */
static bool
is_empty_nest(const McNode *node)
{
	if (node->kind != MC_OBJECT)
		return false;
	for (const McNode *member = node->first; member != NULL; member = member->next)
		if (!is_empty_nest(member))
			return false;
	return true;
}

/* Whether a value that is not free text is missing, in any tool's way. */
bool
mc_is_blank(const McNode *node)
{
	const char *text = node->text;
	size_t length;

	if (node->kind != MC_STRING)
		return node->kind == MC_NULL || is_empty_nest(node);
	length = mc_cell_trim(&text, node->length);
	return mc_cell_is_missing(text, length);
}

/* Whether this is a text that some tool has left in place of a value. */
bool
mc_is_spoilt(const McNode *node)
{
	return node->kind == MC_STRING && mc_cell_is_spoilt(node->text, node->length);
}

/* Whether this is how R writes missing text to CSV. */
bool
mc_is_na_cell(const McNode *node)
{
	return node->is_cell && mc_word_equals(node->text, node->length, "NA");
}

static bool
starts_with(const McNode *node, const char *prefix)
{
	const char *text = node->text;

	return node->kind == MC_STRING && mc_cell_trim(&text, node->length) >= strlen(prefix) &&
		   memcmp(text, prefix, strlen(prefix)) == 0;
}

/* Whether a string holds an object or an array, in JSON or as Python, DuckDB or R print one. */
bool
mc_looks_nested(const McNode *node)
{
	return starts_with(node, "{") || starts_with(node, "[") || starts_with(node, "list(");
}

void
mc_set_null(McNode *node)
{
	mc_node_become(node, &(McNode){.kind = MC_NULL});
}

/* Make a node an array that holds its former value. */
bool
mc_wrap_in_array(McArena *arena, McNode *node, McError *error)
{
	McNode *element = mc_node_new(arena, node->kind, error);

	if (element == NULL)
		return false;
	*element = *node;
	element->key = NULL;
	element->key_length = 0;
	mc_node_become(node, &(McNode){.kind = MC_ARRAY});
	mc_node_append(node, element);
	return true;
}

static bool
refuse_kind(const McNode *node, McValueKind kind, McError *error)
{
	mc_refuse_kind(node, kind, error);
	if (kind == MC_STRING && node->kind == MC_NUMBER)
		mc_set_hint(
			error,
			"A tool that takes text for a number may change it; have it read the column as text.");
	return false;
}

static bool
read_string(McNode *node, McLeafKind kind, McError *error)
{
	static const char *const expected[] = {[MC_LEAF_BOOLEAN] = "true or false",
										   [MC_LEAF_INTEGER] = "a whole number without separators",
										   [MC_LEAF_DOUBLE] = "a number"};
	McNode value = {.kind = kind == MC_LEAF_BOOLEAN ? MC_BOOLEAN : MC_NUMBER};
	const char *text = node->text;
	size_t length = mc_cell_trim(&text, node->length);
	bool good = true;

	if (mc_cell_is_missing(text, length))
		value.kind = MC_NULL;
	else if (kind == MC_LEAF_BOOLEAN)
		good = mc_cell_boolean(text, length, &value.boolean);
	else
		good = (kind == MC_LEAF_INTEGER ? mc_cell_integer : mc_cell_double)(text, length,
																			&value.number);
	if (!good)
		return MC_FAIL(error, MC_INVALID, "\"%s\" is \"%s\", expected %s", mc_node_key(node).text,
					   mc_excerpt(node->text, node->length).text, expected[kind]);
	mc_node_become(node, &value);
	return true;
}

/* A number that was a string has no digits afterwards.  On failure the node stays as it was. */
bool
mc_convert_scalar(McNode *node, McLeafKind kind, McError *error)
{
	static const McValueKind kinds[] = {[MC_LEAF_BOOLEAN] = MC_BOOLEAN,
										[MC_LEAF_INTEGER] = MC_NUMBER,
										[MC_LEAF_DOUBLE] = MC_NUMBER,
										[MC_LEAF_TEXT] = MC_STRING};

	if (node->kind == MC_ARRAY && node->length == 1 &&
		(node->first->kind == kinds[kind] || node->first->kind == MC_NULL))
		mc_node_become(node, node->first);
	if (node->kind == MC_NUMBER)
		node->number = mc_node_number(node);
	if (node->kind == kinds[kind] || node->kind == MC_NULL)
		return true;
	if (node->kind == MC_STRING)
		return read_string(node, kind, error);

	/* pandas turns a column of booleans into numbers if any of them is missing. */
	if (kind == MC_LEAF_BOOLEAN && node->kind == MC_NUMBER &&
		(node->number == 0 || node->number == 1))
		mc_node_become(node, &(McNode){.kind = MC_BOOLEAN, .boolean = node->number == 1});
	else if (is_empty_nest(node))
		mc_set_null(node);
	else
		return refuse_kind(node, kinds[kind], error);
	return true;
}

static bool
parse_string(McArena *arena, McNode *node, McError *error)
{
	const char *text = node->text;
	size_t length = mc_cell_trim(&text, node->length);
	McError cause;
	const McNode *parsed = mc_node_from_json(arena, text, length, &cause);

	if (parsed != NULL)
	{
		mc_node_become(node, parsed);
		return true;
	}
	mc_set_error(error, cause.kind, "in \"%s\": %s", mc_node_key(node).text, cause.message);
	return MC_HINT(error, "%s", starts_with(node, "list(") ? MC_HINT_JSON_LINES : cause.hint);
}

/* Make a node an object or an array, which a string may hold as JSON. */
bool
mc_convert_nested(McArena *arena, McNode *node, McValueKind kind, McError *error)
{
	if (node->kind == MC_ARRAY && node->length == 1 && mc_looks_nested(node->first))
		mc_node_become(node, node->first);
	if (mc_looks_nested(node) && !parse_string(arena, node, error))
		return false;
	if (node->kind != kind && mc_is_blank(node))
		mc_set_null(node);
	return node->kind == kind || node->kind == MC_NULL || refuse_kind(node, kind, error);
}

static bool
write_digits(McArena *arena, McNode *node, McError *error)
{
	char digits[32];
	int length = snprintf(digits, sizeof(digits), "%.15g", node->number);

	if (strtod(digits, NULL) != node->number)
		length = snprintf(digits, sizeof(digits), "%.17g", node->number);
	return mc_node_copy_text(arena, node, digits, length, error);
}

/* Convert a member of an object that is stored as jsonb.  Free text may be a number, as a year is.
 */
bool
mc_convert_detail(McArena *arena, McNode *node, const McDetail *detail, McError *error)
{
	if (node->is_cell && (node->length == 0 || mc_is_na_cell(node)))
		mc_set_null(node);
	if (!mc_convert_scalar(node, detail->kind, error))
		return !detail->is_checked && detail->kind == MC_LEAF_TEXT && node->kind == MC_NUMBER;
	return node->kind != MC_NUMBER || node->text != NULL || write_digits(arena, node, error);
}

static bool
convert_details(McArena *arena, const McNode *object, const McDetail *details, McError *error)
{
	for (const McDetail *detail = details; detail->key != NULL; detail++)
	{
		McNode *member = mc_node_member(object, detail->key);

		if (member != NULL && !mc_convert_detail(arena, member, detail, error))
			return false;
	}
	return true;
}

static bool
convert_categories(McArena *arena, McNode *categories, McError *error)
{
	if (categories->kind == MC_STRING && !mc_looks_nested(categories) && !mc_is_blank(categories) &&
		!mc_wrap_in_array(arena, categories, error))
		return false;
	if (!mc_convert_nested(arena, categories, MC_ARRAY, error))
		return false;
	for (McNode *category = categories->first; category != NULL; category = category->next)
		if (!mc_convert_scalar(category, MC_LEAF_TEXT, error) || mc_is_spoilt(category))
			return MC_FAIL(error, MC_INVALID, "\"categories\" holds %s that is no label",
						   mc_value_kind_name(category->kind));
	return true;
}

/* Only types are checked, since real labels break their own rubric. */
static bool
convert_direct_labels(McArena *arena, McNode *labels, McError *error)
{
	static const McDetail details[] = {{"model", MC_LEAF_TEXT},
									   {"domain", MC_LEAF_TEXT, .is_checked = true},
									   {"study_design", MC_LEAF_TEXT, .is_checked = true},
									   {"genre", MC_LEAF_TEXT, .is_checked = true},
									   {"about_ca_system", MC_LEAF_BOOLEAN, .is_checked = true},
									   {"about_ca_topic", MC_LEAF_BOOLEAN, .is_checked = true},
									   {"confidence", MC_LEAF_TEXT},
									   {"status", MC_LEAF_TEXT},
									   {NULL}};
	int position = 0;

	if (!mc_convert_nested(arena, labels, MC_ARRAY, error))
		return false;
	if (labels->length > MC_MAX_DIRECT_LABELS)
		return MC_FAIL(error, MC_TOO_LARGE, "\"direct_labels\" is over the limit of %d labels",
					   MC_MAX_DIRECT_LABELS);
	for (const McNode *label = labels->first; label != NULL; label = label->next)
	{
		const McNode *model = mc_node_member(label, "model");
		McNode *categories = mc_node_member(label, "categories");

		position++;
		if (!convert_details(arena, label, details, error) ||
			(categories != NULL && !convert_categories(arena, categories, error)))
			return false;
		if (model == NULL || model->kind != MC_STRING || mc_is_spoilt(model))
			return MC_FAIL(error, MC_INVALID, "direct label %d has no \"model\"", position);
	}
	if (labels->length == 0)
		mc_set_null(labels);
	return true;
}

/* Whether a string is a list of strings or objects, and not a name that starts with a bracket. */
bool
mc_holds_list(const McNode *node)
{
	return node->kind == MC_STRING && node->length >= 2 && node->text[0] == '[' &&
		   node->text[node->length - 1] == ']' && strchr("]\"'{", node->text[1]) != NULL;
}

/* The site's page of recent works has arrays where its other shapes have joined names. */
static bool
join_names(McArena *arena, McNode *names, McError *error)
{
	size_t size = 0;
	char *joined;
	char *end;

	for (McNode *name = names->first; name != NULL; name = name->next)
	{
		name->key = names->key;
		name->key_length = names->key_length;
		if (!mc_convert_scalar(name, MC_LEAF_TEXT, error))
			return MC_FAIL(error, MC_INVALID, "\"%s\" holds %s, expected names",
						   mc_node_key(names).text, mc_value_kind_name(name->kind));
		size += name->length + MC_NAME_SEPARATOR_LENGTH;
	}
	joined = end = mc_arena_allocate(arena, size + 1, error);
	if (joined == NULL)
		return false;
	for (const McNode *name = names->first; name != NULL; name = name->next)
	{
		if (name->length == 0)
			continue;
		if (end > joined)
			end = stpcpy(end, MC_NAME_SEPARATOR);
		memcpy(end, name->text, name->length);
		end += name->length;
	}
	mc_node_become(names, &(McNode){.kind = MC_STRING, .text = joined, .length = end - joined});
	return true;
}

/* A DOI is stored bare, and it and a language's code in small letters. */
static bool
spell_alike(McArena *arena, McNode *node, McLeafId id, McError *error)
{
	char *spelt = mc_arena_allocate(arena, node->length + 1, error);
	const char *text = node->text;
	size_t length = mc_cell_trim(&text, node->length);

	if (spelt == NULL)
		return false;
	if (mc_cell_is_spoilt(text, length))
		return true;
	if (id == MC_LEAF_LANG)
		for (size_t i = 0; i < length; i++)
			spelt[i] = mc_small_letter(text[i]);
	else if (length > 0 && (length = mc_normal_doi(text, length, spelt)) == 0)
		return true;
	node->text = spelt;
	node->length = length;
	return true;
}

static bool
check_number(const McNode *node, McLeafKind kind, McError *error)
{
	if (!isfinite(node->number))
		return MC_FAIL(error, MC_OUT_OF_RANGE, "\"%s\" is out of range", mc_node_key(node).text);
	if (kind == MC_LEAF_INTEGER &&
		(fabs(node->number) > INT32_MAX || node->number != (int32_t) node->number))
		return MC_FAIL(error, MC_OUT_OF_RANGE, "\"%s\" is %g, expected a 32-bit integer",
					   mc_node_key(node).text, node->number);
	return true;
}

/* Convert and check the value of a leaf that is no object, nor the authors.  An empty one becomes
 * null. */
bool
mc_convert_leaf(McArena *arena, McNode *node, McLeafId id, McError *error)
{
	McLeafKind kind = mc_leaves[id].kind;

	/* A work may well be called "NA"; a venue or a DOI is not. */
	if (id != MC_LEAF_TITLE && mc_is_na_cell(node))
		mc_set_null(node);
	if (kind == MC_LEAF_LIST)
		return convert_direct_labels(arena, node, error);

	if (id == MC_LEAF_CA_INSTITUTIONS || id == MC_LEAF_FUNDERS || id == MC_LEAF_KEYWORDS)
	{
		if (node->is_cell && mc_holds_list(node) && !parse_string(arena, node, error))
			return false;
		if (node->kind == MC_ARRAY && !join_names(arena, node, error))
			return false;
	}
	if (!mc_convert_scalar(node, kind, error))
		return false;
	if (node->kind == MC_STRING && (id == MC_LEAF_DOI || id == MC_LEAF_LANG) &&
		!spell_alike(arena, node, id, error))
		return false;
	if (node->kind == MC_STRING && node->length == 0)
		mc_set_null(node);
	if (id == MC_LEAF_FIELD && node->length > MC_MAX_FIELD)
		return MC_FAIL(error, MC_TOO_LARGE, "\"field\" is over the limit of %d bytes",
					   MC_MAX_FIELD);
	if (node->kind != MC_NUMBER)
		return true;

	/* jsonb has no negative zero, so text must not give one either. */
	if (node->number == 0)
		node->number = 0;
	return check_number(node, kind, error);
}
