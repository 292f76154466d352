#include "core/util/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

/* Describe a failure, without a hint. */
void
mc_set_error(McError *error, McErrorKind kind, const char *format, ...)
{
	va_list arguments;

	error->kind = kind;
	error->hint[0] = '\0';
	va_start(arguments, format);
	(void) vsnprintf(error->message, sizeof(error->message), format, arguments);
	va_end(arguments);
}

/* Add the next step to a failure. */
void
mc_set_hint(McError *error, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	(void) vsnprintf(error->hint, sizeof(error->hint), format, arguments);
	va_end(arguments);
}

/* Cut UTF-8 text between characters, and blank what a terminal would obey. */
McExcerpt
mc_excerpt(const char *text, size_t length)
{
	McExcerpt excerpt = {{0}};
	size_t kept = length;

	if (length > sizeof(excerpt.text) - sizeof("..."))
	{
		kept = sizeof(excerpt.text) - sizeof("...");
		while (kept > 0 && (text[kept] & 0xC0) == 0x80)
			kept--;
		memcpy(excerpt.text + kept, "...", sizeof("..."));
	}
	memcpy(excerpt.text, text, kept);
	for (size_t i = 0; i < kept; i++)
		if ((unsigned char) text[i] < ' ')
			excerpt.text[i] = ' ';
	return excerpt;
}
