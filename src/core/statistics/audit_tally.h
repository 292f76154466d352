/*
 * An audit's sample as one measure sees it.  Every measure is hits less losses, over hits, misses
 * and losses together, so they all share one estimator.
 */
#ifndef MC_AUDIT_TALLY_H
#define MC_AUDIT_TALLY_H

#include "core/statistics/audit.h"
#include "core/statistics/survey.h"

typedef enum McSide
{
	MC_HIT,
	MC_MISS,
	MC_LOSS,	/* only for the difference: Gemma is right, and Codex wrong */
	MC_OUTSIDE, /* the measure is not about this work */
	MC_SIDES
} McSide;

/* The first leaves out the unresolved and split works.  The others suppose extremes of them. */
enum
{
	MC_AS_DECIDED,
	MC_AT_LOWEST,
	MC_AT_HIGHEST,
	MC_SCENARIOS = 5 /* only recall has the last two */
};

typedef struct McStratumTally
{
	const McStratum *stratum;
	double population;
	bool can_hit; /* by the stratum's definition, whatever its sample shows */
	bool can_miss;
	double works[MC_SCENARIOS][MC_SIDES];
	double unresolved;
	double split;
	double pending;
} McStratumTally;

/* It has the strata of the measure's group.  One on which the measure does not depend is empty. */
typedef struct McTally
{
	McMeasureKind kind;
	bool has_aim;
	bool has_groups;
	bool is_partial; /* whether it is about only some works of a stratum */
	int n_scenarios;
	int n_strata;
	McStratumTally strata[MC_MAX_STRATA];
} McTally;

/* How many of a stratum's works have a verdict. */
static inline double
mc_answered(const McStratumTally *stratum, int scenario)
{
	const double *works = stratum->works[scenario];

	return works[MC_HIT] + works[MC_MISS] + works[MC_LOSS] + works[MC_OUTSIDE];
}

static inline bool
mc_is_in_subgroup(const McSampled *sampled, const McMeasure *measure)
{
	return measure->subgroup == MC_ALL_SUBGROUPS || measure->subgroup == sampled->subgroup;
}

/* A part of an audit's sample: from first up to end, which is not in it. */
typedef struct McSamplePart
{
	const McSampled *first;
	const McSampled *end;
} McSamplePart;

/* audit_tally.c */
extern McSamplePart mc_sample_of(const McAudit *audit, int group);
extern void mc_tally(const McAudit *audit, const McMeasure *measure, McTally *tally);
extern void mc_copy_tally(const McTally *tally, McTally *copy);

/* audit_interval.c.  Every stratum of the tally that has works must have a verdict. */
extern McRatio mc_tally_estimate(const McTally *tally);
extern McInterval mc_tally_interval(const McTally *tally);
extern McCount mc_tally_scenario(const McTally *tally, int scenario);

#endif
