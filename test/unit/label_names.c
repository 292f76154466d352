/* Reading labels, and the hints and excerpts in messages about them. */
#include "core/prediction/labelset.h"
#include "predictions.h"
#include "tap.h"

#define TRIALS 1000

/* Whether a random set, written with stray spaces, is read back. */
static bool
reads_random_set(void)
{
	char text[2048] = "";
	size_t length = 0;
	McLabelSet written = 0;
	McLabelSet read;
	McError error;

	for (unsigned left = draw(30); left > 0; left--)
	{
		int label = (int) draw(MC_LABELS);

		length += snprintf(text + length, sizeof(text) - length, "%s%*s%s", written ? "," : "",
						   (int) draw(3), "", mc_spell_label(label).text);
		written |= MC_LABEL_BIT(label);
	}
	return mc_parse_labelset(text, length, &read, &error) && read == written;
}

/* Whether a label with any one letter wrong is refused, and is itself the suggestion. */
static bool
suggests_itself(int label)
{
	McLabelSpelling right = mc_spell_label(label);
	char hint[100];

	(void) snprintf(hint, sizeof(hint), "Perhaps you meant \"%s\".", right.text);
	for (size_t at = 0; right.text[at] != '\0'; at++)
	{
		McLabelSpelling wrong = right;
		McError error;
		int read;

		if (right.text[at] == '=')
			continue;
		wrong.text[at] = '#';
		if (mc_parse_label(wrong.text, strlen(wrong.text), &read, &error) ||
			strcmp(error.hint, hint) != 0)
			return false;
	}
	return true;
}

/* Whether an excerpt of four-byte characters, after some ASCII, ends between two of them. */
static bool
cuts_between_characters(size_t ascii)
{
	char text[200];
	size_t length = ascii;

	memset(text, 'a', ascii);
	for (; length < 100; length += 4)
		memcpy(text + length, "🍁", sizeof("🍁"));
	return strstr(mc_excerpt(text, length).text, "🍁...") != NULL;
}

int
main(void)
{
	int read = 0;
	int suggested = 0;

	for (int trial = 0; trial < TRIALS; trial++)
		read += reads_random_set();
	ok(read == TRIALS, "%d of %d random sets are read back", read, TRIALS);

	for (int label = 0; label < MC_LABELS; label++)
		suggested += suggests_itself(label);
	ok(suggested == MC_LABELS, "%d labels are suggested for their misspellings", suggested);

	for (size_t ascii = 0; ascii < 4; ascii++)
		ok(cuts_between_characters(ascii), "an excerpt after %zu letters is whole", ascii);
	ok(strcmp(mc_excerpt("a\033b\n", 4).text, "a b ") == 0, "it has no control characters");
	return done_testing();
}
