/* The estimates of an audit, from the counts of its strata. */
#include "postgres.h"

#include "funcapi.h"
#include "utils/array.h"
#include "utils/builtins.h"
#include "utils/tuplestore.h"

#include "core/statistics/audit.h"
#include "pg/aggregates/figures.h"
#include "pg/results.h"

PG_FUNCTION_INFO_V1(metacan_estimate_audit);

/* Population, yes, no, unresolved, split and pending. */
#define COUNTS_PER_STRATUM 6

/* The audit whose strata are the rows of a bigint matrix. */
static McAudit
audit_from(ArrayType *counts, bool assessable)
{
	McAudit audit = {.assessable = assessable};
	const int64 *row = (const int64 *) ARR_DATA_PTR(counts);

	if (ARR_NDIM(counts) != 2 || ARR_DIMS(counts)[0] != MC_N_STRATA ||
		ARR_DIMS(counts)[1] != COUNTS_PER_STRATUM || array_contains_nulls(counts))
		ereport(ERROR, errcode(ERRCODE_ARRAY_SUBSCRIPT_ERROR),
				errmsg("counts must be a %d by %d array without nulls", MC_N_STRATA,
					   COUNTS_PER_STRATUM));
	for (int h = 0; h < MC_N_STRATA; h++, row += COUNTS_PER_STRATUM)
	{
		audit.strata[h] = (McStratum){row[0], row[1], row[2], row[3], row[4], row[5]};
		if (!mc_stratum_is_valid(&audit.strata[h]))
			ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
					errmsg("invalid counts for stratum \"%s\"", mc_drawn_stratum_name(h)),
					errdetail("None may be negative, and the sample must fit in a population of at "
							  "most %lld.",
							  (long long) MC_MAX_POPULATION));
	}
	return audit;
}

/* One row for each measure. */
Datum
metacan_estimate_audit(PG_FUNCTION_ARGS)
{
	ReturnSetInfo *set = (ReturnSetInfo *) fcinfo->resultinfo;
	McAudit audit = audit_from(PG_GETARG_ARRAYTYPE_P(0), PG_GETARG_BOOL(1));

	metacan_begin_rows(fcinfo);
	for (int measure = 0; measure < MC_N_MEASURES; measure++)
	{
		McEstimate result = mc_audit_estimate(&audit, measure);
		double figures[] = {result.estimate, result.se, result.low, result.high};
		Datum name = CStringGetTextDatum(mc_measure_name(measure));

		tuplestore_puttuple(set->setResult, figures_tuple(set->setDesc, name, figures,
														  lengthof(figures), &result.note));
	}
	return (Datum) 0;
}
