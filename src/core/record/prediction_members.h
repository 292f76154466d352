/* The members of a record that give its prediction: a whole blob, or the keys of a flat one. */
#ifndef MC_PREDICTION_MEMBERS_H
#define MC_PREDICTION_MEMBERS_H

#include "core/record/reading.h"

extern bool mc_check_blob_id(const McReading *reading, const McNode *node);
extern bool mc_read_prediction(McReading *reading, McNode *member);
extern bool mc_join_flat_blob(McReading *reading, McNode *member);
extern bool mc_read_blob_keys(McReading *reading);
extern void mc_find_flat_prefix(McReading *reading, const McNode *scores, bool has_metadata);

#endif
