/* Frames the rows of a CSV export with libcsv, past any title above the header. */
#ifndef LOADER_CSV_FRAMER_H
#define LOADER_CSV_FRAMER_H

#include "client/load/csv_record.h"
#include "client/load/frame.h"

typedef struct CsvFramer CsvFramer;

/* The sample is the start of the file, which must then be fed too.  NULL if it has no header. */
extern CsvFramer *csv_framer_new(FrameSink sink, const char *sample, size_t length);
extern void csv_framer_feed(CsvFramer *framer, const char *bytes, size_t length);

/* Frees the framer, and hands over the header that its frames point to, which may be NULL. */
extern CsvHeader *csv_framer_finish(CsvFramer *framer);

#endif
