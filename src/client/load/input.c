#include "client/load/input.h"

#include <errno.h>
#include <fcntl.h>
#include <iconv.h>
#include <string.h>
#include <unistd.h>

#include "client/load/csv_framer.h"
#include "client/load/gunzip.h"
#include "client/load/json_framer.h"
#include "client/load/other_formats.h"
#include "client/common/report.h"
#include "client/common/utf8.h"

/* Also how far into a file its header may be. */
#define CHUNK_SIZE ((size_t) 128 * 1024)

/* No character set takes more than this many bytes of UTF-8 for one of its own. */
#define MOST_GROWTH 4

typedef struct Input
{
	Gunzip *file;
	const char *encoding;
	iconv_t converter;
	size_t unconverted; /* the start of a character, left from the previous chunk */
	long line;			/* that the conversion has reached */
	McError failure;
	long failed_line; /* 0 if the failure is not that of one line */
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

	input->failed = iconv(input->converter, &in, &length, &out, &room) == (size_t) -1 &&
					(errno != EINVAL || at_end);
	for (const char *at = input->converted; (at = memchr(at, '\n', out - at)) != NULL; at++)
		input->line++;
	if (input->failed)
	{
		mc_set_error(&input->failure, MC_INVALID,
					 "the text is not %s, which --encoding names: it has the byte 0x%02X",
					 input->encoding, (unsigned char) *in);
		input->failed_line = input->line;
		return 0;
	}
	memmove(input->raw, in, length);
	input->unconverted = length;
	return out - input->converted;
}

/* Read the next bytes into input->raw.  Returns how many it holds; 0 at the end or on failure. */
static size_t
read_raw(Input *input)
{
	ssize_t length = gunzip_read(input->file, input->raw + input->unconverted,
								 CHUNK_SIZE - input->unconverted, &input->failure);

	input->failed = length < 0;
	return input->failed ? 0 : input->unconverted + length;
}

/* Those bytes as UTF-8, and their new length. */
static size_t
as_utf8(Input *input, size_t length, const char **chunk)
{
	*chunk = input->encoding != NULL ? input->converted : input->raw;
	return input->encoding != NULL && length > 0 ? convert(input, length) : length;
}

static void
reject_file(const char *text, size_t length, FrameSink sink, const McError *error)
{
	sink.take(sink.taker, &(Frame){.kind = FRAME_FAULT,
								   .text = text,
								   .length = length < KEPT_OF_FAULT ? length : KEPT_OF_FAULT,
								   .fault = error});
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

	describe_other_text(first, length, &error);
	reject_file(first, length, sink, &error);
}

/* Pass on a failure before a framer ends, and blames the file for being cut off. */
static void
pass_on_failure(const Input *input, FrameSink sink)
{
	if (input->failed)
		sink.take(sink.taker, &(Frame){.kind = FRAME_FAILURE,
									   .text = "",
									   .line = input->failed_line,
									   .fault = &input->failure});
}

static bool
has_byte_order_mark(const char *text, size_t length)
{
	return length >= strlen(UTF8_BOM) && memcmp(text, UTF8_BOM, strlen(UTF8_BOM)) == 0;
}

static void
frame_input(Input *input, Source *source, FrameSink sink)
{
	JsonFramer *json = NULL;
	CsvFramer *csv = NULL;
	const char *chunk;
	size_t length = read_raw(input);
	McError error;

	if (describe_binary_format(input->raw, length, &error))
	{
		reject_file(input->raw, length, sink, &error);
		return;
	}

	/* Our own CSV says that it is UTF-8, and may be loaded beside files that need --encoding. */
	if (has_byte_order_mark(input->raw, length))
		input->encoding = NULL;
	length = as_utf8(input, length, &chunk);
	if (has_byte_order_mark(chunk, length))
	{
		chunk += strlen(UTF8_BOM);
		length -= strlen(UTF8_BOM);
	}
	if (!input->failed)
		choose_framer(chunk, length, sink, &json, &csv);

	while (length > 0 && (json != NULL || csv != NULL))
	{
		if (json != NULL)
			json_framer_feed(json, chunk, length);
		else
			csv_framer_feed(csv, chunk, length);
		length = as_utf8(input, read_raw(input), &chunk);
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
	int descriptor = strcmp(source->path, STANDARD_INPUT) == 0 ? dup(STDIN_FILENO)
															   : open(source->path, O_RDONLY);

	input.encoding = encoding;
	input.unconverted = 0;
	input.line = 1;
	input.failed_line = 0;
	input.failed = descriptor < 0;
	if (input.failed)
	{
		mc_set_error(&input.failure, MC_INVALID, "could not open: %s", strerror(errno));
		pass_on_failure(&input, sink);
		return;
	}

	input.file = gunzip_open(descriptor, bytes_read);
	if (encoding != NULL)
		input.converter = iconv_open("UTF-8", encoding);
	frame_input(&input, source, sink);
	if (encoding != NULL)
		iconv_close(input.converter);
	gunzip_close(input.file);
}

/* Frame a whole file.  Only one thread reads. */
void
read_source(Source *source, const char *encoding, FrameSink sink, uint64_t *bytes_read)
{
	open_and_frame(source, encoding, sink, bytes_read);
	sink.take(sink.taker, &(Frame){.kind = FRAME_END, .text = ""});
}
