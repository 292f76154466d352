/* CSV as the site writes it: RFC 4180, but with LF, and with an empty cell for NULL. */
#include "client/common/formula_guard.h"
#include "client/common/utf8.h"
#include "client/export/format.h"

/* All text is quoted, since some programs then keep "1-2" and "NA" as text. */
static void
write_text(const char *text, FILE *stream)
{
	(void) fputs(needs_formula_guard(text) ? "\"" FORMULA_GUARD : "\"", stream);
	for (; *text != '\0'; text++)
	{
		if (*text == '"')
			(void) putc_unlocked('"', stream);
		(void) putc_unlocked(*text, stream);
	}
	(void) putc_unlocked('"', stream);
}

/* Without a byte-order mark, Excel reads the file in the system's code page and garbles accents. */
static void
write_header(Export *export, const PGresult *columns)
{
	FILE *stream = export->output.stream;

	(void) fputs(UTF8_BOM, stream);
	for (int i = 0; i < PQnfields(columns); i++)
	{
		const char *name = PQfname(columns, i);

		if (i > 0)
			(void) fputc(',', stream);
		if (name[strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789_")] == '\0')
			(void) fputs(name, stream);
		else
			write_text(name, stream);
	}
	(void) fputc('\n', stream);
}

/*
 * A view's empty text is "", to tell it from NULL; the site makes no such difference.  Readers skip
 * a blank line, so the NULL of a row with one cell is "" too.
 */
static bool
quotes_empty_cell(const Export *export, const PGresult *row, int column)
{
	return export->view != NULL && (!PQgetisnull(row, 0, column) || PQnfields(row) == 1);
}

static void
write_row(Export *export, const PGresult *row)
{
	FILE *stream = export->output.stream;

	for (int i = 0; i < PQnfields(row); i++)
	{
		const char *value = PQgetvalue(row, 0, i);
		ValueKind kind = kind_of_column(row, i);

		if (i > 0)
			(void) putc_unlocked(',', stream);

		if (value[0] == '\0' && !quotes_empty_cell(export, row, i))
			continue;
		if (kind == VALUE_TEXT || value[0] == '\0')
			write_text(value, stream);
		else if (kind == VALUE_BOOLEAN)
			(void) fputs(value[0] == 't' ? "true" : "false", stream);
		else
			(void) fputs(value, stream);
	}
	(void) putc_unlocked('\n', stream);
}

const Format csv_format = {.name = "csv", .begin = write_header, .write = write_row};
