/* Checks that each operator is meant as one, has its operands, and binds as every engine has it. */
#include "core/search/operators.h"

#include "core/search/characters.h"

#define WORD_OR_OPERATOR "search has a word that could also be an operator"
#define AS_WORD "To find it as a word"
#define AS_EXCLUSION "To leave out the works that have what follows"

static const McQueryFault no_operand = {.message = "search has an operator without an operand",
										.purposes = {NULL, AS_WORD}};
static const McQueryFault likely_exclusion = {.message = WORD_OR_OPERATOR,
											  .purposes = {AS_EXCLUSION, AS_WORD}};
static const McQueryFault likely_word = {.message = WORD_OR_OPERATOR,
										 .purposes = {AS_WORD, AS_EXCLUSION}};
static const McQueryFault mixed = {
	.message = "search mixes OR with AND or NOT, and needs parentheses",
	.detail = "Search engines differ over which of them binds first.",
	.purposes = {"To have OR bind first", "To have it bind last"}};

static bool
is_binary(const McToken *token)
{
	return token->kind == MC_TOKEN_OR || token->kind == MC_TOKEN_AND;
}

static bool
is_spelt_out(const McToken *token)
{
	return mc_fold_ascii(*token->start) != 0;
}

/* Whether a token is the first word of "but not", which some engines have for "AND NOT". */
static bool
is_but(const McToken *token)
{
	return token != NULL && mc_is_listed("but", token->start, token->end - token->start);
}

/* "NOT" is in doubt in small letters, and where a title could have it, as among other capitals. */
static const McQueryFault *
doubt_about_not(const McToken *token, const McToken *before)
{
	const McToken *after = token + 1;

	if (!mc_is_listed("not non sauf", token->start, token->end - token->start))
		return NULL;
	if (before != NULL &&
		mc_is_listed("am are can could did do does is may must should was were will", before->start,
					 before->end - before->start))
		return &likely_word;
	if (!mc_is_in_capitals(token) || is_but(before))
		return &likely_exclusion;
	if (after->kind == MC_TOKEN_PHRASE && mc_is_in_capitals(after) &&
		(before == NULL || (before->kind != MC_TOKEN_AND && mc_is_in_capitals(before))))
		return &likely_word;
	return NULL;
}

/* Spell an exclusion so that it leaves no doubt. */
static void
write_exclusion(McQuery *query, const McToken *token, const McToken *before)
{
	const McToken *after = token + 1;

	if (before != NULL && (before->kind == MC_TOKEN_AND || is_but(before)))
		mc_edit(query, before->start, token->end, "AND NOT");
	else if (before != NULL && mc_ends_operand(before))
		mc_edit(query, token->start, token->end, "AND NOT");
	else
		mc_edit(query, token->start, after->start, "-");
}

static void
check_operator(McQuery *query, McToken *token)
{
	const McToken *before = token > query->tokens ? token - 1 : NULL;
	const McToken *after = token + 1 < query->tokens + query->count ? token + 1 : NULL;
	const McQueryFault *doubt;
	bool is_first = before == NULL || before->kind == MC_TOKEN_OPEN;
	bool is_last = after == NULL || after->kind == MC_TOKEN_CLOSE;
	bool has_operands = !is_last && !is_binary(after) &&
						(!is_binary(token) || (!is_first && mc_ends_operand(before)));

	/* In small letters, as in "or not", it can then only be the word. */
	if (is_spelt_out(token) && !mc_is_in_capitals(token) &&
		(is_last || (is_first && is_binary(token))))
		token->kind = MC_TOKEN_PHRASE;
	else if (!has_operands)
	{
		/* Of two in a row, it is enough to drop the first. */
		if (before != NULL && query->edit_count > 0 &&
			query->edits[query->edit_count - 1].end == before->end)
			return;
		mc_refuse(query, &no_operand, token->start, token->end);
		if (!is_spelt_out(token) || !mc_quote_if_literal(query, token))
			mc_edit(query, token->start, token->end, "");
	}
	else if ((doubt = doubt_about_not(token, before)) != NULL)
	{
		mc_refuse(query, doubt, token->start, after->end);
		if ((doubt == &likely_word) == (doubt == query->doubt))
			write_exclusion(query, token, before);
		else
			mc_enclose(query, "\"", token->start, token->end, "\"");
	}
}

static void
enclose(McQuery *query, const McToken *first, const McToken *last)
{
	/* "a AND NOT b OR c" is to leave out both b and c. */
	if (query->doubt != &mixed && first->kind == MC_TOKEN_NOT && first > query->tokens &&
		first[-1].kind == MC_TOKEN_AND)
		first++;
	mc_enclose(query, "(", first->start, last->end, ")");
}

/*
 * Check the group that begins at a token, and return the token that closes it.  Words side by side
 * bind before OR, as in "heart attack OR stroke"; only a written AND or NOT leaves doubt.  To mend
 * that, the operators that are to bind last divide the group, and parts that have the others are
 * enclosed.
 */
static const McToken *
check_group(McQuery *query, const McToken *first)
{
	const McToken *end = query->tokens + query->count;
	const McToken *part = first;
	const McToken *inner = NULL; /* an operator of this part */
	const McToken *token;

	for (token = first; token < end && token->kind != MC_TOKEN_CLOSE; token++)
	{
		bool is_and = token->kind == MC_TOKEN_AND ||
					  (token->kind == MC_TOKEN_NOT && token > first && mc_ends_operand(token - 1));

		if (token->kind == MC_TOKEN_OPEN)
			token = check_group(query, token + 1);
		else if (!is_and && token->kind != MC_TOKEN_OR)
			continue;
		else if (is_and != (query->doubt != &mixed))
			inner = token;
		else
		{
			if (inner != NULL)
			{
				mc_refuse(query, &mixed, part->start, token->end);
				enclose(query, part, token - 1);
			}
			inner = NULL;
			part = token + 1;
		}
	}
	if (inner != NULL && part > first)
	{
		mc_refuse(query, &mixed, part[-1].start, token[-1].end);
		enclose(query, part, token - 1);
	}
	return token;
}

void
mc_check_operators(McQuery *query)
{
	for (McToken *token = query->tokens; token < query->tokens + query->count; token++)
		if (is_binary(token) || token->kind == MC_TOKEN_NOT)
			check_operator(query, token);
	if (query->result.fault == NULL)
		check_group(query, query->tokens);
}
