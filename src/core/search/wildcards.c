/*
 * The signs that stand for letters, outside quotes.  At the end of a word, "*" and Ovid's "$" stand
 * for any ending.  Inside one, engines differ over which of "?", "#" and "$" may also stand for no
 * letter, so here all three may.  An index of words can serve no other pattern.
 */
#include "core/search/wildcards.h"

#include "core/search/characters.h"

/* A shorter stem would suggest a search that finds nearly everything. */
#define SHORTEST_STEM 3

#define WHAT_WORKS "A * ends a word, and one ? inside a word stands for a letter or for none."

static const McQueryFault unsupported = {.message = "search has a wildcard that is not supported",
										 .detail = WHAT_WORKS,
										 .purposes = {NULL, "To take it literally"}};
static const McQueryFault no_stem = {.message = "search has a wildcard that follows no letter",
									 .detail = WHAT_WORKS};
static const McQueryFault sign_or_ending = {
	.message = "search has a sign that could mean two things",
	.purposes = {"To find any ending", "To find the word as it is"}};

/* A search that begins so is a question, whose question mark is only that. */
static bool
is_question(const McQuery *query)
{
	const char *end = query->start;

	while (end < query->end && mc_fold_ascii(*end))
		end++;
	return mc_byte_at(query, end, 0) == ' ' &&
		   mc_is_listed("are can could did do does how is should what when where which who why "
						"comment pourquoi que quel quelle quelles quels qui",
						query->start, end - query->start);
}

static void
refuse_with(McQuery *query, const McQueryFault *fault, const McToken *token, const char *start,
			const char *end, const char *replacement)
{
	mc_refuse(query, fault, token->start, token->end);
	if (!mc_quote_if_literal(query, token))
		mc_edit(query, start, end, replacement);
}

/* Suggest the stem before a sign, with any ending. */
static void
refuse_inside(McQuery *query, const McToken *token, const char *sign)
{
	const char *end = sign + 1;

	if (sign - token->start < SHORTEST_STEM && token->wildcard == NULL && *sign == '*')
	{
		refuse_with(query, &unsupported, token, sign, end, "?");
		return;
	}
	while (end < token->end && (mc_letter_at(query, end) || strchr("*?#$", *end) != NULL))
		mc_read_character(&end, token->end);
	refuse_with(query, &unsupported, token, sign, end, "*");
}

/* A wildcard stands for one of a to z or a digit, so it is of no use within another script. */
static bool
is_in_other_script(const McToken *token, const char *sign)
{
	const char *after = sign + 1;

	return (sign[-1] & 0x80) != 0 && mc_read_character(&after, token->end) >= u'Ͱ';
}

/* Read a sign that has a letter or a digit on each side.  False if it is refused. */
static bool
read_inside(McQuery *query, McToken *token, const char *sign)
{
	bool is_price = *sign == '$' && mc_is_digit(sign[1]) && !mc_is_small(sign[-1]);

	if (is_price || (*sign == '%' && mc_is_digit(mc_byte_at(query, sign, -1))))
		return true;
	if (*sign == '*' || *sign == '%' || token->wildcard != NULL ||
		is_in_other_script(token, sign) || (*sign == '$' && mc_is_digit(sign[1])))
	{
		refuse_inside(query, token, sign);
		return false;
	}
	token->wildcard = sign;
	return true;
}

/* Read a run of signs that ends a word.  False if it is refused. */
static bool
read_ending(McQuery *query, const McToken *token, const char *sign, const char *end)
{
	bool is_short = sign - token->start <= SHORTEST_STEM;

	if (*sign == '*' || (mc_is_digit(sign[-1]) && *sign != '?'))
		return true;

	/* These are names: "C#", and perhaps "US$". */
	if (*sign == '#' && sign - token->start == 1)
		return true;
	if (*sign == '$' && !(is_short && mc_is_capital(sign[-1])))
		return true;
	if (*sign == '?' && is_question(query))
		return true;
	refuse_with(query, &sign_or_ending, token, sign, end, "*");
	return false;
}

/* Read a run of signs that no letter comes before, as in "?estrogen".  False if it is refused. */
static bool
read_beginning(McQuery *query, McToken *token, const char *sign, const char *end)
{
	bool has_letter = mc_letter_at(query, end);

	if (*sign == '?' && end == sign + 1 && has_letter && token->wildcard == NULL)
		token->wildcard = sign;
	else if (*sign == '*' && sign > token->start && sign[-1] == ':' &&
			 mc_letter_before(query, sign - 1))
	{
		refuse_with(query, &no_stem, token, sign - 1, sign, "");
		return false;
	}
	else if (*sign == '*' || (has_letter && (*sign == '%' || *sign == '?')))
	{
		refuse_with(query, &no_stem, token, sign, end, "");
		return false;
	}
	return true;
}

/* Set the wildcard of a token without quotes, or refuse it. */
void
mc_read_wildcards(McQuery *query, McToken *token)
{
	bool is_accepted = true;

	for (const char *at = token->start; at < token->end && is_accepted;)
	{
		const char *end = mc_skip(at, token->end, "*?#$%");

		if (end == at)
			end++;
		else if (!mc_letter_before(query, at))
			is_accepted = read_beginning(query, token, at, end);
		else if (!mc_letter_at(query, end))
			is_accepted = read_ending(query, token, at, end);
		else if (end == at + 1)
			is_accepted = read_inside(query, token, at);
		else
		{
			refuse_inside(query, token, at);
			is_accepted = false;
		}
		at = end;
	}

	/* A letter in its place could turn "<b?g>" into a tag, and so into no word at all. */
	if (is_accepted && token->wildcard != NULL &&
		memchr(token->start, '<', token->wildcard - token->start) != NULL)
	{
		refuse_inside(query, token, token->wildcard);
		return;
	}

	/* "nurse(s)" is not "nurse" and "s". */
	if (is_accepted && mc_byte_at(query, token->end, 0) == '(' &&
		mc_letter_before(query, token->end))
	{
		const char *closing = mc_skip(token->end + 1, query->end, "einsx");
		McToken whole = {.start = token->start, .end = closing + 1};

		if (closing > token->end + 1 && mc_byte_at(query, closing, 0) == ')')
			refuse_with(query, &sign_or_ending, &whole, token->end, whole.end, "*");
	}
}
