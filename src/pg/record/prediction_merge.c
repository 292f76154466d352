#include "postgres.h"

#include "access/htup_details.h"
#include "miscadmin.h"
#include "utils/array.h"
#include "utils/datum.h"
#include "utils/memutils.h"

#include "pg/record/precision.h"
#include "pg/record/prediction_merge.h"
#include "pg/record/work_merge.h"
#include "pg/results.h"

PG_FUNCTION_INFO_V1(metacan_merge_editions);

/* A work's prediction in one release, as one record gave it or as the store has it. */
typedef struct Edition
{
	const McPrediction *prediction;
	Jsonb *unknown_keys;
	bool is_contradictory;
} Edition;

static void
keep_finer_score(float *score, float other)
{
	if (metacan_is_rounded_float(*score, other))
		*score = other;
}

/* Replace each score that is only the other prediction's, rounded. */
static void
keep_finer_scores(McPrediction *prediction, const McPrediction *other)
{
	keep_finer_score(&prediction->disagreement, other->disagreement);
	keep_finer_score(&prediction->uncertainty, other->uncertainty);
	for (int teacher = 0; teacher < MC_TEACHERS; teacher++)
		for (int label = 0; label < MC_LABELS; label++)
			keep_finer_score(&prediction->scores[teacher][label], other->scores[teacher][label]);
}

/* A copy of the later prediction, with the finer scores of the earlier one. */
static const McPrediction *
laid_over(const McPrediction *later, const McPrediction *earlier, McPredictionSpace *space)
{
	memcpy(space, later, mc_prediction_size(later));
	keep_finer_scores(&space->value, earlier);
	return &space->value;
}

static bool
is_identical(const McPrediction *a, const McPrediction *b)
{
	size_t size = mc_prediction_size(a);

	return size == mc_prediction_size(b) && memcmp(&a->format, &b->format, size - VARHDRSZ) == 0;
}

bool
metacan_repeats_prediction(const McPrediction *later, const McPrediction *earlier)
{
	McPredictionSpace space;

	return is_identical(later, earlier) || is_identical(laid_over(later, earlier, &space), earlier);
}

/* Whether two predictions differ at most in how many digits their scores have. */
static bool
is_same_prediction(const McPrediction *a, const McPrediction *b)
{
	McPredictionSpace spaces[2];

	return is_identical(laid_over(a, b, &spaces[0]), laid_over(b, a, &spaces[1]));
}

/* Unknown keys describe their own prediction, so they outlive only a repetition of it. */
static Jsonb *
merge_unknown_keys(Edition earlier, Edition later)
{
	Jsonb *merged;
	char *json;
	McError error;

	if (earlier.unknown_keys == NULL || !is_same_prediction(earlier.prediction, later.prediction))
		return later.unknown_keys;
	if (later.unknown_keys == NULL)
		return earlier.unknown_keys;
	merged = metacan_merge_jsonb(earlier.unknown_keys, later.unknown_keys);
	if (VARSIZE(merged) <= Max(VARSIZE(earlier.unknown_keys), VARSIZE(later.unknown_keys)))
		return merged;

	/* Keys accumulate, and an export must still load again. */
	json = JsonbToCString(NULL, &merged->root, 0);
	if (!mc_check_blob_size(strlen(json) + strlen(metacan_prediction_to_json(later.prediction)),
							&error))
		metacan_raise("prediction", &error);
	return merged;
}

/* A merge takes many times the size of the keys, so only a copy of its result is left. */
static Jsonb *
copy_merged_keys(Edition earlier, Edition later)
{
	MemoryContext scratch =
		AllocSetContextCreate(CurrentMemoryContext, "metacan keys", ALLOCSET_DEFAULT_SIZES);
	MemoryContext caller = MemoryContextSwitchTo(scratch);
	Jsonb *keys = merge_unknown_keys(earlier, later);

	MemoryContextSwitchTo(caller);
	if (keys != NULL)
		keys = DatumGetJsonbPCopy(PointerGetDatum(keys));
	MemoryContextDelete(scratch);
	return keys;
}

/*
 * The stored edition, which comes first and may be NULL, with each of the others laid over it.  One
 * that contradicts its release replaces only another that does.  The result is (prediction,
 * unknown_keys, is_changed), or NULL if that is just what is stored.
 */
Datum
metacan_merge_editions(PG_FUNCTION_ARGS)
{
	ArrayIterator predictions = array_create_iterator(PG_GETARG_ARRAYTYPE_P(0), 0, NULL);
	ArrayIterator keys = array_create_iterator(PG_GETARG_ARRAYTYPE_P(1), 0, NULL);
	ArrayIterator flags = array_create_iterator(PG_GETARG_ARRAYTYPE_P(2), 0, NULL);
	Edition stored = {0};
	Edition merged = {0};
	Jsonb *copied_keys = NULL;
	Datum values[3];
	bool nulls[3] = {0};
	bool has_same_keys;

	for (int i = 0;
		 array_iterate(predictions, &values[0], &nulls[0]) &&
		 array_iterate(keys, &values[1], &nulls[1]) && array_iterate(flags, &values[2], &nulls[2]);
		 i++)
	{
		Edition later;
		McPredictionSpace space;

		CHECK_FOR_INTERRUPTS();
		if (nulls[0])
			continue;
		later = (Edition){DatumGetPrediction(values[0]),
						  nulls[1] ? NULL : DatumGetJsonbP(values[1]), DatumGetBool(values[2])};
		if (i == 0)
			stored = later;
		if (merged.prediction != NULL && later.is_contradictory && !merged.is_contradictory)
			continue;
		if (merged.prediction != NULL)
		{
			later.unknown_keys = copy_merged_keys(merged, later);
			if (copied_keys != NULL)
				pfree(copied_keys);
			copied_keys = later.unknown_keys;
			later.prediction = (const McPrediction *) DatumGetPointer(
				metacan_prediction_datum(laid_over(later.prediction, merged.prediction, &space)));
		}
		merged = later;
	}

	values[0] = PointerGetDatum(merged.prediction);
	values[1] = PointerGetDatum(merged.unknown_keys);
	nulls[0] = nulls[2] = false;
	nulls[1] = merged.unknown_keys == NULL;
	has_same_keys =
		nulls[1] || stored.unknown_keys == NULL
			? merged.unknown_keys == stored.unknown_keys
			: datum_image_eq(values[1], PointerGetDatum(stored.unknown_keys), false, -1);
	if (merged.prediction == NULL || (stored.prediction != NULL && has_same_keys &&
									  is_identical(merged.prediction, stored.prediction)))
		PG_RETURN_NULL();
	values[2] = BoolGetDatum(stored.prediction == NULL || !has_same_keys ||
							 !is_same_prediction(merged.prediction, stored.prediction));
	return HeapTupleGetDatum(heap_form_tuple(metacan_result_type(fcinfo, 3), values, nulls));
}
