/*
 * Invented populations with the live release's strata, and audits of them through the product's own
 * design and allocation.
 */
#ifndef AUDIT_POPULATIONS_H
#define AUDIT_POPULATIONS_H

#include <math.h>
#include <string.h>

#include "core/statistics/audit.h"

/* A fifth of the works, with twice the usual errors; one year of 26; and the others. */
enum
{
	FIFTH,
	YEAR,
	OTHERS,
	SUBGROUPS
};

#define MAX_CLASSES 12000

/* Classes of works that are alike, each in its cell. */
typedef struct Population
{
	int head;
	int n_classes;
	McSampled classes[MAX_CLASSES];
	int cells[MAX_CLASSES];
} Population;

/* The rates of yes in consensus, Codex only and Gemma only, then in "neither" by falling score. */
typedef struct Rates
{
	double labelled[3];
	double neither[5];
} Rates;

/* A uniform number in [0, 1) from Knuth's MMIX generator, the same on every platform. */
static inline double
uniform(uint64_t *state)
{
	*state = *state * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
	return ldexp((double) (*state >> 11), -53);
}

/* Add the works that have one prediction and one true answer, divided among the subgroups. */
static inline void
add_works(Population *population, McAim aim, const McPrediction *prediction, int truth,
		  double works)
{
	const McPolicy *policy =
		mc_find_policy(MC_RELEASE_V3, mc_built_in_policies, MC_BUILT_IN_POLICIES);
	McVotes votes = mc_votes(prediction, policy, population->head);
	double fifth = round(works * (truth == votes.gemma ? 0.2 : 0.3));
	double year = round(works / 26);
	const double parts[SUBGROUPS] = {fifth, year, round(works) - fifth - year};

	for (int subgroup = 0; subgroup < SUBGROUPS; subgroup++)
	{
		if (parts[subgroup] <= 0)
			continue;
		population->cells[population->n_classes] =
			mc_audit_cell(prediction, policy, (McQuestion){population->head},
						  aim == MC_AIM_TEACHERS, MC_ALL_GROUPS);
		population->classes[population->n_classes++] =
			(McSampled){0, {votes.codex, votes.gemma}, truth, subgroup, parts[subgroup]};
	}
}

/* Head metaresearch, with the published sizes times a scale. */
static inline void
make_yes_no(Population *population, McAim aim, const Rates *rates, double scale)
{
	static const double labelled[] = {15901, 10055, 48707};
	static const double neither[] = {0.02, 0.04, 0.09, 0.35, 0.5};
	static const float scores[] = {0.9F, 0.5F, 0.15F, 0.1F, 0.05F, 0.02F, 0.01F, 0.001F};

	population->head = MC_METARESEARCH;
	population->n_classes = 0;
	for (int i = 0; i < 8; i++)
	{
		McPrediction prediction = {.candidates = i < 3, .consensus = i == 0, .uncertainty = 1};
		/* A little under its share, so that no rounding takes a class across a cut. */
		double works =
			round(scale * (i < 3 ? labelled[i] : 4224755 * neither[i - 3])) - (i >= 3 && i < 6);
		double yes = round(works * (i < 3 ? rates->labelled[i] : rates->neither[i - 3]));

		prediction.scores[MC_CODEX][MC_METARESEARCH] = scores[i];
		add_works(population, aim, &prediction, MC_YES, yes);
		add_works(population, aim, &prediction, MC_NO, works - yes);
	}
}

/* Each pair of the teachers' study designs, with each true one. */
#define DESIGN_CLASSES (MC_STUDY_DESIGNS * MC_STUDY_DESIGNS * MC_STUDY_DESIGNS)

/* A prediction on which the teachers give these study designs.  The candidate is Gemma's. */
static inline McPrediction
with_designs(int codex, int gemma)
{
	McPrediction prediction = {0};
	uint8_t *labels = prediction.labels[MC_STUDY_DESIGN - MC_YES_NO_HEADS];

	labels[MC_CODEX] = (uint8_t) codex;
	labels[MC_GEMMA] = labels[MC_CANDIDATE] = (uint8_t) gemma;
	return prediction;
}

/*
 * The share of the works that are in one of those classes, if the teachers agree for 67%.  The
 * rates are how often they are then right, and how often Codex and Gemma are when they differ.
 */
static inline double
design_class(int number, const double *rates, McPrediction *prediction, int *truth)
{
	static const double shares[MC_STUDY_DESIGNS] = {0.015, 0.005, 0.27, 0.015, 0.005, 0.02,
													0.08,  0.1,	  0.19, 0.1,   0.18,  0.02};
	int codex = number / MC_STUDY_DESIGNS % MC_STUDY_DESIGNS;
	int gemma = number / MC_STUDY_DESIGNS / MC_STUDY_DESIGNS;
	bool agree = codex == gemma;
	double pair = shares[gemma] * (agree ? 0.67 : 0.33 * shares[codex] / (1 - shares[gemma]));
	double wrong = agree ? 1 - rates[0] : 1 - rates[1] - rates[2];

	*prediction = with_designs(codex, gemma);
	*truth = number % MC_STUDY_DESIGNS;
	if (*truth == codex || *truth == gemma)
		return pair * rates[agree ? 0 : 1 + (*truth == gemma)];
	return pair * wrong * shares[*truth] / (1 - shares[gemma] - (agree ? 0 : shares[codex]));
}

/* Head study_design, with the size of the frame times a scale. */
static inline void
make_one_label(Population *population, McAim aim, const Rates *rates, double scale)
{
	population->head = MC_STUDY_DESIGN;
	population->n_classes = 0;
	for (int i = 0; i < DESIGN_CLASSES; i++)
	{
		McPrediction prediction;
		int truth;
		double share = design_class(i, rates->labelled, &prediction, &truth);

		add_works(population, aim, &prediction, truth, scale * 4299418 * share);
	}
}

/* Give a design the product's strata for a population, and tell its classes theirs. */
static inline void
design_for(Population *population, McDesign *design, McCensus *census, int64_t budget)
{
	memset(census, 0, sizeof(*census));
	for (int i = 0; i < population->n_classes; i++)
		census->works[population->cells[i]] += (int64_t) population->classes[i].works;
	mc_design_audit(design, census, budget);
	for (int i = 0; i < population->n_classes; i++)
		population->classes[i].stratum = census->strata[population->cells[i]];
}

/* The value that a measure estimates, straight from its definition. */
static inline double
true_value(const Population *population, const McMeasure *measure)
{
	double part = 0;
	double whole = 0;

	for (int i = 0; i < population->n_classes; i++)
	{
		const McSampled *class = &population->classes[i];
		const int *votes = class->votes;
		bool yes = class->verdict == measure->answer;
		const bool says[MC_DECIDERS] = {votes[0] == measure->answer, votes[1] == measure->answer,
										votes[0] == MC_YES || votes[1] == MC_YES,
										votes[0] == MC_YES && votes[1] == MC_YES};
		int value = yes;

		if (measure->subgroup != MC_ALL_SUBGROUPS && measure->subgroup != class->subgroup)
			continue;
		if ((measure->kind == MC_PRECISION && !says[measure->of]) ||
			(measure->kind == MC_RECALL && !yes))
			continue;
		if (measure->kind == MC_RECALL)
			value = says[measure->of];
		else if (measure->kind == MC_ACCURACY)
			value = class->verdict == votes[measure->of];
		else if (measure->kind == MC_ACCURACY_DIFFERENCE)
			value = (class->verdict == votes[MC_CODEX]) - (class->verdict == votes[MC_GEMMA]);
		part += value * class->works;
		whole += class->works;
	}
	return measure->kind == MC_TOTAL ? part : part / whole;
}

#endif
