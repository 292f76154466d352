/*
 * A seeded simulation of audits: how often does each interval hold the truth, and how wide is it?
 * A bound given alone is taken as an interval that runs up to 1.
 */
#include <math.h>
#include <stdlib.h>

#include "core/statistics/audit.h"
#include "tap.h"

#define AUDITS 4000
#define LEAST_COVERAGE 0.93

typedef struct Design
{
	const char *name;
	int64_t population[MC_N_STRATA];
	double rate[MC_N_STRATA];
	int64_t sample[MC_N_STRATA];
	double unresolved; /* how often a coder cannot decide a work that is truly yes */
	bool limits_width;
} Design;

/* The live release's metaresearch head comes first; the rest try to break the intervals. */
static const Design designs[] = {
	{"0.07% missed", {15901, 58762, 4224755}, {0.8, 0.4, 0.0007}, {200, 200, 200}, 0, true},
	{"0.2% missed", {15901, 58762, 4224755}, {0.8, 0.4, 0.002}, {200, 200, 200}, 0, true},
	{"0.5% missed", {15901, 58762, 4224755}, {0.8, 0.4, 0.005}, {200, 200, 200}, 0, true},
	{"1.8% missed", {15901, 58762, 4224755}, {0.8, 0.4, 0.018}, {200, 200, 200}, 0, false},
	{"large neither", {15901, 58762, 4224755}, {0.8, 0.4, 0.002}, {200, 200, 2000}, 0, false},
	{"extreme rates", {15901, 58762, 4224755}, {0.99, 0.02, 0.0001}, {30, 30, 30}, 0, false},
	{"nearly whole", {40, 110, 120}, {0.9, 0.5, 0.01}, {40, 100, 100}, 0, false},
	{"unresolved", {15901, 58762, 4224755}, {0.8, 0.4, 0.005}, {200, 200, 200}, 0.3, false},
};

/* A uniform number in [0, 1) from Knuth's MMIX generator, the same on every platform. */
static double
uniform(uint64_t *state)
{
	*state = *state * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
	return ldexp((double) (*state >> 11), -53);
}

/* How many works of a stratum are truly yes. */
static double
true_count(const Design *design, int stratum)
{
	return round((double) design->population[stratum] * design->rate[stratum]);
}

/* The value that a measure estimates. */
static double
true_value(const Design *design, McMeasure measure)
{
	const int64_t *size = design->population;
	double consensus = true_count(design, MC_STRATUM_CONSENSUS);
	double candidates = consensus + true_count(design, MC_STRATUM_CANDIDATE_ONLY);
	double total = candidates + true_count(design, MC_STRATUM_NEITHER);
	const double values[MC_N_MEASURES] = {
		[MC_PREVALENCE] = total / (double) (size[0] + size[1] + size[2]),
		[MC_TOTAL] = total,
		[MC_CONSENSUS_PRECISION] = consensus / (double) size[0],
		[MC_CONSENSUS_RECALL] = consensus / total,
		[MC_CANDIDATE_PRECISION] = candidates / (double) (size[0] + size[1]),
		[MC_CANDIDATE_RECALL] = candidates / total,
	};

	return values[measure];
}

/* Draw a sample without replacement, and code it. */
static McAudit
draw(const Design *design, uint64_t *state)
{
	McAudit audit = {.assessable = true};

	for (int h = 0; h < MC_N_STRATA; h++)
	{
		McStratum *stratum = &audit.strata[h];
		double yes_left = true_count(design, h);

		stratum->population = design->population[h];
		for (int64_t i = 0; i < design->sample[h]; i++)
		{
			if (uniform(state) * (double) (stratum->population - i) >= yes_left)
			{
				stratum->no++;
				continue;
			}
			yes_left--;
			if (uniform(state) < design->unresolved)
				stratum->unresolved++;
			else
				stratum->yes++;
		}
	}
	return audit;
}

/* qsort comparator for doubles. */
static int
compare_doubles(const void *a, const void *b)
{
	return (*(const double *) a > *(const double *) b) -
		   (*(const double *) a < *(const double *) b);
}

/* Report one measure's coverage and median width, with the Wald interval's coverage to compare. */
static void
simulate(const Design *design, const McAudit *audits, int n, McMeasure measure)
{
	static const double widest[MC_N_MEASURES] = {
		[MC_PREVALENCE] = 0.03, [MC_CONSENSUS_PRECISION] = 0.15, [MC_CANDIDATE_PRECISION] = 0.15};
	static double widths[AUDITS];
	double truth = true_value(design, measure);
	double covered = 0;
	double wald = 0;

	for (int i = 0; i < n; i++)
	{
		McEstimate result = mc_audit_estimate(&audits[i], measure);
		double high = isnan(result.high) ? 1 : result.high;

		covered += result.low <= truth + 1e-12 && truth - 1e-12 <= high;
		wald += fabs(result.estimate - truth) <= 1.96 * result.se;
		widths[i] = high - result.low;
	}
	qsort(widths, n, sizeof(double), compare_doubles);
	ok(covered / n >= LEAST_COVERAGE, "%-13s %-19s coverage %5.1f%%, median width %.6g",
	   design->name, mc_measure_name(measure), 100 * covered / n, widths[n / 2]);
	if (design->limits_width && widest[measure] > 0)
		ok(widths[n / 2] < widest[measure], "that width is under %g", widest[measure]);
	if (measure == MC_PREVALENCE)
		printf("# estimate +/- 1.96 se would cover %.1f%%\n", 100 * wald / n);
}

int
main(void)
{
	static McAudit audits[AUDITS];
	uint64_t state = 20251225;

	for (size_t d = 0; d < sizeof(designs) / sizeof(designs[0]); d++)
	{
		int n = designs[d].limits_width ? AUDITS : AUDITS / 2;

		for (int i = 0; i < n; i++)
			audits[i] = draw(&designs[d], &state);
		for (int measure = 0; measure < MC_N_MEASURES; measure++)
			simulate(&designs[d], audits, n, measure);
	}
	return done_testing();
}
