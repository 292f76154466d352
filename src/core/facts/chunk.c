#include "core/facts/chunk.h"

#include <string.h>

#include "core/facts/vectors.h"

#define ALWAYS_INLINE inline __attribute__((always_inline))

/* The widths at which a code never straddles a byte that it shares with another. */
static const int code_widths[] = {0, 1, 2, 4, 8, 16, 24, 32};

/* Chunks are little-endian, since a dump may be restored on any machine. */
static ALWAYS_INLINE uint32_t
load16(const uint8_t *bytes)
{
	uint16_t value;

	memcpy(&value, bytes, sizeof(value));
	return __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? __builtin_bswap16(value) : value;
}

static ALWAYS_INLINE uint32_t
load32(const uint8_t *bytes)
{
	uint32_t value;

	memcpy(&value, bytes, sizeof(value));
	return __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? __builtin_bswap32(value) : value;
}

static ALWAYS_INLINE void
store(uint8_t *bytes, uint32_t value, int size)
{
	for (int i = 0; i < size; i++)
		bytes[i] = (uint8_t) (value >> (8 * i));
}

/* The smallest chunk that holds these codes. */
MC_VECTORISED McChunk
mc_narrowest_chunk(const uint32_t *codes, uint32_t count)
{
	uint32_t low = count > 0 ? codes[0] : 0;
	uint32_t high = low;
	int width = 0;

	for (uint32_t i = 0; i < count; i++)
	{
		low = codes[i] < low ? codes[i] : low;
		high = codes[i] > high ? codes[i] : high;
	}
	while ((uint64_t) (high - low) >> code_widths[width] != 0)
		width++;
	return (McChunk){.count = count, .base = low, .bits = code_widths[width]};
}

/* The size in bytes, with the header. */
size_t
mc_chunk_size(const McChunk *chunk)
{
	uint64_t size = MC_CHUNK_HEADER + ((uint64_t) chunk->count * chunk->bits + 7) / 8;

	return size < SIZE_MAX ? size : SIZE_MAX;
}

void
mc_write_header(const McChunk *chunk, uint8_t *bytes)
{
	store(bytes, MC_FACTS_FORMAT, 2);
	store(bytes + 2, chunk->bits, 2);
	store(bytes + 4, chunk->count, 4);
	store(bytes + 8, chunk->base, 4);
}

/* "bits" is a constant at each call, so that the compiler makes loops for each width. */
static ALWAYS_INLINE void
pack(const uint32_t *restrict codes, size_t count, uint32_t base, uint8_t *restrict values,
	 int bits)
{
	const size_t per_byte = bits < 8 ? 8 / bits : 1;
	size_t whole = count / per_byte;

	for (size_t place = 0; place < whole; place++)
	{
		uint32_t value = 0;

		for (size_t i = 0; i < per_byte; i++)
			value |= (codes[place * per_byte + i] - base) << (i * bits);
		store(values + place * ((bits + 7) / 8), value, (bits + 7) / 8);
	}
	for (size_t i = 0; i < count % per_byte; i++)
		values[whole] = (i > 0 ? values[whole] : 0) | (codes[whole * per_byte + i] - base)
														  << (i * bits);
}

/* Write the whole chunk that mc_narrowest_chunk() chose. */
MC_VECTORISED void
mc_write_codes(const McChunk *chunk, const uint32_t *codes, uint8_t *bytes)
{
#define PACK(bits)                                                                                 \
	case bits:                                                                                     \
		pack(codes, chunk->count, chunk->base, bytes + MC_CHUNK_HEADER, bits);                     \
		break

	mc_write_header(chunk, bytes);
	switch (chunk->bits)
	{
		PACK(1);
		PACK(2);
		PACK(4);
		PACK(8);
		PACK(16);
		PACK(24);
		PACK(32);
		default:
			break;
	}
}

/* Read the header of a chunk whose whole size is given.  Nothing past the header is read. */
bool
mc_read_header(const uint8_t *bytes, size_t size, McChunk *chunk, McError *error)
{
	if (size < MC_CHUNK_HEADER)
		return MC_FAIL(error, MC_INVALID, "it has %zu bytes, too few for a header", size);
	if (load16(bytes) != MC_FACTS_FORMAT)
		return MC_FAIL(error, MC_INVALID, "it has format %u, and this metacan reads format %d",
					   load16(bytes), MC_FACTS_FORMAT);
	*chunk = (McChunk){.bits = (int) load16(bytes + 2),
					   .count = load32(bytes + 4),
					   .base = load32(bytes + 8),
					   .values = bytes + MC_CHUNK_HEADER};
	if (size != mc_chunk_size(chunk))
		return MC_FAIL(error, MC_INVALID, "it has %zu bytes, and its header calls for %zu", size,
					   mc_chunk_size(chunk));
	return true;
}

static bool
check_count(const McChunk *chunk, uint32_t count, McError *error)
{
	return chunk->count == count ||
		   MC_FAIL(error, MC_INVALID, "it has %u values, not %u", chunk->count, count);
}

/* Check that a chunk holds this many codes. */
bool
mc_check_codes(const McChunk *chunk, uint32_t count, McError *error)
{
	for (int width = 0; width < MC_LENGTHOF(code_widths); width++)
		if (chunk->bits == code_widths[width])
			return check_count(chunk, count, error);
	return MC_FAIL(error, MC_INVALID, "a code cannot have %d bits", chunk->bits);
}

/* Check that a chunk holds this many ids. */
bool
mc_check_ids(const McChunk *chunk, uint32_t count, McError *error)
{
	if (chunk->bits == 0 || chunk->bits % 8 != 0 || chunk->bits / 8 > MC_MAX_ID_BYTES)
		return MC_FAIL(error, MC_INVALID, "an id cannot have %d bits", chunk->bits);
	return check_count(chunk, count, error);
}

static ALWAYS_INLINE uint32_t
value_at(const uint8_t *values, size_t place, int bits)
{
	switch (bits)
	{
		case 0:
			return 0;
		case 8:
			return values[place];
		case 16:
			return load16(values + 2 * place);
		case 24:
			return load32(values + 3 * place - 1) >> 8; /* The header precedes the first. */
		case 32:
			return load32(values + 4 * place);
		default:
			return (values[place * bits / 8] >> (place * bits % 8)) & ((1U << bits) - 1);
	}
}

/* "bits" is a constant at each call, so that the compiler makes loops for each width. */
static ALWAYS_INLINE void
unpack(const uint8_t *restrict values, uint32_t base, size_t first, const uint32_t *restrict places,
	   size_t count, uint32_t *restrict codes, int bits)
{
	size_t done = 0;

	/* Only the fetching of the bytes cannot be vectorised, so it has a loop to itself. */
	if (places != NULL && bits > 0 && bits < 8)
	{
		const uint32_t per_byte = 8 / bits;

#pragma GCC unroll 8
		for (size_t i = 0; i < count; i++)
			codes[i] = values[places[i] / per_byte];
		for (size_t i = 0; i < count; i++)
			codes[i] = base + (codes[i] >> (places[i] % per_byte * bits) & ((1U << bits) - 1));
		return;
	}
	if (places != NULL)
	{
#pragma GCC unroll 8
		for (size_t i = 0; i < count; i++)
			codes[i] = base + value_at(values, places[i], bits);
		return;
	}
	if (bits > 0 && bits < 8 && first % 8 == 0)
	{
		const uint8_t *bytes = values + first * bits / 8;
		const size_t per_byte = 8 / bits;

		for (size_t byte = 0; byte < count / per_byte; byte++)
			for (size_t i = 0; i < per_byte; i++)
				codes[byte * per_byte + i] = base + value_at(bytes + byte, i, bits);
		done = count - count % per_byte;
	}
	for (size_t i = done; i < count; i++)
		codes[i] = base + value_at(values, first + i, bits);
}

/*
 * Read the codes at these places or, if "places" is NULL, those from "first" on.  Each must be less
 * than "limit".  The chunk has passed mc_check_codes(), and the places are within it.
 */
MC_VECTORISED bool
mc_read_codes(const McChunk *chunk, uint32_t first, const uint32_t *places, int count,
			  uint64_t limit, uint32_t *codes, McError *error)
{
	uint32_t highest = (uint32_t) (limit - 1);
	uint32_t exceeded = 0;

#define UNPACK(bits)                                                                               \
	case bits:                                                                                     \
		unpack(chunk->values, chunk->base, first, places, count, codes, bits);                     \
		break

	switch (chunk->bits)
	{
		UNPACK(0);
		UNPACK(1);
		UNPACK(2);
		UNPACK(4);
		UNPACK(8);
		UNPACK(16);
		UNPACK(24);
		default:
			unpack(chunk->values, chunk->base, first, places, count, codes, 32);
	}
	if (chunk->base + (UINT64_C(1) << chunk->bits) <= limit)
		return true;
	for (int i = 0; i < count; i++)
		exceeded |= -(uint32_t) (codes[i] > highest);
	return exceeded == 0 || MC_FAIL(error, MC_INVALID, "it has a code above %u", highest);
}

/* "bits" is a constant at each call, so that the compiler makes loops for each width. */
static ALWAYS_INLINE void
unpack_bytes(const uint8_t *restrict values, size_t count, uint8_t *restrict stored, int bits)
{
	const size_t per_byte = 8 / bits;

	for (size_t byte = 0; byte < count / per_byte; byte++)
		for (size_t i = 0; i < per_byte; i++)
			stored[byte * per_byte + i] = value_at(values + byte, i, bits);
	for (size_t i = count - count % per_byte; i < count; i++)
		stored[i] = value_at(values, i, bits);
}

/*
 * Read values of 1 to 8 bits as bytes, without the base, from a place that is a multiple of 8.
 * A vector holds four times as many of these as of codes.
 */
MC_VECTORISED void
mc_read_bytes(const McChunk *chunk, uint32_t first, int count, uint8_t *stored)
{
	const uint8_t *values = chunk->values + (size_t) first * chunk->bits / 8;

	if (chunk->bits == 1)
		unpack_bytes(values, count, stored, 1);
	else if (chunk->bits == 2)
		unpack_bytes(values, count, stored, 2);
	else if (chunk->bits == 4)
		unpack_bytes(values, count, stored, 4);
	else
		memcpy(stored, values, count);
}

/* Read one id, which NULs pad to the width of its chunk. */
bool
mc_read_id(const uint8_t *value, int bits, McSpan *id, McError *error)
{
	*id = (McSpan){(const char *) value, 0};
	for (; id->length < (size_t) bits / 8 && value[id->length] != '\0'; id->length++)
		if (value[id->length] > 0x7F)
			return MC_FAIL(error, MC_INVALID, "it has an id that is not ASCII");
	return true;
}

/* Find the values in a page of a dictionary, each of which ends in a NUL. */
bool
mc_read_page(const McChunk *chunk, int count, McSpan *values, McError *error)
{
	const char *at = (const char *) chunk->values;
	size_t left = chunk->count;

	if (chunk->bits != 8)
		return MC_FAIL(error, MC_INVALID, "text cannot have %d bits", chunk->bits);
	for (int i = 0; i < count; i++)
	{
		const char *end = memchr(at, '\0', left);

		if (end == NULL)
			return MC_FAIL(error, MC_INVALID, "it has %d values, not %d", i, count);
		values[i] = (McSpan){at, end - at};
		left -= values[i].length + 1;
		at = end + 1;
	}
	return left == 0 || MC_FAIL(error, MC_INVALID, "it has more than %d values", count);
}

/*
 * Given how many rows each work of a stripe has, find the work that each row belongs to.  The chunk
 * has passed mc_check_codes().
 */
MC_VECTORISED bool
mc_find_owners(const McChunk *counts, uint32_t rows, uint16_t *owners, McError *error)
{
	typedef uint16_t Run __attribute__((vector_size(MC_OWNERS_SLACK * sizeof(uint16_t))));
	uint32_t batch[1024] = {0};
	size_t row = 0;
	Run work = {0};

	for (uint32_t first = 0; first < counts->count; first += MC_LENGTHOF(batch))
	{
		uint32_t left = counts->count - first;
		int count = left < MC_LENGTHOF(batch) ? (int) left : MC_LENGTHOF(batch);
		uint64_t end = row;

		if (!mc_read_codes(counts, first, NULL, count, MC_MAX_STRIPE_ROWS + 1, batch, error))
			return false;
		for (int i = 0; i < count; i++)
			end += batch[i];
		if (end > rows)
			return MC_FAIL(error, MC_INVALID, "it counts more than %u rows", rows);

#pragma GCC unroll 4
		for (int i = 0; i < count; i++)
		{
			/* Writing a whole run, which the next work overwrites, spares a branch on the count. */
			memcpy(owners + row, &work, sizeof(work));
			if (__builtin_expect(batch[i] > MC_OWNERS_SLACK, false))
				for (size_t more = MC_OWNERS_SLACK; more < batch[i]; more++)
					owners[row + more] = work[0];
			row += batch[i];
			work += 1;
		}
	}
	return row == rows || MC_FAIL(error, MC_INVALID, "it counts %zu rows, not %u", row, rows);
}

/*
 * The reverse, for some works in order: list their rows, and the work of each.  The lists have room
 * for all the stripe's rows.
 */
MC_VECTORISED bool
mc_find_rows(const McChunk *counts, uint32_t rows, const uint32_t *works, int chosen,
			 uint32_t *found, uint32_t *owners, int *found_count, McError *error)
{
	const uint32_t *last = works + chosen;
	uint32_t batch[1024] = {0};
	uint32_t row = 0;
	int listed = 0;

	for (uint32_t first = 0; first < counts->count; first += MC_LENGTHOF(batch))
	{
		uint32_t left = counts->count - first;
		int count = left < MC_LENGTHOF(batch) ? (int) left : MC_LENGTHOF(batch);
		uint64_t end = row;
		uint32_t next = 0;

		if (!mc_read_codes(counts, first, NULL, count, MC_MAX_STRIPE_ROWS + 1, batch, error))
			return false;
		for (int i = 0; i < count; i++)
			end += batch[i];
		if (end > rows)
			return MC_FAIL(error, MC_INVALID, "it counts more than %u rows", rows);

		for (; works < last && *works < first + count; works++)
		{
			for (size_t i = next; i < *works - first; i++)
				row += batch[i];
			next = *works - first;
			for (uint32_t i = 0; i < batch[next]; i++, listed++)
			{
				found[listed] = row + i;
				owners[listed] = *works;
			}
		}
		row = (uint32_t) end;
	}
	*found_count = listed;
	return row == rows || MC_FAIL(error, MC_INVALID, "it counts %u rows, not %u", row, rows);
}
