/* The command line. */
#ifndef LOADER_OPTIONS_H
#define LOADER_OPTIONS_H

#include <stdbool.h>

typedef struct Options
{
	const char *database; /* these four are NULL where libpq's defaults apply */
	const char *host;
	const char *port;
	const char *user;
	const char *encoding; /* NULL for UTF-8 */
	int jobs;
	bool skip_bad;
	bool no_refresh;
	bool quiet;
	char *const *paths;
	int path_count;
} Options;

/* Exits on --help, --version or a mistake. */
extern Options parse_options(int argc, char **argv);

#endif
