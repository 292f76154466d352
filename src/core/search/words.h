/*
 * Cuts a text into the words that search compares: small letters and digits, without accents or
 * markup.  Stored indexes depend on these rules, so a change needs an update script that includes
 * sql/upgrade/parts/rebuild_word_indexes.sql.
 */
#ifndef MC_WORDS_H
#define MC_WORDS_H

#include "core/search/pieces.h"

/* Markup that cuts a formula into more pieces than this ends a word after each so many. */
#define MC_MAX_RUN 16

typedef struct McWord
{
	const char *text; /* valid during the visit */
	int length;
	int place;			 /* from 1; a semicolon takes one, so that no phrase runs across it */
	bool is_alternative; /* a less likely reading of markup, in the place of the likelier one */
	const char *end;	 /* in the source, just after its last letter */
} McWord;

/* Returns false to stop. */
typedef bool (*McWordVisitor)(void *context, const McWord *word);

/* Visits the words of valid UTF-8 whose entities have been decoded. */
extern void mc_visit_words(const char *text, size_t length, McDecomposer decompose,
						   McWordVisitor visit, void *context);

#endif
