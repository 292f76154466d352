/*
 * Packs a blob from its keys and values, in any order.  Both JSON text and the server's
 * jsonb are fed through here, so they are refused for the same reasons in the same words.
 */
#ifndef MC_PACKER_H
#define MC_PACKER_H

#include "core/prediction/blob.h"

typedef enum McValueKind
{
	MC_NULL,
	MC_BOOLEAN,
	MC_NUMBER,
	MC_STRING,
	MC_ARRAY,
	MC_OBJECT
} McValueKind;

typedef struct McValue
{
	McValueKind kind;
	bool boolean;
	float number;
	const char *string;
	size_t length; /* of a string in bytes, of an array in elements */
} McValue;

typedef struct McPacker
{
	McPredictionSpace *space;
	McError *error;
	const McKey *key; /* the latest */
	int elements;	  /* of the latest array, so far */
	uint64_t seen;
	char names[MC_NAMES][MC_MAX_NAME + 1];
} McPacker;

/* A key that only the publisher's older blob has. */
#define MC_OLDER_BLOB_KEY "classifier_version"

extern const char *mc_value_kind_name(McValueKind kind);
extern void mc_set_older_blob(McError *error);
extern bool mc_check_blob_kind(McValueKind kind, McError *error);
extern bool mc_check_blob_size(size_t size, McError *error);

extern void mc_packer_start(McPacker *packer, McPredictionSpace *space, McError *error);

/* After an array that this accepts, pass each element.  The key "id" is the caller's to skip. */
extern bool mc_packer_member(McPacker *packer, const char *name, size_t length,
							 const McValue *value);
extern bool mc_packer_key(McPacker *packer, const McKey *key, const McValue *value);
extern bool mc_packer_element(McPacker *packer, const McValue *value);
extern bool mc_packer_finish(McPacker *packer);

#endif
