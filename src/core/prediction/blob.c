#include "core/prediction/blob.h"

#include <math.h>
#include <string.h>

#include "core/util/spelling.h"

#define KEY(text, of_kind) .name = (text), .length = sizeof(text) - 1, .kind = MC_KEY_##of_kind
#define AT(member) .offset = offsetof(McPrediction, member)

/* In the order in which the publisher writes them. */
const McKey mc_keys[MC_KEYS] = {
	{KEY("model_version", NAME), .whose = MC_MODEL_VERSION},
	{KEY("candidate_categories", CATEGORIES), .whose = MC_CANDIDATE},
	{KEY("consensus_categories", CATEGORIES), .whose = MC_CONSENSUS},
	{KEY("category_scores_codex", SCORES), .count = MC_CATEGORIES, AT(scores[MC_CODEX][0])},
	{KEY("category_scores_gemma", SCORES), .count = MC_CATEGORIES, AT(scores[MC_GEMMA][0])},
	{KEY("about_ca_system_candidate", FLAG), .head = MC_ABOUT_CA_SYSTEM, .whose = MC_CANDIDATE},
	{KEY("about_ca_system_consensus", FLAG), .head = MC_ABOUT_CA_SYSTEM, .whose = MC_CONSENSUS},
	{KEY("about_ca_system_score_codex", SCORE), .count = 1,
	 AT(scores[MC_CODEX][MC_ABOUT_CA_SYSTEM])},
	{KEY("about_ca_system_score_gemma", SCORE), .count = 1,
	 AT(scores[MC_GEMMA][MC_ABOUT_CA_SYSTEM])},
	{KEY("about_ca_topic_candidate", FLAG), .head = MC_ABOUT_CA_TOPIC, .whose = MC_CANDIDATE},
	{KEY("about_ca_topic_consensus", FLAG), .head = MC_ABOUT_CA_TOPIC, .whose = MC_CONSENSUS},
	{KEY("about_ca_topic_score_codex", SCORE), .count = 1, AT(scores[MC_CODEX][MC_ABOUT_CA_TOPIC])},
	{KEY("about_ca_topic_score_gemma", SCORE), .count = 1, AT(scores[MC_GEMMA][MC_ABOUT_CA_TOPIC])},
	{KEY("domain_scores_codex", SCORES), .count = MC_DOMAINS,
	 AT(scores[MC_CODEX][MC_FIRST_DOMAIN])},
	{KEY("domain_scores_gemma", SCORES), .count = MC_DOMAINS,
	 AT(scores[MC_GEMMA][MC_FIRST_DOMAIN])},
	{KEY("domain_codex", LABEL), .head = MC_DOMAIN, .whose = MC_CODEX},
	{KEY("domain_gemma", LABEL), .head = MC_DOMAIN, .whose = MC_GEMMA},
	{KEY("domain_candidate", LABEL), .head = MC_DOMAIN, .whose = MC_CANDIDATE},
	{KEY("domain_consensus", LABEL), .head = MC_DOMAIN, .whose = MC_CONSENSUS},
	{KEY("study_design_codex", LABEL), .head = MC_STUDY_DESIGN, .whose = MC_CODEX},
	{KEY("study_design_gemma", LABEL), .head = MC_STUDY_DESIGN, .whose = MC_GEMMA},
	{KEY("study_design_scores_codex", SCORES), .count = MC_STUDY_DESIGNS,
	 AT(scores[MC_CODEX][MC_FIRST_STUDY_DESIGN])},
	{KEY("study_design_scores_gemma", SCORES), .count = MC_STUDY_DESIGNS,
	 AT(scores[MC_GEMMA][MC_FIRST_STUDY_DESIGN])},
	{KEY("study_design_candidate", LABEL), .head = MC_STUDY_DESIGN, .whose = MC_CANDIDATE},
	{KEY("study_design_consensus", LABEL), .head = MC_STUDY_DESIGN, .whose = MC_CONSENSUS},
	{KEY("genre_codex", LABEL), .head = MC_GENRE, .whose = MC_CODEX},
	{KEY("genre_gemma", LABEL), .head = MC_GENRE, .whose = MC_GEMMA},
	{KEY("genre_scores_codex", SCORES), .count = MC_GENRES, AT(scores[MC_CODEX][MC_FIRST_GENRE])},
	{KEY("genre_scores_gemma", SCORES), .count = MC_GENRES, AT(scores[MC_GEMMA][MC_FIRST_GENRE])},
	{KEY("genre_candidate", LABEL), .head = MC_GENRE, .whose = MC_CANDIDATE},
	{KEY("genre_consensus", LABEL), .head = MC_GENRE, .whose = MC_CONSENSUS},
	{KEY("teacher_disagreement_score", SCORE), .count = 1, AT(disagreement)},
	{KEY("threshold_uncertainty_score", SCORE), .count = 1, AT(uncertainty)},
	{KEY("prediction_status", NAME), .whose = MC_STATUS},
};

/* Look up a key, trying the likely one first; NULL if there is none. */
const McKey *
mc_find_key(const char *name, size_t length, const McKey *likely)
{
	const McKey *key = likely;

	for (int tried = 0; tried < MC_KEYS; tried++, key++)
	{
		if (key == mc_keys + MC_KEYS)
			key = mc_keys;
		if (key->length == length && memcmp(key->name, name, length) == 0)
			return key;
	}
	return NULL;
}

/* Describe a key that mc_find_key did not find. */
void
mc_set_unknown_key(const char *name, size_t length, McError *error)
{
	McSpeller speller = mc_speller(name, length);

	mc_set_error(error, MC_INVALID, "unknown key \"%s\"", mc_excerpt(name, length).text);
	for (int i = 0; i < MC_KEYS; i++)
		mc_speller_offer(&speller, mc_keys[i].name);
	mc_speller_hint(&speller, error);
}

/*
 * The key that holds a decision.  On a yes/no head the blob has keys only for the candidate and the
 * consensus, and none for a teacher's own vote.
 */
static const McKey *
decision_key(int head, int whose)
{
	const McKey *key = mc_keys;

	while (key->whose != whose ||
		   (head < MC_CATEGORIES ? key->kind != MC_KEY_CATEGORIES : key->head != head))
		key++;
	return key;
}

/* Whether the blob may have null here. */
bool
mc_key_is_nullable(const McKey *key)
{
	return key->kind == MC_KEY_LABEL && (key->head == MC_DOMAIN || key->whose == MC_CONSENSUS);
}

/* A position within a head as the blob writes it: NULL for none, and for not_metaresearch. */
const char *
mc_label_text(int head, int label)
{
	if (label == MC_NO_LABEL || (head == MC_DOMAIN && label == MC_NOT_METARESEARCH))
		return NULL;
	return mc_labels[mc_choice_of(head)->first + label].name;
}

static bool
check_scores(const McPrediction *prediction, const McKey *key, McError *error)
{
	const float *scores = mc_key_scores(prediction, key);

	/* Negative zero would be a second packed form of zero; NaN fails the comparison. */
	for (int i = 0; i < key->count; i++)
		if (signbit(scores[i]) || !(scores[i] <= 1))
			return MC_FAIL(error, MC_OUT_OF_RANGE, "\"%s\" has score %.8g, outside [0, 1]",
						   key->name, scores[i]);
	return true;
}

static bool
check_label(const McPrediction *prediction, const McKey *key, McError *error)
{
	const uint8_t *labels = mc_labels_of(prediction, key->head);
	int label = labels[key->whose];

	if (key->whose == MC_CONSENSUS && label == MC_NO_LABEL)
		return true;
	if (label >= mc_choice_of(key->head)->count ||
		(key->whose == MC_CONSENSUS && mc_key_label(prediction, key) == NULL))
		return MC_FAIL(error, MC_INVALID, "\"%s\" has unknown label number %d", key->name, label);
	if (key->whose == MC_CONSENSUS && label != labels[MC_CANDIDATE])
		return MC_FAIL(error, MC_INVALID, "\"%s\" has \"%s\", which is not a candidate", key->name,
					   mc_key_label(prediction, key));
	return true;
}

/* The checks that text and binary input share. */
bool
mc_blob_check(const McPrediction *prediction, McError *error)
{
	for (const McKey *key = mc_keys; key < mc_keys + MC_KEYS; key++)
	{
		if (!check_scores(prediction, key, error))
			return false;
		if (key->kind == MC_KEY_LABEL && !check_label(prediction, key, error))
			return false;
		if (key->kind == MC_KEY_NAME && key->whose == MC_MODEL_VERSION &&
			mc_prediction_name(prediction, key->whose)[0] == '\0')
			return MC_FAIL(error, MC_INVALID, "\"%s\" is empty", key->name);
	}
	for (int head = 0; head < MC_YES_NO_HEADS; head++)
		if (mc_is_consensus(prediction, head) && !mc_is_candidate(prediction, head))
			return MC_FAIL(error, MC_INVALID, "\"%s\" has \"%s\", which is not a candidate",
						   decision_key(head, MC_CONSENSUS)->name, mc_head_name(head));
	return true;
}
