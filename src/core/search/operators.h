/* Checks how the tokens of a search combine. */
#ifndef MC_SEARCH_OPERATORS_H
#define MC_SEARCH_OPERATORS_H

#include "core/search/reading.h"

extern void mc_check_operators(McQuery *query);

#endif
