#include "core/search/query.h"

#include <stdlib.h>

#include "core/search/characters.h"
#include "core/search/operators.h"
#include "core/search/tokens.h"

/* Mending one fault can uncover another, as "a[ti] AND b OR c" shows. */
#define MOST_MENDINGS 8

static const McQueryFault too_long = {
	.message = "search has more than " MC_SPELT(MC_MAX_QUERY_CHARACTERS) " characters",
	.advice = "Divide it among several calls of matches().",
	.is_limit = true};
static const McQueryFault too_many_operands = {
	.message = "search stands for more than " MC_SPELT(MC_MAX_QUERY_OPERANDS) " words",
	.detail = "A word with a ? stands for 37, and each part of a hyphenated word for one.",
	.advice = "Divide it among several calls of matches().",
	.is_limit = true};

/* A growing string. */
typedef struct Text
{
	McAllocator allocate;
	char *data;
	size_t length;
	size_t room;
} Text;

typedef struct Writer
{
	const McQuery *query;
	Text output;
	int operands;

	/* The phrase that is being written. */
	const char *end;
	bool is_quoted;
	int last_place;
} Writer;

static void
append(Text *text, const char *bytes, size_t length)
{
	if (text->length + length >= text->room)
	{
		char *old = text->data;

		text->room = 2 * (text->length + length) + MC_MAX_WORD;
		text->data = text->allocate(text->room);
		if (old != NULL)
			memcpy(text->data, old, text->length);
	}
	memcpy(text->data + text->length, bytes, length);
	text->length += length;
	text->data[text->length] = '\0';
}

static void
put(Text *text, const char *string)
{
	append(text, string, strlen(string));
}

/* Whether a "*", or outside quotes a "$", ends a word here. */
static bool
is_prefix(const Writer *writer, const McWord *word)
{
	const char *at = word->end;
	char sign;

	if (at == writer->end)
		return false;
	sign = *at++;
	if (sign != '*' &&
		(sign != '$' || writer->is_quoted || mc_is_digit(word->text[word->length - 1])))
		return false;
	return at == writer->end || !mc_is_in_word(mc_read_character(&at, writer->end));
}

/* A word holds only letters and digits, so nothing in it needs escaping. */
static bool
write_word(void *context, const McWord *word)
{
	Writer *writer = context;

	if (word->is_alternative)
		return true;
	if (writer->last_place > 0)
		put(&writer->output, word->place - writer->last_place > 1 ? "<2>" : "<->");
	writer->last_place = word->place;
	put(&writer->output, "'");
	append(&writer->output, word->text, word->length);
	put(&writer->output, is_prefix(writer, word) ? "':*" : "'");
	return ++writer->operands <= MC_MAX_QUERY_OPERANDS;
}

static void
write_words(Writer *writer, const char *text, size_t length)
{
	writer->end = text + length;
	writer->last_place = 0;
	mc_visit_words(text, length, writer->query->decompose, write_word, writer);
}

/* A word with a wildcard is written as all that it could be.  Accents are gone from the texts. */
static void
write_phrase(Writer *writer, const McToken *token)
{
	size_t length = token->end - token->start;

	writer->is_quoted = token->is_quoted;
	put(&writer->output, "(");
	if (token->wildcard == NULL)
		write_words(writer, token->start, length);
	else
	{
		char *spelling = memcpy(writer->query->allocate(length), token->start, length);
		size_t at = token->wildcard - token->start;

		for (const char *letter = "abcdefghijklmnopqrstuvwxyz0123456789"; *letter != '\0'; letter++)
		{
			spelling[at] = *letter;
			write_words(writer, spelling, length);
			put(&writer->output, "|");
		}
		memmove(spelling + at, spelling + at + 1, length - at - 1);
		write_words(writer, spelling, length - 1);
	}
	put(&writer->output, ")");
}

static void
write_tsquery(McQuery *query)
{
	Writer writer = {.query = query, .output = {.allocate = query->allocate}};
	bool is_negated = false;

	put(&writer.output, "");
	for (int i = 0; i < query->count && writer.operands <= MC_MAX_QUERY_OPERANDS; i++)
	{
		const McToken *token = &query->tokens[i];

		if (i > 0 && mc_ends_operand(token - 1) && token->kind != MC_TOKEN_CLOSE)
			put(&writer.output, token->kind == MC_TOKEN_OR ? "|" : "&");
		if (token->kind == MC_TOKEN_NOT)
			is_negated = !is_negated;
		else if (token->kind == MC_TOKEN_CLOSE)
			put(&writer.output, ")");
		else if (token->kind == MC_TOKEN_PHRASE || token->kind == MC_TOKEN_OPEN)
		{
			put(&writer.output, is_negated ? "!" : "");
			is_negated = false;
			if (token->kind == MC_TOKEN_OPEN)
				put(&writer.output, "(");
			else
				write_phrase(&writer, token);
		}
	}
	if (writer.operands > MC_MAX_QUERY_OPERANDS)
		query->result.fault = &too_many_operands;
	else
		query->result.tsquery = writer.output.data;
}

static void
translate(McQuery *query)
{
	size_t characters = 0;

	for (const char *at = query->start; at < query->end; at++)
		if ((*at & 0xC0) != 0x80 && ++characters > MC_MAX_QUERY_CHARACTERS)
		{
			query->result.fault = &too_long;
			return;
		}
	mc_read_tokens(query);
	if (query->result.fault == NULL)
		mc_check_operators(query);
	if (query->result.fault == NULL)
		write_tsquery(query);
}

/* Edits at one place keep the order in which they were made, with insertions first. */
static int
compare_edits(const void *first, const void *second)
{
	const McEdit *a = first;
	const McEdit *b = second;

	if (a->start != b->start)
		return a->start < b->start ? -1 : 1;
	if (a->end != b->end)
		return a->end < b->end ? -1 : 1;
	return a->number - b->number;
}

/* Append a stretch of the search, without a space that an edit has left doubled or leading. */
static void
append_kept(Text *text, const char *start, const char *end)
{
	if (text->length == 0 || text->data[text->length - 1] == ' ')
		start = mc_skip(start, end, " ");
	append(text, start, end - start);
}

/* An edit that overlaps an earlier one is left for the next mending. */
static Text
apply_edits(const McQuery *query)
{
	Text text = {.allocate = query->allocate};
	const char *at = query->start;

	qsort(query->edits, query->edit_count, sizeof(McEdit), compare_edits);
	for (const McEdit *edit = query->edits; edit < query->edits + query->edit_count; edit++)
		if (edit->start >= at)
		{
			append_kept(&text, at, edit->start);
			append_kept(&text, edit->replacement, strchr(edit->replacement, '\0'));
			at = edit->end;
		}
	append_kept(&text, at, query->end);
	while (text.length > 0 && text.data[text.length - 1] == ' ')
		text.data[--text.length] = '\0';
	return text;
}

/* Mend a search until it is accepted.  NULL if that cannot be done, or leaves no word. */
static const char *
suggest(McQuery fresh)
{
	for (int mendings = 0; mendings <= MOST_MENDINGS; mendings++)
	{
		McQuery query = fresh;
		Text mended;

		translate(&query);
		if (query.result.fault == NULL)
			return query.count > 0 ? query.start : NULL;
		if (query.edit_count == 0 || query.result.fault->advice != NULL ||
			query.result.fault->is_limit)
			break;
		mended = apply_edits(&query);
		fresh.start = mended.data;
		fresh.end = mended.data + mended.length;
	}
	return NULL;
}

/* The plain form of a sign that a search has when it is copied from a typeset paper. */
static uint32_t
plain_sign(uint32_t code)
{
	if (code == u'∗' || code == u'⁎' || code == u'＊')
		return '*';
	if (code == u'（' || code == u'）')
		return code == u'（' ? '(' : ')';
	return code != '\n' && mc_character_kind(code) == MC_CHARACTER_SPACE ? ' ' : code;
}

/* A copy of a search in which the other steps need know only one spelling of those signs. */
static Text
with_plain_signs(const char *at, const char *end, McAllocator allocate)
{
	Text text = {.allocate = allocate};
	char bytes[MC_MAX_UTF8];

	put(&text, "");

	/* One character past the limit is enough to have the search refused. */
	for (int count = 0; at < end && count <= MC_MAX_QUERY_CHARACTERS; count++)
		append(&text, bytes, mc_write_character(plain_sign(mc_read_character(&at, end)), bytes));
	return text;
}

McTranslation
mc_translate_query(const char *text, size_t length, McDecomposer decompose, McAllocator allocate)
{
	Text plain = with_plain_signs(text, text + length, allocate);
	McQuery fresh = {.start = plain.data,
					 .end = plain.data + plain.length,
					 .decompose = decompose,
					 .allocate = allocate};
	McQuery query = fresh;
	const McQueryFault *fault;

	translate(&query);
	if ((fault = query.result.fault) == NULL)
		return query.result;
	query.result.suggestions[0] = suggest(fresh);
	fresh.doubt = fault;
	if (fault->purposes[1] != NULL)
		query.result.suggestions[1] = suggest(fresh);
	return query.result;
}
