/* Where a program writes.  A file gets its name only when it is whole. */
#ifndef CLIENT_OUTPUT_H
#define CLIENT_OUTPUT_H

#include <stdio.h>

typedef struct Output
{
	const char *name; /* for messages */
	FILE *stream;
	char *path;		  /* these two are NULL for standard output, a pipe or a device */
	char *draft_path; /* beside the other, so that it can be renamed */
} Output;

/* A NULL name, or "-", is standard output. */
extern void output_open(Output *output, const char *name);

/* End the program if a write has failed. */
extern void output_check(const Output *output);
extern void output_fail(const Output *output, const char *reason) __attribute__((noreturn));
extern void output_finish(Output *output);

#endif
