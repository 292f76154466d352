/* The strata of an audit, and how its budget is divided among them. */
#include "core/statistics/audit_design.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

/* The cells of a yes/no head.  Those of "neither" follow, from Codex's highest score down. */
enum
{
	CELL_CONSENSUS,
	CELL_CODEX_ONLY,
	CELL_GEMMA_ONLY,
	CELL_OTHER_CANDIDATE,
	CELL_NEITHER
};

/* With the aim "teachers", a conflict between labels and any agreement have these cells. */
enum
{
	CELL_CONFLICT = CELL_CONSENSUS,
	CELL_AGREEMENT = CELL_NEITHER
};

/* A cell keeps the first 8 bits of a score's fraction, so its scores are within 0.4%. */
#define IGNORED_SCORE_BITS 15
#define BITS_OF_ONE 0x3F800000U

/* A standard error needs two verdicts, and a rare label a few more to be seen at all. */
#define LEAST_SAMPLE 2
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

const char *const mc_aim_names[MC_NO_AIM] = {"prevalence", "precision", "labels", "teachers"};

static const char *const kind_names[MC_STRATUM_KINDS] = {
	"consensus",	 "codex_only",	   "gemma_only",	 "candidate_only", "neither",
	"neither_top_2", "neither_next_4", "neither_next_9", "neither_rest",   "conflict",
	"agreement",	 "agreed",		   "disputed"};

/* Can a head be audited with this aim? */
bool
mc_aim_suits(McAim aim, int head)
{
	return aim == MC_AIM_TEACHERS || (aim == MC_AIM_LABELS) != mc_is_yes_no(head);
}

/* The name of a stratum, as SQL shows it. */
McStratumName
mc_stratum_name(int head, const McStratum *stratum)
{
	bool has_label = stratum->kind >= MC_STRATUM_LABEL_AGREED;
	McStratumName name;

	(void) snprintf(name.text, sizeof(name.text), "%s%s%s",
					has_label ? mc_vote_name(head, stratum->label) : "", has_label ? "_" : "",
					kind_names[stratum->kind]);
	return name;
}

/* Set the kind and label of the stratum that has this name, if the head can have one. */
bool
mc_find_stratum(int head, const char *name, McStratum *stratum)
{
	McStratumKind first = mc_is_yes_no(head) ? MC_STRATUM_CONSENSUS : MC_STRATUM_CONFLICT;
	McStratumKind end = mc_is_yes_no(head) ? MC_STRATUM_LABEL_AGREED : MC_STRATUM_KINDS;

	for (stratum->kind = first; stratum->kind < end; stratum->kind++)
		for (stratum->label = 0; stratum->label < mc_answers(head); stratum->label++)
			if (strcmp(mc_stratum_name(head, stratum).text, name) == 0)
				return true;
	return false;
}

/* Positive floats are in the order of their bits. */
static int
score_cell(float score)
{
	uint32_t bits = 0;

	if (score > 0)
		memcpy(&bits, &score, sizeof(bits));
	return CELL_NEITHER +
		   (bits < BITS_OF_ONE ? (int) ((BITS_OF_ONE - bits) >> IGNORED_SCORE_BITS) : 0);
}

/* A work's cell.  For the aim "teachers", a work that they did not both judge has none. */
int
mc_audit_cell(const McPrediction *prediction, const McPolicy *policy, int head, bool for_teachers)
{
	McVotes votes = mc_votes(prediction, policy, head);

	if (!mc_is_yes_no(head))
	{
		bool differ = votes.codex != votes.gemma;

		if (for_teachers)
			return differ ? CELL_CONFLICT : CELL_AGREEMENT;
		return 2 * votes.gemma + differ;
	}
	if (for_teachers && votes.outcome != MC_CONFLICT)
		return votes.outcome == MC_AGREE ? CELL_AGREEMENT : MC_NO_CELL;
	if (mc_is_consensus(prediction, head))
		return CELL_CONSENSUS;
	if (!mc_is_candidate(prediction, head))
		return score_cell(prediction->scores[MC_CODEX][head]);
	if (votes.codex == MC_YES)
		return CELL_CODEX_ONLY;
	return votes.gemma == MC_YES ? CELL_GEMMA_ONLY : CELL_OTHER_CANDIDATE;
}

/* Add the stratum of a run of cells.  Only draw_audit() shows one that is empty. */
static void
add_stratum(McDesign *design, McStratumKind kind, const int64_t *works, int first, int end)
{
	McStratum stratum = {.kind = kind, .first_cell = first};

	if (kind >= MC_STRATUM_LABEL_AGREED)
		stratum.label = first / 2;
	for (int cell = first; cell < end; cell++)
		stratum.population += works[cell];
	if (stratum.population > 0 || design->aim == MC_NO_AIM)
		design->strata[design->n_strata++] = stratum;
}

/* Divide "neither" at the top 2%, 6% and 15% of its scores.  A cell across a cut goes below it. */
static void
add_score_strata(McDesign *design, const int64_t *works)
{
	static const int percents[] = {2, 6, 15, 100};
	int64_t all = 0;
	int64_t passed = 0;
	int end = CELL_NEITHER;

	for (int cell = CELL_NEITHER; cell < MC_CELLS; cell++)
		all += works[cell];
	for (McStratumKind kind = MC_STRATUM_NEITHER_TOP_2; kind <= MC_STRATUM_NEITHER_REST; kind++)
	{
		int first = end;

		while (end < MC_CELLS &&
			   100 * (passed + works[end]) <= percents[kind - MC_STRATUM_NEITHER_TOP_2] * all)
			passed += works[end++];
		add_stratum(design, kind, works, first, end);
	}
}

/* The strata of an audit, with no sample yet, given how many works each cell has. */
McDesign
mc_design_audit(int head, McAim aim, const int64_t works[MC_CELLS])
{
	McDesign design = {.head = head, .aim = aim};

	if (aim == MC_AIM_LABELS)
	{
		for (int cell = 0; cell < 2 * mc_answers(head); cell++)
			add_stratum(&design, cell % 2 ? MC_STRATUM_LABEL_DISPUTED : MC_STRATUM_LABEL_AGREED,
						works, cell, cell + 1);
		return design;
	}

	add_stratum(&design, aim == MC_AIM_TEACHERS ? MC_STRATUM_CONFLICT : MC_STRATUM_CONSENSUS, works,
				CELL_CONSENSUS, CELL_CODEX_ONLY);
	if (aim != MC_NO_AIM)
	{
		add_stratum(&design, MC_STRATUM_CODEX_ONLY, works, CELL_CODEX_ONLY, CELL_GEMMA_ONLY);
		add_stratum(&design, MC_STRATUM_GEMMA_ONLY, works, CELL_GEMMA_ONLY, CELL_OTHER_CANDIDATE);
	}
	add_stratum(&design, MC_STRATUM_CANDIDATE_ONLY, works,
				aim == MC_NO_AIM ? CELL_CODEX_ONLY : CELL_OTHER_CANDIDATE, CELL_NEITHER);
	if (aim == MC_AIM_PREVALENCE)
		add_score_strata(&design, works);
	else
		add_stratum(&design, aim == MC_AIM_TEACHERS ? MC_STRATUM_AGREEMENT : MC_STRATUM_NEITHER,
					works, CELL_NEITHER, MC_CELLS);
	return design;
}

static bool
has_one_yes(McStratumKind kind)
{
	return kind >= MC_STRATUM_CODEX_ONLY && kind <= MC_STRATUM_CANDIDATE_ONLY;
}

/*
 * The shares of the aim "prevalence".  The teachers' candidates divide theirs by the roots of their
 * sizes, so that the one that says yes less often still gets a precision of its own.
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

/* Each stratum's share of the budget, on any scale. */
static void
find_shares(const McDesign *design, double *shares)
{
	for (int h = 0; h < design->n_strata; h++)
	{
		const McStratum *stratum = &design->strata[h];

		if (design->aim == MC_NO_AIM)
			shares[h] = (double) stratum->sampled;
		else if (design->aim == MC_AIM_PRECISION)
			shares[h] = 1;
		else
			shares[h] =
				(double) stratum->population * (stratum->kind == MC_STRATUM_LABEL_DISPUTED ? 2 : 1);
	}
	if (design->aim == MC_AIM_PREVALENCE)
		find_prevalence_shares(design, shares);
}

static bool
is_full(const McStratum *stratum)
{
	return stratum->sampled >= stratum->population || stratum->kind == MC_STRATUM_AGREEMENT;
}

/* The stratum that is furthest behind its share, or NULL if all are full. */
static McStratum *
next_stratum(McDesign *design, const double *shares)
{
	int least = design->aim == MC_AIM_LABELS ? LEAST_LABEL_SAMPLE : LEAST_SAMPLE;
	McStratum *next = NULL;
	double lowest = INFINITY;
	double full_share = 0;
	double full_sampled = 0;

	for (int h = 0; h < design->n_strata; h++)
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

/*
 * Add works to the sample, or as many as there are.  They are dealt one at a time, by
 * Sainte-Lague's rule, so two waves end with the sample that one of the same total would have had.
 */
void
mc_grow_sample(McDesign *design, int64_t more)
{
	double shares[MC_MAX_STRATA] = {0};
	McStratum *next;

	find_shares(design, shares);
	for (; more > 0 && (next = next_stratum(design, shares)) != NULL; more--)
		next->sampled++;
}
