/* The loader's CSV framer and cell readers.  A row written as CSV again has the same cells. */
#include <csv.h>

#include "../framing.h"
#include "client/load/csv_framer.h"

static void
feed(void *framer, const char *bytes, size_t length)
{
	csv_framer_feed(framer, bytes, length);
}

static void
frame_all(FrameSink sink, const char *data, size_t size, size_t chunk_size)
{
	CsvFramer *framer = csv_framer_new(sink, data, size);

	if (framer == NULL)
		return;
	feed_in_chunks(feed, framer, data, size, chunk_size);
	csv_header_free(csv_framer_finish(framer));
}

static void
collect_cell(void *cell, size_t length, void *cells)
{
	if (length > 0)
		mc_buffer_append(cells, cell, length);
	mc_buffer_append(cells, "", 1);
}

static int
is_never_space(unsigned char c)
{
	(void) c;
	return 0;
}

static void
check_round_trip(void *unused, const Frame *frame)
{
	struct csv_parser parser;
	McBuffer text = {0};
	McBuffer cells = {0};

	(void) unused;
	if (frame->kind != FRAME_CSV)
		return;
	csv_append_row(&text, frame->text, frame->length, frame->header->separator);
	csv_init(&parser, CSV_STRICT | CSV_STRICT_FINI);
	csv_set_delim(&parser, frame->header->separator);
	csv_set_space_func(&parser, is_never_space);
	csv_parse(&parser, text.data, text.length, collect_cell, NULL, &cells);
	csv_fini(&parser, collect_cell, NULL, &cells);
	assert(cells.length == frame->length && memcmp(cells.data, frame->text, cells.length) == 0);
	csv_free(&parser);
	mc_buffer_free(&text);
	mc_buffer_free(&cells);
}

int
LLVMFuzzerTestOneInput(const char *data, size_t size)
{
	check_framing(frame_all, data, size);
	frame_all((FrameSink){check_round_trip, NULL}, data, size, size);
	return 0;
}
