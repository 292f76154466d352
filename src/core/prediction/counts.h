/*
 * What the summaries count.  Each set of counts is a flat array of integers, so two sets combine
 * by addition, and give the same result in any order.
 */
#ifndef MC_COUNTS_H
#define MC_COUNTS_H

#include "core/prediction/votes.h"

/*
 * The positions in an array of category counts.  The first half of the array counts whole works.
 * The second half has the same counts in shares, for works that several groups divide among them.
 */
enum
{
	MC_COUNT_WORKS,
	MC_COUNT_UNCOVERED,
	MC_COUNT_CANDIDATES,
	MC_COUNT_CONSENSUS = MC_COUNT_CANDIDATES + MC_CATEGORIES,
	MC_WHOLE_COUNTS = MC_COUNT_CONSENSUS + MC_CATEGORIES,
	MC_CATEGORY_COUNTS = 2 * MC_WHOLE_COUNTS
};

/*
 * How many shares make one work.  Every number up to 22 divides this, so a work splits exactly
 * among that many groups, and the shares of 3.9e9 works still fit in 63 bits.
 */
#define MC_SHARES INT64_C(2327925600)

/* Vote counts: one for each way in which the teachers can vote on each head. */
enum
{
	MC_YES_NO_PAIRS = 9,
	MC_VOTE_COUNTS = MC_YES_NO_HEADS * MC_YES_NO_PAIRS + MC_DOMAINS * MC_DOMAINS +
					 MC_STUDY_DESIGNS * MC_STUDY_DESIGNS + MC_GENRES * MC_GENRES
};

/* Returns a mask with a bit for each of the MC_WHOLE_COUNTS counts to which this work adds. */
extern uint32_t mc_category_flags(const McPrediction *prediction, const McPolicy *policy);
extern void mc_count_categories(int64_t *counts, uint32_t flags, int64_t shares);

extern void mc_count_votes(int64_t *counts, const McPrediction *prediction, const McPolicy *policy);

/* What each of the vote counts stands for. */
extern void mc_list_vote_pairs(McVotes *pairs);

/*
 * Add to a count.  Real counts cannot overflow, but SQL can pass in any number, so the sum wraps
 * around instead of being undefined.
 */
static inline void
mc_add_count(int64_t *count, int64_t addend)
{
	*count = (int64_t) ((uint64_t) *count + (uint64_t) addend);
}

#endif
