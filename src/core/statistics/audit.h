/* What an audit's verdicts say about its head. */
#ifndef MC_AUDIT_H
#define MC_AUDIT_H

#include "core/statistics/audit_design.h"
#include "core/statistics/note.h"

/* A verdict is MC_NO, MC_YES or a position within the head, unless it is one of these. */
enum
{
	MC_UNRESOLVED = -1,
	MC_SPLIT = -2, /* the coders differ: left out and allowed for, as the unresolved are */
	MC_PENDING = -3
};

/* Sampled works that are alike.  Stratum "agreement" lists all its works, with any verdict. */
typedef struct McSampled
{
	int stratum;
	int votes[MC_TEACHERS];
	int verdict;
	int subgroup;
	double works;
} McSampled;

/* No stratum may list more works than it has. */
typedef struct McAudit
{
	McDesign design;
	bool assessable; /* can the head have a consensus in this release? */
	const McSampled *sample;
	int n_sampled;
} McAudit;

typedef enum McMeasureKind
{
	MC_PREVALENCE,
	MC_TOTAL,
	MC_PRECISION,
	MC_RECALL,
	MC_SHARE,
	MC_ACCURACY,
	MC_ACCURACY_DIFFERENCE
} McMeasureKind;

#define MC_ALL_SUBGROUPS (-1)

typedef struct McMeasure
{
	const char *name;
	McMeasureKind kind;
	int of;		  /* whose label it judges, from MC_CODEX to MC_CONSENSUS; for a share, the label */
	int subgroup; /* or MC_ALL_SUBGROUPS */
} McMeasure;

#define MC_MAX_MEASURES (MC_STUDY_DESIGNS + 3)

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
