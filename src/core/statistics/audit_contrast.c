/*
 * Differences, ratios and trends between the groups of an audit.  The groups are drawn
 * independently, so each contrast follows from their own estimates and intervals.
 */
#include "core/statistics/audit_contrast.h"

#include <math.h>
#include <string.h>

#include "core/statistics/audit_tally.h"

const char *const mc_contrast_names[MC_CONTRAST_KINDS] = {"difference", "ratio", "trend"};

/* The groups that a contrast needs, each with its weight.  A ratio has those of a difference. */
typedef struct Terms
{
	int count;
	int groups[MC_MAX_GROUPS];
	double weights[MC_MAX_GROUPS];
} Terms;

/* The contrasts of a design against one group, with those of each answer together. */
int
mc_audit_contrasts(const McDesign *design, const McGroup *groups, int reference,
				   McContrast contrasts[MC_MAX_CONTRASTS])
{
	int n = 0;

	for (int answer = mc_first_measured_answer(design->question);
		 answer < mc_answers(design->question); answer++)
	{
		for (McContrastKind kind = MC_DIFFERENCE; kind <= MC_RATIO; kind++)
			for (int group = 0; group < design->n_groups; group++)
				if (group != reference)
					contrasts[n++] = (McContrast){kind, answer, group, reference};
		if (!isnan(groups[0].position))
			contrasts[n++] = (McContrast){MC_TREND, answer, MC_ALL_GROUPS, MC_ALL_GROUPS};
	}
	return n;
}

/* Estimate one answer's share of one group. */
static void
find_share(const McAudit *audit, const McMeasure *measure, double candidates, McGroupShare *share)
{
	McStrata strata = mc_strata_of(&audit->design, measure->group);
	McEstimate *corrected = &share->corrected;
	double works = 0;

	for (int h = strata.first; h < strata.end; h++)
		works += (double) audit->design.strata[h].population;
	*corrected = mc_audit_estimate(audit, measure);
	share->machine = works > 0 ? candidates / works : NAN;
	share->works = works;
	share->verdicts = mc_group_verdicts(audit, measure->group);
	share->as_decided = (McCount){corrected->estimate, {corrected->low, corrected->high}};
	share->at_lowest = share->at_highest = share->as_decided;

	if (!isnan(corrected->estimate) &&
		corrected->left_out.unresolved + corrected->left_out.split > 0)
	{
		McTally tally;

		mc_tally(audit, measure, &tally);
		share->as_decided = mc_tally_scenario(&tally, MC_AS_DECIDED);
		share->at_lowest = mc_tally_scenario(&tally, MC_AT_LOWEST);
		share->at_highest = mc_tally_scenario(&tally, MC_AT_HIGHEST);
	}
}

/* Estimate one answer's share of every group.  The audit's aim must not be "teachers". */
void
mc_compare(McComparison *comparison, const McAudit *audit, const McGroup *groups, int answer)
{
	McMeasure measure = {.kind = mc_asks_yes_no(audit->design.question) ? MC_PREVALENCE : MC_SHARE,
						 .answer = answer,
						 .subgroup = MC_ALL_SUBGROUPS};

	comparison->audit = audit;
	comparison->groups = groups;
	comparison->answer = answer;
	for (measure.group = 0; measure.group < audit->design.n_groups; measure.group++)
		find_share(audit, &measure, groups[measure.group].candidates[answer],
				   &comparison->shares[measure.group]);
}

/* The terms of a contrast.  A trend is a least-squares slope, which needs two positions. */
static bool
find_terms(const McComparison *comparison, const McContrast *contrast, Terms *terms)
{
	const McGroup *groups = comparison->groups;
	double mean = 0;
	double squares = 0;

	if (contrast->kind != MC_TREND)
	{
		*terms = (Terms){2, {contrast->group, contrast->reference}, {1, -1}};
		return true;
	}

	/* Positions are taken from the first, so that equal ones cancel exactly. */
	terms->count = comparison->audit->design.n_groups;
	for (int i = 0; i < terms->count; i++)
		mean += (groups[i].position - groups[0].position) / terms->count;
	for (int i = 0; i < terms->count; i++)
	{
		terms->groups[i] = i;
		terms->weights[i] = groups[i].position - groups[0].position - mean;
		squares += terms->weights[i] * terms->weights[i];
	}
	for (int i = 0; i < terms->count && squares > 0; i++)
		terms->weights[i] /= squares;
	return squares > 0 && isfinite(squares);
}

/* The value of a contrast, given the share of each of its terms. */
static double
combine(McContrastKind kind, const Terms *terms, const double *shares)
{
	double sum = 0;

	if (kind == MC_RATIO)
		return shares[1] > 0 ? shares[0] / shares[1] : NAN;

	/* The weights add up to 0, so this changes nothing, but that equal shares give exactly 0. */
	for (int i = 0; i < terms->count; i++)
		sum += terms->weights[i] * (shares[i] - shares[0]);
	return sum;
}

/* A contrast of the groups' shares of candidates, which no verdict has corrected. */
double
mc_machine_contrast(const McComparison *comparison, const McContrast *contrast)
{
	double shares[MC_MAX_GROUPS] = {0};
	Terms terms;

	if (!find_terms(comparison, contrast, &terms))
		return NAN;
	for (int i = 0; i < terms.count; i++)
		shares[i] = comparison->shares[terms.groups[i]].machine;
	return combine(contrast->kind, &terms, shares);
}

/*
 * A contrast's interval with the unresolved and split works left out, if the direction is 0.  Else
 * they have the verdicts that push the contrast furthest down, for -1, or up, for 1.
 *
 * What those works hide is a bias, and biases add up where independent errors partly cancel.  So it
 * would not do to combine intervals that had each been widened for them already.
 */
static McInterval
interval_towards(const McComparison *comparison, McContrastKind kind, const Terms *terms,
				 int direction)
{
	McTerm shares[MC_MAX_GROUPS] = {0};

	for (int i = 0; i < terms->count; i++)
	{
		const McGroupShare *share = &comparison->shares[terms->groups[i]];

		shares[i] = (McTerm){share->as_decided, share->works, terms->weights[i]};
		if (direction != 0)
			shares[i].share =
				direction * terms->weights[i] > 0 ? share->at_highest : share->at_lowest;
	}
	return kind == MC_RATIO ? mc_ratio_interval(shares[0], shares[1])
							: mc_sum_interval(shares, terms->count);
}

/* Give a contrast its estimate, its linearised standard error and its interval. */
static void
find_figures(const McComparison *comparison, McContrastKind kind, const Terms *terms,
			 McEstimate *result)
{
	McInterval interval = interval_towards(comparison, kind, terms, 0);
	double shares[MC_MAX_GROUPS] = {0};
	double variance = 0;

	for (int i = 0; i < terms->count; i++)
		shares[i] = comparison->shares[terms->groups[i]].corrected.estimate;
	result->estimate = combine(kind, terms, shares);
	for (int i = 0; i < terms->count; i++)
	{
		double slope = terms->weights[i];

		if (kind == MC_RATIO)
			slope = (i == 0 ? 1 : -result->estimate) / shares[1];
		variance += pow(slope * comparison->shares[terms->groups[i]].corrected.se, 2);
	}
	result->se = isnan(result->estimate) ? NAN : sqrt(variance);

	/* The estimate is computed apart, and where it equals an end a last bit may differ. */
	result->low = fmin(fmin(interval.low, interval_towards(comparison, kind, terms, -1).low),
					   result->estimate);
	result->high = fmax(fmax(interval.high, interval_towards(comparison, kind, terms, 1).high),
						result->estimate);
}

static McExcerpt
name_of(const McComparison *comparison, int group)
{
	const char *name = comparison->audit->design.group_names[group];

	return mc_excerpt(name, strlen(name));
}

/* Has every group of a contrast a share?  If not, say why the first that lacks one does. */
static bool
has_shares(const McComparison *comparison, const Terms *terms, McNote *note)
{
	int lacking = 0;

	for (int i = 0; i < terms->count; i++)
	{
		const McEstimate *share = &comparison->shares[terms->groups[i]].corrected;

		if (isnan(share->estimate) && lacking++ == 0)
			mc_note_add(note, "group \"%s\" has no figure (%s)",
						name_of(comparison, terms->groups[i]).text, share->note.text);
	}
	if (lacking > 1)
		mc_note_add(note, "%d groups in all have none", lacking);
	return lacking == 0;
}

/* Withdraw what a ratio cannot have when the reference shows no work with the answer. */
static void
qualify_ratio(const McGroupShare *reference, McEstimate *result)
{
	if (reference->corrected.high == 0)
	{
		result->low = result->high = NAN;
		mc_note_add(&result->note, "the ratio is undefined, as the reference's share is 0");
	}
	else if (isinf(result->high))
	{
		result->high = NAN;
		mc_note_add(&result->note, "only a lower bound, as the reference's share may be 0");
	}
}

/* Pass on the caveats of a contrast's groups. */
static void
note_caveats(const McComparison *comparison, const Terms *terms, McEstimate *result)
{
	double fewest = MC_FEW_VERDICTS;
	int thinnest = -1;
	int unvaried = -1;

	for (int i = 0; i < terms->count; i++)
	{
		const McGroupShare *share = &comparison->shares[terms->groups[i]];

		result->left_out.pending += share->corrected.left_out.pending;
		result->left_out.unresolved += share->corrected.left_out.unresolved;
		result->left_out.split += share->corrected.left_out.split;
		result->se_is_too_small |= share->corrected.se_is_too_small;
		if (share->corrected.se == 0 && !mc_is_exact(&share->corrected))
			unvaried = terms->groups[i];
		if (share->verdicts < fewest)
		{
			fewest = share->verdicts;
			thinnest = terms->groups[i];
		}
	}
	if (thinnest >= 0)
		mc_note_add(&result->note, "group \"%s\" has only %.0f verdicts",
					name_of(comparison, thinnest).text, fewest);
	if (!isnan(result->estimate) && isnan(result->se))
		mc_note_add(&result->note, "se needs two verdicts in each sampled stratum");
	else if (!isnan(result->estimate) && result->se_is_too_small)
		mc_note_add(&result->note,
					"se is too small, as a group's \"neither\" shows no yes: use the interval");
	else if (!isnan(result->estimate) && unvaried >= 0)
		mc_note_add(&result->note,
					"se is too small, as group \"%s\" shows no variation within its strata: use "
					"the interval",
					name_of(comparison, unvaried).text);
	mc_note_left_out(comparison->audit->design.question, result);
}

/* One contrast, with its standard error and 95% interval. */
McEstimate
mc_contrast_estimate(const McComparison *comparison, const McContrast *contrast)
{
	const McDesign *design = &comparison->audit->design;
	McEstimate result = {NAN, NAN, NAN, NAN, {""}};
	Terms terms;

	if (!find_terms(comparison, contrast, &terms))
	{
		mc_note_add(&result.note, "a trend needs groups at different positions");
		return result;
	}
	if (!has_shares(comparison, &terms, &result.note))
		return result;

	find_figures(comparison, contrast->kind, &terms, &result);
	if (contrast->kind == MC_RATIO)
		qualify_ratio(&comparison->shares[contrast->reference], &result);
	note_caveats(comparison, &terms, &result);
	if (!isnan(result.low) &&
		(!mc_asks_yes_no(design->question) || (design->n_groups > 2 && contrast->kind != MC_TREND)))
		mc_note_add(&result.note,
					"each interval is 95%% by itself, so the best-looking of many is no finding");
	return result;
}
