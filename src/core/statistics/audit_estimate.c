/* What an audit's verdicts say about its question: which figures can be given, and caveats. */
#include "core/statistics/audit_estimate.h"

#include <math.h>

#include "core/statistics/audit_tally.h"

/* A note names this many strata at most. */
#define NAMED_STRATA 3

static const char *const teachers[MC_TEACHERS] = {"Codex", "Gemma"};

/* Does the sample have the votes that a measure of a yes/no question needs?  If not, say why. */
static bool
has_votes(const McAudit *audit, const McMeasure *measure, int teacher, McNote *note)
{
	McSamplePart sample = mc_sample_of(audit, measure->group);
	bool abstains = sample.first < sample.end;

	if (measure->kind != MC_ACCURACY_DIFFERENCE &&
		!(mc_judges_a_label(measure) && measure->of == teacher))
		return true;
	for (const McSampled *sampled = sample.first; sampled < sample.end; sampled++)
	{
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
		mc_asks_yes_no(design->question) ? "verdict of yes or no" : "verdict of a label";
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
						mc_stratum_name(design, tally->strata[lacking[i]].stratum).text, verdict);
	return n == 0;
}

/* Can the measure be estimated at all?  If not, say why. */
static bool
is_estimable(const McAudit *audit, const McMeasure *measure, const McTally *tally, McNote *note)
{
	bool can_hit = measure->kind == MC_ACCURACY_DIFFERENCE;

	if (mc_asks_yes_no(audit->design.question) &&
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
 * Are those of these strata that are of "neither" a sample that shows no yes?  They then say little
 * about what the labels missed.
 */
static bool
misses_are_unseen(const McAudit *audit, const McMeasure *measure, McStrata strata)
{
	McSamplePart sample = mc_sample_of(audit, measure->group);
	double unseen = 0;

	for (int h = strata.first; h < strata.end; h++)
		if (mc_is_neither(audit->design.strata[h].kind))
			unseen += (double) audit->design.strata[h].population;
	for (const McSampled *sampled = sample.first; sampled < sample.end; sampled++)
	{
		if (sampled->stratum < strata.first || sampled->stratum >= strata.end ||
			!mc_is_neither(audit->design.strata[sampled->stratum].kind))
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
bound_after(const McTally *tally, double times, double *more)
{
	McTally larger;

	mc_copy_tally(tally, &larger);
	*more = 0;
	for (int h = 0; h < larger.n_strata; h++)
	{
		McStratumTally *stratum = &larger.strata[h];
		double answers = mc_answered(stratum, 0);
		double added =
			fmin(times * answers, stratum->population - mc_answered(stratum, MC_AT_LOWEST));

		if (!mc_is_neither(stratum->stratum->kind))
			continue;
		for (int scenario = 0; scenario < MC_SCENARIOS; scenario++)
			stratum->works[scenario][MC_OUTSIDE] += added;
		*more += added;
	}
	return mc_tally_interval(&larger).low;
}

/* Say how many more works would take recall's bound halfway to where a census would. */
static void
note_works_needed(const McTally *tally, McEstimate *result)
{
	double left;
	double best = bound_after(tally, MC_MAX_POPULATION, &left);
	double bound = result->low;
	double more = 0;

	if (best <= result->low)
		return;
	for (int doublings = 1; more < left && bound < (result->low + best) / 2; doublings++)
		bound = bound_after(tally, ldexp(1, doublings) - 1, &more);
	mc_note_add(&result->note,
				"coding %.0f more of its works would raise the bound to %.3f if none is yes", more,
				bound);
}

/* Did any sampled work count against the measure? */
static bool
shows_a_miss(const McTally *tally)
{
	for (int h = 0; h < tally->n_strata; h++)
		if (tally->strata[h].works[MC_AS_DECIDED][MC_MISS] > 0)
			return true;
	return false;
}

/* Withdraw the figures that the sample cannot support. */
static void
qualify_estimate(const McAudit *audit, const McMeasure *measure, const McTally *tally,
				 McEstimate *result)
{
	bool is_overall = measure->subgroup == MC_ALL_SUBGROUPS;
	bool is_yes_no = mc_asks_yes_no(audit->design.question);

	if (measure->kind == MC_RECALL && (is_overall || !isnan(result->estimate)) &&
		misses_are_unseen(audit, measure, mc_strata_of(&audit->design, measure->group)))
	{
		result->estimate = result->se = result->high = NAN;
		mc_note_add(&result->note, "only a lower bound, as %s shows no yes",
					audit->design.aim == MC_AIM_PREVALENCE ? "the sample outside the candidates"
														   : "stratum \"neither\"");
		if (is_overall)
			note_works_needed(tally, result);
	}
	else if (isnan(result->estimate))
	{
		result->low = result->high = NAN;
		if (measure->kind == MC_RECALL)
			mc_note_add(&result->note, "recall is undefined, as no verdict is %s",
						is_yes_no ? "yes" : "this label");
		else
			mc_note_add(&result->note, "no verdict bears on this measure");
	}
	else if (measure->kind == MC_RECALL && !is_yes_no && !mc_is_exact(result) &&
			 !shows_a_miss(tally))
	{
		result->estimate = result->se = result->high = NAN;
		mc_note_add(&result->note,
					"only a lower bound, as the sample shows no work that the teacher missed");
	}
}

/* Of the strata that come last in their groups, and so have the low scores, the most thinly
 * sampled. */
static int
heaviest_stratum(const McDesign *design, McStrata strata)
{
	int heaviest = strata.end - 1;

	for (int h = strata.first; h < strata.end - 1; h++)
		if (design->strata[h].group != design->strata[h + 1].group &&
			design->strata[h].population * design->strata[heaviest].sampled >
				design->strata[heaviest].population * design->strata[h].sampled)
			heaviest = h;
	return heaviest;
}

/* Warn where the standard error is missing or too small. */
static void
qualify_error(const McAudit *audit, const McMeasure *measure, McEstimate *result)
{
	int heaviest = heaviest_stratum(&audit->design, mc_strata_of(&audit->design, measure->group));

	if (isnan(result->estimate))
		return;
	if (isnan(result->se))
		mc_note_add(&result->note, "se needs two verdicts in each sampled stratum");
	else if (!mc_is_exact(result) && measure->kind != MC_PRECISION &&
			 measure->kind != MC_ACCURACY_DIFFERENCE &&
			 misses_are_unseen(audit, measure, (McStrata){heaviest, heaviest + 1}))
	{
		result->se_is_too_small = true;
		mc_note_add(&result->note,
					"se is too small, as stratum \"%s\" shows no yes: use the interval",
					mc_stratum_name(&audit->design, &audit->design.strata[heaviest]).text);
	}
}

/* Warn of a group's or a subgroup's figure that rests on few verdicts. */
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
	for (const McStratumTally *stratum = tally.strata; stratum < tally.strata + tally.n_strata;
		 stratum++)
		if (stratum->stratum->kind != MC_STRATUM_AGREEMENT)
			verdicts +=
				mc_answered(stratum, MC_AS_DECIDED) - stratum->works[MC_AS_DECIDED][MC_OUTSIDE];

	/* A group's figure that no verdict bears on is withheld, with a note of its own. */
	if (verdicts < MC_FEW_VERDICTS && (verdicts > 0 || measure->subgroup != MC_ALL_SUBGROUPS))
		mc_note_add(note, "%s %.0f verdict%s",
					measure->subgroup == MC_ALL_SUBGROUPS
						? "this rests on only"
						: "the subgroup is too thin to say much: this rests on",
					verdicts, verdicts == 1 ? "" : "s");
}

/* How many of a group's works have a verdict that decides. */
double
mc_group_verdicts(const McAudit *audit, int group)
{
	McSamplePart sample = mc_sample_of(audit, group);
	double verdicts = 0;

	for (const McSampled *sampled = sample.first; sampled < sample.end; sampled++)
		if (sampled->verdict >= 0 &&
			audit->design.strata[sampled->stratum].kind != MC_STRATUM_AGREEMENT)
			verdicts += sampled->works;

	/* A plan's sample is of fractions, whose sum may miss the whole number by a trace. */
	return round(verdicts);
}

/*
 * Has a group enough verdicts for figures of its own?  If not, say why.  A group of a few works has
 * not, even when all are coded: its exact figure would be read as one about such works in general.
 * Agreements count as works but are no verdicts, so a group with a few conflicts needs them all.
 */
static bool
is_thick_enough(const McAudit *audit, int group, McNote *note)
{
	McStrata strata = mc_strata_of(&audit->design, group);
	double verdicts = mc_group_verdicts(audit, group);
	double works = 0;
	double needed = 0;

	for (int h = strata.first; h < strata.end; h++)
	{
		const McStratum *stratum = &audit->design.strata[h];

		works += (double) stratum->population;
		if (stratum->kind != MC_STRATUM_AGREEMENT)
			needed = fmin(needed + (double) stratum->population, MC_LEAST_GROUP_SAMPLE);
	}
	if (works == 0)
		mc_note_add(note, "the group is empty: none of its works has a %s",
					audit->design.aim == MC_AIM_TEACHERS ? "vote of both teachers" : "prediction");
	else if (works < MC_LEAST_GROUP_SAMPLE)
		mc_note_add(note, "the group is too thin: a figure needs %d works, and it has %.0f",
					MC_LEAST_GROUP_SAMPLE, works);
	else if (verdicts < needed)
		mc_note_add(note, "the group is too thin: a figure needs %.0f verdict%s, and it has %.0f",
					needed, needed == 1 ? "" : "s", verdicts);
	else
		return true;
	return false;
}

static McLeftOut
count_left_out(const McTally *tally)
{
	McLeftOut left_out = {0};

	for (int h = 0; h < tally->n_strata; h++)
	{
		left_out.pending += tally->strata[h].pending;
		left_out.unresolved += tally->strata[h].unresolved;
		left_out.split += tally->strata[h].split;
	}
	return left_out;
}

/* Say which sampled works an estimate leaves out. */
void
mc_note_left_out(McQuestion question, McEstimate *result)
{
	McLeftOut works = result->left_out;

	if (works.pending + works.unresolved + works.split > 0)
		mc_note_add(&result->note, "left out: %.0f pending, %.0f unresolved, %.0f split",
					works.pending, works.unresolved, works.split);
	if (works.unresolved + works.split > 0 && !isnan(result->low))
		mc_note_add(&result->note, "the interval covers the unresolved and split being %s",
					mc_asks_yes_no(question) ? "all yes or all no" : "of any label");
}

/* One measure, with its standard error and 95% interval. */
McEstimate
mc_audit_estimate(const McAudit *audit, const McMeasure *measure)
{
	McEstimate result = {NAN, NAN, NAN, NAN, {""}};
	McTally tally;

	mc_tally(audit, measure, &tally);
	if ((measure->group == MC_ALL_GROUPS || is_thick_enough(audit, measure->group, &result.note)) &&
		is_estimable(audit, measure, &tally, &result.note))
	{
		McRatio point = mc_tally_estimate(&tally);
		McInterval interval = mc_tally_interval(&tally);

		/* The two are computed apart, and where they should be equal a last bit may differ. */
		result.estimate =
			isnan(point.estimate) ? NAN : fmin(fmax(point.estimate, interval.low), interval.high);
		result.se = point.se;
		result.low = interval.low;
		result.high = interval.high;
		if ((measure->group != MC_ALL_GROUPS || measure->subgroup != MC_ALL_SUBGROUPS) &&
			!mc_is_exact(&result))
			note_thinness(audit, measure, &result.note);
		qualify_estimate(audit, measure, &tally, &result);
		qualify_error(audit, measure, &result);
	}
	result.left_out = count_left_out(&tally);
	mc_note_left_out(audit->design.question, &result);
	return result;
}
