#include "core/json/node.h"

/* A usual record needs one block. */
#define BLOCK_SIZE ((size_t) 32 * 1024)

typedef struct McBlock
{
	struct McBlock *earlier;
	alignas(McNode) char bytes[];
} McBlock;

/* What mc_arena_allocate() does if the room is not there yet. */
bool
mc_arena_grow(McArena *arena, size_t size, McError *error)
{
	McBlock *block = malloc(sizeof(McBlock) + size + BLOCK_SIZE);

	if (block == NULL)
		return MC_FAIL_MEMORY(error);
	block->earlier = arena->blocks;
	arena->blocks = block;
	arena->free = block->bytes;
	arena->room = size + BLOCK_SIZE;
	return true;
}

/* Forget all nodes, but keep the first block for the next record. */
void
mc_arena_reset(McArena *arena)
{
	McBlock *block = arena->blocks;

	for (; block != NULL && block->earlier != NULL; block = arena->blocks)
	{
		arena->blocks = block->earlier;
		free(block);
	}
	if (block != NULL)
		*arena = (McArena){.blocks = block, .free = block->bytes, .room = BLOCK_SIZE};
}

void
mc_arena_free(McArena *arena)
{
	mc_arena_reset(arena);
	free(arena->blocks);
	*arena = (McArena){0};
}

/* Give a node text that would not last as long as the arena. */
bool
mc_node_copy_text(McArena *arena, McNode *node, const char *text, size_t length, McError *error)
{
	char *copy = mc_arena_allocate(arena, length + 1, error);

	if (copy == NULL)
		return false;
	memcpy(copy, text, length);
	copy[length] = '\0';
	node->text = copy;
	node->length = length;
	return true;
}

/* Take another node's value, and keep the key and the place. */
void
mc_node_become(McNode *node, const McNode *other)
{
	McNode changed = *other;

	changed.key = node->key;
	changed.key_length = node->key_length;
	changed.next = node->next;
	*node = changed;
}

/* NULL if there is no such member, or if this is no object. */
McNode *
mc_node_member(const McNode *object, const char *key)
{
	McNode *member = object->kind == MC_OBJECT ? object->first : NULL;

	while (member != NULL && !mc_node_is_named(member, key))
		member = member->next;
	return member;
}

/* A kind of value, as a message names it. */
const char *
mc_value_kind_name(McValueKind kind)
{
	static const char *const names[] = {"null",		"a boolean", "a number",
										"a string", "an array",	 "an object"};

	return names[kind];
}

/* Refuse a member that should have been of another kind. */
bool
mc_refuse_kind(const McNode *node, McValueKind kind, McError *error)
{
	return MC_FAIL(error, MC_INVALID, "\"%s\" is %s, expected %s", mc_node_key(node).text,
				   mc_value_kind_name(node->kind), mc_value_kind_name(kind));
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
