/* Rows of statistics, in which an undefined figure is NULL and a note gives the reason. */
#ifndef METACAN_FIGURES_H
#define METACAN_FIGURES_H

#include "access/htup.h"
#include "access/tupdesc.h"

#include "core/statistics/note.h"

extern HeapTuple figures_tuple(TupleDesc descriptor, Datum first, const double *figures, int count,
							   const McNote *note);

#endif
