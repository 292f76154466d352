/* The names of an audit's aims and strata, and what can be told from a stratum's kind. */
#include "core/statistics/audit_design.h"

#include <stdio.h>
#include <string.h>

const char *const mc_aim_names[MC_NO_AIM] = {"prevalence", "precision", "labels", "teachers"};

static const char *const kind_names[MC_STRATUM_KINDS] = {
	"consensus",	 "codex_only",	   "gemma_only",	 "candidate_only", "neither",
	"neither_top_2", "neither_next_4", "neither_next_9", "neither_rest",   "conflict",
	"agreement",	 "rare_agreed",	   "rare_disputed",	 "agreed",		   "disputed"};

/* Can a question be audited with this aim? */
bool
mc_aim_suits(McAim aim, McQuestion question)
{
	return aim == MC_AIM_TEACHERS || (aim == MC_AIM_LABELS) != mc_asks_yes_no(question);
}

/* The name of a stratum, without that of its group. */
McStratumName
mc_name_within_group(McQuestion question, const McStratum *stratum)
{
	bool has_label = stratum->kind >= MC_STRATUM_LABEL_AGREED;
	McStratumName name;

	(void) snprintf(name.text, sizeof(name.text), "%s%s%s",
					has_label ? mc_answer_name(question, stratum->label) : "", has_label ? "_" : "",
					kind_names[stratum->kind]);
	return name;
}

/* The name of a stratum for a note, in which a group's long name is cut short. */
McStratumName
mc_stratum_name(const McDesign *design, const McStratum *stratum)
{
	McStratumName own = mc_name_within_group(design->question, stratum);
	McStratumName name;
	const char *group;

	if (!mc_has_groups(design))
		return own;
	group = design->group_names[stratum->group];
	(void) snprintf(name.text, sizeof(name.text), "%s" MC_GROUP_SEPARATOR "%s",
					mc_excerpt(group, strlen(group)).text, own.text);
	return name;
}

/* Set the kind and label of the stratum that has this name in its group, if there can be one. */
bool
mc_find_stratum(McQuestion question, const char *name, McStratum *stratum)
{
	McStratumKind first = mc_asks_yes_no(question) ? MC_STRATUM_CONSENSUS : MC_STRATUM_CONFLICT;
	McStratumKind end = mc_asks_yes_no(question) ? MC_STRATUM_RARE_AGREED : MC_STRATUM_KINDS;

	for (stratum->kind = first; stratum->kind < end; stratum->kind++)
	{
		int labels = stratum->kind >= MC_STRATUM_LABEL_AGREED ? mc_answers(question) : 1;

		for (stratum->label = 0; stratum->label < labels; stratum->label++)
			if (strcmp(mc_name_within_group(question, stratum).text, name) == 0)
				return true;
	}
	return false;
}

/* The strata of one group, or of MC_ALL_GROUPS. */
McStrata
mc_strata_of(const McDesign *design, int group)
{
	McStrata strata = {0, design->n_strata};

	if (group == MC_ALL_GROUPS)
		return strata;
	while (strata.first < design->n_strata && design->strata[strata.first].group < group)
		strata.first++;
	strata.end = strata.first;
	while (strata.end < design->n_strata && design->strata[strata.end].group == group)
		strata.end++;
	return strata;
}

/* On a one-label head, can Gemma have given this label to a work of this stratum? */
bool
mc_has_gemma_label(const McDesign *design, int stratum, int label)
{
	const McStratum *asked = &design->strata[stratum];
	McStratumKind own_kind =
		mc_is_agreed_label(asked->kind) ? MC_STRATUM_LABEL_AGREED : MC_STRATUM_LABEL_DISPUTED;

	if (!mc_is_rare_label(asked->kind))
		return asked->label == label;

	/* A group's rare labels come last, and are those that have no stratum of their own. */
	for (int h = stratum - 1; h >= 0 && design->strata[h].group == asked->group; h--)
		if (design->strata[h].kind == own_kind && design->strata[h].label == label)
			return false;
	return true;
}
