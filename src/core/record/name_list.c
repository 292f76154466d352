#include "core/record/name_list.h"

#include <stdbool.h>
#include <string.h>

#include "core/util/spelling.h"

#define MAX_ENTITY 8

static bool
is_entity_name(const char *name, size_t length)
{
	static const char *const marks[] = {
		"amp",	 "lt",	  "gt",	   "quot",	"apos",	 "nbsp",  "ndash", "mdash", "lsquo",
		"rsquo", "ldquo", "rdquo", "laquo", "raquo", "reg",	  "copy",  "trade", "deg",
		"szlig", "aelig", "oelig", "alpha", "beta",	 "gamma", "delta", "mu",	"hellip"};
	static const char *const accents[] = {"acute", "grave", "circ", "uml",
										  "cedil", "tilde", "ring", "slash"};

	if (length > 1 && name[0] == '#')
		return strspn(name + 1, "0123456789abcdefxABCDEFX") == length - 1;
	for (int i = 0; i < MC_LENGTHOF(marks); i++)
		if (mc_word_equals(name, length, marks[i]))
			return true;
	for (int i = 0; i < MC_LENGTHOF(accents) && length > 1; i++)
		if (mc_word_equals(name + 1, length - 1, accents[i]))
			return true;
	return false;
}

/* Whether a semicolon ends an HTML entity.  That in "AT&T; Bell" does not, so names are listed. */
static bool
ends_entity(const char *list, const char *semicolon)
{
	const char *name = semicolon;

	while (name > list && semicolon - name < MAX_ENTITY && name[-1] != '&' && name[-1] != ';')
		name--;

	/* Text that was escaped twice has "&amp;amp;". */
	return ((name > list && name[-1] == '&') ||
			(name - list >= 5 && memcmp(name - 5, "&amp;", 5) == 0)) &&
		   is_entity_name(name, semicolon - name);
}

/* "Fish &amp; Game Trust" is one name. */
size_t
mc_first_name_length(const char *list, size_t length)
{
	const char *end = list + length;

	for (const char *at = list; (at = memchr(at, ';', end - at)) != NULL; at++)
		if (at + 1 < end && at[1] == ' ' && !ends_entity(list, at))
			return at - list;
	return length;
}
