/*
 * matches() for a search with long lists of alternatives, such as a systematic review's.
 *
 * The operator @@ serves those badly.  It walks the whole query for each row, as GIN does for each
 * hit.  And the planner adds up a guess for each word, concludes that nearly every row matches, and
 * gives up the index.  So has_words() stands in for @@.  For a short search the planner replaces it
 * with @@.  For a long one it tries only the alternatives that a row's words point to, and has the
 * index searched for a few of them at a time.
 */
#include "postgres.h"

#include "catalog/namespace.h"
#include "catalog/pg_am_d.h"
#include "catalog/pg_type_d.h"
#include "common/hashfn.h"
#include "miscadmin.h"
#include "nodes/makefuncs.h"
#include "nodes/supportnodes.h"
#include "optimizer/optimizer.h"
#include "optimizer/plancat.h"
#include "parser/parse_func.h"
#include "tsearch/ts_utils.h"
#include "utils/array.h"
#include "utils/fmgroids.h"
#include "utils/fmgrprotos.h"
#include "utils/lsyscache.h"

PG_FUNCTION_INFO_V1(metacan_has_words);
PG_FUNCTION_INFO_V1(metacan_has_words_support);
PG_FUNCTION_INFO_V1(metacan_search_parts);

/* From about this many words on, walking the query costs more than cutting a title into words. */
#define LONG_SEARCH_WORDS 64

/* Each search of the index has a fixed cost, and a cost for each of its words at each hit. */
#define ALTERNATIVES_IN_PART 32

/* The share of the rows that the planner assumes for an array of searches that it cannot see. */
#define MOST_SELECTIVITY 0.05

/* Alternatives are filed by the first bytes of a word, so that those with a prefix can be too. */
#define KEY_LENGTH 4
#define BUCKETS_FOR_ALTERNATIVE 4

/* Alternatives, of which a text must match one. */
typedef struct Choice
{
	List **buckets; /* of TSQuery, by a word that each needs */
	uint32 bucket_count;
	List *unfiled; /* those that need no word, or only a short prefix */
} Choice;

/* Append the operands that a chain of one operator joins. */
static List *
flatten(List *operands, QueryItem *item, int8 oper)
{
	check_stack_depth();
	if (item->type != QI_OPR || item->qoperator.oper != oper)
		return lappend(operands, item);
	return flatten(flatten(operands, item + item->qoperator.left, oper), item + 1, oper);
}

/* A query for any of some subtrees of another. */
static TSQuery
any_of(TSQuery query, List *items, int first, int count)
{
	QTNode *tree = palloc0(sizeof(QTNode));

	tree->valnode = palloc0(sizeof(QueryItem));
	tree->valnode->qoperator = (QueryOperator){.type = QI_OPR, .oper = OP_OR};
	tree->nchild = count;
	tree->child = palloc(count * sizeof(QTNode *));
	for (int i = 0; i < count; i++)
		tree->child[i] = QT2QTN(list_nth(items, first + i), GETOPERAND(query));
	if (count == 1)
		return QTN2QT(tree->child[0]);
	QTNBinary(tree);
	return QTN2QT(tree);
}

static List **
bucket_of(const Choice *choice, const char *word, int length)
{
	uint32 hash = hash_bytes((const unsigned char *) word, Min(length, KEY_LENGTH));

	return &choice->buckets[hash % choice->bucket_count];
}

/* A word without which a subtree cannot match, and that can be filed; or else NULL. */
static const QueryOperand *
needed_word(const QueryItem *item)
{
	const QueryOperand *word;

	check_stack_depth();
	if (item->type == QI_VAL)
		return item->qoperand.prefix && item->qoperand.length < KEY_LENGTH ? NULL : &item->qoperand;
	if (item->qoperator.oper != OP_AND && item->qoperator.oper != OP_PHRASE)
		return NULL;
	word = needed_word(item + item->qoperator.left);
	return word != NULL ? word : needed_word(item + 1);
}

static Choice *
make_choice(TSQuery query, QueryItem *item)
{
	List *alternatives = flatten(NIL, item, OP_OR);
	Choice *choice = palloc0(sizeof(Choice));

	choice->bucket_count = BUCKETS_FOR_ALTERNATIVE * list_length(alternatives);
	choice->buckets = palloc0(choice->bucket_count * sizeof(List *));
	for (int i = 0; i < list_length(alternatives); i++)
	{
		const QueryOperand *word = needed_word(list_nth(alternatives, i));
		List **list = word == NULL
						  ? &choice->unfiled
						  : bucket_of(choice, GETOPERAND(query) + word->distance, word->length);

		*list = lappend(*list, any_of(query, alternatives, i, 1));
	}
	return choice;
}

static bool
matches_any(TSVector words, List *queries)
{
	for (int i = 0; i < list_length(queries); i++)
		if (DatumGetBool(DirectFunctionCall2(ts_match_vq, PointerGetDatum(words),
											 PointerGetDatum(list_nth(queries, i)))))
			return true;
	return false;
}

static bool
meets_choice(TSVector words, const Choice *choice)
{
	for (const WordEntry *word = ARRPTR(words); word < ARRPTR(words) + words->size; word++)
		if (matches_any(words, *bucket_of(choice, STRPTR(words) + word->pos, word->len)))
			return true;
	return matches_any(words, choice->unfiled);
}

/* The query of a call of has_words(), if it is a long constant; or else NULL. */
static TSQuery
long_query_of(const Node *call)
{
	const Const *argument;
	TSQuery query;

	if (call == NULL || !IsA(call, FuncExpr))
		return NULL;
	argument = lsecond(((const FuncExpr *) call)->args);
	if (!IsA(argument, Const) || argument->constisnull)
		return NULL;
	query = DatumGetTSQuery(argument->constvalue);

	/* Nearly every word has an operator beside it. */
	return query->size >= 2 * LONG_SEARCH_WORDS ? query : NULL;
}

/* The same as words @@ query. */
Datum
metacan_has_words(PG_FUNCTION_ARGS)
{
	TSVector words = PG_GETARG_TSVECTOR(0);
	List *choices = fcinfo->flinfo->fn_extra;

	if (choices == NIL)
	{
		TSQuery query = long_query_of(fcinfo->flinfo->fn_expr);
		MemoryContext caller;
		List *conditions;

		if (query == NULL)
			return DirectFunctionCall2(ts_match_vq, PointerGetDatum(words), PG_GETARG_DATUM(1));
		caller = MemoryContextSwitchTo(fcinfo->flinfo->fn_mcxt);
		conditions = flatten(NIL, GETQUERY(query), OP_AND);
		for (int i = 0; i < list_length(conditions); i++)
			choices = lappend(choices, make_choice(query, list_nth(conditions, i)));
		fcinfo->flinfo->fn_extra = choices;
		MemoryContextSwitchTo(caller);
	}
	for (int i = 0; i < list_length(choices); i++)
		if (!meets_choice(words, list_nth(choices, i)))
			PG_RETURN_BOOL(false);
	PG_RETURN_BOOL(true);
}

/* Shorter queries, of which a text matches one exactly if it matches the whole. */
Datum
metacan_search_parts(PG_FUNCTION_ARGS)
{
	TSQuery query = PG_GETARG_TSQUERY(0);
	List *alternatives = query->size > 0 ? flatten(NIL, GETQUERY(query), OP_OR) : NIL;
	int count = list_length(alternatives);
	ArrayBuildState *parts = initArrayResult(TSQUERYOID, CurrentMemoryContext, false);

	for (int first = 0; first < count; first += ALTERNATIVES_IN_PART)
	{
		TSQuery part = any_of(query, alternatives, first, Min(count - first, ALTERNATIVES_IN_PART));

		accumArrayResult(parts, PointerGetDatum(part), false, TSQUERYOID, CurrentMemoryContext);
	}
	return makeArrayResult(parts, CurrentMemoryContext);
}

static Oid
match_operator(void)
{
	return OpernameGetOprid(list_make2(makeString("pg_catalog"), makeString("@@")), TSVECTOROID,
							TSQUERYOID);
}

/* words @@ ANY (search_parts(query)), for a GIN index; any other kind gets the plain operator. */
static Expr *
index_condition(const SupportRequestIndexCondition *request, List *arguments)
{
	Oid argument_type = TSQUERYOID;
	ScalarArrayOpExpr *condition = makeNode(ScalarArrayOpExpr);
	Oid parts;

	if (request->index->relam != GIN_AM_OID)
		return make_opclause(match_operator(), BOOLOID, false, linitial(arguments),
							 lsecond(arguments), InvalidOid, InvalidOid);
	parts = LookupFuncName(list_make2(makeString("metacan_internal"), makeString("search_parts")),
						   1, &argument_type, false);
	condition->opno = match_operator();
	condition->opfuncid = F_TS_MATCH_VQ;
	condition->useOr = true;
	condition->args = list_make2(
		linitial(arguments), makeFuncExpr(parts, TSQUERYARRAYOID, list_make1(lsecond(arguments)),
										  InvalidOid, InvalidOid, COERCE_EXPLICIT_CALL));
	condition->location = -1;
	return (Expr *) condition;
}

/* The planner's support function for has_words(). */
Datum
metacan_has_words_support(PG_FUNCTION_ARGS)
{
	Node *node = (Node *) PG_GETARG_POINTER(0);

	if (IsA(node, SupportRequestSimplify))
	{
		FuncExpr *call = ((SupportRequestSimplify *) node)->fcall;
		OpExpr *plain;

		if (long_query_of((Node *) call) != NULL)
			PG_RETURN_POINTER(NULL);
		plain = (OpExpr *) make_opclause(match_operator(), BOOLOID, false, linitial(call->args),
										 lsecond(call->args), InvalidOid, InvalidOid);
		plain->opfuncid = F_TS_MATCH_VQ;
		PG_RETURN_POINTER(plain);
	}
	if (IsA(node, SupportRequestSelectivity))
	{
		SupportRequestSelectivity *request = (SupportRequestSelectivity *) node;

		request->selectivity = MOST_SELECTIVITY;
		if (!request->is_join)
			request->selectivity =
				Min(MOST_SELECTIVITY,
					restriction_selectivity(request->root, match_operator(), request->args,
											request->inputcollid, request->varRelid));
		PG_RETURN_POINTER(request);
	}
	if (IsA(node, SupportRequestIndexCondition))
	{
		SupportRequestIndexCondition *request = (SupportRequestIndexCondition *) node;

		if (request->indexarg != 0 || long_query_of(request->node) == NULL ||
			!op_in_opfamily(match_operator(), request->opfamily))
			PG_RETURN_POINTER(NULL);
		request->lossy = false;
		PG_RETURN_POINTER(list_make1(index_condition(request, ((FuncExpr *) request->node)->args)));
	}
	PG_RETURN_POINTER(NULL);
}
