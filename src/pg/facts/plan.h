/* What the planner has chosen for a scan of the facts. */
#ifndef METACAN_FACTS_PLAN_H
#define METACAN_FACTS_PLAN_H

#include "nodes/pg_list.h"

#include "pg/facts/leaders.h"

/* The setting metacan.enable_pushdown. */
extern bool fact_enable_pushdown;

typedef struct FactPlan
{
	List *attributes; /* those that the scan must return */
	bool collapses;	  /* whether it may return a cell in place of its rows */
	FactRanking ranking;

	/* Only while planning. */
	List *pushed; /* the RestrictInfos that the scan tests, which become its fdw_recheck_quals */
	const FactReader *sizes; /* closed, but it still has the layout */
	List *keys;				 /* the stored columns among the attributes */
	Cost testing;			 /* of the pushed conditions */
} FactPlan;

/* A finished plan can hold only nodes. */
static inline List *
fact_plan_to_list(const FactPlan *plan)
{
	return list_make2(plan->attributes,
					  list_make5_int(plan->collapses, plan->ranking.limit, plan->ranking.column,
									 plan->ranking.is_descending, plan->ranking.nulls_first));
}

static inline FactPlan
fact_plan_from_list(const List *list)
{
	const List *numbers = lsecond(list);

	return (FactPlan){.attributes = linitial(list),
					  .collapses = linitial_int(numbers),
					  .ranking = {lsecond_int(numbers), lthird_int(numbers), lfourth_int(numbers),
								  llast_int(numbers)}};
}

#endif
