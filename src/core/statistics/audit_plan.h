/* What an audit may be expected to show, before anyone codes. */
#ifndef MC_AUDIT_PLAN_H
#define MC_AUDIT_PLAN_H

#include "core/statistics/audit_contrast.h"

/* No wave may be larger, so no plan samples more works or suggests a larger budget. */
#define MC_LARGEST_BUDGET 100000

/* In each stratum, each label may be the true one with Gemma right, Codex right or neither. */
#define MC_MAX_EXPECTED (MC_MAX_STRATA * 3 * MC_MAX_ANSWERS)

/* An audit as it would come out at the assumed rates. */
typedef struct McExpected
{
	McAudit audit;
	McSampled sample[MC_MAX_EXPECTED];
} McExpected;

/* This is too large for the stack. */
typedef struct McPlan
{
	const McGroup *groups; /* NULL in an audit that compares none */
	McExpected typical;
	McExpected average;
	McExpected larger; /* room to try larger budgets in */
} McPlan;

/* A figure that cannot be given is NAN, and the note says why. */
typedef struct McForecast
{
	double value; /* at the assumed rates */
	double width; /* of its interval */
	McNote note;
} McForecast;

extern void mc_plan(McPlan *plan, const McDesign *design, bool assessable, const McGroup *groups);
extern bool mc_can_forecast(const McDesign *design, const McMeasure *measure);
extern McForecast mc_forecast(const McPlan *plan, const McMeasure *measure);
extern void mc_forecast_contrasts(McPlan *plan, int n_contrasts, const McContrast *contrasts,
								  McForecast *forecasts);

#endif
