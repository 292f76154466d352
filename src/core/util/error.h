/*
 * Core reports failure as a value, since the server may not ereport while json-c's
 * malloc'd tree is alive.
 */
#ifndef MC_ERROR_H
#define MC_ERROR_H

#include <stdbool.h>
#include <stddef.h>

#define MC_LENGTHOF(array) ((int) (sizeof(array) / sizeof((array)[0])))

typedef enum McErrorKind
{
	MC_INVALID,
	MC_OUT_OF_RANGE,
	MC_TOO_LARGE,
	MC_NEWER_FORMAT,
	MC_OUT_OF_MEMORY
} McErrorKind;

typedef struct McError
{
	McErrorKind kind;
	char message[320];
	char hint[200]; /* empty if there is none */
} McError;

/* Users' text, shortened to fit in a message. */
typedef struct McExcerpt
{
	char text[68];
} McExcerpt;

#define MC_PRINTF(format_at, first_at) __attribute__((format(__printf__, format_at, first_at)))

extern void mc_set_error(McError *error, McErrorKind kind, const char *format, ...) MC_PRINTF(3, 4);
extern void mc_set_hint(McError *error, const char *format, ...) MC_PRINTF(2, 3);
extern McExcerpt mc_excerpt(const char *text, size_t length);

/* Both are false, so that a caller can return them. */
#define MC_FAIL(...) (mc_set_error(__VA_ARGS__), false)
#define MC_HINT(...) (mc_set_hint(__VA_ARGS__), false)
#define MC_FAIL_MEMORY(error) MC_FAIL(error, MC_OUT_OF_MEMORY, "out of memory")

#endif
