/*
 * Packs the blob of a record.  Unlike the input of the type, it takes each value in whatever form
 * another tool has left it.
 */
#ifndef MC_BLOB_READER_H
#define MC_BLOB_READER_H

#include "core/record/node.h"

/* The values of a blob's keys, in the order of mc_keys; NULL where a key is absent. */
typedef struct McBlobMembers
{
	McNode *values[MC_KEYS];
} McBlobMembers;

/* Both leave the prediction NULL if every value is missing.  It lives in the arena. */
extern bool mc_read_blob(McArena *arena, const McNode *blob, const McPrediction **prediction,
						 McError *error);
extern bool mc_read_blob_members(McArena *arena, const McBlobMembers *members,
								 const McPrediction **prediction, McError *error);

#endif
