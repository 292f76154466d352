/* Bad records.  The first one ends the load, unless --skip-bad has them kept in metacan.rejects. */
#ifndef LOADER_REJECTS_H
#define LOADER_REJECTS_H

#include "client/common/server.h"
#include "client/load/batch.h"

typedef struct Rejects
{
	PGconn *server;
	long load_id;
	bool skip_bad;
	long count;
	McBuffer rows; /* that wait for COPY */
} Rejects;

/* The item's text lies in the output of its batch.  Records are numbered from 1. */
extern void rejects_add(Rejects *rejects, const Item *item, const char *output, long record_number);

/* Send the last rows, and say how many bad records were not shown. */
extern void rejects_finish(Rejects *rejects);

#endif
