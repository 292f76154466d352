#include "core/record/names.h"

#include <string.h>
#include <strings.h>

#include "core/prediction/blob.h"
#include "core/record/cell.h"

/* Longer than any name of ours. */
#define MAX_NAME 80

#define PLACES_TRIED 8

const McGroup mc_groups[MC_GROUPS] = {
	[MC_GROUP_RECORD] = {""},
	[MC_GROUP_ROUTES] = {"routes"},
	[MC_GROUP_MACHINE_SCORES] = {"machine_scores"},
	[MC_GROUP_SCORE] = {"score"},
	[MC_GROUP_PREDICTION] = {"prediction"},
	[MC_GROUP_RETRACTION] = {"retraction"},
	[MC_GROUP_SCREEN] = {"screen"},
	[MC_GROUP_OPUS] = {"opus", MC_GROUP_SCREEN},
	[MC_GROUP_GPT] = {"gpt", MC_GROUP_SCREEN},
	[MC_GROUP_GROK] = {"grok", MC_GROUP_SCREEN},
};

const McDetail *
mc_details_of(McGroupId group)
{
	static const McDetail retraction[MC_MAX_DETAILS + 1] = {
		{"nature", MC_LEAF_TEXT},
		{"reason", MC_LEAF_TEXT},
		{"date", MC_LEAF_TEXT},
		{"openalex_flagged", MC_LEAF_BOOLEAN, .is_checked = true}};
	static const McDetail screen[MC_MAX_DETAILS + 1] = {
		{"stratum", MC_LEAF_TEXT}, {"stratum_n", MC_LEAF_INTEGER}, {"weight", MC_LEAF_DOUBLE}};
	static const McDetail verdict[MC_MAX_DETAILS + 1] = {{"tier", MC_LEAF_TEXT},
														 {"genre", MC_LEAF_TEXT},
														 {"about_ca", MC_LEAF_BOOLEAN},
														 {"confidence", MC_LEAF_TEXT},
														 {"reason", MC_LEAF_TEXT}};
	static const McDetail none[1] = {{NULL}};

	if (group == MC_GROUP_RETRACTION)
		return retraction;
	if (group == MC_GROUP_SCREEN)
		return screen;
	return mc_groups[group].parent == MC_GROUP_SCREEN ? verdict : none;
}

/* Whether a leaf is a member of a nested object. */
bool
mc_leaf_is_in(const McLeaf *leaf, McGroupId group)
{
	if (leaf->parent == NULL)
		return false;
	if (group == MC_GROUP_SCORE)
		return leaf->flat != NULL && mc_leaf_is_in(leaf, MC_GROUP_MACHINE_SCORES);
	return strcmp(leaf->parent, mc_groups[group].name) == 0;
}

/* What follows one of our names at the start of a plain name; NULL if it starts otherwise. */
static const char *
after(const char *plain, const char *known)
{
	for (; *known != '\0'; known++)
		if (*known != '_' && *known != *plain++)
			return NULL;
	return plain;
}

static bool
is(const char *plain, const char *known)
{
	const char *rest = known != NULL ? after(plain, known) : NULL;

	return rest != NULL && *rest == '\0';
}

/* The export's names for nested values end in "_json". */
static bool
is_nested(const char *plain, const char *known)
{
	const char *rest = known != NULL ? after(plain, known) : NULL;

	return rest != NULL && (*rest == '\0' || is(rest, "json"));
}

/* What follows a list's name and an element's number; NULL if the name starts otherwise. */
static const char *
after_element(const char *plain, const char *list)
{
	const char *rest = after(plain, list);
	size_t digits = rest != NULL ? strspn(rest, "0123456789") : 0;

	return digits > 0 ? rest + digits : NULL;
}

static bool
names_leaf(const char *plain, McLeafId id, McGroupId group)
{
	const McLeaf *leaf = &mc_leaves[id];

	if (group != MC_GROUP_RECORD)
	{
		const char *key = mc_leaf_key(leaf);

		if (group == MC_GROUP_SCORE && leaf->kind == MC_LEAF_DOUBLE)
			key += strlen("score_");
		return mc_leaf_is_in(leaf, group) && is(plain, key);
	}

	/* An object is named as a group, not as a leaf.  That of the unknown keys has no name. */
	if (leaf->kind == MC_LEAF_OBJECT)
		return false;
	if (leaf->kind == MC_LEAF_LIST || leaf->kind == MC_LEAF_JSON)
		return is_nested(plain, leaf->column) || is_nested(plain, leaf->flat);
	return is(plain, leaf->flat) ||
		   ((leaf->parent == NULL || mc_leaf_is_in(leaf, MC_GROUP_ROUTES)) &&
			is(plain, leaf->column));
}

static McMeaning
blob_meaning(const char *plain)
{
	for (int i = 0; i < MC_KEYS; i++)
	{
		bool is_list = mc_keys[i].kind == MC_KEY_SCORES || mc_keys[i].kind == MC_KEY_CATEGORIES;

		if (is(plain, mc_keys[i].name))
			return (McMeaning){MC_ROLE_BLOB_KEY, i};
		if (is_list && after_element(plain, mc_keys[i].name) != NULL)
			return (McMeaning){MC_ROLE_ELEMENT};
	}
	return (McMeaning){MC_ROLE_UNKNOWN};
}

/* The names that only the record itself has, and that are no leaf or group. */
static McMeaning
record_meaning(const char *plain)
{
	static const struct
	{
		const char *name;
		McRole role;
	} names[] = {
		{"id", MC_ROLE_ID},
		{"work_id", MC_ROLE_ID},
		{"label_agreement", MC_ROLE_FROM_LABELS},
		{"label_models", MC_ROLE_FROM_LABELS},
		{"label_categories_union", MC_ROLE_FROM_LABELS},
		{"abstract", MC_ROLE_ABSTRACT},
		{"abstract_source", MC_ROLE_ABSTRACT_SOURCE},
		{"abstract_inverted_index", MC_ROLE_INVERTED_INDEX},
		{"authorships", MC_ROLE_AUTHORSHIPS},
		{"display_name", MC_ROLE_OPENALEX},
		{"publication_year", MC_ROLE_OPENALEX},
		{"publication_date", MC_ROLE_OPENALEX},
		{"cited_by_count", MC_ROLE_OPENALEX},
		{"primary_location", MC_ROLE_OPENALEX},
		{"primary_topic", MC_ROLE_OPENALEX},
		{"open_access", MC_ROLE_OPENALEX},
		{"ids", MC_ROLE_OPENALEX},
	};
	static const char *const lists[][2] = {
		{"direct_labels", "model"}, {"labels", "model"}, {"authors", "name"}};

	for (int i = 0; i < MC_LENGTHOF(names); i++)
		if (is(plain, names[i].name))
			return (McMeaning){names[i].role};
	for (int i = 0; i < MC_LENGTHOF(lists); i++)
	{
		const char *member = after_element(plain, lists[i][0]);

		if (member != NULL && is(member, lists[i][1]))
			return (McMeaning){MC_ROLE_ELEMENT};
	}
	return blob_meaning(plain);
}

static McMeaning
meaning_within(McGroupId group, const char *plain)
{
	const McDetail *details = mc_details_of(group);
	McMeaning meaning = {MC_ROLE_UNKNOWN};

	if (group == MC_GROUP_PREDICTION)
		return is(plain, "id") ? (McMeaning){MC_ROLE_BLOB_ID} : blob_meaning(plain);
	if (group <= MC_GROUP_ROUTES && is(plain, "invisible_to_affiliation_only"))
		return (McMeaning){MC_ROLE_FROM_ROUTES};
	for (int id = 0; id < MC_LEAVES; id++)
		if (names_leaf(plain, id, group))
			return (McMeaning){MC_ROLE_LEAF, id, group};
	for (int i = 0; details[i].key != NULL; i++)
		if (is(plain, details[i].key))
			return (McMeaning){MC_ROLE_DETAIL, i, group};

	if (group == MC_GROUP_RECORD)
		meaning = record_meaning(plain);
	for (int inner = 1; inner < MC_GROUPS && meaning.role == MC_ROLE_UNKNOWN; inner++)
	{
		const char *rest = after(plain, mc_groups[inner].name);

		if (mc_groups[inner].parent != group || rest == NULL)
			continue;
		if (is_nested(plain, mc_groups[inner].name))
			return (McMeaning){MC_ROLE_GROUP, inner, group};
		meaning = meaning_within(inner, rest);
	}
	return meaning;
}

static McMeaning
meaning_as_spelt(McGroupId group, const char *name, size_t length)
{
	static const McGroupId loose[] = {MC_GROUP_SCREEN, MC_GROUP_RETRACTION};
	char plain[MAX_NAME + 1] = {0};
	size_t kept = 0;
	McMeaning meaning;

	/* A separator at either end stays, because "_id" and "type_" are named to be other things. */
	for (size_t i = 0; length <= MAX_NAME && i < length; i++)
		if (i == 0 || i == length - 1 || strchr(" _-./[]", name[i]) == NULL)
			plain[kept++] = mc_small_letter(name[i]);

	meaning = meaning_within(group, plain);

	/* The site's page of screened works, and retractions.csv, have a group's members in the record.
	 */
	for (int i = 0;
		 i < MC_LENGTHOF(loose) && meaning.role == MC_ROLE_UNKNOWN && group == MC_GROUP_RECORD; i++)
	{
		meaning = meaning_within(loose[i], plain);
		meaning.is_loose = meaning.role != MC_ROLE_UNKNOWN && meaning.role != MC_ROLE_LEAF;
	}
	return meaning;
}

/*
 * When both tables of a merge have a column, pandas adds "_x" and "_y" to its name, and R adds ".x"
 * and ".y".  "score" and "weight" are left alone, since those are as likely to be the user's own.
 */
static bool
is_suffixed(const char *name, size_t length)
{
	McMeaning stem;

	if (length < 3 || (name[length - 2] != '_' && name[length - 2] != '.') ||
		(name[length - 1] != 'x' && name[length - 1] != 'y'))
		return false;
	stem = meaning_as_spelt(MC_GROUP_RECORD, name, length - 2);
	return stem.role != MC_ROLE_UNKNOWN && stem.role != MC_ROLE_OPENALEX && !stem.is_loose &&
		   !(stem.role == MC_ROLE_GROUP && stem.index == MC_GROUP_SCORE);
}

/* The record's names that are known by how they begin. */
static McRole
role_by_start(const char *name, size_t length)
{
	static const struct
	{
		const char *start;
		McRole role;
	} starts[] = {{"score__codex__", MC_ROLE_RETIRED},
				  {"score__gemma__", MC_ROLE_RETIRED},
				  {"candidate_union__", MC_ROLE_RETIRED},
				  {"abstract_inverted_index.", MC_ROLE_ELEMENT}};

	for (int i = 0; i < MC_LENGTHOF(starts); i++)
		if (length > strlen(starts[i].start) &&
			strncasecmp(name, starts[i].start, strlen(starts[i].start)) == 0)
			return starts[i].role;
	return MC_ROLE_UNKNOWN;
}

/* The meaning of a name within the record, or within one of its objects. */
McMeaning
mc_meaning_of(McGroupId group, const char *name, size_t length)
{
	McMeaning meaning;

	length = mc_cell_trim(&name, length);
	meaning = meaning_as_spelt(group, name, length);
	if (meaning.role == MC_ROLE_UNKNOWN && group == MC_GROUP_RECORD)
		meaning.role = is_suffixed(name, length) ? MC_ROLE_SUFFIXED : role_by_start(name, length);
	return meaning;
}

static bool
holds(const McCachedName *place, McGroupId group, const McNode *member)
{
	return place->length == member->key_length && place->group == group &&
		   memcmp(place->name, member->key, member->key_length) == 0;
}

/* The same for a member's key, from the cache if it is there. */
McMeaning
mc_meaning_of_member(McNameCache *cache, McGroupId group, const McNode *member)
{
	const unsigned char *key = (const unsigned char *) member->key;
	size_t length = member->key_length;
	McCachedName *place;
	size_t hash;

	if (length == 0 || length > sizeof(place->name))
		return mc_meaning_of(group, member->key, length);
	hash = (((length * 31 + key[0]) * 31 + key[length / 2]) * 31 + key[length - 1]) * 31 + group;

	/* Names with one hash take the places that follow, and after those evict each other. */
	for (size_t i = 0; i < PLACES_TRIED; i++)
	{
		place = &cache->places[(hash + i) % MC_LENGTHOF(cache->places)];
		if (holds(place, group, member))
			return place->meaning;
		if (place->length == 0)
			break;
	}
	memcpy(place->name, key, length);
	place->length = length;
	place->group = group;
	place->meaning = mc_meaning_of(group, member->key, length);
	return place->meaning;
}
