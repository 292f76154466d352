/*
 * The facts need no ANALYZE.  The filter is run on a sample of their rows, which takes a small part
 * of the time of any scan, and sees how the columns go together.
 */
#include "postgres.h"

#include "executor/executor.h"
#include "nodes/nodeFuncs.h"
#include "optimizer/clauses.h"
#include "optimizer/optimizer.h"
#include "utils/selfuncs.h"

#include "pg/facts/estimate.h"
#include "pg/facts/filter.h"

#define SAMPLED_STRIPES 3
#define SAMPLED_BATCHES 8 /* of each stripe */

static bool
is_unknown_yet(Node *node, void *unused)
{
	if (node == NULL)
		return false;
	return IsA(node, Param) || IsA(node, PlaceHolderVar) ||
		   expression_tree_walker(node, is_unknown_yet, unused);
}

/*
 * Planning comes before the check of privileges.  So the rows are shown only to leakproof
 * functions, which also cannot fail on one that an earlier condition would have kept from them.
 */
static bool
may_sample(Node *condition, RelOptInfo *rel, Relation table)
{
	return !is_unknown_yet(condition, NULL) && !contain_mutable_functions(condition) &&
		   !contain_leaked_vars(condition) &&
		   fact_filter_accepts((Expr *) condition, rel->relid, table);
}

static Selectivity
sample(List *conditions, Relation table, FactReader *reader)
{
	ExprContext *context = CreateStandaloneExprContext();
	FactCursor *cursor = fact_cursor_create(reader);
	FactFilter *filter = fact_filter_create(conditions, table, cursor, context, NULL);
	int stripes = Min(SAMPLED_STRIPES, reader->stripes);
	double tested = 0;
	double passed = 0;

	for (int i = 0; i < stripes; i++)
	{
		int stripe = (2 * i + 1) * reader->stripes / (2 * stripes);

		fact_cursor_seek(cursor, stripe);
		for (int batch = 0; batch < SAMPLED_BATCHES; batch++)
		{
			if (!fact_cursor_next(cursor) || cursor->stripe_number != stripe)
				break;
			tested += cursor->count;
			fact_filter_apply(filter);
			passed += cursor->count;
		}
	}
	FreeExprContext(context, true);

	/* What the sample lacks is rare, but need not be absent. */
	return Max(passed, 0.5) / Max(tested, 1);
}

Selectivity
fact_selectivity(PlannerInfo *root, RelOptInfo *rel, Relation table, FactReader *reader)
{
	List *sampled = NIL;
	List *guessed = NIL;
	ListCell *cell;

	foreach (cell, rel->baserestrictinfo)
	{
		RestrictInfo *restriction = lfirst(cell);
		Node *condition = estimate_expression_value(root, (Node *) restriction->clause);

		if (!restriction->pseudoconstant && may_sample(condition, rel, table))
			sampled = lappend(sampled, condition);
		else
			guessed = lappend(guessed, restriction);
	}
	fix_opfuncids((Node *) sampled);

	/* Without statistics a pattern is guessed to match next to nothing, which invites nested loops.
	 */
	return (sampled != NIL ? sample(sampled, table, reader) : 1) *
		   Max(clauselist_selectivity(root, guessed, 0, JOIN_INNER, NULL), DEFAULT_EQ_SEL);
}
