/* Published examples of stratified estimates, through the estimator of audit_results(). */
#include <math.h>

#include "core/statistics/audit_estimate.h"
#include "tap.h"

#define CLASSES 4
#define Z 1.959963984540054

/* A map's pixels, counted by stratum, by their class on the map, and by their true class. */
typedef struct Example
{
	int64_t sizes[CLASSES];
	double pixels[CLASSES][CLASSES][CLASSES];
} Example;

/*
 * The map plays Gemma on a one-label head, in strata that may hold any of its classes.  A class's
 * user's and producer's accuracy are then Gemma's precision and recall for that label.
 */
static McEstimate
estimate(const Example *example, McMeasureKind kind, int class)
{
	McSampled sample[CLASSES * CLASSES * CLASSES];
	McAudit audit = {{{MC_GENRE}, MC_AIM_LABELS, 1, NULL, CLASSES}, true, sample, 0};
	McMeasure measure = {"", kind, MC_GEMMA, class, MC_ALL_GROUPS, MC_ALL_SUBGROUPS};

	for (int h = 0; h < CLASSES; h++)
	{
		audit.design.strata[h] =
			(McStratum){MC_STRATUM_RARE_DISPUTED, .population = example->sizes[h]};
		for (int map = 0; map < CLASSES; map++)
			for (int truth = 0; truth < CLASSES; truth++)
				sample[audit.n_sampled++] =
					(McSampled){h, {0, map}, truth, 0, example->pixels[h][map][truth]};
	}
	return mc_audit_estimate(&audit, &measure);
}

/* Report whether an estimate and its error, once scaled, are near enough to those published. */
static void
check(McEstimate got, double scale, double se_scale, const double *expected, double margin,
	  const char *what)
{
	ok(fabs(got.estimate * scale - expected[0]) <= margin &&
		   fabs(got.se * scale * se_scale - expected[1]) <= margin,
	   "%s: %.8g and %.8g, expected %.8g and %.8g", what, got.estimate * scale,
	   got.se * scale * se_scale, expected[0], expected[1]);
}

/*
 * Olofsson and others (2014), table 8, doi:10.1016/j.rse.2014.02.015.  The inputs are from the R
 * package mapaccuracy, and the results, with 95% half-widths, from the tests of PyMapAccuracy. They
 * use no finite-population correction, so the strata are made a million times larger here.
 */
static void
test_olofsson(void)
{
	static const Example example = {{200000000000, 150000000000, 3200000000000, 6450000000000},
									{{[0] = {66, 0, 5, 4}},
									 {[1] = {0, 55, 8, 12}},
									 {[2] = {1, 0, 153, 11}},
									 {[3] = {2, 1, 9, 313}}}};
	static const double hectares[][2] = {
		{21157.76, 6157.521}, {11686.15, 3755.757}, {285769.9, 15509.55}, {581386.2, 16281.36}};
	static const double users[][2] = {{0.88, 0.07403962},
									  {0.7333333, 0.10075516},
									  {0.9272727, 0.03974464},
									  {0.963077, 0.02053312}};
	static const double producers[][2] = {{0.7486614, 0.21330593},
										  {0.8471564, 0.25440369},
										  {0.9345089, 0.03432379},
										  {0.961609, 0.0183612}};

	for (int class = 0; class < CLASSES; class ++)
	{
		check(estimate(&example, MC_SHARE, class), 900000, Z, hectares[class], 0.06,
			  "Olofsson's area");
		check(estimate(&example, MC_PRECISION, class), 1, Z, users[class], 1e-6, "user's accuracy");
		check(estimate(&example, MC_RECALL, class), 1, Z, producers[class], 1e-6,
			  "producer's accuracy");
	}
	check(estimate(&example, MC_ACCURACY, 0), 1, Z, (double[]){0.9465119, 0.01848328}, 1e-6,
		  "overall accuracy");
}

/*
 * Stehman (2014), doi:10.1080/01431161.2014.930207, whose strata are not the map's classes.  The
 * inputs are from mapaccuracy, and the results as PyMapAccuracy quotes them.  The last error is
 * quoted as 0.114, but both packages compute the one that is here.
 */
static void
test_stehman(void)
{
	static const char map[] = "AAAAAAABBBABBBBBBBBBBBCCCCCCBBDDDDDDDDDD";
	static const char truth[] = "AAAAACBABCABBBBBAABBCCCCCDDBBADDDDDDDCCB";
	Example example = {{40000, 30000, 20000, 10000}};

	for (int i = 0; map[i] != '\0'; i++)
		example.pixels[i / 10][map[i] - 'A'][truth[i] - 'A']++;
	check(estimate(&example, MC_SHARE, 0), 1, 1, (double[]){0.35, 0.082}, 5e-4,
		  "Stehman's area of A");
	check(estimate(&example, MC_SHARE, 2), 1, 1, (double[]){0.2, 0.064}, 5e-4, "area of C");
	check(estimate(&example, MC_ACCURACY, 0), 1, 1, (double[]){0.63, 0.085}, 5e-4,
		  "overall accuracy");
	check(estimate(&example, MC_PRECISION, 1), 1, 1, (double[]){0.574, 0.125}, 5e-4,
		  "user's accuracy of B");
	check(estimate(&example, MC_RECALL, 1), 1, 1, (double[]){0.7941176, 0.1165479}, 1e-6,
		  "producer's accuracy of B");
}

int
main(void)
{
	test_olofsson();
	test_stehman();
	return done_testing();
}
