/* The conditions that a scan of the facts tests before it forms any row. */
#ifndef METACAN_FACTS_FILTER_H
#define METACAN_FACTS_FILTER_H

#include "nodes/execnodes.h"

#include "pg/facts/projection.h"

typedef struct FactFilter FactFilter;

extern bool fact_filter_accepts(Expr *condition, Index relid, Relation table);
extern FactProjection fact_condition_inputs(Expr *condition, Relation table, FactGrain grain);
extern FactFilter *fact_filter_create(List *conditions, Relation table, FactCursor *cursor,
									  ExprContext *context, PlanState *parent);
extern void fact_filter_forget(FactFilter *filter);
extern void fact_filter_apply(FactFilter *filter);

#endif
