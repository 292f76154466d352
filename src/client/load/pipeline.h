/*
 * One thread frames the files into batches, others decode them, and the caller takes them in
 * their original order.  So the result does not depend on the number of threads.
 */
#ifndef LOADER_PIPELINE_H
#define LOADER_PIPELINE_H

#include "client/load/batch.h"
#include "client/load/sources.h"

/* One server process takes the rows, and a handful of decoders already saturate it. */
#define MAX_JOBS 64

typedef struct Pipeline Pipeline;

extern Pipeline *pipeline_start(const Sources *sources, const char *encoding,
								const Policies *policies, int jobs);

/* The next batch, which the caller frees.  After the last, frees the pipeline and gives NULL. */
extern Batch *pipeline_next(Pipeline *pipeline);

#endif
