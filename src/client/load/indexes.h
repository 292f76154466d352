/* The secondary indexes of a first load, which are dropped before it and built after it. */
#ifndef LOADER_INDEXES_H
#define LOADER_INDEXES_H

#include "client/common/server.h"

/* With the store alone.  If true, the transaction has ended: take the store in a new one. */
extern bool indexes_drop(PGconn *server, uint64_t input_bytes);

/* Then, with the store alone again, have the server build them whenever that transaction ends. */
extern void indexes_queue_builds(PGconn *server);

/* After the commit, do our share of the builds, and analyse the tables with their indexes. */
extern void indexes_build(PGconn *server, long works_written, long predictions_written);

#endif
