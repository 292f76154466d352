#include "core/facts/batch.h"

#include "core/facts/vectors.h"
#include "core/util/word.h"

/* Append a digit to each key.  "limit" is the radix of that digit. */
MC_VECTORISED void
mc_extend_keys(uint32_t *restrict keys, const uint32_t *restrict codes, uint32_t limit, int count)
{
	for (int i = 0; i < count; i++)
		keys[i] = keys[i] * limit + codes[i];
}

/* Begin keys of 16 bits, of which a vector holds twice as many.  The first digit is the lane. */
MC_VECTORISED void
mc_begin_short_keys(uint16_t *keys, uint16_t lanes, int count)
{
	for (uint16_t i = 0; i < (uint16_t) count; i++)
		keys[i] = i & (lanes - 1);
}

/* Append to those a digit that is a byte above a base.  Returns the highest byte. */
MC_VECTORISED uint8_t
mc_extend_short_keys(uint16_t *restrict keys, const uint8_t *restrict bytes, uint16_t base,
					 uint16_t limit, int count)
{
	uint8_t highest = 0;

	for (int i = 0; i < count; i++)
	{
		keys[i] = keys[i] * limit + base + bytes[i];
		highest = bytes[i] > highest ? bytes[i] : highest;
	}
	return highest;
}

MC_VECTORISED void
mc_widen_keys(const uint16_t *restrict short_keys, int count, uint32_t *restrict keys)
{
	for (int i = 0; i < count; i++)
		keys[i] = short_keys[i];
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
 * The same for keys that are bytes, whose table fits in one vector.  A key that is not below
 * "limit" is MC_UNTESTED.  Only GCC can shuffle a vector by indexes that are not constants.
 */
MC_VECTORISED void
mc_look_up_few_verdicts(const uint8_t *restrict known, uint32_t limit, const uint8_t *restrict keys,
						int count, uint8_t *restrict verdicts)
{
	int done = 0;

#ifndef __clang__
	typedef uint8_t Bytes __attribute__((vector_size(MC_FEW_KEYS)));
	uint8_t padded[MC_FEW_KEYS] = {0};
	Bytes table;

	memcpy(padded, known, limit);
	memcpy(&table, padded, sizeof(table));
	for (Bytes some; done + MC_FEW_KEYS <= count; done += MC_FEW_KEYS)
	{
		Bytes is_known;

		memcpy(&some, keys + done, sizeof(some));
		is_known = (Bytes) (some < (uint8_t) limit);
		some = (__builtin_shuffle(table, some) & is_known) | (MC_UNTESTED & ~is_known);
		memcpy(verdicts + done, &some, sizeof(some));
	}
#endif
	for (; done < count; done++)
		verdicts[done] = keys[done] < limit ? known[keys[done]] : MC_UNTESTED;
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

/* For each byte, the places of its set bits. */
static uint32_t set_bits[UINT8_MAX + 1][8] __attribute__((aligned(32)));

static void __attribute__((constructor)) list_set_bits(void)
{
	for (int byte = 0; byte <= UINT8_MAX; byte++)
		for (int place = 0, count = 0; place < 8; place++)
			if (byte >> place & 1)
				set_bits[byte][count++] = place;
}

/*
 * List the rows that passed, and return how many.  The verdicts are on "rows" or, if that is NULL,
 * on the rows from "first" on.  "kept" has room for all, and may be the same array as "rows".
 *
 * No processor can guess which rows pass, so this has no branch on a verdict.  Of unlisted rows it
 * writes eight for every eight verdicts, and the next eight overwrite those that are too many.
 */
MC_VECTORISED int
mc_keep_passed(const uint8_t *verdicts, uint32_t first, const uint32_t *rows, int count,
			   uint32_t *kept)
{
	typedef uint32_t Places __attribute__((vector_size(sizeof(set_bits[0]))));
	Places next = (Places){0} + first;
	int whole = rows == NULL ? count : 0;
	size_t passed = 0;
	int at = 0;

#pragma GCC unroll 4
	for (; at + 8 <= whole; at += 8, next += 8)
	{
		uint64_t word = mc_load_word(verdicts + at);
		Places found;

		/* In its top byte, one product gathers the eight verdicts and the other adds them up. */
		memcpy(&found, set_bits[word * UINT64_C(0x0102040810204080) >> 56], sizeof(found));
		found += next;
		memcpy(kept + passed, &found, sizeof(found));
		passed += word * MC_EACH_BYTE(1) >> 56;
	}
	for (; at < count; at++)
	{
		kept[passed] = rows != NULL ? rows[at] : first + at;
		passed += verdicts[at];
	}
	return (int) passed;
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
