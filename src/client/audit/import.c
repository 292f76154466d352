/* Hands the files that forms saved to the server, which reads and checks them. */
#include <errno.h>
#include <json-c/json.h>
#include <stdio.h>
#include <string.h>

#include "client/audit/commands.h"
#include "client/common/report.h"
#include "client/common/server.h"
#include "client/common/utf8.h"

/* A verdict takes about 120 bytes, so this is room for half a million. */
#define MOST_MEGABYTES 64

#define AS_SAVED "Import the .json file that \"Save my verdicts\" downloads, as it was saved."

static void
read_file(const char *path, McBuffer *bytes)
{
	FILE *file = strcmp(path, "-") == 0 ? stdin : fopen(path, "rb");

	while (file != NULL && !feof(file) && !ferror(file))
	{
		char block[BUFSIZ];

		append(bytes, block, fread(block, 1, sizeof(block), file));
		if (bytes->length > (size_t) MOST_MEGABYTES * 1024 * 1024)
			fatal(AS_SAVED, "%s: the file is larger than %d MB", path, MOST_MEGABYTES);
	}
	if (file == NULL || ferror(file))
		fatal(NULL, "could not read \"%s\": %s", path, strerror(errno));
	if (file != stdin)
		(void) fclose(file);
}

/* A file's name and its text, as a JSON object. */
static json_object *
describe_file(const char *path)
{
	json_object *file = must_have(json_object_new_object());
	McBuffer name = {0};
	McBuffer bytes = {0};
	const char *text;
	McError error;

	append(&bytes, "", 0);
	read_file(path, &bytes);
	text = bytes.data;
	if (strlen(text) != bytes.length || !check_utf8(text, bytes.length, &error))
		fatal(AS_SAVED, "%s: the file is not UTF-8 text", path);
	if (strncmp(text, UTF8_BOM, strlen(UTF8_BOM)) == 0)
		text += strlen(UTF8_BOM);
	append_as_utf8(&name, path, strlen(path));

	json_object_object_add(file, "name", must_have(json_object_new_string(name.data)));
	json_object_object_add(file, "text", must_have(json_object_new_string(text)));
	mc_buffer_free(&name);
	mc_buffer_free(&bytes);
	return file;
}

/* Import all the files in one transaction, and print a line for each once that has committed. */
void
import_verdicts(PGconn *server, char *const *paths, int count)
{
	json_object *files = must_have(json_object_new_array());
	PGresult *lines;

	for (int i = 0; i < count; i++)
		if (json_object_array_add(files, describe_file(paths[i])) != 0)
			fatal(NULL, "out of memory");

	server_run(server, "BEGIN ISOLATION LEVEL READ COMMITTED", NO_PARAMETERS);
	lines = server_query(server, "SELECT metacan_store.import_verdicts($1)",
						 PARAMETERS(must_have((char *) json_object_to_json_string(files))));
	if (!server_commit(server))
		fatal("Run the same command again, which does no harm.",
			  "the connection was lost, so the verdicts may not have been imported");

	for (int i = 0; i < PQntuples(lines); i++)
		(void) puts(PQgetvalue(lines, i, 0));
	PQclear(lines);
	json_object_put(files);
}
