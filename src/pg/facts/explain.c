#include "postgres.h"

#include "commands/explain.h"
#if PG_VERSION_NUM >= 180000
#include "commands/explain_format.h"
#include "commands/explain_state.h"
#endif
#include "nodes/makefuncs.h"
#include "utils/rel.h"
#include "utils/ruleutils.h"

#include "pg/facts/explain.h"
#include "pg/facts/plan.h"
#include "pg/facts/scan.h"

static void
explain_filter(ForeignScan *plan, ExplainState *explain)
{
	/* A wrapper is not given the plan's ancestors, so a parameter appears by its number. */
	List *context = set_deparse_context_plan(explain->deparse_cxt, &plan->scan.plan, NIL);
	Node *filter = (Node *) make_ands_explicit(plan->fdw_recheck_quals);

	ExplainPropertyText("Pushed Filter",
						deparse_expression(filter, context, explain->verbose, false), explain);
}

static void
explain_grouping(const FactPlan *chosen, Relation table, ExplainState *explain)
{
	FactGrain grain = fact_grain_of_table(RelationGetRelid(table));
	List *keys = NIL;
	List *measures = NIL;
	ListCell *cell;

	foreach (cell, chosen->attributes)
	{
		AttrNumber attribute = (AttrNumber) lfirst_int(cell);
		char *name = NameStr(TupleDescAttr(RelationGetDescr(table), attribute - 1)->attname);

		if (fact_column_of_attribute(RelationGetDescr(table), attribute, grain) <
			FACT_STORED_COLUMNS)
			keys = lappend(keys, name);
		else
			measures = lappend(measures, name);
	}
	ExplainPropertyList("Pushed Group Key", keys != NIL ? keys : list_make1("()"), explain);
	if (measures != NIL)
		ExplainPropertyList("Pushed Aggregates", measures, explain);
}

void
fact_scan_explain(ForeignScanState *node, ExplainState *explain)
{
	ForeignScan *plan = castNode(ForeignScan, node->ss.ps.plan);
	FactPlan chosen = fact_plan_from_list(plan->fdw_private);
	const FactScan *scan = node->fdw_state;
	double loops = explain->analyze ? node->ss.ps.instrument->nloops : 0;

	/* Parallel workers add to the loops, but keep their own counts. */
	bool has_counts = scan != NULL && loops > 0 && node->ss.ps.worker_instrument == NULL;

	if (plan->fdw_recheck_quals != NIL)
	{
		explain_filter(plan, explain);
		if (has_counts)
			ExplainPropertyFloat("Rows Removed by Pushed Filter", NULL,
								 (double) (scan->cursor->rows_reached - scan->rows_passed) / loops,
								 0, explain);
	}
	if (chosen.collapses)
	{
		explain_grouping(&chosen, node->ss.ss_currentRelation, explain);
		if (has_counts && scan->cells != NULL)
		{
			ExplainPropertyFloat("Rows Grouped", NULL, (double) scan->rows_passed / loops, 0,
								 explain);
			ExplainPropertyFloat("Grouping Rounds", NULL, (double) scan->rounds / loops, 0,
								 explain);
			ExplainPropertyInteger("Grouping Memory", "kB",
								   (int64) (fact_cells_memory(scan->cells) + 1023) / 1024, explain);
		}
	}
	if (chosen.ranking.limit > 0)
		ExplainPropertyInteger("Pushed Limit", NULL, chosen.ranking.limit, explain);
}
