/* Turns a row into the record that a JSON export would have had, for core to read. */
#include "client/load/csv_record.h"

#include <csv.h>
#include <json-c/json.h>
#include <string.h>

#include "core/prediction/json.h"
#include "client/load/csv_cell.h"
#include "client/common/formula_guard.h"
#include "client/common/report.h"

static bool
refuse_cell(const CsvColumn *column, const char *cell, const char *expected, McError *error)
{
	return MC_FAIL(error, MC_INVALID, "\"%s\" is \"%s\", expected %s", column->key,
				   mc_excerpt(cell, strlen(cell)).text, expected);
}

static bool
read_json_cell(const CsvColumn *column, const char *text, size_t length, json_object **value,
			   McError *error)
{
	McError cause;

	if (mc_json_parse(text, length, value, &cause))
		return true;
	return MC_FAIL(error, cause.kind, "in \"%s_json\": %s", column->key, cause.message);
}

/* A cell's value, where NULL is null. */
static bool
read_cell(const CsvColumn *column, const char *cell, json_object **value, McError *error)
{
	const char *text = column->kind == CELL_TEXT ? without_formula_guard(cell) : cell;
	size_t length = column->kind == CELL_TEXT ? strlen(text) : csv_trim(&text);
	bool boolean;
	double number;

	*value = NULL;
	if (column->kind == CELL_TEXT || column->kind == CELL_UNNAMED || column->kind == CELL_ID)
		*value = must_have(json_object_new_string_len(text, (int) length));
	else if (csv_is_missing(text, length))
		return true;
	else if (column->kind == CELL_JSON)
		return read_json_cell(column, text, length, value, error);
	else if (column->kind == CELL_BOOLEAN)
	{
		if (!csv_read_boolean(text, length, &boolean))
			return refuse_cell(column, cell, "true or false", error);
		*value = must_have(json_object_new_boolean(boolean));
	}
	else
	{
		if (column->kind == CELL_INTEGER && !csv_read_integer(text, length, &number))
			return refuse_cell(column, cell, "a whole number without separators", error);
		if (column->kind != CELL_INTEGER && !csv_read_double(text, length, &number))
			return refuse_cell(column, cell, "a number", error);
		*value = must_have(json_object_new_double(number));
	}
	return true;
}

/* Find the id first, so that any error can name the work. */
static void
find_id(const CsvHeader *header, const char *cells, size_t length, char *id)
{
	const char *cell = cells;

	id[0] = '\0';
	for (int i = 0; i < header->count && cell < cells + length; i++, cell += strlen(cell) + 1)
		if (header->columns[i].kind == CELL_ID)
			mc_normal_work_id(cell, strlen(cell), id);
}

static bool
refuse_width(const CsvHeader *header, const char *cells, size_t length, McError *error)
{
	mc_set_error(error, MC_INVALID, "the row has %d cells, but the header has %d",
				 csv_count_cells(cells, length), header->required);
	return MC_HINT(error,
				   "The file may be cut off, or a cell with \"%s\" in it may lack its quotes.",
				   header->separator == '\t' ? "\\t" : (char[]){header->separator, '\0'});
}

static bool
fill_record(json_object *record, const CsvHeader *header, const char *cells, size_t length,
			McError *error)
{
	int i = 0;

	if (csv_count_cells(cells, length) < header->required)
		return refuse_width(header, cells, length, error);
	for (const char *cell = cells; cell < cells + length; cell += strlen(cell) + 1, i++)
		if (i >= header->count && cell[0] != '\0')
			return refuse_width(header, cells, length, error);

	i = 0;
	for (const char *cell = cells; cell < cells + length && i < header->count;
		 cell += strlen(cell) + 1)
	{
		const CsvColumn *column = &header->columns[i++];
		json_object *value;

		if (column->kind == CELL_REPEATED || (column->kind == CELL_UNNAMED && cell[0] == '\0'))
			continue;
		if (!read_cell(column, cell, &value, error))
			return false;
		if (json_object_object_add_ex(record, column->key, value,
									  JSON_C_OBJECT_ADD_KEY_IS_NEW |
										  JSON_C_OBJECT_KEY_IS_CONSTANT) != 0)
			fatal(NULL, "out of memory");
	}
	return true;
}

/* As mc_work_from_json, for a row. */
bool
csv_read_work(const CsvHeader *header, const char *cells, size_t length, McWork *work,
			  McBuffer *row, McError *error)
{
	json_object *record = must_have(json_object_new_object());
	bool good;

	find_id(header, cells, length, work->id);
	good = fill_record(record, header, cells, length, error) &&
		   mc_work_from_tree(record, length, work, row, error);
	json_object_put(record);
	return good;
}

/* Write a row as CSV again, with quotes only where they are needed. */
void
csv_append_row(McBuffer *text, const char *cells, size_t length, char separator)
{
	const char special[] = {separator, '"', '\r', '\n', '\0'};

	for (const char *cell = cells; cell < cells + length; cell += strlen(cell) + 1)
	{
		size_t size = strlen(cell);
		size_t most = 2 * size + 2;

		append(text, &separator, cell > cells ? 1 : 0);
		if (strpbrk(cell, special) == NULL)
			append(text, cell, size);
		else if (mc_buffer_reserve(text, most))
			text->length += csv_write(text->data + text->length, most, cell, size);
	}
}
