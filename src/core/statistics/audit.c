/* What an audit's verdicts say about one yes/no head: which figures can be given, and caveats. */
#include "core/statistics/audit.h"

#include <inttypes.h>
#include <math.h>

#include "core/statistics/survey.h"

typedef enum Kind
{
	PREVALENCE,
	TOTAL,
	PRECISION,
	RECALL
} Kind;

typedef struct Measure
{
	const char *name;
	Kind kind;
	int labelled; /* how many leading strata its numerator counts */
	int used;	  /* how many it depends on */
} Measure;

static const Measure measures[MC_N_MEASURES] = {
	[MC_PREVALENCE] = {"prevalence", PREVALENCE, MC_N_STRATA, MC_N_STRATA},
	[MC_TOTAL] = {"total", TOTAL, MC_N_STRATA, MC_N_STRATA},
	[MC_CONSENSUS_PRECISION] = {"consensus_precision", PRECISION, 1, 1},
	[MC_CONSENSUS_RECALL] = {"consensus_recall", RECALL, 1, MC_N_STRATA},
	[MC_CANDIDATE_PRECISION] = {"candidate_precision", PRECISION, 2, 2},
	[MC_CANDIDATE_RECALL] = {"candidate_recall", RECALL, 2, MC_N_STRATA},
};

/* What to suppose of the works that are unresolved or split. */
typedef enum Doubts
{
	LEFT_OUT,
	ALL_NO,
	ALL_YES
} Doubts;

/* In the labelled strata, and in the others.  For recall the mixed cases are the extremes. */
static const Doubts scenarios[][2] = {{LEFT_OUT, LEFT_OUT},
									  {ALL_NO, ALL_NO},
									  {ALL_YES, ALL_YES},
									  {ALL_NO, ALL_YES},
									  {ALL_YES, ALL_NO}};

/* The name of a stratum, as SQL shows it. */
const char *
mc_drawn_stratum_name(McStratumId stratum)
{
	static const char *const names[MC_N_STRATA] = {"consensus", "candidate_only", "neither"};

	return names[stratum];
}

/* The name of a measure, as SQL shows it. */
const char *
mc_measure_name(McMeasure measure)
{
	return measures[measure].name;
}

/* Could these counts come from a real sample?  The functions below rely on it. */
bool
mc_stratum_is_valid(const McStratum *stratum)
{
	const int64_t parts[] = {stratum->yes, stratum->no, stratum->unresolved, stratum->split,
							 stratum->pending};
	int64_t left = stratum->population;

	for (int i = 0; i < (int) (sizeof(parts) / sizeof(parts[0])); i++)
	{
		if (parts[i] < 0 || parts[i] > left)
			return false;
		left -= parts[i];
	}
	return stratum->population <= MC_MAX_POPULATION;
}

/* The first few strata as one. */
static McStratum
pool(const McAudit *audit, int n_strata)
{
	McStratum sum = {0};

	for (int h = 0; h < n_strata; h++)
	{
		sum.population += audit->strata[h].population;
		sum.yes += audit->strata[h].yes;
		sum.no += audit->strata[h].no;
		sum.unresolved += audit->strata[h].unresolved;
		sum.split += audit->strata[h].split;
		sum.pending += audit->strata[h].pending;
	}
	return sum;
}

/* A stratum's answers, under a supposition about the doubtful ones. */
static McSample
sample_of(const McStratum *stratum, Doubts doubts)
{
	int64_t added = doubts == LEFT_OUT ? 0 : stratum->unresolved + stratum->split;

	return (McSample){(double) stratum->population, (double) (stratum->yes + stratum->no + added),
					  (double) (stratum->yes + (doubts == ALL_YES ? added : 0))};
}

/* The estimate and its standard error.  Every measure is a ratio, but for the total's scale. */
static McRatio
point_estimate(const McAudit *audit, const Measure *measure)
{
	double scale = measure->kind == TOTAL ? (double) pool(audit, MC_N_STRATA).population : 1;
	double populations[MC_N_STRATA];
	McObservation observations[2 * MC_N_STRATA];
	int n = 0;
	McRatio ratio;

	for (int h = 0; h < measure->used; h++)
	{
		const McStratum *stratum = &audit->strata[h];

		populations[h] = (double) stratum->population;
		observations[n++] = (McObservation){h, (double) stratum->yes, h < measure->labelled, 1};
		observations[n++] = (McObservation){h, (double) stratum->no, 0, measure->kind != RECALL};
	}
	ratio = mc_stratified_ratio(populations, measure->used, observations, n);
	return (McRatio){ratio.estimate * scale, ratio.se * scale};
}

/* The interval under one scenario. */
static McInterval
scenario_interval(const McAudit *audit, const Measure *measure, const Doubts *scenario)
{
	int labelled = measure->labelled;
	double scale = measure->kind == TOTAL ? 1 : (double) pool(audit, labelled).population;
	McSample samples[MC_N_STRATA];
	McCount count;

	for (int h = 0; h < MC_N_STRATA; h++)
		samples[h] = sample_of(&audit->strata[h], scenario[h >= labelled]);
	if (measure->kind == RECALL)
		return mc_share_interval(mc_beta_count(samples, labelled),
								 mc_beta_count(samples + labelled, MC_N_STRATA - labelled));
	count = measure->kind == PRECISION ? mc_beta_count(samples, labelled)
									   : mc_gamma_count(samples, labelled);
	return (McInterval){count.interval.low / scale, count.interval.high / scale};
}

/* The interval that covers every scenario. */
static McInterval
widest_interval(const McAudit *audit, const Measure *measure)
{
	McStratum all = pool(audit, measure->used);
	int n = all.unresolved + all.split > 0 ? (int) (sizeof(scenarios) / sizeof(scenarios[0])) : 1;
	McInterval widest = {INFINITY, -INFINITY};

	for (int i = 0; i < n; i++)
	{
		McInterval interval = scenario_interval(audit, measure, scenarios[i]);

		widest.low = fmin(widest.low, interval.low);
		widest.high = fmax(widest.high, interval.high);
	}
	return widest;
}

/* Can the measure be estimated at all?  If not, say why. */
static bool
is_estimable(const McAudit *audit, const Measure *measure, McNote *note)
{
	bool estimable = true;

	if (pool(audit, measure->labelled).population == 0)
	{
		if (measure->labelled == 1 && !audit->assessable)
		{
			mc_note_add(note, "a consensus on this head cannot exist in this release, so its "
							  "stratum is empty");
			return false;
		}
		mc_note_add(note, "no work has this label");
		if (measure->kind != RECALL)
			return false;
	}
	for (int h = 0; h < MC_N_STRATA; h++)
	{
		const McStratum *stratum = &audit->strata[h];

		if (h < measure->used && stratum->population > 0 && stratum->yes + stratum->no == 0)
		{
			mc_note_add(note, "stratum \"%s\" has no verdict of yes or no",
						mc_drawn_stratum_name(h));
			estimable = false;
		}
	}
	return estimable;
}

/* Is "neither" a sample that shows no yes, and so says little about what the labels missed? */
static bool
misses_are_unseen(const McAudit *audit)
{
	const McStratum *neither = &audit->strata[MC_STRATUM_NEITHER];

	return neither->yes == 0 && neither->no < neither->population;
}

/* Recall's lower bound if more works of "neither" were coded, and all were no. */
static double
bound_after(const McAudit *audit, const Measure *measure, int64_t more)
{
	McAudit larger = *audit;

	larger.strata[MC_STRATUM_NEITHER].no += more;
	return widest_interval(&larger, measure).low;
}

/* Say how many more works would take recall's bound halfway to where a census would. */
static void
note_works_needed(const McAudit *audit, const Measure *measure, McEstimate *result)
{
	const McStratum *neither = &audit->strata[MC_STRATUM_NEITHER];
	int64_t left = neither->population - neither->no - neither->unresolved - neither->split;
	double best = bound_after(audit, measure, left);
	double bound = best;
	int64_t more;

	if (best <= result->low)
		return;
	/* Each step doubles the stratum's sample. */
	for (more = neither->no; more < left; more = 2 * more + neither->no)
	{
		bound = bound_after(audit, measure, more);
		if (bound >= (result->low + best) / 2)
			break;
	}
	mc_note_add(&result->note,
				"coding %" PRId64 " more of its works would raise the bound to %.3f if none is yes",
				more < left ? more : left, more < left ? bound : best);
}

/* Withdraw the figures of recall that the sample cannot support. */
static void
qualify_recall(const McAudit *audit, const Measure *measure, McEstimate *result)
{
	if (misses_are_unseen(audit))
	{
		result->estimate = result->se = result->high = NAN;
		mc_note_add(&result->note, "only a lower bound, as stratum \"neither\" shows no yes");
		note_works_needed(audit, measure, result);
	}
	else if (isnan(result->estimate))
	{
		result->low = result->high = NAN;
		mc_note_add(&result->note, "recall is undefined, as no verdict is yes");
	}
}

/* Warn where the standard error is missing or too small. */
static void
qualify_error(const McAudit *audit, const Measure *measure, McEstimate *result)
{
	if (isnan(result->estimate))
		return;
	if (isnan(result->se))
		mc_note_add(&result->note, "se needs two verdicts in each sampled stratum");
	else if (measure->used == MC_N_STRATA && misses_are_unseen(audit))
		mc_note_add(&result->note,
					"se is too small, as stratum \"neither\" shows no yes: use the interval");
}

/* Count the sampled works that the estimate leaves out. */
static void
note_left_out(const McAudit *audit, const Measure *measure, McEstimate *result)
{
	McStratum all = pool(audit, measure->used);

	if (all.pending + all.unresolved + all.split > 0)
		mc_note_add(&result->note,
					"left out: %" PRId64 " pending, %" PRId64 " unresolved, %" PRId64 " split",
					all.pending, all.unresolved, all.split);
	if (all.unresolved + all.split > 0 && !isnan(result->low))
		mc_note_add(&result->note, "the interval covers the unresolved and split being all yes or "
								   "all no");
}

/* One measure, with its standard error and 95% interval. */
McEstimate
mc_audit_estimate(const McAudit *audit, McMeasure id)
{
	const Measure *measure = &measures[id];
	McEstimate result = {NAN, NAN, NAN, NAN, {""}};

	if (is_estimable(audit, measure, &result.note))
	{
		McRatio point = point_estimate(audit, measure);
		McInterval interval = widest_interval(audit, measure);

		/* The two are computed apart, and where they should be equal a last bit may differ. */
		result.estimate =
			isnan(point.estimate) ? NAN : fmin(fmax(point.estimate, interval.low), interval.high);
		result.se = point.se;
		result.low = interval.low;
		result.high = interval.high;
		if (measure->kind == RECALL)
			qualify_recall(audit, measure, &result);
		qualify_error(audit, measure, &result);
	}
	note_left_out(audit, measure, &result);
	return result;
}
