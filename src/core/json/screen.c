/*
 * A pass over JSON text before json-c reads it, so that what json-c builds is what the text said,
 * and also fits in jsonb.
 *
 * Even in strict mode json-c accepts NaN, single quotes and "1.", cuts a key at \u0000 and replaces
 * half a surrogate pair.  Such tokens are refused.  It also clamps long integers, and version 0.16
 * mangles some whole surrogate pairs.  Those are rewritten in a form that it reads rightly.
 */
#include "core/json/screen.h"

#include <stdlib.h>
#include <string.h>

/* Every integer of so many characters fits json-c's 64 bits. */
#define MAX_INTEGER_LENGTH 18
#define MAX_LENGTH_WITH_EXPONENT 400
#define MAX_EXPONENT_DIGITS 3

typedef struct Screen
{
	const char *start;
	const char *at;
	const char *end;
	const char *key; /* the latest, to say where a fault is */
	size_t key_length;
	int values;
	McBuffer *rewritten;
	const char *copied; /* the text before this is in the rewritten one */
	McError *error;
} Screen;

/* Replace the text from the given byte up to the current one. */
static void
rewrite(Screen *screen, const char *from, const char *replacement, size_t length)
{
	mc_buffer_append(screen->rewritten, screen->copied, from - screen->copied);
	mc_buffer_append(screen->rewritten, replacement, length);
	screen->copied = screen->at;
}

static bool
refuse(const Screen *screen, const char *cause)
{
	size_t position = screen->at - screen->start + 1;

	if (screen->key == NULL)
		return MC_FAIL(screen->error, MC_INVALID, "bad JSON at byte %zu: %s", position, cause);
	return MC_FAIL(screen->error, MC_INVALID, "bad JSON at byte %zu, after key \"%s\": %s",
				   position, mc_excerpt(screen->key, screen->key_length).text, cause);
}

/* The code unit of a \u escape here, or -1. */
static long
code_unit(const char *at, const char *end)
{
	char digits[5] = {0};

	if (end - at < 6 || at[0] != '\\' || at[1] != 'u')
		return -1;
	memcpy(digits, at + 2, 4);
	return strspn(digits, "0123456789abcdefABCDEF") == 4 ? strtol(digits, NULL, 16) : -1;
}

static void
rewrite_pair(Screen *screen, long high, long low)
{
	long code = 0x10000 + ((high - 0xD800) << 10) + (low - 0xDC00);
	char utf8[] = {(char) (0xF0 | code >> 18), (char) (0x80 | (code >> 12 & 0x3F)),
				   (char) (0x80 | (code >> 6 & 0x3F)), (char) (0x80 | (code & 0x3F))};

	screen->at += 12;
	rewrite(screen, screen->at - 12, utf8, sizeof(utf8));
}

static bool
screen_escape(Screen *screen)
{
	long unit = code_unit(screen->at, screen->end);

	if (unit == 0)
		return refuse(screen, "text cannot hold \\u0000");
	if (unit >= 0xD800 && unit <= 0xDFFF)
	{
		long low = code_unit(screen->at + 6, screen->end);

		if (unit >= 0xDC00 || low < 0xDC00 || low > 0xDFFF)
			return refuse(screen, "half of a Unicode surrogate pair");
		rewrite_pair(screen, unit, low);
		return true;
	}
	screen->at += screen->end - screen->at > 1 ? 2 : 1;
	return true;
}

static bool
screen_string(Screen *screen)
{
	const char *first = ++screen->at;

	for (;;)
	{
		const char *at = mc_json_skip_plain(screen->at, screen->end);

		screen->at = at;
		if (at == screen->end)
			return refuse(screen, "the text ends inside a string");
		if (*at == '"')
			break;
		if (*at != '\\')
			return refuse(screen, "a line break or control character inside a string");
		if (!screen_escape(screen))
			return false;
	}
	if (++screen->at < screen->end && *screen->at == ':')
	{
		screen->key = first;
		screen->key_length = screen->at - 1 - first;
	}
	return true;
}

static bool
is_next(const Screen *screen, const char *word)
{
	size_t length = strlen(word);

	return (size_t) (screen->end - screen->at) >= length && memcmp(screen->at, word, length) == 0;
}

/* Refuse what starts no token, and name what other programs write in place of one. */
static bool
refuse_stranger(const Screen *screen, const char *otherwise)
{
	if (is_next(screen, "NaN") || is_next(screen, "Infinity"))
	{
		refuse(screen, *screen->at == 'N' ? "JSON has no NaN" : "JSON has no Infinity");
		return MC_HINT(screen->error,
					   "Write null instead, as pandas' to_json() does and json.dumps() does not.");
	}
	if (!is_next(screen, "'"))
		return refuse(screen, otherwise);
	refuse(screen, "a single quote, as Python and DuckDB print nested values");
	return MC_HINT(screen->error, MC_HINT_JSON_LINES);
}

static bool
skip_either(const char **at, const char *end, char one, char other)
{
	bool is_there = *at < end && (**at == one || **at == other);

	*at += is_there;
	return is_there;
}

static inline size_t
skip_digits(const char **at, const char *end)
{
	const char *first = *at;

	*at = mc_json_skip_digits(first, end);
	return *at - first;
}

/* Move past a number, and return NULL; or stop at what is wrong with it, and return that. */
const char *
mc_json_skip_number(const char **at, const char *end)
{
	const char *first = *at;
	ptrdiff_t longest = MC_MAX_NUMBER_LENGTH;
	size_t digits;

	skip_either(at, end, '-', '-');
	digits = skip_digits(at, end);
	if (digits == 0 || (digits > 1 && *(*at - digits) == '0') ||
		(skip_either(at, end, '.', '.') && skip_digits(at, end) == 0))
		return "a malformed number";
	if (skip_either(at, end, 'e', 'E'))
	{
		longest = MAX_LENGTH_WITH_EXPONENT;
		skip_either(at, end, '+', '-');
		digits = skip_digits(at, end);
		if (digits == 0 || digits > MAX_EXPONENT_DIGITS)
			return "an exponent needs 1 to 3 digits";
	}
	if (*at - first > longest)
		return "a number past the limit of 1500 characters, or 400 with an exponent";
	return NULL;
}

static bool
screen_number(Screen *screen)
{
	const char *first = screen->at;
	const char *digit = first + 1;
	const char *fault = mc_json_skip_number(&screen->at, screen->end);

	/* json-c would take a sign or a point that follows as part of the number. */
	if (fault != NULL || (screen->at < screen->end && strchr("+-.eE", *screen->at) != NULL))
		return refuse_stranger(screen, fault != NULL ? fault : "a malformed number");

	/* With an exponent a long integer is a double to json-c, which then keeps its digits. */
	if (skip_digits(&digit, screen->end) >= MAX_INTEGER_LENGTH && digit == screen->at)
		rewrite(screen, screen->at, "e0", 2);
	return true;
}

static bool
screen_token(Screen *screen)
{
	char first = *screen->at;

	if (first == '"')
		return screen_string(screen);
	if (first == '-' || (first >= '0' && first <= '9'))
		return screen_number(screen);
	screen->values += first == '{' || first == '[' || first == ',';
	if (first != '\0' && strchr("{}[],: \t\r\n", first) != NULL)
		screen->at++;
	else if (is_next(screen, "true") || is_next(screen, "false") || is_next(screen, "null"))
		screen->at += first == 'f' ? strlen("false") : strlen("true");
	else
		return refuse_stranger(screen, "unexpected character");
	return true;
}

/*
 * Check each token.  How they nest is left to json-c, which must read the rewritten text if that is
 * not empty.
 */
bool
mc_json_screen(const char *text, size_t length, McBuffer *rewritten, McError *error)
{
	Screen screen = {.start = text,
					 .at = text,
					 .end = text + length,
					 .rewritten = rewritten,
					 .copied = text,
					 .error = error};

	while (screen.at < screen.end)
	{
		if (!screen_token(&screen))
			return false;
		if (screen.values > MC_MAX_JSON_VALUES)
			return MC_FAIL(error, MC_TOO_LARGE, "the JSON is over the limit of %d values",
						   MC_MAX_JSON_VALUES);
	}
	if (screen.copied > text)
		rewrite(&screen, screen.end, "", 0);
	return !rewritten->broken || MC_FAIL_MEMORY(error);
}
