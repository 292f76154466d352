/* The planner's estimates: the rows of the facts that pass a filter, and their distinct values. */
#ifndef METACAN_FACTS_ESTIMATE_H
#define METACAN_FACTS_ESTIMATE_H

#include "nodes/pathnodes.h"

#include "pg/facts/reader.h"

extern Selectivity fact_selectivity(PlannerInfo *root, RelOptInfo *rel, Relation table,
									Snapshot snapshot);
extern HeapTuple fact_statistics(const FactReader *reader, Oid table_id, AttrNumber attribute);

#endif
