/* The HTML in titles.  They are not documents: "p<0.05 and n>10" and "<Review>" are text. */
#ifndef MC_HTML_H
#define MC_HTML_H

#include <stdbool.h>
#include <stddef.h>

typedef struct McTag
{
	const char *end; /* just after it */
	bool is_closing;
	bool is_script; /* a subscript or a superscript */
} McTag;

extern size_t mc_decode_entities(const char *text, size_t length, char *to);
extern bool mc_read_tag(const char *at, const char *end, McTag *tag);

#endif
