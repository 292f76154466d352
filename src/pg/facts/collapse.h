/* Decides whether a scan of the facts may return cells in place of rows. */
#ifndef METACAN_FACTS_COLLAPSE_H
#define METACAN_FACTS_COLLAPSE_H

#include "nodes/pathnodes.h"

#include "pg/facts/plan.h"

extern void fact_plan_outputs(PlannerInfo *root, RelOptInfo *rel, Relation table, FactPlan *plan);
extern void fact_weigh_query(PlannerInfo *root, RelOptInfo *rel, Relation table,
							 const FactPlan *plan);

#endif
