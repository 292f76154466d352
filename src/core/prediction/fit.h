/*
 * Tries a release's definition on its predictions.
 *
 * A teacher's yes puts its threshold at or below the score, and a no above it.  The published
 * uncertainty says more, since it is the closeness of the score that came nearest to its threshold:
 * no threshold may be nearer than that, and one must be just so near.
 */
#ifndef MC_FIT_H
#define MC_FIT_H

#include "core/prediction/policy.h"

/* The tightest limit that the predictions have set on one side of a threshold. */
typedef struct McBound
{
	double value;
	int64_t needs; /* predictions whose uncertainty only a threshold at this limit would explain */
	double beyond; /* how far from the limit rounding lets such a threshold be */
} McBound;

typedef struct McEvidence
{
	McBound lowest;
	McBound highest; /* as a distance below 1, so that both bounds start at 0 and grow */
	int64_t objections;
	int64_t confirmations; /* predictions whose uncertainty the given threshold reproduces */
} McEvidence;

/* It starts as zeros, with the policy. */
typedef struct McFit
{
	McPolicy policy;
	McEvidence thresholds[MC_TEACHERS][MC_YES_NO_HEADS];
	int64_t predictions;
	int64_t contradictory;
	const char *first_key; /* on which the first of those contradicts the policy */
} McFit;

extern void mc_fit_add(McFit *fit, const McPrediction *prediction);

/* False if the predictions refute the policy.  A few damaged ones do not outweigh the rest. */
extern bool mc_fit_check(const McFit *fit, McError *error);

#endif
