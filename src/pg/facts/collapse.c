/*
 * Aggregate pushdown.
 *
 * Rows that agree on every column that a query reads are alike to it.  If the query groups, the scan
 * can return one cell for them all, with their number as its weight, provided that the aggregates
 * are rewritten to heed the weight.  PostgreSQL then plans and runs the rest as it would over rows:
 * expressions, joins, grouping sets, DISTINCT, HAVING, windows and sorts, with their collations and
 * within work_mem.
 *
 * GetForeignUpperPaths would have us do all that ourselves.  So the rewrite is made earlier, in the
 * planner's own copy of the query, when the scan's size is asked for.  No path exists by then, and
 * the aggregates are only in the target list, in HAVING and in the classes of the sort keys.
 */
#include "postgres.h"

#include "access/sysattr.h"
#include "nodes/makefuncs.h"
#include "nodes/nodeFuncs.h"
#include "optimizer/clauses.h"
#include "optimizer/optimizer.h"
#include "optimizer/planmain.h"
#include "optimizer/prep.h"
#include "utils/fmgroids.h"
#include "utils/lsyscache.h"
#include "utils/rel.h"

#include "pg/facts/collapse.h"
#include "pg/facts/weigh.h"

#if PG_VERSION_NUM < 160000
#define add_vars_to_targetlist(root, vars, where) add_vars_to_targetlist(root, vars, where, false)
#endif

/* No chart shows more groups than this, and the scan keeps a heap of that size. */
#define MAX_HEAVIEST 10000

/* A subplan is opaque, so one that runs for each row might be volatile. */
static bool
has_correlated_subplan(Node *node, void *unused)
{
	if (node == NULL)
		return false;
	if (IsA(node, SubPlan) && ((SubPlan *) node)->parParam != NIL)
		return true;
	return expression_tree_walker(node, has_correlated_subplan, unused);
}

/* Whether the query's result depends only on how many rows the facts have of each kind. */
static bool
may_collapse(PlannerInfo *root, RelOptInfo *rel)
{
	Query *query = root->parse;
	bool groups = query->hasAggs || query->groupClause != NIL || query->groupingSets != NIL;
	ListCell *cell;

	if (query->commandType != CMD_SELECT || rel->reloptkind != RELOPT_BASEREL ||
		root->simple_rte_array[rel->relid]->inh ||
		!(groups || (query->distinctClause != NIL && !query->hasWindowFuncs)))
		return false;

	/* Each row that is grouped must come from exactly one row of the facts. */
	foreach (cell, root->join_info_list)
	{
		const SpecialJoinInfo *join = lfirst(cell);

		if (bms_is_member((int) rel->relid, join->syn_righthand) ||
			(join->jointype == JOIN_FULL && bms_is_member((int) rel->relid, join->syn_lefthand)))
			return false;
	}

#if PG_VERSION_NUM < 170000
	/* These releases keep another copy of a window function there, with its arguments. */
	foreach (cell, query->windowClause)
		if (contain_agg_clause((Node *) lfirst_node(WindowClause, cell)->runCondition))
			return false;
#endif

	return !contain_volatile_functions((Node *) query) &&
		   !has_correlated_subplan(
			   (Node *) list_make3(root->processed_tlist, query->havingQual, query->jointree), NULL);
}

/* The attributes that the scan must return, if the query's upper levels evaluate "upper". */
static Bitmapset *
needed_attributes(RelOptInfo *rel, const FactPlan *plan, List *upper)
{
	Bitmapset *attributes = NULL;
	ListCell *cell;

	pull_varattnos((Node *) upper, rel->relid, &attributes);
	foreach (cell, rel->reltarget->exprs)
	{
		Var *var = lfirst(cell);

		/* Member 0 of attr_needed stands for the upper levels, and any other for a join. */
		if (!IsA(var, Var) || upper == NIL ||
			bms_next_member(rel->attr_needed[var->varattno - rel->min_attr], 0) >= 0)
			pull_varattnos((Node *) var, rel->relid, &attributes);
	}
	foreach (cell, rel->baserestrictinfo)
		if (!list_member_ptr(plan->pushed, lfirst(cell)))
			pull_varattnos((Node *) lfirst_node(RestrictInfo, cell)->clause, rel->relid,
						   &attributes);
	return attributes;
}

static void
set_outputs(FactPlan *plan, Relation table, const Bitmapset *attributes)
{
	TupleDesc description = RelationGetDescr(table);
	FactGrain grain = fact_grain_of_table(RelationGetRelid(table));
	bool whole_row = bms_is_member(-FirstLowInvalidHeapAttributeNumber, attributes);

	plan->attributes = plan->keys = NIL;
	for (int attribute = 1; attribute <= description->natts; attribute++)
	{
		int column;

		if (whole_row ? TupleDescAttr(description, attribute - 1)->attisdropped
					  : !bms_is_member(attribute - FirstLowInvalidHeapAttributeNumber, attributes))
			continue;
		column = fact_column_of_attribute(description, (AttrNumber) attribute, grain);
		plan->attributes = lappend_int(plan->attributes, attribute);
		if (column < FACT_STORED_COLUMNS)
			plan->keys = lappend_int(plan->keys, column);
	}
}

/* The value of a LIMIT or an OFFSET, or else one that is too large to use. */
static int64
constant_bound(const Node *bound)
{
	const Const *constant = (const Const *) bound;

	if (bound == NULL || !IsA(bound, Const) || constant->constisnull ||
		(uint64) DatumGetInt64(constant->constvalue) > MAX_HEAVIEST)
		return MAX_HEAVIEST + 1;
	return DatumGetInt64(constant->constvalue);
}

/*
 * How many groups the query keeps, if each cell is a whole group and it keeps those with the highest
 * count(*); otherwise 0.  A ranking of venues is then spared the names of all the others.
 */
static int
heaviest_wanted(PlannerInfo *root, RelOptInfo *rel, const FactPlan *plan)
{
	Query *query = root->parse;
	int64 wanted = constant_bound(query->limitCount) +
				   (query->limitOffset != NULL ? constant_bound(query->limitOffset) : 0);
	List *ungrouped = list_copy(plan->attributes);
	SortGroupClause *order;
	const Aggref *count;
	ListCell *cell;

	if (wanted > MAX_HEAVIEST || query->sortClause == NIL || query->groupingSets != NIL ||
		query->havingQual != NULL || query->distinctClause != NIL || query->hasWindowFuncs ||
		query->hasTargetSRFs || bms_membership(root->all_baserels) != BMS_SINGLETON ||
		list_length(plan->pushed) != list_length(rel->baserestrictinfo))
		return 0;

	order = linitial(query->sortClause);
	count = (const Aggref *) get_sortgroupclause_expr(order, root->processed_tlist);
	if (!IsA(count, Aggref) || count->aggfnoid != F_COUNT_ || count->aggfilter != NULL ||
		get_opcode(order->sortop) != F_INT8GT)
		return 0;

	foreach (cell, get_sortgrouplist_exprs(query->groupClause, root->processed_tlist))
	{
		const Var *key = lfirst(cell);

		if (IsA(key, Var) &&
			(!OidIsValid(key->varcollid) || get_collation_isdeterministic(key->varcollid)))
			ungrouped = list_delete_int(ungrouped, key->varattno);
	}

	/* Only the measures may be left. */
	return list_length(plan->attributes) - list_length(ungrouped) == list_length(plan->keys)
			   ? (int) wanted
			   : 0;
}

/* Rewrite the query's aggregates, and have the planner number them again. */
static void
weigh_query(PlannerInfo *root, FactWeigher *weigher)
{
	Query *query = root->parse;
	List *rewritten;
	ListCell *cell;
	ListCell *member;

	foreach (cell, root->processed_tlist)
	{
		TargetEntry *entry = lfirst(cell);

		entry->expr = (Expr *) fact_weigh((Node *) entry->expr, weigher);
	}
	query->havingQual = fact_weigh(query->havingQual, weigher);
	rewritten = list_make2(root->processed_tlist, query->havingQual);
	foreach (cell, root->eq_classes)
		foreach (member, lfirst_node(EquivalenceClass, cell)->ec_members)
		{
			EquivalenceMember *key = lfirst(member);

			if (!contain_agg_clause((Node *) key->em_expr))
				continue;
			key->em_expr = (Expr *) fact_weigh((Node *) key->em_expr, weigher);
			rewritten = lappend(rewritten, key->em_expr);
		}

	root->agginfos = root->aggtransinfos = NIL;
	root->numOrderedAggs = 0;
	preprocess_aggrefs(root, (Node *) rewritten);
}

/* Have the scan pass its measures up to the aggregates, through any joins. */
static void
add_measures(PlannerInfo *root, RelOptInfo *rel, Relation table, const FactPlan *plan)
{
	for (int column = FACT_STORED_COLUMNS; column < FACT_COLUMNS; column++)
	{
		AttrNumber attribute = fact_attribute_of_column(RelationGetDescr(table), column);
		Var *measure =
			makeVar((int) rel->relid, attribute, fact_column(column)->type, -1, InvalidOid, 0);

		if (list_member_int(plan->attributes, attribute))
			add_vars_to_targetlist(root, list_make1(measure), bms_make_singleton(0));
	}
}

/* Choose what the scan returns.  If that is cells, this rewrites the query to suit. */
void
fact_plan_outputs(PlannerInfo *root, RelOptInfo *rel, Relation table, FactPlan *plan)
{
	FactWeigher weigher = {.relid = rel->relid, .table = RelationGetDescr(table)};
	List *upper = list_make2(root->processed_tlist, root->parse->havingQual);
	FactPlan cells;

	set_outputs(plan, table, needed_attributes(rel, plan, NIL));

	/* A query that reads a measure itself, which no view shows, must see that of each row. */
	if (list_length(plan->keys) != list_length(plan->attributes) || !may_collapse(root, rel))
		return;

	cells = *plan;
	upper = (List *) fact_weigh((Node *) upper, &weigher);
	if (weigher.failed)
		return;
	set_outputs(&cells, table, needed_attributes(rel, plan, upper));
	if (list_member_int(cells.keys, FACT_WORK_ID))
		return;

	*plan = cells;
	plan->collapses = true;
	plan->heaviest = heaviest_wanted(root, rel, plan);
	weigh_query(root, &weigher);
	add_measures(root, rel, table, plan);
}
