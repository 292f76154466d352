#include "core/prediction/labelset.h"

#include <string.h>

#include "core/util/spelling.h"

static bool
is_space(char c)
{
	return c == ' ' || (c >= '\t' && c <= '\r');
}

static void
trim(const char **text, size_t *length)
{
	while (*length > 0 && is_space(**text))
	{
		(*text)++;
		(*length)--;
	}
	while (*length > 0 && is_space((*text)[*length - 1]))
		(*length)--;
}

/* Lower the case and drop spaces around "=".  Text too long to be a label becomes empty. */
static McLabelSpelling
tidy(const char *text, size_t length)
{
	McLabelSpelling tidied = {{0}};
	const char *equals = memchr(text, '=', length);
	size_t head_length = equals != NULL ? (size_t) (equals - text) : length;
	const char *label = equals != NULL ? equals + 1 : text + length;
	size_t label_length = text + length - label;

	trim(&text, &head_length);
	trim(&label, &label_length);
	if (head_length + label_length + 1 >= sizeof(tidied.text) || memchr(text, '\0', length) != NULL)
		return tidied;

	memcpy(tidied.text, text, head_length);
	if (equals != NULL)
	{
		tidied.text[head_length] = '=';
		memcpy(tidied.text + head_length + 1, label, label_length);
	}
	for (char *c = tidied.text; *c != '\0'; c++)
		if (*c >= 'A' && *c <= 'Z')
			*c += 'a' - 'A';
	return tidied;
}

/* Suggest the nearest label.  One given without its head is matched by its name alone. */
static void
suggest_label(const char *word, McError *error)
{
	McSpeller speller = mc_speller(word, strlen(word));
	bool bare = strchr(word, '=') == NULL;
	int nearest = -1;

	for (int label = 0; label < MC_LABELS; label++)
	{
		McLabelSpelling spelling = mc_spell_label(label);
		int distance = speller.distance;

		mc_speller_offer(&speller, bare ? mc_labels[label].name : spelling.text);
		if (speller.distance < distance)
			nearest = label;
	}
	if (nearest >= 0)
		mc_set_hint(error, "Perhaps you meant \"%s\".", mc_spell_label(nearest).text);
	else
		mc_set_hint(error, "The view metacan.labels lists the labels.");
}

/* Read one label, such as "sts" or "genre=review". */
bool
mc_parse_label(const char *text, size_t length, int *label, McError *error)
{
	McLabelSpelling word;

	trim(&text, &length);
	word = tidy(text, length);
	for (*label = 0; *label < MC_LABELS; (*label)++)
		if (strstr(word.text, mc_labels[*label].name) != NULL &&
			strcmp(word.text, mc_spell_label(*label).text) == 0)
			return true;

	mc_set_error(error, MC_INVALID, "unknown label \"%s\"", mc_excerpt(text, length).text);
	suggest_label(word.text, error);
	return false;
}

/* Read labels separated by commas.  Blank text is the empty set. */
bool
mc_parse_labelset(const char *text, size_t length, McLabelSet *set, McError *error)
{
	const char *end;

	*set = 0;
	if (length > MC_MAX_LABELSET_SIZE)
		return MC_FAIL(error, MC_TOO_LARGE, "the label set has %zu bytes, over the limit of %zu kB",
					   length, MC_MAX_LABELSET_SIZE / 1024);
	trim(&text, &length);
	if (length == 0)
		return true;

	for (end = text + length;;)
	{
		const char *comma = memchr(text, ',', end - text);
		int label;

		if (!mc_parse_label(text, (comma != NULL ? comma : end) - text, &label, error))
			return false;
		*set |= MC_LABEL_BIT(label);
		if (comma == NULL)
			return true;
		text = comma + 1;
	}
}
