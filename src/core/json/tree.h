/* JSON text, read by json-c.  Its header clashes with the server's, so this only names its type. */
#ifndef MC_JSON_TREE_H
#define MC_JSON_TREE_H

#include "core/json/node.h"

struct json_object;

/* The caller releases the tree with json_object_put.  JSON's null is a NULL tree. */
extern bool mc_json_parse(const char *text, size_t length, struct json_object **tree,
						  McError *error);
extern McNode *mc_node_from_json_c(McArena *arena, const char *text, size_t length, McError *error);

#endif
