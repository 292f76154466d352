/* jsonb as the record reader's nodes. */
#ifndef METACAN_JSONB_NODE_H
#define METACAN_JSONB_NODE_H

#include "utils/jsonb.h"

#include "core/json/node.h"

extern McValueKind metacan_jsonb_kind(const JsonbValue *value);

/* The nodes point into the value.  NULL, with the error set, if it is past a record's limits. */
extern McNode *metacan_node_from_jsonb(McArena *arena, const JsonbValue *value, McError *error);

#endif
