#include "client/load/options.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "client/common/command_line.h"
#include "client/common/report.h"
#include "client/load/pipeline.h"

#define MOST_DEFAULT_JOBS 4

enum
{
	OPTION_ENCODING = FIRST_LONG_OPTION,
	OPTION_SKIP_BAD,
	OPTION_NO_REFRESH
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
	"  -n, --dry-run         say what would be added and changed, and store nothing\n"
	"  -j, --jobs=N          decode on N threads (default: the cores less one, from 1 to 4)\n"
	"      --encoding=NAME   the files' encoding, as iconv names it (default: UTF-8)\n"
	"      --skip-bad        load the good records, and keep the bad in metacan.rejects\n"
	"      --no-refresh      leave the summaries for a later CALL metacan.refresh()\n"
	"  -q, --quiet           print only warnings and errors\n";

static const struct option long_options[] = {
	{"dry-run", no_argument, NULL, 'n'},
	{"jobs", required_argument, NULL, 'j'},
	{"encoding", required_argument, NULL, OPTION_ENCODING},
	{"skip-bad", no_argument, NULL, OPTION_SKIP_BAD},
	{"no-refresh", no_argument, NULL, OPTION_NO_REFRESH},
	{"quiet", no_argument, NULL, 'q'},
	{0},
};

static const CommandLine command_line = {
	.program = PROGRAM,
	.help = help,
	.epilogue =
		"Exit status: 0 if loaded, 1 if nothing was loaded, 2 for a mistake in the command.\n",
	.letters = "j:nq",
	.options = long_options,
};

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

/* The server is the slowest step of a load, so one core is left for it. */
static int
default_jobs(void)
{
	long spare_cores = sysconf(_SC_NPROCESSORS_ONLN) - 1;

	if (spare_cores < 1)
		return 1;
	return spare_cores < MOST_DEFAULT_JOBS ? (int) spare_cores : MOST_DEFAULT_JOBS;
}

/* Read the command line. */
Options
parse_options(int argc, char **argv)
{
	Options options = {.jobs = default_jobs()};
	int option;

	while ((option = next_option(&command_line, argc, argv, &options.connection)) != -1)
	{
		switch (option)
		{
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
			case 'n':
				options.dry_run = true;
				break;
			case 'q':
				options.quiet = true;
				break;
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
