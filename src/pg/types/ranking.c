/* The predicate of the ranking's partial indexes. */
#include "postgres.h"

#include "fmgr.h"

PG_FUNCTION_INFO_V1(metacan_is_ranked);

/* "conflicts > 0", as a function so that it can carry a cost: see its declaration. */
Datum
metacan_is_ranked(PG_FUNCTION_ARGS)
{
	PG_RETURN_BOOL(PG_GETARG_INT16(0) > 0);
}
