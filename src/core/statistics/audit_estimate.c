/* What an audit's verdicts say about its head: which figures can be given, and caveats. */
#include "core/statistics/audit_estimate.h"

#include <math.h>

#include "core/statistics/audit_tally.h"

/* With fewer verdicts behind it, a subgroup's figure is little more than its interval. */
#define THIN_SUBGROUP 30

/* A note names this many strata at most. */
#define NAMED_STRATA 3

#define LENGTH(array) ((int) (sizeof(array) / sizeof((array)[0])))

static const char *const teachers[MC_TEACHERS] = {"Codex", "Gemma"};

/* The measures of a design, for all its works. */
int
mc_audit_measures(const McDesign *design, McMeasure measures[MC_MAX_MEASURES])
{
	static const McMeasure of_yes_no[] = {
		{"prevalence", MC_PREVALENCE},
		{"total", MC_TOTAL},
		{"consensus_precision", MC_PRECISION, MC_CONSENSUS},
		{"consensus_recall", MC_RECALL, MC_CONSENSUS},
		{"candidate_precision", MC_PRECISION, MC_CANDIDATE},
		{"candidate_recall", MC_RECALL, MC_CANDIDATE},
		{"codex_precision", MC_PRECISION, MC_CODEX},
		{"codex_recall", MC_RECALL, MC_CODEX},
		{"gemma_precision", MC_PRECISION, MC_GEMMA},
		{"gemma_recall", MC_RECALL, MC_GEMMA},
	};
	int n = 0;

	if (design->aim == MC_AIM_LABELS)
	{
		for (; n < mc_answers(design->head); n++)
			measures[n] = (McMeasure){"share", MC_SHARE, n};
		measures[n++] = (McMeasure){"codex_accuracy", MC_ACCURACY, MC_CODEX};
		measures[n++] = (McMeasure){"gemma_accuracy", MC_ACCURACY, MC_GEMMA};
	}
	else if (design->aim != MC_AIM_TEACHERS)
		for (; n < LENGTH(of_yes_no); n++)
			measures[n] = of_yes_no[n];
	measures[n++] = (McMeasure){"accuracy_difference", MC_ACCURACY_DIFFERENCE};

	for (int i = 0; i < n; i++)
		measures[i].subgroup = MC_ALL_SUBGROUPS;
	return n;
}

/* Is the interval a single figure, but for its last bits? */
static bool
is_exact(const McEstimate *result)
{
	return result->high - result->low < 1e-12;
}

static bool
judges_a_label(const McMeasure *measure)
{
	return measure->kind == MC_PRECISION || measure->kind == MC_RECALL;
}

/* Does the sample have the votes that a measure of a yes/no head needs?  If not, say why. */
static bool
has_votes(const McAudit *audit, const McMeasure *measure, int teacher, McNote *note)
{
	bool abstains = audit->n_sampled > 0;

	if (measure->kind != MC_ACCURACY_DIFFERENCE &&
		!(judges_a_label(measure) && measure->of == teacher))
		return true;
	for (int i = 0; i < audit->n_sampled; i++)
	{
		const McSampled *sampled = &audit->sample[i];

		abstains &= sampled->votes[teacher] == MC_ABSTAIN;
		/* In any other stratum, the stratum tells who said yes. */
		if (sampled->votes[teacher] == MC_UNKNOWN_VOTE &&
			audit->design.strata[sampled->stratum].kind == MC_STRATUM_CANDIDATE_ONLY)
		{
			mc_note_add(note, "the teachers' votes are not known for every sampled candidate");
			return false;
		}
	}
	if (teacher == MC_CODEX && !audit->assessable)
		mc_note_add(note, "Codex abstains on this head in this release");
	else if (abstains)
		mc_note_add(note, "%s abstained on every sampled work", teachers[teacher]);
	else
		return true;
	return false;
}

/* Does every stratum that the measure needs have a verdict?  If not, say which do not. */
static bool
has_verdicts(const McDesign *design, const McTally *tally, McNote *note)
{
	const char *verdict =
		mc_is_yes_no(design->head) ? "verdict of yes or no" : "verdict of a label";
	int lacking[MC_MAX_STRATA];
	int n = 0;

	for (int h = 0; h < tally->n_strata; h++)
		if (tally->strata[h].population > 0 && mc_answered(&tally->strata[h], 0) == 0)
			lacking[n++] = h;
	if (n > NAMED_STRATA)
		mc_note_add(note, "%d strata have no %s", n, verdict);
	else
		for (int i = 0; i < n; i++)
			mc_note_add(note, "stratum \"%s\" has no %s",
						mc_stratum_name(design->head, &design->strata[lacking[i]]).text, verdict);
	return n == 0;
}

/* Can the measure be estimated at all?  If not, say why. */
static bool
is_estimable(const McAudit *audit, const McMeasure *measure, const McTally *tally, McNote *note)
{
	bool can_hit = measure->kind == MC_ACCURACY_DIFFERENCE;

	if (mc_is_yes_no(audit->design.head) &&
		!(has_votes(audit, measure, MC_CODEX, note) && has_votes(audit, measure, MC_GEMMA, note)))
		return false;

	for (int h = 0; h < tally->n_strata; h++)
		can_hit |= tally->strata[h].can_hit && tally->strata[h].population > 0;
	if (!can_hit)
	{
		if (measure->of == MC_CONSENSUS && !audit->assessable)
		{
			mc_note_add(note, "a consensus on this head cannot exist in this release, so its "
							  "stratum is empty");
			return false;
		}
		mc_note_add(note, "no work has this label");
		if (measure->kind != MC_RECALL)
			return false;
	}
	return has_verdicts(&audit->design, tally, note);
}

/*
 * Are the strata of "neither", from one on, a sample that shows no yes?  They then say little about
 * what the labels missed.
 */
static bool
misses_are_unseen(const McAudit *audit, const McMeasure *measure, int first)
{
	double unseen = 0;

	for (int h = first; h < audit->design.n_strata; h++)
		if (mc_is_neither(audit->design.strata[h].kind))
			unseen += (double) audit->design.strata[h].population;
	for (int i = 0; i < audit->n_sampled; i++)
	{
		const McSampled *sampled = &audit->sample[i];

		if (sampled->stratum < first || !mc_is_neither(audit->design.strata[sampled->stratum].kind))
			continue;
		if (sampled->verdict == MC_YES && sampled->works > 0 && mc_is_in_subgroup(sampled, measure))
			return false;
		if (sampled->verdict >= 0)
			unseen -= sampled->works;
	}
	return unseen > 0;
}

/*
 * Recall's lower bound if the strata of "neither" had so many times their verdicts again, or all
 * their works, and each were no.  *more is how many works that takes.
 */
static double
bound_after(const McDesign *design, const McTally *tally, double times, double *more)
{
	McTally larger = *tally;

	*more = 0;
	for (int h = 0; h < larger.n_strata; h++)
	{
		McStratumTally *stratum = &larger.strata[h];
		double answers = mc_answered(stratum, 0);
		double added = fmin(times * answers,
							stratum->population - answers - stratum->unresolved - stratum->split);

		if (!mc_is_neither(design->strata[h].kind))
			continue;
		for (int scenario = 0; scenario < MC_SCENARIOS; scenario++)
			stratum->works[scenario][MC_OUTSIDE] += added;
		*more += added;
	}
	return mc_tally_interval(&larger).low;
}

/* Say how many more works would take recall's bound halfway to where a census would. */
static void
note_works_needed(const McDesign *design, const McTally *tally, McEstimate *result)
{
	double left;
	double best = bound_after(design, tally, MC_MAX_POPULATION, &left);
	double bound = result->low;
	double more = 0;

	if (best <= result->low)
		return;
	for (int doublings = 1; more < left && bound < (result->low + best) / 2; doublings++)
		bound = bound_after(design, tally, ldexp(1, doublings) - 1, &more);
	mc_note_add(&result->note,
				"coding %.0f more of its works would raise the bound to %.3f if none is yes", more,
				bound);
}

/* Withdraw the figures that the sample cannot support. */
static void
qualify_estimate(const McAudit *audit, const McMeasure *measure, const McTally *tally,
				 McEstimate *result)
{
	bool is_overall = measure->subgroup == MC_ALL_SUBGROUPS;

	if (measure->kind == MC_RECALL && (is_overall || !isnan(result->estimate)) &&
		misses_are_unseen(audit, measure, 0))
	{
		result->estimate = result->se = result->high = NAN;
		mc_note_add(&result->note, "only a lower bound, as %s shows no yes",
					audit->design.aim == MC_AIM_PREVALENCE ? "the sample outside the candidates"
														   : "stratum \"neither\"");
		if (is_overall)
			note_works_needed(&audit->design, tally, result);
	}
	else if (isnan(result->estimate))
	{
		result->low = result->high = NAN;
		mc_note_add(&result->note, measure->kind == MC_RECALL
									   ? "recall is undefined, as no verdict is yes"
									   : "no verdict bears on this measure");
	}
}

/* Warn where the standard error is missing or too small.  The last stratum has the most weight. */
static void
qualify_error(const McAudit *audit, const McMeasure *measure, McEstimate *result)
{
	int last = audit->design.n_strata - 1;

	if (isnan(result->estimate))
		return;
	if (isnan(result->se))
		mc_note_add(&result->note, "se needs two verdicts in each sampled stratum");
	else if (!is_exact(result) && measure->kind != MC_PRECISION &&
			 measure->kind != MC_ACCURACY_DIFFERENCE && misses_are_unseen(audit, measure, last))
		mc_note_add(&result->note,
					"se is too small, as stratum \"%s\" shows no yes: use the interval",
					mc_stratum_name(audit->design.head, &audit->design.strata[last]).text);
}

/* Warn of a subgroup's figure that rests on few verdicts. */
static void
note_thinness(const McAudit *audit, const McMeasure *measure, McNote *note)
{
	McMeasure share = *measure;
	McTally tally;
	double verdicts = 0;

	/* A total counts all other works as misses, but rests on the prevalence's verdicts. */
	if (share.kind == MC_TOTAL)
		share.kind = MC_PREVALENCE;
	mc_tally(audit, &share, &tally);
	for (int h = 0; h < tally.n_strata; h++)
		if (audit->design.strata[h].kind != MC_STRATUM_AGREEMENT)
			verdicts += mc_answered(&tally.strata[h], 0) - tally.strata[h].works[0][MC_OUTSIDE];
	if (verdicts < THIN_SUBGROUP)
		mc_note_add(note, "the subgroup is too thin to say much: this rests on %.0f verdict%s",
					verdicts, verdicts == 1 ? "" : "s");
}

/* Count the sampled works that the estimate leaves out. */
static void
note_left_out(const McAudit *audit, const McTally *tally, McEstimate *result)
{
	double pending = 0;
	double unresolved = 0;
	double split = 0;

	for (int h = 0; h < tally->n_strata; h++)
	{
		pending += tally->strata[h].pending;
		unresolved += tally->strata[h].unresolved;
		split += tally->strata[h].split;
	}
	if (pending + unresolved + split > 0)
		mc_note_add(&result->note, "left out: %.0f pending, %.0f unresolved, %.0f split", pending,
					unresolved, split);
	if (unresolved + split > 0 && !isnan(result->low))
		mc_note_add(&result->note, "the interval covers the unresolved and split being %s",
					mc_is_yes_no(audit->design.head) ? "all yes or all no" : "of any label");
}

/* One measure, with its standard error and 95% interval. */
McEstimate
mc_audit_estimate(const McAudit *audit, const McMeasure *measure)
{
	McEstimate result = {NAN, NAN, NAN, NAN, {""}};
	McTally tally;

	mc_tally(audit, measure, &tally);
	if (is_estimable(audit, measure, &tally, &result.note))
	{
		McRatio point = mc_tally_estimate(&tally);
		McInterval interval = mc_tally_interval(&tally);

		/* The two are computed apart, and where they should be equal a last bit may differ. */
		result.estimate =
			isnan(point.estimate) ? NAN : fmin(fmax(point.estimate, interval.low), interval.high);
		result.se = point.se;
		result.low = interval.low;
		result.high = interval.high;
		if (measure->subgroup != MC_ALL_SUBGROUPS && !is_exact(&result))
			note_thinness(audit, measure, &result.note);
		qualify_estimate(audit, measure, &tally, &result);
		qualify_error(audit, measure, &result);
	}
	note_left_out(audit, &tally, &result);
	return result;
}
