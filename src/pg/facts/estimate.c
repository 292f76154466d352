/*
 * The facts need no ANALYZE.  The filter is run on a sample of their rows, which takes a small part
 * of the time of any scan, and sees how the columns go together.
 */
#include "postgres.h"

#include "access/htup_details.h"
#include "access/table.h"
#include "catalog/pg_statistic.h"
#include "executor/executor.h"
#include "nodes/nodeFuncs.h"
#include "optimizer/clauses.h"
#include "optimizer/optimizer.h"
#include "utils/memutils.h"
#include "utils/rel.h"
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
sample(List *conditions, Relation table, Snapshot snapshot)
{
	MemoryContext scratch =
		AllocSetContextCreate(CurrentMemoryContext, "metacan sample", ALLOCSET_DEFAULT_SIZES);
	MemoryContext caller = MemoryContextSwitchTo(scratch);
	FactReader *reader = fact_reader_open(table, snapshot);
	ExprContext *context = CreateStandaloneExprContext();
	FactCursor *cursor = fact_cursor_create(reader, reader->grain);
	FactFilter *filter = fact_filter_create(conditions, table, cursor, context, NULL);
	int stripes = Min(SAMPLED_STRIPES, reader->layout.count);
	double tested = 0;
	double passed = 0;

	for (int i = 0; i < stripes; i++)
	{
		fact_cursor_seek(cursor, (2 * i + 1) * reader->layout.count / (2 * stripes));
		for (int batch = 0; batch < SAMPLED_BATCHES && fact_cursor_next_in_stripe(cursor); batch++)
		{
			tested += cursor->left;
			fact_filter_apply(filter);
			passed += cursor->left;
		}
	}
	FreeExprContext(context, true);
	fact_reader_close(reader);
	MemoryContextSwitchTo(caller);
	MemoryContextDelete(scratch);

	/* What the sample lacks is rare, but need not be absent. */
	return Max(passed, 0.5) / Max(tested, 1);
}

Selectivity
fact_selectivity(PlannerInfo *root, RelOptInfo *rel, Relation table, Snapshot snapshot)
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

	/* A pattern is otherwise guessed to match next to nothing, which invites nested loops. */
	return (sampled != NIL ? sample(sampled, table, snapshot) : 1) *
		   Max(clauselist_selectivity(root, guessed, 0, JOIN_INNER, NULL), DEFAULT_EQ_SEL);
}

/*
 * A row as pg_statistic would have it, with only the number of distinct values; NULL if that is not
 * known.  The planner would otherwise expect 200 venues, and 200 work ids in a join.
 */
HeapTuple
fact_statistics(const FactReader *reader, Oid table_id, AttrNumber attribute)
{
	Relation table = table_open(table_id, NoLock);
	int column = fact_column_of_attribute(RelationGetDescr(table), attribute, reader->grain);
	Datum values[Natts_pg_statistic] = {0};
	bool nulls[Natts_pg_statistic] = {0};
	double distinct = 0;
	Relation catalog;
	HeapTuple row;

	table_close(table, NoLock);
	if (column == FACT_WORK_ID)
		for (int i = 0; i < reader->layout.count; i++)
			distinct += Min(fact_shown_rows(reader, &reader->layout.stripes[i], GRAIN_WORK),
							fact_shown_rows(reader, &reader->layout.stripes[i], reader->grain));
	else if (fact_column(column)->coding == CODING_DICTIONARY)
		distinct = (double) reader->limits[column] - 1;
	if (distinct == 0)
		return NULL;

	values[Anum_pg_statistic_stadistinct - 1] = Float4GetDatum((float4) distinct);
	for (int array = Anum_pg_statistic_stanumbers1; array <= Natts_pg_statistic; array++)
		nulls[array - 1] = true;
	catalog = table_open(StatisticRelationId, AccessShareLock);
	row = heap_form_tuple(RelationGetDescr(catalog), values, nulls);
	table_close(catalog, AccessShareLock);
	return row;
}
