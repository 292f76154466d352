#include "client/audit/request.h"

#include <string.h>

#include "client/common/report.h"
#include "client/common/server.h"

PGresult *
ask_for_works(PGconn *server, const Request *request, const char *query)
{
	return server_query(server, query,
						PARAMETERS(request->audit, request->coder,
								   request->is_adjudication ? "true" : "false", request->language));
}

/* Names may hold any character, but the file must be in this folder, and fit to send to Windows. */
const char *
requested_path(const Request *request, const char *extension)
{
	static McBuffer path;

	if (request->output != NULL)
		return request->output;
	append_format(&path, "%s%s", request->audit, request->is_adjudication ? "-adjudication" : "");
	if (request->coder != NULL)
		append_format(&path, "-%s", request->coder);
	for (char *at = path.data; *at != '\0'; at++)
		if ((unsigned char) *at < ' ' || strchr("/\\:*?\"<>|", *at) != NULL ||
			(at == path.data && (*at == '-' || *at == '.')))
			*at = '_';
	append_format(&path, ".%s", extension);
	return path.data;
}

void
finish_requested(Output *output, PGresult *row)
{
	bool is_piped = output->stream == stdout;

	output_finish(output);
	if (!is_piped)
		(void) printf("%s: %ld works, %ld with a verdict\n", output->name,
					  result_number(row, 0, "works"), result_number(row, 0, "coded"));
	PQclear(row);
}
