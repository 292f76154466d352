/* Merges records leaf by leaf: a leaf that is present wins, and an absent one changes nothing. */
#ifndef METACAN_WORK_MERGE_H
#define METACAN_WORK_MERGE_H

#include "utils/jsonb.h"

#include "pg/record/work.h"

extern bool metacan_repeats_leaf(const WorkRow *later, const WorkRow *earlier, int leaf);
extern Jsonb *metacan_merge_jsonb(Jsonb *stored, Jsonb *patch);

#endif
