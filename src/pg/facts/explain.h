/* What EXPLAIN says of a scan of the facts. */
#ifndef METACAN_FACTS_EXPLAIN_H
#define METACAN_FACTS_EXPLAIN_H

#include "foreign/fdwapi.h"

extern void fact_scan_explain(ForeignScanState *node, struct ExplainState *explain);

#endif
