/*
 * A work record, in any of the publisher's shapes, as a row of the store.
 *
 * A row is the work's id, a mask of the leaves that the record supplied, and the leaves.  The
 * mask is what tells "absent" from "empty" when records merge.  The type metacan_internal.work
 * has the same columns in the same order.
 */
#ifndef MC_WORK_H
#define MC_WORK_H

#include "core/util/buffer.h"
#include "core/prediction/prediction.h"

/* As metacan_internal.store_version().  It changes whenever the tables do. */
#define MC_STORE_VERSION 1

/* "W", up to 19 digits, and a NUL. */
#define MC_WORK_ID_SIZE 21

/* The field is indexed, and must fit an index entry.  The longest real one has 44 bytes. */
#define MC_MAX_FIELD 1000

/* There is one for each model that labelled the work, and merging them is quadratic. */
#define MC_MAX_DIRECT_LABELS 1000

/* Fixed-width leaves come first, in an order that needs no padding. */
typedef enum McLeafId
{
	MC_LEAF_IS_RETRACTED,
	MC_LEAF_HAS_ABSTRACT,
	MC_LEAF_CA_AFF,
	MC_LEAF_CA_FUND,
	MC_LEAF_CA_VENUE,
	MC_LEAF_ABOUT_CA,
	MC_LEAF_PROVISIONAL,
	MC_LEAF_BASELINE,
	MC_LEAF_YEAR,
	MC_LEAF_CITED_BY,
	MC_LEAF_SCORE_OPUS,
	MC_LEAF_SCORE_GPT,
	MC_LEAF_SCORE_SPREAD,
	MC_LEAF_MATURITY_GATE_PASSED,
	MC_LEAF_CA_INSTITUTIONS,
	MC_LEAF_FUNDERS,
	MC_LEAF_FIELD,
	MC_LEAF_TITLE,
	MC_LEAF_DOI,
	MC_LEAF_LANG,
	MC_LEAF_TYPE,
	MC_LEAF_VENUE,
	MC_LEAF_TOPIC,
	MC_LEAF_KEYWORDS,
	MC_LEAF_VALIDATION_STATUS,
	MC_LEAF_NOTE,
	MC_LEAF_SCREEN_N_IN,
	MC_LEAF_SCREEN,
	MC_LEAF_RETRACTION,
	MC_LEAF_DIRECT_LABELS,
	MC_LEAF_EXTRA,
	MC_LEAVES
} McLeafId;

enum
{
	MC_COLUMN_WORK_ID,
	MC_COLUMN_SUPPLIED,
	MC_COLUMN_FIRST_LEAF,
	MC_WORK_COLUMNS = MC_COLUMN_FIRST_LEAF + MC_LEAVES
};

typedef enum McLeafKind
{
	MC_LEAF_BOOLEAN,
	MC_LEAF_INTEGER,
	MC_LEAF_DOUBLE,
	MC_LEAF_TEXT,
	MC_LEAF_OBJECT, /* jsonb */
	MC_LEAF_LIST	/* jsonb; an empty one is stored as NULL */
} McLeafKind;

typedef struct McLeaf
{
	const char *column;
	McLeafKind kind;
	const char *parent; /* the object that holds it in the single-work shape, if any */
	const char *key;	/* in that object, if it is not the column's name */
	const char *flat;	/* its key in the exports, if that differs */
	const char *usual;	/* text that nearly every work repeats, and so is stored as '' */
} McLeaf;

typedef struct McWork
{
	char id[MC_WORK_ID_SIZE]; /* empty until it is known; may be set on failure too */
	bool has_prediction;
	size_t starts[MC_LEAVES + 1]; /* where each leaf's field lies in the row's buffer */
	McPredictionSpace prediction;
} McWork;

struct json_object;

extern const McLeaf mc_leaves[MC_LEAVES];

static inline const char *
mc_leaf_key(const McLeaf *leaf)
{
	return leaf->key != NULL ? leaf->key : leaf->column;
}

extern bool mc_normal_work_id(const char *text, size_t length, char *id);
extern const McLeaf *mc_find_flat_leaf(const char *key);
extern bool mc_is_reserved_key(const char *key);

/* Both append the row's fields, as binary COPY takes them, and on failure append nothing. */
extern bool mc_work_from_tree(struct json_object *record, size_t size, McWork *work, McBuffer *row,
							  McError *error);
extern bool mc_work_from_json(const char *text, size_t length, McWork *work, McBuffer *row,
							  McError *error);

#endif
