/*
 * Estimates and 95% intervals from a stratified sample drawn without replacement.
 *
 * The intervals treat a count as the yeses seen, which are certain, plus the yeses among the units
 * not seen.  That is their finite-population correction: a stratum seen whole adds no uncertainty.
 */
#include "core/statistics/survey.h"

#include <math.h>
#include <string.h>

#include "core/statistics/quantile.h"

#define TAIL 0.025

/* These keep some variance in a stratum of only yes answers.  With 1, coverage falls to 92%. */
#define SUPPOSED_NOES 4

/* With one unit unseen the matching beta distribution has shapes of 0; this is as good. */
#define MIN_BETA_SIZE 1e-6

/* The residuals of one stratum, numerator - ratio * denominator, as they are read. */
typedef struct Residuals
{
	double count;
	double mean;
	double squares;
} Residuals;

/* The variance of the design-weighted total of the residuals. */
static double
residual_variance(const double *populations, int n_strata, double ratio,
				  const McObservation *observations, int n_observations)
{
	Residuals strata[MC_MAX_STRATA];
	double variance = 0;

	memset(strata, 0, n_strata * sizeof(Residuals));
	for (const McObservation *seen = observations; seen < observations + n_observations; seen++)
	{
		Residuals *stratum = &strata[seen->stratum];
		double deviation = seen->numerator - ratio * seen->denominator - stratum->mean;

		if (seen->count == 0)
			continue;
		stratum->squares +=
			deviation * deviation * seen->count * stratum->count / (stratum->count + seen->count);
		stratum->count += seen->count;
		stratum->mean += deviation * (seen->count / stratum->count);
	}
	for (int h = 0; h < n_strata; h++)
	{
		double size = strata[h].count;

		if (size < populations[h])
			variance += populations[h] * (populations[h] - size) / size *
						(size > 1 ? strata[h].squares / (size - 1) : NAN);
	}
	return variance;
}

/* The ratio of two design-weighted totals, with its linearised standard error. */
McRatio
mc_stratified_ratio(const double *populations, int n_strata, const McObservation *observations,
					int n_observations)
{
	double sizes[MC_MAX_STRATA];
	double numerator = 0;
	double denominator = 0;
	double variance;

	memset(sizes, 0, n_strata * sizeof(double));
	for (int i = 0; i < n_observations; i++)
		sizes[observations[i].stratum] += observations[i].count;
	for (int i = 0; i < n_observations; i++)
	{
		const McObservation *seen = &observations[i];
		double units;

		if (seen->count == 0)
			continue;
		units = populations[seen->stratum] * seen->count / sizes[seen->stratum];
		numerator += units * seen->numerator;
		denominator += units * seen->denominator;
	}
	if (denominator == 0)
		return (McRatio){NAN, NAN};
	variance = residual_variance(populations, n_strata, numerator / denominator, observations,
								 n_observations);
	return (McRatio){numerator / denominator, sqrt(variance) / denominator};
}

/* A quantile of the gamma distribution with these moments. */
static double
matched_gamma_quantile(double p, McMoments moments)
{
	double scale;

	if (moments.mean == 0)
		return 0;
	scale = moments.variance / moments.mean;
	return scale * mc_gamma_quantile(p, moments.mean / scale);
}

/* Fay and Feuer's interval for a weighted sum of counts: its upper end allows one more event. */
McInterval
mc_fay_feuer(McMoments events, McMoments heaviest_event)
{
	McMoments more = {events.mean + heaviest_event.mean, events.variance + heaviest_event.variance};

	return (McInterval){matched_gamma_quantile(TAIL, events),
						matched_gamma_quantile(1 - TAIL, more)};
}

/* How many units of these strata gave no answer. */
static double
count_unseen(const McSample *strata, int n_strata)
{
	double unseen = 0;

	for (int h = 0; h < n_strata; h++)
		unseen += strata[h].population - strata[h].answers;
	return unseen;
}

/* A count, given an interval for the yeses not seen.  Its ends move out to whole units. */
static McCount
count_with(const McSample *strata, int n_strata, McInterval unseen)
{
	McCount count = {0,
					 {floor(unseen.low), fmin(ceil(unseen.high), count_unseen(strata, n_strata))}};

	for (int h = 0; h < n_strata; h++)
	{
		if (strata[h].population == 0)
			continue;
		count.estimate += strata[h].population * strata[h].yes / strata[h].answers;
		count.interval.low += strata[h].yes;
		count.interval.high += strata[h].yes;
	}
	count.interval.low = fmin(count.interval.low, count.estimate);
	count.interval.high = fmax(count.interval.high, count.estimate);
	return count;
}

/* A count with the Fay-Feuer gamma interval, which holds when a heavy stratum shows no yes. */
McCount
mc_gamma_count(const McSample *strata, int n_strata, McSpread spread)
{
	McMoments events = {0, 0};
	McMoments heaviest = {0, 0};

	for (int h = 0; h < n_strata; h++)
	{
		double weight;
		double factor = 1;
		McMoments event;

		if (strata[h].population == 0)
			continue;
		weight = strata[h].population / strata[h].answers;
		event = (McMoments){weight - 1, weight * (weight - 1)};
		events.mean += strata[h].yes * event.mean;
		if (spread == MC_BINOMIAL)
			factor = 1 - strata[h].yes / (strata[h].answers + SUPPOSED_NOES);
		events.variance += strata[h].yes * event.variance * factor;
		if (event.mean > heaviest.mean)
			heaviest = event;
	}
	return count_with(strata, n_strata, mc_fay_feuer(events, heaviest));
}

/*
 * A bound on the yeses not seen.  In one stratum, the exact bound is a quantile of the
 * beta-binomial distribution that supposes one more answer, a no for the lower bound and a yes for
 * the upper.  We sum these distributions, and read the quantile off a beta with the same moments.
 */
static double
beta_bound(const McSample *strata, int n_strata, double p, double extra_yes)
{
	double unseen = count_unseen(strata, n_strata);
	double yes = 0;
	double no = 0;
	double variance = 0;
	double size;

	for (int h = 0; h < n_strata; h++)
	{
		double rest = strata[h].population - strata[h].answers;
		double rate = (strata[h].yes + extra_yes) / (strata[h].answers + 1);

		yes += rest * rate;
		no += rest * (1 - rate);
		variance += rest * rate * (1 - rate) * (strata[h].population + 1) / (strata[h].answers + 2);
	}
	if (variance == 0)
		return yes;
	size = fmax(yes * no / variance - 1, MIN_BETA_SIZE);
	return unseen * mc_beta_quantile(p, size * yes / unseen, size * no / unseen);
}

/* A count with a beta interval, which is Clopper and Pearson's for one large stratum. */
McCount
mc_beta_count(const McSample *strata, int n_strata)
{
	return count_with(strata, n_strata,
					  (McInterval){beta_bound(strata, n_strata, TAIL, 0),
								   beta_bound(strata, n_strata, 1 - TAIL, 1)});
}

/* A fraction that is kept in its two terms, since either may be 0. */
typedef struct Odds
{
	double part;
	double rest;
} Odds;

/*
 * The lower bound t of a / b, by the method of variance estimates recovery.  It solves
 * a - t b = sqrt(fall^2 + t^2 rise^2), where fall and rise are how far a and b may be off.
 */
static Odds
lowest_odds(double a, double fall, double b, double rise)
{
	double part = (a - fall) * (a + fall);

	return (Odds){part, a * b + hypot(sqrt(part) * rise, b * fall)};
}

/*
 * The lower bound of a / (a + b).  Both counts may be off by half a unit more than their intervals
 * say, since a small count often sits right on its bound.  The result need never be lower than with
 * both counts on their bounds at once.
 */
static double
lowest_share(McCount a, McCount b)
{
	Odds odds = lowest_odds(a.estimate, fmin(a.estimate - a.interval.low + 0.5, a.estimate),
							b.estimate, b.interval.high - b.estimate + 0.5);

	if (a.interval.low == 0)
		return 0;
	return fmax(odds.part > 0 ? odds.part / (odds.part + odds.rest) : 0,
				a.interval.low / (a.interval.low + b.interval.high));
}

/* The interval of part / (part + rest), two counts from different strata. */
McInterval
mc_share_interval(McCount part, McCount rest)
{
	return (McInterval){lowest_share(part, rest), 1 - lowest_share(rest, part)};
}

/*
 * How far a share may be from its estimate, towards one end of its interval.  That is half a unit
 * more than the interval says, for the reason that lowest_share() gives, unless it has no room at
 * all.
 */
static double
reach(McTerm term, double end)
{
	double distance = end - term.share.estimate;

	return distance + (fabs(distance) > 1e-12 ? copysign(0.5, distance) / term.population : 0);
}

/* The lower bound of a / b.  It need never be lower than with both on their bounds at once. */
static double
lowest_ratio(McTerm a, McTerm b)
{
	Odds odds =
		lowest_odds(a.share.estimate, fmin(-reach(a, a.share.interval.low), a.share.estimate),
					b.share.estimate, reach(b, b.share.interval.high));

	if (a.share.interval.low == 0)
		return 0;
	return fmax(odds.part > 0 ? odds.part / odds.rest : 0,
				a.share.interval.low / b.share.interval.high);
}

/*
 * The interval of a ratio: the values t for which the interval of numerator - t * denominator holds
 * 0.  Its upper end is infinite if the denominator may be 0.
 */
McInterval
mc_ratio_interval(McTerm numerator, McTerm denominator)
{
	double inverse = lowest_ratio(denominator, numerator);

	return (McInterval){lowest_ratio(numerator, denominator), inverse > 0 ? 1 / inverse : INFINITY};
}

/* The upper bound of a weighted sum, or with a sign of -1 the lower. */
static double
sum_bound(const McTerm *terms, int n_terms, double sign)
{
	double sum = 0;
	double recovered = 0;
	double at_once = 0;

	for (const McTerm *term = terms; term < terms + n_terms; term++)
	{
		double end = sign * term->weight > 0 ? term->share.interval.high : term->share.interval.low;

		sum += term->weight * term->share.estimate;
		recovered = hypot(recovered, term->weight * reach(*term, end));
		at_once += fabs(term->weight * (end - term->share.estimate));
	}
	return sum + sign * fmin(recovered, at_once);
}

/* The interval of a weighted sum, by the method of variance estimates recovery. */
McInterval
mc_sum_interval(const McTerm *terms, int n_terms)
{
	return (McInterval){sum_bound(terms, n_terms, -1), sum_bound(terms, n_terms, 1)};
}
