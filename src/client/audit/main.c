/* metacan-audit: writes a form or a sheet for each coder of an audit, and imports their verdicts.
 */
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "client/audit/commands.h"
#include "client/common/command_line.h"
#include "client/common/report.h"

#define PROGRAM "metacan-audit"

enum
{
	OPTION_CODER = FIRST_LONG_OPTION,
	OPTION_ADJUDICATE,
	OPTION_LANG,
	OPTION_ENCODING
};

static const char help[] = PROGRAM
	" writes the forms and sheets in which people code an audit, and imports their verdicts.\n"
	"\n"
	"Usage:\n"
	"  " PROGRAM " form AUDIT --coder NAME [OPTION]...    a blind form of that coder's works\n"
	"  " PROGRAM " sheet AUDIT --coder NAME [OPTION]...   the same works as a spreadsheet\n"
	"  " PROGRAM " import [OPTION]... FILE...             saved files, and sheets saved as CSV\n"
	"\n"
	"A form is one HTML file, which needs no server and no network.  Draw the audit first, with\n"
	"metacan.start_audit(), and divide it with metacan.assign_audit().  An import takes all its\n"
	"files or none, and does no harm if it is repeated.\n"
	"\n"
	"Options of form and sheet:\n"
	"      --coder=NAME      whose it is (default with --adjudicate: your role)\n"
	"      --adjudicate      show the works that are split or that could not be judged, with the\n"
	"                        coders' verdicts and notes\n"
	"      --lang=en|fr      the language of a sheet, or in which a form opens (default: en)\n"
	"  -o, --output=FILE     where to write it, or for a form - for standard output\n"
	"                        (default: AUDIT-NAME.html or AUDIT-NAME.xlsx)\n"
	"\n"
	"Options of import:\n"
	"      --encoding=NAME   that of the sheets, such as WINDOWS-1252 (default: UTF-8)\n";

static const struct option long_options[] = {
	{"coder", required_argument, NULL, OPTION_CODER},
	{"adjudicate", no_argument, NULL, OPTION_ADJUDICATE},
	{"lang", required_argument, NULL, OPTION_LANG},
	{"encoding", required_argument, NULL, OPTION_ENCODING},
	{"output", required_argument, NULL, 'o'},
	{0},
};

static const CommandLine command_line = {
	.program = PROGRAM,
	.help = help,
	.epilogue = "Exit status: 0 if done, 1 if that failed, 2 for a mistake in the command.\n",
	.letters = "o:",
	.options = long_options,
};

static const ErrorHints hints = {
	.no_privilege = "This needs the level \"loader\", which metacan.grant_access() gives.",
};

static void
require(bool condition, const char *mistake)
{
	if (condition)
		return;
	report("error", "%s", mistake);
	exit_with_usage();
}

static const char *
parse_language(const char *name)
{
	bool is_french = strcasecmp(name, "fr") == 0;

	require(is_french || strcasecmp(name, "en") == 0, "--lang must be en or fr");
	return is_french ? "fr" : "en";
}

/* Connect, and say so if the database has no store that is new enough. */
static PGconn *
connect_to_store(const ConnectionOptions *connection)
{
	PGconn *server = server_connect(connection, hints);

	if (server_number(server,
					  "SELECT count(*) FROM pg_catalog.pg_proc WHERE proname = 'audit_sheet' AND "
					  "pronamespace = pg_catalog.to_regnamespace('metacan_store')",
					  NO_PARAMETERS) == 0)
		fatal("Name the right one with --dbname.  To update an older store, run "
			  "ALTER EXTENSION metacan UPDATE, and CALL metacan.setup().",
			  "database \"%s\" has no store of metacan " METACAN_VERSION, PQdb(server));
	return server;
}

int
main(int argc, char **argv)
{
	ConnectionOptions connection = {0};
	Request request = {.language = "en"};
	bool has_form_options = false;
	int coders = 0;
	const char *encoding = NULL;
	const char *command;
	PGconn *server;
	int option;

	while ((option = next_option(&command_line, argc, argv, &connection)) != -1)
	{
		has_form_options |= option != OPTION_ENCODING;
		switch (option)
		{
			case OPTION_CODER:
				require(++coders == 1, "a form or a sheet is for one --coder");
				request.coder = optarg;
				break;
			case OPTION_ADJUDICATE:
				request.is_adjudication = true;
				break;
			case OPTION_LANG:
				request.language = parse_language(optarg);
				break;
			case OPTION_ENCODING:
				encoding = optarg;
				break;
			case 'o':
				request.output = optarg;
				break;
			default:
				exit_with_usage();
		}
	}

	command = optind < argc ? argv[optind++] : "";
	if (strcmp(command, "form") == 0 || strcmp(command, "sheet") == 0)
	{
		require(argc - optind == 1, "name one audit");
		require(request.coder != NULL || request.is_adjudication,
				"a form or a sheet needs --coder or --adjudicate");
		require(encoding == NULL, "--encoding is an option of import");
		request.audit = argv[optind];
		server = connect_to_store(&connection);
		(strcmp(command, "form") == 0 ? write_form : write_sheet)(server, &request);
	}
	else
	{
		require(strcmp(command, "import") == 0,
				"the command must be \"form\", \"sheet\" or \"import\"");
		require(!has_form_options,
				"import takes no option of a form, since each file says whose it is");
		require(optind < argc, "name a saved file or a sheet, or - for standard input");
		server = connect_to_store(&connection);
		import_verdicts(server, argv + optind, argc - optind, encoding);
	}
	PQfinish(server);
	return EXIT_SUCCESS;
}
