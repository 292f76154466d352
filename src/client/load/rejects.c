#include "client/load/rejects.h"

#include <string.h>

#include "client/common/report.h"
#include "client/common/utf8.h"
#include "client/load/findings.h"

#define REJECTS_SHOWN 10
#define FLUSH_SIZE ((size_t) 1024 * 1024)

/* "export.json, line 1, element 7, work W123: the cause" */
static void
describe_fault(McBuffer *text, const Item *item)
{
	append_source(text, item->source);
	if (item->frame.line > 0)
		append_format(text, ", line %ld", item->frame.line);
	if (item->frame.element > 0)
		append_format(text, ", element %ld", item->frame.element);
	if (item->rows.id[0] != '\0')
		append_format(text, ", work %s", item->rows.id);
	append_format(text, ": %s", item->fault->message);
}

static void
send_rows(Rejects *rejects)
{
	server_copy(rejects->server, "metacan_store.rejects",
				"load_id, record_number, line, element, work_id, source, reason, record",
				&rejects->rows);
}

static void
keep_reject(Rejects *rejects, const Item *item, const char *record, long record_number)
{
	McBuffer *rows = &rejects->rows;
	McBuffer text = {0};

	copy_row(rows, 8);
	copy_serial_number(rows, rejects->load_id);
	copy_serial_number(rows, record_number);
	copy_serial_number(rows, item->frame.line);
	copy_serial_number(rows, item->frame.element);
	if (item->rows.id[0] != '\0')
		mc_buffer_bytes_field(rows, item->rows.id, strlen(item->rows.id));
	else
		mc_buffer_null_field(rows);
	append_source(&text, item->source);
	mc_buffer_bytes_field(rows, text.data, text.length);
	text.length = 0;
	append_as_utf8(&text, item->fault->message, strlen(item->fault->message));
	mc_buffer_bytes_field(rows, text.data, text.length);
	mc_buffer_bytes_field(rows, record, item->text.length);
	mc_buffer_free(&text);
	if (rows->length >= FLUSH_SIZE)
		send_rows(rejects);
}

/* Keep a bad record, or end the load with its fault. */
void
rejects_add(Rejects *rejects, const Item *item, const char *output, long record_number)
{
	McBuffer text = {0};

	describe_fault(&text, item);
	if (item->frame.kind == FRAME_FAILURE || !rejects->skip_bad)
	{
		McBuffer hint = {0};

		append_format(&hint, "%s%sNothing was loaded.", item->fault->hint,
					  item->fault->hint[0] != '\0' ? "  " : "");
		if (item->frame.kind == FRAME_FAULT && item->frame.line > 0)
			append_format(&hint, "  With --skip-bad, the good records would load.");
		fatal(hint.data, "%s", text.data);
	}

	if (++rejects->count <= REJECTS_SHOWN)
		report("warning", "skipped %s", text.data);
	keep_reject(rejects, item, output + item->text.start, record_number);
	mc_buffer_free(&text);
}

/* Finish with the bad records. */
void
rejects_finish(Rejects *rejects)
{
	send_rows(rejects);
	mc_buffer_free(&rejects->rows);
	if (rejects->count > REJECTS_SHOWN)
		report("warning", "skipped %ld more bad records", rejects->count - REJECTS_SHOWN);
}
