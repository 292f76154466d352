/*
 * Even in strict mode json-c accepts NaN, single quotes and "1.", clamps long integers, cuts
 * a key at \u0000 and replaces half a surrogate pair.  This pass refuses such tokens, so that
 * what json-c then builds is what the text said, and will also fit in jsonb.
 */
#include "core/prediction/json.h"

#include <stdlib.h>
#include <string.h>

/* Every integer of 18 digits fits json-c's 64 bits, as do those of 19 that are not negative. */
#define MAX_INTEGER_LENGTH 19
#define MAX_NUMBER_LENGTH 400
#define MAX_EXPONENT_DIGITS 3

typedef struct Screen
{
	const char *start;
	const char *at;
	const char *end;
	const char *key; /* the latest, to say where a fault is */
	size_t key_length;
	McError *error;
} Screen;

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
		screen->at += 6;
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
		const char *at = screen->at;

		while (at < screen->end && *at != '"' && *at != '\\' && (unsigned char) *at >= ' ')
			at++;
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
skip_either(Screen *screen, char one, char other)
{
	if (screen->at == screen->end || (*screen->at != one && *screen->at != other))
		return false;
	screen->at++;
	return true;
}

static size_t
skip_digits(Screen *screen)
{
	const char *first = screen->at;
	const char *at = first;

	while (at < screen->end && *at >= '0' && *at <= '9')
		at++;
	screen->at = at;
	return at - first;
}

static bool
screen_number(Screen *screen)
{
	const char *first = screen->at;
	ptrdiff_t longest = MAX_INTEGER_LENGTH;
	size_t digits;

	skip_either(screen, '-', '-');
	digits = skip_digits(screen);
	if (digits == 0 || (digits > 1 && *(screen->at - digits) == '0'))
		return refuse(screen, "a malformed number");
	if (skip_either(screen, '.', '.'))
	{
		longest = MAX_NUMBER_LENGTH;
		if (skip_digits(screen) == 0)
			return refuse(screen, "a malformed number");
	}
	if (skip_either(screen, 'e', 'E'))
	{
		longest = MAX_NUMBER_LENGTH;
		skip_either(screen, '+', '-');
		digits = skip_digits(screen);
		if (digits == 0 || digits > MAX_EXPONENT_DIGITS)
			return refuse(screen, "an exponent needs 1 to 3 digits");
	}
	if (screen->at - first > longest)
		return refuse(screen, "a number past the limit of 19 digits, or 400 with a fraction");
	return true;
}

static bool
screen_word(Screen *screen)
{
	static const char *const words[] = {"true", "false", "null"};

	for (int i = 0; i < MC_LENGTHOF(words); i++)
	{
		size_t length = strlen(words[i]);

		if ((size_t) (screen->end - screen->at) >= length &&
			memcmp(screen->at, words[i], length) == 0)
		{
			screen->at += length;
			return true;
		}
	}
	return refuse(screen, "unexpected character");
}

/* Check each token.  How they nest is left to json-c. */
bool
mc_json_screen(const char *text, size_t length, McError *error)
{
	Screen screen = {.start = text, .at = text, .end = text + length, .error = error};
	int values = 0;
	bool good = true;

	while (good && screen.at < screen.end)
	{
		switch (*screen.at)
		{
			case '{':
			case '[':
			case ',':
				if (++values > MC_MAX_JSON_VALUES)
					return MC_FAIL(error, MC_TOO_LARGE, "the JSON is over the limit of %d values",
								   MC_MAX_JSON_VALUES);
				screen.at++;
				break;
			case '}':
			case ']':
			case ':':
			case ' ':
			case '\t':
			case '\r':
			case '\n':
				screen.at++;
				break;
			case '"':
				good = screen_string(&screen);
				break;
			default:
				if (*screen.at == '-' || (*screen.at >= '0' && *screen.at <= '9'))
					good = screen_number(&screen);
				else
					good = screen_word(&screen);
		}
	}
	return good;
}
