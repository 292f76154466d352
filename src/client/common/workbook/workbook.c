#include "client/common/workbook/workbook.h"

#include <errno.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <xlsxwriter.h>

#include "client/common/report.h"
#include "client/common/workbook/check.h"
#include "core/record/cell.h"

/* Heights are in points. */
#define LINE_HEIGHT 15
#define HIGHEST_ROW 409

#define CHOICES_SHEET "Choices"

struct Sheet
{
	Workbook *workbook;
	lxw_worksheet *cells;
	long last_row; /* the last that has a cell, or -1 */
	Sheet *next;
};

struct Workbook
{
	Output *output;
	lxw_workbook *file;
	lxw_format *styles[CELL_STYLES];
	lxw_format *date_style;
	lxw_format *time_style;
	Sheet *sheets;
	Sheet *choices; /* the hidden sheet from which drop-downs take their lists, once there is one */
	long rows;		/* those with a cell, in all sheets */
	McBuffer escaped;
};

static void
check(const Sheet *sheet, lxw_error error)
{
	if (error != LXW_NO_ERROR)
		output_fail(sheet->workbook->output, lxw_strerror(error));
}

/* Check the writing of a cell, and count its row if that is new. */
static void
check_cell(Sheet *sheet, long row, lxw_error error)
{
	check(sheet, error);
	if (row == sheet->last_row)
		return;
	sheet->last_row = row;
	sheet->workbook->rows++;
	if (ferror(sheet->cells->optimize_tmpfile))
		output_fail(sheet->workbook->output, strerror(errno));
}

static lxw_format *
add_style(Workbook *workbook, const char *number_format)
{
	lxw_format *style = must_have(workbook_add_format(workbook->file));

	format_set_align(style, LXW_ALIGN_VERTICAL_TOP);
	if (number_format != NULL)
		format_set_num_format(style, number_format);
	return style;
}

/* Begin a workbook in the output's draft. */
Workbook *
begin_workbook(Output *output)
{
	/* The library then keeps the rows in a nameless file, which goes beside the output. */
	lxw_workbook_options options = {.constant_memory = LXW_TRUE};
	Workbook *workbook;
	char *path;

	if (output->draft_path == NULL)
		fatal("Name a file with -o.", "a workbook cannot be written to a pipe or a device");

	workbook = must_have(calloc(1, sizeof(*workbook)));
	workbook->output = output;
	path = must_have(strdup(output->draft_path));
	options.tmpdir = dirname(path);
	workbook->file = must_have(workbook_new_opt(output->draft_path, &options));
	free(path);

	/* Wrapped text lacks the format "@", in which some Excels show a long text as ####. */
	workbook->styles[CELL_TEXT] = add_style(workbook, "@");
	workbook->styles[CELL_WRAPPED] = add_style(workbook, NULL);
	format_set_text_wrap(workbook->styles[CELL_WRAPPED]);
	workbook->styles[CELL_HEADING] = add_style(workbook, NULL);
	format_set_bold(workbook->styles[CELL_HEADING]);
	workbook->styles[CELL_PLAIN] = add_style(workbook, NULL);
	workbook->date_style = add_style(workbook, "yyyy-mm-dd");
	workbook->time_style = add_style(workbook, "yyyy-mm-dd hh:mm:ss");
	return workbook;
}

/* Pack the workbook, and read it back. */
void
finish_workbook(Workbook *workbook)
{
	for (Sheet *sheet = workbook->sheets, *next; sheet != NULL; sheet = next)
	{
		/* Some readers refuse ZIP64, so only a sheet that nears 4 GB brings it on. */
		if (ftello(sheet->cells->optimize_tmpfile) > (off_t) 4000 * 1000 * 1000)
			workbook->file->options.use_zip64 = LXW_TRUE;
		next = sheet->next;
		free(sheet);
	}
	if (workbook_close(workbook->file) != LXW_NO_ERROR ||
		!workbook_is_whole(workbook->output->draft_path, workbook->rows))
		output_fail(workbook->output, "the workbook was cut short; the disk may be full");
	mc_buffer_free(&workbook->escaped);
	free(workbook);
}

/* Add a sheet after the others. */
Sheet *
add_sheet(Workbook *workbook, const char *name)
{
	Sheet *sheet = must_have(malloc(sizeof(*sheet)));

	*sheet = (Sheet){.workbook = workbook,
					 .cells = must_have(workbook_add_worksheet(workbook->file, name)),
					 .last_row = -1,
					 .next = workbook->sheets};
	workbook->sheets = sheet;
	return sheet;
}

/* Lay a column out. */
void
sheet_column(Sheet *sheet, int column, int width, CellStyle style)
{
	lxw_row_col_options options = {.hidden = width == 0};

	check(sheet, worksheet_set_column_opt(sheet->cells, column, column,
										  width > 0 ? width : LXW_DEF_COL_WIDTH,
										  sheet->workbook->styles[style], &options));
}

/* Set a row's height. */
void
sheet_row_lines(Sheet *sheet, long row, long lines)
{
	long height = lines * LINE_HEIGHT < HIGHEST_ROW ? lines * LINE_HEIGHT : HIGHEST_ROW;

	check(sheet, worksheet_set_row(sheet->cells, row, (double) height, NULL));
}

/* Freeze the panes. */
void
sheet_freeze(Sheet *sheet, int rows, int columns)
{
	worksheet_freeze_panes(sheet->cells, rows, columns);
}

/* Add an autofilter. */
void
sheet_filter(Sheet *sheet, long header_row, long last_row, int columns)
{
	check(sheet, worksheet_autofilter(sheet->cells, header_row, 0, last_row, columns - 1));
}

/* A list within the rule itself may have only 255 characters and no comma, so this names cells. */
void
sheet_drop_down(Sheet *sheet, int column, long first_row, long last_row, const char *const *choices,
				int count)
{
	Workbook *workbook = sheet->workbook;
	char list[64];
	lxw_data_validation rule = {.validate = LXW_VALIDATION_TYPE_LIST_FORMULA,
								.value_formula = list};
	long first_choice;

	if (workbook->choices == NULL)
	{
		workbook->choices = add_sheet(workbook, CHOICES_SHEET);
		worksheet_hide(workbook->choices->cells);
	}
	first_choice = workbook->choices->last_row + 1;
	for (int i = 0; i < count; i++)
		sheet_text(workbook->choices, first_choice + i, 0, choices[i], CELL_TEXT);

	/* A formula counts rows from 1. */
	(void) snprintf(list, sizeof(list), "=" CHOICES_SHEET "!$A$%ld:$A$%ld", first_choice + 1,
					first_choice + count);
	check(sheet, worksheet_data_validation_range(sheet->cells, first_row, column, last_row, column,
												 &rule));
}

/*
 * In a cell, _xHHHH_ stands for a character.  The library writes control characters so, but leaves
 * to us text that only looks like such an escape, and the two noncharacters that XML forbids.  This
 * gives what must stand for the character at "at", or NULL if it can stand for itself.
 */
static const char *
escape_of(const char *at)
{
	if (at[0] == '_' && at[1] == 'x' && strspn(at + 2, "0123456789abcdefABCDEF") == 4 &&
		at[6] == '_')
		return "_x005F_";
	if (at[0] == '\xEF' && at[1] == '\xBF' && (at[2] == '\xBE' || at[2] == '\xBF'))
		return at[2] == '\xBE' ? "_xFFFE_" : "_xFFFF_";
	return NULL;
}

/* Escape as many whole characters as fit in so many of Excel's units.  True if that was all. */
static bool
escape(McBuffer *escaped, const char *text, long room)
{
	const char *copied = text;
	const char *at = text;

	escaped->length = 0;
	for (; *at != '\0'; at++)
	{
		unsigned char byte = (unsigned char) *at;
		const char *replacement = escape_of(at);

		if (replacement != NULL)
			room -= (long) strlen(replacement);
		else
			room -= byte >= 0xF0 ? 2 : (byte & 0xC0) != 0x80;
		if (room < 0)
			break;
		if (replacement == NULL)
			continue;
		append(escaped, copied, at - copied);
		append(escaped, replacement, strlen(replacement));
		copied = at + (byte == '_' ? 1 : 3);
	}
	append(escaped, copied, at - copied);
	return *at == '\0';
}

/* Write a cell of text.  An empty text makes no cell. */
bool
sheet_text(Sheet *sheet, long row, int column, const char *text, CellStyle style)
{
	McBuffer *escaped = &sheet->workbook->escaped;
	bool fits = escape(escaped, text, SHEET_LONGEST_CELL);

	if (!fits)
	{
		escape(escaped, text, SHEET_LONGEST_CELL - (long) strlen(MC_SHORTENED_MARK));
		append(escaped, MC_SHORTENED_MARK, strlen(MC_SHORTENED_MARK));
	}
	if (text[0] != '\0')
		check_cell(sheet, row,
				   worksheet_write_string(sheet->cells, row, column, escaped->data,
										  sheet->workbook->styles[style]));
	return fits;
}

/* Write a paragraph. */
bool
sheet_paragraph(Sheet *sheet, long row, int width, const char *text)
{
	sheet_row_lines(sheet, row, (long) strlen(text) / width + 2);
	return sheet_text(sheet, row, 0, text, CELL_WRAPPED);
}

/* Write a finite number.  Its own style keeps the column's from turning it into text. */
void
sheet_number(Sheet *sheet, long row, int column, double number)
{
	check_cell(sheet, row,
			   worksheet_write_number(sheet->cells, row, column, number,
									  sheet->workbook->styles[CELL_PLAIN]));
}

/* Write TRUE or FALSE. */
void
sheet_boolean(Sheet *sheet, long row, int column, bool value)
{
	check_cell(sheet, row,
			   worksheet_write_boolean(sheet->cells, row, column, value,
									   sheet->workbook->styles[CELL_PLAIN]));
}

/* Spreadsheets disagree on the days before March 1900, and have none after the year 9999. */
bool
sheet_date(Sheet *sheet, long row, int column, const char *text)
{
	struct tm parts = {0};
	const char *after_day = strptime(text, "%Y-%m-%d", &parts);
	const char *seconds;
	lxw_datetime moment;

	if (after_day == NULL || strcmp(text, "1900-03-01") < 0 || strstr(text, "BC") != NULL)
		return false;
	seconds = strptime(after_day, " %H:%M:", &parts);
	moment = (lxw_datetime){parts.tm_year + 1900, parts.tm_mon + 1,
							parts.tm_mday,		  parts.tm_hour,
							parts.tm_min,		  seconds != NULL ? strtod(seconds, NULL) : 0};
	check_cell(sheet, row,
			   worksheet_write_datetime(sheet->cells, row, column, &moment,
										seconds != NULL ? sheet->workbook->time_style
														: sheet->workbook->date_style));
	return true;
}
