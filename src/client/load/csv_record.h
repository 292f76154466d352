/* The columns of a CSV export, and a row of it as the record of a JSON export. */
#ifndef LOADER_CSV_RECORD_H
#define LOADER_CSV_RECORD_H

#include "core/record/work.h"

/* The export has 34 columns; a spreadsheet has at most this many. */
#define MAX_CSV_COLUMNS 16384

typedef enum CellKind
{
	CELL_TEXT,
	CELL_BOOLEAN,
	CELL_INTEGER,
	CELL_DOUBLE,
	CELL_JSON,
	CELL_ID,
	CELL_REPEATED, /* says again what a JSON column says */
	CELL_UNNAMED   /* has no header, and is kept only where it is not empty */
} CellKind;

typedef struct CsvColumn
{
	char *name; /* as in the file */
	char *key;	/* in the record */
	CellKind kind;
} CsvColumn;

typedef struct CsvHeader
{
	char separator;
	int count;
	int required; /* up to the last named column */
	CsvColumn *columns;
} CsvHeader;

/* In all of these, cells follow each other and each ends in a NUL. */
extern int csv_known_columns(const char *cells, size_t length);
extern CsvHeader *csv_header_new(const char *cells, size_t length, char separator, McError *error);
extern void csv_header_free(CsvHeader *header);
extern bool csv_read_work(const CsvHeader *header, const char *cells, size_t length, McWork *work,
						  McBuffer *row, McError *error);
extern void csv_append_row(McBuffer *text, const char *cells, size_t length, char separator);

#endif
