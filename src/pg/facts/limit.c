#include "postgres.h"

#include "optimizer/optimizer.h"
#include "utils/fmgroids.h"
#include "utils/lsyscache.h"
#include "utils/rel.h"

#include "pg/facts/limit.h"

/* No chart shows more than this, and the scan keeps a heap of that size. */
#define MAX_LIMIT 10000

/* The value of a LIMIT or an OFFSET, or else one that is too large to use. */
static int
constant_bound(const Node *bound)
{
	const Const *constant = (const Const *) bound;

	if (bound == NULL || !IsA(bound, Const) || constant->constisnull ||
		(uint64) DatumGetInt64(constant->constvalue) > MAX_LIMIT)
		return MAX_LIMIT + 1;
	return (int) DatumGetInt64(constant->constvalue);
}

/* Whether no two cells are of one group: the query groups by each column that tells them apart. */
static bool
cells_are_groups(PlannerInfo *root, const FactPlan *plan)
{
	List *grouped = NIL;
	ListCell *cell;

	foreach (cell, get_sortgrouplist_exprs(root->parse->groupClause, root->processed_tlist))
	{
		const Var *key = lfirst(cell);

		if (IsA(key, Var) &&
			(!OidIsValid(key->varcollid) || get_collation_isdeterministic(key->varcollid)))
			grouped = list_append_unique_int(grouped, key->varattno);
	}
	return list_length(grouped) == list_length(plan->keys);
}

/* The column by which the scan can rank what it returns, or -1. */
static int
ranked_column(PlannerInfo *root, Relation table, const FactPlan *plan, const Node *key, Oid order)
{
	const Aggref *count = (const Aggref *) key;
	const Var *var = (const Var *) key;
	int column;

	if (plan->collapses)
		return IsA(key, Aggref) && count->aggfnoid == F_COUNT_ && count->aggfilter == NULL &&
					   order == F_INT8GT && cells_are_groups(root, plan)
				   ? FACT_WEIGHT
				   : -1;
	if (root->parse->hasAggs || root->parse->groupClause != NIL || !IsA(key, Var) ||
		var->varattno <= 0 ||
		(order != F_INT4LT && order != F_INT4GT && order != F_FLOAT4LT && order != F_FLOAT4GT))
		return -1;
	column = fact_column_of_attribute(RelationGetDescr(table), var->varattno,
									  fact_grain_of_table(RelationGetRelid(table)));
	return column < FACT_STORED_COLUMNS ? column : -1;
}

/* This looks at the query's own aggregates, and so comes before they are rewritten. */
FactRanking
fact_plan_ranking(PlannerInfo *root, RelOptInfo *rel, Relation table, const FactPlan *plan)
{
	const Query *query = root->parse;
	FactRanking ranking = {0};
	int limit = constant_bound(query->limitCount) +
				(query->limitOffset != NULL ? constant_bound(query->limitOffset) : 0);
	SortGroupClause *first;
	Oid order;

	/* Nothing between the scan and the LIMIT may drop a row, or depend on one that is left out. */
	if (limit > MAX_LIMIT || query->sortClause == NIL || query->groupingSets != NIL ||
		query->havingQual != NULL || query->distinctClause != NIL || query->hasWindowFuncs ||
		query->hasTargetSRFs || !bms_equal(root->all_baserels, rel->relids) ||
		list_length(plan->pushed) != list_length(rel->baserestrictinfo))
		return ranking;

	first = linitial(query->sortClause);
	order = get_opcode(first->sortop);
	ranking.column = ranked_column(root, table, plan,
								   get_sortgroupclause_expr(first, root->processed_tlist), order);
	ranking.limit = ranking.column >= 0 ? limit : 0;
	ranking.is_descending = order != F_INT4LT && order != F_FLOAT4LT;
	ranking.nulls_first = first->nulls_first;
	return ranking;
}
