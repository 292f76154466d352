/* Drawing and coding a sample of an invented population, a wave at a time. */
#ifndef AUDIT_SAMPLING_H
#define AUDIT_SAMPLING_H

#include <stdlib.h>

#include "audit_populations.h"

static Population population;

/* How often a coder cannot decide a work of each class. */
static double doubts[MAX_CLASSES];

/* The classes of each stratum, the largest first, and how many works of each are drawn. */
static int members[MC_MAX_STRATA][MAX_CLASSES];
static int n_members[MC_MAX_STRATA];
static double drawn[MAX_CLASSES];

/* qsort comparator for the numbers of classes. */
static inline int
compare_classes(const void *a, const void *b)
{
	int first = *(const int *) a;
	int second = *(const int *) b;
	double excess = population.classes[second].works - population.classes[first].works;

	return excess != 0 ? (excess > 0) - (excess < 0) : first - second;
}

/* qsort comparator for doubles. */
static inline int
compare_doubles(const void *a, const void *b)
{
	return (*(const double *) a > *(const double *) b) -
		   (*(const double *) a < *(const double *) b);
}

static inline void
list_members(const McDesign *design)
{
	memset(n_members, 0, sizeof(n_members));
	for (int i = 0; i < population.n_classes; i++)
		members[population.classes[i].stratum][n_members[population.classes[i].stratum]++] = i;
	for (int h = 0; h < design->n_strata; h++)
		qsort(members[h], n_members[h], sizeof(int), compare_classes);
}

/* Put every work back, for a new audit. */
static inline void
start_drawing(void)
{
	memset(drawn, 0, population.n_classes * sizeof(double));
}

/* Draw without replacement until each stratum has its sample in the larger design, and code it. */
static inline void
draw_wave(McAudit *audit, const McDesign *larger, uint64_t *state)
{
	static McSampled sample[2 * MAX_CLASSES];
	int n = 0;

	for (int h = 0; h < larger->n_strata; h++)
		for (int64_t taken = audit->design.strata[h].sampled; taken < larger->strata[h].sampled;
			 taken++)
		{
			double place = floor(uniform(state) * (double) (larger->strata[h].population - taken));
			const int *member = members[h];

			for (; place >= population.classes[*member].works - drawn[*member]; member++)
				place -= population.classes[*member].works - drawn[*member];
			drawn[*member]++;
		}

	for (int i = 0; i < population.n_classes; i++)
	{
		McSampled works = population.classes[i];
		double doubtful = 0;

		if (larger->strata[works.stratum].kind != MC_STRATUM_AGREEMENT)
			works.works = drawn[i];
		for (int j = 0; j < drawn[i] && doubts[i] > 0; j++)
			doubtful += uniform(state) < doubts[i];
		works.works -= doubtful;
		if (works.works > 0)
			sample[n++] = works;
		works.verdict = MC_UNRESOLVED;
		works.works = doubtful;
		if (works.works > 0)
			sample[n++] = works;
	}
	*audit = (McAudit){*larger, true, sample, n};
}

#endif
