#include "postgres.h"

#include "executor/executor.h"
#include "nodes/nodeFuncs.h"
#include "optimizer/clauses.h"
#include "utils/lsyscache.h"
#include "utils/rel.h"

#include "pg/facts/plan.h"
#include "pg/facts/scan.h"

#define MEASURE(scan, column) ((scan)->measures[(column) -FACT_STORED_COLUMNS])

/* A FactWorkChooser. */
static int
choose_works(void *state, int place, uint32 *works)
{
	FactScan *scan = state;
	FactCursor *cursor = scan->work_cursor;
	int count = 0;

	fact_cursor_seek(cursor, place);
	while (fact_cursor_next_in_stripe(cursor))
	{
		fact_filter_apply(scan->work_filter);
		fact_cursor_narrow(cursor);
		for (int i = 0; i < cursor->count; i++)
			works[count++] = cursor->is_narrowed ? cursor->rows[i] : cursor->first + i;
	}
	return count;
}

static bool
are_of_work(const List *columns)
{
	ListCell *cell;

	foreach (cell, columns)
		if (fact_column(lfirst_int(cell))->grain != GRAIN_WORK)
			return false;
	return true;
}

static bool
is_not_leakproof(Oid function, void *unused)
{
	return !get_func_leakproof(function);
}

/*
 * contain_leaked_vars() passes over a function that is given no column, and over the parameter that
 * stands for a subquery.  Either can still fail.
 */
static bool
calls_fallible(Node *node, void *unused)
{
	if (node == NULL)
		return false;
	if (IsA(node, Param))
		return castNode(Param, node)->paramkind == PARAM_EXEC;
	return check_functions_in_node(node, is_not_leakproof, unused) ||
		   expression_tree_walker(node, calls_fallible, unused);
}

/*
 * The planner puts IS NOT NULL first, since it calls no function.  But it passes most rows, and a
 * column of names is long to read.  So it waits for the leakproof conditions, which cannot fail.
 */
static List *
defer_not_null(const List *conditions)
{
	List *ordered = NIL;
	int waiting = 0;
	ListCell *cell;

	foreach (cell, conditions)
	{
		NullTest *test = lfirst(cell);
		bool is_leakproof =
			!contain_leaked_vars((Node *) test) && !calls_fallible((Node *) test, NULL);
		bool waits = IsA(test, NullTest) && test->nulltesttype == IS_NOT_NULL && is_leakproof;

		if (!is_leakproof)
			waiting = 0;
		ordered = list_insert_nth(ordered, list_length(ordered) - (waits ? 0 : waiting), test);
		waiting += waits;
	}
	return ordered;
}

/*
 * In a list of names, the first conditions may be about the work alone.  Those are tested on the
 * works, so that no time goes into finding the work of a row that fails.
 */
static void
create_filters(ForeignScanState *node, FactScan *scan, List *conditions)
{
	Relation table = node->ss.ss_currentRelation;
	FactReader *reader = scan->cursor->reader;
	int first = 0;

	while (reader->grain >= GRAIN_INSTITUTION && first < list_length(conditions) &&
		   are_of_work(
			   fact_condition_inputs(list_nth(conditions, first), table, reader->grain).columns))
		first++;
	scan->filter = fact_filter_create(list_copy_tail(conditions, first), table, scan->cursor,
									  CreateExprContext(node->ss.ps.state), &node->ss.ps);
	if (first == 0)
		return;
	scan->work_cursor = fact_cursor_create(reader, GRAIN_WORK);
	scan->work_filter =
		fact_filter_create(list_truncate(list_copy(conditions), first), table, scan->work_cursor,
						   CreateExprContext(node->ss.ps.state), &node->ss.ps);
	scan->cursor->choose_works = choose_works;
	scan->cursor->chooser_state = scan;
}

void
fact_scan_begin(ForeignScanState *node, int flags)
{
	const ForeignScan *plan = castNode(ForeignScan, node->ss.ps.plan);
	FactPlan chosen = fact_plan_from_list(plan->fdw_private);
	Relation table = node->ss.ss_currentRelation;
	EState *state = node->ss.ps.state;
	FactReader *reader;
	FactScan *scan;
	ListCell *cell;
	bool sums;
	bool bounds;

	if (flags & EXEC_FLAG_EXPLAIN_ONLY)
		return;
	node->fdw_state = scan = palloc0(sizeof(FactScan));
	reader = fact_reader_open(table, state->es_snapshot);
	scan->cursor = fact_cursor_create(reader, reader->grain);
	create_filters(node, scan, defer_not_null(plan->fdw_recheck_quals));

	foreach (cell, chosen.attributes)
	{
		AttrNumber attribute = (AttrNumber) lfirst_int(cell);
		int column = fact_column_of_attribute(RelationGetDescr(table), attribute, reader->grain);

		if (column < FACT_STORED_COLUMNS)
			fact_projection_add(&scan->outputs, column, attribute);
		else
			MEASURE(scan, column) = attribute;
	}
	sums = MEASURE(scan, FACT_SCORE_COUNT) || MEASURE(scan, FACT_SCORE_SUM);
	bounds = MEASURE(scan, FACT_SCORE_MIN) || MEASURE(scan, FACT_SCORE_MAX);
	scan->needs_scores = sums || bounds;
	if (chosen.collapses)
		scan->cells = fact_cells_create(scan->cursor, scan->outputs.columns, sums, bounds);
	if (chosen.ranking.limit > 0 && (scan->cells != NULL || !chosen.collapses))
		scan->leaders = fact_leaders_create(chosen.ranking);

	/* The attributes that nothing reads stay NULL. */
	ExecStoreAllNullTuple(node->ss.ss_ScanTupleSlot);
}

/* Go to the next batch in which any row is left. */
static bool
next_batch(FactScan *scan)
{
	while (fact_cursor_next(scan->cursor))
	{
		fact_filter_apply(scan->filter);
		scan->rows_passed += scan->cursor->left;
		if (scan->cursor->left > 0 && scan->leaders != NULL && scan->cells == NULL)
			fact_leaders_narrow(scan->leaders, scan->cursor);
		if (scan->cursor->left > 0)
			return true;
	}
	scan->has_ended = true;
	return false;
}

static bool
next_cell(FactScan *scan, TupleTableSlot *slot, FactCell *cell)
{
	while (!scan->has_begun || !fact_cells_next(scan->cells, cell))
	{
		if (scan->has_ended)
			return false;
		fact_cells_clear(scan->cells);
		while (!fact_cells_are_full(scan->cells) && next_batch(scan))
			fact_cells_add_batch(scan->cells);
		fact_cells_finish(scan->cells);

		/* A cell's weight is that of its whole group only if one round has counted every row. */
		if (scan->leaders != NULL && !scan->has_begun && scan->has_ended)
			fact_cells_keep_leaders(scan->cells, scan->leaders);
		scan->has_begun = true;
		scan->rounds++;
	}
	fact_project_key(&scan->outputs, scan->cursor->reader, cell->key, slot);
	return true;
}

/* A plain row is a cell of weight 1. */
static bool
next_row(FactScan *scan, TupleTableSlot *slot, FactCell *cell)
{
	if (scan->next_row >= scan->cursor->count)
	{
		if (!next_batch(scan))
			return false;
		fact_cursor_narrow(scan->cursor);
		fact_projection_read(&scan->outputs, scan->cursor);
		if (scan->needs_scores)
			fact_cursor_codes(scan->cursor, FACT_CONFLICT_SCORE, scan->scores);
		scan->next_row = 0;
	}
	fact_project_row(&scan->outputs, scan->cursor, scan->next_row, slot);
	cell->weight = 1;
	if (scan->needs_scores)
	{
		const uint32 only_cell = 0;

		mc_sum_scores(&cell->scores, &only_cell, &scan->scores[scan->next_row], 1);
		mc_bound_scores(&cell->scores, &only_cell, &scan->scores[scan->next_row], 1);
	}
	scan->next_row++;
	return true;
}

static inline void
put_measure(TupleTableSlot *slot, AttrNumber attribute, bool known, Datum value)
{
	if (attribute == InvalidAttrNumber)
		return;
	slot->tts_values[attribute - 1] = value;
	slot->tts_isnull[attribute - 1] = !known;
}

/* The next row or cell.  The executor calls this in a memory context that lasts for one row. */
TupleTableSlot *
fact_scan_next(ForeignScanState *node)
{
	FactScan *scan = node->fdw_state;
	TupleTableSlot *slot = ExecClearTuple(node->ss.ss_ScanTupleSlot);
	FactCell cell = {0};

	if (!(scan->cells != NULL ? next_cell(scan, slot, &cell) : next_row(scan, slot, &cell)))
		return slot;
	put_measure(slot, MEASURE(scan, FACT_WEIGHT), true, UInt32GetDatum(cell.weight));
	if (scan->needs_scores)
	{
		const McScores *scores = &cell.scores;
		uint32 count = cell.weight - scores->nulls;

		put_measure(slot, MEASURE(scan, FACT_SCORE_COUNT), true, UInt32GetDatum(count));
		put_measure(slot, MEASURE(scan, FACT_SCORE_SUM), count > 0, Float8GetDatum(scores->sum));
		put_measure(slot, MEASURE(scan, FACT_SCORE_MIN), scores->highest != 0,
					Float4GetDatum(mc_score_of_code(-scores->lowest_negated)));
		put_measure(slot, MEASURE(scan, FACT_SCORE_MAX), scores->highest != 0,
					Float4GetDatum(mc_score_of_code(scores->highest)));
	}
	return ExecStoreVirtualTuple(slot);
}

void
fact_scan_restart(ForeignScanState *node)
{
	FactScan *scan = node->fdw_state;

	fact_cursor_seek(scan->cursor, -1);
	fact_filter_forget(scan->filter);
	if (scan->work_filter != NULL)
		fact_filter_forget(scan->work_filter);
	if (scan->leaders != NULL)
		fact_leaders_clear(scan->leaders);
	scan->has_begun = false;
	scan->has_ended = false;
}

void
fact_scan_end(ForeignScanState *node)
{
	const FactScan *scan = node->fdw_state;

	if (scan != NULL)
		fact_reader_close(scan->cursor->reader);
}

/* The processes of a parallel scan share only the place of the next stripe that none has taken. */
Size
fact_scan_shared_size(ForeignScanState *node, ParallelContext *context)
{
	return sizeof(pg_atomic_uint32);
}

void
fact_scan_share(ForeignScanState *node, ParallelContext *context, void *shared)
{
	pg_atomic_init_u32(shared, 0);
	fact_scan_join(node, NULL, shared);
}

void
fact_scan_join(ForeignScanState *node, shm_toc *contents, void *shared)
{
	((FactScan *) node->fdw_state)->cursor->shared_place = shared;
}
