/* Decides whether a scan of the facts may return cells in place of rows. */
#ifndef METACAN_FACTS_COLLAPSE_H
#define METACAN_FACTS_COLLAPSE_H

#include "nodes/pathnodes.h"
#include "utils/relcache.h"

typedef struct FactPlan
{
	List *pushed; /* the RestrictInfos that the scan tests itself */
	List *attributes;
	List *keys; /* the stored columns among those attributes */
	bool collapses;
	int heaviest;
} FactPlan;

extern void fact_plan_outputs(PlannerInfo *root, RelOptInfo *rel, Relation table, FactPlan *plan);

#endif
