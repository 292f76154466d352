/* What each sampled work counts as, for one measure. */
#include "core/statistics/audit_tally.h"

#include <stddef.h>
#include <string.h>

typedef enum Extent
{
	NONE,
	SOME,
	ALL
} Extent;

/* How many of a stratum's works have the yes of a teacher, or are a candidate or a consensus. */
static Extent
yeses_in(McStratumKind kind, int decider)
{
	if (kind == MC_STRATUM_CONSENSUS)
		return ALL;
	if (mc_is_neither(kind) || decider == MC_CONSENSUS)
		return NONE;
	if (decider == MC_CANDIDATE)
		return ALL;
	if (kind == MC_STRATUM_CANDIDATE_ONLY)
		return SOME;
	return (kind == MC_STRATUM_CODEX_ONLY) == (decider == MC_CODEX) ? ALL : NONE;
}

/* How many of a stratum's works have the label whose precision or recall is measured. */
static Extent
labelled_in(const McDesign *design, int stratum, const McMeasure *measure)
{
	McStratumKind kind = design->strata[stratum].kind;
	Extent of_gemma = mc_is_rare_label(kind) ? SOME : ALL;

	if (mc_asks_yes_no(design->question))
		return yeses_in(kind, measure->of);
	if (!mc_has_gemma_label(design, stratum, measure->answer))
		of_gemma = NONE;
	if (measure->of == MC_GEMMA || mc_is_agreed_label(kind))
		return of_gemma;
	return of_gemma == ALL ? NONE : SOME;
}

/* Do these works have the label whose precision or recall is measured? */
static bool
is_labelled(const McAudit *audit, const McMeasure *measure, const McSampled *sampled)
{
	Extent extent = labelled_in(&audit->design, sampled->stratum, measure);

	return extent == SOME ? sampled->votes[measure->of] == measure->answer : extent == ALL;
}

/* Which teacher is right, where both gave an answer. */
static McSide
winner(McQuestion question, const int *votes, int verdict)
{
	if (mc_asks_yes_no(question) &&
		(votes[MC_CODEX] == MC_ABSTAIN || votes[MC_GEMMA] == MC_ABSTAIN))
		return MC_OUTSIDE;
	if (votes[MC_CODEX] == votes[MC_GEMMA])
		return MC_MISS;
	if (verdict == votes[MC_CODEX])
		return MC_HIT;
	return verdict == votes[MC_GEMMA] ? MC_LOSS : MC_MISS;
}

/* What these works count as, if this is their verdict. */
static McSide
side_of(const McAudit *audit, const McMeasure *measure, const McSampled *sampled, int verdict)
{
	/* A subgroup's total is a share of all the works, since their number is known. */
	if (!mc_is_in_subgroup(sampled, measure))
		return measure->kind == MC_TOTAL ? MC_MISS : MC_OUTSIDE;

	switch (measure->kind)
	{
		case MC_PRECISION:
			if (!is_labelled(audit, measure, sampled))
				return MC_OUTSIDE;
			break;
		case MC_RECALL:
			if (verdict != measure->answer)
				return MC_OUTSIDE;
			return is_labelled(audit, measure, sampled) ? MC_HIT : MC_MISS;
		case MC_ACCURACY:
			return verdict == sampled->votes[measure->of] ? MC_HIT : MC_MISS;
		case MC_ACCURACY_DIFFERENCE:
			return winner(audit->design.question, sampled->votes, verdict);
		case MC_PREVALENCE:
		case MC_TOTAL:
		case MC_SHARE:
			break;
	}
	return verdict == measure->answer ? MC_HIT : MC_MISS;
}

/* The side of the verdict that would raise the measure most, or lower it most. */
static McSide
extreme_side(const McAudit *audit, const McMeasure *measure, const McSampled *sampled, bool raise)
{
	static const int effect[MC_SIDES] = {
		[MC_LOSS] = 0, [MC_MISS] = 1, [MC_OUTSIDE] = 2, [MC_HIT] = 3};
	McSide extreme = side_of(audit, measure, sampled, 0);

	for (int verdict = 1; verdict < mc_answers(audit->design.question); verdict++)
	{
		McSide side = side_of(audit, measure, sampled, verdict);

		if ((effect[side] > effect[extreme]) == raise)
			extreme = side;
	}
	return extreme;
}

/*
 * Add works that are unresolved or split.  Two scenarios have them all lower the measure and all
 * raise it.  For recall, two more have those with the label do one and the others the opposite.
 */
static void
add_doubtful(const McAudit *audit, const McMeasure *measure, const McSampled *sampled,
			 McTally *tally, McStratumTally *stratum)
{
	bool opposes = measure->kind == MC_RECALL && !is_labelled(audit, measure, sampled);

	tally->n_scenarios = measure->kind == MC_RECALL ? MC_SCENARIOS : MC_AT_HIGHEST + 1;
	for (int scenario = MC_AT_LOWEST; scenario < MC_SCENARIOS; scenario++)
	{
		bool raise = (scenario % 2 == 0) != (opposes && scenario > MC_AT_HIGHEST);

		stratum->works[scenario][extreme_side(audit, measure, sampled, raise)] += sampled->works;
	}
	*(sampled->verdict == MC_SPLIT ? &stratum->split : &stratum->unresolved) += sampled->works;
}

static bool
can_have_conflicts(McStratumKind kind)
{
	return kind != MC_STRATUM_CONSENSUS && !mc_is_neither(kind) && kind != MC_STRATUM_AGREEMENT &&
		   !mc_is_agreed_label(kind);
}

/* Say which sides a stratum can have. */
static void
define_stratum(const McDesign *design, int h, const McMeasure *measure, McTally *tally)
{
	const McStratum *stratum = &design->strata[h];
	McStratumTally *defined = &tally->strata[tally->n_strata++];

	memset(defined, 0, sizeof(*defined));
	defined->stratum = stratum;
	defined->can_hit = defined->can_miss = true;
	if (mc_judges_a_label(measure))
	{
		Extent labelled = labelled_in(design, h, measure);

		defined->can_hit = labelled != NONE;
		defined->can_miss = labelled != (measure->kind == MC_RECALL ? ALL : NONE);
		tally->is_partial |= labelled == SOME && stratum->population > 0;
	}
	else if (measure->kind == MC_ACCURACY_DIFFERENCE)
		defined->can_hit = can_have_conflicts(stratum->kind);
	if (defined->can_hit || defined->can_miss)
		defined->population = (double) stratum->population;
}

/* Where the sample of a group begins, or would if it had one. */
static const McSampled *
start_of_group(const McAudit *audit, int group)
{
	int low = 0;
	int high = audit->n_sampled;

	while (low < high)
	{
		int middle = low + (high - low) / 2;

		if (audit->design.strata[audit->sample[middle].stratum].group < group)
			low = middle + 1;
		else
			high = middle;
	}
	return audit->sample + low;
}

/* The sample of one group, or of MC_ALL_GROUPS. */
McSamplePart
mc_sample_of(const McAudit *audit, int group)
{
	if (group == MC_ALL_GROUPS)
		return (McSamplePart){audit->sample, audit->sample + audit->n_sampled};
	return (McSamplePart){start_of_group(audit, group), start_of_group(audit, group + 1)};
}

/*
 * Groups often have a stratum of a work or two.  If the coders can decide none of them, no wave can
 * give it a verdict, and it would cost the group its figures for good.  So the estimate is of the
 * other works, while the interval's scenarios still give these every verdict.
 */
static void
pass_over_tiny_strata(McTally *tally)
{
	for (McStratumTally *stratum = tally->strata; stratum < tally->strata + tally->n_strata;
		 stratum++)
		if (stratum->population <= MC_LEAST_STRATUM_SAMPLE &&
			stratum->unresolved + stratum->split == stratum->population)
			stratum->works[MC_AS_DECIDED][MC_OUTSIDE] = stratum->population;
}

/* Count an audit's sample for one measure. */
void
mc_tally(const McAudit *audit, const McMeasure *measure, McTally *tally)
{
	McStrata strata = mc_strata_of(&audit->design, measure->group);
	McSamplePart sample = mc_sample_of(audit, measure->group);

	tally->kind = measure->kind;
	tally->has_aim = audit->design.aim != MC_NO_AIM;
	tally->has_groups = mc_has_groups(&audit->design);
	tally->is_partial = measure->subgroup != MC_ALL_SUBGROUPS && measure->kind != MC_TOTAL;
	tally->n_scenarios = 1;
	tally->n_strata = 0;
	for (int h = strata.first; h < strata.end; h++)
		define_stratum(&audit->design, h, measure, tally);

	for (const McSampled *sampled = sample.first; sampled < sample.end; sampled++)
	{
		McStratumTally *stratum = &tally->strata[sampled->stratum - strata.first];

		if (stratum->population == 0 || sampled->works == 0)
			continue;
		if (sampled->verdict >= 0 || stratum->stratum->kind == MC_STRATUM_AGREEMENT)
		{
			McSide side = side_of(audit, measure, sampled, sampled->verdict);

			for (int scenario = 0; scenario < MC_SCENARIOS; scenario++)
				stratum->works[scenario][side] += sampled->works;
		}
		else if (sampled->verdict == MC_PENDING)
			stratum->pending += sampled->works;
		else
			add_doubtful(audit, measure, sampled, tally, stratum);
	}
	if (tally->has_groups)
		pass_over_tiny_strata(tally);
}

/* Copy a tally.  An assignment would also copy the room for strata, of which most is unused. */
void
mc_copy_tally(const McTally *tally, McTally *copy)
{
	memcpy(copy, tally, offsetof(McTally, strata) + tally->n_strata * sizeof(McStratumTally));
}
