/* The leaves of a work record, and its id.  work_reader.c reads them. */
#include "core/record/work.h"

#include <string.h>
#include <strings.h>

#include "core/record/cell.h"
#include "core/util/spelling.h"

const McLeaf mc_leaves[MC_LEAVES] = {
#define MC_LEAF(id, name, ...) {.column = (name), __VA_ARGS__},
#include "core/record/leaves.h"
#undef MC_LEAF
};

_Static_assert(MC_LEAVES <= 64, "the mask of supplied leaves is a bigint");

/* The name of a column of the row. */
const char *
mc_work_column(int column)
{
	if (column < MC_COLUMN_FIRST_LEAF)
		return column == MC_COLUMN_WORK_ID ? "work_id" : "supplied";
	return mc_leaves[column - MC_COLUMN_FIRST_LEAF].column;
}

/* How much of a leaf's text is stored: all of it, or none of the usual text. */
size_t
mc_stored_length(McLeafId id, const McNode *text)
{
	const char *usual = mc_leaves[id].usual;

	return usual != NULL && mc_word_equals(text->text, text->length, usual) ? 0 : text->length;
}

static void
skip_prefix(const char **text, const char *end, const char *prefix)
{
	size_t length = strlen(prefix);

	if ((size_t) (end - *text) >= length && strncasecmp(*text, prefix, length) == 0)
		*text += length;
}

/* Turn "w123" or an OpenAlex URL into "W123"; false if the text is no work id. */
bool
mc_normal_work_id(const char *text, size_t length, char *id)
{
	static const char *const prefixes[] = {"https://", "http://",		"www.",
										   "api.",	   "openalex.org/", "works/"};
	size_t trimmed = mc_cell_trim(&text, length);
	const char *end = text + trimmed;

	for (int i = 0; i < MC_LENGTHOF(prefixes) && text < end && *text != 'W'; i++)
		skip_prefix(&text, end, prefixes[i]);

	if (end - text < 2 || end - text >= MC_WORK_ID_SIZE || (*text != 'W' && *text != 'w'))
		return false;
	for (const char *digit = text + 1; digit < end; digit++)
		if (*digit < '0' || *digit > '9')
			return false;
	memcpy(id, text, end - text);
	id[0] = 'W';
	id[end - text] = '\0';
	return true;
}
