/* Fetches chunks from their table, and reports those that are damaged. */
#ifndef METACAN_FACTS_FETCH_H
#define METACAN_FACTS_FETCH_H

#include "access/genam.h"
#include "utils/relcache.h"
#include "utils/snapshot.h"

#include "core/facts/chunk.h"
#include "pg/facts/toast.h"

typedef struct FactChunks
{
	Relation table;
	SysScanDesc scan;
	FactToast *toast;
	MemoryContext context;
} FactChunks;

extern FactChunks fact_open_chunks(Relation table, Snapshot snapshot);
extern void fact_close_chunks(const FactChunks *chunks);
extern struct varlena *fact_find_chunk(const FactChunks *chunks, const char *name, int number,
									   bool whole);
extern struct varlena *fact_fetch(const FactChunks *chunks, const char *name, int number,
								  bool whole);
extern McChunk fact_read_header(const struct varlena *data, const char *name, int number);
extern uint32 *fact_read_list(const struct varlena *data, const char *name, int number, int *count);
extern void fact_damaged(const char *name, int number, const McError *error)
	__attribute__((noreturn));

#endif
