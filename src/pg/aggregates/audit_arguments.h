/* An audit's question, design and sample, as the store passes them. */
#ifndef METACAN_AUDIT_ARGUMENTS_H
#define METACAN_AUDIT_ARGUMENTS_H

#include "fmgr.h"

#include "core/statistics/audit_contrast.h"

/*
 * A design is the first arguments of a function: the head, the aim, the names of the groups, and
 * the strata with their sizes and samples.  A NULL aim is that of draw_audit().
 */
#define METACAN_FRAME_ARGUMENTS 3
#define METACAN_DESIGN_ARGUMENTS 6

/* A sample follows a design.  It is whether the head is assessable, and then six arrays. */
#define METACAN_AUDIT_ARGUMENTS (METACAN_DESIGN_ARGUMENTS + 7)

extern void metacan_require_valid(bool holds, const char *what);
extern NullableDatum *metacan_array_argument(FunctionCallInfo fcinfo, int argument, int *length);
extern int64 metacan_count_of_works(NullableDatum count);
extern McQuestion metacan_question_argument(FunctionCallInfo fcinfo);
extern McAim metacan_aim_argument(FunctionCallInfo fcinfo, McQuestion question, McAim if_null);
extern McDesign *metacan_frame_arguments(FunctionCallInfo fcinfo);
extern McDesign *metacan_design_arguments(FunctionCallInfo fcinfo);
extern McAudit *metacan_audit_arguments(FunctionCallInfo fcinfo);
extern McGroup *metacan_group_arguments(FunctionCallInfo fcinfo, int first, const McDesign *design);
extern const char *metacan_within_group(const McDesign *design, int group, const char *name);

#endif
