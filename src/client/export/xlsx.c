/* An Excel workbook, with a sheet each for the rows, the methods and what the columns mean. */
#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "client/common/report.h"
#include "client/common/workbook/workbook.h"
#include "client/export/format.h"

/* The header takes one of a sheet's rows. */
#define MOST_ROWS (SHEET_MOST_ROWS - 1)

/* A spreadsheet keeps this many digits of a number. */
#define MOST_DIGITS 15

/* Shortened cells beyond this many are only counted. */
#define MOST_CELLS_NAMED 5

/* Widths are in characters. */
#define NARROW 16
#define TIMESTAMP 20
#define WIDE 60
#define PARAGRAPH 140

static Workbook *workbook;
static Sheet *table;
static int table_columns;
static long shortened_cells;

/* The paragraphs that the server has for the cohort or the audit, in English and French. */
static PGresult *
fetch_paragraphs(const Export *export)
{
	/* A cohort's paragraph speaks of its own release, so it would be false of another. */
	if (export->cohort != NULL)
		return server_query(export->server,
							"SELECT metacan.describe_cohort(cohort, lang)"
							" FROM metacan.cohorts, unnest('{en, fr}'::text[]) AS lang"
							" WHERE cohort = $1 AND model_version IS NOT DISTINCT FROM $2",
							PARAMETERS(export->cohort, export->model_version));
	if (export->audit != NULL)
		return server_query(
			export->server,
			"SELECT metacan.describe_audit($1, lang) FROM unnest('{en, fr}'::text[]) AS lang",
			PARAMETERS(export->audit));
	return NULL;
}

static void
add_methods(const Export *export)
{
	PGresult *paragraphs = fetch_paragraphs(export);
	Sheet *sheet = add_sheet(workbook, "Methods");
	long row = 0;

	sheet_column(sheet, 0, PARAGRAPH, CELL_WRAPPED);
	if (export->view != NULL || PQntuples(paragraphs) == 0)
		shortened_cells += !sheet_paragraph(sheet, row++, PARAGRAPH, export->description);
	for (int i = 0; i < PQntuples(paragraphs); i++)
		shortened_cells += !sheet_paragraph(sheet, row++, PARAGRAPH, PQgetvalue(paragraphs, i, 0));
	PQclear(paragraphs);
}

static PGresult *
fetch_comment(const Export *export, const char *column)
{
	if (export->view != NULL)
		return server_query(export->server,
							"SELECT col_description(attrelid, attnum) FROM pg_attribute"
							" WHERE attname = $1 AND attrelid = $2",
							PARAMETERS(column, export->relation));
	return server_query(
		export->server,
		"SELECT col_description(attrelid, attnum) FROM pg_attribute WHERE attname = $1"
		" AND attrelid = 'metacan.cohort_works'::regclass",
		PARAMETERS(column));
}

static void
add_glossary(const Export *export, const PGresult *columns)
{
	Sheet *sheet = add_sheet(workbook, "Columns");

	sheet_column(sheet, 0, 2 * NARROW, CELL_TEXT);
	sheet_column(sheet, 1, PARAGRAPH, CELL_TEXT);
	for (int i = 0; i < PQnfields(columns); i++)
	{
		PGresult *comment = fetch_comment(export, PQfname(columns, i));

		sheet_text(sheet, i, 0, PQfname(columns, i), CELL_HEADING);
		if (PQntuples(comment) > 0)
			shortened_cells += !sheet_text(sheet, i, 1, PQgetvalue(comment, 0, 0), CELL_TEXT);
		PQclear(comment);
	}
}

static void
add_table(const Export *export, const PGresult *columns)
{
	table = add_sheet(workbook, export->view != NULL ? "Rows" : "Works");
	table_columns = PQnfields(columns);
	for (int i = 0; i < table_columns; i++)
	{
		const char *name = PQfname(columns, i);
		ValueKind kind = kind_of_column(columns, i);
		int width = strcmp(name, "title") == 0 ? WIDE : (int) strlen(name) + 4;
		int least = kind == VALUE_DATE ? TIMESTAMP : NARROW;

		sheet_column(table, i, width > least ? width : least,
					 kind == VALUE_TEXT ? CELL_TEXT : CELL_PLAIN);
		sheet_text(table, 0, i, name, CELL_HEADING);
	}
	sheet_freeze(table, 1, 1);
}

static void
begin_sheets(Export *export, const PGresult *columns)
{
	if (export->rows > MOST_ROWS)
		fatal("The format csv has no such limit. Or export a cohort.",
			  "there are %ld %s, over Excel's limit of %ld for a sheet", export->rows,
			  name_of_rows(export, export->rows), MOST_ROWS);

	workbook = begin_workbook(&export->output);
	add_table(export, columns);

	/* A view is read on the role's own path, and our queries on none. */
	server_run(export->server, "SET search_path = pg_catalog", NO_PARAMETERS);
	add_methods(export);
	add_glossary(export, columns);
	server_run(export->server, "RESET search_path", NO_PARAMETERS);
}

/* Write a number, unless a spreadsheet lacks it: NaN, an infinity, or too long a whole part. */
static bool
write_number(long line, int column, const char *value)
{
	double number;

	errno = 0;
	number = strtod(value, NULL);
	if (errno != 0 || !isfinite(number) ||
		strspn(value + (value[0] == '-'), "0123456789") > MOST_DIGITS)
		return false;
	sheet_number(table, line, column, number);
	return true;
}

/* Write a value in its own type, if a spreadsheet has that. */
static bool
write_typed(long line, int column, ValueKind kind, const char *value)
{
	if (kind == VALUE_BOOLEAN)
		sheet_boolean(table, line, column, value[0] == 't');
	return kind == VALUE_BOOLEAN || (kind == VALUE_NUMBER && write_number(line, column, value)) ||
		   (kind == VALUE_DATE && sheet_date(table, line, column, value));
}

static void
report_shortened(const Export *export, const PGresult *row, long line, int column)
{
	if (++shortened_cells > MOST_CELLS_NAMED)
		return;
	if (export->view == NULL)
		report("warning", "\"%s\" of work %s is too long for a cell", PQfname(row, column),
			   PQgetvalue(row, 0, 0));
	else
		report("warning", "\"%s\" in row %ld is too long for a cell", PQfname(row, column),
			   line + 1);
}

static void
write_row(Export *export, const PGresult *row)
{
	long line = export->written + 1;

	for (int i = 0; i < PQnfields(row); i++)
	{
		const char *value = PQgetvalue(row, 0, i);

		if (value[0] != '\0' && !write_typed(line, i, kind_of_column(row, i), value) &&
			!sheet_text(table, line, i, value, CELL_TEXT))
			report_shortened(export, row, line, i);
	}
}

static void
end_sheets(Export *export)
{
	sheet_filter(table, 0, export->written, table_columns);
	progress_stage("compressing");
	finish_workbook(workbook);
	if (shortened_cells == 0)
		return;
	report("warning",
		   "%ld %s shortened to Excel's limit of %d characters, and marked so at the end",
		   shortened_cells, shortened_cells == 1 ? "cell was" : "cells were", SHEET_LONGEST_CELL);
	report("hint", "The format %s has the whole text.", export->view != NULL ? "csv" : "jsonl");
}

const Format xlsx_format = {
	.name = "xlsx", .begin = begin_sheets, .write = write_row, .end = end_sheets};
