#include "core/prediction/vocabulary.h"

#include <stdio.h>

#include "core/util/spelling.h"

/* The order is that of the blob's score arrays, and part of the packed format. */
const McLabel mc_labels[MC_LABELS] = {
	{"metaresearch", "Metaresearch", "Métarecherche"},
	{"metaepi_narrow", "Meta-epidemiology (narrow)", "Méta-épidémiologie (sens strict)"},
	{"metaepi_broad", "Meta-epidemiology (broad)", "Méta-épidémiologie (sens large)"},
	{"bibliometrics", "Bibliometrics", "Bibliométrie"},
	{"sts", "Science and technology studies", "Études des sciences et des technologies"},
	{"scholarly_communication", "Scholarly communication", "Communication savante"},
	{"open_science", "Open science", "Science ouverte"},
	{"research_integrity", "Research integrity", "Intégrité de la recherche"},
	{"insufficient_payload", "Insufficient payload (model declined to judge)",
	 "Charge utile insuffisante (le modèle a refusé de juger)"},
	{"about_ca_system", "About the Canadian research system",
	 "Sur le système de recherche canadien"},
	{"about_ca_topic", "About a Canadian topic", "Sur un sujet canadien"},
	{"not_metaresearch", "Not metaresearch", "Hors métarecherche"},
	{"methods", "Methods", "Méthodes"},
	{"reporting", "Reporting", "Présentation des résultats"},
	{"reproducibility", "Reproducibility", "Reproductibilité"},
	{"evaluation", "Evaluation", "Évaluation"},
	{"incentives", "Incentives", "Incitatifs"},
	{"randomized_trial", "Randomized trial", "Essai randomisé"},
	{"nonrandomized_trial", "Non-randomized trial", "Essai non randomisé"},
	{"observational", "Observational", "Observationnel"},
	{"systematic_review", "Systematic review", "Revue systématique"},
	{"meta_analysis", "Meta-analysis", "Méta-analyse"},
	{"case_report", "Case report", "Étude de cas"},
	{"qualitative", "Qualitative", "Qualitatif"},
	{"simulation_or_modeling", "Simulation or modeling", "Simulation ou modélisation"},
	{"bench_or_experimental", "Bench or experimental", "Expérimental (laboratoire)"},
	{"theoretical_or_conceptual", "Theoretical or conceptual", "Théorique ou conceptuel"},
	{"not_applicable", "Not applicable", "Sans objet"},
	{"design_other", "Other design", "Autre devis"},
	{"empirical", "Empirical", "Empirique"},
	{"review", "Review", "Synthèse"},
	{"methods", "Methods", "Méthodes"},
	{"commentary", "Commentary", "Commentaire"},
	{"editorial", "Editorial", "Éditorial"},
	{"protocol", "Protocol", "Protocole"},
	{"dataset", "Dataset", "Jeu de données"},
	{"software", "Software", "Logiciel"},
	{"other", "Other", "Autre"},
};

const McChoice mc_choices[MC_CHOICES] = {
	{"domain", MC_FIRST_DOMAIN, MC_DOMAINS},
	{"study_design", MC_FIRST_STUDY_DESIGN, MC_STUDY_DESIGNS},
	{"genre", MC_FIRST_GENRE, MC_GENRES},
};

const char *const mc_teacher_names[MC_TEACHERS] = {"codex", "gemma"};

/* A yes/no head has the name of its only label. */
const char *
mc_head_name(int head)
{
	return mc_is_yes_no(head) ? mc_labels[head].name : mc_choice_of(head)->name;
}

/* The head that a label belongs to. */
int
mc_head_of_label(int label)
{
	int head = MC_HEADS - 1;

	if (label < MC_YES_NO_HEADS)
		return label;
	while (label < mc_choice_of(head)->first)
		head--;
	return head;
}

/* Spell a label as a label set does: "sts", but "genre=review". */
McLabelSpelling
mc_spell_label(int label)
{
	McLabelSpelling spelling;
	int head = mc_head_of_label(label);

	if (mc_is_yes_no(head))
		(void) snprintf(spelling.text, sizeof(spelling.text), "%s", mc_labels[label].name);
	else
		(void) snprintf(spelling.text, sizeof(spelling.text), "%s=%s", mc_head_name(head),
						mc_labels[label].name);
	return spelling;
}

/* The position of a name among count labels from first, or -1. */
int
mc_find_label(const char *name, size_t length, int first, int count)
{
	for (int i = 0; i < count; i++)
		if (mc_word_equals(name, length, mc_labels[first + i].name))
			return i;
	return -1;
}

/* Look up a head by name. */
bool
mc_find_head(const char *name, size_t length, int *head, McError *error)
{
	McSpeller speller = mc_speller(name, length);

	for (*head = 0; *head < MC_HEADS; (*head)++)
		if (mc_word_equals(name, length, mc_head_name(*head)))
			return true;

	mc_set_error(error, MC_INVALID, "unknown head \"%s\"", mc_excerpt(name, length).text);
	for (int i = 0; i < MC_HEADS; i++)
		mc_speller_offer(&speller, mc_head_name(i));
	mc_speller_hint(&speller, error);
	return false;
}
