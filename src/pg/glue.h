/* What the fmgr functions share: arguments, errors, and the policy of a prediction. */
#ifndef METACAN_GLUE_H
#define METACAN_GLUE_H

#include "fmgr.h"
#include "funcapi.h"
#include "lib/stringinfo.h"
#include "utils/jsonb.h"

#include "core/prediction/blob.h"
#include "core/prediction/labelset.h"
#include "core/prediction/policy.h"

/* errors.c.  The subject is what was invalid, such as "prediction"; it may be NULL. */
extern void metacan_save_error(Node *context, const char *subject, const McError *error);
extern void metacan_raise(const char *subject, const McError *error) __attribute__((noreturn));
extern void metacan_require_utf8(const char *text, size_t length);

/* A prediction's storage is plain, so it is never toasted and is read in place. */
static inline const McPrediction *
DatumGetPrediction(Datum datum)
{
	const McPrediction *prediction = (const McPrediction *) DatumGetPointer(datum);

	if (unlikely(prediction->format != MC_FORMAT))
	{
		McError error;

		mc_check_format(prediction->format, &error);
		metacan_raise("prediction", &error);
	}
	return prediction;
}

#define PG_GETARG_PREDICTION(n) DatumGetPrediction(PG_GETARG_DATUM(n))
#define PG_GETARG_LABELSET(n) ((McLabelSet) PG_GETARG_INT64(n))

/* prediction_io.c */
extern Datum metacan_prediction_datum(const McPrediction *prediction);
extern void metacan_prediction_from_text(const text *json, McPredictionSpace *space);

/* prediction_jsonb.c */
extern void metacan_prediction_from_jsonb(Jsonb *jsonb, McPredictionSpace *space);

/* prediction_text.c */
extern char *metacan_prediction_to_json(const McPrediction *prediction);
extern const char *metacan_key_text(const McPrediction *prediction, const McKey *key);

/* policies.c.  These use fn_extra. */
extern const McPolicy *metacan_registered_policy(FunctionCallInfo fcinfo, const char *name);

/* The policy of a prediction's release, or NULL if that is unknown. */
static inline const McPolicy *
metacan_policy_for(FunctionCallInfo fcinfo, const McPrediction *prediction)
{
	const McPolicy *policy = mc_built_in_policy(prediction);

	return policy != NULL ? policy : metacan_registered_policy(fcinfo, prediction->names);
}

/* results.c */
extern Datum metacan_return_text(FunctionCallInfo fcinfo, const char *string);
extern TupleDesc metacan_result_type(FunctionCallInfo fcinfo, int columns);
extern NullableDatum metacan_text_or_null(const char *string);
extern void metacan_begin_rows(FunctionCallInfo fcinfo);
extern void metacan_put_row(FunctionCallInfo fcinfo, const NullableDatum *columns);

static inline NullableDatum
metacan_value_if(bool known, Datum value)
{
	return (NullableDatum){.value = value, .isnull = !known};
}

static inline NullableDatum
metacan_value(Datum value)
{
	return metacan_value_if(true, value);
}

#endif
