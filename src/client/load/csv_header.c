/* Matches a CSV header to the keys of a record, whatever its case and order. */
#include "client/load/csv_record.h"

#include <stdlib.h>
#include <string.h>

#include "core/util/spelling.h"
#include "client/load/csv_cell.h"
#include "client/common/report.h"
#include "client/common/utf8.h"

typedef struct Name
{
	char text[MC_MAX_WORD];
} Name;

/* The export's columns that are not a leaf under the same name. */
static const struct
{
	const char *name;
	CellKind kind;
	const char *key; /* of a repeated one, the column that it repeats */
} special_columns[] = {
	{"id", CELL_ID, "id"},
	{"labels_json", CELL_JSON, "labels"},
	{"prediction_json", CELL_JSON, "prediction"},
	{"label_models", CELL_REPEATED, "labels_json"},
	{"label_agreement", CELL_REPEATED, "labels_json"},
	{"label_categories_union", CELL_REPEATED, "labels_json"},
	{"prediction_model_version", CELL_REPEATED, "prediction_json"},
	{"prediction_candidate_categories", CELL_REPEATED, "prediction_json"},
	{"prediction_consensus_categories", CELL_REPEATED, "prediction_json"},
	{"prediction_status", CELL_REPEATED, "prediction_json"},
	{"prediction_teacher_disagreement_score", CELL_REPEATED, "prediction_json"},
	{"prediction_threshold_uncertainty_score", CELL_REPEATED, "prediction_json"},
};

/* "Cited By" as "cited_by".  A name too long to be one of ours becomes empty. */
static Name
normal_name(const char *cell)
{
	Name name = {{0}};
	size_t length = csv_trim(&cell);

	for (size_t i = 0; length < sizeof(name.text) && i < length; i++)
	{
		name.text[i] = cell[i];
		if (cell[i] >= 'A' && cell[i] <= 'Z')
			name.text[i] += 'a' - 'A';
		else if (cell[i] == ' ' || cell[i] == '-')
			name.text[i] = '_';
	}
	return name;
}

static int
find_special(const char *name)
{
	for (int i = 0; i < MC_LENGTHOF(special_columns); i++)
		if (strcmp(name, special_columns[i].name) == 0)
			return i;
	return -1;
}

static bool
has_column(const char *cells, size_t length, const char *name)
{
	for (const char *cell = cells; cell < cells + length; cell += strlen(cell) + 1)
		if (strcmp(normal_name(cell).text, name) == 0)
			return true;
	return false;
}

/* How many of a row's cells name one of the export's columns; 0 unless one is "id". */
int
csv_known_columns(const char *cells, size_t length)
{
	int known = 0;

	if (!has_column(cells, length, "id"))
		return 0;
	for (const char *cell = cells; cell < cells + length; cell += strlen(cell) + 1)
	{
		Name name = normal_name(cell);

		known += find_special(name.text) >= 0 || mc_find_flat_leaf(name.text) != NULL;
	}
	return known;
}

/* Decide what a column holds, and append its key. */
static CellKind
classify(const char *cell, const char *cells, size_t length, McBuffer *key)
{
	static const CellKind kinds[] = {[MC_LEAF_BOOLEAN] = CELL_BOOLEAN,
									 [MC_LEAF_INTEGER] = CELL_INTEGER,
									 [MC_LEAF_DOUBLE] = CELL_DOUBLE,
									 [MC_LEAF_TEXT] = CELL_TEXT};
	Name name = normal_name(cell);
	const McLeaf *leaf = mc_find_flat_leaf(name.text);
	int special = find_special(name.text);
	size_t trimmed = csv_trim(&cell);

	/* Without the column that it repeats, a column is the only copy, and is kept as an extra. */
	if (special >= 0 && (special_columns[special].kind != CELL_REPEATED ||
						 has_column(cells, length, special_columns[special].key)))
	{
		append_format(key, "%s",
					  special_columns[special].kind == CELL_REPEATED
						  ? name.text
						  : special_columns[special].key);
		return special_columns[special].kind;
	}
	if (leaf != NULL && leaf->kind <= MC_LEAF_TEXT)
	{
		append_format(key, "%s", name.text);
		return kinds[leaf->kind];
	}

	if (leaf != NULL && leaf->kind == MC_LEAF_JSON)
	{
		append_format(key, "%s", name.text);
		return CELL_TEXT;
	}

	/* A user's own column called "screen" is not the record's object of that name. */
	append(key, cell, trimmed);
	if (mc_is_reserved_key(key->data))
		append_format(key, "_column");
	return CELL_TEXT;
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
							   mc_excerpt(sorted[i].name, strlen(sorted[i].name)).text);
	free(sorted);
	return distinct;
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
	*header = (CsvHeader){separator, count, 0, must_have(calloc(count, sizeof(CsvColumn)))};
	for (int i = 0; i < count; i++, cell += strlen(cell) + 1)
	{
		McBuffer key = {0};
		CellKind kind = classify(cell, cells, length, &key);

		if (key.length > 0)
			header->required = i + 1;
		else
		{
			kind = CELL_UNNAMED;
			append_format(&key, "column_%d", i + 1);
		}
		header->columns[i] =
			(CsvColumn){must_have(strdup(cell)), must_have(strdup(key.data)), kind};
		mc_buffer_free(&key);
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
	{
		free(header->columns[i].name);
		free(header->columns[i].key);
	}
	free(header->columns);
	free(header);
}
