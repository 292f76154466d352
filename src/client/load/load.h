/* One load: its transaction, its releases, its row in the history and its summary. */
#ifndef LOADER_LOAD_H
#define LOADER_LOAD_H

#include "client/load/findings.h"
#include "client/load/options.h"
#include "client/load/rejects.h"
#include "client/load/sources.h"
#include "client/load/writer.h"

typedef struct Load
{
	const Options *options;
	PGconn *server;
	McBuffer paths; /* as the history names them */
	Writer *writer;
	Policies policies;
	long id;
	McBuffer releases;	/* those met so far */
	Placement envelope; /* the one that is open or comes next, with its first release */
	long read;
	Rejects rejects;
	Findings findings;
	Outcome works;
	McBuffer cohorts; /* a line of the summary for each */
} Load;

extern void load_connect(Load *load, const Options *options);
extern void load_begin(Load *load, const Sources *sources);
extern void load_batch(Load *load, const Batch *batch);
extern void load_commit(Load *load);

#endif
