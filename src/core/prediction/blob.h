/*
 * The blob's 34 keys, and where each lies in a packed prediction.  The reader, the writer
 * and the composite type all walk mc_keys.
 */
#ifndef MC_BLOB_H
#define MC_BLOB_H

#include "core/prediction/prediction.h"

#define MC_KEYS 34
#define MC_FIRST_SCORES_KEY 3 /* the position of "category_scores_codex" */

/* As JSON without spaces, in which a real blob takes about 2 kB. */
#define MC_MAX_BLOB_SIZE ((size_t) 64 * 1024)

typedef enum McKeyKind
{
	MC_KEY_NAME,	   /* text */
	MC_KEY_CATEGORIES, /* text[] */
	MC_KEY_FLAG,	   /* boolean */
	MC_KEY_LABEL,	   /* text, perhaps null */
	MC_KEY_SCORE,	   /* real */
	MC_KEY_SCORES	   /* real[] */
} McKeyKind;

typedef struct McKey
{
	const char *name;
	size_t length;
	McKeyKind kind;
	int head;	   /* of a flag or a label */
	int whose;	   /* whose decision it is; for a name, MC_MODEL_VERSION or MC_STATUS */
	int count;	   /* of scores */
	size_t offset; /* of the first score */
} McKey;

extern const McKey mc_keys[MC_KEYS];

extern const McKey *mc_find_key(const char *name, size_t length, const McKey *likely);
extern void mc_set_unknown_key(const char *name, size_t length, McError *error);
extern bool mc_key_is_nullable(const McKey *key);
extern const char *mc_label_text(int head, int label);
extern bool mc_blob_check(const McPrediction *prediction, McError *error);

static inline bool
mc_check_blob_size(size_t size, McError *error)
{
	return size <= MC_MAX_BLOB_SIZE ||
		   MC_FAIL(error, MC_TOO_LARGE, "the blob is over the limit of %zu kB",
				   MC_MAX_BLOB_SIZE / 1024);
}

/* The yes/no heads that a list of categories or a flag says yes to. */
static inline unsigned
mc_key_heads(const McPrediction *prediction, const McKey *key)
{
	unsigned heads = key->whose == MC_CONSENSUS ? prediction->consensus : prediction->candidates;

	return heads & (key->kind == MC_KEY_FLAG ? 1U << key->head : (1U << MC_CATEGORIES) - 1);
}

static inline const float *
mc_key_scores(const McPrediction *prediction, const McKey *key)
{
	return (const float *) ((const char *) prediction + key->offset);
}

/* A label as the blob writes it, or NULL. */
static inline const char *
mc_key_label(const McPrediction *prediction, const McKey *key)
{
	return mc_label_text(key->head, mc_labels_of(prediction, key->head)[key->whose]);
}

#endif
