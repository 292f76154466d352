/*
 * A record or a blob, as every source hands it to the readers.  JSON text, a CSV row and the
 * server's jsonb all build these nodes, so whatever a value means is decided once, after them.
 *
 * Nodes live in an arena, which is emptied between records.  Their text is counted, and may lie in
 * the caller's memory.  A function that returns NULL has set the error.
 */
#ifndef MC_NODE_H
#define MC_NODE_H

#include <stdalign.h>
#include <stdlib.h>

#include "core/json/text.h"

typedef enum McValueKind
{
	MC_NULL,
	MC_BOOLEAN,
	MC_NUMBER,
	MC_STRING,
	MC_ARRAY,
	MC_OBJECT
} McValueKind;

typedef struct McNode
{
	McValueKind kind;
	bool boolean;
	bool is_cell;	  /* a string from CSV, where "NA" may be null and a column may be a user's */
	uint16_t span;	  /* bytes of the text of an object, if known and so few; else 0 */
	double number;	  /* once mc_convert_scalar() has read it; most are scores, and never are */
	const char *text; /* of a string; or a number's digits, before a byte that ends a number */
	size_t length;	  /* of the text in bytes, of an array or an object in members */
	const char *key;  /* within an object */
	size_t key_length;
	struct McNode *first;
	struct McNode *last;
	struct McNode *next;
} McNode;

/* It starts as zeros. */
typedef struct McArena
{
	struct McBlock *blocks;
	char *free;
	size_t room;
	int nodes;
} McArena;

extern bool mc_arena_grow(McArena *arena, size_t size, McError *error);
extern void mc_arena_reset(McArena *arena);
extern void mc_arena_free(McArena *arena);

extern bool mc_node_copy_text(McArena *arena, McNode *node, const char *text, size_t length,
							  McError *error);
extern void mc_node_become(McNode *node, const McNode *other);
extern McNode *mc_node_member(const McNode *object, const char *key);

extern const char *mc_value_kind_name(McValueKind kind);
extern bool mc_refuse_kind(const McNode *node, McValueKind kind, McError *error);

extern void mc_node_to_json(const McNode *node, McBuffer *json);
extern size_t mc_node_json_size(const McNode *node);

static inline void *
mc_arena_allocate(McArena *arena, size_t size, McError *error)
{
	size = (size + alignof(McNode) - 1) & ~(alignof(McNode) - 1);
	if (size > arena->room && !mc_arena_grow(arena, size, error))
		return NULL;
	arena->free += size;
	arena->room -= size;
	return arena->free - size;
}

/* An empty node.  The limit on values holds here for all parsers, and for JSON within strings. */
static inline McNode *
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

/*
 * The member leaves the object or array that it was in, which can then not be walked past it.  The
 * result is false if the member is NULL, because it could not be made.
 */
static inline bool
mc_node_append(McNode *node, McNode *member)
{
	if (member == NULL)
		return false;
	*(node->first == NULL ? &node->first : &node->last->next) = member;
	node->last = member;
	node->length++;
	member->next = NULL;
	return true;
}

static inline double
mc_node_number(const McNode *node)
{
	return node->text != NULL ? strtod(node->text, NULL) : node->number;
}

/* The key, for a message.  An element of an array has none. */
static inline McExcerpt
mc_node_key(const McNode *node)
{
	return mc_excerpt(node->key != NULL ? node->key : "", node->key_length);
}

static inline bool
mc_node_is_named(const McNode *node, const char *key)
{
	return node->key_length == strlen(key) && memcmp(node->key, key, node->key_length) == 0;
}

static inline void
mc_node_set_key(McNode *node, const char *key)
{
	node->key = key;
	node->key_length = strlen(key);
}

#endif
