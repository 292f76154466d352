/*
 * PostgreSQL's own executor tests a condition, but only once for each combination of the codes that
 * it reads.  Every other row with those codes gets the same verdict from a table.
 *
 * A combination is tested only when a row that has passed the earlier conditions shows it.  So a
 * condition never meets a value that it would not meet in a scan of a table, and fails on none.
 */
#include "postgres.h"

#include "access/stratnum.h"
#include "access/sysattr.h"
#include "catalog/pg_type.h"
#include "executor/executor.h"
#include "miscadmin.h"
#include "nodes/nodeFuncs.h"
#include "optimizer/clauses.h"
#include "optimizer/optimizer.h"
#include "utils/float.h"
#include "utils/lsyscache.h"
#include "utils/rel.h"
#include "utils/typcache.h"

#include "pg/facts/filter.h"

/* A larger table of verdicts would take longer to clear, and to look in, than it saves. */
#define MAX_COMBINATIONS (1 << 20)

typedef enum Method
{
	BY_CODES,	  /* looks the verdict up */
	BY_NULL,	  /* needs no dictionary, for the commonest condition on a name */
	BY_THRESHOLD, /* compares the code of conflict_score with the one at which the verdict turns */
	BY_ARMS,	  /* splits an AND or an OR that reads too many combinations */
	BY_ROW		  /* runs the executor on every row */
} Method;

typedef struct Condition
{
	Method method;
	Expr *expression;
	ExprState *test;
	FactProjection inputs;
	List *arms;
	uint8 *known; /* the verdict on each combination */
	uint64 combinations;
	uint32 threshold; /* 0 until it is found */
	bool passes_below;
} Condition;

struct FactFilter
{
	List *conditions;
	List *leaves; /* the conditions, and their arms, that remember anything */
	Relation table;
	FactCursor *cursor;
	ExprContext *context;
	TupleTableSlot *slot;
	PlanState *parent;
	uint64 memory_left;
};

/* Whether a filter can test a condition on a foreign table. */
bool
fact_filter_accepts(Expr *condition, Index relid, Relation table)
{
	FactGrain grain = fact_grain_of_table(RelationGetRelid(table));
	Bitmapset *attributes = NULL;

	if (contain_volatile_functions((Node *) condition) || contain_subplans((Node *) condition))
		return false;
	pull_varattnos((Node *) condition, relid, &attributes);
	for (int bit = -1; (bit = bms_next_member(attributes, bit)) >= 0;)
	{
		AttrNumber attribute = (AttrNumber) (bit + FirstLowInvalidHeapAttributeNumber);

		if (attribute <= 0 || fact_column_of_attribute(RelationGetDescr(table), attribute, grain) >=
								  FACT_STORED_COLUMNS)
			return false;
	}
	return true;
}

/* The columns that a condition reads. */
FactProjection
fact_condition_inputs(Expr *condition, Relation table, FactGrain grain)
{
	FactProjection inputs = {0};
	ListCell *cell;

	foreach (cell, pull_var_clause((Node *) condition, PVC_RECURSE_PLACEHOLDERS))
	{
		AttrNumber attribute = lfirst_node(Var, cell)->varattno;

		if (!list_member_int(inputs.attributes, attribute))
			fact_projection_add(&inputs,
								fact_column_of_attribute(RelationGetDescr(table), attribute, grain),
								attribute);
	}
	return inputs;
}

/* Whether a condition is <, <=, >= or > between conflict_score and a value that has no column. */
static bool
compares_score(const Condition *condition)
{
	const OpExpr *comparison = (const OpExpr *) condition->expression;
	Node *left;
	Node *right;
	int strategy;

	if (!IsA(comparison, OpExpr) || list_length(comparison->args) != 2 ||
		!equal(condition->inputs.columns, list_make1_int(FACT_CONFLICT_SCORE)))
		return false;
	left = linitial(comparison->args);
	right = lsecond(comparison->args);
	strategy = get_op_opfamily_strategy(
		comparison->opno, lookup_type_cache(FLOAT4OID, TYPECACHE_BTREE_OPFAMILY)->btree_opf);
	return strategy != InvalidStrategy && strategy != BTEqualStrategyNumber &&
		   (IsA(left, Var) ? !contain_var_clause(right)
						   : IsA(right, Var) && !contain_var_clause(left));
}

static Condition *
new_condition(FactFilter *filter, Expr *expression)
{
	Condition *condition = palloc0(sizeof(Condition));
	FactReader *reader = filter->cursor->reader;
	ListCell *cell;

	check_stack_depth();
	condition->expression = expression;
	condition->inputs = fact_condition_inputs(expression, filter->table, reader->grain);
	condition->combinations = fact_combinations(reader, condition->inputs.columns);
	if (IsA(expression, NullTest) && IsA(((NullTest *) expression)->arg, Var) &&
		condition->combinations > MC_FEW_KEYS && condition->combinations != PG_UINT64_MAX)
		condition->method = BY_NULL;
	else if (condition->combinations <= Min(MAX_COMBINATIONS, filter->memory_left))
	{
		condition->method = BY_CODES;
		condition->known = palloc(condition->combinations);
		filter->memory_left -= condition->combinations;
	}
	else if (is_andclause(expression) || is_orclause(expression))
	{
		condition->method = BY_ARMS;
		foreach (cell, ((BoolExpr *) expression)->args)
			condition->arms = lappend(condition->arms, new_condition(filter, lfirst(cell)));
		return condition;
	}
	else
		condition->method = compares_score(condition) ? BY_THRESHOLD : BY_ROW;

	condition->test = ExecInitQual(list_make1(expression), filter->parent);
	filter->leaves = lappend(filter->leaves, condition);
	return condition;
}

/* A filter of the cursor's batches.  It tests the conditions in order, and resets the context. */
FactFilter *
fact_filter_create(List *conditions, Relation table, FactCursor *cursor, ExprContext *context,
				   PlanState *parent)
{
	FactFilter *filter = palloc0(sizeof(FactFilter));
	ListCell *cell;

	filter->table = table;
	filter->cursor = cursor;
	filter->context = context;
	filter->parent = parent;
	filter->memory_left = (uint64) work_mem * 1024;
	filter->slot =
		MakeSingleTupleTableSlot(CreateTupleDescCopy(RelationGetDescr(table)), &TTSOpsVirtual);
	context->ecxt_scantuple = ExecStoreAllNullTuple(filter->slot);
	foreach (cell, conditions)
		filter->conditions = lappend(filter->conditions, new_condition(filter, lfirst(cell)));
	fact_filter_forget(filter);
	return filter;
}

/* Forget the verdicts, which may depend on parameters. */
void
fact_filter_forget(FactFilter *filter)
{
	ListCell *cell;

	foreach (cell, filter->leaves)
	{
		Condition *condition = lfirst(cell);

		condition->threshold = 0;
		if (condition->method == BY_CODES)
			memset(condition->known, MC_UNTESTED, condition->combinations);
	}
}

static bool
test_key(FactFilter *filter, Condition *condition, uint64 key)
{
	CHECK_FOR_INTERRUPTS();
	fact_project_key(&condition->inputs, filter->cursor->reader, key, filter->slot);
	return ExecQualAndReset(condition->test, filter->context);
}

static void
judge_by_codes(FactFilter *filter, Condition *condition, const uint8 *wanted, uint8 *verdicts)
{
	int count = filter->cursor->count;
	uint32 keys[MC_BATCH_ROWS];
	uint8 *untested = verdicts;
	uint32 base;

	if (list_length(condition->inputs.columns) == 1 && condition->combinations <= MC_FEW_KEYS &&
		fact_cursor_bytes(filter->cursor, linitial_int(condition->inputs.columns), (uint8 *) keys,
						  &base))
	{
		mc_look_up_few_verdicts(condition->known + base, condition->combinations - base,
								(uint8 *) keys, count, verdicts);
		if (!mc_any_untested(verdicts, wanted, count))
			return;
	}
	fact_cursor_keys(filter->cursor, condition->inputs.columns, 1, keys);
	mc_look_up_verdicts(condition->known, keys, count, verdicts);
	if (!mc_any_untested(verdicts, wanted, count))
		return;
	while ((untested = memchr(untested, MC_UNTESTED, verdicts + count - untested)) != NULL)
	{
		uint32 key = keys[untested - verdicts];

		if (condition->known[key] == MC_UNTESTED)
			condition->known[key] = test_key(filter, condition, key);
		*untested = condition->known[key];
	}
}

static void
judge_by_threshold(FactFilter *filter, Condition *condition, uint8 *verdicts)
{
	uint32 codes[MC_BATCH_ROWS];

	if (condition->threshold == 0)
	{
		uint32 low = mc_code_of_score(0);
		uint32 high = mc_code_of_score(get_float4_infinity()) + 1;

		condition->passes_below = test_key(filter, condition, low);
		while (high - low > 1)
		{
			uint32 middle = low + (high - low) / 2;

			if (test_key(filter, condition, middle) == condition->passes_below)
				low = middle;
			else
				high = middle;
		}
		condition->threshold = high;
	}
	fact_cursor_codes(filter->cursor, FACT_CONFLICT_SCORE, codes);
	mc_compare_codes(codes, filter->cursor->count,
					 condition->passes_below ? 1 : condition->threshold,
					 condition->passes_below ? condition->threshold : 0, verdicts);
}

static void
judge_by_null(FactFilter *filter, Condition *condition, uint8 *verdicts)
{
	bool passes_null = ((NullTest *) condition->expression)->nulltesttype == IS_NULL;
	uint32 codes[MC_BATCH_ROWS];

	fact_cursor_codes(filter->cursor, linitial_int(condition->inputs.columns), codes);
	mc_compare_codes(codes, filter->cursor->count, !passes_null, passes_null, verdicts);
}

static void
judge_by_row(FactFilter *filter, Condition *condition, const uint8 *wanted, uint8 *verdicts)
{
	MemoryContext caller = MemoryContextSwitchTo(filter->context->ecxt_per_tuple_memory);

	fact_projection_read(&condition->inputs, filter->cursor);
	for (int row = 0; row < filter->cursor->count; row++)
	{
		verdicts[row] = false;
		if (wanted != NULL && !wanted[row])
			continue;
		CHECK_FOR_INTERRUPTS();
		fact_project_row(&condition->inputs, filter->cursor, row, filter->slot);
		verdicts[row] = ExecQualAndReset(condition->test, filter->context);
	}
	MemoryContextSwitchTo(caller);
}

static void judge(FactFilter *filter, Condition *condition, const uint8 *wanted, uint8 *verdicts);

/* As in the executor, an arm is tested only on the rows that the earlier arms left undecided. */
static void
judge_by_arms(FactFilter *filter, Condition *condition, const uint8 *wanted, uint8 *verdicts)
{
	int count = filter->cursor->count;
	uint8 decisive = is_orclause(condition->expression);
	uint8 undecided[MC_BATCH_ROWS];
	ListCell *cell;

	check_stack_depth();
	for (int row = 0; row < count; row++)
		undecided[row] = wanted == NULL || wanted[row];
	foreach (cell, condition->arms)
	{
		if (memchr(undecided, true, count) == NULL)
			break;
		judge(filter, lfirst(cell), undecided, verdicts);
		for (int row = 0; row < count; row++)
			undecided[row] &= verdicts[row] ^ decisive;
	}
	for (int row = 0; row < count; row++)
		verdicts[row] = undecided[row] ^ decisive;
}

/* Give each row of the batch a verdict of 0 or 1.  That of an unwanted row may be wrong. */
static void
judge(FactFilter *filter, Condition *condition, const uint8 *wanted, uint8 *verdicts)
{
	switch (condition->method)
	{
		case BY_CODES:
			judge_by_codes(filter, condition, wanted, verdicts);
			break;
		case BY_NULL:
			judge_by_null(filter, condition, verdicts);
			break;
		case BY_THRESHOLD:
			judge_by_threshold(filter, condition, verdicts);
			break;
		case BY_ARMS:
			judge_by_arms(filter, condition, wanted, verdicts);
			break;
		case BY_ROW:
			judge_by_row(filter, condition, wanted, verdicts);
			break;
	}
}

/* Leave out the rows of the cursor's batch that fail. */
void
fact_filter_apply(FactFilter *filter)
{
	FactCursor *cursor = filter->cursor;
	uint8 verdicts[MC_BATCH_ROWS];
	ListCell *cell;

	foreach (cell, filter->conditions)
	{
		if (cursor->left == 0)
			break;
		judge(filter, lfirst(cell), cursor->is_masked ? cursor->mask : NULL, verdicts);
		fact_cursor_keep(cursor, verdicts);
	}
}
