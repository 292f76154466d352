/*
 * Agreement between raters on nominal labels; docs/methods.md has the formulas.
 *
 * Everything is computed from whole-number counts, so the same cells in the same order give the
 * same bits however they were gathered.  A figure that is undefined is NAN, and the note says why.
 */
#ifndef MC_AGREEMENT_H
#define MC_AGREEMENT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "core/statistics/note.h"

/* The 97.5th percentile of the standard normal distribution. */
#define MC_Z_95 1.959963984540054

/*
 * One cell of a sparse table.  For two raters, row and column are their labels.  For many, column
 * is how many ratings a unit has, and the cell covers label "row" in all the units of that size.
 */
typedef struct McCell
{
	int32_t row;
	int32_t column;
	int64_t count;	 /* pairs, or ratings; never 0 */
	int64_t matches; /* many raters only: ordered pairs of these ratings that share a unit */
} McCell;

/* A label's two totals. */
typedef struct McMargin
{
	double first;
	double second;
} McMargin;

typedef struct McTable
{
	const McCell *cells;
	size_t n_cells;
	int n_labels;
	McMargin *margins; /* work space: one for each label, zeroed by the caller */
} McTable;

typedef struct McAgreement
{
	int64_t n;
	double observed;
	double kappa;
	double kappa_se;
	double kappa_low;
	double kappa_high;
	double kappa_max;
	double ac1;
	double ac1_se;
	double jaccard;
	double positive_agreement;
	McNote note;
} McAgreement;

typedef struct McReliability
{
	int64_t units; /* those with two ratings or more */
	double observed;
	double fleiss_kappa;
	double krippendorff_alpha;
	double ac1;
	McNote note;
} McReliability;

/* For "positive": the labels are not yes and no. */
#define MC_NO_POSITIVE_LABEL (-1)

extern McAgreement mc_agreement(const McTable *table, int classes, int positive);
extern McReliability mc_reliability(const McTable *table);

#endif
