#include "client/load/options.h"

#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "client/load/pipeline.h"
#include "client/common/report.h"

#define MOST_DEFAULT_JOBS 4

enum
{
	OPTION_ENCODING = 256,
	OPTION_SKIP_BAD,
	OPTION_NO_REFRESH,
	OPTION_HELP
};

static const char help[] = PROGRAM
	" loads MetaCan downloads into PostgreSQL, in one transaction.\n"
	"\n"
	"Usage:\n"
	"  " PROGRAM " [OPTION]... FILE|DIR|- ...\n"
	"\n"
	"Files are known by their content: a record, JSON Lines, a JSON array, a saved API page,\n"
	"or a JSON or CSV export, each perhaps gzipped.  Where they overlap, the later one wins.\n"
	"\n"
	"Options:\n"
	"  -j, --jobs=N          decode on N threads (default: one a core, at most 4)\n"
	"      --encoding=NAME   the files' encoding, as iconv names it (default: UTF-8)\n"
	"      --skip-bad        load the good records, and keep the bad in metacan.rejects\n"
	"      --no-refresh      leave the summaries for a later CALL metacan.refresh()\n"
	"  -q, --quiet           print only warnings and errors\n"
	"  -V, --version         print the version, then exit\n"
	"      --help            print this help, then exit\n"
	"\n"
	"Connection options (the PG* variables and ~/.pgpass apply too):\n"
	"  -d, --dbname=DB       database name, connection string or URI\n"
	"  -h, --host=HOST       server host or socket directory\n"
	"  -p, --port=PORT       server port\n"
	"  -U, --username=USER   database user\n"
	"\n"
	"Exit status: 0 if loaded, 1 if nothing was loaded, 2 for a mistake in the command.\n";

static void __attribute__((noreturn)) exit_with_usage(void)
{
	report("hint", "Try \"" PROGRAM " --help\" for more information.");
	exit(EXIT_USAGE);
}

static int
parse_jobs(const char *text)
{
	char *end;
	long jobs = strtol(text, &end, 10);

	if (*end == '\0' && jobs >= 1 && jobs <= MAX_JOBS)
		return (int) jobs;
	report("error", "--jobs must be a number from 1 to %d", MAX_JOBS);
	exit_with_usage();
}

static const char *
parse_encoding(const char *name)
{
	/* After "//", iconv takes orders to drop or replace what it cannot convert. */
	if (name[0] != '\0' && strchr(name, '/') == NULL && is_known_encoding(name))
		return name;
	report("error", "--encoding \"%s\" is unknown; \"iconv -l\" lists the encodings", name);
	exit_with_usage();
}

/* Read the command line. */
Options
parse_options(int argc, char **argv)
{
	static const struct option long_options[] = {
		{"dbname", required_argument, NULL, 'd'},
		{"host", required_argument, NULL, 'h'},
		{"port", required_argument, NULL, 'p'},
		{"username", required_argument, NULL, 'U'},
		{"jobs", required_argument, NULL, 'j'},
		{"encoding", required_argument, NULL, OPTION_ENCODING},
		{"skip-bad", no_argument, NULL, OPTION_SKIP_BAD},
		{"no-refresh", no_argument, NULL, OPTION_NO_REFRESH},
		{"quiet", no_argument, NULL, 'q'},
		{"version", no_argument, NULL, 'V'},
		{"help", no_argument, NULL, OPTION_HELP},
		{0},
	};
	long cores = sysconf(_SC_NPROCESSORS_ONLN);
	Options options = {.jobs = cores >= 1 && cores < MOST_DEFAULT_JOBS ? (int) cores
																	   : MOST_DEFAULT_JOBS};
	int option;

	while ((option = getopt_long(argc, argv, "d:h:p:U:j:qV", long_options, NULL)) != -1)
	{
		switch (option)
		{
			case 'd':
				options.database = optarg;
				break;
			case 'h':
				options.host = optarg;
				break;
			case 'p':
				options.port = optarg;
				break;
			case 'U':
				options.user = optarg;
				break;
			case 'j':
				options.jobs = parse_jobs(optarg);
				break;
			case OPTION_ENCODING:
				options.encoding = parse_encoding(optarg);
				break;
			case OPTION_SKIP_BAD:
				options.skip_bad = true;
				break;
			case OPTION_NO_REFRESH:
				options.no_refresh = true;
				break;
			case 'q':
				options.quiet = true;
				break;
			case 'V':
				(void) puts(PROGRAM " " METACAN_VERSION);
				exit(EXIT_SUCCESS);
			case OPTION_HELP:
				(void) fputs(help, stdout);
				exit(EXIT_SUCCESS);
			default:
				exit_with_usage();
		}
	}

	options.paths = argv + optind;
	options.path_count = argc - optind;
	if (options.path_count == 0)
	{
		report("error", "name a file or folder to load, or - for standard input");
		exit_with_usage();
	}
	return options;
}
