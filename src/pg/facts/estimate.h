/* The planner's estimate of how many rows of the facts pass a filter. */
#ifndef METACAN_FACTS_ESTIMATE_H
#define METACAN_FACTS_ESTIMATE_H

#include "nodes/pathnodes.h"

#include "pg/facts/reader.h"

extern Selectivity fact_selectivity(PlannerInfo *root, RelOptInfo *rel, Relation table,
									FactReader *reader);

#endif
