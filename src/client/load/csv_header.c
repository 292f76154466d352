/* The header of a CSV file.  What its names mean is for core to say, as it does for JSON's keys. */
#include "client/load/csv_record.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "client/common/report.h"
#include "client/common/utf8.h"
#include "core/record/cell.h"

/* How many of a row's cells name something of ours; 0 unless one names the id. */
int
csv_known_columns(const char *cells, size_t length)
{
	bool has_id = false;
	int known = 0;

	/* Most rows are no header, and few of them have these letters at the end of a cell. */
	for (const char *cell = cells; cell < cells + length && !has_id; cell += strlen(cell) + 1)
	{
		const char *name = cell;
		size_t size = mc_cell_trim(&name, strlen(cell));

		has_id = size >= 2 && strncasecmp(name + size - 2, "id", 2) == 0 &&
				 mc_meaning_of(MC_GROUP_RECORD, name, size).role == MC_ROLE_ID;
	}
	for (const char *cell = cells; cell < cells + length && has_id; cell += strlen(cell) + 1)
		known += mc_meaning_of(MC_GROUP_RECORD, cell, strlen(cell)).role != MC_ROLE_UNKNOWN;
	return known;
}

static int
compare_keys(const void *a, const void *b)
{
	return strcmp(((const CsvColumn *) a)->key, ((const CsvColumn *) b)->key);
}

static bool
check_distinct(const CsvHeader *header, McError *error)
{
	CsvColumn *sorted = must_have(calloc(header->count, sizeof(CsvColumn)));
	bool distinct = true;

	memcpy(sorted, header->columns, sizeof(CsvColumn) * header->count);
	qsort(sorted, header->count, sizeof(CsvColumn), compare_keys);
	for (int i = 1; distinct && i < header->count; i++)
		if (compare_keys(&sorted[i - 1], &sorted[i]) == 0)
			distinct = MC_FAIL(error, MC_INVALID, "the header has column \"%s\" twice",
							   mc_excerpt(sorted[i].key, sorted[i].key_length).text);
	free(sorted);
	return distinct;
}

static CsvColumn
column_of(const char *name, int position)
{
	size_t length = mc_cell_trim(&name, strlen(name));
	McBuffer key = {0};
	CsvColumn column = {.is_named = length > 0};

	if (column.is_named)
		append(&key, name, length);
	else
		append_format(&key, "column_%d", position);
	column.key = must_have(strdup(key.data));
	column.key_length = key.length;
	column.is_id = mc_meaning_of(MC_GROUP_RECORD, name, length).role == MC_ROLE_ID;
	mc_buffer_free(&key);
	return column;
}

/* Read a header row; NULL if it cannot be used. */
CsvHeader *
csv_header_new(const char *cells, size_t length, char separator, McError *error)
{
	int count = csv_count_cells(cells, length);
	const char *cell = cells;
	CsvHeader *header;

	if (!check_utf8(cells, length, error))
		return NULL;
	if (count == 0 || count > MAX_CSV_COLUMNS)
	{
		mc_set_error(error, MC_TOO_LARGE, "the header has %d columns, over the limit of %d", count,
					 MAX_CSV_COLUMNS);
		return NULL;
	}

	header = must_have(malloc(sizeof(*header)));
	*header = (CsvHeader){.separator = separator, .count = count, .size = length};
	header->columns = must_have(calloc(count, sizeof(CsvColumn)));
	for (int i = 0; i < count; i++, cell += strlen(cell) + 1)
	{
		header->columns[i] = column_of(cell, i + 1);
		if (header->columns[i].is_named)
			header->required = i + 1;
	}
	if (check_distinct(header, error))
		return header;
	csv_header_free(header);
	return NULL;
}

/* Free a header, or NULL. */
void
csv_header_free(CsvHeader *header)
{
	if (header == NULL)
		return;
	for (int i = 0; i < header->count; i++)
		free(header->columns[i].key);
	free(header->columns);
	free(header);
}
