/* Differences, ratios and trends between the groups of an audit. */
#ifndef MC_AUDIT_CONTRAST_H
#define MC_AUDIT_CONTRAST_H

#include "core/statistics/audit_estimate.h"

/* What is known of a group before anyone codes. */
typedef struct McGroup
{
	double position;				   /* on a trend's axis; NAN unless all groups have one */
	double candidates[MC_MAX_ANSWERS]; /* how many of its works have each answer as a candidate */
} McGroup;

typedef enum McContrastKind
{
	MC_DIFFERENCE,
	MC_RATIO,
	MC_TREND,
	MC_CONTRAST_KINDS
} McContrastKind;

typedef struct McContrast
{
	McContrastKind kind;
	int answer; /* whose share is compared */
	int group;	/* a trend has MC_ALL_GROUPS, here and as its reference */
	int reference;
} McContrast;

#define MC_MAX_CONTRASTS (MC_MAX_ANSWERS * 2 * MC_MAX_GROUPS)

/* One answer's share of a group. */
typedef struct McGroupShare
{
	McEstimate corrected;
	double machine; /* the share of candidates; NAN in an empty group */
	double works;
	double verdicts;

	/* Without the unresolved and split works; with none of them having the answer; with all. */
	McCount as_decided;
	McCount at_lowest;
	McCount at_highest;
} McGroupShare;

/* One answer's share of every group, from which all its contrasts follow. */
typedef struct McComparison
{
	const McAudit *audit;
	const McGroup *groups;
	int answer;
	McGroupShare shares[MC_MAX_GROUPS];
} McComparison;

extern const char *const mc_contrast_names[MC_CONTRAST_KINDS];

extern int mc_audit_contrasts(const McDesign *design, const McGroup *groups, int reference,
							  McContrast contrasts[MC_MAX_CONTRASTS]);
extern void mc_compare(McComparison *comparison, const McAudit *audit, const McGroup *groups,
					   int answer);
extern McEstimate mc_contrast_estimate(const McComparison *comparison, const McContrast *contrast);
extern double mc_machine_contrast(const McComparison *comparison, const McContrast *contrast);

#endif
