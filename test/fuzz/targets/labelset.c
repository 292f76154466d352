/* Text input of a label set: it means what its own spelling means, and a list is a union. */
#include "core/prediction/labelset.h"

#include "core/util/buffer.h"
#include "../properties.h"

static McLabelSet
parse_valid(const char *text, size_t length)
{
	McLabelSet set;
	McError error;
	bool accepted = mc_parse_labelset(text, length, &set, &error);

	assert(accepted);
	return set;
}

static void
check_spelling(McLabelSet set)
{
	McBuffer text = {0};

	mc_buffer_append(&text, " ", 1);
	for (int label = 0; label < MC_LABELS; label++)
		if (set & MC_LABEL_BIT(label))
		{
			McLabelSpelling spelling = mc_spell_label(label);

			if (text.length > 1)
				mc_buffer_append(&text, ", ", 2);
			mc_buffer_append(&text, spelling.text, strlen(spelling.text));
		}
	assert(parse_valid(text.data, text.length) == set);
	mc_buffer_free(&text);
}

int
LLVMFuzzerTestOneInput(const char *data, size_t size)
{
	const char *comma = memchr(data, ',', size);
	McLabelSet set;
	McError error;

	if (!is_utf8(data, size))
		return 0;
	if (!mc_parse_labelset(data, size, &set, &error))
	{
		check_refusal(&error);
		return 0;
	}
	check_spelling(set);
	if (comma != NULL)
		assert(set ==
			   (parse_valid(data, comma - data) | parse_valid(comma + 1, data + size - comma - 1)));
	return 0;
}
