/*
 * The one reader of blobs, for the store, the type and to_prediction().  It takes each value in
 * whatever form another tool has left it.
 */
#ifndef MC_BLOB_READER_H
#define MC_BLOB_READER_H

#include "core/json/node.h"
#include "core/prediction/blob.h"

/* A key that only the publisher's older blob has. */
#define MC_OLDER_BLOB_KEY "classifier_version"

/* It starts as zeros. */
typedef struct McBlob
{
	McNode *values[MC_KEYS]; /* in the order of mc_keys; NULL where a key is absent */
	McNode unknown;			 /* has the other members; what becomes of them is up to the caller */
	const McPrediction *prediction; /* in the arena; NULL if every value is missing */
} McBlob;

/* Pack members that the caller has sorted into the blob. */
extern bool mc_pack_blob(McArena *arena, McBlob *blob, McError *error);

/* Take apart an object, or a null, and pack it.  Its "id" is the caller's to check. */
extern bool mc_read_blob(McArena *arena, const McNode *object, McBlob *blob, McError *error);

/* The same for a value that may also be a whole record, of which only the blob is read. */
extern bool mc_find_blob(McArena *arena, McNode *value, McBlob *blob, McError *error);

extern bool mc_refuse_older_blob(McError *error);

#endif
