/* Type labelset, which is stored as a bigint is. */
#ifndef METACAN_LABELSET_H
#define METACAN_LABELSET_H

#include "fmgr.h"

#include "core/prediction/labelset.h"

#define PG_GETARG_LABELSET(n) ((McLabelSet) PG_GETARG_INT64(n))

#endif
