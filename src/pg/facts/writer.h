/* Returns chunks as the rows (name, number, data) of a set-returning function. */
#ifndef METACAN_FACTS_WRITER_H
#define METACAN_FACTS_WRITER_H

#include "fmgr.h"
#include "lib/stringinfo.h"

#include "core/facts/chunk.h"

extern bytea *fact_new_chunk(const McChunk *chunk);
extern void fact_put_chunk(FunctionCallInfo fcinfo, const char *name, int number, bytea *data);
extern void fact_put_codes(FunctionCallInfo fcinfo, const char *name, int number,
						   const uint32 *codes, uint32 count);
extern void fact_put_text(FunctionCallInfo fcinfo, const char *name, int number,
						  const StringInfoData *text);

#endif
