/* Ctrl-C, SIGTERM and SIGHUP stop the server's work as well as the program. */
#ifndef CLIENT_INTERRUPT_H
#define CLIENT_INTERRUPT_H

#include <libpq-fe.h>

/* From now on, a signal cancels the connection's statement.  Call it on the thread that uses it. */
extern void cancel_on_interrupt(PGconn *server);

/* What to tell the user about the state that an interruption leaves.  The hint may be NULL. */
extern void set_interrupt_hint(const char *hint);

#endif
