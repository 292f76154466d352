#include "core/search/tokens.h"

#include "core/search/characters.h"
#include "core/search/foreign.h"
#include "core/search/html.h"
#include "core/search/wildcards.h"

/* How far off a closing apostrophe or bracket is sought, so that no search takes quadratic time. */
#define LONGEST_ENCLOSURE 1000

/* Signs that a word may begin with, as in "?estrogen", "#MeToo", ".NET" and ".05". */
#define WORD_OPENERS "?*%#$@."

static const McQueryFault too_deep = {
	.message = "search has parentheses more than " MC_SPELT(MC_MAX_QUERY_DEPTH) " deep",
	.is_limit = true};
static const McQueryFault too_many_words = {
	.message = "search has more than " MC_SPELT(MC_MAX_QUERY_WORDS) " words",
	.advice = "Divide it among several calls of matches().",
	.is_limit = true};
static const McQueryFault open_quotation = {.message = "search has a quotation that is not closed",
											.detail =
												"The operators after it would be read as words."};
static const McQueryFault stray_parenthesis = {.message =
												   "search closes a parenthesis that is not open"};
static const McQueryFault brackets_as_group = {.message = "search has operators in brackets",
											   .detail = "Only parentheses make a group."};
static const McQueryFault star_after_quotation = {.message =
													  "search has a * outside its quotation"};
static const McQueryFault minus_before_number = {
	.message = "search has a minus sign that could mean two things",
	.purposes = {"To find the number", "To leave out the works that have it"}};

/* Word processors and French keyboards make other quotation marks than the plain one. */
static bool
is_quote(uint32_t code)
{
	return code == '"' || code == u'“' || code == u'”' || code == u'„' || code == u'‟' ||
		   code == u'«' || code == u'»' || code == u'‹' || code == u'›' || code == u'＂';
}

/* They also turn a hyphen after a space into a dash. */
static bool
is_minus(uint32_t code)
{
	return code == '-' || code == u'‐' || code == u'‑' || code == u'–' || code == u'−';
}

static bool
is_apostrophe(uint32_t code)
{
	return code == '\'' || code == u'‘' || code == u'’';
}

static bool
is_space(uint32_t code)
{
	return mc_character_kind(code) == MC_CHARACTER_SPACE;
}

static bool
ends_bare_phrase(uint32_t code)
{
	return is_quote(code) || code == '(' || code == ')' || code == '|' || code == '[' ||
		   is_space(code);
}

/* The first character outside a tag that passes the test, or else the end. */
static const char *
find(const char *at, const char *end, bool (*test)(uint32_t))
{
	while (at < end)
	{
		const char *next = at;
		McTag tag;

		if (*at == '<' && mc_read_tag(at, end, &tag))
			next = tag.end;
		else if (test(mc_read_character(&next, end)))
			break;
		at = next;
	}
	return at;
}

static const char *
after_character(const McQuery *query, const char *at)
{
	if (at < query->end)
		mc_read_character(&at, query->end);
	return at;
}

/* Whether a stretch has an operator in capitals, which a phrase is unlikely to. */
static bool
has_operator(const char *at, const char *end)
{
	while (at < end)
	{
		McToken word = {.start = at, .end = find(at, end, is_space)};

		if (mc_is_in_capitals(&word) && mc_is_listed("or ou and et", at, word.end - at))
			return true;
		if ((at = word.end) < end)
			mc_read_character(&at, end);
	}
	return false;
}

typedef struct WordCount
{
	const char *last_end;
	int words;
} WordCount;

/* As people count them, "meta-analysis" is one word. */
static bool
count_word(void *context, const McWord *word)
{
	WordCount *count = context;

	if (word->is_alternative)
		return true;
	count->words += count->words == 0 || find(count->last_end, word->end, is_space) < word->end;
	count->last_end = word->end;
	return true;
}

static void
add_token(McQuery *query, McToken token)
{
	query->tokens[query->count++] = token;
	query->has_alternatives = query->has_alternatives || token.kind == MC_TOKEN_OR;
}

/* A minus sign goes with the empty phrase or group that it stood before. */
static void
drop_minus_before(McQuery *query, const char *at)
{
	while (query->count > 0 && query->tokens[query->count - 1].kind == MC_TOKEN_NOT &&
		   query->tokens[query->count - 1].end == at)
		at = query->tokens[--query->count].start;
}

/* Add a phrase, unless it has no word. */
static void
add_phrase(McQuery *query, McToken token)
{
	WordCount count = {0};

	mc_visit_words(token.start, token.end - token.start, query->decompose, count_word, &count);
	query->words += count.words;
	if (count.words > 0)
		add_token(query, token);
	else
		drop_minus_before(query, token.start);
}

/* An empty group leaves no token.  Without an OR, a stray parenthesis changes nothing. */
static void
close_group(McQuery *query, const char *start, const char *end)
{
	if (query->depth == 0)
	{
		if (!query->has_alternatives)
			return;
		mc_refuse(query, &stray_parenthesis, start, end);
		mc_edit(query, query->start, query->start, "(");
		return;
	}
	query->depth--;
	if (query->tokens[query->count - 1].kind == MC_TOKEN_OPEN)
		drop_minus_before(query, query->tokens[--query->count].start);
	else
		add_token(query, (McToken){.kind = MC_TOKEN_CLOSE, .start = start, .end = end});
}

static const char *
add_quotation(McQuery *query, const char *start, const char *closing)
{
	const char *end = after_character(query, closing);

	if (mc_byte_at(query, end, 0) == '*')
	{
		mc_refuse(query, &star_after_quotation, start, end + 1);
		mc_edit(query, closing, closing, "*");
		mc_edit(query, end, end + 1, "");
	}
	add_phrase(query, (McToken){.is_quoted = true, .start = start, .end = end});
	return end + (mc_byte_at(query, end, 0) == '*');
}

static const char *
read_quotation(McQuery *query, const char *start, const char *inside)
{
	const char *closing = find(inside, query->end, is_quote);

	if (closing == query->end && has_operator(inside, closing))
	{
		mc_refuse(query, &open_quotation, start, closing);
		mc_edit(query, start, inside, " ");
	}
	return add_quotation(query, start, closing);
}

/* What closes Embase's 'phrase', Scopus's {phrase} or a bracket, or else NULL. */
static const char *
find_closing(const McQuery *query, const char *at, uint32_t opening)
{
	const char *start = at;

	while (at < query->end && at - start < LONGEST_ENCLOSURE)
	{
		const char *here = at;
		uint32_t code = mc_read_character(&at, query->end);

		if (is_apostrophe(opening) ? is_apostrophe(code) && !mc_letter_at(query, at)
								   : code == (opening == '[' ? ']' : '}'))
			return here;
		if (code == opening && !is_apostrophe(code))
			break;
	}
	return NULL;
}

/* Read what an apostrophe, a brace or a bracket encloses, or return NULL if it is only a sign. */
static const char *
read_enclosure(McQuery *query, const char *start, const char *inside, uint32_t opening)
{
	const char *closing = find_closing(query, inside, opening);

	if (closing == NULL)
		return NULL;
	if (!has_operator(inside, closing))
		return opening == '[' ? NULL : add_quotation(query, start, closing);
	if (!is_apostrophe(opening))
	{
		mc_refuse(query, &brackets_as_group, start, closing + 1);
		mc_edit(query, start, inside, "(");
		mc_edit(query, closing, closing + 1, ")");
	}
	return NULL;
}

static const char *
bare_phrase_end(const McQuery *query, const char *at)
{
	at = find(at, query->end, ends_bare_phrase);
	while (at < query->end && *at == '[' && mc_field_tag_end(query, at) == NULL)
		at = find(at + 1, query->end, ends_bare_phrase);
	return at;
}

/*
 * A minus excludes only between a space and its operand: not in "(R)-ketamine" or "a - b".  After
 * "AND" or "&" it can be nothing else, however it is spaced.
 */
static bool
is_exclusion(const McQuery *query, const char *start, const char *next)
{
	uint32_t before = mc_character_before(query, start);
	uint32_t after;
	McTag tag;

	if (query->count > 0 && query->tokens[query->count - 1].kind == MC_TOKEN_AND &&
		!mc_is_small(*query->tokens[query->count - 1].start))
		return true;
	next = mc_skip(next, query->end, WORD_OPENERS);
	if (next == query->end || !(is_space(before) || before == '(' || before == '|'))
		return false;
	if (*next == '<' && mc_read_tag(next, query->end, &tag))
		return true;
	after = mc_read_character(&next, query->end);
	return mc_is_in_word(after) || is_quote(after) || is_apostrophe(after) || after == '(' ||
		   after == '{' || after == '[';
}

static void
add_exclusion(McQuery *query, McToken sign)
{
	if (*sign.start != '!' &&
		mc_is_digit(mc_byte_at(query, mc_skip(sign.end, query->end, ".$"), 0)))
	{
		const char *end = bare_phrase_end(query, sign.end);
		const char *opening = query->doubt == &minus_before_number ? sign.end : sign.start;

		mc_refuse(query, &minus_before_number, sign.start, end);
		mc_enclose(query, "\"", opening, end, "\"");
	}
	sign.kind = MC_TOKEN_NOT;
	add_token(query, sign);
}

static McTokenKind
kind_of_word(const McQuery *query, const McToken *token)
{
	size_t length = token->end - token->start;

	/* In "-or", it is the word that is left out. */
	if (query->count > 0 && query->tokens[query->count - 1].kind == MC_TOKEN_NOT &&
		query->tokens[query->count - 1].end == token->start)
		return MC_TOKEN_PHRASE;
	if (mc_is_listed("or ou and/or et/ou", token->start, length))
		return MC_TOKEN_OR;
	if (mc_is_listed("and et & &&", token->start, length))
		return MC_TOKEN_AND;
	if (mc_is_listed("not sauf andnot and-not and_not butnot", token->start, length) ||
		(mc_is_in_capitals(token) && mc_is_listed("non", token->start, length)))
		return MC_TOKEN_NOT;
	return MC_TOKEN_PHRASE;
}

static void
add_word(McQuery *query, McToken token)
{
	if ((token.kind = kind_of_word(query, &token)) != MC_TOKEN_PHRASE)
	{
		add_token(query, token);
		return;
	}
	if (!mc_refuse_foreign_word(query, &token))
		mc_read_wildcards(query, &token);
	add_phrase(query, token);
}

/* Read one token or one space, and return what follows it. */
static const char *
read_token(McQuery *query, const char *at)
{
	McToken token = {.start = at, .end = at};
	uint32_t first = mc_read_character(&token.end, query->end);
	const char *next;

	if (first == '(')
	{
		token.kind = MC_TOKEN_OPEN;
		add_token(query, token);
		query->depth++;
	}
	else if (first == ')')
		close_group(query, at, token.end);
	else if (first == '|' ||
			 (first == '&' && mc_byte_at(query, mc_skip(at, query->end, "&"), 0) == '!'))
	{
		token.kind = first == '|' ? MC_TOKEN_OR : MC_TOKEN_AND;
		token.end = mc_skip(at, query->end, first == '|' ? "|" : "&");
		add_token(query, token);
	}
	else if (is_quote(first))
		return read_quotation(query, at, token.end);
	else if ((is_minus(first) || first == '!') && is_exclusion(query, at, token.end))
		add_exclusion(query, token);
	else if (first == '[' && mc_refuse_field_tag(query, &at))
		return at;
	else if ((is_apostrophe(first) || first == '{' || first == '[') &&
			 (next = read_enclosure(query, at, token.end, first)) != NULL)
		return next;
	else if (!is_space(first))
	{
		token.end = bare_phrase_end(query, at);
		add_word(query, token);
	}
	return token.end;
}

/* A quotation or a group that is left open ends with the search. */
void
mc_read_tokens(McQuery *query)
{
	/* Each token takes a byte, but for the parentheses that are supplied at the end. */
	query->tokens =
		query->allocate((query->end - query->start + MC_MAX_QUERY_DEPTH) * sizeof(McToken));
	mc_refuse_history(query);
	for (const char *at = query->start; at < query->end;)
	{
		at = read_token(query, at);
		if (query->depth > MC_MAX_QUERY_DEPTH || query->words > MC_MAX_QUERY_WORDS)
		{
			query->result.fault = query->depth > MC_MAX_QUERY_DEPTH ? &too_deep : &too_many_words;
			return;
		}
	}
	while (query->depth > 0)
		close_group(query, query->end, query->end);
}
