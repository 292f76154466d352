/* The teachers' votes under one release, and the blob that follows from them. */
#ifndef GENERATOR_PREDICTION_H
#define GENERATOR_PREDICTION_H

#include "generator/output.h"
#include "generator/teachers.h"

#define PREDICTION_STATUS "machine_predicted_unvalidated"

typedef enum Vote
{
	VOTE_NO,
	VOTE_YES,
	VOTE_ABSTAIN
} Vote;

typedef struct Prediction
{
	Teachers teachers;

	/* The truth, which the blob does not store */
	bool uncovered;
	Vote votes[TEACHERS][FLAGS];
	int labels[TEACHERS][CHOICES];

	/* The blob; a null label is NULL */
	const char *work_id;
	const char *model_version;
	const char *status;
	bool candidate[FLAGS];
	bool consensus[FLAGS];
	const char *label_names[TEACHERS][CHOICES];
	const char *candidate_label[CHOICES];
	const char *consensus_label[CHOICES];
	Decimal disagreement;
	Decimal uncertainty;
} Prediction;

/* prediction.c */
extern void prediction_draw(Prediction *prediction, const Work *work, const Release *release);
extern const char *label_name(int head, int label);

/* blob.c */
extern void write_blob(Output *out, const Prediction *prediction, bool as_exported);
extern void write_votes(Output *out, const Prediction *prediction);
extern void write_categories(Output *out, const bool *categories);

#endif
