/* A work as an SQL row.  The store supplies its type, with the columns of core/record/work.h. */
#ifndef METACAN_WORK_H
#define METACAN_WORK_H

#include "access/tupdesc.h"
#include "fmgr.h"
#include "lib/stringinfo.h"

#include "core/record/work.h"

typedef struct WorkRow
{
	Datum values[MC_WORK_COLUMNS];
	bool nulls[MC_WORK_COLUMNS];
} WorkRow;

extern void metacan_check_work_type(TupleDesc type);
extern void metacan_deform_work(Datum work, WorkRow *row);

/* These take the next fields of binary COPY, as core writes them. */
extern StringInfoData metacan_next_field(StringInfo fields);
extern NullableDatum metacan_receive_leaf(StringInfo fields, McLeafKind kind);
extern void metacan_receive_work(StringInfo fields, WorkRow *row);

static inline bool
metacan_is_supplied(const WorkRow *row, int leaf)
{
	return !row->nulls[MC_COLUMN_SUPPLIED] &&
		   (DatumGetUInt64(row->values[MC_COLUMN_SUPPLIED]) & MC_LEAF_BIT(leaf)) != 0;
}

#endif
