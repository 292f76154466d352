/* Finds the known word nearest to a misspelt one, for a hint. */
#ifndef MC_SPELLING_H
#define MC_SPELLING_H

#include "core/util/error.h"

#define MC_MAX_WORD 64

typedef struct McSpeller
{
	const char *word;
	size_t length;
	int distance;
	char nearest[MC_MAX_WORD];
} McSpeller;

extern McSpeller mc_speller(const char *word, size_t length);
extern void mc_speller_offer(McSpeller *speller, const char *known);
extern void mc_speller_hint(const McSpeller *speller, McError *error);
extern bool mc_word_equals(const char *word, size_t length, const char *known);

#endif
