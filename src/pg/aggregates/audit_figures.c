/* The figures of an audit: those to expect of its design, and those that its verdicts give. */
#include "postgres.h"

#include <math.h>

#include "miscadmin.h"

#include "core/statistics/audit_plan.h"
#include "pg/aggregates/audit_arguments.h"
#include "pg/results.h"

PG_FUNCTION_INFO_V1(metacan_forecast_audit);
PG_FUNCTION_INFO_V1(metacan_measure_audit);
PG_FUNCTION_INFO_V1(metacan_audit_comparison);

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

/* The label that a figure is about.  That goes without saying on a yes/no question. */
static const char *
label_of(const McDesign *design, int answer)
{
	return mc_asks_yes_no(design->question) ? NULL : mc_answer_name(design->question, answer);
}

static const char *
label_of_measure(const McDesign *design, const McMeasure *measure)
{
	return mc_is_of_an_answer(measure) ? label_of(design, measure->answer) : NULL;
}

static const char *
name_of_group(const McDesign *design, int group)
{
	return group != MC_ALL_GROUPS ? design->group_names[group] : NULL;
}

static void
put_forecast(FunctionCallInfo fcinfo, const char *part, const char *name, const char *label,
			 McForecast forecast)
{
	CHECK_FOR_INTERRUPTS();
	metacan_put_row(fcinfo,
					(NullableDatum[]){metacan_text_or_null(part), metacan_text_or_null(name),
									  metacan_text_or_null(label), figure(forecast.value),
									  figure(forecast.width), note_of(&forecast.note)});
}

/* Is this a measure for whose sake the audit is drawn within groups? */
static bool
is_aimed_at(const McDesign *design, const McMeasure *measure)
{
	return measure->kind == MC_PREVALENCE || measure->kind == MC_SHARE ||
		   design->aim == MC_AIM_TEACHERS ||
		   (design->aim == MC_AIM_PRECISION && measure->kind == MC_PRECISION);
}

/* A plan's rows for the measures of all the works, and then for the main ones of each group. */
static void
forecast_measures(FunctionCallInfo fcinfo, const McDesign *design, const McPlan *plan)
{
	McMeasure measures[MC_MAX_MEASURES];
	int n_measures = mc_audit_measures(design, measures);

	for (int group = MC_ALL_GROUPS; group < (mc_has_groups(design) ? design->n_groups : 0); group++)
		for (McMeasure *measure = measures; measure < measures + n_measures; measure++)
		{
			measure->group = group;
			if (group == MC_ALL_GROUPS ? mc_can_forecast(design, measure)
									   : is_aimed_at(design, measure))
				put_forecast(fcinfo, group == MC_ALL_GROUPS ? "measure" : "group",
							 metacan_within_group(design, group, measure->name),
							 label_of_measure(design, measure), mc_forecast(plan, measure));
		}
}

/* A plan's rows for the contrasts with the first group. */
static void
forecast_contrasts(FunctionCallInfo fcinfo, const McDesign *design, McPlan *plan)
{
	McContrast contrasts[MC_MAX_CONTRASTS];
	int n_contrasts = mc_audit_contrasts(design, plan->groups, 0, contrasts);
	McForecast *forecasts = palloc(n_contrasts * sizeof(McForecast));

	mc_forecast_contrasts(plan, n_contrasts, contrasts, forecasts);
	for (int i = 0; i < n_contrasts; i++)
	{
		const McContrast *contrast = &contrasts[i];
		const char *name = mc_contrast_names[contrast->kind];

		if (contrast->kind != MC_TREND)
			name = psprintf("%s %s %s", name, contrast->kind == MC_RATIO ? "to" : "from",
							name_of_group(design, contrast->reference));
		put_forecast(fcinfo, "contrast", metacan_within_group(design, contrast->group, name),
					 label_of(design, contrast->answer), forecasts[i]);
	}
}

/* A row for each stratum, with its assumed rate, and then for each measure and each contrast. */
Datum
metacan_forecast_audit(PG_FUNCTION_ARGS)
{
	const McDesign *design = metacan_design_arguments(fcinfo);
	McPlan *plan = palloc(sizeof(McPlan));
	int64 budget = 0;

	/* Core cannot be interrupted, and an interval takes longer as its counts grow. */
	for (int h = 0; h < design->n_strata; h++)
		budget += design->strata[h].sampled;
	metacan_require_valid(budget <= MC_LARGEST_BUDGET, "budget");

	mc_plan(plan, design, PG_GETARG_BOOL(METACAN_DESIGN_ARGUMENTS),
			metacan_group_arguments(fcinfo, METACAN_DESIGN_ARGUMENTS + 1, design));
	metacan_begin_rows(fcinfo);
	for (int h = 0; h < design->n_strata; h++)
	{
		const McStratum *stratum = &design->strata[h];
		McStratumName name = mc_name_within_group(design->question, stratum);

		put_forecast(fcinfo, "stratum", metacan_within_group(design, stratum->group, name.text),
					 NULL, (McForecast){mc_assumed_rate(design, h), NAN});
	}
	forecast_measures(fcinfo, design, plan);
	if (plan->groups != NULL)
		forecast_contrasts(fcinfo, design, plan);
	return (Datum) 0;
}

/*
 * A row for each measure: in each group, if the last argument asks for that; else in each subgroup
 * that has a number from 1; or overall, if none has.
 */
Datum
metacan_measure_audit(PG_FUNCTION_ARGS)
{
	const McAudit *audit = metacan_audit_arguments(fcinfo);
	bool by_group = PG_GETARG_BOOL(METACAN_AUDIT_ARGUMENTS);
	McMeasure measures[MC_MAX_MEASURES];
	int n_measures = mc_audit_measures(&audit->design, measures);
	int last = 0;

	for (int i = 0; i < audit->n_sampled; i++)
		last = Max(last, audit->sample[i].subgroup);
	metacan_require_valid(last <= audit->n_sampled, "subgroup");
	if (by_group)
		last = audit->design.n_groups;

	metacan_begin_rows(fcinfo);
	for (McMeasure *measure = measures; measure < measures + n_measures; measure++)
		for (int number = Min(last, 1); number <= last; number++)
		{
			McEstimate result;

			CHECK_FOR_INTERRUPTS();
			if (by_group)
				measure->group = number - 1;
			else if (number > 0)
				measure->subgroup = number;
			result = mc_audit_estimate(audit, measure);
			metacan_put_row(
				fcinfo,
				(NullableDatum[]){metacan_text_or_null(measure->name),
								  metacan_text_or_null(label_of_measure(&audit->design, measure)),
								  metacan_value_if(number > 0, Int32GetDatum(number)),
								  figure(result.estimate), figure(result.se), figure(result.low),
								  figure(result.high), note_of(&result.note)});
		}
	return (Datum) 0;
}

static void
put_comparison(FunctionCallInfo fcinfo, const McDesign *design, const char *name,
			   const McContrast *of, const McEstimate *result, double machine)
{
	CHECK_FOR_INTERRUPTS();
	metacan_put_row(fcinfo, (NullableDatum[]){
								metacan_text_or_null(name),
								metacan_text_or_null(label_of(design, of->answer)),
								metacan_text_or_null(name_of_group(design, of->group)),
								metacan_text_or_null(name_of_group(design, of->reference)),
								figure(result->estimate), figure(result->low), figure(result->high),
								figure(machine), note_of(&result->note), figure(result->se)});
}

/* For each answer, a row for each group's share, and then for each contrast with one group. */
Datum
metacan_audit_comparison(PG_FUNCTION_ARGS)
{
	const McAudit *audit = metacan_audit_arguments(fcinfo);
	const McDesign *design = &audit->design;
	const McGroup *groups = metacan_group_arguments(fcinfo, METACAN_AUDIT_ARGUMENTS, design);
	int reference = PG_GETARG_INT32(METACAN_AUDIT_ARGUMENTS + 2);
	McComparison *comparison = palloc(sizeof(McComparison));
	McContrast contrasts[MC_MAX_CONTRASTS];
	int n_contrasts;

	metacan_require_valid(groups != NULL && reference >= 1 && reference <= design->n_groups,
						  "group");
	n_contrasts = mc_audit_contrasts(design, groups, reference - 1, contrasts);

	metacan_begin_rows(fcinfo);
	for (const McContrast *contrast = contrasts; contrast < contrasts + n_contrasts; contrast++)
	{
		McEstimate result;

		if (contrast == contrasts || contrast->answer != comparison->answer)
		{
			mc_compare(comparison, audit, groups, contrast->answer);
			for (int group = 0; group < design->n_groups; group++)
				put_comparison(fcinfo, design, "share",
							   &(McContrast){.answer = contrast->answer, group, MC_ALL_GROUPS},
							   &comparison->shares[group].corrected,
							   comparison->shares[group].machine);
		}
		result = mc_contrast_estimate(comparison, contrast);
		put_comparison(fcinfo, design, mc_contrast_names[contrast->kind], contrast, &result,
					   mc_machine_contrast(comparison, contrast));
	}
	return (Datum) 0;
}
