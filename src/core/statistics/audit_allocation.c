/* How an audit's budget is divided among its groups, and each group's among its strata. */
#include "core/statistics/audit_design.h"

#include <math.h>

/* Without groups there is room to give a rare label enough works to be seen at all. */
#define LEAST_LABEL_SAMPLE 5

/* The shares of the budget with the aim "prevalence".  The lowest scores get what is left. */
#define CONSENSUS_SHARE 0.05
#define CANDIDATES_SHARE 0.15
#define HIGH_SCORES_SHARE 0.08

/*
 * Those shares suit a frame in which most works are of "neither".  Where fewer are, as in a cohort
 * of candidates, its shares shrink in proportion.  And no stratum's share is a smaller part of its
 * size than that of the lowest scores usually is.
 */
#define USUAL_NEITHER 0.8
#define THINNEST_SAMPLING (0.56 / 0.85)

/* How often a work is truly yes when both teachers say so, and when one does. */
#define CONSENSUS_RATE 0.8
#define CANDIDATE_RATE 0.4

/* The yeses that both miss, for each that is a candidate; and at most this share of "neither". */
#define MISSED_PER_FOUND 0.25
#define HIGHEST_MISSED_RATE 0.04

/*
 * A comparison is made to find out whether the labels miss more in one group than in another.  So a
 * group's "neither" is assumed to hide some yeses, however few candidates it has.
 */
#define LOWEST_GROUP_MISSED_RATE 0.02
#define HIGHEST_GROUP_MISSED_RATE 0.08

/* How often a label is right when both teachers give it, and when only one does. */
#define AGREED_RATE 0.85
#define DISPUTED_RATE 0.4

/* Nearly all works are agreed to have no domain, and that is wrong as seldom as "neither" is. */
#define NO_DOMAIN_RATE 0.998

static double
candidate_rate(McStratumKind kind)
{
	return kind == MC_STRATUM_CONSENSUS ? CONSENSUS_RATE : CANDIDATE_RATE;
}

/* The rate of yes in a group's "neither", or in a part of it. */
static double
missed_rate(const McDesign *design, const McStratum *part)
{
	/* Each part's rate over that of the whole, for a score whose AUC is 0.9. */
	static const double lifts[] = {1, 20, 5, 2, 0.26};
	McStrata strata = mc_strata_of(design, part->group);
	double found = 0;
	double neither = 0;
	double rate;

	for (int h = strata.first; h < strata.end; h++)
	{
		const McStratum *stratum = &design->strata[h];

		if (mc_is_neither(stratum->kind))
			neither += (double) stratum->population;
		else
			found += (double) stratum->population * candidate_rate(stratum->kind);
	}
	rate = MISSED_PER_FOUND * found / neither;
	if (mc_has_groups(design))
		return fmin(fmax(rate, LOWEST_GROUP_MISSED_RATE), HIGHEST_GROUP_MISSED_RATE);
	return lifts[part->kind - MC_STRATUM_NEITHER] * fmin(rate, HIGHEST_MISSED_RATE);
}

/* The share of a stratum assumed to be truly yes, or on a one-label head to have Gemma's label. */
double
mc_assumed_rate(const McDesign *design, int stratum)
{
	const McStratum *asked = &design->strata[stratum];

	if (asked->kind == MC_STRATUM_AGREEMENT)
		return NAN;
	if (design->question.head == MC_DOMAIN && asked->kind == MC_STRATUM_LABEL_AGREED &&
		asked->label == MC_NOT_METARESEARCH)
		return NO_DOMAIN_RATE;
	if (!mc_asks_yes_no(design->question))
		return mc_is_agreed_label(asked->kind) ? AGREED_RATE : DISPUTED_RATE;
	return mc_is_neither(asked->kind) ? missed_rate(design, asked) : candidate_rate(asked->kind);
}

static bool
has_one_yes(McStratumKind kind)
{
	return kind >= MC_STRATUM_CODEX_ONLY && kind <= MC_STRATUM_CANDIDATE_ONLY;
}

/*
 * The shares of the aim "prevalence" without groups.  The teachers' candidates divide theirs by the
 * roots of their sizes, so that the one that says yes less often still gets a precision of its own.
 */
static void
find_prevalence_shares(const McDesign *design, double *shares)
{
	double all = 0;
	double neither = 0;
	double roots = 0;
	double left = 1;

	for (int h = 0; h < design->n_strata; h++)
	{
		all += (double) design->strata[h].population;
		if (mc_is_neither(design->strata[h].kind))
			neither += (double) design->strata[h].population;
		else if (has_one_yes(design->strata[h].kind))
			roots += sqrt((double) design->strata[h].population);
	}
	for (int h = 0; h < design->n_strata; h++)
	{
		McStratumKind kind = design->strata[h].kind;
		double population = (double) design->strata[h].population;
		double share = HIGH_SCORES_SHARE;

		if (kind == MC_STRATUM_CONSENSUS)
			share = CONSENSUS_SHARE;
		else if (has_one_yes(kind))
			share = CANDIDATES_SHARE * sqrt(population) / roots;
		else if (kind == MC_STRATUM_NEITHER_REST)
			share = left;
		left -= share;
		if (mc_is_neither(kind))
			share *= fmin(neither / all / USUAL_NEITHER, 1);
		shares[h] = fmax(share, THINNEST_SAMPLING * population / all);
	}
}

/* A stratum's share with the aim "labels", on any scale: its size, doubled where it is disputed. */
double
mc_labels_share(const McStratum *stratum)
{
	return (double) stratum->population * (mc_is_agreed_label(stratum->kind) ? 1 : 2);
}

/* Neyman's share, which gives a prevalence its least variance if the assumed rates hold. */
static double
neyman_share(const McDesign *design, int stratum)
{
	double rate = mc_assumed_rate(design, stratum);

	return (double) design->strata[stratum].population * sqrt(rate * (1 - rate));
}

/* Each stratum's share of its group's budget, on any scale. */
static void
find_shares(const McDesign *design, double *shares)
{
	if (design->aim == MC_AIM_PREVALENCE && !mc_has_groups(design))
	{
		find_prevalence_shares(design, shares);
		return;
	}
	for (int h = 0; h < design->n_strata; h++)
		switch (design->aim)
		{
			case MC_AIM_PREVALENCE:
				shares[h] = neyman_share(design, h);
				break;
			case MC_AIM_PRECISION:
				shares[h] = 1;
				break;
			case MC_AIM_LABELS:
				shares[h] = mc_labels_share(&design->strata[h]);
				break;
			case MC_AIM_TEACHERS:
				shares[h] = (double) design->strata[h].population;
				break;
			case MC_NO_AIM:
				shares[h] = (double) design->strata[h].sampled;
				break;
		}
}

static bool
is_full(const McStratum *stratum)
{
	return stratum->sampled >= stratum->population || stratum->kind == MC_STRATUM_AGREEMENT;
}

/* The stratum of a group that is furthest behind its share, or NULL if all are full. */
static McStratum *
next_stratum(McDesign *design, McStrata strata, const double *shares)
{
	int least = design->aim == MC_AIM_LABELS && !mc_has_groups(design) ? LEAST_LABEL_SAMPLE
																	   : MC_LEAST_STRATUM_SAMPLE;
	McStratum *next = NULL;
	double lowest = INFINITY;
	double full_share = 0;
	double full_sampled = 0;

	for (int h = strata.first; h < strata.end; h++)
	{
		McStratum *stratum = &design->strata[h];
		double share = shares[h];
		double sampled = (double) stratum->sampled;
		double progress;

		if (is_full(stratum))
		{
			full_share += share;
			full_sampled += sampled;
			continue;
		}
		/* The lowest scores come last, and take what the strata before them cannot use. */
		if (stratum->kind == MC_STRATUM_NEITHER_REST)
		{
			share += full_share;
			sampled += full_sampled;
		}
		progress = stratum->sampled < least ? (double) (stratum->sampled - least)
											: (sampled + 0.5) / share;
		if (progress < lowest)
		{
			next = stratum;
			lowest = progress;
		}
	}
	return next;
}

/* A group's sample, as works are dealt to it. */
typedef struct Hand
{
	McStrata strata;
	int64_t sampled;
	int64_t least; /* that a first wave must give it */
	int64_t most;
} Hand;

static int64_t
smaller(int64_t a, int64_t b)
{
	return a < b ? a : b;
}

static Hand
hand_of(const McDesign *design, int group)
{
	Hand hand = {mc_strata_of(design, group)};

	for (int h = hand.strata.first; h < hand.strata.end; h++)
	{
		const McStratum *stratum = &design->strata[h];

		if (stratum->kind == MC_STRATUM_AGREEMENT)
			continue;
		hand.sampled += stratum->sampled;
		hand.least += smaller(stratum->population, MC_LEAST_STRATUM_SAMPLE);
		hand.most += stratum->population;
	}
	if (mc_has_groups(design) && hand.least < MC_LEAST_GROUP_SAMPLE)
		hand.least = smaller(hand.most, MC_LEAST_GROUP_SAMPLE);
	return hand;
}

/* The smallest first wave that gives every stratum two works, and every group enough for figures.
 */
int64_t
mc_least_budget(const McDesign *design)
{
	int64_t least = 0;

	for (int group = 0; group < design->n_groups; group++)
		least += hand_of(design, group).least;
	return least;
}

/* The group with the smallest sample, after any that lack their least; NULL if all are full. */
static Hand *
next_hand(Hand *hands, int n_groups)
{
	Hand *next = NULL;
	int64_t lowest = INT64_MAX;

	for (Hand *hand = hands; hand < hands + n_groups; hand++)
	{
		int64_t progress = hand->sampled - (hand->sampled < hand->least ? hand->least : 0);

		if (hand->sampled < hand->most && progress < lowest)
		{
			next = hand;
			lowest = progress;
		}
	}
	return next;
}

/*
 * Add works to the sample, or as many as there are.  They are dealt one at a time, equally among
 * the groups and by Sainte-Lague's rule within each.  So two waves end with the sample that one of
 * the same total would have had.
 */
void
mc_grow_sample(McDesign *design, int64_t more)
{
	double shares[MC_MAX_STRATA] = {0};
	Hand hands[MC_MAX_GROUPS];
	Hand *hand;

	find_shares(design, shares);
	for (int group = 0; group < design->n_groups; group++)
		hands[group] = hand_of(design, group);
	while (more > 0 && (hand = next_hand(hands, design->n_groups)) != NULL)
	{
		McStratum *next = next_stratum(design, hand->strata, shares);

		/* The strata that have works left may all have a share of 0. */
		if (next == NULL)
		{
			hand->most = hand->sampled;
			continue;
		}
		next->sampled++;
		hand->sampled++;
		more--;
	}
}
