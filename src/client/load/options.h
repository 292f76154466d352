/* The command line. */
#ifndef LOADER_OPTIONS_H
#define LOADER_OPTIONS_H

#include <stdbool.h>

#include "client/common/server.h"

#define PROGRAM "metacan-load"

typedef struct Options
{
	ConnectionOptions connection;
	const char *encoding; /* NULL for UTF-8 */
	int jobs;
	bool dry_run;
	bool skip_bad;
	bool no_refresh;
	bool quiet;
	char *const *paths;
	int path_count;
} Options;

/* Exits on --help, --version or a mistake. */
extern Options parse_options(int argc, char **argv);

#endif
