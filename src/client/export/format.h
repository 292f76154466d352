/* What a format does with the rows that metacan.open_export() has for it. */
#ifndef EXPORT_FORMAT_H
#define EXPORT_FORMAT_H

#include <stdbool.h>

#include "client/common/server.h"
#include "client/export/output.h"

typedef struct Export
{
	PGconn *server;
	const char *cohort;		   /* NULL for the whole store */
	const char *model_version; /* NULL if the store has no predictions */
	const char *description;   /* a paragraph on what the file holds */
	long works;
	long written;
	Output output;
} Export;

/* Only "write" is required.  Its result holds one row, whose values are text. */
typedef struct Format
{
	const char *name;
	void (*begin)(Export *export, const PGresult *columns);
	void (*write)(Export *export, const PGresult *row);
	void (*end)(Export *export);
} Format;

extern const Format jsonl_format;
extern const Format csv_format;
extern const Format xlsx_format;
extern const Format ris_format;

typedef enum ValueKind
{
	VALUE_TEXT,
	VALUE_BOOLEAN,
	VALUE_NUMBER
} ValueKind;

extern ValueKind kind_of_column(const PGresult *result, int column);

#endif
