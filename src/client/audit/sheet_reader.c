#include "client/audit/sheet_reader.h"

#include <csv.h>
#include <string.h>
#include <strings.h>

#include "client/audit/sheet_columns.h"
#include "client/common/report.h"
#include "client/common/utf8.h"
#include "core/record/cell.h"

#define SEPARATORS ",;\t|"
#define ABSENT (-1)

/* Twice the largest wave.  A row takes about a kilobyte of memory, however short it is. */
#define MOST_ROWS 200000

typedef enum Field
{
	FIELD_WORK,
	FIELD_VERDICT,
	FIELD_NOTE,
	FIELD_KEY,
	FIELDS
} Field;

static const char *const headings[FIELDS] = {HEADING_WORK, HEADING_VERDICT, HEADING_NOTE,
											 HEADING_KEY};
static const char *const json_keys[FIELDS] = {"work", "verdict", "note", "key"};

/* The text is read twice, since a sort may have left the header anywhere among the rows. */
typedef struct Reader
{
	const char *path;
	int columns[FIELDS]; /* where the header has each field, once it is found */
	bool has_header;
	json_object *rows; /* NULL while the header is sought */

	long row;		/* as the spreadsheet numbers it */
	McBuffer cells; /* of this row, trimmed, each ending in a NUL */
	int last_terminator;
} Reader;

static void
take_cell(void *cell, size_t length, void *argument)
{
	Reader *reader = argument;
	const char *text = length > 0 ? cell : "";

	length = mc_cell_trim(&text, length);
	append(&reader->cells, text, length);
	reader->cells.length++;
}

/* Whether this row is a header, and if so where it has each field. */
static bool
find_headings(const Reader *reader, int columns[FIELDS])
{
	const char *end = reader->cells.data + reader->cells.length;
	const char *repeated = NULL;
	int column = 0;

	for (int field = 0; field < FIELDS; field++)
		columns[field] = ABSENT;
	for (const char *cell = reader->cells.data; cell < end; cell += strlen(cell) + 1, column++)
		for (int field = 0; field < FIELDS; field++)
			if (strcasecmp(cell, headings[field]) == 0)
			{
				repeated = columns[field] != ABSENT ? headings[field] : repeated;
				columns[field] = column;
			}

	if (columns[FIELD_VERDICT] == ABSENT || columns[FIELD_KEY] == ABSENT)
		return false;
	if (repeated != NULL)
		fatal("Rename the one that is not to be imported.",
			  "%s: the header has the column \"%s\" twice", reader->path, repeated);
	return true;
}

static const char *
cell_of(const Reader *reader, Field field)
{
	const char *end = reader->cells.data + reader->cells.length;
	const char *cell = reader->cells.data;

	for (int column = 0; column < reader->columns[field] && cell < end; column++)
		cell += strlen(cell) + 1;
	return reader->columns[field] != ABSENT && cell < end ? cell : "";
}

static bool
is_ascii(const char *text)
{
	while (*text != '\0' && (*text & 0x80) == 0)
		text++;
	return *text == '\0';
}

/*
 * Titles and abstracts are not read, so their encoding does not matter, and most sheets import
 * however they were saved.  An accent in a verdict or a note is trusted if the key's came through.
 */
static void
check_encoding(const Reader *reader, Field field)
{
	const char *text = cell_of(reader, field);
	const char *key_end = cell_of(reader, FIELD_KEY);
	McError error;

	while (*key_end != '\0' && (*key_end & 0x80) == 0)
		key_end++;
	if (!is_ascii(text) && (!check_utf8(text, strlen(text), &error) ||
							(*key_end != '\0' && strcmp(key_end, KEY_END) != 0)))
		fatal("Save the sheet as \"CSV UTF-8\", and import it without --encoding.  Or name its "
			  "encoding: Excel's plain \"CSV\" is --encoding WINDOWS-1252 on Windows, and "
			  "--encoding MACINTOSH on a Mac.",
			  "%s: the %s in row %ld would be garbled, since the file has another encoding",
			  reader->path, json_keys[field], reader->row);
}

static void
add_row(Reader *reader)
{
	json_object *row = must_have(json_object_new_object());
	McBuffer text = {0};

	check_encoding(reader, FIELD_VERDICT);
	check_encoding(reader, FIELD_NOTE);
	for (int field = 0; field < FIELDS; field++)
	{
		const char *cell = cell_of(reader, field);

		text.length = 0;
		append_as_utf8(&text, cell, strlen(cell));
		if (text.length > 0)
			json_object_object_add(row, json_keys[field],
								   must_have(json_object_new_string(text.data)));
	}
	mc_buffer_free(&text);

	if (json_object_object_length(row) == 0)
	{
		json_object_put(row);
		return;
	}
	if (json_object_array_length(reader->rows) == MOST_ROWS)
		fatal("A column may have been filled down past the last work.",
			  "%s: the sheet has more than %d rows", reader->path, MOST_ROWS);
	json_object_object_add(row, "row", must_have(json_object_new_int64(reader->row)));
	if (json_object_array_add(reader->rows, row) != 0)
		fatal(NULL, "out of memory");
}

static void
end_row(int terminator, void *argument)
{
	Reader *reader = argument;
	bool is_empty = reader->cells.length == 0;
	int columns[FIELDS];

	reader->row += !(is_empty && terminator == '\n' && reader->last_terminator == '\r');
	reader->last_terminator = terminator;
	if (is_empty)
		return;

	/* Sheets that were joined together each bring a header for the rows below it. */
	if (find_headings(reader, columns))
	{
		if (!reader->has_header || reader->rows != NULL)
			memcpy(reader->columns, columns, sizeof(columns));
		reader->has_header = true;
	}
	else if (reader->rows != NULL)
		add_row(reader);
	reader->cells.length = 0;
}

/* A tab is a separator here, and never padding. */
static int
is_space(unsigned char c)
{
	return c == ' ';
}

/* This is false if the text ends inside a quoted cell. */
static bool
parse(Reader *reader, const char *text, char separator)
{
	struct csv_parser parser;
	bool is_whole;

	reader->row = 0;
	reader->cells.length = 0;
	reader->last_terminator = 0;
	csv_init(&parser, CSV_REPALL_NL);
	csv_set_delim(&parser, separator);
	csv_set_space_func(&parser, is_space);
	csv_set_blk_size(&parser, strlen(text) + 1);
	if (csv_parse(&parser, text, strlen(text), take_cell, end_row, reader) != strlen(text))
		fatal(NULL, "out of memory");
	csv_set_opts(&parser, CSV_STRICT | CSV_STRICT_FINI);
	is_whole = csv_fini(&parser, take_cell, end_row, reader) == 0;
	csv_free(&parser);
	return is_whole;
}

json_object *
read_sheet(const char *path, const char *text)
{
	Reader reader = {.path = path};
	const char *separator = SEPARATORS;

	for (; *separator != '\0'; separator++)
	{
		(void) parse(&reader, text, *separator);
		if (reader.has_header)
			break;
	}
	if (!reader.has_header)
		fatal("Save the tab that has the works as CSV, with its headings as they were.",
			  "%s: this is neither a file that a form saved, nor a sheet with the columns "
			  "\"" HEADING_VERDICT "\" and \"" HEADING_KEY "\"",
			  path);
	if (reader.columns[FIELD_NOTE] == ABSENT)
		report("warning", "%s: no column is named \"" HEADING_NOTE "\", so no note is imported",
			   path);

	reader.rows = must_have(json_object_new_array());
	if (!parse(&reader, text, *separator))
		fatal("Save it again.", "%s: the file ends inside a quoted cell, so it was cut off", path);
	mc_buffer_free(&reader.cells);
	return reader.rows;
}
