/*
 * Each teacher's vote, recovered from the stored decisions.  Wherever a function takes a policy,
 * NULL means that the release is unknown.
 */
#ifndef MC_VOTES_H
#define MC_VOTES_H

#include "core/prediction/policy.h"

/* A vote on a yes/no head.  On the other heads it is a position within the head. */
enum
{
	MC_NO,
	MC_YES,
	MC_ABSTAIN,
	MC_UNKNOWN_VOTE
};

typedef enum McOutcome
{
	MC_AGREE,
	MC_CONFLICT,
	MC_NOT_ASSESSABLE,
	MC_UNKNOWN_OUTCOME
} McOutcome;

typedef struct McVotes
{
	uint8_t head;
	uint8_t codex;
	uint8_t gemma;
	uint8_t outcome;
	float strength; /* of a conflict */
} McVotes;

typedef struct McConflicts
{
	int count;
	float score;
	McVotes heads[MC_HEADS]; /* strongest first, then in the order of the heads */
} McConflicts;

extern McVotes mc_votes(const McPrediction *prediction, const McPolicy *policy, int head);
extern void mc_find_conflicts(const McPrediction *prediction, const McPolicy *policy,
							  McConflicts *conflicts);

/* NULL for an unknown vote. */
extern const char *mc_vote_name(int head, int vote);
extern const char *mc_outcome_name(McOutcome outcome);
extern const char *mc_candidate_status(McVotes votes);

#endif
