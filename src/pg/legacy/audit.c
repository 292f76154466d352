/* The estimates of an audit, as version 1.0 of the extension and its store ask for them. */
#include "postgres.h"

#include "utils/builtins.h"
#include "utils/tuplestore.h"

#include "core/statistics/audit_estimate.h"
#include "pg/aggregates/audit_design.h"
#include "pg/aggregates/figures.h"
#include "pg/results.h"

PG_FUNCTION_INFO_V1(metacan_estimate_audit);

#define STRATA 3
#define MEASURES 6

/* A row for each measure, given a matrix with a row for each stratum: its size, then outcomes. */
Datum
metacan_estimate_audit(PG_FUNCTION_ARGS)
{
	static const McStratumKind kinds[STRATA] = {MC_STRATUM_CONSENSUS, MC_STRATUM_CANDIDATE_ONLY,
												MC_STRATUM_NEITHER};
	static const int outcomes[] = {MC_YES, MC_NO, MC_UNRESOLVED, MC_SPLIT, MC_PENDING};
	ReturnSetInfo *set = (ReturnSetInfo *) fcinfo->resultinfo;
	int n_counts = STRATA * (1 + lengthof(outcomes));
	const NullableDatum *count = metacan_array_argument(fcinfo, 0, &n_counts);
	McSampled sample[STRATA * lengthof(outcomes)];
	McAudit audit = {{MC_METARESEARCH, MC_NO_AIM, STRATA}, PG_GETARG_BOOL(1), sample, 0};
	McMeasure measures[MC_MAX_MEASURES];

	for (int h = 0; h < STRATA; h++)
	{
		McStratum *stratum = &audit.design.strata[h];

		*stratum = (McStratum){kinds[h], .population = metacan_count_of_works(*count++)};
		for (size_t i = 0; i < lengthof(outcomes); i++)
		{
			int64 works = metacan_count_of_works(*count++);

			sample[audit.n_sampled++] =
				(McSampled){h, .verdict = outcomes[i], .works = (double) works};
			stratum->sampled += works;
		}
		metacan_require_valid(stratum->sampled <= stratum->population, "sample");
	}

	metacan_begin_rows(fcinfo);
	mc_audit_measures(&audit.design, measures);
	for (int i = 0; i < MEASURES; i++)
	{
		McEstimate result = mc_audit_estimate(&audit, &measures[i]);
		double figures[] = {result.estimate, result.se, result.low, result.high};

		tuplestore_puttuple(set->setResult,
							figures_tuple(set->setDesc, CStringGetTextDatum(measures[i].name),
										  figures, lengthof(figures), &result.note));
	}
	return (Datum) 0;
}
