/* Results that may be NULL, composite or a set. */
#ifndef METACAN_RESULTS_H
#define METACAN_RESULTS_H

#include "fmgr.h"
#include "funcapi.h"

extern Datum metacan_return_text(FunctionCallInfo fcinfo, const char *string);
extern TupleDesc metacan_result_type(FunctionCallInfo fcinfo, int columns);
extern NullableDatum metacan_text_or_null(const char *string);
extern void metacan_begin_rows(FunctionCallInfo fcinfo);
extern void metacan_put_row(FunctionCallInfo fcinfo, const NullableDatum *columns);

static inline NullableDatum
metacan_value_if(bool known, Datum value)
{
	return (NullableDatum){.value = value, .isnull = !known};
}

static inline NullableDatum
metacan_value(Datum value)
{
	return metacan_value_if(true, value);
}

#endif
