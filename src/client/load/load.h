/* One load: its transaction, its releases, its bad records and its row in the history. */
#ifndef LOADER_LOAD_H
#define LOADER_LOAD_H

#include "client/load/options.h"
#include "client/load/writer.h"

typedef struct Load
{
	const Options *options;
	PGconn *server;
	Writer *writer;
	Policies policies;
	long id;
	McBuffer releases; /* those met so far */
	McBuffer rejects;  /* rows that wait for COPY */
	McBuffer truncations;
	long cohort_total;
	long read;
	long rejected;
	WorkCounts works;
} Load;

extern void load_begin(Load *load, const Options *options);
extern void load_batch(Load *load, const Batch *batch);
extern void load_commit(Load *load);

#endif
