/* Telling a work that has no prediction from one whose prediction is bad. */
#ifndef MC_ABSENCE_H
#define MC_ABSENCE_H

#include "core/util/error.h"

extern bool mc_prediction_is_absent(const char *text, size_t length, McError *error);

#endif
