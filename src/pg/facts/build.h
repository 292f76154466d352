/* Turns the rows of a query into stripes. */
#ifndef METACAN_FACTS_BUILD_H
#define METACAN_FACTS_BUILD_H

#include "nodes/params.h"

#include "pg/facts/reader.h"

extern void fact_encode_query(FunctionCallInfo fcinfo, const char *query, ParamListInfo parameters,
							  int stripe_works, FactLayout *layout, FactReader *earlier);

#endif
