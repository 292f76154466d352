/* Says what a value is, when it is not a record with a work id. */
#ifndef MC_NOT_A_WORK_H
#define MC_NOT_A_WORK_H

#include "core/json/node.h"

/* The id is the member that should have been one, or NULL.  Returns false. */
extern bool mc_refuse_record(const McNode *record, const McNode *id, McError *error);
extern bool mc_refuse_element(const McNode *member, McError *error);

#endif
