/* An audit's sample, and the measures that can be asked of it. */
#ifndef MC_AUDIT_H
#define MC_AUDIT_H

#include "core/statistics/audit_design.h"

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

/* The sample is in the order of its groups.  No stratum may list more works than it has. */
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
	int of;		  /* whose label it judges, from MC_CODEX to MC_CONSENSUS */
	int answer;	  /* the one whose share, precision or recall it is: MC_YES, or a label */
	int group;	  /* within which the audit was drawn, or MC_ALL_GROUPS */
	int subgroup; /* which may cut across the strata, or MC_ALL_SUBGROUPS */
} McMeasure;

/* Each label has a share, and a precision and a recall for each teacher. */
#define MC_MAX_MEASURES (MC_MAX_ANSWERS * (1 + 2 * MC_TEACHERS) + 3)

/* Is a measure about the works that have one answer, and not about whether a teacher is right? */
static inline bool
mc_is_of_an_answer(const McMeasure *measure)
{
	return measure->kind != MC_ACCURACY && measure->kind != MC_ACCURACY_DIFFERENCE;
}

static inline bool
mc_judges_a_label(const McMeasure *measure)
{
	return measure->kind == MC_PRECISION || measure->kind == MC_RECALL;
}

static inline bool
mc_judges_a_teacher(const McMeasure *measure)
{
	return mc_judges_a_label(measure) && measure->of < MC_TEACHERS;
}

extern int mc_audit_measures(const McDesign *design, McMeasure measures[MC_MAX_MEASURES]);

#endif
