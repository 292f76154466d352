/*
 * What the planner needs to know about disagreement_ranking, which is an ordered view.
 *
 * The planner treats an ordered subquery as a sealed box: no join condition reaches into it, and as
 * a branch of a union it is planned as if all its rows were wanted.  So the view has an ordered and
 * a plain branch, and needs_order() picks one; and the ordered one is told of a LIMIT above it.
 * Neither step can change which rows the view has.
 */
#include "postgres.h"

#include "fmgr.h"
#include "nodes/makefuncs.h"
#include "nodes/supportnodes.h"
#include "optimizer/pathnode.h"
#include "optimizer/paths.h"
#include "utils/lsyscache.h"

PG_FUNCTION_INFO_V1(metacan_is_ranked);
PG_FUNCTION_INFO_V1(metacan_needs_order);
PG_FUNCTION_INFO_V1(metacan_needs_order_support);

static bool is_hooked;
static set_rel_pathlist_hook_type next_hook;

/* "conflicts > 0", under the name by which the ranking's partial indexes know it. */
Datum
metacan_is_ranked(PG_FUNCTION_ARGS)
{
	PG_RETURN_BOOL(PG_GETARG_INT16(0) > 0);
}

/* Whether the query that reads the ranking may depend on its order.  True is always safe. */
Datum
metacan_needs_order(PG_FUNCTION_ARGS)
{
	PG_RETURN_BOOL(true);
}

static bool
scans_a_ranking_index(const Path *path)
{
	const List *predicate = IsA(path, IndexPath) ? ((IndexPath *) path)->indexinfo->indpred : NIL;
	const FuncExpr *call = list_length(predicate) == 1 ? linitial(predicate) : NULL;

	return call != NULL && IsA(call, FuncExpr) &&
		   strcmp(get_func_name(call->funcid), "is_ranked") == 0;
}

/*
 * If the query above the ordered branch wants only its first rows, and an index gives those for
 * less than any path takes to fetch all the rows for a sort, keep that path alone.
 */
static void
favour_first_rows(PlannerInfo *root, RelOptInfo *rel, Index number, RangeTblEntry *entry)
{
	const PlannerInfo *above = root->parent_root;
	Path *ordered;
	Path *cheapest;
	double share;

	if (next_hook != NULL)
		next_hook(root, rel, number, entry);
	if (above == NULL || above->tuple_fraction <= 0 || above->parse->hasAggs ||
		root->query_pathkeys == NIL || list_length(rel->pathlist) < 2)
		return;

	ordered = get_cheapest_path_for_pathkeys(rel->pathlist, root->query_pathkeys, NULL, TOTAL_COST,
											 false);
	if (ordered == NULL || !scans_a_ranking_index(ordered))
		return;
	cheapest = get_cheapest_path_for_pathkeys(rel->pathlist, NIL, NULL, TOTAL_COST, false);

	/* From 1 up, the planner's fraction is a number of rows. */
	share = above->tuple_fraction < 1 ? above->tuple_fraction : above->tuple_fraction / rel->rows;
	if (ordered->startup_cost + share * (ordered->total_cost - ordered->startup_cost) <
		cheapest->total_cost)
	{
		rel->pathlist = list_make1(ordered);
		rel->partial_pathlist = NIL;
	}
}

static bool
has_join(const Node *from)
{
	while (IsA(from, FromExpr) && list_length(((const FromExpr *) from)->fromlist) == 1)
		from = linitial(((const FromExpr *) from)->fromlist);
	return !IsA(from, RangeTblRef);
}

/*
 * SQL gives a join no order, but users expect the top of the ranking from a LIMIT without an ORDER
 * BY, and ranks from row_number() OVER ().  Without a join, an aggregate may depend on the order.
 */
static bool
needs_order(const Query *query)
{
	if (query->hasWindowFuncs)
		return true;
	if (!has_join((const Node *) query->jointree))
		return query->sortClause == NIL || query->hasAggs;
	return query->sortClause == NIL && (query->limitCount != NULL || query->limitOffset != NULL);
}

/* Replace needs_order() by its answer for the query into which the view has been merged. */
Datum
metacan_needs_order_support(PG_FUNCTION_ARGS)
{
	SupportRequestSimplify *request = (SupportRequestSimplify *) PG_GETARG_POINTER(0);

	if (!IsA(request, SupportRequestSimplify) || request->root == NULL ||
		request->root->parse == NULL || request->root->parse->jointree == NULL)
		PG_RETURN_POINTER(NULL);

	/* Only a session that reads the ranking gets the hook.  Its paths have not been made yet. */
	if (!is_hooked)
	{
		next_hook = set_rel_pathlist_hook;
		set_rel_pathlist_hook = favour_first_rows;
		is_hooked = true;
	}
	PG_RETURN_POINTER(makeBoolConst(needs_order(request->root->parse), false));
}
