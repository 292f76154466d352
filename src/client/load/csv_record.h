/* The columns of a CSV file, and a row of it as a record. */
#ifndef LOADER_CSV_RECORD_H
#define LOADER_CSV_RECORD_H

#include "core/record/work_reader.h"

/* The export has 34 columns; a spreadsheet has at most this many. */
#define MAX_CSV_COLUMNS 16384

typedef struct CsvColumn
{
	char *key; /* its name without blanks around it, or "column_N" if it has none */
	size_t key_length;
	bool is_named;
	bool is_id;
} CsvColumn;

typedef struct CsvHeader
{
	char separator;
	int count;
	int required; /* up to the last named column */
	size_t size;  /* of the keys, which each row may repeat in the store */
	CsvColumn *columns;
} CsvHeader;

/* In all of these, cells follow each other and each ends in a NUL. */
extern int csv_count_cells(const char *cells, size_t length);
extern int csv_known_columns(const char *cells, size_t length);
extern CsvHeader *csv_header_new(const char *cells, size_t length, char separator, McError *error);
extern void csv_header_free(CsvHeader *header);
extern bool csv_read_work(McWorkReader *reader, const CsvHeader *header, const char *cells,
						  size_t length, McWork *work, McError *error);
extern void csv_append_row(McBuffer *text, const char *cells, size_t length, char separator);

#endif
