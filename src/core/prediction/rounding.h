/* Scores at the seven significant digits to which most of the publisher's routes print them. */
#ifndef MC_ROUNDING_H
#define MC_ROUNDING_H

#include "core/prediction/prediction.h"

extern float mc_round_score(float score);
extern void mc_round_scores(McPrediction *prediction);

#endif
