/*
 * Search: any text gives words that fit an index, and any query within the limit gives a tsquery
 * that the server can read.  test/oracle/test_search.py hands such queries to the server itself.
 */
#include <stdlib.h>

#include "core/search/html.h"
#include "core/search/query.h"
#include "core/util/buffer.h"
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

static void
append(void *buffer, const char *text, size_t length)
{
	mc_buffer_append(buffer, text, length);
}

int
LLVMFuzzerTestOneInput(const char *data, size_t size)
{
	McBuffer query = {0};
	McWordReader reader;
	McWord word;
	char *decoded;
	size_t length;

	if (size == 0 || !is_utf8(data, size))
		return 0;
	decoded = malloc(size);
	length = mc_decode_entities(data, size, decoded);
	assert(length <= size && is_utf8(decoded, length));

	reader = (McWordReader){.at = decoded, .end = decoded + length, .decompose = decompose};
	while (mc_next_word(&reader, &word))
		check_word(word.text, word.length);

	/* Only a long query is refused: no byte makes five words. */
	if (!mc_translate_query(decoded, length, decompose, append, &query))
		assert(length > MC_MAX_QUERY_WORDS / 5);
	else if (query.length > 0)
	{
		mc_buffer_append(&query, "", 1);
		check_tsquery(query.data);
	}
	mc_buffer_free(&query);
	free(decoded);
	return 0;
}
