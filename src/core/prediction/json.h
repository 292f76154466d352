/*
 * JSON text, read by json-c.  All text given to core is valid UTF-8.
 *
 * json-c's header clashes with the server's, so this one only names its type.
 */
#ifndef MC_JSON_H
#define MC_JSON_H

#include "core/prediction/packer.h"

/* A real record is about 3 kB; one with 5,000 authors is about 250 kB. */
#define MC_MAX_RECORD_SIZE ((size_t) 16 * 1024 * 1024)

/* json-c spends up to 800 bytes on a value, so size alone would not bound its memory. */
#define MC_MAX_JSON_VALUES 100000
#define MC_MAX_JSON_DEPTH 64

struct json_object;

extern bool mc_check_record_size(size_t size, McError *error);
extern bool mc_json_screen(const char *text, size_t length, McError *error);

/* The caller releases the tree with json_object_put.  JSON's null is a NULL tree. */
extern bool mc_json_parse(const char *text, size_t length, struct json_object **tree,
						  McError *error);
extern McValueKind mc_json_kind(struct json_object *node);
extern bool mc_json_expect(struct json_object *node, McValueKind kind, const char *name,
						   McError *error);

extern bool mc_check_inner_blob_size(struct json_object *blob, size_t record_size, McError *error);
extern bool mc_prediction_from_tree(struct json_object *blob, McPredictionSpace *space,
									McError *error);
extern bool mc_prediction_from_json(const char *text, size_t length, McPredictionSpace *space,
									McError *error);

#endif
