/*
 * Cuts a text into the words that search compares: small letters and digits, without accents or
 * markup.  docs/search-and-cohorts.md has the rules.  Stored indexes depend on them, so a change
 * needs a migration that rebuilds those.
 */
#ifndef MC_WORDS_H
#define MC_WORDS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Longer words are compared by this many bytes, which keeps each within an index entry. */
#define MC_MAX_WORD 255

/* Unicode's longest compatibility decomposition, that of U+FDFA. */
#define MC_MAX_DECOMPOSITION 18

/* Writes a character in the normal form NFKD, and returns how many characters that takes. */
typedef int (*McDecomposer)(uint32_t code, uint32_t *parts);

/* Start it with its first three members, over valid UTF-8 whose entities have been decoded. */
typedef struct McWordReader
{
	const char *at;
	const char *end;
	McDecomposer decompose;

	/* What is left of the last character's decomposition. */
	uint32_t parts[MC_MAX_DECOMPOSITION];
	int next_part;
	int part_count;

	char last_sign; /* the ASCII character that ended the last word, or 0 */
} McWordReader;

typedef struct McWord
{
	char text[MC_MAX_WORD];
	int length;
	bool is_cut;		  /* it did not fit */
	bool after_semicolon; /* which parts the items of a list */
	bool is_starred;	  /* a "*" follows, which in a query makes it a prefix */
} McWord;

extern bool mc_next_word(McWordReader *reader, McWord *word);

#endif
