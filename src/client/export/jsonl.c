/* JSON Lines: the server writes each record. */
#include "client/export/format.h"

static void
write_line(Export *export, const PGresult *row)
{
	(void) fwrite(PQgetvalue(row, 0, 0), 1, PQgetlength(row, 0, 0), export->output.stream);
	(void) fputc('\n', export->output.stream);
}

const Format jsonl_format = {.name = "jsonl", .write = write_line};
