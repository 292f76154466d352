/* An abstract is stored as text.  OpenAlex gives it as an inverted index: each word's positions. */
#ifndef MC_ABSTRACT_H
#define MC_ABSTRACT_H

#include "core/record/convert.h"

/* It is stored under this key, among those that have no column. */
#define MC_ABSTRACT_KEY "abstract"

/* Make a node text or null.  If it must be an index, then a string that holds none is unread. */
extern McReadability mc_convert_abstract(McArena *arena, McNode *node, bool must_be_index,
										 McError *error);

#endif
