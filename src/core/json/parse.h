/* Nodes from JSON text. */
#ifndef MC_JSON_PARSE_H
#define MC_JSON_PARSE_H

#include "core/json/node.h"

/* The text must last as long as the nodes. */
extern McNode *mc_node_from_json(McArena *arena, const char *text, size_t length, McError *error);

#endif
