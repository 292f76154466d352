/* Type prediction: reading one from an argument, and converting to and from it. */
#ifndef METACAN_PREDICTION_H
#define METACAN_PREDICTION_H

#include "fmgr.h"
#include "utils/jsonb.h"

#include "core/prediction/blob.h"
#include "pg/errors.h"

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

/* prediction_io.c */
extern Datum metacan_prediction_datum(const McPrediction *prediction);
extern void metacan_prediction_from_text(const text *json, McPredictionSpace *space);

/* prediction_jsonb.c */
extern void metacan_prediction_from_jsonb(Jsonb *jsonb, McPredictionSpace *space);

/* prediction_text.c */
extern char *metacan_prediction_to_json(const McPrediction *prediction);
extern const char *metacan_key_text(const McPrediction *prediction, const McKey *key);

#endif
