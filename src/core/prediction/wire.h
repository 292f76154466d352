/*
 * The binary form of a prediction, for COPY and drivers.  It is in network byte order, has no
 * varlena header, and needs MC_MAX_PREDICTION_SIZE bytes at most.
 */
#ifndef MC_WIRE_H
#define MC_WIRE_H

#include "core/prediction/prediction.h"

extern size_t mc_prediction_to_wire(const McPrediction *prediction, char *wire);
extern bool mc_prediction_from_wire(const char *wire, size_t length, McPredictionSpace *space,
									McError *error);

#endif
