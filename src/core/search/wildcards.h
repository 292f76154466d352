/* Reads the signs in a word of a search. */
#ifndef MC_SEARCH_WILDCARDS_H
#define MC_SEARCH_WILDCARDS_H

#include "core/search/reading.h"

extern void mc_read_wildcards(McQuery *query, McToken *token);

#endif
