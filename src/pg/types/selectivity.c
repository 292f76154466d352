/*
 * Statistics and selectivity for @> and @~, and for the boolean columns of the views.
 *
 * Labels are far from independent: a domain goes with metaresearch, and two genres never go
 * together.  So ANALYZE keeps each distinct set of labels in its sample, with its frequency,
 * and an estimate adds up the sets that contain the query.
 */
#include "postgres.h"

#include "access/htup_details.h"
#include "catalog/pg_statistic.h"
#include "catalog/pg_type.h"
#include "commands/vacuum.h"
#include "miscadmin.h"
#include "nodes/supportnodes.h"
#include "utils/lsyscache.h"
#include "utils/selfuncs.h"

#include "pg/types/labelset.h"
#include "pg/types/prediction.h"

/*
 * Our kinds of statistics slot, from the range for private use.  A slot has a frequency for each
 * set of labels, and then one more number, below which no estimate goes.
 */
#define KIND_CONSENSUS_SETS 17301
#define KIND_CANDIDATE_SETS 17302

/*
 * No slot is left for the uncovered works, so a set of candidates marks them with a bit that is no
 * label's.  ANALYZE does not look up policies, and takes an uncertainty of 0 to mean uncovered.
 */
#define UNCOVERED_BIT MC_LABEL_BIT(MC_LABELS)

/*
 * The estimate when there are no statistics, or the labels are not a constant.  It is low because
 * most labels that people ask for are rare.
 */
#define DEFAULT_SELECTIVITY 0.01

PG_FUNCTION_INFO_V1(metacan_prediction_typanalyze);
PG_FUNCTION_INFO_V1(metacan_consensus_selectivity);
PG_FUNCTION_INFO_V1(metacan_candidate_selectivity);
PG_FUNCTION_INFO_V1(metacan_boolean_field_support);
PG_FUNCTION_INFO_V1(metacan_is_uncovered_support);

/*
 * The analysis that std_typanalyze chose.  It still runs, since = and sorting need its statistics.
 */
typedef struct StandardAnalysis
{
	AnalyzeAttrComputeStatsFunc compute_stats;
	void *extra_data;
} StandardAnalysis;

static int
compare_sets(const void *a, const void *b)
{
	McLabelSet left = *(const McLabelSet *) a;
	McLabelSet right = *(const McLabelSet *) b;

	return (left > right) - (left < right);
}

/* Put the distinct sets and their frequencies in the first free slot. */
static void
fill_slot(VacAttrStats *stats, int16 kind, McLabelSet *sets, int count, int sample_rows)
{
	MemoryContext caller;
	Datum *values;
	float4 *frequencies;
	int distinct = 0;
	int slot = 0;

	while (slot < STATISTIC_NUM_SLOTS && stats->stakind[slot] != 0)
		slot++;
	if (slot == STATISTIC_NUM_SLOTS || count == 0)
		return;

	qsort(sets, count, sizeof(*sets), compare_sets);
	caller = MemoryContextSwitchTo(stats->anl_context);
	values = palloc(sizeof(Datum) * count);
	frequencies = palloc(sizeof(float4) * (count + 1));
	for (int first = 0, next = 1; first < count; first = next++)
	{
		while (next < count && sets[next] == sets[first])
			next++;
		values[distinct] = Int64GetDatum((int64) sets[first]);
		frequencies[distinct++] = (float4) (next - first) / (float4) sample_rows;
	}
	frequencies[distinct] = 0.5F / (float4) sample_rows;
	MemoryContextSwitchTo(caller);

	stats->stakind[slot] = kind;
	stats->stavalues[slot] = values;
	stats->numvalues[slot] = distinct;
	stats->stanumbers[slot] = frequencies;
	stats->numnumbers[slot] = distinct + 1;
	stats->statypid[slot] = INT8OID;
	get_typlenbyvalalign(INT8OID, &stats->statyplen[slot], &stats->statypbyval[slot],
						 &stats->statypalign[slot]);
}

static void
compute_stats(VacAttrStats *stats, AnalyzeAttrFetchFunc fetch, int sample_rows, double total_rows)
{
	StandardAnalysis *standard = stats->extra_data;
	McLabelSet *consensus = palloc(sizeof(McLabelSet) * sample_rows);
	McLabelSet *candidates = palloc(sizeof(McLabelSet) * sample_rows);
	int count = 0;

	stats->extra_data = standard->extra_data;
	standard->compute_stats(stats, fetch, sample_rows, total_rows);
	stats->extra_data = standard;

	for (int row = 0; row < sample_rows; row++)
	{
		bool is_null;
		Datum value = fetch(stats, row, &is_null);
		const McPrediction *prediction;

		CHECK_FOR_INTERRUPTS();
		if (is_null)
			continue;
		prediction = DatumGetPrediction(value);
		consensus[count] = mc_consensus_labels(prediction);
		candidates[count++] =
			mc_candidate_labels(prediction) | (prediction->uncertainty == 0 ? UNCOVERED_BIT : 0);
		metacan_free_if_copy(prediction, value);
	}
	fill_slot(stats, KIND_CONSENSUS_SETS, consensus, count, sample_rows);
	fill_slot(stats, KIND_CANDIDATE_SETS, candidates, count, sample_rows);
}

/* Add our two slots to the standard three. */
Datum
metacan_prediction_typanalyze(PG_FUNCTION_ARGS)
{
	VacAttrStats *stats = (VacAttrStats *) PG_GETARG_POINTER(0);
	StandardAnalysis *standard = palloc(sizeof(*standard));

	if (!std_typanalyze(stats))
		PG_RETURN_BOOL(false);
	*standard = (StandardAnalysis){stats->compute_stats, stats->extra_data};
	stats->compute_stats = compute_stats;
	stats->extra_data = standard;
	PG_RETURN_BOOL(true);
}

static double
share_with_labels(HeapTuple statistics, int kind, McLabelSet labels)
{
	AttStatsSlot slot;
	double share = 0;

	if (!HeapTupleIsValid(statistics) ||
		!get_attstatsslot(&slot, statistics, kind, InvalidOid,
						  ATTSTATSSLOT_VALUES | ATTSTATSSLOT_NUMBERS))
		return labels == 0 ? 1 : DEFAULT_SELECTIVITY;

	if (slot.valuetype == INT8OID && slot.nnumbers == slot.nvalues + 1)
	{
		for (int i = 0; i < slot.nvalues; i++)
			if ((labels & ~(McLabelSet) DatumGetInt64(slot.values[i])) == 0)
				share += slot.numbers[i];
		share = Max(share, slot.numbers[slot.nvalues]);
	}
	free_attstatsslot(&slot);
	return Min(share, 1);
}

static Datum
estimate(FunctionCallInfo fcinfo, int kind)
{
	PlannerInfo *root = (PlannerInfo *) PG_GETARG_POINTER(0);
	List *arguments = (List *) PG_GETARG_POINTER(2);
	double share = DEFAULT_SELECTIVITY;
	VariableStatData column;
	Node *other;
	bool column_on_left;

	if (!get_restriction_variable(root, arguments, PG_GETARG_INT32(3), &column, &other,
								  &column_on_left))
		PG_RETURN_FLOAT8(share);

	if (column_on_left && IsA(other, Const))
	{
		const Const *labels = (const Const *) other;

		share = labels->constisnull
					? 0
					: share_with_labels(column.statsTuple, kind, DatumGetInt64(labels->constvalue));
	}
	ReleaseVariableStats(column);
	PG_RETURN_FLOAT8(share);
}

/* The restriction estimator of @>. */
Datum
metacan_consensus_selectivity(PG_FUNCTION_ARGS)
{
	return estimate(fcinfo, KIND_CONSENSUS_SETS);
}

/* The restriction estimator of @~. */
Datum
metacan_candidate_selectivity(PG_FUNCTION_ARGS)
{
	return estimate(fcinfo, KIND_CANDIDATE_SETS);
}

/* Answer a request about a function that tests its first argument for these labels. */
static Datum
estimate_call(SupportRequestSelectivity *request, int kind, McLabelSet labels)
{
	VariableStatData column;

	examine_variable(request->root, linitial(request->args), request->varRelid, &column);
	request->selectivity = share_with_labels(column.statsTuple, kind, labels);
	ReleaseVariableStats(column);
	PG_RETURN_POINTER(request);
}

/* The planner's support for boolean_field(), whose keys each say whether a work has one label. */
Datum
metacan_boolean_field_support(PG_FUNCTION_ARGS)
{
	SupportRequestSelectivity *request = (SupportRequestSelectivity *) PG_GETARG_POINTER(0);
	const Const *constant;
	const text *name;
	const McKey *key;

	if (!IsA(request, SupportRequestSelectivity))
		PG_RETURN_POINTER(NULL);
	constant = lsecond(request->args);
	if (!IsA(constant, Const) || constant->constisnull)
		PG_RETURN_POINTER(NULL);

	name = DatumGetTextPP(constant->constvalue);
	key = mc_find_key(VARDATA_ANY(name), VARSIZE_ANY_EXHDR(name), mc_keys);
	if (key == NULL || key->kind != MC_KEY_FLAG)
		PG_RETURN_POINTER(NULL);
	return estimate_call(request,
						 key->whose == MC_CONSENSUS ? KIND_CONSENSUS_SETS : KIND_CANDIDATE_SETS,
						 MC_LABEL_BIT(key->head));
}

/* The planner's support for is_uncovered(). */
Datum
metacan_is_uncovered_support(PG_FUNCTION_ARGS)
{
	SupportRequestSelectivity *request = (SupportRequestSelectivity *) PG_GETARG_POINTER(0);

	if (!IsA(request, SupportRequestSelectivity))
		PG_RETURN_POINTER(NULL);
	return estimate_call(request, KIND_CANDIDATE_SETS, UNCOVERED_BIT);
}
