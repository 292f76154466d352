/* Type prediction: reading one from an argument, and converting to and from it. */
#ifndef METACAN_PREDICTION_H
#define METACAN_PREDICTION_H

#include "fmgr.h"
#include "utils/jsonb.h"
#if PG_VERSION_NUM >= 160000
#include "varatt.h"
#endif

#include "core/prediction/blob.h"
#include "pg/errors.h"

/*
 * The type's storage is plain, so a prediction is normally read where it lies.  But ALTER TYPE can
 * allow toasting, and then this returns a copy, whole and aligned.  Unlike PG_DETOAST_DATUM, it
 * makes no call for a plain value, since scans come here for every row.
 */
static inline const McPrediction *
DatumGetPrediction(Datum datum)
{
	const McPrediction *prediction;

	if (unlikely(VARATT_IS_EXTENDED(DatumGetPointer(datum))))
		datum = PointerGetDatum(PG_DETOAST_DATUM(datum));
	prediction = (const McPrediction *) DatumGetPointer(datum);

	if (unlikely(prediction->format != MC_FORMAT))
	{
		McError error;

		mc_check_format(prediction->format, &error);
		metacan_raise("prediction", &error);
	}
	return prediction;
}

/* Sorts, index builds and ANALYZE do not reset their memory between values, so they need this. */
static inline void
metacan_free_if_copy(const McPrediction *prediction, Datum datum)
{
	if (unlikely(PointerGetDatum(prediction) != datum))
		pfree(unconstify(McPrediction *, prediction));
}

#define PG_GETARG_PREDICTION(n) DatumGetPrediction(PG_GETARG_DATUM(n))

/* prediction_io.c */
extern Datum metacan_prediction_datum(const McPrediction *prediction);
extern const McPrediction *metacan_prediction_from_text(const text *json);
extern const McPrediction *metacan_prediction_from_jsonb(Jsonb *jsonb);

/* prediction_text.c */
extern char *metacan_prediction_to_json(const McPrediction *prediction);
extern const char *metacan_key_text(const McPrediction *prediction, const McKey *key);

#endif
