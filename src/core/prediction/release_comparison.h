/* How a work's labels differ between two releases; docs/research.md has the definitions. */
#ifndef MC_RELEASE_COMPARISON_H
#define MC_RELEASE_COMPARISON_H

#include "core/prediction/policy.h"

typedef enum McLevel
{
	MC_CANDIDATE_LEVEL,
	MC_CONSENSUS_LEVEL,
	MC_LEVELS
} McLevel;

/* The columns of change_rows() are in this order. */
typedef enum McDifference
{
	MC_ADDED,
	MC_REMOVED,
	MC_GAINED,
	MC_LOST,
	MC_RELABELLED,
	MC_ENTERED_BY_RULE,
	MC_LEFT_BY_RULE,
	MC_KEPT,
	MC_NEVER_POSITIVE,
	MC_DIFFERENCES
} McDifference;

/*
 * A work in one release.  The prediction is NULL if the release lacks the work, and the policy is
 * NULL if the release's rules are unknown.
 */
typedef struct McVersion
{
	const McPrediction *prediction;
	const McPolicy *policy;
} McVersion;

extern const char *const mc_level_names[MC_LEVELS];
extern const char *const mc_difference_names[MC_DIFFERENCES];

extern McDifference mc_difference(McVersion before, McVersion after, int head, McLevel level);
extern const char *mc_decision_name(McVersion version, int head, McLevel level,
									McDifference difference);

#endif
