/* The inner loops of a scan of the facts, each over a batch of rows. */
#ifndef MC_BATCH_H
#define MC_BATCH_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

/* Few enough that a batch's arrays stay in the processor's first cache. */
#define MC_BATCH_ROWS 2048

/* Adding to a cell waits for the last addition to it, so a busy cell is split into this many. */
#define MC_LANES 8

/* The verdicts on so many keys fit in one vector. */
#define MC_FEW_KEYS 32

/* A verdict is 0 for a row that fails a filter, 1 for one that passes, or this. */
#define MC_UNTESTED 2

/* The code of a score is one more than its bits, so 0 is NULL and codes sort as scores do. */
static inline uint32_t
mc_code_of_score(float score)
{
	uint32_t bits;

	memcpy(&bits, &score, sizeof(bits));
	return bits + 1;
}

static inline float
mc_score_of_code(uint32_t code)
{
	float score;

	code--;
	memcpy(&score, &code, sizeof(score));
	return score;
}

/* The scores of a group of rows.  All zeros stand for none. */
typedef struct McScores
{
	double sum;
	uint32_t nulls;
	uint32_t highest;		 /* code */
	uint32_t lowest_negated; /* code; negated, so that NULL loses here too */
} McScores;

extern void mc_extend_keys(uint32_t *keys, const uint32_t *codes, uint32_t limit, int count);
extern void mc_begin_short_keys(uint16_t *keys, uint16_t lanes, int count);
extern uint8_t mc_extend_short_keys(uint16_t *keys, const uint8_t *bytes, uint16_t base,
									uint16_t limit, int count);
extern void mc_widen_keys(const uint16_t *short_keys, int count, uint32_t *keys);
extern void mc_look_up_verdicts(const uint8_t *known, const uint32_t *keys, int count,
								uint8_t *verdicts);
extern void mc_look_up_few_verdicts(const uint8_t *known, uint32_t limit, const uint8_t *keys,
									int count, uint8_t *verdicts);
extern bool mc_any_untested(uint8_t *verdicts, const uint8_t *wanted, int count);
extern void mc_compare_codes(const uint32_t *codes, int count, uint32_t low, uint32_t end,
							 uint8_t *verdicts);
extern int mc_mask_rows(uint8_t *mask, const uint8_t *verdicts, int count);
extern void mc_divert_masked(uint32_t *cells, const uint8_t *mask, uint32_t spare, int count);
extern int mc_keep_passed(const uint8_t *verdicts, uint32_t first, const uint32_t *rows, int count,
						  uint32_t *kept);
extern void mc_look_up_owners(const uint16_t *owners, uint32_t first, const uint32_t *rows,
							  int count, uint32_t *works);
extern void mc_count_rows(uint32_t *weights, const uint32_t *cells, int count);
extern void mc_sum_scores(McScores *scores, const uint32_t *cells, const uint32_t *codes,
						  int count);
extern void mc_bound_scores(McScores *scores, const uint32_t *cells, const uint32_t *codes,
							int count);
extern void mc_merge_scores(McScores *into, const McScores *from);

#endif
