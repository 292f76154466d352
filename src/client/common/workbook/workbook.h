/*
 * An Excel workbook, written in constant memory.  Any failure ends the program, and leaves no file.
 *
 * Rows and columns count from 0.  A sheet's rows must be written in order, since each goes to the
 * disk when the next is begun.  Widths are in characters.
 */
#ifndef CLIENT_WORKBOOK_H
#define CLIENT_WORKBOOK_H

#include <stdbool.h>

#include "client/common/output.h"

/* Excel's limits.  A cell's length is in UTF-16 units. */
#define SHEET_MOST_ROWS 1048576L
#define SHEET_LONGEST_CELL 32767

typedef struct Workbook Workbook;
typedef struct Sheet Sheet;

typedef enum CellStyle
{
	CELL_PLAIN,	  /* the spreadsheet's default, for a column of numbers */
	CELL_TEXT,	  /* one line, which stays text even after somebody edits the cell */
	CELL_WRAPPED, /* as many lines as the text needs */
	CELL_HEADING, /* bold */
	CELL_STYLES
} CellStyle;

/* The output must be a file.  Call output_finish() after finish_workbook(), which frees all. */
extern Workbook *begin_workbook(Output *output);
extern void finish_workbook(Workbook *workbook);

/* The first sheet is the one that opens, and so the one that "Save as CSV" saves. */
extern Sheet *add_sheet(Workbook *workbook, const char *name);

/* Set a column's width, and the style of its empty cells.  A width of 0 hides the column. */
extern void sheet_column(Sheet *sheet, int column, int width, CellStyle style);

/* Make the row that is about to be written so many lines high, as far as Excel allows. */
extern void sheet_row_lines(Sheet *sheet, long row, long lines);

/* Keep so many rows and columns in view. */
extern void sheet_freeze(Sheet *sheet, int rows, int columns);

/* Give a table the buttons that sort and filter it.  This may come after its rows. */
extern void sheet_filter(Sheet *sheet, long header_row, long last_row, int columns);

/* Let these cells of a column take only one of the choices, from a drop-down list, or nothing. */
extern void sheet_drop_down(Sheet *sheet, int column, long first_row, long last_row,
							const char *const *choices, int count);

/*
 * Write text, which is never a formula.  Text that is too long for a cell is shortened, and ends in
 * a mark that says so; the result is then false, and the caller should tell the user.
 */
extern bool sheet_text(Sheet *sheet, long row, int column, const char *text, CellStyle style);

/* The same, wrapped in the first column, which has this width, in a row high enough to show it. */
extern bool sheet_paragraph(Sheet *sheet, long row, int width, const char *text);

extern void sheet_number(Sheet *sheet, long row, int column, double number);
extern void sheet_boolean(Sheet *sheet, long row, int column, bool value);

/* Write an ISO date, with or without a time.  False, and nothing written, if Excel lacks that day.
 */
extern bool sheet_date(Sheet *sheet, long row, int column, const char *text);

#endif
