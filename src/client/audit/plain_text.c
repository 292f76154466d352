#include "client/audit/plain_text.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "client/common/report.h"
#include "core/search/html.h"
#include "core/util/error.h"

/* Real formulas nest some twenty deep.  Deeper parts keep their text, and get no signs. */
#define DEEPEST_FORMULA 100

/* MathML says these by the order of an element's children, so they leave no character behind. */
static const struct
{
	const char *names[2];
	const char *before;
	const char *after_children[3];
	const char *after;
} layouts[] = {
	{{"msup"}, "", {"^"}, ""},
	{{"msubsup"}, "", {"_", "^"}, ""},
	{{"mfrac"}, "(", {")/("}, ")"},
	{{"msqrt"}, "√(", {NULL}, ")"},
};

/* The elements that are open, from the outermost that has a layout. */
typedef struct Formula
{
	long depth;
	struct
	{
		const char *const *next_sign;
		const char *after;
	} open[DEEPEST_FORMULA];
} Formula;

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

static void
open_element(Formula *formula, const char *at, McBuffer *plain)
{
	static const char *const no_signs[] = {NULL};
	int found = 0;
	bool has_layout;

	while (found < MC_LENGTHOF(layouts) && !is_named(at, layouts[found].names))
		found++;
	has_layout = found < MC_LENGTHOF(layouts);
	if ((!has_layout && formula->depth == 0) || formula->depth++ >= DEEPEST_FORMULA)
		return;
	formula->open[formula->depth - 1].next_sign =
		has_layout ? layouts[found].after_children : no_signs;
	formula->open[formula->depth - 1].after = has_layout ? layouts[found].after : "";
	append_format(plain, "%s", has_layout ? layouts[found].before : "");
}

static void
close_element(Formula *formula, McBuffer *plain)
{
	if (formula->depth == 0 || --formula->depth >= DEEPEST_FORMULA)
		return;
	append_format(plain, "%s", formula->open[formula->depth].after);
	if (formula->depth > 0 && *formula->open[formula->depth - 1].next_sign != NULL)
		append_format(plain, "%s", *formula->open[formula->depth - 1].next_sign++);
}

void
append_plain_text(McBuffer *plain, const char *text)
{
	char *decoded = must_have(malloc(strlen(text) + 1));
	const char *end = decoded + mc_decode_entities(text, strlen(text), decoded);
	Formula formula = {0};
	McTag tag;

	append(plain, "", 0);
	for (const char *at = decoded; at < end;)
	{
		if (*at == '<' && mc_read_tag(at, end, &tag))
		{
			const char *trace = trace_of(at, &tag);

			if (*trace != ' ' || (plain->length > 0 && plain->data[plain->length - 1] != ' '))
				append(plain, trace, strlen(trace));
			if (!tag.is_closing)
				open_element(&formula, at, plain);
			if (tag.is_closing || tag.end[-2] == '/')
				close_element(&formula, plain);
			at = tag.end;
		}
		else
			append(plain, at++, 1);
	}
	free(decoded);
}
