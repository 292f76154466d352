/* Everything that metacan-load writes to standard error. */
#ifndef LOADER_REPORT_H
#define LOADER_REPORT_H

#include <stdint.h>

#include "core/util/buffer.h"
#include "core/util/error.h"

#define PROGRAM "metacan-load"

enum
{
	EXIT_LOADED,
	EXIT_NOTHING_LOADED,
	EXIT_USAGE
};

/* The level is "error", "warning" or "hint". */
extern void report(const char *level, const char *format, ...) MC_PRINTF(2, 3);

/* Exits; the server then rolls the load back.  The hint may be NULL. */
extern void fatal(const char *hint, const char *format, ...) MC_PRINTF(2, 3)
	__attribute__((noreturn));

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
