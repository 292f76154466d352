/*
 * A chunk of the facts: a header, and then values that all have the same number of bits.
 * src/pg/facts/README.md describes the format.
 *
 * Chunks come from an ordinary table, so the functions that read one trust nothing in it.
 */
#ifndef MC_CHUNK_H
#define MC_CHUNK_H

#include <stdint.h>

#include "core/util/error.h"

#define MC_FACTS_FORMAT 1
#define MC_CHUNK_HEADER 12

/* A work's place in its stripe has 16 bits. */
#define MC_MAX_STRIPE_WORKS 65536

/* A stripe's rows are listed in memory.  A real one has a hundredth of this. */
#define MC_MAX_STRIPE_ROWS (1 << 24)

/* Half as long again as any id that the store accepts. */
#define MC_MAX_ID_BYTES 31

/* A dictionary is cut into pages of this many values, so that a scan reads only what it needs. */
#define MC_PAGE_VALUES 256

/* mc_find_owners() may write this many entries past the last row. */
#define MC_OWNERS_SLACK 8

typedef struct McChunk
{
	uint32_t count;
	uint32_t base; /* added to each stored code */
	int bits;
	const uint8_t *values;
} McChunk;

typedef struct McSpan
{
	const char *text;
	size_t length;
} McSpan;

/* Writing. */
extern McChunk mc_narrowest_chunk(const uint32_t *codes, uint32_t count);
extern size_t mc_chunk_size(const McChunk *chunk);
extern void mc_write_header(const McChunk *chunk, uint8_t *bytes);
extern void mc_write_codes(const McChunk *chunk, const uint32_t *codes, uint8_t *bytes);

/* Reading. */
extern bool mc_read_header(const uint8_t *bytes, size_t size, McChunk *chunk, McError *error);
extern bool mc_check_codes(const McChunk *chunk, uint32_t count, McError *error);
extern bool mc_check_ids(const McChunk *chunk, uint32_t count, McError *error);
extern bool mc_read_codes(const McChunk *chunk, uint32_t first, const uint32_t *places, int count,
						  uint64_t limit, uint32_t *codes, McError *error);
extern void mc_read_bytes(const McChunk *chunk, uint32_t first, int count, uint8_t *stored);
extern bool mc_read_id(const uint8_t *value, int bits, McSpan *id, McError *error);
extern bool mc_read_page(const McChunk *chunk, int count, McSpan *values, McError *error);
extern bool mc_find_owners(const McChunk *counts, uint32_t rows, uint16_t *owners, McError *error);
extern bool mc_find_rows(const McChunk *counts, uint32_t rows, const uint32_t *works, int chosen,
						 uint32_t *found, uint32_t *owners, int *found_count, McError *error);

#endif
