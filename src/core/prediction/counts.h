/*
 * What the summaries count.  Each set of counts is a flat array of integers, so two sets combine
 * by addition, and give the same result in any order.
 */
#ifndef MC_COUNTS_H
#define MC_COUNTS_H

#include "core/prediction/votes.h"

/* Category counts: these, as whole works, and then the same again in shares. */
enum
{
	MC_COUNT_WORKS,
	MC_COUNT_UNCOVERED,
	MC_COUNT_CANDIDATES,
	MC_COUNT_CONSENSUS = MC_COUNT_CANDIDATES + MC_CATEGORIES,
	MC_WHOLE_COUNTS = MC_COUNT_CONSENSUS + MC_CATEGORIES,
	MC_CATEGORY_COUNTS = 2 * MC_WHOLE_COUNTS
};

/* The shares in one work.  Every number up to 22 divides it, and 3.9e9 works fit in 63 bits. */
#define MC_SHARES INT64_C(2327925600)

/* Vote counts: one for each way in which the teachers can vote on each head. */
enum
{
	MC_YES_NO_PAIRS = 9,
	MC_VOTE_COUNTS = MC_YES_NO_HEADS * MC_YES_NO_PAIRS + MC_DOMAINS * MC_DOMAINS +
					 MC_STUDY_DESIGNS * MC_STUDY_DESIGNS + MC_GENRES * MC_GENRES
};

/* A bit for each whole count to which a work adds. */
extern uint32_t mc_category_flags(const McPrediction *prediction, const McPolicy *policy);
extern void mc_count_categories(int64_t *counts, uint32_t flags, int64_t shares);

extern void mc_count_votes(int64_t *counts, const McPrediction *prediction, const McPolicy *policy);

/* What each of the vote counts stands for. */
extern void mc_list_vote_pairs(McVotes *pairs);

/* Add without undefined overflow, which only counts that SQL made up could reach. */
static inline void
mc_add_count(int64_t *count, int64_t addend)
{
	*count = (int64_t) ((uint64_t) *count + (uint64_t) addend);
}

#endif
