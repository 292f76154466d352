/*
 * The new aggregates are PostgreSQL's own, and the results have the types of the old ones:
 *
 *     count(*)             coalesce(sum(weight), 0)
 *     sum(x)               sum(x * weight)
 *     avg(x)               sum(x * weight) / sum(CASE WHEN x IS NOT NULL THEN weight END)
 *     min(x), max(x), ...  unchanged, like every aggregate to which a repeated value means nothing
 *
 * conflict_score has too many values to be counted by, so each cell has its sum, count and bounds.
 */
#include "postgres.h"

#include "access/htup_details.h"
#include "catalog/pg_aggregate.h"
#include "catalog/pg_type.h"
#include "miscadmin.h"
#include "nodes/makefuncs.h"
#include "nodes/nodeFuncs.h"
#include "nodes/pathnodes.h"
#include "parser/parse_coerce.h"
#include "parser/parse_oper.h"
#include "utils/fmgroids.h"
#include "utils/syscache.h"

#include "pg/facts/weigh.h"

/* What a cell is to give for an argument, in place of its value in one row. */
typedef enum Measure
{
	MEASURE_COUNT,
	MEASURE_SUM,
	MEASURE_MIN,
	MEASURE_MAX
} Measure;

static Expr *
column_var(FactWeigher *weigher, int column)
{
	AttrNumber attribute = fact_attribute_of_column(weigher->table, column);

	weigher->failed |= attribute == InvalidAttrNumber;
	return (Expr *) makeVar((int) weigher->relid, attribute, fact_column(column)->type, -1,
							InvalidOid, 0);
}

static bool
is_column(const FactWeigher *weigher, const Expr *expression, int column)
{
	const Var *var;

	/*
	 * Under grouping sets, the planner may have wrapped each column of a view.  But a wrapper that
	 * belongs to a lateral subquery is NULL wherever an outer join finds no row there.
	 */
	while (IsA(expression, PlaceHolderVar) &&
		   bms_is_member((int) weigher->relid, ((const PlaceHolderVar *) expression)->phrels))
		expression = ((const PlaceHolderVar *) expression)->phexpr;
	var = (const Var *) expression;
	return IsA(var, Var) && (Index) var->varno == weigher->relid && var->varattno > 0 &&
		   var->varattno == fact_attribute_of_column(weigher->table, column);
}

/* Whether an expression is conflict_score, as it is or as double precision. */
static bool
is_score(const FactWeigher *weigher, const Expr *expression)
{
	if (IsA(expression, FuncExpr) && ((const FuncExpr *) expression)->funcid == F_FLOAT8_FLOAT4)
		expression = linitial(((const FuncExpr *) expression)->args);
	return is_column(weigher, expression, FACT_CONFLICT_SCORE);
}

static Expr *
cast(Expr *expression, Oid type)
{
	return (Expr *) coerce_to_target_type(NULL, (Node *) expression, exprType((Node *) expression),
										  type, -1, COERCION_EXPLICIT, COERCE_EXPLICIT_CAST, -1);
}

static Expr *
arithmetic(Oid type, Expr *left, const char *sign, Expr *right)
{
	List *name = list_make2(makeString("pg_catalog"), makeString(pstrdup(sign)));

	return make_opclause(LookupOperName(NULL, name, type, type, false, -1), type, false,
						 cast(left, type), cast(right, type), InvalidOid, InvalidOid);
}

/* A type that holds any value of another, times a weight. */
static Oid
product_type(Oid type)
{
	if (type == INT2OID || type == INT4OID)
		return INT8OID;
	return type == FLOAT4OID || type == FLOAT8OID ? FLOAT8OID : NUMERICOID;
}

static Expr *
weight_unless_null(FactWeigher *weigher, Expr *value)
{
	NullTest *test = makeNode(NullTest);
	CaseWhen *arm = makeNode(CaseWhen);
	CaseExpr *choice = makeNode(CaseExpr);

	if (is_column(weigher, value, FACT_WORK_ID) ||
		(IsA(value, Const) && !((Const *) value)->constisnull))
		return column_var(weigher, FACT_WEIGHT);
	test->arg = value;
	test->nulltesttype = IS_NOT_NULL;
	arm->expr = (Expr *) test;
	arm->result = column_var(weigher, FACT_WEIGHT);
	choice->casetype = INT4OID;
	choice->args = list_make1(arm);
	choice->defresult = (Expr *) makeNullConst(INT4OID, -1, InvalidOid);
	test->location = arm->location = choice->location = -1;
	return (Expr *) choice;
}

/* A measure of an argument over a cell.  A CASE gives that of the arm which it chooses. */
static Expr *
measure_of(FactWeigher *weigher, Expr *value, Measure measure)
{
	static const int of_score[] = {FACT_SCORE_COUNT, FACT_SCORE_SUM, FACT_SCORE_MIN,
								   FACT_SCORE_MAX};
	Oid type = exprType((Node *) value);

	check_stack_depth();
	if (is_score(weigher, value))
	{
		Expr *column = column_var(weigher, of_score[measure]);

		return measure == MEASURE_MIN || measure == MEASURE_MAX ? cast(column, type) : column;
	}
	if (IsA(value, CaseExpr))
	{
		CaseExpr *choice = copyObject((CaseExpr *) value);
		ListCell *cell;

		foreach (cell, choice->args)
		{
			CaseWhen *arm = lfirst(cell);

			arm->result = measure_of(weigher, arm->result, measure);
		}
		choice->defresult = measure_of(weigher, choice->defresult, measure);
		choice->casetype = exprType((Node *) choice->defresult);
		choice->casecollid = InvalidOid;
		return (Expr *) choice;
	}
	if (measure == MEASURE_COUNT)
		return weight_unless_null(weigher, value);
	if (measure == MEASURE_SUM)
		return arithmetic(product_type(type), value, "*", column_var(weigher, FACT_WEIGHT));
	return value;
}

static Expr *
argument_of(const Aggref *aggregate)
{
	return linitial_node(TargetEntry, aggregate->args)->expr;
}

/* sum() of an expression, with the FILTER of another aggregate. */
static Expr *
sum_like(const Aggref *model, Expr *argument)
{
	Aggref *sum = copyObject(unconstify(Aggref *, model));
	Oid type = exprType((Node *) argument);

	sum->aggfnoid = type == INT4OID		? F_SUM_INT4
					: type == INT8OID	? F_SUM_INT8
					: type == FLOAT8OID ? F_SUM_FLOAT8
										: F_SUM_NUMERIC;
	sum->aggtype = type == INT4OID ? INT8OID : type == FLOAT8OID ? FLOAT8OID : NUMERICOID;
	sum->aggargtypes = list_make1_oid(type);
	sum->args = list_make1(makeTargetEntry(argument, 1, NULL, false));
	sum->aggstar = false;
	sum->inputcollid = InvalidOid;
	return (Expr *) sum;
}

static Expr *
total_of(FactWeigher *weigher, const Aggref *aggregate, Measure measure)
{
	return sum_like(aggregate, aggregate->aggstar
								   ? column_var(weigher, FACT_WEIGHT)
								   : measure_of(weigher, argument_of(aggregate), measure));
}

static Expr *
zero_if_null(Expr *count)
{
	CoalesceExpr *coalesce = makeNode(CoalesceExpr);

	coalesce->coalescetype = INT8OID;
	coalesce->args = list_make2(count, makeConst(INT8OID, -1, InvalidOid, sizeof(int64),
												 Int64GetDatum(0), false, FLOAT8PASSBYVAL));
	coalesce->location = -1;
	return (Expr *) coalesce;
}

/* A sort operator declares that an aggregate picks the first value in that order, as min() does. */
static bool
picks_one_value(Oid function)
{
	HeapTuple row = SearchSysCache1(AGGFNOID, ObjectIdGetDatum(function));
	bool picks;

	if (!HeapTupleIsValid(row))
		elog(ERROR, "cache lookup failed for aggregate %u", function);
	picks = OidIsValid(((Form_pg_aggregate) GETSTRUCT(row))->aggsortop);
	ReleaseSysCache(row);
	return picks;
}

static Expr *
bound_of(FactWeigher *weigher, Aggref *aggregate, Measure measure)
{
	linitial_node(TargetEntry, aggregate->args)->expr =
		measure_of(weigher, argument_of(aggregate), measure);
	return (Expr *) aggregate;
}

/* The aggregate is a copy, which this may change. */
static Expr *
weigh_aggregate(FactWeigher *weigher, Aggref *aggregate)
{
	if (aggregate->aggdistinct != NIL)
		return (Expr *) aggregate;
	switch (aggregate->aggorder == NIL ? aggregate->aggfnoid : InvalidOid)
	{
		case F_COUNT_:
		case F_COUNT_ANY:
			return zero_if_null(total_of(weigher, aggregate, MEASURE_COUNT));
		case F_SUM_INT2:
		case F_SUM_INT4:
		case F_SUM_INT8:
		case F_SUM_NUMERIC:
		case F_SUM_FLOAT4:
		case F_SUM_FLOAT8:
			return cast(total_of(weigher, aggregate, MEASURE_SUM), aggregate->aggtype);
		case F_AVG_INT2:
		case F_AVG_INT4:
		case F_AVG_INT8:
		case F_AVG_NUMERIC:
		case F_AVG_FLOAT4:
		case F_AVG_FLOAT8:
			/* Where the count is zero the sum is NULL, so this never divides by zero. */
			return arithmetic(aggregate->aggtype, total_of(weigher, aggregate, MEASURE_SUM), "/",
							  total_of(weigher, aggregate, MEASURE_COUNT));
		case F_MIN_FLOAT4:
		case F_MIN_FLOAT8:
			return bound_of(weigher, aggregate, MEASURE_MIN);
		case F_MAX_FLOAT4:
		case F_MAX_FLOAT8:
			return bound_of(weigher, aggregate, MEASURE_MAX);
		default:
			weigher->failed |= !picks_one_value(aggregate->aggfnoid);
			return (Expr *) aggregate;
	}
}

/*
 * A copy of an expression, whose aggregates give over cells what the old ones gave over rows.
 * Window functions are changed in place, since the planner has made a list of them.
 */
Node *
fact_weigh(Node *expression, FactWeigher *weigher)
{
	WindowFunc *window = (WindowFunc *) expression;

	if (expression != NULL && IsA(expression, Aggref))
		return (Node *) weigh_aggregate(weigher, copyObject((Aggref *) expression));
	if (expression == NULL || !IsA(expression, WindowFunc))
		return expression_tree_mutator(expression, fact_weigh, weigher);

	if (!list_member_ptr(weigher->windows, window))
	{
		weigher->windows = lappend(weigher->windows, window);
		window->args = (List *) fact_weigh((Node *) window->args, weigher);
	}
	return expression;
}
