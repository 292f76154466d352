/* A set of labels: one bit for each of mc_labels. */
#ifndef MC_LABELSET_H
#define MC_LABELSET_H

#include "core/prediction/prediction.h"

typedef uint64_t McLabelSet;

#define MC_LABEL_BIT(label) (UINT64_C(1) << (label))
#define MC_ALL_LABELS (MC_LABEL_BIT(MC_LABELS) - 1)

/* Naming all 38 labels takes under 1 kB. */
#define MC_MAX_LABELSET_SIZE ((size_t) 64 * 1024)

extern bool mc_parse_label(const char *text, size_t length, int *label, McError *error);
extern bool mc_parse_labelset(const char *text, size_t length, McLabelSet *set, McError *error);

/*
 * The labels on which the teachers agree.  The blob writes a consensus on not_metaresearch as null,
 * like the lack of one, so that label is worked out from the teachers' own.
 */
static inline McLabelSet
mc_consensus_labels(const McPrediction *prediction)
{
	const uint8_t *domains = mc_labels_of(prediction, MC_DOMAIN);
	McLabelSet set = prediction->consensus;

	for (int i = 0; i < MC_CHOICES; i++)
		if (prediction->labels[i][MC_CONSENSUS] != MC_NO_LABEL)
			set |= MC_LABEL_BIT(mc_choices[i].first + prediction->labels[i][MC_CONSENSUS]);
	if (domains[MC_CODEX] == MC_NOT_METARESEARCH && domains[MC_GEMMA] == MC_NOT_METARESEARCH)
		set |= MC_LABEL_BIT(MC_FIRST_DOMAIN + MC_NOT_METARESEARCH);
	return set;
}

/* The candidates, which include every consensus. */
static inline McLabelSet
mc_candidate_labels(const McPrediction *prediction)
{
	McLabelSet set = prediction->candidates | mc_consensus_labels(prediction);

	for (int i = 0; i < MC_CHOICES; i++)
		set |= MC_LABEL_BIT(mc_choices[i].first + prediction->labels[i][MC_CANDIDATE]);
	return set;
}

#endif
