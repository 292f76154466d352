/* Which cell a work is in, and which cells make up each stratum of an audit. */
#include "core/statistics/audit_design.h"

#include <string.h>

/* The cells of a yes/no question.  Those of "neither" follow, from Codex's highest score down. */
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

/*
 * With the aim "labels", each of Gemma's labels has two runs of cells: where Codex agrees, and
 * where it does not.  A run has a cell for each candidate label, so that those are counted too.
 */
#define LABEL_RUNS (2 * MC_MAX_ANSWERS)
#define RUN_CELLS MC_MAX_ANSWERS

/* No design parts a group's works by score, so a group needs only the cells of those runs. */
#define GROUP_CELLS (LABEL_RUNS * RUN_CELLS)

_Static_assert(MC_CELLS >= MC_MAX_GROUPS * GROUP_CELLS, "every group has its cells");
_Static_assert(MC_MAX_STRATA >= MC_MAX_GROUPS * (CELL_NEITHER + 1), "every group has its strata");

/* One group's part of a census. */
typedef struct Cells
{
	int group;
	int count;
	const int64_t *works;
	int *strata;
} Cells;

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

/* A work's cell on a one-label head. */
static int
label_cell(const McPrediction *prediction, McVotes votes, bool for_teachers)
{
	bool differ = votes.codex != votes.gemma;

	if (for_teachers)
		return differ ? CELL_CONFLICT : CELL_AGREEMENT;
	return (2 * votes.gemma + differ) * RUN_CELLS +
		   mc_labels_of(prediction, votes.head)[MC_CANDIDATE];
}

/* A work's cell on a yes/no question, before "neither" is divided by score. */
static int
yes_no_cell(const McPrediction *prediction, McQuestion question, McVotes votes)
{
	if (votes.codex == MC_YES)
		return votes.gemma == MC_YES ? CELL_CONSENSUS : CELL_CODEX_ONLY;
	if (votes.gemma == MC_YES)
		return CELL_GEMMA_ONLY;
	return question.chosen == 0 && mc_is_candidate(prediction, question.head) ? CELL_OTHER_CANDIDATE
																			  : CELL_NEITHER;
}

/*
 * A work's cell, given its group, which is MC_ALL_GROUPS in an audit that has none.  For the aim
 * "teachers", a work that they did not both judge has no cell.
 */
int
mc_audit_cell(const McPrediction *prediction, const McPolicy *policy, McQuestion question,
			  bool for_teachers, int group)
{
	McVotes votes = mc_question_votes(prediction, policy, question);
	int first = group == MC_ALL_GROUPS ? 0 : group * GROUP_CELLS;
	int cell;

	if (!mc_asks_yes_no(question))
		return first + label_cell(prediction, votes, for_teachers);
	if (for_teachers && votes.outcome != MC_CONFLICT)
		return votes.outcome == MC_AGREE ? first + CELL_AGREEMENT : MC_NO_CELL;
	cell = yes_no_cell(prediction, question, votes);
	if (cell == CELL_NEITHER && group == MC_ALL_GROUPS)
		return score_cell(mc_question_score(prediction, question));
	return first + cell;
}

static int64_t
count_works(const int64_t *works, int first, int end)
{
	int64_t sum = 0;

	for (int cell = first; cell < end; cell++)
		sum += works[cell];
	return sum;
}

/* Put a run of cells into the stratum that is added next, and return how many works they have. */
static int64_t
claim_cells(const McDesign *design, const Cells *cells, int first, int end)
{
	for (int cell = first; cell < end; cell++)
		cells->strata[cell] = design->n_strata;
	return count_works(cells->works, first, end);
}

/* Add a stratum.  Only draw_audit() shows one that is empty. */
static void
add_stratum(McDesign *design, McStratum stratum)
{
	if (stratum.population > 0 || design->aim == MC_NO_AIM)
		design->strata[design->n_strata++] = stratum;
}

/* Add the stratum of a run of cells. */
static void
add_run(McDesign *design, const Cells *cells, McStratumKind kind, int first, int end)
{
	add_stratum(design, (McStratum){kind, 0, cells->group, claim_cells(design, cells, first, end)});
}

/* Divide "neither" at the top 2%, 6% and 15% of its scores.  A cell across a cut goes below it. */
static void
add_score_strata(McDesign *design, const Cells *cells)
{
	static const int percents[] = {2, 6, 15, 100};
	int64_t all = count_works(cells->works, CELL_NEITHER, cells->count);
	int64_t passed = 0;
	int end = CELL_NEITHER;

	for (McStratumKind kind = MC_STRATUM_NEITHER_TOP_2; kind <= MC_STRATUM_NEITHER_REST; kind++)
	{
		int first = end;

		while (end < cells->count && 100 * (passed + cells->works[end]) <=
										 percents[kind - MC_STRATUM_NEITHER_TOP_2] * all)
			passed += cells->works[end++];
		add_run(design, cells, kind, first, end);
	}
}

/*
 * Add a group's strata for any aim but "labels".  A prevalence within a group has only three, as
 * draw_audit() does, since more do not pay in so small a sample.
 */
static void
add_vote_strata(McDesign *design, const Cells *cells)
{
	bool for_teachers = design->aim == MC_AIM_TEACHERS;
	bool has_three =
		design->aim == MC_NO_AIM || (design->aim == MC_AIM_PREVALENCE && mc_has_groups(design));

	add_run(design, cells, for_teachers ? MC_STRATUM_CONFLICT : MC_STRATUM_CONSENSUS,
			CELL_CONSENSUS, CELL_CODEX_ONLY);
	if (!has_three)
	{
		add_run(design, cells, MC_STRATUM_CODEX_ONLY, CELL_CODEX_ONLY, CELL_GEMMA_ONLY);
		add_run(design, cells, MC_STRATUM_GEMMA_ONLY, CELL_GEMMA_ONLY, CELL_OTHER_CANDIDATE);
	}
	add_run(design, cells, MC_STRATUM_CANDIDATE_ONLY,
			has_three ? CELL_CODEX_ONLY : CELL_OTHER_CANDIDATE, CELL_NEITHER);
	if (design->aim == MC_AIM_PREVALENCE && !has_three)
		add_score_strata(design, cells);
	else
		add_run(design, cells, for_teachers ? MC_STRATUM_AGREEMENT : MC_STRATUM_NEITHER,
				CELL_NEITHER, cells->count);
}

/* The strata that a group has with the aim "labels", and which of them are merged as rare. */
typedef struct LabelStrata
{
	int count;
	McStratum strata[LABEL_RUNS];
	bool is_rare[LABEL_RUNS];
	int n_rare[2]; /* among the agreed, and among the disputed */
} LabelStrata;

/*
 * Mark the strata whose share of a group's budget is under two works, from the smallest up.  Go on
 * until there are few enough to give each two, and to leave every other group as many.
 */
static void
find_rare_labels(LabelStrata *labels, int64_t budget, int n_groups)
{
	int64_t most = budget / MC_LEAST_STRATUM_SAMPLE;
	double all = 0;
	int own = 0;

	if (most > MC_MAX_STRATA / n_groups)
		most = MC_MAX_STRATA / n_groups;
	for (int run = 0; run < labels->count; run++)
	{
		all += mc_labels_share(&labels->strata[run]);
		own += labels->strata[run].population > 0;
	}
	for (; own > 0; own--)
	{
		double least = all + 1;
		int smallest = 0;

		for (int run = 0; run < labels->count; run++)
		{
			double share = mc_labels_share(&labels->strata[run]);

			if (share > 0 && share < least && !labels->is_rare[run])
			{
				least = share;
				smallest = run;
			}
		}
		if ((double) budget * least >= MC_LEAST_STRATUM_SAMPLE * all &&
			own + (labels->n_rare[0] > 0) + (labels->n_rare[1] > 0) <= most)
			break;
		labels->is_rare[smallest] = true;
		labels->n_rare[smallest % 2]++;
	}
}

/* Add a group's strata for the aim "labels", given the most works that a group can expect. */
static void
add_label_strata(McDesign *design, const Cells *cells, int64_t budget)
{
	LabelStrata labels = {2 * mc_answers(design->question)};

	for (int run = 0; run < labels.count; run++)
		labels.strata[run] = (McStratum){
			run % 2 ? MC_STRATUM_LABEL_DISPUTED : MC_STRATUM_LABEL_AGREED, run / 2, cells->group,
			count_works(cells->works, run * RUN_CELLS, (run + 1) * RUN_CELLS)};
	if (mc_has_groups(design))
		find_rare_labels(&labels, budget, design->n_groups);

	/* A rare label that has no other to join keeps its stratum. */
	for (int run = 0; run < labels.count; run++)
		if (!labels.is_rare[run] || labels.n_rare[run % 2] == 1)
		{
			labels.is_rare[run] = false;
			claim_cells(design, cells, run * RUN_CELLS, (run + 1) * RUN_CELLS);
			add_stratum(design, labels.strata[run]);
		}
	for (int differ = 0; differ < 2; differ++)
	{
		McStratum rare = {differ ? MC_STRATUM_RARE_DISPUTED : MC_STRATUM_RARE_AGREED, 0,
						  cells->group};

		for (int run = differ; run < labels.count; run += 2)
			if (labels.is_rare[run])
				rare.population +=
					claim_cells(design, cells, run * RUN_CELLS, (run + 1) * RUN_CELLS);
		add_stratum(design, rare);
	}
}

/* The equal share of a budget that each group has, once the small ones have all their works. */
static int64_t
group_budget(const McDesign *design, const McCensus *census, int64_t budget)
{
	int64_t share = budget / design->n_groups;

	for (int64_t earlier = -1; share != earlier;)
	{
		int64_t left = budget;
		int large = 0;

		for (int group = 0; group < design->n_groups; group++)
		{
			int64_t works =
				count_works(census->works, group * GROUP_CELLS, (group + 1) * GROUP_CELLS);

			left -= works <= share ? works : 0;
			large += works > share;
		}
		earlier = share;
		share = large > 0 ? left / large : share;
	}
	return share > MC_LEAST_GROUP_SAMPLE ? share : MC_LEAST_GROUP_SAMPLE;
}

/*
 * Give a design its strata, with no sample yet, and give each cell its stratum.  The budget is that
 * of the first wave, and matters only to which labels are rare in a group.
 */
void
mc_design_audit(McDesign *design, McCensus *census, int64_t budget)
{
	int64_t share = group_budget(design, census, budget);

	design->n_strata = 0;
	for (int group = 0, first = 0; group < design->n_groups; group++, first += GROUP_CELLS)
	{
		Cells cells = {group, mc_has_groups(design) ? GROUP_CELLS : MC_CELLS, census->works + first,
					   census->strata + first};

		if (design->aim == MC_AIM_LABELS)
			add_label_strata(design, &cells, share);
		else
			add_vote_strata(design, &cells);
	}
}

/* How many of a group's works have this answer as a candidate.  The aim must not be "teachers". */
int64_t
mc_count_candidates(const McDesign *design, const McCensus *census, int group, int answer)
{
	int first = group * GROUP_CELLS;
	int64_t works = 0;

	if (mc_asks_yes_no(design->question))
		return answer == MC_YES ? count_works(census->works, first, first + CELL_NEITHER)
								: census->works[first + CELL_NEITHER];
	for (int cell = first + answer; cell < first + GROUP_CELLS; cell += RUN_CELLS)
		works += census->works[cell];
	return works;
}
