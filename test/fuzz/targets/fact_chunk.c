/*
 * A chunk of the facts, read as each kind of chunk: nothing outside it is touched, the ways of
 * reading codes agree, and what is accepted comes back when it is written again.
 */
#include <stdlib.h>

#include "../properties.h"
#include "core/facts/chunk.h"

/* A chunk of no bits may claim any count, and a scan would refuse one that is not its stripe's. */
#define MAX_COUNT 4096

static void
check_rewritten(const uint32_t *codes, uint32_t count)
{
	McChunk written = mc_narrowest_chunk(codes, count);
	uint8_t *bytes = malloc(mc_chunk_size(&written));
	uint32_t again[MAX_COUNT];
	McChunk chunk;
	McError error;

	mc_write_codes(&written, codes, bytes);
	assert(mc_read_header(bytes, mc_chunk_size(&written), &chunk, &error));
	assert(mc_check_codes(&chunk, count, &error));
	assert(mc_read_codes(&chunk, 0, NULL, (int) count, UINT64_C(1) << 32, again, &error));
	assert(memcmp(codes, again, count * sizeof(uint32_t)) == 0);
	free(bytes);
}

static void
check_owners(const McChunk *chunk, const uint32_t *counts, uint32_t rows)
{
	uint16_t *owners = malloc((rows + MC_OWNERS_SLACK) * sizeof(uint16_t));
	uint64_t total = 0;
	uint32_t row = 0;
	McError error;

	for (uint32_t work = 0; work < chunk->count; work++)
		total += counts[work];
	assert(mc_find_owners(chunk, rows, owners, &error) == (total == rows));
	for (uint32_t work = 0; total == rows && work < chunk->count; work++)
		for (uint32_t i = 0; i < counts[work]; i++)
			assert(owners[row++] == work);
	free(owners);
}

/* The rows of every third work. */
static void
check_rows(const McChunk *chunk, const uint32_t *counts, uint32_t rows)
{
	uint32_t *found = malloc(rows * sizeof(uint32_t) + 1);
	uint32_t *owners = malloc(rows * sizeof(uint32_t) + 1);
	uint32_t works[MAX_COUNT];
	uint64_t total = 0;
	uint32_t row = 0;
	int chosen = 0;
	int listed;
	int at = 0;
	McError error;

	for (uint32_t work = 0; work < chunk->count; work++)
	{
		total += counts[work];
		if (work % 3 == 1)
			works[chosen++] = work;
	}
	assert(mc_find_rows(chunk, rows, works, chosen, found, owners, &listed, &error) ==
		   (total == rows));
	for (uint32_t work = 0; total == rows && work < chunk->count; row += counts[work++])
		for (uint32_t i = 0; work % 3 == 1 && i < counts[work]; i++, at++)
			assert(found[at] == row + i && owners[at] == work);
	assert(total != rows || at == listed);
	free(found);
	free(owners);
}

static void
check_codes(const McChunk *chunk)
{
	int count = (int) chunk->count;
	uint32_t codes[MAX_COUNT];
	uint32_t places[MAX_COUNT];
	uint32_t again[MAX_COUNT];
	uint32_t highest = 0;
	uint32_t total = 0;
	McError error;

	assert(mc_read_codes(chunk, 0, NULL, count, UINT64_C(1) << 32, codes, &error));
	for (int i = 0; i < count; i++)
	{
		places[i] = i;
		highest = codes[i] > highest ? codes[i] : highest;
		total = (total + codes[i]) % (4 * MAX_COUNT);
	}
	assert(mc_read_codes(chunk, 0, places, count, highest + UINT64_C(1), again, &error));
	assert(memcmp(codes, again, count * sizeof(uint32_t)) == 0);
	assert(highest == 0 || !mc_read_codes(chunk, 0, NULL, count, highest, again, &error));

	assert(mc_read_codes(chunk, count / 2, NULL, count - count / 2, highest + UINT64_C(1), again,
						 &error));
	assert(memcmp(codes + count / 2, again, (count - count / 2) * sizeof(uint32_t)) == 0);

	check_rewritten(codes, count);
	check_rows(chunk, codes, total);
	check_rows(chunk, codes, total / 2);
	check_owners(chunk, codes, total);
	check_owners(chunk, codes, total / 2);
}

static void
check_ids(const McChunk *chunk)
{
	for (size_t i = 0; i < chunk->count; i++)
	{
		McError error;
		McSpan id;

		if (mc_read_id(chunk->values + i * (chunk->bits / 8), chunk->bits, &id, &error))
			assert(id.length <= MC_MAX_ID_BYTES && is_utf8(id.text, id.length));
	}
}

static void
check_page(const McChunk *chunk)
{
	McSpan values[MC_PAGE_VALUES];
	McError error;

	for (int count = 1; count <= MC_PAGE_VALUES; count *= 2)
	{
		size_t size = 0;

		if (!mc_read_page(chunk, count, values, &error))
			continue;
		for (int i = 0; i < count; i++)
		{
			assert(strlen(values[i].text) == values[i].length);
			size += values[i].length + 1;
		}
		assert(size == chunk->count);
	}
}

int
LLVMFuzzerTestOneInput(const char *data, size_t size)
{
	McChunk chunk;
	McError error;

	if (!mc_read_header((const uint8_t *) data, size, &chunk, &error))
	{
		check_refusal(&error);
		return 0;
	}
	if (chunk.count <= MAX_COUNT && mc_check_codes(&chunk, chunk.count, &error))
		check_codes(&chunk);
	if (mc_check_ids(&chunk, chunk.count, &error))
		check_ids(&chunk);
	check_page(&chunk);
	return 0;
}
