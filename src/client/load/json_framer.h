/*
 * Frames JSON: any run of records, envelopes with "results", and arrays of either.
 *
 * It follows only strings and brackets, so an export of any length passes one record at a time.
 */
#ifndef LOADER_JSON_FRAMER_H
#define LOADER_JSON_FRAMER_H

#include "client/load/frame.h"

typedef struct JsonFramer JsonFramer;

extern JsonFramer *json_framer_new(FrameSink sink);
extern void json_framer_feed(JsonFramer *framer, const char *bytes, size_t length);

/* Also frees the framer. */
extern void json_framer_finish(JsonFramer *framer);

#endif
