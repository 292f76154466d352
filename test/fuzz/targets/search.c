/*
 * Search: any text gives words that fit an index.  Any query gives a tsquery that the server can
 * read, or a refusal whose suggestions do.  test/oracle/test_search.py hands such queries to the
 * server itself.
 */
#include <stdlib.h>

#include "core/search/html.h"
#include "core/search/query.h"
#include "../properties.h"

/* Stands in for the server's NFKD, and like it can yield spaces, signs and the most parts. */
static int
decompose(uint32_t code, uint32_t *parts)
{
	static const uint32_t others[] = {0x301, 'A', '\'', ' ', '(', 0x7814, '\\', '*', 0xDF};
	int count = code % 4 == 0 ? 1 + (int) (code / 4 % MC_MAX_DECOMPOSITION) : 1;

	parts[0] = code;
	for (int i = 1; i < count; i++)
		parts[i] = others[(code + i) % MC_LENGTHOF(others)];
	return count;
}

static void
check_word(const char *text, size_t length)
{
	assert(length > 0 && length <= MC_MAX_WORD && is_utf8(text, length));
	for (size_t i = 0; i < length; i++)
		assert((unsigned char) text[i] >= 0x80 || (text[i] >= 'a' && text[i] <= 'z') ||
			   (text[i] >= '0' && text[i] <= '9'));
}

static bool
skip(const char **at, const char *token)
{
	bool is_there = strncmp(*at, token, strlen(token)) == 0;

	*at += is_there ? strlen(token) : 0;
	return is_there;
}

/* Operands and operators alternate, and parentheses balance. */
static void
check_tsquery(const char *at)
{
	int depth = 0;

	do
	{
		const char *quote;

		while (skip(&at, "(") || skip(&at, "!("))
			depth++;
		assert(*at == '\'');
		quote = strchr(at + 1, '\'');
		assert(quote != NULL);
		check_word(at + 1, quote - at - 1);
		at = quote + 1;
		skip(&at, ":*");
		while (skip(&at, ")"))
			depth--;
		assert(depth >= 0);
	} while (skip(&at, "&") || skip(&at, "|") || skip(&at, "<->") || skip(&at, "<2>"));
	assert(*at == '\0' && depth == 0);
}

/* What has been allocated for one input. */
static void **blocks;
static size_t block_count;

static void *
allocate(size_t size)
{
	if ((block_count & (block_count - 1)) == 0)
		blocks = realloc(blocks, (2 * block_count + 1) * sizeof(void *));
	return blocks[block_count++] = malloc(size);
}

static bool
visit(void *context, const McWord *word)
{
	int *last_place = context;

	check_word(word->text, word->length);
	assert(word->is_alternative ? word->place <= *last_place : word->place > *last_place);
	*last_place = word->is_alternative ? *last_place : word->place;
	return true;
}

static void
check_translation(McTranslation translation)
{
	assert((translation.fault == NULL) == (translation.tsquery != NULL));
	if (translation.fault == NULL && translation.tsquery[0] != '\0')
		check_tsquery(translation.tsquery);
	if (translation.fault != NULL && !translation.fault->is_limit)
		assert(is_utf8(translation.culprit, translation.culprit_length));
	for (int i = 0; i < MC_LENGTHOF(translation.suggestions); i++)
		if (translation.suggestions[i] != NULL)
		{
			size_t length = strlen(translation.suggestions[i]);
			const char *tsquery;

			assert(is_utf8(translation.suggestions[i], length));
			tsquery =
				mc_translate_query(translation.suggestions[i], length, decompose, allocate).tsquery;
			assert(tsquery != NULL);
			check_tsquery(tsquery);
		}
}

int
LLVMFuzzerTestOneInput(const char *data, size_t size)
{
	int last_place = 0;
	char *decoded;
	size_t length;

	if (size == 0 || !is_utf8(data, size) || memchr(data, '\0', size) != NULL)
		return 0;
	decoded = malloc(size);
	length = mc_decode_entities(data, size, decoded);
	assert(length <= size && is_utf8(decoded, length));

	mc_visit_words(decoded, length, decompose, visit, &last_place);
	check_translation(mc_translate_query(decoded, length, decompose, allocate));
	while (block_count > 0)
		free(blocks[--block_count]);
	free(decoded);
	return 0;
}
