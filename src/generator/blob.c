/* Writing a prediction: the blob itself, and the votes behind it. */
#include "generator/prediction.h"

#include <stddef.h>
#include <stdlib.h>

typedef enum Kind
{
	KIND_TEXT,
	KIND_BOOLEAN,
	KIND_CATEGORIES,
	KIND_SCORE,
	KIND_SCORES
} Kind;

typedef struct BlobKey
{
	const char *name;
	Kind kind;
	int offset;
	int count;
} BlobKey;

#define AT(member) ((int) offsetof(Prediction, member))

/* In the API's order.  Only exports have the last. */
static const BlobKey api_order[] = {
	{"model_version", KIND_TEXT, AT(model_version), 1},
	{"candidate_categories", KIND_CATEGORIES, AT(candidate), 1},
	{"consensus_categories", KIND_CATEGORIES, AT(consensus), 1},
	{"category_scores_codex", KIND_SCORES, AT(teachers.flag_scores[CODEX]), CATEGORIES},
	{"category_scores_gemma", KIND_SCORES, AT(teachers.flag_scores[GEMMA]), CATEGORIES},
	{"about_ca_system_candidate", KIND_BOOLEAN, AT(candidate[ABOUT_CA_SYSTEM]), 1},
	{"about_ca_system_consensus", KIND_BOOLEAN, AT(consensus[ABOUT_CA_SYSTEM]), 1},
	{"about_ca_system_score_codex", KIND_SCORE, AT(teachers.flag_scores[CODEX][ABOUT_CA_SYSTEM]),
	 1},
	{"about_ca_system_score_gemma", KIND_SCORE, AT(teachers.flag_scores[GEMMA][ABOUT_CA_SYSTEM]),
	 1},
	{"about_ca_topic_candidate", KIND_BOOLEAN, AT(candidate[ABOUT_CA_TOPIC]), 1},
	{"about_ca_topic_consensus", KIND_BOOLEAN, AT(consensus[ABOUT_CA_TOPIC]), 1},
	{"about_ca_topic_score_codex", KIND_SCORE, AT(teachers.flag_scores[CODEX][ABOUT_CA_TOPIC]), 1},
	{"about_ca_topic_score_gemma", KIND_SCORE, AT(teachers.flag_scores[GEMMA][ABOUT_CA_TOPIC]), 1},
	{"domain_scores_codex", KIND_SCORES, AT(teachers.choice_scores[CODEX][DOMAIN_HEAD]), 6},
	{"domain_scores_gemma", KIND_SCORES, AT(teachers.choice_scores[GEMMA][DOMAIN_HEAD]), 6},
	{"domain_codex", KIND_TEXT, AT(label_names[CODEX][DOMAIN_HEAD]), 1},
	{"domain_gemma", KIND_TEXT, AT(label_names[GEMMA][DOMAIN_HEAD]), 1},
	{"domain_candidate", KIND_TEXT, AT(candidate_label[DOMAIN_HEAD]), 1},
	{"domain_consensus", KIND_TEXT, AT(consensus_label[DOMAIN_HEAD]), 1},
	{"study_design_codex", KIND_TEXT, AT(label_names[CODEX][STUDY_DESIGN]), 1},
	{"study_design_gemma", KIND_TEXT, AT(label_names[GEMMA][STUDY_DESIGN]), 1},
	{"study_design_scores_codex", KIND_SCORES, AT(teachers.choice_scores[CODEX][STUDY_DESIGN]), 12},
	{"study_design_scores_gemma", KIND_SCORES, AT(teachers.choice_scores[GEMMA][STUDY_DESIGN]), 12},
	{"study_design_candidate", KIND_TEXT, AT(candidate_label[STUDY_DESIGN]), 1},
	{"study_design_consensus", KIND_TEXT, AT(consensus_label[STUDY_DESIGN]), 1},
	{"genre_codex", KIND_TEXT, AT(label_names[CODEX][GENRE]), 1},
	{"genre_gemma", KIND_TEXT, AT(label_names[GEMMA][GENRE]), 1},
	{"genre_scores_codex", KIND_SCORES, AT(teachers.choice_scores[CODEX][GENRE]), 9},
	{"genre_scores_gemma", KIND_SCORES, AT(teachers.choice_scores[GEMMA][GENRE]), 9},
	{"genre_candidate", KIND_TEXT, AT(candidate_label[GENRE]), 1},
	{"genre_consensus", KIND_TEXT, AT(consensus_label[GENRE]), 1},
	{"teacher_disagreement_score", KIND_SCORE, AT(disagreement), 1},
	{"threshold_uncertainty_score", KIND_SCORE, AT(uncertainty), 1},
	{"prediction_status", KIND_TEXT, AT(status), 1},
	{"id", KIND_TEXT, AT(work_id), 1},
};

/* Order keys as jsonb does: by length, then by bytes. */
static int
compare_keys(const void *left, const void *right)
{
	const char *one = ((const BlobKey *) left)->name;
	const char *other = ((const BlobKey *) right)->name;
	int longer = (int) strlen(one) - (int) strlen(other);

	return longer != 0 ? longer : strcmp(one, other);
}

/* The keys in another order, as exports have them. */
static const BlobKey *
export_order(void)
{
	static BlobKey sorted[lengthof(api_order)];

	if (sorted[0].name == NULL)
	{
		memcpy(sorted, api_order, sizeof(sorted));
		qsort(sorted, lengthof(sorted), sizeof(BlobKey), compare_keys);
	}
	return sorted;
}

/* Write the names of the categories that are set, as a JSON array. */
void
write_categories(Output *out, const bool *categories)
{
	begin(out, "[");
	for (int category = 0; category < CATEGORIES; category++)
		if (categories[category])
			put_text(item(out), flag_names[category]);
	finish(out, "]");
}

/* Write the value of one key. */
static void
write_value(Output *out, const BlobKey *entry, const void *value)
{
	switch (entry->kind)
	{
		case KIND_TEXT:
			put_text(out, *(const char *const *) value);
			break;
		case KIND_BOOLEAN:
			put_bool(out, *(const bool *) value);
			break;
		case KIND_CATEGORIES:
			write_categories(out, value);
			break;
		case KIND_SCORE:
			put_decimal(out, value);
			break;
		case KIND_SCORES:
			begin(out, "[");
			for (int i = 0; i < entry->count; i++)
				put_decimal(item(out), (const Decimal *) value + i);
			finish(out, "]");
			break;
	}
}

/* Write the blob as JSON, or null for NULL. */
void
write_blob(Output *out, const Prediction *prediction, bool as_exported)
{
	const BlobKey *keys = as_exported ? export_order() : api_order;
	int count = lengthof(api_order) - (as_exported ? 0 : 1);

	if (prediction == NULL)
	{
		put_null(out);
		return;
	}
	begin(out, "{");
	for (const BlobKey *entry = keys; entry < keys + count; entry++)
		write_value(key(out, entry->name), entry, (const char *) prediction + entry->offset);
	finish(out, "}");
}

/* Write one head's votes as a member of an object. */
static void
write_pair(Output *out, const char *head, const char *codex, const char *gemma)
{
	begin(key(out, head), "[");
	put_text(item(out), codex);
	put_text(item(out), gemma);
	finish(out, "]");
}

/* Write the votes that were drawn as JSON, or null for NULL. */
void
write_votes(Output *out, const Prediction *prediction)
{
	static const char *const names[] = {
		[VOTE_NO] = "no", [VOTE_YES] = "yes", [VOTE_ABSTAIN] = "abstain"};

	if (prediction == NULL)
	{
		put_null(out);
		return;
	}
	begin(out, "{");
	put_bool(key(out, "uncovered"), prediction->uncovered);
	for (int flag = 0; flag < FLAGS; flag++)
		write_pair(out, flag_names[flag], names[prediction->votes[CODEX][flag]],
				   names[prediction->votes[GEMMA][flag]]);
	for (int head = 0; head < CHOICES; head++)
		write_pair(out, choices[head].name, choices[head].labels[prediction->labels[CODEX][head]],
				   choices[head].labels[prediction->labels[GEMMA][head]]);
	finish(out, "}");
}
