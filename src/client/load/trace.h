/* The trace that a failed load leaves in metacan.failed_loads. */
#ifndef LOADER_TRACE_H
#define LOADER_TRACE_H

#include "client/common/server.h"

/* Note that a load begins.  The caller commits the note; from then on fatal() stores its error.
 */
extern void trace_begin(PGconn *server, const char *sources);

/* Take the note away, as the last step of the load's own transaction. */
extern void trace_end(PGconn *server);

#endif
