/*
 * Agreement between raters on nominal labels.
 *
 * Each coefficient is written as 1 - (observed disagreement) / (disagreement by chance), which
 * keeps its precision when one label takes nearly everything, as "no" does on most heads.
 */
#include "core/statistics/agreement.h"

#include <math.h>

/* How far chance alone would make the two labels of a cell agree, up to a constant. */
typedef double (*ChanceTerm)(const McMargin *row, const McMargin *column);

/* Cohen's chance term: how often each rater uses the other's label. */
static double
cohen_term(const McMargin *row, const McMargin *column)
{
	return row->second + column->first;
}

/* Gwet's chance term falls as the two labels get more common. */
static double
gwet_term(const McMargin *row, const McMargin *column)
{
	return -(row->first + row->second + column->first + column->second) / 2;
}

/* One pair's effect on a coefficient, to first order. */
static double
influence(const McTable *table, const McCell *cell, ChanceTerm term, double scale)
{
	return (cell->row == cell->column ? 1.0 : 0.0) -
		   scale * term(&table->margins[cell->row], &table->margins[cell->column]);
}

/*
 * The standard error of the mean influence.  The published variances of kappa and AC1 are this sum
 * multiplied out, a form that rounding can make negative.
 */
static double
influence_error(const McTable *table, double n, ChanceTerm term, double scale)
{
	double mean = 0;
	double squares = 0;

	for (size_t i = 0; i < table->n_cells; i++)
		mean += (double) table->cells[i].count * influence(table, &table->cells[i], term, scale);
	mean /= n;
	for (size_t i = 0; i < table->n_cells; i++)
	{
		double deviation = influence(table, &table->cells[i], term, scale) - mean;

		squares += (double) table->cells[i].count * deviation * deviation;
	}
	return sqrt(squares) / n;
}

/* Cohen's kappa with its large-sample interval, and the most that these margins allow. */
static void
add_kappa(McAgreement *result, const McTable *table, double differing)
{
	double n = (double) result->n;
	double by_chance = 0;
	double unavoidable = 0;
	bool one_is_constant = false;

	for (int k = 0; k < table->n_labels; k++)
	{
		const McMargin *margin = &table->margins[k];

		by_chance += margin->first * (n - margin->second) / n;
		unavoidable += fmax(margin->first - margin->second, 0);
		one_is_constant |= margin->first == n || margin->second == n;
	}
	if (by_chance == 0)
	{
		mc_note_add(&result->note,
					"kappa is undefined, as both raters used one and the same class");
		return;
	}
	if (one_is_constant)
	{
		/* The standard error is 0 only because the sample lacks the other classes: no interval. */
		result->kappa = result->kappa_se = result->kappa_max = 0;
		mc_note_add(&result->note, "one rater used a single class, which makes kappa 0");
		return;
	}
	result->kappa = 1 - differing / by_chance;
	result->kappa_max = 1 - unavoidable / by_chance;
	result->kappa_se =
		influence_error(table, n, cohen_term, (1 - result->kappa) / n) * n / by_chance;
	result->kappa_low = fmax(result->kappa - MC_Z_95 * result->kappa_se, -1);
	result->kappa_high = fmin(result->kappa + MC_Z_95 * result->kappa_se, 1);
	if (differing == 0)
	{
		/* The highest rate of differing at which 2.5% of samples would still show none. */
		double unseen = -expm1(log(0.025) / n);

		result->kappa_low = fmax(1 - unseen * n / by_chance, -1);
		mc_note_add(&result->note, "no pair differs, so the standard errors of 0 are too hopeful");
	}
}

/* Gwet's AC1 with its large-sample standard error. */
static void
add_ac1(McAgreement *result, const McTable *table, double differing, int classes)
{
	double n = (double) result->n;
	double spread = 0;
	double by_chance;

	if (classes < table->n_labels)
	{
		mc_note_add(&result->note, "AC1 is undefined, as there are %d classes and not the %d given",
					table->n_labels, classes);
		return;
	}
	if (classes < 2)
	{
		mc_note_add(&result->note, "AC1 needs at least two classes");
		return;
	}
	for (int k = 0; k < table->n_labels; k++)
	{
		double share = (table->margins[k].first + table->margins[k].second) / (2 * n);

		spread += share * (1 - share);
	}
	by_chance = 1 - spread / (classes - 1);
	result->ac1 = 1 - differing / n / by_chance;
	result->ac1_se =
		influence_error(table, n, gwet_term, (1 - result->ac1) / n / (classes - 1)) / by_chance;
}

/* Agreement on the positive label alone, which the pairs of two noes cannot inflate. */
static void
add_positive_agreement(McAgreement *result, const McMargin *positive, double differing)
{
	double said = positive->first + positive->second;
	double both = (said - differing) / 2;

	if (said == 0)
	{
		mc_note_add(&result->note, "jaccard and positive agreement need at least one true");
		return;
	}
	result->jaccard = both / (both + differing);
	result->positive_agreement = 2 * both / said;
}

/* Agreement of two raters, who could choose among "classes" labels. */
McAgreement
mc_agreement(const McTable *table, int classes, int positive)
{
	McAgreement result = {0, NAN, NAN, NAN, NAN, NAN, NAN, NAN, NAN, NAN, NAN, {""}};
	double differing = 0;

	for (size_t i = 0; i < table->n_cells; i++)
	{
		const McCell *cell = &table->cells[i];

		result.n += cell->count;
		table->margins[cell->row].first += (double) cell->count;
		table->margins[cell->column].second += (double) cell->count;
		if (cell->row != cell->column)
			differing += (double) cell->count;
	}
	if (result.n == 0)
	{
		mc_note_add(&result.note, "no pair has two ratings");
		return result;
	}
	result.observed = ((double) result.n - differing) / (double) result.n;
	add_kappa(&result, table, differing);
	add_ac1(&result, table, differing, classes);
	if (positive != MC_NO_POSITIVE_LABEL)
		add_positive_agreement(&result, &table->margins[positive], differing);
	return result;
}

/* Sums over the units that many raters rated. */
typedef struct UnitSums
{
	double units;			 /* with two ratings or more */
	double lone_units;		 /* with one */
	double ratings;			 /* in the former */
	double differing_units;	 /* each unit's share of pairs that differ */
	double differing_values; /* the same, weighted by the unit's ratings */
} UnitSums;

/* Sum the units up.  A label's margins are its share of units, and then its paired ratings. */
static UnitSums
sum_units(const McTable *table)
{
	UnitSums sums = {0};

	for (size_t i = 0; i < table->n_cells; i++)
	{
		const McCell *cell = &table->cells[i];
		double size = cell->column;
		double count = (double) cell->count;
		double differing;

		table->margins[cell->row].first += count / size;
		if (cell->column == 1)
		{
			sums.lone_units += count;
			continue;
		}
		differing = count - (double) cell->matches / (size - 1);
		table->margins[cell->row].second += count;
		sums.units += count / size;
		sums.ratings += count;
		sums.differing_units += differing / size;
		sums.differing_values += differing;
	}
	sums.units = round(sums.units);
	return sums;
}

/* Agreement of any number of raters, not all of whom need rate each unit. */
McReliability
mc_reliability(const McTable *table)
{
	UnitSums sums = sum_units(table);
	McReliability result = {(int64_t) sums.units, NAN, NAN, NAN, NAN, {""}};
	double spread = 0;
	double unlike_pairs = 0;
	double differing;

	if (result.units == 0)
	{
		mc_note_add(&result.note, "no unit has two ratings");
		return result;
	}
	for (int k = 0; k < table->n_labels; k++)
	{
		const McMargin *margin = &table->margins[k];
		double share = margin->first / (sums.units + sums.lone_units);

		spread += share * (1 - share);
		unlike_pairs += margin->second * (sums.ratings - margin->second);
	}
	differing = fmin(sums.differing_units / sums.units, 1);
	result.observed = 1 - differing;
	if (table->n_labels < 2)
	{
		mc_note_add(&result.note, "the coefficients are undefined, as all ratings are the same");
		return result;
	}
	result.fleiss_kappa = 1 - differing / spread;
	result.ac1 = 1 - differing / (1 - spread / (table->n_labels - 1));
	if (unlike_pairs > 0)
		result.krippendorff_alpha = 1 - sums.differing_values * (sums.ratings - 1) / unlike_pairs;
	else
		mc_note_add(&result.note, "alpha is undefined, as all paired ratings are the same");
	if (sums.lone_units > 0)
		mc_note_add(&result.note, "units with one rating, used only for chance agreement: %.0f",
					sums.lone_units);
	return result;
}
