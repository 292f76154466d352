/* The command line of metacan-export. */
#ifndef EXPORT_OPTIONS_H
#define EXPORT_OPTIONS_H

#include "client/export/format.h"

/* The texts are NULL if they were not given. */
typedef struct Options
{
	ConnectionOptions connection;
	const char *view;
	const char *cohort;
	const char *audit;
	const char *release;
	const char *output;
	const Format *format;
	bool quiet;
} Options;

extern Options parse_options(int argc, char **argv);

#endif
