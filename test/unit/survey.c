/* The quantiles, estimators and intervals of an audit, against published and exact values. */
#include <math.h>

#include "core/statistics/quantile.h"
#include "core/statistics/survey.h"
#include "tap.h"

#define LENGTH(array) ((int) (sizeof(array) / sizeof((array)[0])))

/* Report whether two figures are within a margin. */
static void
near(double got, double expected, double margin, const char *what)
{
	ok(fabs(got - expected) <= margin, "%s: %.10g, expected %.10g", what, got, expected);
}

/* The expected values are from qgamma() and qbeta() of R 4.2.2. */
static void
test_quantiles(void)
{
	static const double gammas[][3] = {
		{0.025, 1, 0.025317807984},	 {0.975, 1, 3.6888794541},	   {0.975, 0.05, 0.56717376175},
		{0.025, 2.5, 0.41560580674}, {0.025, 1e+06, 998040.98334}, {0.975, 1e+06, 1001960.911},
	};
	static const double betas[][4] = {
		{0.025, 160, 41, 0.73777363541},	 {0.975, 1, 200, 0.018275340355},
		{0.025, 0.5, 0.5, 0.0015413331334},	 {0.975, 0.05, 30, 0.019025230912},
		{0.025, 200, 1, 0.98172465964},		 {0.975, 300000, 700000, 0.30089854649},
		{0.025, 2, 1e+06, 2.4220912811e-07},
	};

	for (int i = 0; i < LENGTH(gammas); i++)
		near(mc_gamma_quantile(gammas[i][0], gammas[i][1]), gammas[i][2], 1e-8 * gammas[i][2],
			 "gamma quantile");
	for (int i = 0; i < LENGTH(betas); i++)
		near(mc_beta_quantile(betas[i][0], betas[i][1], betas[i][2]), betas[i][3],
			 1e-8 * betas[i][3], "beta quantile");
}

/*
 * Fay and Feuer, Statistics in Medicine 16 (1997), table II, as the R package dsrTest prints it.
 * The heaviest weight has no event, as in an audit.
 */
static void
test_fay_feuer(void)
{
	static const double events[] = {0, 8, 63, 112, 262, 295};
	static const double births[] = {327, 30666, 123419, 149919, 104088, 34392};
	static const double standard[] = {319933, 931318, 786511, 488235, 237863, 61313};
	double weights[LENGTH(events)];
	double all = 0;
	McMoments rate = {0, 0};
	McInterval interval;

	for (int i = 0; i < LENGTH(events); i++)
		all += standard[i];
	for (int i = 0; i < LENGTH(events); i++)
	{
		weights[i] = 100000 * standard[i] / all / births[i];
		rate.mean += weights[i] * events[i];
		rate.variance += weights[i] * weights[i] * events[i];
	}
	interval = mc_fay_feuer(rate, (McMoments){weights[0], weights[0] * weights[0]});
	near(interval.low, 67.70212, 5e-6, "Fay-Feuer lower end");
	near(interval.high, 188.30017, 5e-6, "Fay-Feuer upper end");
}

/* Stata Press's "fpc" data, as the tests of R's survey package print it. */
static void
test_ratio(void)
{
	static const double populations[] = {15, 12};
	static const double endless[] = {15e12, 12e12};
	McObservation sample[] = {{0, 1, 2.8, 1}, {0, 1, 4.1, 1}, {0, 2, 6.8, 1}, {0, 1, 9.2, 1},
							  {1, 1, 3.7, 1}, {1, 1, 6.6, 1}, {1, 1, 4.2, 1}};
	McRatio mean = mc_stratified_ratio(populations, 2, sample, LENGTH(sample));

	near(mean.estimate, 5.4481, 5e-5, "mean");
	near(mean.se, 0.616, 5e-4, "its error");
	near(mc_stratified_ratio(endless, 2, sample, LENGTH(sample)).se, 0.7413, 5e-5,
		 "its error without the correction");

	for (int i = 0; i < LENGTH(sample); i++)
		if (sample[i].numerator <= 4)
			sample[i].numerator = sample[i].denominator = 0;
	mean = mc_stratified_ratio(endless, 2, sample, LENGTH(sample));
	near(mean.estimate, 6.195, 5e-4, "mean of the values above 4");
	near(mean.se, 0.7555129, 5e-8, "its error");
}

/* Cases in which the intervals have a known exact form. */
static void
test_counts(void)
{
	static const McSample large = {1e9, 200, 160};
	static const McSample none = {1e9, 200, 0};
	static const McSample with_whole[] = {{1e9, 200, 0}, {150, 150, 120}, {0, 0, 0}};
	McCount share = mc_beta_count(&large, 1);
	McCount whole = mc_beta_count(&with_whole[1], 2);

	/* binom.test(160, 200) and poisson.test(0) in R. */
	near(share.interval.low / 1e9, 0.7377736, 1e-6, "Clopper-Pearson lower end");
	near(share.interval.high / 1e9, 0.8531055, 1e-6, "Clopper-Pearson upper end");
	near(mc_gamma_count(&none, 1, MC_POISSON).interval.high / 5e6, 3.688879, 1e-5,
		 "Poisson upper end");

	ok(whole.interval.low == 120 && whole.interval.high == 120, "a whole stratum is known");
	near(mc_gamma_count(with_whole, 3, MC_POISSON).interval.low, 120, 0,
		 "it only shifts the lower end");
	near(mc_gamma_count(with_whole, 3, MC_POISSON).interval.high,
		 mc_gamma_count(&none, 1, MC_POISSON).interval.high + 120, 0, "and the upper");
	near(mc_share_interval(whole, (McCount){40, {30, 80}}).low, 0.6, 1e-12, "120 of at most 200");
	near(mc_share_interval(whole, (McCount){40, {30, 80}}).high, 0.8, 1e-12, "or at least 150");
}

int
main(void)
{
	test_quantiles();
	test_fay_feuer();
	test_ratio();
	test_counts();
	return done_testing();
}
