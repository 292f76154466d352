/* The leaves of a work record, and its id.  work_reader.c reads them. */
#include "core/record/work.h"

#include <string.h>
#include <strings.h>

const McLeaf mc_leaves[MC_LEAVES] = {
	{.column = "is_retracted", MC_LEAF_BOOLEAN},
	{.column = "has_abstract", MC_LEAF_BOOLEAN},
	{.column = "ca_aff", MC_LEAF_BOOLEAN, "routes", .flat = "route_ca_aff"},
	{.column = "ca_fund", MC_LEAF_BOOLEAN, "routes", .flat = "route_ca_fund"},
	{.column = "ca_venue", MC_LEAF_BOOLEAN, "routes", .flat = "route_ca_venue"},
	{.column = "about_ca", MC_LEAF_BOOLEAN, "routes", .flat = "route_about_ca"},
	{.column = "provisional", MC_LEAF_BOOLEAN, "machine_scores"},
	{.column = "baseline", MC_LEAF_BOOLEAN, "machine_scores"},
	{.column = "year", MC_LEAF_INTEGER},
	{.column = "cited_by", MC_LEAF_INTEGER},
	{.column = "score_opus", MC_LEAF_DOUBLE, "machine_scores", .flat = "score_opus"},
	{.column = "score_gpt", MC_LEAF_DOUBLE, "machine_scores", .flat = "score_gpt"},
	{.column = "score_spread", MC_LEAF_DOUBLE, "machine_scores", .flat = "score_spread"},
	{.column = "maturity_gate_passed", MC_LEAF_BOOLEAN, "machine_scores"},
	{.column = "ca_institutions", MC_LEAF_TEXT},
	{.column = "funders", MC_LEAF_TEXT},
	{.column = "field", MC_LEAF_TEXT},
	{.column = "title", MC_LEAF_TEXT},
	{.column = "doi", MC_LEAF_TEXT},
	{.column = "lang", MC_LEAF_TEXT},
	{.column = "type", MC_LEAF_TEXT},
	{.column = "venue", MC_LEAF_TEXT},
	{.column = "topic", MC_LEAF_TEXT},
	{.column = "keywords", MC_LEAF_TEXT},
	{.column = "validation_status",
	 MC_LEAF_TEXT,
	 "machine_scores",
	 .flat = "validation_status",
	 .usual = "score_only:v0-immature-baseline"},
	{.column = "note",
	 MC_LEAF_TEXT,
	 "machine_scores",
	 .usual = "Baseline scores from an immature model (maturity gate not passed). "
			  "Scores rank; they never assert a category."},
	{.column = "screen_n_in", MC_LEAF_INTEGER, "screen", .key = "n_in", .flat = "screen_n_in"},
	{.column = "screen", MC_LEAF_OBJECT},
	{.column = "retraction", MC_LEAF_OBJECT},
	{.column = "direct_labels", MC_LEAF_LIST, .flat = "labels"},
	{.column = "extra", MC_LEAF_OBJECT},
};

_Static_assert(MC_LEAVES < 32, "the mask of supplied leaves is an integer");

/* The leaf that a top-level key names, or NULL. */
const McLeaf *
mc_find_flat_leaf(const char *key)
{
	for (const McLeaf *leaf = mc_leaves; leaf < mc_leaves + MC_LEAF_EXTRA; leaf++)
	{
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
