/* Everything that a program writes to standard error. */
#ifndef CLIENT_REPORT_H
#define CLIENT_REPORT_H

#include <stdint.h>

#include "core/util/buffer.h"
#include "core/util/error.h"

/* The exit status after a mistake in the command; any other failure is EXIT_FAILURE. */
#define EXIT_USAGE 2

/* Every message begins with this name, which next_option() sets. */
extern const char *program_name;

/* The level is "error", "warning" or "hint". */
extern void report(const char *level, const char *format, ...) MC_PRINTF(2, 3);

/* Exits with EXIT_FAILURE, and the server rolls back.  The hint may be NULL. */
extern void fatal(const char *hint, const char *format, ...) MC_PRINTF(2, 3)
	__attribute__((noreturn));

/* Have fatal() and an interruption delete this file.  The path must last; NULL spares the file. */
extern void remove_on_failure(const char *path);

/* Have fatal() call this before it exits, on whichever thread it runs.  The latest is called first.
 */
typedef void (*FailureFunction)(const char *message);
extern void call_on_failure(FailureFunction function);

/* What fatal() does before it exits, in a form that is safe in a signal handler. */
extern void report_interruption(const char *hint);

/* Make a closed standard stream, or a pipe whose reader has gone, fail without further harm. */
extern void guard_standard_streams(void);

/* As in PostgreSQL's own clients, running out of memory ends the program. */
extern void *must_have(void *allocation) __attribute__((returns_nonnull));
extern void append(McBuffer *buffer, const void *bytes, size_t length);
extern void append_format(McBuffer *buffer, const char *format, ...) MC_PRINTF(2, 3);

/* These show nothing until progress_start, nor unless standard error is a terminal. */
extern void progress_start(uint64_t total_bytes);
extern void progress_bar(uint64_t bytes, long records);
extern void progress_stage(const char *stage);
extern void progress_clear(void);

#endif
