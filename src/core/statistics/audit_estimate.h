/* What an audit's verdicts say about its question. */
#ifndef MC_AUDIT_ESTIMATE_H
#define MC_AUDIT_ESTIMATE_H

#include "core/statistics/audit.h"
#include "core/statistics/note.h"

/* With fewer verdicts behind it, a figure for a part of the works is little more than its interval.
 */
#define MC_FEW_VERDICTS 30

/* The sampled works that have no verdict that decides. */
typedef struct McLeftOut
{
	double pending;
	double unresolved;
	double split;
} McLeftOut;

/* A figure that cannot be given is NAN, and the note says why. */
typedef struct McEstimate
{
	double estimate;
	double se;
	double low;
	double high;
	McNote note;
	McLeftOut left_out;
	bool se_is_too_small;
} McEstimate;

/* Is the interval a single figure, but for its last bits? */
static inline bool
mc_is_exact(const McEstimate *result)
{
	return result->high - result->low < 1e-12;
}

extern McEstimate mc_audit_estimate(const McAudit *audit, const McMeasure *measure);
extern double mc_group_verdicts(const McAudit *audit, int group);
extern void mc_note_left_out(McQuestion question, McEstimate *result);

#endif
