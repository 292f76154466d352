/* How a work's labels differ between two releases; docs/what-if.md has the definitions. */
#ifndef MC_CHANGES_H
#define MC_CHANGES_H

#include "core/prediction/policy.h"

typedef enum McLevel
{
	MC_CANDIDATE_LEVEL,
	MC_CONSENSUS_LEVEL,
	MC_LEVELS
} McLevel;

/* compare_releases() reads its counts in this order. */
typedef enum McChange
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
	MC_CHANGES
} McChange;

/* A work in one release.  No prediction: the release lacks it.  No policy: that is unknown. */
typedef struct McVersion
{
	const McPrediction *prediction;
	const McPolicy *policy;
} McVersion;

extern const char *const mc_level_names[MC_LEVELS];
extern const char *const mc_change_names[MC_CHANGES];

extern McChange mc_change(McVersion before, McVersion after, int head, McLevel level);
extern const char *mc_decision_name(McVersion version, int head, McLevel level, McChange change);

#endif
