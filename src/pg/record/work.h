/* Values of the composite type metacan_internal.work, which core/record/work.h describes. */
#ifndef METACAN_WORK_H
#define METACAN_WORK_H

#include "utils/jsonb.h"

#include "core/record/work.h"

typedef struct WorkRow
{
	Datum values[MC_WORK_COLUMNS];
	bool nulls[MC_WORK_COLUMNS];
} WorkRow;

extern void metacan_deform_work(Datum work, WorkRow *row);
extern Jsonb *metacan_merge_jsonb(Jsonb *stored, Jsonb *patch);

static inline bool
metacan_is_supplied(const WorkRow *row, int leaf)
{
	return !row->nulls[MC_COLUMN_SUPPLIED] &&
		   ((DatumGetUInt32(row->values[MC_COLUMN_SUPPLIED]) >> leaf) & 1) != 0;
}

#endif
