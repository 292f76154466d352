/* Which estimator and interval each measure of an audit has.  docs/methods.md says why. */
#include <math.h>

#include "core/statistics/audit_tally.h"

#define NORMAL_QUANTILE 1.959963984540054

/* What a work on each side adds to a numerator, to a denominator, and to all the works. */
static const double scores[MC_SIDES] = {[MC_HIT] = 1, [MC_LOSS] = -1};
static const double counted[MC_SIDES] = {[MC_HIT] = 1, [MC_MISS] = 1, [MC_LOSS] = 1};
static const double every[MC_SIDES] = {1, 1, 1, 1};

/* The strata that can have one side, each with its answers and how many are on that side. */
typedef struct Samples
{
	int count;
	double population;
	McSample strata[MC_MAX_STRATA];
} Samples;

static void
find_samples(const McTally *tally, int scenario, McSide side, Samples *samples)
{
	samples->count = 0;
	samples->population = 0;
	for (int h = 0; h < tally->n_strata; h++)
	{
		const McStratumTally *stratum = &tally->strata[h];

		if (!(side == MC_MISS ? stratum->can_miss : stratum->can_hit))
			continue;
		samples->population += stratum->population;
		samples->strata[samples->count++] = (McSample){
			stratum->population, mc_answered(stratum, scenario), stratum->works[scenario][side]};
	}
}

/* How many works the strata have that can have one side. */
static double
population_of(const McTally *tally, McSide side)
{
	Samples samples;

	find_samples(tally, MC_AS_DECIDED, side, &samples);
	return samples.population;
}

/* The ratio of two totals, to which each side adds so much. */
static McRatio
ratio_of(const McTally *tally, int scenario, const double *numerators, const double *denominators)
{
	double populations[MC_MAX_STRATA];
	McObservation observations[MC_MAX_STRATA * MC_SIDES];
	int n = 0;

	for (int h = 0; h < tally->n_strata; h++)
	{
		const double *works = tally->strata[h].works[scenario];

		populations[h] = tally->strata[h].population;
		for (int side = 0; side < MC_SIDES; side++)
			if (works[side] > 0)
				observations[n++] =
					(McObservation){h, works[side], numerators[side], denominators[side]};
	}
	return mc_stratified_ratio(populations, tally->n_strata, observations, n);
}

/* The estimate and its standard error. */
McRatio
mc_tally_estimate(const McTally *tally)
{
	double scale = tally->kind == MC_TOTAL ? population_of(tally, MC_HIT) : 1;
	McRatio ratio = ratio_of(tally, MC_AS_DECIDED, scores, counted);

	return (McRatio){ratio.estimate * scale, ratio.se * scale};
}

/*
 * Suppose a win for each teacher in each stratum of conflicts, and two in all at most, so that a
 * sample which one teacher swept still has a spread.
 */
static void
suppose_wins(const McTally *tally, int scenario, McTally *supposed)
{
	Samples conflicts;
	double wins;

	find_samples(tally, scenario, MC_HIT, &conflicts);
	wins = fmin(1, 2 / fmax(conflicts.count, 1));
	mc_copy_tally(tally, supposed);
	for (McStratumTally *stratum = supposed->strata; stratum < supposed->strata + tally->n_strata;
		 stratum++)
	{
		/* Fewer as the stratum nears being seen whole, so that they always fit in it. */
		double added = wins * (stratum->population - mc_answered(stratum, scenario)) /
					   (stratum->population + 2);

		stratum->works[scenario][MC_HIT] += stratum->can_hit ? added : 0;
		stratum->works[scenario][MC_LOSS] += stratum->can_hit ? added : 0;
	}
}

/* The most unseen works that one verdict stands for, in the strata that can have a side. */
static double
heaviest(const McTally *tally, int scenario, McSide side)
{
	Samples samples;
	double most = 0;

	find_samples(tally, scenario, side, &samples);
	for (int h = 0; h < samples.count; h++)
		if (samples.strata[h].population > 0)
			most = fmax(most, samples.strata[h].population / samples.strata[h].answers - 1);
	return most;
}

/* The mean, over all the works, of a work's score less a supposed difference. */
static McRatio
excess_over(const McTally *tally, int scenario, double difference)
{
	const double excesses[MC_SIDES] = {1 - difference, -difference, -1 - difference, 0};

	return ratio_of(tally, scenario, excesses, every);
}

/*
 * Fieller's interval: the differences d whose excess is within 1.96 standard errors of 0.  That is
 * Wald's where the number of works is known, and allows for a subgroup's being estimated too.  The
 * condition is a d^2 - 2 b d + c <= 0.  Each end then moves out by half of the unseen works that
 * one verdict stands for.  A group's conflicts may have only a dozen verdicts, and then that covers
 * 93%. So with groups it moves by all the works that a verdict stands for, its own included.
 */
static McInterval
difference_interval(const McTally *tally, const McTally *supposed, int scenario)
{
	double estimate = ratio_of(tally, scenario, scores, counted).estimate;
	McRatio lead = excess_over(supposed, scenario, 0);
	McRatio share = ratio_of(supposed, scenario, counted, every);
	double z2 = NORMAL_QUANTILE * NORMAL_QUANTILE;
	double covariance = (pow(excess_over(supposed, scenario, -1).se, 2) -
						 pow(excess_over(supposed, scenario, 1).se, 2)) /
						4;
	double a = share.estimate * share.estimate - z2 * share.se * share.se;
	double b = share.estimate * lead.estimate - z2 * covariance;
	double c = lead.estimate * lead.estimate - z2 * lead.se * lead.se;
	double step = heaviest(tally, scenario, MC_HIT);
	double margin;

	if (isnan(a + b + c + estimate) || a <= 0)
		return (McInterval){-1, 1};
	if (share.se > 0)
		step = fmax(step, fabs(estimate) * heaviest(tally, scenario, MC_MISS));
	else if (step == 0)
		return (McInterval){estimate, estimate};
	if (tally->has_groups && step > 0)
		step = 2 * (step + 1);
	margin = sqrt(fmax(b * b - a * c, 0)) / a +
			 step / (2 * share.estimate * population_of(tally, MC_MISS));
	return (McInterval){fmax(fmin(b / a - margin, estimate), -1),
						fmin(fmax(b / a + margin, estimate), 1)};
}

/* The gamma interval is made for what is rare, so above one half it counts the misses. */
static McInterval
count_hits(const McTally *tally, const Samples *hits, const Samples *misses)
{
	McCount count;

	if (tally->kind == MC_PRECISION)
		return mc_beta_count(hits->strata, hits->count).interval;
	count = mc_gamma_count(hits->strata, hits->count, tally->has_aim ? MC_BINOMIAL : MC_POISSON);
	if (!tally->has_aim || count.estimate <= hits->population / 2)
		return count.interval;
	count = mc_gamma_count(misses->strata, misses->count, MC_BINOMIAL);
	return (McInterval){hits->population - count.interval.high,
						hits->population - count.interval.low};
}

/* The interval under one scenario. */
static McInterval
scenario_interval(const McTally *tally, int scenario)
{
	Samples hits;
	Samples misses;
	double scale;
	McInterval count;

	if (tally->kind == MC_ACCURACY_DIFFERENCE)
	{
		McTally supposed;

		suppose_wins(tally, scenario, &supposed);
		return difference_interval(tally, &supposed, scenario);
	}
	find_samples(tally, scenario, MC_HIT, &hits);
	find_samples(tally, scenario, MC_MISS, &misses);

	/* Hits and misses that share a stratum may be taken as independent only as Poisson counts. */
	if (tally->is_partial)
		return mc_share_interval(mc_gamma_count(hits.strata, hits.count, MC_POISSON),
								 mc_gamma_count(misses.strata, misses.count, MC_POISSON));
	if (tally->kind == MC_RECALL)
		return mc_share_interval(mc_beta_count(hits.strata, hits.count),
								 tally->has_aim
									 ? mc_gamma_count(misses.strata, misses.count, MC_BINOMIAL)
									 : mc_beta_count(misses.strata, misses.count));
	count = count_hits(tally, &hits, &misses);
	scale = tally->kind == MC_TOTAL ? 1 : hits.population;
	return (McInterval){count.low / scale, count.high / scale};
}

/* A share and its interval under one scenario. */
McCount
mc_tally_scenario(const McTally *tally, int scenario)
{
	McInterval interval = scenario_interval(tally, scenario);
	double estimate = ratio_of(tally, scenario, scores, counted).estimate;

	return (McCount){fmin(fmax(estimate, interval.low), interval.high), interval};
}

/* The interval that covers every scenario. */
McInterval
mc_tally_interval(const McTally *tally)
{
	McInterval widest = {INFINITY, -INFINITY};

	for (int scenario = 0; scenario < tally->n_scenarios; scenario++)
	{
		McInterval interval = scenario_interval(tally, scenario);

		widest.low = fmin(widest.low, interval.low);
		widest.high = fmax(widest.high, interval.high);
	}
	return widest;
}
