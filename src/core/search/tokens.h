/* Cuts a search into phrases, operators and parentheses. */
#ifndef MC_SEARCH_TOKENS_H
#define MC_SEARCH_TOKENS_H

#include "core/search/reading.h"

extern void mc_read_tokens(McQuery *query);

#endif
