/*
 * Appending JSON or CSV values to a buffer.  The same calls write both, so a row of the CSV export
 * cannot drift from the JSON one.  No record comes near RECORD_ROOM, so nothing here checks for
 * room.
 */
#ifndef GENERATOR_OUTPUT_H
#define GENERATOR_OUTPUT_H

#include <stdbool.h>
#include <string.h>

#include "generator/decimal.h"

#define RECORD_ROOM 32768

typedef struct Output
{
	char *end;
	bool is_csv;
	bool needs_comma;
} Output;

/* Append text as it stands. */
static inline void
put(Output *out, const char *text)
{
	size_t length = strlen(text);

	memcpy(out->end, text, length); /* NOLINT: the buffer is not a C string */
	out->end += length;
}

/* Start an array's element or a row's cell. */
static inline Output *
item(Output *out)
{
	if (out->needs_comma)
		*out->end++ = ',';
	out->needs_comma = true;
	return out;
}

/* Start an object's member, or the cell that stands for it. */
static inline Output *
key(Output *out, const char *name)
{
	item(out);
	if (!out->is_csv)
	{
		put(out, "\"");
		put(out, name);
		put(out, "\":");
	}
	return out;
}

/* Open an object, an array or a row. */
static inline void
begin(Output *out, const char *opening)
{
	put(out, opening);
	out->needs_comma = false;
}

/* Close it. */
static inline void
finish(Output *out, const char *closing)
{
	put(out, closing);
	out->needs_comma = true;
}

extern void put_null(Output *out);
extern void put_bool(Output *out, bool value);
extern void put_integer(Output *out, uint64_t value);
extern void put_decimal(Output *out, const Decimal *value);
extern void put_text(Output *out, const char *text);

#endif
