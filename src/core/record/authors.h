/*
 * Authors are stored as the publisher gives them, a list of {name, is_ca}, or as other tools leave
 * that: a list of names, or one text of names joined by "; ".  OpenAlex's objects gain those keys.
 */
#ifndef MC_AUTHORS_H
#define MC_AUTHORS_H

#include "core/record/convert.h"

/* Make a node one of those forms, or null. */
extern McReadability mc_convert_authors(McArena *arena, McNode *authors, McError *error);

/* Take from each author of a converted list all but "name" and "is_ca". */
extern void mc_strip_authors(McNode *authors);

#endif
