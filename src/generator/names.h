/* Invented text.  Each function writes at "to", adds no terminator, and returns the end. */
#ifndef GENERATOR_NAMES_H
#define GENERATOR_NAMES_H

#include "generator/random.h"

#define SYNTHETIC_MARK "[synthetic]"

typedef enum NameKind
{
	NAME_INSTITUTION,
	NAME_FUNDER,
	NAME_VENUE,
	NAME_TOPIC,
	NAME_KEYWORD,
	NAME_PERSON
} NameKind;

/* Copy text, and return its end. */
static inline char *
append(char *to, const char *text)
{
	while (*text != '\0')
		*to++ = *text++;
	return to;
}

extern char *invent_name(char *to, NameKind kind, int rank);
extern char *draw_title(char *to, Random *random, bool in_french);

#endif
