#include "client/load/input.h"

#include <errno.h>
#include <iconv.h>
#include <string.h>
#include <unistd.h>
#include <zlib.h>

#include "client/load/csv_framer.h"
#include "client/load/json_framer.h"
#include "client/common/report.h"
#include "client/common/utf8.h"

/* Also how far into a file its header may be. */
#define CHUNK_SIZE ((size_t) 128 * 1024)

/* No character set takes more than this many bytes of UTF-8 for one of its own. */
#define MOST_GROWTH 4

typedef struct Input
{
	gzFile file; /* zlib passes a file that is not gzip straight through */
	const char *encoding;
	iconv_t converter;
	size_t unconverted; /* the start of a character, left from the previous chunk */
	McError failure;
	bool failed;
	char raw[CHUNK_SIZE];
	char converted[CHUNK_SIZE * MOST_GROWTH];
} Input;

static bool
is_open(iconv_t converter)
{
	return (intptr_t) converter != -1;
}

/* Whether iconv can read it. */
bool
is_known_encoding(const char *encoding)
{
	iconv_t converter = iconv_open("UTF-8", encoding);

	return is_open(converter) && iconv_close(converter) == 0;
}

static size_t
convert(Input *input, size_t length)
{
	char *in = input->raw;
	char *out = input->converted;
	size_t room = sizeof(input->converted);
	bool at_end = length == input->unconverted;

	if (iconv(input->converter, &in, &length, &out, &room) == (size_t) -1 &&
		(errno != EINVAL || at_end))
	{
		mc_set_error(&input->failure, MC_INVALID, "the text is not %s, which --encoding names",
					 input->encoding);
		input->failed = true;
		return 0;
	}
	memmove(input->raw, in, length);
	input->unconverted = length;
	return out - input->converted;
}

/* The next chunk, or a length of 0 at the end or on failure. */
static size_t
read_chunk(Input *input, const char **chunk)
{
	int length =
		gzread(input->file, input->raw + input->unconverted, CHUNK_SIZE - input->unconverted);
	int status;

	*chunk = input->encoding != NULL ? input->converted : input->raw;
	gzerror(input->file, &status);
	if (status != Z_OK)
	{
		mc_set_error(&input->failure, MC_INVALID, "could not read: %s",
					 status == Z_ERRNO ? strerror(errno) : "the gzip data is cut off or damaged");
		input->failed = true;
		return 0;
	}
	return input->encoding != NULL ? convert(input, input->unconverted + length) : (size_t) length;
}

/* Say what a file is, when it is neither JSON nor a CSV export. */
static void
describe_stranger(const char *text, size_t length, McError *error)
{
	size_t first_line = length < 256 ? length : 256;

	if (length == 0)
		mc_set_error(error, MC_INVALID, "the file is empty");
	else if (text[0] == '<')
	{
		mc_set_error(error, MC_INVALID, "this is an HTML page, not data");
		mc_set_hint(error, "The download failed, or saved the page instead of its export; "
						   "download the CSV or JSON export again.");
	}
	else if (length >= 4 && memcmp(text, "PK\3\4", 4) == 0)
	{
		mc_set_error(error, MC_INVALID, "this is a zip archive or a spreadsheet's own format");
		mc_set_hint(error, "Unpack it, or save the sheet as CSV.");
	}
	else if (memchr(text, '\0', first_line) != NULL)
		set_not_utf8(error);
	else
	{
		mc_set_error(error, MC_INVALID,
					 "this is neither JSON nor CSV with a header that has \"id\"");
		mc_set_hint(error, "Keep the export's header row; its columns may be in any order.");
	}
}

/* Choose a framer by the start of a file; if there is none, report the file. */
static void
choose_framer(const char *text, size_t length, FrameSink sink, JsonFramer **json, CsvFramer **csv)
{
	const char *first = text;
	McError error;

	while (first < text + length && *first != '\0' && strchr(" \t\r\n", *first) != NULL)
		first++;
	length -= first - text;

	/* Two bytes, since UTF-16 has a NUL in one of them. */
	if (length > 0 && *first != '<' && memchr(first, '\0', length > 1 ? 2 : 1) == NULL)
	{
		if (*first != '{' && *first != '[')
			*csv = csv_framer_new(sink, text, first - text + length);

		/* JSON Lines may start with a bad line. */
		if (*csv == NULL && (*first == '{' || *first == '[' || memmem(first, length, "\n{\"", 3)))
			*json = json_framer_new(sink);
	}
	if (*json != NULL || *csv != NULL)
		return;

	describe_stranger(first, length, &error);
	sink.take(sink.taker, &(Frame){.kind = FRAME_FAULT,
								   .text = first,
								   .length = length < KEPT_OF_FAULT ? length : KEPT_OF_FAULT,
								   .fault = &error});
}

/* Pass on a failure before a framer ends, and blames the file for being cut off. */
static void
pass_on_failure(const Input *input, FrameSink sink)
{
	if (input->failed)
		sink.take(sink.taker,
				  &(Frame){.kind = FRAME_FAILURE, .text = "", .fault = &input->failure});
}

static void
frame_input(Input *input, Source *source, FrameSink sink, uint64_t *bytes_read)
{
	const uint64_t bytes_before = *bytes_read;
	JsonFramer *json = NULL;
	CsvFramer *csv = NULL;
	const char *chunk;
	size_t length = read_chunk(input, &chunk);

	if (length >= strlen(UTF8_BOM) && memcmp(chunk, UTF8_BOM, strlen(UTF8_BOM)) == 0)
	{
		chunk += strlen(UTF8_BOM);
		length -= strlen(UTF8_BOM);
	}
	if (!input->failed)
		choose_framer(chunk, length, sink, &json, &csv);

	for (; length > 0 && (json != NULL || csv != NULL); length = read_chunk(input, &chunk))
	{
		z_off_t offset = gzoffset(input->file);

		*bytes_read = bytes_before + (offset > 0 ? offset : 0);
		if (json != NULL)
			json_framer_feed(json, chunk, length);
		else
			csv_framer_feed(csv, chunk, length);
	}

	pass_on_failure(input, sink);
	if (json != NULL)
		json_framer_finish(json);
	if (csv != NULL)
		source->header = csv_framer_finish(csv);
}

static void
open_and_frame(Source *source, const char *encoding, FrameSink sink, uint64_t *bytes_read)
{
	static Input input;

	input.encoding = encoding;
	input.unconverted = 0;
	input.file = strcmp(source->path, STANDARD_INPUT) == 0 ? gzdopen(dup(STDIN_FILENO), "rb")
														   : gzopen(source->path, "rb");
	input.failed = input.file == NULL;
	if (input.failed)
	{
		mc_set_error(&input.failure, MC_INVALID, "could not open: %s", strerror(errno));
		pass_on_failure(&input, sink);
		return;
	}

	if (encoding != NULL)
		input.converter = iconv_open("UTF-8", encoding);
	frame_input(&input, source, sink, bytes_read);
	if (encoding != NULL)
		iconv_close(input.converter);
	gzclose(input.file);
}

/* Frame a whole file.  Only one thread reads. */
void
read_source(Source *source, const char *encoding, FrameSink sink, uint64_t *bytes_read)
{
	open_and_frame(source, encoding, sink, bytes_read);
	sink.take(sink.taker, &(Frame){.kind = FRAME_END, .text = ""});
}
