/* An audit's design, as the store passes it. */
#ifndef METACAN_AUDIT_DESIGN_H
#define METACAN_AUDIT_DESIGN_H

#include "fmgr.h"

#include "core/statistics/audit_design.h"

/* A design is the first arguments of a function: head, aim, strata, their sizes and samples. */
#define METACAN_DESIGN_ARGUMENTS 5

extern void metacan_require_valid(bool holds, const char *what);
extern McDesign metacan_design_arguments(FunctionCallInfo fcinfo);
extern NullableDatum *metacan_array_argument(FunctionCallInfo fcinfo, int argument, int *length);
extern int64 metacan_count_of_works(NullableDatum count);

#endif
