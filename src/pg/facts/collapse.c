/*
 * Aggregate pushdown.
 *
 * Rows that agree on every column that a query reads are alike to it.  If the query groups, the
 * scan can return one cell for them all, with their number as its weight, provided that the
 * aggregates are rewritten to heed the weight.  PostgreSQL then plans and runs the rest as it would
 * over rows: expressions, joins, grouping sets, DISTINCT, HAVING, windows and sorts, with their
 * collations and within work_mem.
 *
 * GetForeignUpperPaths would have us do all that ourselves.  So the rewrite is made earlier, in the
 * planner's own copy of the query, when the scan's size is asked for.  No path exists by then.
 */
#include "postgres.h"

#include "access/sysattr.h"
#include "nodes/makefuncs.h"
#include "nodes/nodeFuncs.h"
#include "optimizer/clauses.h"
#include "optimizer/optimizer.h"
#include "optimizer/placeholder.h"
#include "optimizer/planmain.h"
#include "optimizer/prep.h"
#include "utils/rel.h"

#include "pg/facts/collapse.h"
#include "pg/facts/weigh.h"

#if PG_VERSION_NUM < 160000
#define add_vars_to_targetlist(root, vars, where) add_vars_to_targetlist(root, vars, where, false)
#define find_placeholder_info(root, placeholder) find_placeholder_info(root, placeholder, false)
#endif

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

	if (!fact_enable_pushdown || query->commandType != CMD_SELECT ||
		rel->reloptkind != RELOPT_BASEREL || root->simple_rte_array[rel->relid]->inh ||
		!(groups || (query->distinctClause != NIL && !query->hasWindowFuncs)))
		return false;

	/* The planner has a path for min() and max() already, made for the aggregates as they are. */
	if (root->upper_rels[UPPERREL_GROUP_AGG] != NIL)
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
			   (Node *) list_make3(root->processed_tlist, query->havingQual, query->jointree),
			   NULL);
}

static bool
is_needed_by_join(PlannerInfo *root, RelOptInfo *rel, Node *target)
{
	Relids needed = IsA(target, Var)
						? rel->attr_needed[((Var *) target)->varattno - rel->min_attr]
						: find_placeholder_info(root, castNode(PlaceHolderVar, target))->ph_needed;

	/* Member 0 stands for the upper levels of the query. */
	return bms_next_member(needed, 0) >= 0;
}

/* The attributes a scan must return.  Unless NIL, "upper" replaces the query's top levels. */
static Bitmapset *
needed_attributes(PlannerInfo *root, RelOptInfo *rel, const FactPlan *plan, List *upper)
{
	Bitmapset *attributes = NULL;
	ListCell *cell;

	pull_varattnos((Node *) upper, rel->relid, &attributes);
	foreach (cell, rel->reltarget->exprs)
		if (upper == NIL || is_needed_by_join(root, rel, lfirst(cell)))
			pull_varattnos(lfirst(cell), rel->relid, &attributes);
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

/* Choose what the scan returns.  If that is cells, fact_weigh_query() must follow. */
void
fact_plan_outputs(PlannerInfo *root, RelOptInfo *rel, Relation table, FactPlan *plan)
{
	FactWeigher weigher = {.relid = rel->relid, .table = RelationGetDescr(table)};
	List *upper = list_make2(root->processed_tlist, root->parse->havingQual);
	FactPlan cells;

	set_outputs(plan, table, needed_attributes(root, rel, plan, NIL));

	/* A query that reads a measure itself, which no view shows, must see that of each row. */
	if (list_length(plan->keys) != list_length(plan->attributes) || !may_collapse(root, rel))
		return;

	upper = (List *) fact_weigh((Node *) copyObject(upper), &weigher);
	if (weigher.failed)
		return;
	cells = *plan;
	cells.collapses = true;
	set_outputs(&cells, table, needed_attributes(root, rel, plan, upper));
	if (!list_member_int(cells.keys, FACT_WORK_ID))
		*plan = cells;
}

/* Rewrite the query's aggregates for a scan that returns cells. */
void
fact_weigh_query(PlannerInfo *root, RelOptInfo *rel, Relation table, const FactPlan *plan)
{
	FactWeigher weigher = {.relid = rel->relid, .table = RelationGetDescr(table)};
	List *rewritten;
	ListCell *cell;
	ListCell *member;

	foreach (cell, root->processed_tlist)
	{
		TargetEntry *entry = lfirst(cell);

		entry->expr = (Expr *) fact_weigh((Node *) entry->expr, &weigher);
	}
	root->parse->havingQual = fact_weigh(root->parse->havingQual, &weigher);
	rewritten = list_make2(root->processed_tlist, root->parse->havingQual);

	/* The classes of the sort keys have copies, which must stay equal to the target list's. */
	foreach (cell, root->eq_classes)
		foreach (member, lfirst_node(EquivalenceClass, cell)->ec_members)
		{
			EquivalenceMember *key = lfirst(member);

			if (!contain_agg_clause((Node *) key->em_expr))
				continue;
			key->em_expr = (Expr *) fact_weigh((Node *) key->em_expr, &weigher);
			rewritten = lappend(rewritten, key->em_expr);
		}

	/* The planner numbers the aggregates, so that equal ones are computed once. */
	root->agginfos = root->aggtransinfos = NIL;
	root->numOrderedAggs = 0;
	preprocess_aggrefs(root, (Node *) rewritten);

	/* The measures must reach the aggregates, through any joins. */
	for (int column = FACT_STORED_COLUMNS; column < FACT_COLUMNS; column++)
	{
		AttrNumber attribute = fact_attribute_of_column(RelationGetDescr(table), column);
		Var *measure =
			makeVar((int) rel->relid, attribute, fact_column(column)->type, -1, InvalidOid, 0);

		if (list_member_int(plan->attributes, attribute))
			add_vars_to_targetlist(root, list_make1(measure), bms_make_singleton(0));
	}
}
