#include "core/record/cell.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define NO_BREAK_SPACE "\xC2\xA0"
#define NARROW_SPACE "\xE2\x80\xAF"
#define BYTE_ORDER_MARK "\xEF\xBB\xBF"
#define MAX_NUMBER_LENGTH 64

/* The length of the first word that is at the start of the text, or at its end; else 0. */
static size_t
match_edge(const char *text, size_t length, const char *const *words, bool at_end)
{
	for (; *words != NULL; words++)
	{
		size_t size = strlen(*words);

		if (size <= length && memcmp(at_end ? text + length - size : text, *words, size) == 0)
			return size;
	}
	return 0;
}

size_t
mc_cell_trim(const char **text, size_t length)
{
	static const char *const blanks[] = {" ", "\t", NO_BREAK_SPACE, BYTE_ORDER_MARK, NULL};
	size_t blank;

	if (length == 0 || ((signed char) **text > ' ' && (signed char) (*text)[length - 1] > ' '))
		return length;
	while ((blank = match_edge(*text, length, blanks, false)) > 0)
	{
		*text += blank;
		length -= blank;
	}
	while ((blank = match_edge(*text, length, blanks, true)) > 0)
		length -= blank;
	return length;
}

static bool
is_one_of(const char *text, size_t length, const char *const *words)
{
	for (; *words != NULL; words++)
		if ((length == 0 || (*text | 0x20) == (**words | 0x20)) && strlen(*words) == length &&
			strncasecmp(text, *words, length) == 0)
			return true;
	return false;
}

/* Whether a cell that is not for text is empty, or is how R and others write that. */
bool
mc_cell_is_missing(const char *text, size_t length)
{
	static const char *const words[] = {"", "NA", "N/A", "#N/A", "NaN", "null", "\\N", NULL};

	return is_one_of(text, length, words);
}

/* A spreadsheet's error, in English or French, a cell that we shortened, or an object's mere name.
 */
bool
mc_cell_is_error(const char *text, size_t length)
{
	static const char *const errors[] = {"#NAME?",	"#NOM?",   "#VALUE!",  "#VALEUR!", "#REF!",
										 "#N/A",	"#DIV/0!", "#NUM!",	   "#NOMBRE!", "#ERROR!",
										 "#SPILL!", "[List]",  "[Record]", NULL};
	static const char *const marks[] = {MC_SHORTENED_MARK, "[object Object]", NULL};

	/* LibreOffice numbers its errors. */
	if (length == strlen("Err:500") && memcmp(text, "Err:5", strlen("Err:5")) == 0)
		return true;
	return length > 0 && ((text[length - 1] == ']' && match_edge(text, length, marks, true) > 0) ||
						  ((*text == '#' || *text == '[') && is_one_of(text, length, errors)));
}

/* A list or an object as some language prints it. */
static bool
is_printed_value(const char *text, size_t length)
{
	static const char *const starts[] = {"{\"", "{'", "[{", NULL};
	static const char *const calls[] = {"list(", "c(\"", NULL};
	int last = length > 0 ? text[length - 1] : 0;

	if (last == ')')
		return match_edge(text, length, calls, false) > 0;
	return (last == ']' || last == '}') && match_edge(text, length, starts, false) > 0;
}

/* Such a text is stored if there is no other, since OpenAlex itself has titles "#NAME?". */
bool
mc_cell_is_spoilt(const char *text, size_t length)
{
	return mc_cell_is_error(text, length) || is_printed_value(text, length);
}

/* Read a boolean, in English or French. */
bool
mc_cell_boolean(const char *text, size_t length, bool *value)
{
	static const char *const yes[] = {"true", "vrai", "t", "1", "1.0", "yes", "oui", NULL};
	static const char *const no[] = {"false", "faux", "f", "0", "0.0", "no", "non", NULL};

	*value = is_one_of(text, length, yes);
	return *value || is_one_of(text, length, no);
}

/* Read a number with a decimal point or comma.  Scores are too small to have thousands. */
bool
mc_cell_double(const char *text, size_t length, double *value)
{
	char number[MAX_NUMBER_LENGTH] = {0};
	char *comma;
	char *end;

	if (length == 0 || length >= sizeof(number))
		return false;
	memcpy(number, text, length);
	if (strspn(number, "0123456789+-eE.,") < length)
		return false;
	comma = strchr(number, ',');
	if (comma != NULL)
		*comma = '.';
	*value = strtod(number, &end);
	return end == number + length && isfinite(*value);
}

/* The text ends in a NUL. */
static bool
read_count(const char *text, size_t length, double *value)
{
	static const char *const marks[] = {",", ".", " ", NO_BREAK_SPACE, NARROW_SPACE, NULL};
	const char *end = text + length;
	const char *at = text + strspn(text, "0123456789");
	bool grouped = at > text && at - text <= 3 && at < end && *text != '0';
	bool ambiguous = end - at == 4 && strchr(",.", *at) != NULL && strncmp(at + 1, "000", 3) == 0;

	*value = (double) strtol(text, NULL, 10);
	if (at == end && length < 10)
		return true;
	while (grouped && at < end)
	{
		size_t mark = match_edge(at, end - at, marks, false);

		grouped = mark > 0 && strspn(at + mark, "0123456789") == 3;
		*value = *value * 1000 + (double) strtol(at + mark, NULL, 10);
		at += grouped ? mark + 3 : 0;
	}
	return grouped ? !ambiguous : mc_cell_double(text, length, value);
}

/* Read a count, as "2012", "2012.0" or "1,234".  "1,000" could be one or a thousand. */
bool
mc_cell_integer(const char *text, size_t length, double *value)
{
	char number[MAX_NUMBER_LENGTH] = {0};

	if (length == 0 || length >= sizeof(number))
		return false;
	memcpy(number, text, length);
	return read_count(number, length, value);
}
