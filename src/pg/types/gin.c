/*
 * GIN support for @> and @~.
 *
 * Each candidate label is indexed once: under its number if it is a consensus, and otherwise
 * under that number plus CANDIDATE_ONLY.  That is about three entries a work, half of what
 * indexing the two sets apart would take, and answers still need no recheck.
 */
#include "postgres.h"

#include "access/gin.h"
#include "access/stratnum.h"

#include "pg/types/labelset.h"
#include "pg/types/prediction.h"

#define CONSENSUS_STRATEGY 1
#define CANDIDATE_STRATEGY 2
#define CANDIDATE_ONLY 64

PG_FUNCTION_INFO_V1(metacan_gin_extract_value);
PG_FUNCTION_INFO_V1(metacan_gin_extract_query);
PG_FUNCTION_INFO_V1(metacan_gin_triconsistent);

/* The entries of a prediction. */
Datum
metacan_gin_extract_value(PG_FUNCTION_ARGS)
{
	const McPrediction *prediction = PG_GETARG_PREDICTION(0);
	int32 *count = (int32 *) PG_GETARG_POINTER(1);
	McLabelSet consensus = mc_consensus_labels(prediction);
	McLabelSet candidates = mc_candidate_labels(prediction);
	Datum *entries = palloc(sizeof(Datum) * MC_LABELS);

	*count = 0;
	for (int label = 0; label < MC_LABELS; label++)
		if (candidates & MC_LABEL_BIT(label))
			entries[(*count)++] = Int32GetDatum(
				(consensus & MC_LABEL_BIT(label)) != 0 ? label : label + CANDIDATE_ONLY);
	PG_RETURN_POINTER(entries);
}

/* The entries to look for: one for each label, or for @~ a pair of which either will do. */
Datum
metacan_gin_extract_query(PG_FUNCTION_ARGS)
{
	McLabelSet labels = PG_GETARG_LABELSET(0);
	int32 *count = (int32 *) PG_GETARG_POINTER(1);
	StrategyNumber strategy = PG_GETARG_UINT16(2);
	int32 *search_mode = (int32 *) PG_GETARG_POINTER(6);
	Datum *entries = palloc(sizeof(Datum) * 2 * MC_LABELS);

	*count = 0;
	for (int label = 0; label < MC_LABELS; label++)
	{
		if ((labels & MC_LABEL_BIT(label)) == 0)
			continue;
		entries[(*count)++] = Int32GetDatum(label);
		if (strategy == CANDIDATE_STRATEGY)
			entries[(*count)++] = Int32GetDatum(label + CANDIDATE_ONLY);
	}
	if (labels == 0)
		*search_mode = GIN_SEARCH_MODE_ALL;
	PG_RETURN_POINTER(entries);
}

/* Whether every label was found. */
Datum
metacan_gin_triconsistent(PG_FUNCTION_ARGS)
{
	const GinTernaryValue *found = (GinTernaryValue *) PG_GETARG_POINTER(0);
	int per_label = PG_GETARG_UINT16(1) == CONSENSUS_STRATEGY ? 1 : 2;
	GinTernaryValue result = GIN_TRUE;

	for (int i = 0; i < PG_GETARG_INT32(3); i += per_label)
	{
		GinTernaryValue first = found[i];
		GinTernaryValue last = found[i + per_label - 1];

		if (first == GIN_FALSE && last == GIN_FALSE)
			PG_RETURN_GIN_TERNARY_VALUE(GIN_FALSE);
		if (first != GIN_TRUE && last != GIN_TRUE)
			result = GIN_MAYBE;
	}
	PG_RETURN_GIN_TERNARY_VALUE(result);
}
