/* The figures of an audit: those to expect of its design, and those that its verdicts give. */
#include "postgres.h"

#include <math.h>

#include "miscadmin.h"
#include "utils/builtins.h"

#include "core/statistics/audit_estimate.h"
#include "core/statistics/audit_plan.h"
#include "pg/aggregates/audit_design.h"
#include "pg/results.h"

PG_FUNCTION_INFO_V1(metacan_audit_forecast);
PG_FUNCTION_INFO_V1(metacan_audit_figures);

/* The arguments after the design.  Each array has an element for each group of like works. */
enum
{
	ASSESSABLE = METACAN_DESIGN_ARGUMENTS,
	STRATUM_NUMBERS,
	CODEX_VOTES,
	GEMMA_VOTES,
	OUTCOMES,
	SUBGROUP_NUMBERS,
	WORKS
};

static NullableDatum
figure(double value)
{
	return metacan_value_if(!isnan(value), Float8GetDatum(value));
}

static NullableDatum
note_of(const McNote *note)
{
	return metacan_text_or_null(note->text[0] != '\0' ? note->text : NULL);
}

static NullableDatum
label_of(int head, const McMeasure *measure)
{
	return metacan_text_or_null(measure->kind == MC_SHARE ? mc_vote_name(head, measure->of) : NULL);
}

/* A row for each stratum, with its assumed rate, and then one for each measure. */
Datum
metacan_audit_forecast(PG_FUNCTION_ARGS)
{
	McDesign design = metacan_design_arguments(fcinfo);
	McMeasure measures[MC_MAX_MEASURES];
	int n_measures = mc_audit_measures(&design, measures);
	NullableDatum nothing = figure(NAN);

	metacan_begin_rows(fcinfo);
	for (int h = 0; h < design.n_strata; h++)
	{
		McStratumName name = mc_stratum_name(design.head, &design.strata[h]);
		NullableDatum row[] = {metacan_text_or_null(name.text), nothing,
							   figure(mc_assumed_rate(&design, h)), nothing, nothing};

		metacan_put_row(fcinfo, row);
	}
	for (int i = 0; i < n_measures; i++)
	{
		McForecast forecast = mc_forecast(&design, PG_GETARG_BOOL(ASSESSABLE), &measures[i]);
		NullableDatum row[] = {metacan_text_or_null(measures[i].name),
							   label_of(design.head, &measures[i]), figure(forecast.value),
							   figure(forecast.width), note_of(&forecast.note)};

		metacan_put_row(fcinfo, row);
	}
	return (Datum) 0;
}

/* The number of a vote or a verdict, among the first few that a head has. */
static int
answer_of(int head, const char *name, int answers)
{
	for (int answer = 0; answer < answers; answer++)
		if (strcmp(name, mc_vote_name(head, answer)) == 0)
			return answer;
	ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
			errmsg("\"%s\" is not an answer on head \"%s\"", name, mc_head_name(head)));
}

/* A vote; only a yes/no head has unknown ones.  Those of stratum "agreement" are never needed. */
static int
vote_of(int head, NullableDatum vote)
{
	if (vote.isnull)
		return MC_UNKNOWN_VOTE;
	return answer_of(head, TextDatumGetCString(vote.value),
					 mc_is_yes_no(head) ? MC_UNKNOWN_VOTE : mc_answers(head));
}

/* A verdict, or the status of a work that has none. */
static int
verdict_of(int head, NullableDatum outcome)
{
	const char *name = outcome.isnull ? "pending" : TextDatumGetCString(outcome.value);

	if (strcmp(name, "pending") == 0)
		return MC_PENDING;
	if (strcmp(name, "split") == 0)
		return MC_SPLIT;
	if (strcmp(name, "unresolved") == 0)
		return MC_UNRESOLVED;
	return answer_of(head, name, mc_answers(head));
}

/* The audit that the arguments describe. */
static McAudit
audit_arguments(FunctionCallInfo fcinfo)
{
	McAudit audit = {metacan_design_arguments(fcinfo), PG_GETARG_BOOL(ASSESSABLE), NULL, -1};
	const NullableDatum *strata = metacan_array_argument(fcinfo, STRATUM_NUMBERS, &audit.n_sampled);
	const NullableDatum *codex = metacan_array_argument(fcinfo, CODEX_VOTES, &audit.n_sampled);
	const NullableDatum *gemma = metacan_array_argument(fcinfo, GEMMA_VOTES, &audit.n_sampled);
	const NullableDatum *outcomes = metacan_array_argument(fcinfo, OUTCOMES, &audit.n_sampled);
	const NullableDatum *subgroups =
		metacan_array_argument(fcinfo, SUBGROUP_NUMBERS, &audit.n_sampled);
	const NullableDatum *works = metacan_array_argument(fcinfo, WORKS, &audit.n_sampled);
	McSampled *sample = palloc(audit.n_sampled * sizeof(McSampled));
	double listed[MC_MAX_STRATA] = {0};
	int head = audit.design.head;

	for (int i = 0; i < audit.n_sampled; i++)
	{
		int number = strata[i].isnull ? 0 : DatumGetInt32(strata[i].value);

		CHECK_FOR_INTERRUPTS();
		metacan_require_valid(number >= 1 && number <= audit.design.n_strata, "stratum");
		sample[i] = (McSampled){number - 1,
								{vote_of(head, codex[i]), vote_of(head, gemma[i])},
								verdict_of(head, outcomes[i]),
								subgroups[i].isnull ? 0 : DatumGetInt32(subgroups[i].value),
								(double) metacan_count_of_works(works[i])};
		listed[number - 1] += sample[i].works;
		metacan_require_valid(
			listed[number - 1] <= (double) audit.design.strata[number - 1].population, "sample");
	}
	audit.sample = sample;
	return audit;
}

/* A row for each measure: in each subgroup that has a number from 1, or overall if none has. */
Datum
metacan_audit_figures(PG_FUNCTION_ARGS)
{
	McAudit audit = audit_arguments(fcinfo);
	McMeasure measures[MC_MAX_MEASURES];
	int n_measures = mc_audit_measures(&audit.design, measures);
	int last = 0;

	for (int i = 0; i < audit.n_sampled; i++)
		last = Max(last, audit.sample[i].subgroup);
	metacan_require_valid(last <= audit.n_sampled, "subgroup");

	metacan_begin_rows(fcinfo);
	for (McMeasure *measure = measures; measure < measures + n_measures; measure++)
		for (int subgroup = Min(last, 1); subgroup <= last; subgroup++)
		{
			McEstimate result;

			CHECK_FOR_INTERRUPTS();
			measure->subgroup = subgroup > 0 ? subgroup : MC_ALL_SUBGROUPS;
			result = mc_audit_estimate(&audit, measure);
			metacan_put_row(
				fcinfo,
				(NullableDatum[]){metacan_text_or_null(measure->name),
								  label_of(audit.design.head, measure),
								  metacan_value_if(subgroup > 0, Int32GetDatum(subgroup)),
								  figure(result.estimate), figure(result.se), figure(result.low),
								  figure(result.high), note_of(&result.note)});
		}
	return (Datum) 0;
}
