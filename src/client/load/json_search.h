/* Searches of JSON text for the few bytes that its framer acts on. */
#ifndef LOADER_JSON_SEARCH_H
#define LOADER_JSON_SEARCH_H

#include "core/json/text.h"

static inline const char *
before_spaces(const char *start, const char *end)
{
	while (end > start && (end[-1] == ' ' || end[-1] == '\t' || end[-1] == '\r' || end[-1] == '\n'))
		end--;
	return end;
}

static inline const char *
find(const char *at, const char *end, const bool *wanted)
{
	while (at < end && !wanted[(unsigned char) *at])
		at++;
	return at;
}

/*
 * The next bracket, brace, backslash, bar or line break, or the end.  A record has far fewer of
 * those than strings, so this does not stop at a quote, but flips *in_string.
 */
static inline const char *
find_past_quotes(const char *at, const char *end, bool *in_string)
{
	typedef uint8_t Bytes __attribute__((vector_size(16)));
	typedef uint64_t Words __attribute__((vector_size(16)));
	Words quotes = {0};
	bool is_odd;

	/* With the bit of the small letters set, the first six are "{", "|" and "}". */
	for (Bytes bytes; end - at >= (ptrdiff_t) sizeof(bytes); at += sizeof(bytes))
	{
		Words stops;

		memcpy(&bytes, at, sizeof(bytes));
		stops = (Words) (((bytes | 0x20) - '{' < 3) | (bytes == '\n'));
		if ((stops[0] | stops[1]) != 0)
			break;
		quotes ^= (Words) ((bytes == '"') & 1);
	}
	is_odd = __builtin_parityll(quotes[0] ^ quotes[1]);
	for (; at < end && (uint8_t) ((*at | 0x20) - '{') >= 3 && *at != '\n'; at++)
		is_odd ^= *at == '"';
	*in_string ^= is_odd;
	return at;
}

#endif
