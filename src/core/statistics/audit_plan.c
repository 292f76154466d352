/*
 * What an audit may be expected to show.  An interval at the expected counts is about as wide as
 * the median one, so a plan needs no simulation.  The rates are guesses, and a plan shows them.
 */
#include "core/statistics/audit_estimate.h"
#include "core/statistics/audit_plan.h"

#include <math.h>

/* How often a work is truly yes when both teachers say so, and when one does. */
#define CONSENSUS_RATE 0.8
#define CANDIDATE_RATE 0.4

/* The yeses that both miss, for each that is a candidate; and at most this share of "neither". */
#define MISSED_PER_FOUND 0.25
#define HIGHEST_MISSED_RATE 0.04

/* How often a label is right when both teachers give it, and when only one does. */
#define AGREED_RATE 0.85
#define DISPUTED_RATE 0.4

/* Nearly all works are agreed to have no domain, and that is wrong as seldom as "neither" is. */
#define NO_DOMAIN_RATE 0.998

/* A vote that no verdict equals. */
#define WRONG_LABEL MC_LABELS

static double
candidate_rate(McStratumKind kind)
{
	return kind == MC_STRATUM_CONSENSUS ? CONSENSUS_RATE : CANDIDATE_RATE;
}

/* The rate of yes in a part of "neither". */
static double
missed_rate(const McDesign *design, McStratumKind kind)
{
	/* Each part's rate over that of the whole, for a score whose AUC is 0.9. */
	static const double lifts[] = {1, 20, 5, 2, 0.26};
	double found = 0;
	double neither = 0;

	for (int h = 0; h < design->n_strata; h++)
	{
		const McStratum *stratum = &design->strata[h];

		if (mc_is_neither(stratum->kind))
			neither += (double) stratum->population;
		else
			found += (double) stratum->population * candidate_rate(stratum->kind);
	}
	return lifts[kind - MC_STRATUM_NEITHER] *
		   fmin(MISSED_PER_FOUND * found / neither, HIGHEST_MISSED_RATE);
}

/* The share of a stratum assumed to be truly yes, or on a one-label head to have Gemma's label. */
double
mc_assumed_rate(const McDesign *design, int stratum)
{
	McStratumKind kind = design->strata[stratum].kind;

	if (kind == MC_STRATUM_AGREEMENT)
		return NAN;
	if (design->head == MC_DOMAIN && kind == MC_STRATUM_LABEL_AGREED &&
		design->strata[stratum].label == MC_NOT_METARESEARCH)
		return NO_DOMAIN_RATE;
	if (!mc_is_yes_no(design->head))
		return kind == MC_STRATUM_LABEL_AGREED ? AGREED_RATE : DISPUTED_RATE;
	return mc_is_neither(kind) ? missed_rate(design, kind) : candidate_rate(kind);
}

/* How many yeses the strata of "neither" from one on are expected to show. */
static double
expected_misses(const McDesign *design, int first)
{
	double misses = 0;

	for (int h = first; h < design->n_strata; h++)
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
	double sampled = (double) design->strata[h].sampled;
	double yes = sampled * mc_assumed_rate(design, h);
	McSampled works = {.stratum = h, .votes = {MC_UNKNOWN_VOTE, MC_UNKNOWN_VOTE}};

	if (typical && mc_is_neither(kind))
		yes = fmin(sampled, floor(expected_misses(design, h) + 1.0 / 3) -
								floor(expected_misses(design, h + 1) + 1.0 / 3));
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

/* The labels of a stratum.  Where Gemma is wrong, the others are as common as it makes them. */
static McSampled *
expect_labels(const McDesign *design, int h, McSampled *next)
{
	const McStratum *stratum = &design->strata[h];
	bool agreed = stratum->kind == MC_STRATUM_LABEL_AGREED;
	int gemma = stratum->label;
	int wrong = agreed ? gemma : WRONG_LABEL;
	double right = (double) stratum->sampled * mc_assumed_rate(design, h);
	double codex_right = agreed ? 0 : right;
	double both_wrong = (double) stratum->sampled - right - codex_right;
	double sizes[MC_STUDY_DESIGNS] = {0};
	double all = 0;

	for (int other = 0; other < design->n_strata; other++)
		sizes[design->strata[other].label] += (double) design->strata[other].population;
	for (int label = 0; label < mc_answers(design->head); label++)
		all += label == gemma ? 0 : sizes[label] + 1;

	*next++ = (McSampled){h, {wrong, gemma}, gemma, 0, right};
	for (int label = 0; label < mc_answers(design->head); label++)
	{
		double share = (sizes[label] + 1) / all;

		if (label == gemma)
			continue;
		*next++ = (McSampled){h, {label, gemma}, label, 0, share * codex_right};
		*next++ = (McSampled){h, {wrong, gemma}, label, 0, share * both_wrong};
	}
	return next;
}

/* A measure in a typical sample at the assumed rates, or else in the average one. */
static McEstimate
expect(const McDesign *design, bool assessable, const McMeasure *measure, bool typical)
{
	/* In each stratum: Gemma's label, and any other with Codex right or wrong. */
	McSampled sample[MC_MAX_STRATA * 2 * MC_STUDY_DESIGNS];
	McSampled *next = sample;

	for (int h = 0; h < design->n_strata; h++)
	{
		if (design->strata[h].kind == MC_STRATUM_AGREEMENT)
			*next++ = (McSampled){.stratum = h, .works = (double) design->strata[h].population};
		else if (mc_is_yes_no(design->head))
			next = expect_answers(design, h, typical, next);
		else
			next = expect_labels(design, h, next);
	}
	return mc_audit_estimate(&(McAudit){*design, assessable, sample, (int) (next - sample)},
							 measure);
}

/* Sums of fractions leave a trace where they should cancel. */
static double
without_trace(double figure)
{
	return fabs(figure) < 1e-12 ? 0 : figure;
}

/* What to expect of one measure.  A lower bound alone counts as reaching 1. */
McForecast
mc_forecast(const McDesign *design, bool assessable, const McMeasure *measure)
{
	McEstimate typical = expect(design, assessable, measure, true);
	McForecast forecast = {without_trace(expect(design, assessable, measure, false).estimate),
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
