#include "client/audit/plain_text.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "client/common/report.h"
#include "core/search/html.h"

/* Whether the tag that begins here has one of these names, in any namespace. */
static bool
is_named(const char *tag, const char *const *names)
{
	const char *end = tag + 1 + (tag[1] == '/');
	const char *name = end;

	for (; isalnum((unsigned char) *end) || *end == ':' || *end == '-'; end++)
		if (*end == ':')
			name = end + 1;
	for (; *names != NULL; names++)
		if (strlen(*names) == (size_t) (end - name) && strncasecmp(*names, name, end - name) == 0)
			return true;
	return false;
}

/* What a tag leaves behind, so that paragraphs do not run together, nor 10³ read as 103. */
static const char *
trace_of(const char *at, const McTag *tag)
{
	static const char *const blocks[] = {"p",  "br", "div", "sec", "title", "li", "list-item",
										 "tr", "td", "h1",	"h2",  "h3",	"h4", NULL};
	static const char *const superscripts[] = {"sup", NULL};

	if (is_named(at, blocks))
		return " ";
	return !tag->is_closing && is_named(at, superscripts) ? "^" : "";
}

void
append_plain_text(McBuffer *plain, const char *text)
{
	char *decoded = must_have(malloc(strlen(text) + 1));
	const char *end = decoded + mc_decode_entities(text, strlen(text), decoded);
	McTag tag;

	append(plain, "", 0);
	for (const char *at = decoded; at < end;)
	{
		if (*at == '<' && mc_read_tag(at, end, &tag))
		{
			const char *trace = trace_of(at, &tag);

			if (*trace != ' ' || (plain->length > 0 && plain->data[plain->length - 1] != ' '))
				append(plain, trace, strlen(trace));
			at = tag.end;
		}
		else
			append(plain, at++, 1);
	}
	free(decoded);
}
