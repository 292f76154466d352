#include "core/search/query.h"

#include <string.h>

#include "core/search/characters.h"
#include "core/search/html.h"

typedef enum TokenKind
{
	TOKEN_PHRASE, /* words in quotes, or with no space between them */
	TOKEN_OR,
	TOKEN_AND,
	TOKEN_NOT,
	TOKEN_OPEN,
	TOKEN_CLOSE
} TokenKind;

typedef struct Token
{
	TokenKind kind;
	bool is_negated;
	const char *start;
	const char *end;
} Token;

typedef struct Query
{
	McDecomposer decompose;
	McQueryWriter write;
	void *output;
	int words;
	int depth; /* of open parentheses */
	int count;
	Token tokens[MC_MAX_QUERY_WORDS + 1];
} Query;

/* Word processors and French keyboards make other quotation marks than the plain one. */
static bool
is_quote(uint32_t code)
{
	return code == '"' || code == u'“' || code == u'”' || code == u'„' || code == u'«' ||
		   code == u'»';
}

/* They also turn a hyphen after a space into a dash. */
static bool
is_minus(uint32_t code)
{
	return code == '-' || code == u'–' || code == u'−';
}

static bool
ends_bare_phrase(uint32_t code)
{
	return is_quote(code) || code == '(' || code == ')' ||
		   mc_character_kind(code) == MC_CHARACTER_SPACE;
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

static bool
is_spelt(const Token *token, const char *word)
{
	size_t length = token->end - token->start;

	return length == strlen(word) && memcmp(token->start, word, length) == 0;
}

/* "and" and "not" are common in titles, so they are operators only in capitals. */
static TokenKind
kind_of_bare_phrase(const Token *token)
{
	if (token->is_negated)
		return TOKEN_PHRASE;
	if (token->end - token->start == 2 && mc_fold_ascii(token->start[0]) == 'o' &&
		mc_fold_ascii(token->start[1]) == 'r')
		return TOKEN_OR;
	if (is_spelt(token, "AND"))
		return TOKEN_AND;
	return is_spelt(token, "NOT") ? TOKEN_NOT : TOKEN_PHRASE;
}

static McWordReader
words_of(const Query *query, const Token *token)
{
	return (McWordReader){.at = token->start, .end = token->end, .decompose = query->decompose};
}

/* Add a phrase, unless it has no word. */
static void
add_phrase(Query *query, Token token)
{
	McWordReader reader = words_of(query, &token);
	int before = query->words;
	McWord word;

	while (query->words <= MC_MAX_QUERY_WORDS && mc_next_word(&reader, &word))
		query->words++;
	if (query->words > before)
		query->tokens[query->count++] = token;
}

/* Close the innermost group, if there is one.  An empty group leaves no token. */
static void
close_group(Query *query)
{
	if (query->depth == 0)
		return;
	query->depth--;
	if (query->tokens[query->count - 1].kind == TOKEN_OPEN)
		query->count--;
	else
		query->tokens[query->count++] = (Token){.kind = TOKEN_CLOSE};
}

/* Read one token or one space, and return what follows it. */
static const char *
read_token(Query *query, const char *at, const char *end)
{
	Token token = {.kind = TOKEN_PHRASE, .start = at};
	uint32_t first = mc_read_character(&at, end);

	if (is_minus(first) && at < end)
	{
		token.is_negated = true;
		token.start = at;
		first = mc_read_character(&at, end);
	}
	if (first == '(')
	{
		/* The closing parenthesis is counted now, so that there will be room for it. */
		query->words += 2;
		query->depth++;
		query->tokens[query->count++] = (Token){.kind = TOKEN_OPEN, .is_negated = token.is_negated};
	}
	else if (first == ')')
		close_group(query);
	else if (is_quote(first))
	{
		token.start = at;
		at = token.end = find(at, end, is_quote);
		if (at < end)
			mc_read_character(&at, end);
		add_phrase(query, token);
	}
	else if (!ends_bare_phrase(first))
	{
		at = token.end = find(token.start, end, ends_bare_phrase);
		token.kind = kind_of_bare_phrase(&token);
		add_phrase(query, token);
	}
	return at;
}

static void
put(const Query *query, const char *text)
{
	query->write(query->output, text, strlen(text));
}

/* A word holds only letters and digits, so nothing in it needs escaping. */
static void
write_phrase(const Query *query, const Token *token)
{
	McWordReader reader = words_of(query, token);
	McWord word;

	put(query, "(");
	for (bool is_first = true; mc_next_word(&reader, &word); is_first = false)
	{
		if (!is_first)
			put(query, word.after_semicolon ? "<2>" : "<->");
		put(query, "'");
		query->write(query->output, word.text, word.length);
		put(query, word.is_starred ? "':*" : "'");
	}
	put(query, ")");
}

/* An operator that lacks an operand is taken as the word that it is. */
static void
write_tokens(const Query *query)
{
	bool after_operand = false;
	bool after_not = false;

	for (int i = 0; i < query->count; i++)
	{
		const Token *token = &query->tokens[i];
		bool before_operand = i + 1 < query->count && token[1].kind != TOKEN_CLOSE;

		if (token->kind == TOKEN_CLOSE)
		{
			put(query, ")");
			continue;
		}
		if (after_operand)
		{
			put(query, token->kind == TOKEN_OR && before_operand ? "|" : "&");
			after_operand = false;
			if ((token->kind == TOKEN_OR || token->kind == TOKEN_AND) && before_operand)
				continue;
		}
		if (token->kind == TOKEN_NOT && before_operand)
		{
			after_not = !after_not;
			continue;
		}

		if (token->is_negated != after_not)
			put(query, "!");
		after_not = false;
		after_operand = token->kind != TOKEN_OPEN;
		if (after_operand)
			write_phrase(query, token);
		else
			put(query, "(");
	}
}

bool
mc_translate_query(const char *text, size_t length, McDecomposer decompose, McQueryWriter write,
				   void *output)
{
	Query query = {.decompose = decompose, .write = write, .output = output};
	const char *end = text + length;

	while (text < end && query.words <= MC_MAX_QUERY_WORDS)
		text = read_token(&query, text, end);
	if (query.words > MC_MAX_QUERY_WORDS)
		return false;
	while (query.depth > 0)
		close_group(&query);
	write_tokens(&query);
	return true;
}
