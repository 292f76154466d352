/* Hands a row to core as a record whose values are all cells. */
#include "client/load/csv_record.h"

#include <csv.h>
#include <string.h>

#include "client/common/formula_guard.h"
#include "client/common/report.h"

/* JSON takes up to six bytes for one of a cell, so a shorter row cannot become too large. */
#define SURELY_SMALL (MC_MAX_RECORD_SIZE / 8)

/* How many cells a row has. */
int
csv_count_cells(const char *cells, size_t length)
{
	int count = 0;

	for (const char *cell = cells; cell < cells + length; cell += strlen(cell) + 1)
		count++;
	return count;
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

/*
 * Whether R did not write the row, so that "NA" in it is text.  R writes "NA" for each empty cell
 * that it read from CSV.  Empty text from JSON stays empty, but then it has booleans in capitals.
 */
static bool
is_untouched_by_r(const CsvHeader *header, const char *cells, size_t length)
{
	bool has_empty = false;
	int i = 0;

	for (const char *cell = cells; cell < cells + length; cell += strlen(cell) + 1)
	{
		if (strcmp(cell, "TRUE") == 0 || strcmp(cell, "FALSE") == 0)
			return false;
		has_empty |= *cell == '\0' && i < header->count && header->columns[i].is_named;
		i++;
	}
	return has_empty;
}

static McNode *
cell_node(McArena *arena, const CsvColumn *column, const char *cell, size_t length, McError *error)
{
	McNode *node = mc_node_new(arena, MC_STRING, error);

	if (node == NULL)
		return NULL;
	node->is_cell = true;
	node->key = column->key;
	node->key_length = column->key_length;
	node->text = without_formula_guard(cell);
	node->length = length - (node->text - cell);
	return node;
}

static bool
fill_record(McArena *arena, McNode *record, const CsvHeader *header, const char *cells,
			size_t length, McWork *work, McError *error)
{
	int count = 0;
	int untouched_by_r = -1;
	size_t size;

	for (const char *cell = cells; cell < cells + length; cell += size + 1, count++)
	{
		McNode *member;

		size = strlen(cell);
		if (size == 0 && (count >= header->count || !header->columns[count].is_named))
			continue;
		if (count >= header->count)
			return refuse_width(header, cells, length, error);

		/* The id is noted now, so that any error can name the work. */
		if (header->columns[count].is_id)
			mc_normal_work_id(cell, size, work->id);
		member = cell_node(arena, &header->columns[count], cell, size, error);
		if (member == NULL)
			return false;
		if (size == 2 && strcmp(cell, "NA") == 0)
		{
			if (untouched_by_r < 0)
				untouched_by_r = is_untouched_by_r(header, cells, length);
			member->is_cell = !untouched_by_r;
		}
		mc_node_append(record, member);
	}
	return count >= header->required || refuse_width(header, cells, length, error);
}

/* As mc_read_work_json, for a row. */
bool
csv_read_work(McWorkReader *reader, const CsvHeader *header, const char *cells, size_t length,
			  McWork *work, McError *error)
{
	McNode record = {.kind = MC_OBJECT};

	work->id[0] = '\0';
	mc_arena_reset(&reader->arena);
	return fill_record(&reader->arena, &record, header, cells, length, work, error) &&
		   (length < SURELY_SMALL || mc_check_record_size(mc_node_json_size(&record), error)) &&
		   mc_read_work(reader, &record, work, error);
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
