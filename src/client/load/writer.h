/*
 * Writes good records to the store, which the transaction holds alone.
 *
 * The first record of a new work is copied straight into the tables.  Any other goes to the server
 * to be compared.  If it may change something it waits in a temporary table, and at the end is
 * merged by the function that ingest() uses.  sql/store/code/31_staging.sql is the server's side.
 *
 * A record of OpenAlex's is never copied in, but waits likewise, in case a later file has its work.
 * A dry run copies no record in, and has the merge write nothing.
 */
#ifndef LOADER_WRITER_H
#define LOADER_WRITER_H

#include "client/common/server.h"
#include "client/load/batch.h"

typedef struct Outcome
{
	/* Each work counts once, by how it compares with the store before the load. */
	long added;
	long changed;
	long unchanged;
	long left_out; /* because only OpenAlex's records had them */
	const char *left_out_warning;
	const char *left_out_hint;

	long edited;		  /* the changed works whose metadata changed, in any release */
	char *edited_columns; /* the caller frees it */
	long works_written;
	long predictions_written;
	bool has_envelopes; /* whether settle_envelopes() has anything to do */
} Outcome;

typedef struct Writer Writer;

extern Writer *writer_new(PGconn *server, bool is_dry_run);
extern void writer_add(Writer *writer, const Rows *rows, const char *buffer, Placement placement);

/* Take the meta of an envelope whose records have been added.  The release is one of theirs. */
extern void writer_add_envelope(Writer *writer, Placement placement, const char *source,
								const char *meta, size_t meta_length);

/* Also frees the writer. */
extern Outcome writer_finish(Writer *writer);

#endif
