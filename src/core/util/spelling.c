#include "core/util/spelling.h"

#include <stdio.h>
#include <string.h>

static int
smaller(int a, int b)
{
	return a < b ? a : b;
}

/* Levenshtein distance, blind to the ASCII case of the word.  Known words are lower case. */
static int
edit_distance(const char *word, int length, const char *known)
{
	int row[MC_MAX_WORD];

	for (int i = 0; i <= length; i++)
		row[i] = i;
	for (; *known != '\0'; known++)
	{
		int diagonal = row[0]++;

		for (int i = 1; i <= length; i++)
		{
			bool upper = word[i - 1] >= 'A' && word[i - 1] <= 'Z';
			int replaced = diagonal + (word[i - 1] + (upper ? 'a' - 'A' : 0) != *known);

			diagonal = row[i];
			row[i] = smaller(replaced, smaller(row[i], row[i - 1]) + 1);
		}
	}
	return row[length];
}

/* Start a search.  As in PostgreSQL's column hints, at most half the word may differ. */
McSpeller
mc_speller(const char *word, size_t length)
{
	return (McSpeller){.word = word, .length = length, .distance = (int) (length / 2) + 1};
}

/* Consider one known word; the first wins a tie. */
void
mc_speller_offer(McSpeller *speller, const char *known)
{
	int distance;

	if (speller->length >= MC_MAX_WORD)
		return;
	distance = edit_distance(speller->word, (int) speller->length, known);
	if (distance < speller->distance)
	{
		speller->distance = distance;
		(void) snprintf(speller->nearest, sizeof(speller->nearest), "%s", known);
	}
}

/* Suggest the nearest word, if any was near. */
void
mc_speller_hint(const McSpeller *speller, McError *error)
{
	if (speller->nearest[0] != '\0')
		mc_set_hint(error, "Perhaps you meant \"%s\".", speller->nearest);
}

/* Compare a counted word with a terminated one. */
bool
mc_word_equals(const char *word, size_t length, const char *known)
{
	return strlen(known) == length && memcmp(word, known, length) == 0;
}
