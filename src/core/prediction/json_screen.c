/*
 * A pass over JSON text before json-c reads it, so that what json-c builds is what the text said,
 * and also fits in jsonb.
 *
 * Even in strict mode json-c accepts NaN, single quotes and "1.", cuts a key at \u0000 and replaces
 * half a surrogate pair.  Such tokens are refused.  It also clamps long integers, and version 0.16
 * mangles some whole surrogate pairs.  Those are rewritten in a form that it reads rightly.
 *
 * The pass can also spare json-c what it has already walked itself: see McShortcuts.
 */
#include "core/prediction/json.h"

#include <stdlib.h>
#include <string.h>

/* Every integer of so many characters fits json-c's 64 bits. */
#define MAX_INTEGER_LENGTH 18
#define MAX_LENGTH_WITH_EXPONENT 400
#define MAX_EXPONENT_DIGITS 3

/* A shorter string costs json-c less than its mark would cost us. */
#define LONG_STRING 20

typedef struct Screen
{
	const char *start;
	const char *at;
	const char *end;
	const char *key; /* the latest, to say where a fault is */
	size_t key_length;
	int depth;
	int values;
	McShortcuts shortcuts; /* its blob is NULL once that has been filled */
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

/* Just after a key "prediction" of the record itself. */
static void
pack_blob(Screen *screen)
{
	static const char mark[] = "\"" MC_PACKED_MARK "\"";
	const char *colon = mc_json_skip_spaces(screen->at, screen->end);
	const char *after;

	if (colon == screen->end || *colon != ':')
		return;
	after = mc_pack_plain_blob(colon + 1, screen->end, screen->shortcuts.blob);
	if (after == NULL)
		return;
	screen->at = after;
	screen->values += screen->shortcuts.blob->values;
	screen->shortcuts.blob = NULL;
	rewrite(screen, colon + 1, mark, sizeof(mark) - 1);
}

/* Just after a string without escapes, which stays as it is if it is a key. */
static void
mark_string(Screen *screen, const char *first)
{
	const char *next = mc_json_skip_spaces(screen->at, screen->end);
	char mark[16];
	char *at = mark + sizeof(mark);

	if (next < screen->end && *next == ':')
		return;
	*--at = '"';
	for (size_t offset = first - screen->start; offset > 0; offset /= 10)
		*--at = (char) ('0' + offset % 10);
	*--at = MC_PLAIN_STRING_MARK[0];
	rewrite(screen, first, at, mark + sizeof(mark) - at);
}

static bool
screen_string(Screen *screen)
{
	static const char blob_key[] = "prediction\"";
	const char *first = ++screen->at;
	bool is_plain = true;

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
		is_plain = false;
		if (!screen_escape(screen))
			return false;
	}
	if (++screen->at < screen->end && *screen->at == ':')
	{
		screen->key = first;
		screen->key_length = screen->at - 1 - first;
	}
	if (screen->shortcuts.long_strings && is_plain && screen->at - first > LONG_STRING)
		mark_string(screen, first);
	else if (screen->at - first == sizeof(blob_key) - 1 && screen->depth == 1 &&
			 screen->shortcuts.blob != NULL && memcmp(first, blob_key, sizeof(blob_key) - 1) == 0)
		pack_blob(screen);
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
screen_number(Screen *screen)
{
	const char *first = screen->at;
	ptrdiff_t longest = MC_MAX_NUMBER_LENGTH;
	const char *after_integer;
	size_t digits;

	skip_either(screen, '-', '-');
	digits = skip_digits(screen);
	if (digits == 0 || (digits > 1 && *(screen->at - digits) == '0'))
		return refuse_stranger(screen, "a malformed number");
	after_integer = screen->at;
	if (skip_either(screen, '.', '.') && skip_digits(screen) == 0)
		return refuse(screen, "a malformed number");
	if (skip_either(screen, 'e', 'E'))
	{
		longest = MAX_LENGTH_WITH_EXPONENT;
		skip_either(screen, '+', '-');
		digits = skip_digits(screen);
		if (digits == 0 || digits > MAX_EXPONENT_DIGITS)
			return refuse(screen, "an exponent needs 1 to 3 digits");
	}
	if (screen->at - first > longest)
		return refuse(screen,
					  "a number past the limit of 1500 characters, or 400 with an exponent");

	/* json-c would take a sign or a point that follows as part of the number. */
	if (screen->at < screen->end && strchr("+-.eE", *screen->at) != NULL)
		return refuse(screen, "a malformed number");

	/* With an exponent it is a double to json-c, which then keeps its digits. */
	if (screen->at == after_integer && screen->at - first > MAX_INTEGER_LENGTH)
		rewrite(screen, screen->at, "e0", 2);
	return true;
}

static bool
screen_word(Screen *screen)
{
	if (is_next(screen, "false"))
		screen->at += 5;
	else if (is_next(screen, "true") || is_next(screen, "null"))
		screen->at += 4;
	else
		return refuse_stranger(screen, "unexpected character");
	return true;
}

static bool
screen_token(Screen *screen)
{
	switch (*screen->at)
	{
		case '{':
		case '[':
			screen->depth++;
			screen->values++;
			break;
		case '}':
		case ']':
			screen->depth--;
			break;
		case ',':
			screen->values++;
			break;
		case ':':
		case ' ':
		case '\t':
		case '\r':
		case '\n':
			break;
		case '"':
			return screen_string(screen);
		default:
			if (*screen->at == '-' || (*screen->at >= '0' && *screen->at <= '9'))
				return screen_number(screen);
			return screen_word(screen);
	}
	screen->at++;
	return true;
}

/*
 * Check each token.  How they nest is left to json-c, which must read the rewritten text if that is
 * not empty.
 */
bool
mc_json_screen(const char *text, size_t length, McShortcuts shortcuts, McBuffer *rewritten,
			   McError *error)
{
	Screen screen = {.start = text,
					 .at = text,
					 .end = text + length,
					 .shortcuts = shortcuts,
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
