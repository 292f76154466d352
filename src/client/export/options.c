#include "client/export/options.h"

#include <string.h>
#include <strings.h>

#include "client/common/command_line.h"
#include "client/common/report.h"

#define PROGRAM "metacan-export"

enum
{
	OPTION_COHORT = FIRST_LONG_OPTION,
	OPTION_VIEW,
	OPTION_AUDIT,
	OPTION_RELEASE,
	OPTION_FORMAT
};

static const char help[] = PROGRAM
	" writes works, or the rows of a view, as they were at one moment.\n"
	"\n"
	"Usage:\n"
	"  " PROGRAM " [OPTION]...\n"
	"  " PROGRAM " --view=VIEW [--cohort=NAME | --audit=NAME] [OPTION]...\n"
	"\n"
	"Formats for works:\n"
	"  jsonl                 whole records, which metacan-load reads again\n"
	"  csv                   the site's 34 columns, which it reads too\n"
	"  xlsx                  a workbook to read, with the labels and a methods paragraph\n"
	"  ris                   references without labels, for a screening tool\n"
	"A view is written as csv or xlsx, with a column for each of its own.\n"
	"\n"
	"Options:\n"
	"      --cohort=NAME     only the members of this cohort\n"
	"      --view=VIEW       any view or table that you may read, such as cohort_works\n"
	"      --audit=NAME      only the view's rows for this audit\n"
	"      --release=NAME    predictions of this release (default: the cohort's, or the current)\n"
	"      --format=FORMAT   one of the above (default: as the file's name ends, or else jsonl,\n"
	"                        and csv for a view)\n"
	"  -o, --output=FILE     write this file, all or nothing (default: standard output)\n"
	"  -q, --quiet           print only warnings and errors\n";

static const struct option long_options[] = {
	{"cohort", required_argument, NULL, OPTION_COHORT},
	{"view", required_argument, NULL, OPTION_VIEW},
	{"audit", required_argument, NULL, OPTION_AUDIT},
	{"release", required_argument, NULL, OPTION_RELEASE},
	{"format", required_argument, NULL, OPTION_FORMAT},
	{"output", required_argument, NULL, 'o'},
	{"quiet", no_argument, NULL, 'q'},
	{0},
};

static const CommandLine command_line = {
	.program = PROGRAM,
	.help = help,
	.epilogue = "Exit status: 0 if exported, 1 if not, 2 for a mistake in the command.\n",
	.letters = "o:q",
	.options = long_options,
};

static const Format *
format_named(const char *name)
{
	static const Format *const formats[] = {&jsonl_format, &csv_format, &xlsx_format, &ris_format,
											NULL};
	const Format *const *format = formats;

	while (*format != NULL && strcasecmp(name, (*format)->name) != 0)
		format++;
	return *format;
}

static const Format *
parse_format(const char *name)
{
	const Format *format = format_named(name);

	if (format != NULL)
		return format;
	report("error", "--format \"%s\" is unknown; the formats are jsonl, csv, xlsx and ris", name);
	exit_with_usage();
}

/* Whether a name that ends so promises a kind of file that we do not write. */
static bool
is_foreign_ending(const char *ending)
{
	static const char *const endings[] = {"gz",	 "bz2", "xz",  "zst", "zip",
										  "xls", "ods", "tsv", "bib", "parquet"};

	for (int i = 0; i < MC_LENGTHOF(endings); i++)
		if (strcasecmp(ending, endings[i]) == 0)
			return true;
	return false;
}

/* The format that was asked for, or else the one that the file's name suggests. */
static const Format *
choose_format(const Format *asked, const char *output, const Format *usual)
{
	const char *dot = output != NULL ? strrchr(output, '.') : NULL;
	const Format *suggested = dot != NULL ? format_named(dot + 1) : NULL;
	const Format *chosen = asked != NULL ? asked : suggested != NULL ? suggested : usual;

	if (suggested != NULL ? suggested == chosen : dot == NULL || !is_foreign_ending(dot + 1))
		return chosen;
	report("error", "the file would hold plain %s, so its name should not end in \"%s\"",
		   chosen->name, dot);
	if (strcasecmp(dot, ".parquet") == 0)
		report("hint", "DuckDB writes any view as Parquet; see \"Parquet\" in the manual.");
	else if (suggested == NULL)
		report("hint", "To compress an export, leave -o out and pipe it to gzip.");
	exit_with_usage();
}

/* Why these options do not go together, or NULL if they do. */
static const char *
conflict_among(const Options *options)
{
	if (options->view == NULL)
		return options->audit != NULL ? "--audit needs a view, such as --view=audit_verdicts"
									  : NULL;
	if (options->cohort != NULL && options->audit != NULL)
		return "give --cohort or --audit, not both";
	if (options->release != NULL)
		return "--release does not apply to a view, which chooses its own release";
	if (options->format != &csv_format && options->format != &xlsx_format)
		return "a view is written as csv or xlsx";
	return NULL;
}

/* Read the command line. */
Options
parse_options(int argc, char **argv)
{
	Options options = {0};
	const char *conflict;
	int option;

	while ((option = next_option(&command_line, argc, argv, &options.connection)) != -1)
	{
		switch (option)
		{
			case OPTION_COHORT:
				options.cohort = optarg;
				break;
			case OPTION_VIEW:
				options.view = optarg;
				break;
			case OPTION_AUDIT:
				options.audit = optarg;
				break;
			case OPTION_RELEASE:
				options.release = optarg;
				break;
			case OPTION_FORMAT:
				options.format = parse_format(optarg);
				break;
			case 'o':
				options.output = optarg;
				break;
			case 'q':
				options.quiet = true;
				break;
			default:
				exit_with_usage();
		}
	}
	if (optind < argc)
	{
		report("error", "unexpected argument \"%s\"; -o names the file, and --cohort the cohort",
			   argv[optind]);
		exit_with_usage();
	}
	options.format = choose_format(options.format, options.output,
								   options.view != NULL ? &csv_format : &jsonl_format);
	if ((conflict = conflict_among(&options)) != NULL)
	{
		report("error", "%s", conflict);
		exit_with_usage();
	}
	return options;
}
