/* What an audit's verdicts say about its head. */
#ifndef MC_AUDIT_ESTIMATE_H
#define MC_AUDIT_ESTIMATE_H

#include "core/statistics/audit.h"
#include "core/statistics/note.h"

/* A figure that cannot be given is NAN, and the note says why. */
typedef struct McEstimate
{
	double estimate;
	double se;
	double low;
	double high;
	McNote note;
} McEstimate;

extern int mc_audit_measures(const McDesign *design, McMeasure measures[MC_MAX_MEASURES]);
extern McEstimate mc_audit_estimate(const McAudit *audit, const McMeasure *measure);

#endif
