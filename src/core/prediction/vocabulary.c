#include "core/prediction/vocabulary.h"

#include <stdio.h>

#include "core/util/spelling.h"

/* The order is that of the blob's score arrays, and part of the packed format. */
const McLabel mc_labels[MC_LABELS] = {
	{"metaresearch",
	 "Metaresearch",
	 "Métarecherche",
	 {"Studies how research is done, reported, verified, corrected or rewarded. A work that only uses or invents a method does not count.",
	  "Étudie la façon dont la recherche est menée, rapportée, vérifiée, corrigée ou récompensée. Un travail qui ne fait qu’employer ou inventer une méthode ne compte pas."}},
	{"metaepi_narrow",
	 "Meta-epidemiology (narrow)",
	 "Méta-épidémiologie (sens strict)",
	 {"Compares clinical studies to learn how features of their design or conduct change the effects that they report.",
	  "Compare des études cliniques pour savoir comment leur devis ou leur conduite modifie les effets qu’elles rapportent."}},
	{"metaepi_broad",
	 "Meta-epidemiology (broad)",
	 "Méta-épidémiologie (sens large)",
	 {"Analyses a set of studies, with the study rather than the patient as its unit.",
	  "Analyse un ensemble d’études, en prenant pour unité l’étude plutôt que le patient."}},
	{"bibliometrics",
	 "Bibliometrics",
	 "Bibliométrie",
	 {"Measures a body of publications, or the citations among them.",
	  "Mesure un corpus de publications, ou les citations qui les relient."}},
	{"sts",
	 "Science and technology studies",
	 "Études des sciences et des technologies",
	 {"Examines science or technology as a social practice, today or in the past.",
	  "Examine la science ou la technologie comme une pratique sociale, actuelle ou passée."}},
	{"scholarly_communication",
	 "Scholarly communication",
	 "Communication savante",
	 {"Is about how scholars publish, share, find and use information.",
	  "Porte sur la façon dont les chercheurs publient, partagent, trouvent et utilisent l’information."}},
	{"open_science",
	 "Open science",
	 "Science ouverte",
	 {"Is about opening research to everyone, or widening who takes part in producing it.",
	  "Porte sur l’ouverture de la recherche à tous, ou sur l’élargissement du cercle de ceux qui la produisent."}},
	{"research_integrity",
	 "Research integrity",
	 "Intégrité de la recherche",
	 {"Studies misconduct, questionable practices, retractions, authorship or the ethics of publishing.",
	  "Étudie l’inconduite, les pratiques douteuses, les rétractations, la qualité d’auteur ou l’éthique de la publication."}},
	{"insufficient_payload",
	 "Insufficient payload (model declined to judge)",
	 "Charge utile insuffisante (le modèle a refusé de juger)",
	 {"Has a title or abstract so garbled or empty of meaning that its subject cannot be told.",
	  "A un titre ou un résumé si altéré ou si vide de sens qu’on ne peut en connaître le sujet."}},
	{"about_ca_system",
	 "About the Canadian research system",
	 "Sur le système de recherche canadien",
	 {"Is about how research is organised, funded or done in Canada. Taking place in Canada is not enough.",
	  "Porte sur l’organisation, le financement ou la pratique de la recherche au Canada. Se dérouler au Canada ne suffit pas."}},
	{"about_ca_topic",
	 "About a Canadian topic",
	 "Sur un sujet canadien",
	 {"Has Canada, or some part of it, as a real subject, and not only as its authors’ address.",
	  "A réellement pour sujet le Canada ou l’une de ses composantes, au-delà de l’adresse de ses auteurs."}},
	{"not_metaresearch",
	 "Not metaresearch",
	 "Hors métarecherche",
	 {"Does not study research itself.", "N’étudie pas la recherche elle-même."}},
	{"methods",
	 "Methods",
	 "Méthodes",
	 {"Studies how research is done: its designs, methods and analyses.",
	  "Étudie la façon dont la recherche est menée\u00A0: devis, méthodes et analyses."}},
	{"reporting",
	 "Reporting",
	 "Présentation des résultats",
	 {"Studies how research is written up and communicated.",
	  "Étudie la façon dont la recherche est rédigée et communiquée."}},
	{"reproducibility",
	 "Reproducibility",
	 "Reproductibilité",
	 {"Studies how research is verified: replication, and the sharing of data and code.",
	  "Étudie la façon dont la recherche est vérifiée\u00A0: réplication, partage des données et du code."}},
	{"evaluation",
	 "Evaluation",
	 "Évaluation",
	 {"Studies how research is assessed and corrected, as in peer review.",
	  "Étudie la façon dont la recherche est évaluée et corrigée, par exemple par les pairs."}},
	{"incentives",
	 "Incentives",
	 "Incitatifs",
	 {"Studies how research is rewarded: funding, hiring, promotion and credit.",
	  "Étudie la façon dont la recherche est récompensée\u00A0: financement, embauche, promotion et reconnaissance."}},
	{"randomized_trial",
	 "Randomized trial",
	 "Essai randomisé",
	 {"Tests an intervention on participants who are assigned to groups by chance.",
	  "Met à l’essai une intervention sur des participants répartis en groupes au hasard."}},
	{"nonrandomized_trial",
	 "Non-randomized trial",
	 "Essai non randomisé",
	 {"Tests an intervention on participants who are not assigned by chance.",
	  "Met à l’essai une intervention sur des participants qui ne sont pas répartis au hasard."}},
	{"observational",
	 "Observational",
	 "Observationnel",
	 {"Measures what happens without intervening, as in a cohort, a case-control study or a survey.",
	  "Mesure ce qui se produit sans intervenir\u00A0: cohorte, étude cas-témoins, enquête, etc."}},
	{"systematic_review",
	 "Systematic review",
	 "Revue systématique",
	 {"Finds and appraises the studies on a question by a stated method, without pooling their results.",
	  "Recense et évalue les études sur une question selon une méthode explicite, sans combiner leurs résultats."}},
	{"meta_analysis",
	 "Meta-analysis",
	 "Méta-analyse",
	 {"Pools the results of several studies statistically.",
	  "Combine statistiquement les résultats de plusieurs études."}},
	{"case_report",
	 "Case report",
	 "Étude de cas",
	 {"Describes one case, or a few, in detail.", "Décrit en détail un cas, ou quelques-uns."}},
	{"qualitative",
	 "Qualitative",
	 "Qualitatif",
	 {"Interprets interviews, observations or documents rather than measuring.",
	  "Interprète des entretiens, des observations ou des documents plutôt que de mesurer."}},
	{"simulation_or_modeling",
	 "Simulation or modeling",
	 "Simulation ou modélisation",
	 {"Gets its results from a mathematical or computer model.",
	  "Tire ses résultats d’un modèle mathématique ou informatique."}},
	{"bench_or_experimental",
	 "Bench or experimental",
	 "Expérimental (laboratoire)",
	 {"Experiments on materials, cells, animals or devices, usually in a laboratory.",
	  "Expérimente sur des matériaux, des cellules, des animaux ou des appareils, le plus souvent en laboratoire."}},
	{"theoretical_or_conceptual",
	 "Theoretical or conceptual",
	 "Théorique ou conceptuel",
	 {"Develops a theory, a proof or a framework by reasoning, with no new data.",
	  "Élabore une théorie, une preuve ou un cadre par le raisonnement, sans nouvelles données."}},
	{"not_applicable",
	 "Not applicable",
	 "Sans objet",
	 {"Is not empirical research, and so has no design: an editorial or a notice, for example.",
	  "N’est pas une recherche empirique, et n’a donc pas de devis\u00A0: un éditorial ou un avis, par exemple."}},
	{"design_other",
	 "Other design",
	 "Autre devis",
	 {"Is a study whose design is none of the others.",
	  "Est une étude dont le devis n’est aucun des autres."}},
	{"empirical",
	 "Empirical",
	 "Empirique",
	 {"Reports new findings from data or experiments.",
	  "Présente de nouveaux résultats tirés de données ou d’expériences."}},
	{"review",
	 "Review",
	 "Synthèse",
	 {"Summarises or combines earlier publications.",
	  "Résume ou combine des publications antérieures."}},
	{"methods",
	 "Methods",
	 "Méthodes",
	 {"Mainly presents or assesses a method or an instrument.",
	  "Présente ou évalue avant tout une méthode ou un instrument."}},
	{"commentary",
	 "Commentary",
	 "Commentaire",
	 {"Gives its authors’ opinion on a question or on another work.",
	  "Donne l’opinion de ses auteurs sur une question ou sur un autre travail."}},
	{"editorial",
	 "Editorial",
	 "Éditorial",
	 {"Speaks for a journal’s editors, or introduces an issue.",
	  "Parle au nom de la rédaction d’une revue, ou présente un numéro."}},
	{"protocol",
	 "Protocol",
	 "Protocole",
	 {"Sets out the plan of a study whose results are still to come.",
	  "Expose le plan d’une étude dont les résultats sont à venir."}},
	{"dataset",
	 "Dataset",
	 "Jeu de données",
	 {"Is a set of data, or describes one for others to use.",
	  "Est un jeu de données, ou en décrit un pour que d’autres l’utilisent."}},
	{"software",
	 "Software",
	 "Logiciel",
	 {"Is a program, or describes one for others to use.",
	  "Est un logiciel, ou en décrit un pour que d’autres l’utilisent."}},
	{"other",
	 "Other",
	 "Autre",
	 {"Is none of the other genres.", "N’appartient à aucun des autres genres."}},
};

/* What a coder is asked, for each head. */
const McWording mc_questions[MC_HEADS] = {
	{"Is this work metaresearch?", "Ce travail relève-t-il de la métarecherche\u00A0?"},
	{"Is this work meta-epidemiology, in the narrow sense?",
	 "Ce travail relève-t-il de la méta-épidémiologie au sens strict\u00A0?"},
	{"Is this work meta-epidemiology, in the broad sense?",
	 "Ce travail relève-t-il de la méta-épidémiologie au sens large\u00A0?"},
	{"Is this work bibliometrics?", "Ce travail relève-t-il de la bibliométrie\u00A0?"},
	{"Does this work belong to science and technology studies?",
	 "Ce travail relève-t-il des études des sciences et des technologies\u00A0?"},
	{"Is this work about scholarly communication?",
	 "Ce travail porte-t-il sur la communication savante\u00A0?"},
	{"Is this work about open science?", "Ce travail porte-t-il sur la science ouverte\u00A0?"},
	{"Is this work about research integrity?",
	 "Ce travail porte-t-il sur l’intégrité de la recherche\u00A0?"},
	{"Is this record too poor to tell what the work is about?",
	 "Cette notice est-elle trop pauvre pour qu’on sache de quoi traite le travail\u00A0?"},
	{"Is this work about the Canadian research system?",
	 "Ce travail porte-t-il sur le système de recherche canadien\u00A0?"},
	{"Is this work about a Canadian topic?", "Ce travail porte-t-il sur un sujet canadien\u00A0?"},
	{"Which aspect of research does this work study?",
	 "Quel aspect de la recherche ce travail étudie-t-il\u00A0?"},
	{"What is this work’s study design?", "Quel est le devis de ce travail\u00A0?"},
	{"What is this work’s genre?", "Quel est le genre de ce travail\u00A0?"},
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
