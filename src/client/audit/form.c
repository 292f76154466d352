/* Writes a form: the page that the build embeds, with one coder's works filled in. */
#include <stdio.h>
#include <string.h>

#include "client/audit/commands.h"
#include "client/common/server.h"

#define NONCE_MARK "@NONCE@"
#define CONTENTS_MARK "\"@CONTENTS@\""

static const unsigned char page[] = {
#include "client/audit/page.inc"
	0};

/* The nonce lets the page's own scripts run, and no other.  Nobody can know it beforehand. */
static const char query[] = "SELECT f.*, pg_catalog.gen_random_uuid() AS nonce "
							"FROM metacan_store.audit_form($1, $2, $3, $4) AS f";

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
			(void) fputs(result_text(form, 0, "nonce"), file);
		else if (skip_mark(&at, CONTENTS_MARK))
			put_json(result_text(form, 0, "contents"), file);
		else
			(void) fputc(*at++, file);
	}
}

void
write_form(PGconn *server, const Request *request)
{
	PGresult *form = ask_for_works(server, request, query);
	Output output;

	output_open(&output, requested_path(request, "html"));
	put_page(form, output.stream);
	finish_requested(&output, form);
}
