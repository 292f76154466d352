/* The measures that can be asked of an audit. */
#include "core/statistics/audit.h"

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
	int labels = design->aim == MC_AIM_LABELS ? mc_answers(design->question) : 0;
	int n = 0;

	if (design->aim == MC_AIM_LABELS)
	{
		for (; n < labels; n++)
			measures[n] = (McMeasure){"share", MC_SHARE, .answer = n};
		measures[n++] = (McMeasure){"codex_accuracy", MC_ACCURACY, MC_CODEX};
		measures[n++] = (McMeasure){"gemma_accuracy", MC_ACCURACY, MC_GEMMA};
	}
	else if (design->aim != MC_AIM_TEACHERS)
		for (; n < MC_LENGTHOF(of_yes_no); n++)
		{
			measures[n] = of_yes_no[n];
			measures[n].answer = MC_YES;
		}
	measures[n++] = (McMeasure){"accuracy_difference", MC_ACCURACY_DIFFERENCE};

	/* Each label has the measures that a teacher's yes has. */
	for (int i = 0; i < MC_LENGTHOF(of_yes_no); i++)
		for (int label = 0; label < labels && mc_judges_a_teacher(&of_yes_no[i]); label++)
		{
			measures[n] = of_yes_no[i];
			measures[n++].answer = label;
		}

	for (int i = 0; i < n; i++)
	{
		measures[i].group = MC_ALL_GROUPS;
		measures[i].subgroup = MC_ALL_SUBGROUPS;
	}
	return n;
}
