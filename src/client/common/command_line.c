#include "client/common/command_line.h"

#include <stdio.h>
#include <stdlib.h>

#include "client/common/report.h"

/* No letter has this value, and it is below the numbers that programs use. */
#define OPTION_HELP (FIRST_LONG_OPTION - 1)

static const struct option connection_options[] = {
	{"dbname", required_argument, NULL, 'd'}, {"host", required_argument, NULL, 'h'},
	{"port", required_argument, NULL, 'p'},	  {"username", required_argument, NULL, 'U'},
	{"no-password", no_argument, NULL, 'w'},
};

static const struct option last_options[] = {
	{"version", no_argument, NULL, 'V'},
	{"help", no_argument, NULL, OPTION_HELP},
	{0},
};

static const char shared_help[] =
	"  -V, --version         print the version, then exit\n"
	"      --help            print this help, then exit\n"
	"\n"
	"Connection options (the PG* variables and ~/.pgpass apply too):\n"
	"  -d, --dbname=DB       database name, connection string or URI\n"
	"  -h, --host=HOST       server host or socket directory\n"
	"  -p, --port=PORT       server port\n"
	"  -U, --username=USER   database user\n"
	"  -w, --no-password     never ask for a password\n";

/* End a command that was mistaken. */
void
exit_with_usage(void)
{
	report("hint", "Try \"%s --help\" for more information.", program_name);
	exit(EXIT_USAGE);
}

/* Call getopt_long with the shared options and the program's own. */
static int
next_of_all_options(const CommandLine *command_line, int argc, char **argv)
{
	McBuffer letters = {0};
	McBuffer options = {0};
	int option;

	append_format(&letters, "d:h:p:U:wV%s", command_line->letters);
	append(&options, connection_options, sizeof(connection_options));
	for (const struct option *own = command_line->options; own->name != NULL; own++)
		append(&options, own, sizeof(*own));
	append(&options, last_options, sizeof(last_options));

	option = getopt_long(argc, argv, letters.data, (const struct option *) options.data, NULL);
	mc_buffer_free(&letters);
	mc_buffer_free(&options);
	return option;
}

/* Deal with shared options until one of the program's own comes. */
int
next_option(const CommandLine *command_line, int argc, char **argv, ConnectionOptions *connection)
{
	program_name = command_line->program;
	guard_standard_streams();
	for (;;)
	{
		int option = next_of_all_options(command_line, argc, argv);

		switch (option)
		{
			case 'd':
				connection->database = optarg;
				break;
			case 'h':
				connection->host = optarg;
				break;
			case 'p':
				connection->port = optarg;
				break;
			case 'U':
				connection->user = optarg;
				break;
			case 'w':
				connection->never_prompt = true;
				break;
			case 'V':
				(void) printf("%s " METACAN_VERSION "\n", program_name);
				exit(EXIT_SUCCESS);
			case OPTION_HELP:
				(void) printf("%s%s\n%s", command_line->help, shared_help, command_line->epilogue);
				exit(EXIT_SUCCESS);
			case '?':
				exit_with_usage();
			default:
				return option;
		}
	}
}
