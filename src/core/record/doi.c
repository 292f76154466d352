#include "core/record/doi.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "core/record/cell.h"
#include "core/util/error.h"

typedef struct Text
{
	const char *at;
	const char *end;
} Text;

static bool
skip(Text *text, const char *prefix)
{
	size_t length = strlen(prefix);

	if ((size_t) (text->end - text->at) < length || strncasecmp(text->at, prefix, length) != 0)
		return false;
	text->at += length;
	return true;
}

static bool
skip_at_end(Text *text, const char *suffix)
{
	size_t length = strlen(suffix);

	if ((size_t) (text->end - text->at) < length ||
		strncasecmp(text->end - length, suffix, length) != 0)
		return false;
	text->end -= length;
	return true;
}

/* A DOI from a list may still have the end of its line. */
static void
trim(Text *text)
{
	do
	{
		size_t length = mc_cell_trim(&text->at, text->end - text->at);

		text->end = text->at + length;
	} while (skip(text, "\r") || skip(text, "\n") || skip_at_end(text, "\r") ||
			 skip_at_end(text, "\n"));
}

/* Skip the resolver's address.  A library's proxy makes "doi-org.proxy.example.ca" of its name. */
static bool
skip_resolver(Text *text)
{
	Text rest = *text;
	const char *slash;

	(void) (skip(&rest, "https://") || skip(&rest, "http://"));
	(void) (skip(&rest, "www.") || skip(&rest, "dx.") || skip(&rest, "dx-"));
	if (!skip(&rest, "doi.org") && !skip(&rest, "doi-org") && !skip(&rest, "hdl.handle.net"))
		return false;
	slash = memchr(rest.at, '/', rest.end - rest.at);
	if (slash != NULL)
		text->at = slash + 1;
	return slash != NULL;
}

/* What follows "10." and the registrant's number; NULL if the text begins otherwise. */
static const char *
after_registrant(Text text)
{
	if (!skip(&text, "10.") || text.at == text.end || *text.at < '0' || *text.at > '9')
		return NULL;
	while (text.at < text.end && ((*text.at >= '0' && *text.at <= '9') || *text.at == '.'))
		text.at++;
	return text.at;
}

bool
mc_is_bare_doi(const char *text, size_t length)
{
	const char *slash = after_registrant((Text){text, text + length});

	return slash != NULL && text + length - slash > 1 && *slash == '/';
}

/* The visible ASCII character that an escape such as "%2F" stands for; 0 if there is none. */
static char
unescaped(Text text)
{
	char digits[3] = {0};
	long code;

	if (text.end - text.at < 3 || *text.at != '%')
		return 0;
	memcpy(digits, text.at + 1, 2);
	code = strtol(digits, NULL, 16);
	return (char) (code > ' ' && code < 0x7F ? code : 0);
}

/* A bare DOI may have a "%" of its own, so only an address, or a DOI with no slash, is unescaped.
 */
size_t
mc_normal_doi(const char *text, size_t length, char *doi)
{
	static const char *const labels[] = {"urn:doi:", "info:doi/", "doi://", "doi", ":"};
	Text rest = {text, text + length};
	const char *before;
	bool is_escaped = false;
	size_t written = 0;

	trim(&rest);
	if (skip(&rest, "<"))
		skip_at_end(&rest, ">");

	/* PubMed puts its label last.  Others may be stacked, as in "DOI: https://doi.org/". */
	skip_at_end(&rest, " [doi]");
	do
	{
		before = rest.at;
		trim(&rest);
		if (skip_resolver(&rest))
			is_escaped = true;
		for (int i = 0; i < MC_LENGTHOF(labels) && before == rest.at; i++)
			skip(&rest, labels[i]);
	} while (before != rest.at);

	is_escaped = is_escaped || memchr(rest.at, '/', rest.end - rest.at) == NULL;
	while (rest.at < rest.end)
	{
		char character = (char) (is_escaped ? unescaped(rest) : 0);

		if (character != 0)
			rest.at += 3;
		else
			character = *rest.at++;
		doi[written++] = mc_small_letter(character);
	}
	return mc_is_bare_doi(doi, written) ? written : 0;
}
