/* Invented text.  Each function writes at "to", adds no terminator, and returns the end. */
#ifndef GENERATOR_NAMES_H
#define GENERATOR_NAMES_H

#include "random.h"

#define SYNTHETIC_MARK "[synthetic]"

/* Copy text, and return its end. */
static inline char *
append(char *to, const char *text)
{
	while (*text != '\0')
		*to++ = *text++;
	return to;
}

/* A name depends on its number alone, and different numbers give different names. */
extern char *name_institution(char *to, int number);
extern char *name_funder(char *to, int number);
extern char *name_venue(char *to, int number);
extern char *name_topic(char *to, int number);
extern char *name_keyword(char *to, int number);
extern char *name_person(char *to, int number);

extern char *draw_title(char *to, Random *random, bool in_french);

#endif
