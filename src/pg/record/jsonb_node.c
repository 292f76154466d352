#include "postgres.h"

#include "utils/fmgrprotos.h"

#include "pg/errors.h"
#include "pg/record/jsonb_node.h"

typedef struct Walk
{
	McArena *arena;
	size_t digits; /* of all numbers so far, since a few bytes of jsonb can hold very many */
	McError *error;
} Walk;

static bool fill_node(Walk *walk, McNode *node, const JsonbValue *value, int depth);

McValueKind
metacan_jsonb_kind(const JsonbValue *value)
{
	switch (value->type)
	{
		case jbvString:
			return MC_STRING;
		case jbvNumeric:
			return MC_NUMBER;
		case jbvBool:
			return MC_BOOLEAN;
		case jbvBinary:
			return JsonContainerIsArray(value->val.binary.data) ? MC_ARRAY : MC_OBJECT;
		default:
			return MC_NULL;
	}
}

static bool
fill_number(Walk *walk, McNode *node, Numeric number)
{
	node->text = DatumGetCString(DirectFunctionCall1(numeric_out, NumericGetDatum(number)));
	node->length = strlen(node->text);
	if (node->length > MC_MAX_NUMBER_LENGTH)
		return MC_FAIL(walk->error, MC_TOO_LARGE, "a number is over the limit of %d characters",
					   MC_MAX_NUMBER_LENGTH);
	walk->digits += node->length;
	return mc_check_record_size(walk->digits, walk->error);
}

static bool
fill_container(Walk *walk, McNode *node, JsonbContainer *container, int depth)
{
	JsonbIterator *iterator = JsonbIteratorInit(container);
	JsonbIteratorToken token;
	JsonbValue key = {0};
	JsonbValue value;

	while ((token = JsonbIteratorNext(&iterator, &value, true)) != WJB_DONE)
	{
		McNode *member;

		if (token == WJB_KEY)
			key = value;
		if (token != WJB_VALUE && token != WJB_ELEM)
			continue;
		member = mc_node_new(walk->arena, metacan_jsonb_kind(&value), walk->error);
		if (member == NULL ||
			!metacan_check_utf8(key.val.string.val, key.val.string.len, walk->error) ||
			!fill_node(walk, member, &value, depth + 1))
			return false;
		member->key = key.val.string.val;
		member->key_length = key.val.string.len;
		mc_node_append(node, member);
	}

	/* In text an empty container counts as two values, and we must refuse what the loader does. */
	walk->arena->nodes += node->first == NULL;
	return true;
}

static bool
fill_node(Walk *walk, McNode *node, const JsonbValue *value, int depth)
{
	if (depth > MC_MAX_JSON_DEPTH)
		return MC_FAIL(walk->error, MC_TOO_LARGE, "the JSON is over the limit of %d levels",
					   MC_MAX_JSON_DEPTH);
	switch (node->kind)
	{
		case MC_NULL:
			break;
		case MC_BOOLEAN:
			node->boolean = value->val.boolean;
			break;
		case MC_NUMBER:
			return fill_number(walk, node, value->val.numeric);
		case MC_STRING:
			node->text = value->val.string.val;
			node->length = value->val.string.len;
			return metacan_check_utf8(node->text, node->length, walk->error);
		case MC_ARRAY:
		case MC_OBJECT:
			return fill_container(walk, node, value->val.binary.data, depth);
	}
	return true;
}

McNode *
metacan_node_from_jsonb(McArena *arena, const JsonbValue *value, McError *error)
{
	Walk walk = {.arena = arena, .error = error};
	McNode *node;

	if (value->type == jbvBinary && !mc_check_record_size(value->val.binary.len, error))
		return NULL;
	node = mc_node_new(arena, metacan_jsonb_kind(value), error);
	return node != NULL && fill_node(&walk, node, value, 1) ? node : NULL;
}
