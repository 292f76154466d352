/* What the command lines of all programs share: the connection options, --help and --version. */
#ifndef CLIENT_COMMAND_LINE_H
#define CLIENT_COMMAND_LINE_H

#include <getopt.h>

#include "client/common/server.h"

/* A program numbers those of its options that have no letter from here. */
#define FIRST_LONG_OPTION 256

typedef struct CommandLine
{
	const char *program;
	const char *help;	  /* what --help prints first; it ends with the program's own options */
	const char *epilogue; /* what --help prints after the options that are shared */
	const char *letters;  /* the program's own short options, in getopt's notation */
	const struct option *options; /* its own long options, up to an entry of zeros */
} CommandLine;

/*
 * Use this in place of getopt_long, before anything else, since it also gives messages the
 * program's name and guards the standard streams.  It returns the next of the program's own
 * options, or -1 after the last, and stores -d, -h, -p, -U and -w in "connection".  It exits on
 * --help, --version or an unknown option.
 */
extern int next_option(const CommandLine *command_line, int argc, char **argv,
					   ConnectionOptions *connection);

/* Point to --help, and exit with EXIT_USAGE.  The caller has reported the mistake. */
extern void exit_with_usage(void) __attribute__((noreturn));

#endif
