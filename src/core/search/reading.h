/*
 * One reading of a search, shared by the steps of query.c: tokens.c cuts it up, foreign.c knows
 * other engines' syntax, wildcards.c reads the signs in a word, and operators.c checks how the
 * tokens combine.  A step that finds a fault also records the edits that would mend it, and reads
 * on, so that one suggestion mends them all.
 */
#ifndef MC_SEARCH_READING_H
#define MC_SEARCH_READING_H

#include <string.h>

#include "core/search/translation.h"
#include "core/search/words.h"

/* A limit's number, for its message. */
#define MC_SPELT(macro) MC_SPELT_AS_IS(macro)
#define MC_SPELT_AS_IS(number) #number

typedef enum McTokenKind
{
	MC_TOKEN_PHRASE, /* words in quotes, or with no space between them */
	MC_TOKEN_OR,
	MC_TOKEN_AND,
	MC_TOKEN_NOT,
	MC_TOKEN_OPEN,
	MC_TOKEN_CLOSE
} McTokenKind;

typedef struct McToken
{
	McTokenKind kind;
	bool is_quoted;
	const char *start; /* quotation marks included */
	const char *end;
	const char *wildcard; /* the sign that stands for one letter or none, or NULL */
} McToken;

typedef struct McEdit
{
	const char *start;
	const char *end;
	const char *replacement;
	int number;
} McEdit;

typedef struct McQuery
{
	const char *start;
	const char *end;
	McDecomposer decompose;
	McAllocator allocate;
	const McQueryFault *doubt; /* the fault whose edits are to follow its second reading, or NULL */

	McToken *tokens;
	int count;
	int words;
	int depth; /* of open parentheses */
	bool has_alternatives;

	McTranslation result; /* has the first fault */
	const McQueryFault *last_fault;
	McEdit *edits;
	int edit_count;
} McQuery;

extern void mc_refuse(McQuery *query, const McQueryFault *fault, const char *start,
					  const char *end);
extern void mc_edit(McQuery *query, const char *start, const char *end, const char *replacement);
extern void mc_enclose(McQuery *query, const char *opening, const char *start, const char *end,
					   const char *closing);
extern bool mc_quote_if_literal(McQuery *query, const McToken *token);
extern uint32_t mc_character_before(const McQuery *query, const char *at);
extern bool mc_letter_at(const McQuery *query, const char *at);
extern bool mc_letter_before(const McQuery *query, const char *at);

/* The byte at a place, or 0 outside the search. */
static inline char
mc_byte_at(const McQuery *query, const char *at, int offset)
{
	return (char) (offset >= query->start - at && offset < query->end - at ? at[offset] : 0);
}

/* Step past the bytes of a set. */
static inline const char *
mc_skip(const char *at, const char *end, const char *set)
{
	while (at < end && *at != '\0' && strchr(set, *at) != NULL)
		at++;
	return at;
}

static inline bool
mc_is_in_capitals(const McToken *token)
{
	const char *at = token->start;
	bool has_capital = false;

	for (; at < token->end && !(*at >= 'a' && *at <= 'z'); at++)
		has_capital = has_capital || (*at >= 'A' && *at <= 'Z');
	return has_capital && at == token->end && !token->is_quoted;
}

static inline bool
mc_ends_operand(const McToken *token)
{
	return token->kind == MC_TOKEN_PHRASE || token->kind == MC_TOKEN_CLOSE;
}

#endif
