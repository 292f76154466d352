/*
 * json-c allocates for every value, and would take longer over a record than all the rest of a
 * load. So the nodes of a usual record are made straight from its text, and point into it.
 *
 * This shortcut reports no errors.  It leaves a string with escapes to json-c.  On anything else
 * that is unusual it gives up, and json-c reads the whole text.
 */
#include "core/json/parse.h"

#include "core/json/screen.h"
#include "core/json/tree.h"

/* Text within these cannot pass a limit, and the search for a repeated key stays short. */
#define USUAL_SIZE MC_MAX_JSON_VALUES
#define USUAL_DEPTH 16
#define USUAL_KEYS 256

typedef struct Scan
{
	const char *at;
	const char *end;
	McArena *arena;
	McError *error;
} Scan;

static bool take_value(Scan *scan, McNode *node, int depth);

/* Pass the given word, if it comes next after any spaces. */
static inline bool
take(Scan *scan, const char *word)
{
	size_t length = strlen(word);

	scan->at = mc_json_skip_spaces(scan->at, scan->end);
	if ((size_t) (scan->end - scan->at) < length || memcmp(scan->at, word, length) != 0)
		return false;
	scan->at += length;
	return true;
}

/* Just after the opening quote. */
static bool
take_string(Scan *scan, const char **text, size_t *length)
{
	const char *stop = mc_json_skip_plain(scan->at, scan->end);
	bool has_escape = false;
	const McNode *unescaped;

	for (; scan->end - stop > 2 && *stop == '\\'; has_escape = true)
		stop = mc_json_skip_plain(stop + 2, scan->end);
	if (stop == scan->end || *stop != '"')
		return false;
	*text = scan->at;
	*length = stop - scan->at;
	scan->at = stop + 1;
	if (!has_escape)
		return true;

	/* This node only carries the text, and so does not count as a value. */
	scan->arena->nodes--;
	unescaped = mc_node_from_json_c(scan->arena, *text - 1, *length + 2, scan->error);
	if (unescaped == NULL)
		return false;
	*text = unescaped->text;
	*length = unescaped->length;
	return true;
}

/* Take a key that the object does not have yet.  Only one whose hash was seen is searched for. */
static bool
take_key(Scan *scan, const McNode *object, McNode *member, bool *seen)
{
	size_t length;
	uint8_t hash = 0;

	if (!take(scan, "\"") || !take_string(scan, &member->key, &length))
		return false;
	member->key_length = length;
	if (length > 0)
		hash = (uint8_t) (length * 29 + (uint8_t) (member->key[0] * 7 + member->key[length - 1]));
	for (const McNode *other = seen[hash] ? object->first : NULL; other; other = other->next)
		if (other->key_length == length && memcmp(other->key, member->key, length) == 0)
			return false;
	seen[hash] = true;
	return object->length < USUAL_KEYS && take(scan, ":");
}

/* Just after the opening bracket.  An array has no keys to be seen. */
static bool
take_members(Scan *scan, McNode *node, bool *seen, int depth)
{
	do
	{
		McNode *member = mc_node_new(scan->arena, MC_NULL, scan->error);

		if (member == NULL || (seen != NULL && !take_key(scan, node, member, seen)) ||
			!take_value(scan, member, depth + 1))
			return false;
		mc_node_append(node, member);
	} while (take(scan, ","));
	return true;
}

static bool
take_value(Scan *scan, McNode *node, int depth)
{
	const char *start = scan->at = mc_json_skip_spaces(scan->at, scan->end);

	if (scan->at == scan->end || depth > USUAL_DEPTH)
		return false;
	switch (*scan->at++)
	{
		case '{':
			node->kind = MC_OBJECT;
			if (!take(scan, "}") &&
				!(take_members(scan, node, (bool[UINT8_MAX + 1]){0}, depth) && take(scan, "}")))
				return false;
			node->span = scan->at - start <= UINT16_MAX ? scan->at - start : 0;
			return true;
		case '[':
			node->kind = MC_ARRAY;
			return take(scan, "]") || (take_members(scan, node, NULL, depth) && take(scan, "]"));
		case '"':
			node->kind = MC_STRING;
			return take_string(scan, &node->text, &node->length);
		case 't':
		case 'f':
		case 'n':
			node->kind = *--scan->at == 'n' ? MC_NULL : MC_BOOLEAN;
			node->boolean = take(scan, "true");
			return node->boolean || take(scan, "false") || take(scan, "null");
		default:
			node->kind = MC_NUMBER;
			node->text = --scan->at;
			if (mc_json_skip_number(&scan->at, scan->end) != NULL)
				return false;
			node->length = scan->at - node->text;
			return scan->at < scan->end; /* Some byte must end the digits. */
	}
}

McNode *
mc_node_from_json(McArena *arena, const char *text, size_t length, McError *error)
{
	Scan scan = {text, text + length, arena, error};
	int earlier_nodes = arena->nodes;
	McNode *node = length <= USUAL_SIZE ? mc_node_new(arena, MC_NULL, error) : NULL;

	if (node != NULL && take_value(&scan, node, 1) &&
		mc_json_skip_spaces(scan.at, scan.end) == scan.end)
		return node;
	arena->nodes = earlier_nodes;
	return mc_node_from_json_c(arena, text, length, error);
}
