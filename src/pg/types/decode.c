/* The blob's keys as SQL values: all of them as a composite, or one at a time. */
#include "postgres.h"

#include "access/htup_details.h"
#include "catalog/pg_type.h"
#include "utils/array.h"
#include "utils/builtins.h"

#include "pg/errors.h"
#include "pg/results.h"
#include "pg/types/prediction.h"

PG_FUNCTION_INFO_V1(metacan_decode_prediction);
PG_FUNCTION_INFO_V1(metacan_decode_jsonb);
PG_FUNCTION_INFO_V1(metacan_decode_text);
PG_FUNCTION_INFO_V1(metacan_field);
PG_FUNCTION_INFO_V1(metacan_boolean_field);
PG_FUNCTION_INFO_V1(metacan_real_field);
PG_FUNCTION_INFO_V1(metacan_consensus_categories);
PG_FUNCTION_INFO_V1(metacan_candidate_categories);

static Datum
category_array(unsigned heads)
{
	Datum names[MC_CATEGORIES];
	int count = 0;

	for (int head = 0; head < MC_CATEGORIES; head++)
		if ((heads >> head) & 1)
			names[count++] = CStringGetTextDatum(mc_head_name(head));
	return PointerGetDatum(construct_array(names, count, TEXTOID, -1, false, TYPALIGN_INT));
}

static Datum
score_array(const float *scores, int count)
{
	Datum elements[MC_LABELS];

	for (int i = 0; i < count; i++)
		elements[i] = Float4GetDatum(scores[i]);
	return PointerGetDatum(
		construct_array(elements, count, FLOAT4OID, sizeof(float4), true, TYPALIGN_INT));
}

static NullableDatum
typed_value(const McPrediction *prediction, const McKey *key)
{
	switch (key->kind)
	{
		case MC_KEY_CATEGORIES:
			return metacan_value(category_array(mc_key_heads(prediction, key)));
		case MC_KEY_FLAG:
			return metacan_value(BoolGetDatum(mc_key_heads(prediction, key) != 0));
		case MC_KEY_SCORE:
			return metacan_value(Float4GetDatum(*mc_key_scores(prediction, key)));
		case MC_KEY_SCORES:
			return metacan_value(score_array(mc_key_scores(prediction, key), key->count));
		default:
			return metacan_text_or_null(metacan_key_text(prediction, key));
	}
}

static Datum
decode(FunctionCallInfo fcinfo, const McPrediction *prediction)
{
	Datum values[MC_KEYS];
	bool nulls[MC_KEYS];

	if (prediction == NULL)
		PG_RETURN_NULL();
	for (int i = 0; i < MC_KEYS; i++)
	{
		NullableDatum value = typed_value(prediction, &mc_keys[i]);

		values[i] = value.value;
		nulls[i] = value.isnull;
	}
	return HeapTupleGetDatum(heap_form_tuple(metacan_result_type(fcinfo, MC_KEYS), values, nulls));
}

/* A prediction as a prediction_record. */
Datum
metacan_decode_prediction(PG_FUNCTION_ARGS)
{
	return decode(fcinfo, PG_GETARG_PREDICTION(0));
}

/* A blob in jsonb as a prediction_record. */
Datum
metacan_decode_jsonb(PG_FUNCTION_ARGS)
{
	return decode(fcinfo, metacan_prediction_from_jsonb(PG_GETARG_JSONB_P(0)));
}

/* A blob in text or json as a prediction_record. */
Datum
metacan_decode_text(PG_FUNCTION_ARGS)
{
	return decode(fcinfo, metacan_prediction_from_text(PG_GETARG_TEXT_PP(0)));
}

/*
 * The key that the second argument names.  A query nearly always names the same key in every row,
 * so the previous row's key is tried first.
 */
static const McKey *
key_argument(FunctionCallInfo fcinfo)
{
	const text *name = PG_GETARG_TEXT_PP(1);
	const McKey *previous = fcinfo->flinfo->fn_extra;
	const McKey *key = mc_find_key(VARDATA_ANY(name), VARSIZE_ANY_EXHDR(name),
								   previous != NULL ? previous : mc_keys);

	if (key == NULL)
	{
		McError error;

		mc_set_unknown_key(VARDATA_ANY(name), VARSIZE_ANY_EXHDR(name), &error);
		metacan_raise(NULL, &error);
	}
	fcinfo->flinfo->fn_extra = unconstify(McKey *, key);
	return key;
}

/* One key as text. */
Datum
metacan_field(PG_FUNCTION_ARGS)
{
	return metacan_return_text(fcinfo,
							   metacan_key_text(PG_GETARG_PREDICTION(0), key_argument(fcinfo)));
}

static Datum
typed_field(FunctionCallInfo fcinfo, McKeyKind kind)
{
	const McKey *key = key_argument(fcinfo);

	if (key->kind != kind)
		ereport(ERROR, (errcode(ERRCODE_DATATYPE_MISMATCH),
						errmsg("key \"%s\" has another type", key->name)));
	return typed_value(PG_GETARG_PREDICTION(0), key).value;
}

/* The value of a boolean key.  Views use this to avoid decoding every key. */
Datum
metacan_boolean_field(PG_FUNCTION_ARGS)
{
	return typed_field(fcinfo, MC_KEY_FLAG);
}

/* The value of a key that holds one score.  Views and their indexes use this. */
Datum
metacan_real_field(PG_FUNCTION_ARGS)
{
	return typed_field(fcinfo, MC_KEY_SCORE);
}

/* The consensus categories, in vocabulary order. */
Datum
metacan_consensus_categories(PG_FUNCTION_ARGS)
{
	return category_array(PG_GETARG_PREDICTION(0)->consensus);
}

/* The candidate categories, in vocabulary order. */
Datum
metacan_candidate_categories(PG_FUNCTION_ARGS)
{
	return category_array(PG_GETARG_PREDICTION(0)->candidates);
}
