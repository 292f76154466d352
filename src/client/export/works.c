/* The store's works, or a cohort's, in the columns that the server has for each format. */
#include "client/common/report.h"
#include "client/export/sources.h"

/* Have the server open the cursor. */
void
open_works(Export *export, const Options *options)
{
	const PGresult *opened;

	server_run(export->server, "SET search_path = pg_catalog", NO_PARAMETERS);
	if (server_number(export->server, "SELECT count(to_regproc('metacan.open_export'))",
					  NO_PARAMETERS) == 0)
		fatal("Name the database with -d. If it is this one, update the extension and run "
			  "CALL metacan.setup().",
			  "database \"%s\" has no store of metacan " METACAN_VERSION, PQdb(export->server));

	opened = server_query(export->server, "SELECT * FROM metacan.open_export($1, $2, $3)",
						  PARAMETERS(options->format->name, options->cohort, options->release));
	export->rows = result_number(opened, 0, "works");
	export->description = result_text(opened, 0, "description");
	if (!PQgetisnull(opened, 0, PQfnumber(opened, "model_version")))
		export->model_version = result_text(opened, 0, "model_version");
}
