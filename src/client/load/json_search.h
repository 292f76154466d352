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

/* Pass over eight bytes at a time while all lie from '#' to 'Z', as in a list of scores. */
static inline const char *
skip_numbers(const char *at, const char *end)
{
	const uint64_t ones = UINT64_C(0x0101010101010101);

	for (uint64_t word; end - at >= (ptrdiff_t) sizeof(word); at += sizeof(word))
	{
		memcpy(&word, at, sizeof(word));
		if ((((word - ones * '#') | (word + ones * (0x7F - 'Z')) | word) & ones * 0x80) != 0)
			break;
	}
	return at;
}

/* The next bracket or line break, or a string that has an escape or does not end in this chunk. */
static inline const char *
find_in_value(const char *at, const char *end)
{
	static const bool wanted[256] = {
		['"'] = 1, ['\n'] = 1, ['{'] = 1, ['}'] = 1, ['['] = 1, [']'] = 1};

	at = skip_numbers(at, end);
	for (;;)
	{
		const char *closing;

		at = find(at, end, wanted);
		if (at == end || *at != '"')
			return at;
		closing = mc_json_skip_plain(at + 1, end);
		if (closing == end || *closing != '"')
			return at;
		at = closing + 1;
	}
}

#endif
