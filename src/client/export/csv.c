/* The site's CSV: RFC 4180, but with LF, and with an empty cell for NULL. */
#include "client/common/formula_guard.h"
#include "client/export/format.h"

static void
write_header(Export *export, const PGresult *columns)
{
	for (int i = 0; i < PQnfields(columns); i++)
		(void) fprintf(export->output.stream, "%s%s", i > 0 ? "," : "", PQfname(columns, i));
	(void) fputc('\n', export->output.stream);
}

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
		if (value[0] == '\0')
			continue;
		if (kind == VALUE_TEXT)
			write_text(value, stream);
		else if (kind == VALUE_BOOLEAN)
			(void) fputs(value[0] == 't' ? "true" : "false", stream);
		else
			(void) fputs(value, stream);
	}
	(void) putc_unlocked('\n', stream);
}

const Format csv_format = {.name = "csv", .begin = write_header, .write = write_row};
