/* Notices scores that a tool has saved with fewer digits than the publisher gives. */
#ifndef MC_ROUNDED_H
#define MC_ROUNDED_H

#include "core/record/work.h"

extern bool mc_scores_look_rounded(const McWork *work);

#endif
