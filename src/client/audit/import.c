/* Hands saved files and the cells of sheets to the server, which reads and checks them. */
#include <errno.h>
#include <iconv.h>
#include <json-c/json.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "client/audit/commands.h"
#include "client/audit/sheet_reader.h"
#include "client/common/report.h"
#include "client/common/server.h"
#include "client/common/utf8.h"

/* A verdict takes about 200 bytes in a saved file, and with its abstract 2,000 in a sheet. */
#define MOST_MEGABYTES 64

/* No character set takes more than this many bytes of UTF-8 for one of its own. */
#define MOST_GROWTH 4

#define ZIP_MAGIC "PK\3\4"

#define AS_SAVED                                                                                   \
	"Import the .json file that \"Save my verdicts\" downloads, or a sheet saved as CSV."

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

static const char *
skip_byte_order_mark(const char *text)
{
	return strncmp(text, UTF8_BOM, strlen(UTF8_BOM)) == 0 ? text + strlen(UTF8_BOM) : text;
}

/* Whether it is for the server to read, or to refuse as an empty file or a web page. */
static bool
is_meant_as_json(const McBuffer *bytes)
{
	const char *text = skip_byte_order_mark(bytes->data);

	text += strspn(text, " \t\r\n");
	return text == bytes->data + bytes->length || *text == '{' || *text == '[' || *text == '<';
}

static void
convert_to_utf8(const char *path, McBuffer *bytes, const char *encoding)
{
	iconv_t converter = iconv_open("UTF-8", encoding);
	size_t room = bytes->length * MOST_GROWTH;
	char *converted = must_have(malloc(room));
	char *in = bytes->data;
	char *out = converted;

	if ((intptr_t) converter == -1)
		fatal("\"iconv --list\" has the names.", "unknown encoding \"%s\"", encoding);
	if (iconv(converter, &in, &bytes->length, &out, &room) == (size_t) -1)
		fatal(NULL, "%s: the text is not %s, which --encoding names", path, encoding);
	bytes->length = 0;
	append(bytes, converted, out - converted);
	free(converted);
	iconv_close(converter);
}

/* A file's name, and its text or a sheet's rows, as a JSON object. */
static json_object *
describe_file(const char *path, const char *encoding)
{
	json_object *file = must_have(json_object_new_object());
	McBuffer name = {0};
	McBuffer bytes = {0};
	McError error;

	append_as_utf8(&name, path, strlen(path));
	json_object_object_add(file, "name", must_have(json_object_new_string(name.data)));
	append(&bytes, "", 0);
	read_file(path, &bytes);

	if (is_meant_as_json(&bytes))
	{
		if (strlen(bytes.data) != bytes.length || !check_utf8(bytes.data, bytes.length, &error))
			fatal(AS_SAVED, "%s: the file is not UTF-8 text", path);
		json_object_object_add(file, "text",
							   must_have(json_object_new_string(skip_byte_order_mark(bytes.data))));
	}
	else
	{
		if (strncmp(bytes.data, ZIP_MAGIC, strlen(ZIP_MAGIC)) == 0)
			fatal("Open it, and save its first tab as CSV (in Excel, as \"CSV UTF-8\").",
				  "%s: this is a spreadsheet's own format, or a zip archive", path);
		if (encoding != NULL)
			convert_to_utf8(path, &bytes, encoding);
		if (strlen(bytes.data) != bytes.length)
			fatal("Save the sheet as \"CSV UTF-8\".  For \"Unicode Text\", pass --encoding UTF-16.",
				  "%s: the file is not UTF-8 text", path);
		json_object_object_add(file, "rows", read_sheet(path, skip_byte_order_mark(bytes.data)));
	}
	mc_buffer_free(&name);
	mc_buffer_free(&bytes);
	return file;
}

/* Import all the files in one transaction, and print a line for each once that has committed. */
void
import_verdicts(PGconn *server, char *const *paths, int count, const char *encoding)
{
	json_object *files = must_have(json_object_new_array());
	PGresult *lines;

	for (int i = 0; i < count; i++)
		if (json_object_array_add(files, describe_file(paths[i], encoding)) != 0)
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
