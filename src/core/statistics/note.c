/* The remarks that go with a statistic. */
#include "core/statistics/note.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

/* Append a remark, after a semicolon unless it is the first. */
void
mc_note_add(McNote *note, const char *format, ...)
{
	size_t used = strlen(note->text);
	va_list arguments;

	if (used > 0 && used + 2 < sizeof(note->text))
	{
		note->text[used++] = ';';
		note->text[used++] = ' ';
	}
	va_start(arguments, format);
	(void) vsnprintf(note->text + used, sizeof(note->text) - used, format, arguments);
	va_end(arguments);
}
