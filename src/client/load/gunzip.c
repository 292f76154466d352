#include "client/load/gunzip.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <zlib.h>

#include "client/common/report.h"

/* What inflateInit2() adds to the window's size, to expect gzip's header and trailer. */
#define GZIP_WRAPPER 16

typedef enum Stage
{
	AT_START,
	PLAIN,
	IN_MEMBER,
	AFTER_MEMBER
} Stage;

struct Gunzip
{
	int descriptor;
	uint64_t *bytes_read;
	bool at_end;
	Stage stage;
	z_stream stream; /* its input is what has been read but not yet used, in a plain file too */
	Bytef pending[64 * 1024];
};

Gunzip *
gunzip_open(int descriptor, uint64_t *bytes_read)
{
	Gunzip *file = must_have(calloc(1, sizeof(*file)));

	file->descriptor = descriptor;
	file->bytes_read = bytes_read;
	if (inflateInit2(&file->stream, MAX_WBITS + GZIP_WRAPPER) != Z_OK)
		fatal(NULL, "out of memory");
	return file;
}

/* Read until the buffer is full or the file ends, since a pipe gives what it happens to have. */
static ssize_t
read_fully(Gunzip *file, void *buffer, size_t size, McError *error)
{
	size_t length = 0;

	while (length < size && !file->at_end)
	{
		ssize_t got = read(file->descriptor, (char *) buffer + length, size - length);

		if (got < 0 && errno != EINTR)
		{
			mc_set_error(error, MC_INVALID, "could not read: %s", strerror(errno));
			return -1;
		}
		file->at_end = got == 0;
		length += got > 0 ? got : 0;
	}
	*file->bytes_read += length;
	return (ssize_t) length;
}

static bool
refill(Gunzip *file, McError *error)
{
	ssize_t length = read_fully(file, file->pending, sizeof(file->pending), error);

	file->stream.next_in = file->pending;
	file->stream.avail_in = length > 0 ? (uInt) length : 0;
	return length >= 0;
}

/* Only another member may follow one, or the zeros with which a tape or a disk image pads it. */
static bool
step_after_member(Gunzip *file, McError *error)
{
	z_stream *stream = &file->stream;

	if (*stream->next_in == 0)
	{
		stream->next_in++;
		stream->avail_in--;
		return true;
	}
	if (*stream->next_in == 0x1F)
	{
		file->stage = IN_MEMBER;
		return inflateReset(stream) == Z_OK;
	}
	mc_set_error(error, MC_INVALID, "could not read: other bytes follow the gzip data");
	return MC_HINT(error, "If files were joined, name each of them instead; if not, the file is "
						  "damaged, so download it again.");
}

static bool
refuse_damage(McError *error)
{
	return MC_FAIL(error, MC_INVALID, "could not read: the gzip data is cut off or damaged");
}

static bool
unzip(Gunzip *file, McError *error)
{
	z_stream *stream = &file->stream;

	while (stream->avail_out > 0)
	{
		int status;

		if (stream->avail_in == 0 && !refill(file, error))
			return false;
		if (file->stage == AFTER_MEMBER)
		{
			if (stream->avail_in == 0)
				break;
			if (!step_after_member(file, error))
				return false;
			continue;
		}
		status = inflate(stream, Z_NO_FLUSH);
		if (status == Z_STREAM_END)
			file->stage = AFTER_MEMBER;
		else if (status != Z_OK)
			return refuse_damage(error);
	}
	return true;
}

ssize_t
gunzip_read(Gunzip *file, char *buffer, size_t size, McError *error)
{
	z_stream *stream = &file->stream;
	size_t ready;
	ssize_t more;

	if (file->stage == AT_START)
	{
		if (!refill(file, error))
			return -1;
		file->stage =
			stream->avail_in >= 2 && memcmp(file->pending, "\x1F\x8B", 2) == 0 ? IN_MEMBER : PLAIN;
	}
	if (file->stage != PLAIN)
	{
		stream->next_out = (Bytef *) buffer;
		stream->avail_out = (uInt) size;
		return unzip(file, error) ? (ssize_t) (size - stream->avail_out) : -1;
	}

	ready = stream->avail_in < size ? stream->avail_in : size;
	memcpy(buffer, stream->next_in, ready);
	stream->next_in += ready;
	stream->avail_in -= ready;
	more = read_fully(file, buffer + ready, size - ready, error);
	return more < 0 ? -1 : (ssize_t) ready + more;
}

void
gunzip_close(Gunzip *file)
{
	inflateEnd(&file->stream);
	close(file->descriptor);
	free(file);
}
