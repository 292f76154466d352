/* A chunk of each width gives back its codes, read in a row or at scattered places. */
#include <stdlib.h>
#include <string.h>

#include "core/facts/chunk.h"
#include "tap.h"

#define MOST_CODES 300

static unsigned short seed[3] = {1, 2, 3};

static bool
reads_back(const McChunk *chunk, const uint32_t *codes)
{
	int count = (int) chunk->count;
	int first = (int) (erand48(seed) * count);
	uint32_t places[MOST_CODES];
	uint32_t read[MOST_CODES];
	McError error;
	bool same = mc_read_codes(chunk, first, NULL, count - first, UINT64_C(1) << 32, read, &error) &&
				memcmp(read, codes + first, (count - first) * sizeof(uint32_t)) == 0;

	if (chunk->bits > 0 && chunk->bits <= 8)
	{
		uint8_t bytes[MOST_CODES];

		first -= first % 8;
		mc_read_bytes(chunk, first, count - first, bytes);
		for (int i = first; i < count; i++)
			same &= chunk->base + bytes[i - first] == codes[i];
	}
	for (int i = 0; i < count; i++)
		places[i] = (uint32_t) (erand48(seed) * count);
	same &= mc_read_codes(chunk, 0, places, count, UINT64_C(1) << 32, read, &error);
	for (int i = 0; i < count; i++)
		same &= read[i] == codes[places[i]];
	return same;
}

static bool
round_trips(int bits, uint32_t count)
{
	uint32_t range = (uint32_t) ((UINT64_C(1) << bits) - 1);
	uint32_t base = bits < 32 ? 1000 : 0;
	uint32_t codes[MOST_CODES] = {base, base + range};
	uint8_t bytes[MC_CHUNK_HEADER + sizeof(codes) + 1];
	McChunk written;
	McChunk chunk;
	McError error;

	for (uint32_t i = 2; i < count; i++)
		codes[i] = base + ((uint32_t) jrand48(seed) & range);
	memset(bytes, 0xFF, sizeof(bytes));
	written = mc_narrowest_chunk(codes, count);
	mc_write_codes(&written, codes, bytes);
	return written.bits == (count > 1 ? bits : 0) && bytes[mc_chunk_size(&written)] == 0xFF &&
		   mc_read_header(bytes, mc_chunk_size(&written), &chunk, &error) &&
		   mc_check_codes(&chunk, count, &error) && reads_back(&chunk, codes);
}

int
main(void)
{
	static const int widths[] = {0, 1, 2, 4, 8, 16, 24, 32};

	for (int i = 0; i < MC_LENGTHOF(widths); i++)
	{
		bool all = true;

		for (uint32_t count = 0; count <= MOST_CODES; count++)
			all &= round_trips(widths[i], count);
		ok(all, "codes of %d bits", widths[i]);
	}
	return done_testing();
}
