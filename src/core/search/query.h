/* Translates a search, as docs/search-and-cohorts.md defines it, into the text of a tsquery. */
#ifndef MC_QUERY_H
#define MC_QUERY_H

#include "core/search/words.h"

/*
 * The longest published search strategies have some hundreds of words.  The limit keeps a tsquery,
 * which is evaluated by recursion, well within the server's stack.
 */
#define MC_MAX_QUERY_WORDS 2000

/* Appends to the caller's output. */
typedef void (*McQueryWriter)(void *output, const char *text, size_t length);

/*
 * Takes any valid UTF-8 whose entities have been decoded, and writes nothing if it has no word.
 * Fails only past the limit, towards which each parenthesis counts as a word.
 */
extern bool mc_translate_query(const char *text, size_t length, McDecomposer decompose,
							   McQueryWriter write, void *output);

#endif
