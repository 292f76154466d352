/*
 * The family name is taken to be the last word, with the particles before it.  That is wrong for
 * two family names with no hyphen, but nothing in a record tells those from a middle name.
 */
#include "client/export/ris_name.h"

#include <strings.h>

#include "client/common/report.h"

/* A longer name is that of a group. */
#define MOST_WORDS 8

typedef struct Word
{
	const char *start;
	int length;
} Word;

/* Each list has a space before and after every word. */
static const char suffixes[] = " jr jr. sr sr. ii iii ";
static const char particles[] = " al bin da das de del della den der des di dos du el la le st st. "
								"ste ste. ten ter van von ";
static const char group_words[] =
	" & and association centre center collaboration collaborative collaborators college "
	"comité committee conseil consortium council department équipe et for foundation group groupe "
	"initiative institut institute investigators network of organization réseau société society "
	"study team université university ";

static bool
is_in(const char *list, Word word)
{
	for (const char *at = list + 1; *at != '\0'; at = strchr(at, ' ') + 1)
		if (strncasecmp(at, word.start, word.length) == 0 && at[word.length] == ' ')
			return true;
	return false;
}

/* Whether a word is like "J", "J." or "J.-P.": capitals, of which each stands alone. */
static bool
is_dotted_initials(Word word)
{
	for (int i = 0; i < word.length; i++)
	{
		bool is_capital = word.start[i] >= 'A' && word.start[i] <= 'Z';
		bool follows_letter = i > 0 && strchr(".-", word.start[i - 1]) == NULL;

		if (is_capital ? follows_letter : strchr(".-", word.start[i]) == NULL)
			return false;
	}
	return true;
}

/* Cut a name at its spaces, and stop after one word too many. */
static int
split(const char *at, const char *end, Word *words)
{
	int count = 0;

	while (at < end && count <= MOST_WORDS)
	{
		const char *space = memchr(at, ' ', end - at);
		const char *stop = space != NULL ? space : end;

		if (stop > at)
			words[count++] = (Word){at, (int) (stop - at)};
		at = stop + 1;
	}
	return count;
}

/* Append the words from "first" to just before "stop", after a comma unless they come first. */
static void
append_part(McBuffer *out, const Word *first, const Word *stop)
{
	if (first == stop)
		return;
	if (out->length > 0)
		append(out, ", ", 2);
	append(out, first->start, stop[-1].start + stop[-1].length - first->start);
}

/* Write a name into an empty buffer. */
void
append_family_name_first(McBuffer *out, const char *name, size_t length)
{
	Word words[MOST_WORDS + 1] = {0};
	int count = split(name, name + length, words);
	int end = count > 2 && is_in(suffixes, words[count - 1]) ? count - 1 : count;
	bool is_group = count > MOST_WORDS;
	int family = end - 1;

	/* The comma of "Given Family, Jr." does not show that the family name comes first. */
	if (end < count && words[family].start[words[family].length - 1] == ',')
		words[family].length--;
	if (count < 2 || memchr(name, ',', words[family].start + words[family].length - name) != NULL)
	{
		append(out, name, length);
		return;
	}

	/* A comma at the end tells reference managers that the name is all one part. */
	for (int i = 0; i < count; i++)
		is_group = is_group || is_in(group_words, words[i]);
	if (is_group)
	{
		append(out, name, length);
		append(out, ",", 1);
		return;
	}

	if (is_dotted_initials(words[family]) && !is_dotted_initials(words[0]))
	{
		/* In "Tremblay J. P." the family name comes first already. */
		while (is_dotted_initials(words[family - 1]))
			family--;
		append_part(out, words, words + family);
		append_part(out, words + family, words + end);
	}
	else
	{
		while (family > 1 && is_in(particles, words[family - 1]))
			family--;
		append_part(out, words + family, words + end);
		append_part(out, words, words + family);
	}
	append_part(out, words + end, words + count);
}
