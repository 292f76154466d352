/*
 * The packed prediction; docs/internals.md describes it.
 *
 * A value has exactly one packed form, so equality and hashing work on its bytes.
 */
#ifndef MC_PREDICTION_H
#define MC_PREDICTION_H

#include <stdint.h>

#include "core/prediction/vocabulary.h"

#define MC_FORMAT 1

/* Eight times the usual model_version, and small enough that a value never needs TOAST. */
#define MC_MAX_NAME 255

/* The names that format 1 stores as a code. */
#define MC_RELEASE_V1 "codex-gemma-dda1882f352a"
#define MC_RELEASE_V2 "metacan-v2-encoder-7f4a90baae60"
#define MC_RELEASE_V2_POLICY "metacan-v2-encoder-7f4a90baae60+policy-8ed616afcb56"
#define MC_RELEASE_V3 "metacan-v3-hybrid-931329e0061c"
#define MC_STATUS_UNVALIDATED "machine_predicted_unvalidated"

/* The code of any other name. */
#define MC_SPELT_OUT 0

/* A null study_design_consensus, genre_consensus or domain_consensus. */
#define MC_NO_LABEL 0xFF

enum
{
	MC_MODEL_VERSION,
	MC_STATUS,
	MC_NAMES
};

/* Whose label: after MC_CODEX and MC_GEMMA come the two published decisions. */
enum
{
	MC_CANDIDATE = MC_TEACHERS,
	MC_CONSENSUS,
	MC_DECIDERS
};

/*
 * The fields that most scans read come first, so that they share a cache line with the tuple's
 * header.
 */
typedef struct McPrediction
{
	uint32_t varlena_header; /* the server's; core ignores it */
	uint8_t format;
	uint8_t name_codes[MC_NAMES];
	uint8_t unused;		 /* zero */
	uint16_t candidates; /* a bit for each yes/no head */
	uint16_t consensus;
	uint8_t labels[MC_CHOICES][MC_DECIDERS]; /* positions within the head */
	float disagreement;
	float uncertainty;
	float scores[MC_TEACHERS][MC_LABELS];
	char names[]; /* those spelt out, each ending in a NUL */
} McPrediction;

#define MC_MAX_PREDICTION_SIZE (sizeof(McPrediction) + (size_t) MC_NAMES * (MC_MAX_NAME + 1))

/* Room for any prediction. */
typedef union McPredictionSpace
{
	McPrediction value;
	char bytes[MC_MAX_PREDICTION_SIZE];
} McPredictionSpace;

static inline const uint8_t *
mc_labels_of(const McPrediction *prediction, int head)
{
	return prediction->labels[head - MC_YES_NO_HEADS];
}

static inline bool
mc_is_candidate(const McPrediction *prediction, int head)
{
	return (prediction->candidates >> head) & 1;
}

static inline bool
mc_is_consensus(const McPrediction *prediction, int head)
{
	return (prediction->consensus >> head) & 1;
}

extern const char *mc_prediction_name(const McPrediction *prediction, int which);
extern void mc_prediction_set_names(McPredictionSpace *space, const char *model_version,
									const char *status);
extern size_t mc_prediction_size(const McPrediction *prediction);
extern bool mc_check_format(int format, McError *error);
extern bool mc_prediction_check_names(const McPredictionSpace *space, size_t size, McError *error);

#endif
