/* Replays a release's rules on a prediction, and lists the stored values that they contradict. */
#ifndef MC_VERIFY_H
#define MC_VERIFY_H

#include "core/prediction/blob.h"
#include "core/prediction/policy.h"

/*
 * A score is published with seven digits, so it may be off by 5e-7 of its value.  A closeness or a
 * sum of scores gathers several such errors.
 */
#define MC_SCORE_ROUNDING 1e-6
#define MC_DERIVED_ROUNDING 1e-5

/* Values are written as the ->> operator writes them; an empty one is null. */
typedef struct McFinding
{
	const McKey *key;
	char expected[256];
} McFinding;

typedef struct McFindings
{
	int count;
	McFinding items[MC_KEYS];
} McFindings;

/* With a NULL policy, only what holds under every rule is checked. */
extern void mc_verify(const McPrediction *prediction, const McPolicy *policy, McFindings *findings);

/* The first key that mc_verify() would list, or NULL.  This is quick enough for every row of a
 * load. */
extern const McKey *mc_contradicted_key(const McPrediction *prediction, const McPolicy *policy);

#endif
