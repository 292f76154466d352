#include "core/record/node.h"

#include <stdalign.h>
#include <stdlib.h>

#include "core/util/spelling.h"

/* A usual record needs one block. */
#define BLOCK_SIZE ((size_t) 32 * 1024)

typedef struct McBlock
{
	struct McBlock *earlier;
	size_t size;
	alignas(McNode) char bytes[];
} McBlock;

void *
mc_arena_allocate(McArena *arena, size_t size, McError *error)
{
	size = (size + alignof(McNode) - 1) & ~(alignof(McNode) - 1);
	if (size > arena->room)
	{
		size_t room = size > BLOCK_SIZE / 4 && arena->blocks != NULL ? size : size + BLOCK_SIZE;
		McBlock *block = malloc(sizeof(McBlock) + room);

		if (block == NULL)
		{
			mc_set_error(error, MC_OUT_OF_MEMORY, "out of memory");
			return NULL;
		}
		block->earlier = arena->blocks;
		block->size = room;
		arena->blocks = block;

		/* A large allocation has a block of its own, and leaves the current one in use. */
		if (room == size)
			return block->bytes;
		arena->free = block->bytes;
		arena->room = room;
	}
	arena->free += size;
	arena->room -= size;
	return arena->free - size;
}

static void
free_latest_block(McArena *arena)
{
	McBlock *block = arena->blocks;

	arena->blocks = block->earlier;
	free(block);
}

/* Forget all nodes, but keep the first block for the next record. */
void
mc_arena_reset(McArena *arena)
{
	if (arena->blocks == NULL)
		return;
	while (arena->blocks->earlier != NULL)
		free_latest_block(arena);
	arena->free = arena->blocks->bytes;
	arena->room = arena->blocks->size;
	arena->nodes = 0;
}

void
mc_arena_free(McArena *arena)
{
	while (arena->blocks != NULL)
		free_latest_block(arena);
	*arena = (McArena){0};
}

/* An empty node.  The limit on values holds here for all parsers, and for JSON within strings. */
McNode *
mc_node_new(McArena *arena, McValueKind kind, McError *error)
{
	static const McNode empty;
	McNode *node;

	if (arena->nodes++ > MC_MAX_JSON_VALUES)
	{
		mc_set_error(error, MC_TOO_LARGE, "the JSON is over the limit of %d values",
					 MC_MAX_JSON_VALUES);
		return NULL;
	}
	node = mc_arena_allocate(arena, sizeof(McNode), error);
	if (node != NULL)
	{
		*node = empty;
		node->kind = kind;
	}
	return node;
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

/* The member leaves the object or array that it was in, which can then not be walked past it. */
void
mc_node_append(McNode *node, McNode *member)
{
	*(node->first == NULL ? &node->first : &node->last->next) = member;
	node->last = member;
	node->length++;
	member->next = NULL;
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

	while (member != NULL && !mc_word_equals(member->key, member->key_length, key))
		member = member->next;
	return member;
}
