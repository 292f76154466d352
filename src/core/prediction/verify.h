/* Replays a release's rules on a prediction, and lists the stored values that they contradict. */
#ifndef MC_VERIFY_H
#define MC_VERIFY_H

#include "core/prediction/blob.h"
#include "core/prediction/policy.h"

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

#endif
