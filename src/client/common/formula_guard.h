/*
 * A spreadsheet runs a CSV cell that begins with = + - or @ as a formula, even if it is quoted.
 * The exporter puts a guard before such text, and the loader takes it off again.
 */
#ifndef CLIENT_FORMULA_GUARD_H
#define CLIENT_FORMULA_GUARD_H

#include <stdbool.h>
#include <string.h>

/* The usual guard is the apostrophe alone, but a title from the site may begin with '@ or '-. */
#define FORMULA_GUARD "' "

/* Text that seems to have a guard already gets another, so that no text is changed by loading. */
static inline bool
needs_formula_guard(const char *text)
{
	while (strncmp(text, FORMULA_GUARD, strlen(FORMULA_GUARD)) == 0)
		text += strlen(FORMULA_GUARD);
	while (*text == ' ' || *text == '\t' || *text == '\r' || *text == '\n')
		text++;
	return *text == '=' || *text == '+' || *text == '-' || *text == '@';
}

static inline const char *
without_formula_guard(const char *cell)
{
	return strncmp(cell, FORMULA_GUARD, strlen(FORMULA_GUARD)) == 0 && needs_formula_guard(cell)
			   ? cell + strlen(FORMULA_GUARD)
			   : cell;
}

#endif
