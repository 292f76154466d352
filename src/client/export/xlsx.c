/* An Excel workbook, with a sheet each for the works, the methods and what the columns mean. */
#include <errno.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <xlsxwriter.h>

#include "client/common/report.h"
#include "client/export/format.h"
#include "client/export/xlsx_check.h"

/* Excel's limits.  A cell's length is in UTF-16 units, and the header takes one of the rows. */
#define MOST_WORKS (LXW_ROW_MAX - 1L)
#define LONGEST_CELL 32767
#define OTHER_FORMATS "The formats csv and jsonl have no such limit."

/* Widths are in characters, and heights in points. */
#define NARROW 16
#define WIDE 60
#define PARAGRAPH 140
#define LINE_HEIGHT 15
#define HIGHEST_ROW 409

static lxw_workbook *workbook;
static lxw_worksheet *works;
static lxw_format *heading;
static lxw_format *as_text;
static lxw_format *wrapped;
static long other_rows; /* in all sheets, besides the works */

static void
check(const Export *export, lxw_error error)
{
	if (error != LXW_NO_ERROR)
		output_fail(&export->output, lxw_strerror(error));
}

static bool
looks_like_an_escape(const char *text)
{
	return text[0] == '_' && text[1] == 'x' && strspn(text + 2, "0123456789abcdefABCDEF") == 4 &&
		   text[6] == '_';
}

/*
 * In a cell, _xHHHH_ stands for a character.  The library writes control characters so, but leaves
 * to us text that only looks like such an escape, and the two noncharacters that XML forbids.
 * Returns the text's length as Excel counts it, escapes included.
 */
static long
escape(McBuffer *escaped, const char *text)
{
	const char *copied = text;
	const char *at = text;
	long length = 0;

	escaped->length = 0;
	for (; *at != '\0'; at++)
	{
		unsigned char byte = (unsigned char) *at;
		const char *replacement = NULL;

		length += byte >= 0xF0 ? 2 : (byte & 0xC0) != 0x80;
		if (looks_like_an_escape(at))
			replacement = "_x005F_";
		else if (byte == 0xEF && at[1] == '\xBF' && (at[2] == '\xBE' || at[2] == '\xBF'))
			replacement = at[2] == '\xBE' ? "_xFFFE_" : "_xFFFF_";
		if (replacement == NULL)
			continue;
		append(escaped, copied, at - copied);
		append(escaped, replacement, strlen(replacement));
		copied = at + (byte == '_' ? 1 : 3);
		length += (long) strlen(replacement) - 1;
	}
	append(escaped, copied, at - copied);
	return length;
}

/* Write a cell that is never a formula.  This is false if the text does not fit. */
static bool
write_text(const Export *export, lxw_worksheet *sheet, long row, int column, const char *text,
		   lxw_format *style)
{
	static McBuffer escaped;

	if (escape(&escaped, text) > LONGEST_CELL)
		return false;
	check(export, worksheet_write_string(sheet, row, column, escaped.data, style));
	return true;
}

/* Write a paragraph in a row that is high enough to show it. */
static void
write_paragraph(const Export *export, lxw_worksheet *sheet, int row, const char *text)
{
	size_t height = (strlen(text) / PARAGRAPH + 2) * LINE_HEIGHT;

	other_rows++;
	worksheet_set_row(sheet, row, height < HIGHEST_ROW ? (double) height : HIGHEST_ROW, NULL);
	if (!write_text(export, sheet, row, 0, text, wrapped))
		fatal(OTHER_FORMATS, "the methods paragraph is over Excel's limit of %d characters",
			  LONGEST_CELL);
}

static void
add_methods(const Export *export)
{
	/* A cohort's paragraph speaks of its own release, so it would be false of another. */
	PGresult *described =
		server_query(export->server,
					 "SELECT metacan.describe_cohort(cohort, lang)"
					 " FROM metacan.cohorts, unnest('{en, fr}'::text[]) AS lang"
					 " WHERE cohort = $1 AND model_version IS NOT DISTINCT FROM $2",
					 PARAMETERS(export->cohort, export->model_version));
	lxw_worksheet *sheet = must_have(workbook_add_worksheet(workbook, "Methods"));

	worksheet_set_column(sheet, 0, 0, PARAGRAPH, NULL);
	for (int i = 0; i < PQntuples(described); i++)
		write_paragraph(export, sheet, i, PQgetvalue(described, i, 0));
	if (PQntuples(described) == 0)
		write_paragraph(export, sheet, 0, export->description);
	PQclear(described);
}

static void
add_glossary(const Export *export, const PGresult *columns)
{
	lxw_worksheet *sheet = must_have(workbook_add_worksheet(workbook, "Columns"));

	worksheet_set_column(sheet, 0, 0, 2 * NARROW, NULL);
	worksheet_set_column(sheet, 1, 1, PARAGRAPH, NULL);
	for (int i = 0; i < PQnfields(columns); i++)
	{
		PGresult *comment = server_query(
			export->server,
			"SELECT col_description(attrelid, attnum) FROM pg_attribute WHERE attname = $1"
			" AND attrelid IN ('metacan.works'::regclass, 'metacan.work_predictions'::regclass)",
			PARAMETERS(PQfname(columns, i)));

		other_rows++;
		write_text(export, sheet, i, 0, PQfname(columns, i), heading);
		if (PQntuples(comment) > 0)
			write_text(export, sheet, i, 1, PQgetvalue(comment, 0, 0), NULL);
		PQclear(comment);
	}
}

static void
add_works(const Export *export, const PGresult *columns)
{
	works = must_have(workbook_add_worksheet(workbook, "Works"));
	for (int i = 0; i < PQnfields(columns); i++)
	{
		const char *name = PQfname(columns, i);
		size_t width = strcmp(name, "title") == 0 ? WIDE : strlen(name) + 4;

		worksheet_set_column(works, i, i, width > NARROW ? (double) width : NARROW, NULL);
		write_text(export, works, 0, i, name, heading);
	}
	other_rows++;
	worksheet_freeze_panes(works, 1, 1);
	worksheet_autofilter(works, 0, 0, export->works, PQnfields(columns) - 1);
}

static void
begin_workbook(Export *export, const PGresult *columns)
{
	/* The library then keeps the rows in a nameless file, which goes beside the output. */
	lxw_workbook_options options = {.constant_memory = LXW_TRUE};
	char *path;

	if (export->output.draft_path == NULL)
		fatal("Name a file with -o.", "a workbook cannot be written to a pipe or a device");
	if (export->works > MOST_WORKS)
		fatal(OTHER_FORMATS " Or export a cohort.",
			  "there are %ld works, over Excel's limit of %ld for a sheet", export->works,
			  MOST_WORKS);

	path = must_have(strdup(export->output.draft_path));
	options.tmpdir = dirname(path);
	workbook = must_have(workbook_new_opt(export->output.draft_path, &options));
	free(path);

	heading = must_have(workbook_add_format(workbook));
	format_set_bold(heading);
	wrapped = must_have(workbook_add_format(workbook));
	format_set_text_wrap(wrapped);
	format_set_align(wrapped, LXW_ALIGN_VERTICAL_TOP);

	/* In the format "@", a title stays text even after somebody edits its cell. */
	as_text = must_have(workbook_add_format(workbook));
	format_set_num_format(as_text, "@");

	add_works(export, columns);
	add_methods(export);
	add_glossary(export, columns);
}

static void
write_work(Export *export, const PGresult *row)
{
	long line = export->written + 1;

	for (int i = 0; i < PQnfields(row); i++)
	{
		const char *value = PQgetvalue(row, 0, i);
		ValueKind kind = kind_of_column(row, i);

		if (value[0] == '\0')
			continue;
		if (kind == VALUE_BOOLEAN)
			check(export, worksheet_write_boolean(works, line, i, value[0] == 't', NULL));
		else if (kind == VALUE_NUMBER)
			check(export, worksheet_write_number(works, line, i, strtod(value, NULL), NULL));
		else if (!write_text(export, works, line, i, value, as_text))
			fatal(OTHER_FORMATS,
				  "\"%s\" of work %s is over Excel's limit of %d characters for a cell",
				  PQfname(row, i), PQgetvalue(row, 0, 0), LONGEST_CELL);
	}
	if (ferror(works->optimize_tmpfile))
		output_fail(&export->output, strerror(errno));
}

static void
end_workbook(Export *export)
{
	/* Some readers refuse ZIP64, so only a sheet that nears 4 GB gets it. */
	workbook->options.use_zip64 = ftello(works->optimize_tmpfile) > (off_t) 4000 * 1000 * 1000;

	progress_stage("compressing");
	if (workbook_close(workbook) != LXW_NO_ERROR ||
		!workbook_is_whole(export->output.draft_path, other_rows + export->written))
		output_fail(&export->output, "the workbook was cut short; the disk may be full");
}

const Format xlsx_format = {
	.name = "xlsx", .begin = begin_workbook, .write = write_work, .end = end_workbook};
