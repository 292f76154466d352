/* The module's magic block and its setting.  Nothing needs preloading. */
#include "postgres.h"

#include "fmgr.h"
#include "utils/guc.h"

#include "pg/facts/plan.h"

PG_MODULE_MAGIC;

#if PG_VERSION_NUM < 160000
extern PGDLLEXPORT void _PG_init(void);
#endif

void
_PG_init(void)
{
	DefineCustomBoolVariable(
		"metacan.enable_pushdown", "Lets a scan of the facts filter, group and limit its rows.",
		NULL, &fact_enable_pushdown, true, PGC_USERSET, GUC_EXPLAIN, NULL, NULL, NULL);
	MarkGUCPrefixReserved("metacan");
}
