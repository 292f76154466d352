/* The foreign data wrapper of the facts, and its part in planning. */
#include "postgres.h"

#include <math.h>

#include "access/htup_details.h"
#include "access/table.h"
#include "catalog/pg_class.h"
#include "optimizer/cost.h"
#include "optimizer/optimizer.h"
#include "optimizer/pathnode.h"
#include "optimizer/planmain.h"
#include "optimizer/restrictinfo.h"
#include "utils/selfuncs.h"
#include "utils/snapmgr.h"

#include "pg/facts/collapse.h"
#include "pg/facts/estimate.h"
#include "pg/facts/explain.h"
#include "pg/facts/limit.h"
#include "pg/facts/scan.h"

PG_FUNCTION_INFO_V1(metacan_facts_handler);

bool fact_enable_pushdown = true;

/* Reading and using one code takes about a fortieth of the time of calling an operator. */
#define CODE_COST (cpu_operator_cost / 40)

static void
estimate_rows(PlannerInfo *root, RelOptInfo *rel, Relation table, FactPlan *plan)
{
	Snapshot snapshot =
		RegisterSnapshot(ActiveSnapshotSet() ? GetActiveSnapshot() : GetTransactionSnapshot());
	FactReader *reader = fact_reader_open(table, snapshot);
	double cells = plan->collapses ? (double) fact_combinations(reader, plan->keys) : reader->rows;

	plan->sizes = reader;
	rel->tuples = reader->rows;

	/* Of rows in no order, about this many are among the leaders at the time that they are read. */
	if (plan->ranking.limit > 0)
		cells = Min(cells, plan->ranking.limit * (plan->collapses ? 1 : log(rel->tuples + 1) + 1));

	/* A filter can hardly change the plan of a query to which the scan returns so little. */
	rel->rows = Min(cells, rel->tuples);
	if ((!plan->collapses && plan->ranking.limit == 0) || rel->rows > MC_BATCH_ROWS)
		rel->rows = Min(cells, rel->tuples * fact_selectivity(root, rel, table, snapshot));
	rel->rows = clamp_row_est(rel->rows);

	fact_reader_close(reader);
	UnregisterSnapshot(snapshot);
}

/* A condition is tested once for each combination of the codes that it reads, or else for each row.
 */
static Cost
testing_cost(PlannerInfo *root, RelOptInfo *rel, Relation table, const FactPlan *plan)
{
	Cost total = 0;
	ListCell *cell;

	foreach (cell, plan->pushed)
	{
		Expr *condition = lfirst_node(RestrictInfo, cell)->clause;
		FactProjection inputs = fact_condition_inputs(condition, table, plan->sizes->grain);
		QualCost cost;

		cost_qual_eval_node(&cost, (Node *) condition, root);
		total += cost.per_tuple *
				 Min(rel->tuples, (double) fact_combinations(plan->sizes, inputs.columns));
	}
	return total;
}

static void
get_size(PlannerInfo *root, RelOptInfo *rel, Oid table_id)
{
	Relation table = table_open(table_id, NoLock);
	FactPlan *plan = palloc0(sizeof(FactPlan));
	ListCell *cell;

	foreach (cell, fact_enable_pushdown ? rel->baserestrictinfo : NIL)
	{
		RestrictInfo *restriction = lfirst(cell);

		if (!restriction->pseudoconstant &&
			fact_filter_accepts(restriction->clause, rel->relid, table))
			plan->pushed = lappend(plan->pushed, restriction);
	}
	fact_plan_outputs(root, rel, table, plan);
	if (fact_enable_pushdown)
		plan->ranking = fact_plan_ranking(root, rel, table, plan);
	if (plan->collapses)
		fact_weigh_query(root, rel, table, plan);
	rel->fdw_private = plan;
	estimate_rows(root, rel, table, plan);
	plan->testing = testing_cost(root, rel, table, plan);
	table_close(table, NoLock);
}

/* A path in which this many workers share the stripes with the leader. */
static Path *
make_path(PlannerInfo *root, RelOptInfo *rel, int workers)
{
	const FactPlan *plan = rel->fdw_private;
	int columns = list_length(plan->pushed) + list_length(plan->attributes);
	double processes = Max(workers + parallel_leader_participation, 1);
	Cost reading = (rel->tuples * CODE_COST * Max(columns, 1) + plan->testing) / processes;

	/* A new worker has to load our library and map the buffers, which costs as much as its start.
	 */
	Cost setup = rel->baserestrictcost.startup + workers * parallel_setup_cost;
	Cost startup = setup + (plan->collapses ? reading : 0);

	/* Each process may meet every cell, and has leaders of its own. */
	double rows = clamp_row_est(plan->collapses || plan->ranking.limit > 0
									? Min(rel->rows, rel->tuples / processes)
									: rel->rows / processes);
	Cost total = setup + reading + rows * (cpu_tuple_cost + rel->baserestrictcost.per_tuple);
	ForeignPath *path = create_foreignscan_path(root, rel, NULL, rows,
#if PG_VERSION_NUM >= 180000
												0,
#endif
												startup, total, NIL, rel->lateral_relids, NULL,
#if PG_VERSION_NUM >= 170000
												NIL,
#endif
												NIL);

	path->path.parallel_aware = workers > 0;
	path->path.parallel_workers = workers;
	return &path->path;
}

static void
get_paths(PlannerInfo *root, RelOptInfo *rel, Oid table_id)
{
	const FactPlan *plan = rel->fdw_private;
	int workers = Min(max_parallel_workers_per_gather, plan->sizes->layout.count - 1);

	add_path(rel, make_path(root, rel, 0));

	/* Only a scan that counts every row knows which cells are the heaviest. */
	if (rel->consider_parallel && rel->lateral_relids == NULL && workers > 0 &&
		!(plan->collapses && plan->ranking.limit > 0))
		add_partial_path(rel, make_path(root, rel, workers));
}

static ForeignScan *
get_plan(PlannerInfo *root, RelOptInfo *rel, Oid table_id, ForeignPath *path, List *targets,
		 List *restrictions, Plan *outer)
{
	const FactPlan *plan = rel->fdw_private;
	List *pushed = NIL;
	List *local = NIL;
	ListCell *cell;

	/* The planner has put the restrictions in the order in which they are to be tested. */
	foreach (cell, restrictions)
		if (list_member_ptr(plan->pushed, lfirst(cell)))
			pushed = lappend(pushed, lfirst(cell));
		else
			local = lappend(local, lfirst(cell));

	return make_foreignscan(targets, extract_actual_clauses(local, false), rel->relid, NIL,
							fact_plan_to_list(plan), NIL, extract_actual_clauses(pushed, false),
							outer);
}

static bool
is_parallel_safe(PlannerInfo *root, RelOptInfo *rel, RangeTblEntry *entry)
{
	return true;
}

static get_relation_stats_hook_type next_statistics_hook;

static bool
get_statistics(PlannerInfo *root, RangeTblEntry *entry, AttrNumber attribute,
			   VariableStatData *data)
{
	for (int i = 1; entry->relkind == RELKIND_FOREIGN_TABLE && i < root->simple_rel_array_size; i++)
	{
		const RelOptInfo *rel = root->simple_rel_array[i];

		if (root->simple_rte_array[i] == entry && rel != NULL && rel->fdw_private != NULL &&
			rel->fdwroutine->GetForeignRelSize == get_size && attribute > 0)
		{
			data->statsTuple = fact_statistics(((const FactPlan *) rel->fdw_private)->sizes,
											   entry->relid, attribute);
			data->freefunc = heap_freetuple;
			return true;
		}
	}
	return next_statistics_hook != NULL && next_statistics_hook(root, entry, attribute, data);
}

Datum
metacan_facts_handler(PG_FUNCTION_ARGS)
{
	static bool is_hooked;
	FdwRoutine *routine = makeNode(FdwRoutine);

	/* The planner calls this before it asks for statistics, so the hook needs no preloading. */
	if (!is_hooked)
	{
		next_statistics_hook = get_relation_stats_hook;
		get_relation_stats_hook = get_statistics;
		is_hooked = true;
	}

	routine->GetForeignRelSize = get_size;
	routine->GetForeignPaths = get_paths;
	routine->GetForeignPlan = get_plan;
	routine->IsForeignScanParallelSafe = is_parallel_safe;
	routine->BeginForeignScan = fact_scan_begin;
	routine->IterateForeignScan = fact_scan_next;
	routine->ReScanForeignScan = fact_scan_restart;
	routine->EndForeignScan = fact_scan_end;
	routine->EstimateDSMForeignScan = fact_scan_shared_size;
	routine->InitializeDSMForeignScan = fact_scan_share;
	routine->ReInitializeDSMForeignScan = fact_scan_share;
	routine->InitializeWorkerForeignScan = fact_scan_join;
	routine->ExplainForeignScan = fact_scan_explain;
	PG_RETURN_POINTER(routine);
}
