/* The leaves of a work record, and its id.  work_reader.c reads them. */
#include "core/record/work.h"

#include <string.h>
#include <strings.h>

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

/* The leaf that a top-level key names, or NULL. */
const McLeaf *
mc_find_flat_leaf(const char *key)
{
	for (const McLeaf *leaf = mc_leaves; leaf < mc_leaves + MC_LEAVES; leaf++)
	{
		/* This leaf holds the unknown keys, and so no key names it. */
		if (leaf == &mc_leaves[MC_LEAF_EXTRA])
			continue;
		if ((leaf->parent == NULL && key[0] == leaf->column[0] && strcmp(key, leaf->column) == 0) ||
			(leaf->flat != NULL && key[0] == leaf->flat[0] && strcmp(key, leaf->flat) == 0))
			return leaf;
	}
	return NULL;
}

/* Whether a top-level key has a meaning, and so cannot be kept as an unknown one. */
bool
mc_is_reserved_key(const char *key)
{
	static const char *const keys[] = {"id", "prediction", "routes", "machine_scores",
									   "label_agreement"};

	for (int i = 0; i < MC_LENGTHOF(keys); i++)
		if (strcmp(key, keys[i]) == 0)
			return true;
	return mc_find_flat_leaf(key) != NULL;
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
	const char *end = text + length;

	while (text < end && *text == ' ')
		text++;
	while (text < end && end[-1] == ' ')
		end--;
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
