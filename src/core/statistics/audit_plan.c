/*
 * What an audit may be expected to show.  An interval at the expected counts is about as wide as
 * the median one, so a plan needs no simulation.  The rates are guesses, and a plan shows them.
 */
#include "core/statistics/audit_plan.h"

#include <math.h>

/* A vote that no verdict equals. */
#define WRONG_LABEL MC_LABELS

/* A double holds every sum of fractions this fine, up to more works than any plan samples. */
#define FRACTION_BITS 35

/* How many yeses the strata of "neither" in a group, from one on, are expected to show. */
static double
expected_misses(const McDesign *design, int group, int first)
{
	double misses = 0;

	for (int h = first; h < design->n_strata && design->strata[h].group == group; h++)
		if (mc_is_neither(design->strata[h].kind))
			misses += (double) design->strata[h].sampled * mc_assumed_rate(design, h);
	return misses;
}

/*
 * The yeses and noes of a stratum.  One yes in "neither" can double an interval, so a typical
 * sample has the median number of those, counted from the heaviest stratum.  That is about the mean
 * and a third, rounded down.
 */
static McSampled *
expect_answers(const McDesign *design, int h, bool typical, McSampled *next)
{
	McStratumKind kind = design->strata[h].kind;
	int group = design->strata[h].group;
	double sampled = (double) design->strata[h].sampled;
	double yes = sampled * mc_assumed_rate(design, h);
	McSampled works = {.stratum = h, .votes = {MC_UNKNOWN_VOTE, MC_UNKNOWN_VOTE}};

	if (typical && mc_is_neither(kind))
		yes = fmin(sampled, floor(expected_misses(design, group, h) + 1.0 / 3) -
								floor(expected_misses(design, group, h + 1) + 1.0 / 3));
	if (kind != MC_STRATUM_CANDIDATE_ONLY)
	{
		works.votes[MC_CODEX] = kind == MC_STRATUM_CONSENSUS || kind == MC_STRATUM_CODEX_ONLY;
		works.votes[MC_GEMMA] = kind == MC_STRATUM_CONSENSUS || kind == MC_STRATUM_GEMMA_ONLY;
	}
	for (works.verdict = MC_NO; works.verdict <= MC_YES; works.verdict++)
	{
		works.works = works.verdict == MC_YES ? yes : sampled - yes;
		*next++ = works;
	}
	return next;
}

/* How many of a group's works have each label: as their candidate if that is known, or as Gemma's.
 */
static void
count_labels(const McDesign *design, const McGroup *groups, int group, double *sizes)
{
	McStrata strata = mc_strata_of(design, group);

	for (int label = 0; label < mc_answers(design->question); label++)
		sizes[label] = groups != NULL ? groups[group].candidates[label] : 0;
	for (int h = strata.first; h < strata.end && groups == NULL; h++)
		sizes[design->strata[h].label] += (double) design->strata[h].population;
}

/*
 * Make fractions of works add up to a stratum's sample exactly.  Short of it by a trace, a stratum
 * of one work would count as neither seen whole nor large enough for a variance.
 */
static void
make_sum_exact(McSampled *first, const McSampled *end, double sum)
{
	McSampled *largest = first;

	for (McSampled *class = first; class < end; class ++)
	{
		class->works = ldexp(round(ldexp(class->works, FRACTION_BITS)), -FRACTION_BITS);
		sum -= class->works;
		largest = class->works > largest->works ? class : largest;
	}
	largest->works += sum;
}

/* The labels of a stratum.  Where Gemma is wrong, the others are as common as it makes them. */
static McSampled *
expect_labels(const McDesign *design, const McGroup *groups, int h, McSampled *next)
{
	const McStratum *stratum = &design->strata[h];
	bool agreed = mc_is_agreed_label(stratum->kind);
	int labels = mc_answers(design->question);
	double right = (double) stratum->sampled * mc_assumed_rate(design, h);
	double codex_right = agreed ? 0 : right;
	double both_wrong = (double) stratum->sampled - right - codex_right;
	double sizes[MC_MAX_ANSWERS] = {0};
	double if_right[MC_MAX_ANSWERS] = {0};
	double if_wrong[MC_MAX_ANSWERS] = {0};
	double all_right = 0;
	double all_wrong = 0;
	McSampled *first = next;

	count_labels(design, groups, stratum->group, sizes);
	for (int label = 0; label < labels; label++)
	{
		bool is_gemmas = mc_has_gemma_label(design, h, label);

		if_right[label] = is_gemmas ? sizes[label] + 1 : 0;
		if_wrong[label] = is_gemmas && !mc_is_rare_label(stratum->kind) ? 0 : sizes[label] + 1;
		all_right += if_right[label];
		all_wrong += if_wrong[label];
	}
	for (int label = 0; label < labels; label++)
	{
		double share = if_wrong[label] / all_wrong;

		if (if_right[label] > 0)
			*next++ = (McSampled){h,
								  {agreed ? label : WRONG_LABEL, label},
								  label,
								  0,
								  if_right[label] / all_right * right};
		if (share * codex_right > 0)
			*next++ = (McSampled){h, {label, WRONG_LABEL}, label, 0, share * codex_right};
		if (share > 0)
			*next++ = (McSampled){h, {WRONG_LABEL, WRONG_LABEL}, label, 0, share * both_wrong};
	}
	make_sum_exact(first, next, (double) stratum->sampled);
	return next;
}

/* Give an audit a typical sample at the assumed rates, or else the average one. */
static void
expect_sample(McExpected *expected, const McGroup *groups, bool typical)
{
	const McDesign *design = &expected->audit.design;
	McSampled *next = expected->sample;

	for (int h = 0; h < design->n_strata; h++)
	{
		if (design->strata[h].kind == MC_STRATUM_AGREEMENT)
			*next++ = (McSampled){.stratum = h, .works = (double) design->strata[h].population};
		else if (mc_asks_yes_no(design->question))
			next = expect_answers(design, h, typical, next);
		else
			next = expect_labels(design, groups, h, next);
	}
	expected->audit.sample = expected->sample;
	expected->audit.n_sampled = (int) (next - expected->sample);
}

/* Work out the samples to expect of a design. */
void
mc_plan(McPlan *plan, const McDesign *design, bool assessable, const McGroup *groups)
{
	plan->groups = groups;
	plan->typical.audit = plan->average.audit = (McAudit){*design, assessable};
	expect_sample(&plan->typical, groups, true);
	expect_sample(&plan->average, groups, false);
}

/*
 * Do the assumed rates say enough about a measure?  They do not say which teacher gave what, so
 * they serve for a teacher's own measures only where the strata tell that.
 */
bool
mc_can_forecast(const McDesign *design, const McMeasure *measure)
{
	if (design->aim == MC_AIM_LABELS)
		return !mc_judges_a_teacher(measure);
	if (design->aim == MC_AIM_PREVALENCE && mc_has_groups(design))
		return !mc_judges_a_teacher(measure) && measure->kind != MC_ACCURACY_DIFFERENCE;
	return true;
}

/* Sums of fractions leave a trace where they should cancel. */
static double
without_trace(double figure)
{
	return fabs(figure) < 1e-12 ? 0 : figure;
}

/* What to expect of one measure.  A lower bound alone counts as reaching 1. */
McForecast
mc_forecast(const McPlan *plan, const McMeasure *measure)
{
	McEstimate typical = mc_audit_estimate(&plan->typical.audit, measure);
	McForecast forecast = {without_trace(mc_audit_estimate(&plan->average.audit, measure).estimate),
						   without_trace(typical.high - typical.low),
						   {""}};

	if (isnan(typical.low))
		forecast.note = typical.note;
	else if (isnan(typical.high))
	{
		forecast.width = 1 - typical.low;
		mc_note_add(&forecast.note,
					"expect only a lower bound, as no yes may be found outside the candidates");
	}
	return forecast;
}

/* The figures of a contrast in an expected audit.  The shares are kept for the next contrast. */
static McEstimate
expect_contrast(const McExpected *expected, const McGroup *groups, const McContrast *contrast,
				McComparison *comparison)
{
	if (comparison->audit != &expected->audit || comparison->answer != contrast->answer)
		mc_compare(comparison, &expected->audit, groups, contrast->answer);
	return mc_contrast_estimate(comparison, contrast);
}

/* Would an interval of this shape leave out 0, if it lay around the labels' own figure? */
static bool
tells_from_none(const McEstimate *typical, double suggested)
{
	return suggested > typical->estimate - typical->low ||
		   -suggested > typical->high - typical->estimate;
}

static int64_t
count_sampled(const McDesign *design)
{
	int64_t sampled = 0;

	for (int h = 0; h < design->n_strata; h++)
		sampled += design->strata[h].sampled;
	return sampled;
}

/*
 * Double the budget until each of the contrasts that it could not tell from none is told, and note
 * the budget that did so.  Those contrasts are the ones that have a suggested figure other than 0.
 */
static void
note_budgets_needed(McPlan *plan, int n_contrasts, const McContrast *contrasts, double *suggested,
					McForecast *forecasts)
{
	McDesign *design = &plan->larger.audit.design;
	McComparison comparison;
	bool any_left = true;
	int64_t earlier = 0;
	int64_t budget = count_sampled(&plan->typical.audit.design);

	plan->larger.audit = plan->typical.audit;
	while (any_left && budget > earlier && 2 * budget <= MC_LARGEST_BUDGET)
	{
		earlier = budget;
		mc_grow_sample(design, budget);
		budget = count_sampled(design);
		expect_sample(&plan->larger, plan->groups, true);
		comparison.audit = NULL;
		any_left = false;
		for (int i = 0; i < n_contrasts; i++)
		{
			McEstimate typical;

			if (suggested[i] == 0)
				continue;
			typical = expect_contrast(&plan->larger, plan->groups, &contrasts[i], &comparison);
			if (tells_from_none(&typical, suggested[i]))
			{
				mc_note_add(&forecasts[i].note, "one of %lld could", (long long) budget);
				suggested[i] = 0;
			}
			else
				any_left = true;
		}
	}
}

/* What to expect of each contrast, and whether the budget can bear out what the labels suggest. */
void
mc_forecast_contrasts(McPlan *plan, int n_contrasts, const McContrast *contrasts,
					  McForecast *forecasts)
{
	double untold[MC_MAX_CONTRASTS] = {0};
	McComparison comparison;

	comparison.audit = NULL;
	for (int i = 0; i < n_contrasts; i++)
		forecasts[i] = (McForecast){without_trace(
			expect_contrast(&plan->average, plan->groups, &contrasts[i], &comparison).estimate)};

	for (int i = 0; i < n_contrasts; i++)
	{
		McEstimate typical =
			expect_contrast(&plan->typical, plan->groups, &contrasts[i], &comparison);
		double suggested = without_trace(mc_machine_contrast(&comparison, &contrasts[i]));
		McNote *note = &forecasts[i].note;

		forecasts[i].width = without_trace(typical.high - typical.low);
		if (isnan(typical.low))
			*note = typical.note;
		else if (isnan(typical.high))
			mc_note_add(note, "expect only a lower bound, as the reference's share may be 0");
		else if (contrasts[i].kind != MC_RATIO && suggested != 0 &&
				 !tells_from_none(&typical, suggested))
		{
			mc_note_add(note,
						"this budget cannot tell the %s that the labels suggest, %.2g, from none",
						mc_contrast_names[contrasts[i].kind], suggested);
			untold[i] = suggested;
		}
	}
	note_budgets_needed(plan, n_contrasts, contrasts, untold, forecasts);
}
