/* What a format does with the rows of the cursor metacan_export. */
#ifndef EXPORT_FORMAT_H
#define EXPORT_FORMAT_H

#include <stdbool.h>

#include "client/common/output.h"
#include "client/common/server.h"

typedef struct Export
{
	PGconn *server;
	const char *view;	  /* its qualified name, or NULL for an export of works */
	const char *relation; /* the view's OID, or NULL if it has no comments on its columns */
	const char *cohort;	  /* NULL if the rows are not a cohort's */
	const char *audit;	  /* NULL if they are not an audit's */
	const char
		*model_version; /* the release of the rows; NULL if there is none, or it is not known */
	const char *description; /* a paragraph on what the file holds */
	long rows;				 /* 0 if they were not counted */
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
	VALUE_NUMBER,
	VALUE_DATE /* with or without a time, but with no time zone, which a spreadsheet lacks */
} ValueKind;

extern ValueKind kind_of_column(const PGresult *result, int column);

/* What messages call so many rows of this export. */
extern const char *name_of_rows(const Export *export, long count);

#endif
