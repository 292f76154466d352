/* What the targets of the loader's two framers share. */
#ifndef FUZZ_FRAMING_H
#define FUZZ_FRAMING_H

#include "client/load/frame.h"
#include "properties.h"

typedef void (*Feed)(void *framer, const char *bytes, size_t length);

/* Frames all of the data, in chunks of that size. */
typedef void (*FrameAll)(FrameSink sink, const char *data, size_t size, size_t chunk_size);

extern void feed_in_chunks(Feed feed, void *framer, const char *data, size_t size,
						   size_t chunk_size);
extern void check_framing(FrameAll frame_all, const char *data, size_t size);

#endif
