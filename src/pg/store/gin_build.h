/* A quicker build of a GIN index, with the same result. */
#ifndef METACAN_GIN_BUILD_H
#define METACAN_GIN_BUILD_H

#include "nodes/execnodes.h"

/* Fills the empty file of a GIN index on one column or expression, as its ambuild function would.
 */
extern void metacan_build_gin(Relation table, Relation index, IndexInfo *info);

#endif
