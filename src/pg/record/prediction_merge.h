/* A later prediction replaces an earlier one, but takes no digits away from a score. */
#ifndef METACAN_PREDICTION_MERGE_H
#define METACAN_PREDICTION_MERGE_H

#include "pg/types/prediction.h"

/* Whether the first is the second, perhaps with scores rounded. */
extern bool metacan_repeats_prediction(const McPrediction *later, const McPrediction *earlier);

#endif
