/* The module's magic block.  There is nothing to initialise, and so nothing to preload. */
#include "postgres.h"

#include "fmgr.h"

PG_MODULE_MAGIC;
