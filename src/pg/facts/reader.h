/* Fetches and checks the chunks of the facts, and turns codes back into values. */
#ifndef METACAN_FACTS_READER_H
#define METACAN_FACTS_READER_H

#include "utils/relcache.h"
#include "utils/snapshot.h"

#include "core/facts/chunk.h"
#include "pg/facts/layout.h"

typedef struct FactReader
{
	Relation chunks;
	Oid index; /* InvalidOid while a restore has yet to build it */
	Snapshot snapshot;
	MemoryContext context;
	FactGrain grain;
	bool shows_changes;
	FactLayout layout;
	uint32 rows;						/* that the table has */
	uint64 limits[FACT_STORED_COLUMNS]; /* one more than the highest code */
	Datum **pages[FACT_STORED_COLUMNS]; /* of each dictionary, as far as it has been read */
} FactReader;

extern FactReader *fact_reader_open(Relation table, Snapshot snapshot);
extern void fact_reader_close(FactReader *reader);
extern uint32 fact_shown_rows(const FactReader *reader, const FactStripe *stripe, FactGrain grain);
extern struct varlena *fact_find_chunk(FactReader *reader, const char *name, int number,
									   bool whole);
extern struct varlena *fact_fetch(FactReader *reader, const char *name, int number, bool whole);
extern McChunk fact_read_header(const struct varlena *data, const char *name, int number);
extern uint32 *fact_read_list(const struct varlena *data, const char *name, int number, int *count);
extern Datum fact_value(FactReader *reader, int column, uint32 code);
extern uint64 fact_combinations(const FactReader *reader, const List *columns);
extern void fact_damaged(const char *name, int number, const McError *error)
	__attribute__((noreturn));

#endif
