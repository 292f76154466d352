/* Scalar values, in JSON or in CSV. */
#include "generator/output.h"

/* Append a null, which in CSV is an empty cell. */
void
put_null(Output *out)
{
	if (!out->is_csv)
		put(out, "null");
}

/* Append true or false. */
void
put_bool(Output *out, bool value)
{
	if (value)
		put(out, "true");
	else
		put(out, "false");
}

/* Append a whole number. */
void
put_integer(Output *out, uint64_t value)
{
	out->end = integer_print(out->end, value);
}

/* Append a score, or null for NULL. */
void
put_decimal(Output *out, const Decimal *value)
{
	if (value == NULL)
		put_null(out);
	else
		out->end = decimal_print(out->end, value);
}

/* Append text in double quotes, with "escape" before each special character. */
static void
put_quoted(Output *out, const char *text, const char *special, char escape)
{
	put(out, "\"");
	for (;;)
	{
		size_t plain = strcspn(text, special);

		memcpy(out->end, text, plain);
		out->end += plain;
		text += plain;
		if (*text == '\0')
			break;
		*out->end++ = escape;
		*out->end++ = *text++;
	}
	put(out, "\"");
}

/* Append text, or null for NULL.  Generated text has no character below U+0020. */
void
put_text(Output *out, const char *text)
{
	if (text == NULL)
		put_null(out);
	else if (!out->is_csv)
		put_quoted(out, text, "\"\\", '\\');
	else if (strpbrk(text, "\",") != NULL)
		put_quoted(out, text, "\"", '"');
	else
		put(out, text);
}
