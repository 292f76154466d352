#include "client/load/csv_cell.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "client/common/utf8.h"

#define NO_BREAK_SPACE "\xC2\xA0"
#define NARROW_SPACE "\xE2\x80\xAF"
#define MAX_NUMBER_LENGTH 64

/* How many cells a row has. */
int
csv_count_cells(const char *cells, size_t length)
{
	int count = 0;

	for (const char *cell = cells; cell < cells + length; cell += strlen(cell) + 1)
		count++;
	return count;
}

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

/* Move past a cell's leading blanks, and return its length without the trailing ones. */
size_t
csv_trim(const char **cell)
{
	static const char *const blanks[] = {" ", "\t", NO_BREAK_SPACE, UTF8_BOM, NULL};
	size_t length = strlen(*cell);
	size_t blank;

	while ((blank = match_edge(*cell, length, blanks, false)) > 0)
	{
		*cell += blank;
		length -= blank;
	}
	while ((blank = match_edge(*cell, length, blanks, true)) > 0)
		length -= blank;
	return length;
}

static bool
is_one_of(const char *text, size_t length, const char *const *words)
{
	for (; *words != NULL; words++)
		if (strlen(*words) == length && strncasecmp(text, *words, length) == 0)
			return true;
	return false;
}

/* Whether a cell that is not for text is empty, or is how R and others write that. */
bool
csv_is_missing(const char *text, size_t length)
{
	static const char *const words[] = {"", "NA", "N/A", "null", NULL};

	return is_one_of(text, length, words);
}

/* Read a boolean, in English or French. */
bool
csv_read_boolean(const char *text, size_t length, bool *value)
{
	static const char *const yes[] = {"true", "vrai", "t", "1", "yes", "oui", NULL};
	static const char *const no[] = {"false", "faux", "f", "0", "no", "non", NULL};

	*value = is_one_of(text, length, yes);
	return *value || is_one_of(text, length, no);
}

/* Read a number with a decimal point or comma.  Scores are too small to have thousands. */
bool
csv_read_double(const char *text, size_t length, double *value)
{
	char number[MAX_NUMBER_LENGTH] = {0};
	char *comma;
	char *end;

	if (length >= sizeof(number) || strspn(text, "0123456789+-eE.,") < length)
		return false;
	memcpy(number, text, length);
	comma = strchr(number, ',');
	if (comma != NULL)
		*comma = '.';
	*value = strtod(number, &end);
	return end == number + length;
}

/* Read a count, as "2012", "2012.0" or "1,234".  "1,000" could be one or a thousand. */
bool
csv_read_integer(const char *text, size_t length, double *value)
{
	static const char *const marks[] = {",", ".", " ", NO_BREAK_SPACE, NARROW_SPACE, NULL};
	const char *end = text + length;
	const char *at = text + strspn(text, "0123456789");
	bool grouped = at > text && at - text <= 3 && at < end && *text != '0';
	bool ambiguous = end - at == 4 && strchr(",.", *at) != NULL && strncmp(at + 1, "000", 3) == 0;

	*value = (double) strtol(text, NULL, 10);
	while (grouped && at < end)
	{
		size_t mark = match_edge(at, end - at, marks, false);

		grouped = mark > 0 && strspn(at + mark, "0123456789") == 3;
		*value = *value * 1000 + (double) strtol(at + mark, NULL, 10);
		at += grouped ? mark + 3 : 0;
	}
	return grouped ? !ambiguous : csv_read_double(text, length, value);
}
