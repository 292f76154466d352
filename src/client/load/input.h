/* Reads one file as UTF-8, and hands it to the framer that its content calls for. */
#ifndef LOADER_INPUT_H
#define LOADER_INPUT_H

#include <stdint.h>

#include "client/load/csv_record.h"
#include "client/load/frame.h"

#define STANDARD_INPUT "-"

typedef struct Source
{
	char *path;
	CsvHeader *header; /* of a CSV file; its rows need it until they are decoded */
} Source;

/* The encoding may be NULL, for UTF-8.  Adds to *bytes_read as it goes. */
extern void read_source(Source *source, const char *encoding, FrameSink sink, uint64_t *bytes_read);
extern bool is_known_encoding(const char *encoding);

#endif
