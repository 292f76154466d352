/* Decides whether a scan of the facts may leave out what a LIMIT would discard. */
#ifndef METACAN_FACTS_LIMIT_H
#define METACAN_FACTS_LIMIT_H

#include "nodes/pathnodes.h"

#include "pg/facts/plan.h"

extern FactRanking fact_plan_ranking(PlannerInfo *root, RelOptInfo *rel, Relation table,
									 const FactPlan *plan);

#endif
