/* Writes a form: the page that the build embeds, with one coder's works filled in. */
#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "client/audit/commands.h"
#include "client/common/report.h"
#include "client/common/server.h"

#define NONCE_MARK "@NONCE@"
#define CONTENTS_MARK "\"@CONTENTS@\""

static const unsigned char page[] = {
#include "client/audit/page.inc"
	0};

/* The nonce lets the page's own scripts run, and no other.  Nobody can know it beforehand. */
static const char query[] = "SELECT f.contents, pg_catalog.gen_random_uuid(), f.works, f.coded "
							"FROM metacan_store.audit_form($1, $2, $3, $4) AS f";

enum
{
	CONTENTS,
	NONCE,
	WORKS,
	CODED
};

/* Only a "<" could end the element that holds the JSON, and it can only occur within a string. */
static void
put_json(const char *json, FILE *file)
{
	for (; *json != '\0'; json++)
		(void) (*json == '<' ? fputs("\\u003c", file) : fputc(*json, file));
}

static bool
skip_mark(const char **at, const char *mark)
{
	if (strncmp(*at, mark, strlen(mark)) != 0)
		return false;
	*at += strlen(mark);
	return true;
}

/* Marks are sought in the page alone, so a title that spells one stays as it is. */
static void
put_page(const PGresult *form, FILE *file)
{
	for (const char *at = (const char *) page; *at != '\0';)
	{
		if (skip_mark(&at, NONCE_MARK))
			(void) fputs(PQgetvalue(form, 0, NONCE), file);
		else if (skip_mark(&at, CONTENTS_MARK))
			put_json(PQgetvalue(form, 0, CONTENTS), file);
		else
			(void) fputc(*at++, file);
	}
}

/* Names may hold any character, but the file must be in this folder, and fit to send to Windows. */
static void
append_default_path(McBuffer *path, const FormRequest *request)
{
	append_format(path, "%s%s", request->audit, request->is_adjudication ? "-adjudication" : "");
	if (request->coder != NULL)
		append_format(path, "-%s", request->coder);
	for (char *at = path->data; *at != '\0'; at++)
		if ((unsigned char) *at < ' ' || strchr("/\\:*?\"<>|", *at) != NULL ||
			(at == path->data && (*at == '-' || *at == '.')))
			*at = '_';
	append_format(path, ".html");
}

/* The file is opened only once the server has answered, so a mistake leaves an old form whole. */
void
write_form(PGconn *server, const FormRequest *request)
{
	PGresult *form =
		server_query(server, query,
					 PARAMETERS(request->audit, request->coder,
								request->is_adjudication ? "true" : "false", request->language));
	McBuffer path = {0};
	bool is_piped;
	FILE *file;

	if (request->output != NULL)
		append_format(&path, "%s", request->output);
	else
		append_default_path(&path, request);
	is_piped = strcmp(path.data, "-") == 0;

	file = is_piped ? stdout : fopen(path.data, "w");
	if (file != NULL)
		put_page(form, file);
	if (file == NULL || ferror(file) || fclose(file) != 0)
		fatal(NULL, "could not write \"%s\": %s", path.data, strerror(errno));

	if (!is_piped)
		(void) printf("%s: %s works, %s with a verdict\n", path.data, PQgetvalue(form, 0, WORKS),
					  PQgetvalue(form, 0, CODED));
	mc_buffer_free(&path);
	PQclear(form);
}
