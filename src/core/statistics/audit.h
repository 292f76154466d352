/* What an audit's verdicts say about one yes/no head. */
#ifndef MC_AUDIT_H
#define MC_AUDIT_H

#include <stdbool.h>
#include <stdint.h>

#include "core/statistics/note.h"

/* In this order, each machine label covers a leading run of the strata. */
typedef enum McStratumId
{
	MC_STRATUM_CONSENSUS,
	MC_STRATUM_CANDIDATE_ONLY,
	MC_STRATUM_NEITHER,
	MC_N_STRATA
} McStratumId;

/* The size of a stratum, and how its sampled works stand. */
typedef struct McStratum
{
	int64_t population;
	int64_t yes;
	int64_t no;
	int64_t unresolved;
	int64_t split; /* the coders differ: left out and allowed for, as the unresolved are */
	int64_t pending;
} McStratum;

typedef struct McAudit
{
	McStratum strata[MC_N_STRATA];
	bool assessable; /* can the head have a consensus in this release? */
} McAudit;

typedef enum McMeasure
{
	MC_PREVALENCE,
	MC_TOTAL,
	MC_CONSENSUS_PRECISION,
	MC_CONSENSUS_RECALL,
	MC_CANDIDATE_PRECISION,
	MC_CANDIDATE_RECALL,
	MC_N_MEASURES
} McMeasure;

/* A figure that cannot be given is NAN, and the note says why. */
typedef struct McEstimate
{
	double estimate;
	double se;
	double low;
	double high;
	McNote note;
} McEstimate;

/* Far more works than exist, and few enough that every sum is exact and every series short. */
#define MC_MAX_POPULATION INT64_C(1000000000)

extern const char *mc_drawn_stratum_name(McStratumId stratum);
extern const char *mc_measure_name(McMeasure measure);
extern bool mc_stratum_is_valid(const McStratum *stratum);
extern McEstimate mc_audit_estimate(const McAudit *audit, McMeasure id);

#endif
