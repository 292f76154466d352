/* The HTML in titles.  They are not documents: "p<0.05 and n>10" and "<Review>" are text. */
#ifndef MC_HTML_H
#define MC_HTML_H

#include <stdbool.h>
#include <stddef.h>

/* Each is a bit, so that a number can hold a set of them. */
typedef enum McTagKind
{
	MC_TAG_BLOCK = 1, /* a paragraph, a line break, or a tag that is not known */
	MC_TAG_STYLE = 2,
	MC_TAG_SMALL_CAPITALS = 4,
	MC_TAG_SUBSCRIPT = 8,
	MC_TAG_SUPERSCRIPT = 16,
	MC_TAG_MATH = 32, /* around a whole formula */
	MC_TAG_MATH_PART = 64,
	MC_TAG_MATH_SUBSCRIPT = 128
} McTagKind;

typedef struct McTag
{
	const char *end; /* just after it */
	bool is_closing;
	McTagKind kind;
} McTag;

extern size_t mc_decode_entities(const char *text, size_t length, char *to);
extern bool mc_read_tag(const char *at, const char *end, McTag *tag);

#endif
