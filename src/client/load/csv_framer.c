#include "client/load/csv_framer.h"

#include <csv.h>
#include <stdlib.h>
#include <string.h>

#include "core/json/text.h"
#include "core/record/cell.h"
#include "client/common/report.h"

#define TRUNCATION_NOTE "# TRUNCATED: cohort has "
#define PARSER_STEP ((size_t) 64 * 1024)

struct CsvFramer
{
	struct csv_parser parser;
	FrameSink sink; /* none, while a sample is searched for its header */
	char separator;
	CsvHeader *header;
	long header_line;
	int header_score;
	bool header_is_padded;
	bool abandoned;

	McBuffer cells;
	bool has_text;
	bool has_nul;
	long line;
	long breaks; /* within the cells */
	int last_terminator;
	long rows; /* since the header */
	bool at_end;
};

static void
emit(CsvFramer *framer, Frame frame)
{
	frame.line = framer->line;
	framer->sink.take(framer->sink.taker, &frame);
}

static void
emit_fault(CsvFramer *framer, const McError *fault)
{
	McBuffer text = {0};

	append(&text, "", 0);
	if (framer->cells.length > 0)
		csv_append_row(&text, framer->cells.data, framer->cells.length, framer->separator);
	emit(framer, (Frame){.kind = FRAME_FAULT,
						 .text = text.data,
						 .length = text.length < KEPT_OF_FAULT ? text.length : KEPT_OF_FAULT,
						 .fault = fault});
	mc_buffer_free(&text);
}

static void
take_cell(void *cell, size_t length, void *argument)
{
	CsvFramer *framer = argument;
	const char *text = length > 0 ? cell : "";
	const char *trimmed;
	size_t start = framer->cells.length;

	for (const char *at = text; (at = memchr(at, '\n', text + length - at)) != NULL; at++)
		framer->breaks++;
	if (start > MC_MAX_RECORD_SIZE)
		return;

	framer->has_nul |= memchr(text, '\0', length) != NULL;
	append(&framer->cells, text, length);
	framer->cells.length++;
	trimmed = framer->cells.data + start;
	framer->has_text = framer->has_text || mc_cell_trim(&trimmed, length) > 0;
}

/* Exports that were joined together repeat their header. */
static bool
repeats_header(const CsvFramer *framer)
{
	const char *cell = framer->cells.data;

	for (int i = 0; i < framer->header->required; i++, cell += strlen(cell) + 1)
	{
		const CsvColumn *column = &framer->header->columns[i];
		const char *text = cell;
		size_t length = column->is_named ? column->key_length : 0;

		if (cell >= framer->cells.data + framer->cells.length ||
			mc_cell_trim(&text, strlen(cell)) != length || memcmp(text, column->key, length) != 0)
			return false;
	}
	return true;
}

/* The publisher's last line, in whichever column a spreadsheet left it; NULL if this is not it. */
static const char *
truncation_note(const McBuffer *cells)
{
	const char *cell = cells->data;

	while (cell < cells->data + cells->length - 1 && *cell == '\0')
		cell++;
	return strncmp(cell, TRUNCATION_NOTE, strlen(TRUNCATION_NOTE)) == 0 ? cell : NULL;
}

static void
take_data_row(CsvFramer *framer)
{
	const McBuffer *cells = &framer->cells;
	const char *note = truncation_note(cells);
	McError error;

	if (note != NULL)
	{
		emit(framer, (Frame){.kind = FRAME_TRUNCATED,
							 .text = "",
							 .held = framer->rows,
							 .cohort_total = strtol(note + strlen(TRUNCATION_NOTE), NULL, 10)});
		return;
	}
	if (repeats_header(framer))
	{
		framer->rows = 0;
		return;
	}

	framer->rows++;
	if (framer->has_nul)
		mc_set_error(&error, MC_INVALID, "the row holds a NUL byte");
	if (framer->has_nul || !mc_check_record_size(cells->length, &error))
		emit_fault(framer, &error);
	else
		emit(framer, (Frame){.kind = FRAME_CSV,
							 .text = cells->data,
							 .length = cells->length,
							 .header = framer->header,
							 .warnings = framer->at_end ? MC_WARNING_BIT(MC_WARN_LAST_LINE) : 0});
}

/* Whether a row was written with a space after each separator. */
static bool
is_padded(const McBuffer *cells)
{
	const char *end = cells->data + cells->length;
	const char *second = cells->data + strlen(cells->data) + 1;

	for (const char *cell = second; cell < end; cell += strlen(cell) + 1)
		if (*cell != ' ')
			return false;
	return second < end;
}

static void
take_row(CsvFramer *framer)
{
	const McBuffer *cells = &framer->cells;
	McError error;

	if (framer->sink.take == NULL)
	{
		int score = csv_known_columns(cells->data, cells->length);

		if (score > framer->header_score)
		{
			framer->header_score = score;
			framer->header_line = framer->line;
			framer->header_is_padded = is_padded(cells);
		}
	}
	else if (framer->header != NULL)
		take_data_row(framer);
	else if (framer->line == framer->header_line)
	{
		framer->header = csv_header_new(cells->data, cells->length, framer->separator, &error);
		framer->abandoned = framer->header == NULL;
		if (framer->abandoned)
			emit_fault(framer, &error);
	}
}

static void
end_row(int terminator, void *argument)
{
	CsvFramer *framer = argument;
	bool completes_crlf =
		terminator == '\n' && framer->last_terminator == '\r' && framer->cells.length == 0;

	if (framer->has_text && !framer->abandoned)
		take_row(framer);
	framer->line += framer->breaks + !completes_crlf;
	framer->last_terminator = terminator;
	framer->cells.length = 0;
	framer->breaks = 0;
	framer->has_text = framer->has_nul = false;
}

/* libcsv would trim cells, but unless the whole file is padded, a title's spaces are data. */
static int
is_never_space(unsigned char c)
{
	(void) c;
	return 0;
}

static CsvFramer *
start_parser(FrameSink sink, char separator)
{
	CsvFramer *framer = must_have(calloc(1, sizeof(*framer)));

	framer->sink = sink;
	framer->separator = separator;
	framer->line = 1;
	csv_init(&framer->parser, CSV_REPALL_NL);
	csv_set_delim(&framer->parser, separator);
	csv_set_space_func(&framer->parser, is_never_space);
	csv_set_blk_size(&framer->parser, PARSER_STEP);
	return framer;
}

static void
free_parser(CsvFramer *framer)
{
	csv_free(&framer->parser);
	mc_buffer_free(&framer->cells);
	free(framer);
}

/* Start a file.  Its header is the row, under any separator, that names most of our columns. */
CsvFramer *
csv_framer_new(FrameSink sink, const char *sample, size_t length)
{
	CsvFramer best = {0};
	CsvFramer *framer;

	for (const char *separator = ",;\t|"; *separator != '\0'; separator++)
	{
		CsvFramer *trial = start_parser((FrameSink){0}, *separator);

		csv_parse(&trial->parser, sample, length, take_cell, end_row, trial);
		csv_fini(&trial->parser, take_cell, end_row, trial);
		if (trial->header_score > best.header_score)
			best = *trial;
		free_parser(trial);
	}
	if (best.header_score == 0)
		return NULL;
	framer = start_parser(sink, best.separator);
	framer->header_line = best.header_line;
	if (best.header_is_padded)
		csv_set_space_func(&framer->parser, NULL);
	return framer;
}

/* Take the next bytes, which may be cut anywhere. */
void
csv_framer_feed(CsvFramer *framer, const char *bytes, size_t length)
{
	McError error;

	if (framer->abandoned)
		return;
	if (csv_parse(&framer->parser, bytes, length, take_cell, end_row, framer) != length)
		fatal(NULL, "out of memory");

	/* Nothing says where an open quote should have closed, so no later row can be trusted. */
	if (csv_get_buffer_size(&framer->parser) > MC_MAX_RECORD_SIZE + 2 * PARSER_STEP)
	{
		mc_check_record_size(csv_get_buffer_size(&framer->parser), &error);
		mc_set_hint(&error, "A quote may have been left open.");
		emit(framer, (Frame){.kind = FRAME_FAILURE, .text = "", .fault = &error});
		framer->abandoned = true;
	}
}

/* End the file. */
CsvHeader *
csv_framer_finish(CsvFramer *framer)
{
	CsvHeader *header;
	McError error;

	/* A row that only the end of the file completes had no line break. */
	framer->at_end = true;

	/* Strict only now: earlier, a stray quote in one title would end the whole file. */
	csv_set_opts(&framer->parser, CSV_STRICT | CSV_STRICT_FINI);
	if (!framer->abandoned && csv_fini(&framer->parser, take_cell, end_row, framer) != 0)
	{
		csv_set_opts(&framer->parser, 0);
		csv_fini(&framer->parser, take_cell, NULL, framer);
		mc_set_error(&error, MC_INVALID, "the file ends inside a quoted cell, so it was cut off");
		mc_set_hint(&error, "Download it again.");
		emit_fault(framer, &error);
	}
	header = framer->header;
	free_parser(framer);
	return header;
}
