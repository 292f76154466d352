#include "core/search/html.h"

#include <stdlib.h>
#include <string.h>

#include "core/search/characters.h"
#include "core/search/entities.h"
#include "core/util/error.h"

/* Longer than any name of an entity. */
#define NAME_SIZE 16

/* The names from HTML, JATS and MathML that publishers leave in titles. */
static const struct
{
	McTagKind kind;
	const char *names;
} known_tags[] = {
	{MC_TAG_STYLE, "a b big bold cite code em emphasis font i italic ovl roman span strong tt u "
				   "underline"},
	{MC_TAG_SUBSCRIPT, "sub inf"},
	{MC_TAG_SUPERSCRIPT, "sup"},
	{MC_TAG_SMALL_CAPITALS, "sc scp small"},
	{MC_TAG_MATH, "math formula inline-formula"},
	{MC_TAG_MATH_SUBSCRIPT, "msub msubsup"},
	{MC_TAG_MATH_PART, "mi mmultiscripts mn mo mover mprescripts mrow msqrt mstyle msup mtext"},
	{MC_TAG_BLOCK, "br div h1 h2 h3 h4 h5 h6 hr li mfrac ol p tex tex-math title ul"},
};

/* HTML reads the numbers 128 to 159 as Windows-1252 does.  Its five gaps are spaces here. */
static const uint16_t windows_1252[] = u"€ ‚ƒ„…†‡ˆ‰Š‹Œ Ž  ‘’“”•–—˜™š›œ žŸ";

static int
compare_entity(const void *name, const void *entity)
{
	return strcmp(name, ((const Entity *) entity)->name);
}

/* The character that a name such as "eacute", "#233" or "#xE9" stands for, or else 0. */
static uint32_t
entity_code(const char *name)
{
	const Entity *entity;

	if (name[0] == '#')
	{
		bool is_hex = mc_fold_ascii(name[1]) == 'x';
		const char *digits = name + 1 + is_hex;
		unsigned long code = strtoul(digits, NULL, is_hex ? 16 : 10);

		if (digits[strspn(digits, is_hex ? "0123456789abcdefABCDEF" : "0123456789")] != '\0')
			return 0;
		if (code >= 128 && code < 160)
			return windows_1252[code - 128];
		return code > 0x10FFFF || (code >= 0xD800 && code <= 0xDFFF) ? 0 : (uint32_t) code;
	}
	entity = bsearch(name, entities, MC_LENGTHOF(entities), sizeof(Entity), compare_entity);
	return entity != NULL ? entity->code : 0;
}

/* Read what follows an "&", and step past it if it is the rest of an entity. */
static uint32_t
read_entity(const char **at, const char *end)
{
	const char *semicolon = memchr(*at, ';', end - *at < NAME_SIZE ? end - *at : NAME_SIZE);
	char name[NAME_SIZE] = "";
	uint32_t code;

	if (semicolon == NULL)
		return 0;
	memcpy(name, *at, semicolon - *at);
	if ((code = entity_code(name)) != 0)
		*at = semicolon + 1;
	return code;
}

/*
 * Copy a text with its entities decoded, and return the new length, which is never greater.  Many
 * titles were escaped more than once, so an "&" that comes of an entity may begin another.
 */
size_t
mc_decode_entities(const char *text, size_t length, char *to)
{
	const char *end = text + length;
	size_t written = 0;

	while (text < end)
	{
		uint32_t code = '&';
		uint32_t next;

		if (*text++ != '&')
		{
			to[written++] = text[-1];
			continue;
		}
		while (code == '&' && (next = read_entity(&text, end)) != 0)
			code = next;
		written += mc_write_character(code, to + written);
	}
	return written;
}

static const char *
skip_spaces(const char *at, const char *end)
{
	while (at < end && (unsigned char) *at <= ' ')
		at++;
	return at;
}

/* A name is a letter, and then letters, digits, ":", "_" and "-". */
static const char *
skip_name(const char *at, const char *end)
{
	if (at < end && mc_fold_ascii(*at) >= 'a')
		while (at < end && (mc_fold_ascii(*at) || *at == ':' || *at == '_' || *at == '-'))
			at++;
	return at;
}

/*
 * Step past one name=value, or return NULL.  No value holds a "<", so however many there are in a
 * text, each byte is looked at for only one of them.
 */
static const char *
skip_attribute(const char *start, const char *end)
{
	const char *at = skip_name(start, end);
	const char *value = at + 1;

	if (at == start || end - at < 2 || *at != '=')
		return NULL;
	if (*value == '"' || *value == '\'')
	{
		for (at = value + 1; at < end && *at != *value && *at != '<';)
			at++;
		return at < end && *at == *value ? at + 1 : NULL;
	}
	for (at = value; at < end && (unsigned char) *at > ' ' && *at != '<' && *at != '>';)
		at++;
	return at;
}

/* Whether a tag is known, by its name without a namespace. */
static bool
find_kind(const char *name, size_t length, McTagKind *kind)
{
	const char *colon = memchr(name, ':', length);
	const char *local = colon != NULL ? colon + 1 : name;

	for (int i = 0; i < MC_LENGTHOF(known_tags); i++)
		if (mc_is_listed(known_tags[i].names, local, name + length - local))
		{
			*kind = known_tags[i].kind;
			return true;
		}
	*kind = MC_TAG_BLOCK;
	return false;
}

/*
 * Whether a tag begins at this "<".  One that closes is a tag whatever its name; any other needs
 * a known name, a namespace as in "mml:mi", or an attribute in quotes.
 */
bool
mc_read_tag(const char *at, const char *end, McTag *tag)
{
	const char *name;
	const char *next;
	size_t length;
	bool is_sure;

	tag->is_closing = end - at > 1 && at[1] == '/';
	name = at + 1 + tag->is_closing;
	at = skip_name(name, end);
	if ((length = at - name) == 0)
		return false;
	is_sure = tag->is_closing || memchr(name, ':', length - 1) != NULL;

	for (at = skip_spaces(at, end); (next = skip_attribute(at, end)) != NULL;)
	{
		is_sure = is_sure || next[-1] == '"' || next[-1] == '\'';
		at = skip_spaces(next, end);
	}
	at += at < end && *at == '/';
	if (at == end || *at != '>')
		return false;

	tag->end = at + 1;
	return find_kind(name, length, &tag->kind) || is_sure;
}
