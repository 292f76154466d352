/*
 * Writes good records to the store, which the transaction holds alone.
 *
 * The first record of a new work is copied straight into the tables.  Any other waits in a
 * temporary table, and at the end is merged by the function that ingest() uses.
 */
#ifndef LOADER_WRITER_H
#define LOADER_WRITER_H

#include "client/load/batch.h"
#include "client/common/server.h"

/* Each work counts once, by how it compares with the store before the load. */
typedef struct WorkCounts
{
	long added;
	long changed;
	long unchanged;
} WorkCounts;

typedef struct Writer Writer;

extern Writer *writer_new(PGconn *server);

/* The release is 0 for a record without a prediction. */
extern void writer_add(Writer *writer, const Rows *rows, const char *buffer, int release_id);

/* Also frees the writer. */
extern WorkCounts writer_finish(Writer *writer);

#endif
