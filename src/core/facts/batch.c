#include "core/facts/batch.h"

#include "core/facts/vectors.h"

/* Append a digit to each key.  "limit" is the radix of that digit. */
MC_VECTORISED void
mc_extend_keys(uint32_t *restrict keys, const uint32_t *restrict codes, uint32_t limit, int count)
{
	for (int i = 0; i < count; i++)
		keys[i] = keys[i] * limit + codes[i];
}

/* The same for digits that are bytes above a base.  Returns the highest byte. */
MC_VECTORISED uint8_t
mc_extend_keys_by_bytes(uint32_t *restrict keys, const uint8_t *restrict bytes, uint32_t base,
						uint32_t limit, int count)
{
	uint8_t highest = 0;

	for (int i = 0; i < count; i++)
	{
		keys[i] = keys[i] * limit + base + bytes[i];
		highest = bytes[i] > highest ? bytes[i] : highest;
	}
	return highest;
}

/* Copy the verdict on each key. */
void
mc_look_up_verdicts(const uint8_t *restrict known, const uint32_t *restrict keys, int count,
					uint8_t *restrict verdicts)
{
#pragma GCC unroll 8
	for (int i = 0; i < count; i++)
		verdicts[i] = known[keys[i]];
}

/*
 * The same for keys that are bytes.  One that is not below "limit" is MC_UNTESTED.  Unlike a load,
 * a comparison can be vectorised, so this makes a pass for each run of keys with one verdict.
 */
MC_VECTORISED void
mc_compare_verdicts(const uint8_t *restrict known, uint32_t limit, const uint8_t *restrict keys,
					int count, uint8_t *restrict verdicts)
{
	for (int i = 0; i < count; i++)
		verdicts[i] = keys[i] >= (uint8_t) limit ? MC_UNTESTED : 0;
	for (uint32_t first = 0, end = 0; first < limit; first = end)
	{
		uint8_t verdict = known[first];

		while (end < limit && known[end] == verdict)
			end++;
		if (verdict != 0)
			for (int i = 0; i < count; i++)
				verdicts[i] |= (uint8_t) (keys[i] - first) < (uint8_t) (end - first) ? verdict : 0;
	}
}

/* Fail the rows that are not wanted, unless that is NULL.  Returns whether any is MC_UNTESTED. */
MC_VECTORISED bool
mc_any_untested(uint8_t *restrict verdicts, const uint8_t *restrict wanted, int count)
{
	uint8_t seen = 0;

	if (wanted != NULL)
		for (int i = 0; i < count; i++)
			verdicts[i] &= -wanted[i];
	for (int i = 0; i < count; i++)
		seen |= verdicts[i];
	return seen & MC_UNTESTED;
}

/* Pass the codes from "low" on, up to but not including "end", which may wrap round to 0. */
MC_VECTORISED void
mc_compare_codes(const uint32_t *restrict codes, int count, uint32_t low, uint32_t end,
				 uint8_t *restrict verdicts)
{
	for (int i = 0; i < count; i++)
		verdicts[i] = codes[i] - low < end - low;
}

/* Mask the rows whose verdict is 0 too, and return how many are left. */
MC_VECTORISED int
mc_mask_rows(uint8_t *restrict mask, const uint8_t *restrict verdicts, int count)
{
	uint16_t left = 0;

	for (int i = 0; i < count; i++)
		left += mask[i] &= verdicts[i];
	return left;
}

/* Deal the masked rows out to the MC_LANES cells from "spare" on. */
MC_VECTORISED void
mc_divert_masked(uint32_t *restrict cells, const uint8_t *restrict mask, uint32_t spare, int count)
{
	for (int i = 0; i < count; i++)
	{
		uint32_t kept = -(uint32_t) mask[i];

		cells[i] = (cells[i] & kept) | ((spare + (uint32_t) i % MC_LANES) & ~kept);
	}
}

/* A bit for each of 64 verdicts.  The product has the low bits of eight bytes in its top one. */
static inline uint64_t
passed_bits(const uint8_t *verdicts)
{
	uint64_t bits = 0;

	for (int i = 0; i < 64; i += 8)
	{
		uint64_t word;

		memcpy(&word, verdicts + i, sizeof(word));
		if (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__)
			word = __builtin_bswap64(word);
		bits |= (word * UINT64_C(0x0102040810204080)) >> 56 << i;
	}
	return bits;
}

/*
 * List the rows that passed, and return how many.  The verdicts are on "rows" or, if that is NULL,
 * on the rows from "first" on.  "kept" may be the same array as "rows".
 */
int
mc_keep_passed(const uint8_t *verdicts, uint32_t first, const uint32_t *rows, int count,
			   uint32_t *kept)
{
	int passed = 0;
	int at = 0;

	for (; at + 64 <= count; at += 64)
		for (uint64_t bits = passed_bits(verdicts + at); bits != 0; bits &= bits - 1)
		{
			int i = at + __builtin_ctzll(bits);

			kept[passed++] = rows != NULL ? rows[i] : first + i;
		}
	for (; at < count; at++)
	{
		kept[passed] = rows != NULL ? rows[at] : first + at;
		passed += verdicts[at];
	}
	return passed;
}

/* The work of each of "rows" or, if that is NULL, of the rows from "first" on. */
MC_VECTORISED void
mc_look_up_owners(const uint16_t *restrict owners, uint32_t first, const uint32_t *restrict rows,
				  int count, uint32_t *restrict works)
{
	if (rows != NULL)
		for (int i = 0; i < count; i++)
			works[i] = owners[rows[i]];
	else
		for (int i = 0; i < count; i++)
			works[i] = owners[(size_t) first + i];
}

/* Deal the rows of each cell out to its lanes, which are MC_LANES neighbouring cells. */
MC_VECTORISED void
mc_deal_to_lanes(uint32_t *cells, int count)
{
	for (int i = 0; i < count; i++)
		cells[i] = cells[i] * MC_LANES + (uint32_t) i % MC_LANES;
}

/* Count each row in its cell. */
void
mc_count_rows(uint32_t *restrict weights, const uint32_t *restrict cells, int count)
{
#pragma GCC unroll 8
	for (int i = 0; i < count; i++)
		weights[cells[i]]++;
}

/* Add each row's score to its cell.  A score is NULL only in an unknown release, where all are. */
void
mc_sum_scores(McScores *restrict scores, const uint32_t *restrict cells,
			  const uint32_t *restrict codes, int count)
{
#pragma GCC unroll 4
	for (int i = 0; i < count; i++)
		if (codes[i] != 0)
			scores[cells[i]].sum += mc_score_of_code(codes[i]);
		else
			scores[cells[i]].nulls++;
}

/* Keep the lowest and the highest score of each cell. */
void
mc_bound_scores(McScores *restrict scores, const uint32_t *restrict cells,
				const uint32_t *restrict codes, int count)
{
	for (int i = 0; i < count; i++)
	{
		McScores *cell = &scores[cells[i]];

		if (codes[i] > cell->highest)
			cell->highest = codes[i];
		if (-codes[i] > cell->lowest_negated)
			cell->lowest_negated = -codes[i];
	}
}

void
mc_merge_scores(McScores *into, const McScores *from)
{
	into->sum += from->sum;
	into->nulls += from->nulls;
	if (from->highest > into->highest)
		into->highest = from->highest;
	if (from->lowest_negated > into->lowest_negated)
		into->lowest_negated = from->lowest_negated;
}
