#include "core/record/authors.h"

#include "core/util/spelling.h"

#define NAME "name"
#define IS_CA "is_ca"

/* R puts a scalar in an array. */
static const McNode *
unboxed(const McNode *node)
{
	return node != NULL && node->kind == MC_ARRAY && node->length == 1 ? node->first : node;
}

/* The first member that gives an author's name; else one that should, but is empty; else NULL. */
static const McNode *
name_of(const McNode *author)
{
	const McNode *person = mc_node_member(author, "author");
	const McNode *names[] = {mc_node_member(author, NAME), mc_node_member(author, "display_name"),
							 person != NULL ? mc_node_member(person, "display_name") : NULL,
							 mc_node_member(author, "raw_author_name")};
	const McNode *empty = NULL;

	for (int i = 0; i < MC_LENGTHOF(names); i++)
	{
		const McNode *name = unboxed(names[i]);

		if (name != NULL && name->kind == MC_STRING)
			return name;
		if (name != NULL && !mc_is_blank(name))
			return NULL;
		empty = empty != NULL ? empty : name;
	}
	return empty;
}

static bool
is_readable(const McNode *author)
{
	McNode *is_ca = mc_node_member(author, IS_CA);
	McError unread;

	if (unboxed(author)->kind == MC_STRING || mc_is_blank(author))
		return !mc_is_spoilt(unboxed(author));
	return name_of(author) != NULL && !mc_is_spoilt(name_of(author)) &&
		   (is_ca == NULL || mc_convert_scalar(is_ca, MC_LEAF_BOOLEAN, &unread));
}

static void
note_country(const McNode *country, McNode *is_ca)
{
	country = unboxed(country);
	if (country == NULL || country->kind != MC_STRING)
		return;
	is_ca->kind = MC_BOOLEAN;
	is_ca->boolean |= mc_word_equals(country->text, country->length, "CA");
}

/* Whether one of an authorship's countries is Canada; null, and not false, if it names none. */
static McNode
canadian_in(const McNode *authorship)
{
	const McNode *countries = mc_node_member(authorship, "countries");
	const McNode *institutions = mc_node_member(authorship, "institutions");
	McNode is_ca = {.kind = MC_NULL};

	note_country(countries, &is_ca);
	for (const McNode *at = countries != NULL ? countries->first : NULL; at != NULL; at = at->next)
		note_country(at, &is_ca);
	for (const McNode *at = institutions != NULL ? institutions->first : NULL; at != NULL;
		 at = at->next)
		note_country(mc_node_member(at, "country_code"), &is_ca);
	return is_ca;
}

static bool
set_member(McArena *arena, McNode *object, const char *key, McNode value, McError *error)
{
	McNode *member = mc_node_member(object, key);

	if (member == NULL)
	{
		if ((member = mc_node_new(arena, MC_NULL, error)) == NULL)
			return false;
		mc_node_set_key(member, key);
		mc_node_append(object, member);
	}
	mc_node_become(member, &value);
	return true;
}

static bool
convert_author(McArena *arena, McNode *author, McError *error)
{
	const McNode *name = name_of(author);
	McNode is_ca = canadian_in(author);

	if (name == NULL)
	{
		mc_node_become(author, unboxed(author));
		return true;
	}
	if (mc_node_member(author, NAME) == NULL && mc_node_member(author, "display_name") != NULL)
		mc_node_set_key(mc_node_member(author, "display_name"), NAME);
	return set_member(arena, author, NAME, name->kind == MC_STRING ? *name : (McNode){0}, error) &&
		   (is_ca.kind == MC_NULL || mc_node_member(author, IS_CA) != NULL ||
			set_member(arena, author, IS_CA, is_ca, error));
}

McReadability
mc_convert_authors(McArena *arena, McNode *authors, McError *error)
{
	if (mc_holds_list(authors) && !mc_convert_nested(arena, authors, MC_ARRAY, error))
		return MC_REFUSED;
	if (authors->kind != MC_STRING && mc_is_blank(authors))
		mc_set_null(authors);
	if (authors->kind == MC_NULL || authors->kind == MC_STRING)
		return MC_READ;

	/* R takes a lone author out of the list. */
	if (name_of(authors) != NULL && !mc_wrap_in_array(arena, authors, error))
		return MC_REFUSED;
	if (authors->kind != MC_ARRAY)
		return MC_UNREAD;
	for (const McNode *author = authors->first; author != NULL; author = author->next)
		if (!is_readable(author))
			return MC_UNREAD;
	for (McNode *author = authors->first; author != NULL; author = author->next)
		if (!convert_author(arena, author, error))
			return MC_REFUSED;
	return MC_READ;
}

void
mc_strip_authors(McNode *authors)
{
	for (McNode *author = authors->first; author != NULL; author = author->next)
	{
		McNode *name = mc_node_member(author, NAME);
		McNode *is_ca = mc_node_member(author, IS_CA);

		if (name == NULL)
			continue;
		mc_node_become(author, &(McNode){.kind = MC_OBJECT});
		mc_node_append(author, name);
		if (is_ca != NULL)
			mc_node_append(author, is_ca);
	}
}
