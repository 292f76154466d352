/*
 * A work record, in any of the publisher's shapes, as a row of the store.
 *
 * A row is the work's id, a mask of the leaves that the record supplied, and the leaves.  The
 * mask is what tells "absent" from "empty" when records merge.  The store's statements, the
 * loader's COPY and work_json() all take their columns from the list in leaves.h.
 */
#ifndef MC_WORK_H
#define MC_WORK_H

#include "core/json/node.h"
#include "core/prediction/prediction.h"

/* "W", up to 19 digits, and a NUL. */
#define MC_WORK_ID_SIZE 21

/* The field is indexed, and must fit an index entry.  The longest real one has 44 bytes. */
#define MC_MAX_FIELD 1000

/* There is one for each model that labelled the work, and merging them is quadratic. */
#define MC_MAX_DIRECT_LABELS 1000

typedef enum McLeafId
{
#define MC_LEAF(id, ...) MC_LEAF_##id,
#include "core/record/leaves.h"
#undef MC_LEAF
	MC_LEAVES
} McLeafId;

/* A leaf's bit in the mask of supplied leaves. */
#define MC_LEAF_BIT(id) (UINT64_C(1) << (id))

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
	MC_LEAF_LIST,	/* jsonb; an empty one is stored as NULL */
	MC_LEAF_JSON	/* jsonb in one of the forms of authors.h */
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

/* What work_reader.h makes of a record. */
typedef struct McWork
{
	char id[MC_WORK_ID_SIZE]; /* empty until it is known; may be set on failure too */
	uint64_t supplied;
	const McNode *leaves[MC_LEAVES]; /* each of its leaf's kind, or NULL if it is empty */
	const McPrediction *prediction;	 /* or NULL */
	const McNode *prediction_keys;	 /* an object of the blob's unknown keys, or NULL */
	bool is_supplement; /* it is OpenAlex's, and may add to a stored work but never make one */
	unsigned warnings;	/* a bit for each McWarningId */
} McWork;

extern const McLeaf mc_leaves[MC_LEAVES];

static inline const char *
mc_leaf_key(const McLeaf *leaf)
{
	return leaf->key != NULL ? leaf->key : leaf->column;
}

extern const char *mc_work_column(int column);
extern bool mc_normal_work_id(const char *text, size_t length, char *id);
extern size_t mc_stored_length(McLeafId id, const McNode *text);

/* These append the fields of binary COPY. */
extern void mc_work_copy(const McWork *work, McBuffer *row);
extern void mc_work_copy_leaf(const McWork *work, McLeafId id, McBuffer *row);
extern void mc_copy_jsonb(const McNode *value, McBuffer *row);

#endif
