#include "framing.h"

#include <stdlib.h>

#include "client/load/csv_record.h"
#include "client/common/utf8.h"

/* Each chunk is freed at once, so that ASan catches a framer that keeps a pointer into it. */
void
feed_in_chunks(Feed feed, void *framer, const char *data, size_t size, size_t chunk_size)
{
	for (size_t at = 0; at < size; at += chunk_size)
	{
		size_t length = size - at < chunk_size ? size - at : chunk_size;
		char *chunk = malloc(length);

		assert(chunk != NULL);
		feed(framer, memcpy(chunk, data + at, length), length);
		free(chunk);
	}
}

static void
transcribe(void *transcript, const Frame *frame)
{
	long numbers[] = {frame->kind,		  frame->line,		   frame->element,
					  frame->held,		  frame->cohort_total, (long) frame->length,
					  frame->in_envelope, frame->warnings};

	mc_buffer_append(transcript, numbers, sizeof(numbers));
	mc_buffer_append(transcript, frame->text, frame->length);
	if (frame->fault != NULL)
		mc_buffer_append(transcript, frame->fault->message, strlen(frame->fault->message));
}

/* What is refused goes into the view "rejects", so it must become text that the server takes. */
static void
check_reject(const Frame *frame, const McError *error)
{
	McBuffer text = {0};

	check_refusal(error);
	append_as_utf8(&text, frame->text, frame->length);
	assert(text.length == 0 ||
		   (is_utf8(text.data, text.length) && memchr(text.data, '\0', text.length) == NULL));
	mc_buffer_free(&text);
}

/* Read a frame as the loader does. */
static void
decode_and_transcribe(void *transcript, const Frame *frame)
{
	static McWorkReader reader;
	McWork work;
	McError error;
	bool good;

	transcribe(transcript, frame);
	if (frame->fault != NULL)
		check_reject(frame, frame->fault);
	if (frame->kind != FRAME_JSON && frame->kind != FRAME_CSV)
		return;

	good = check_utf8(frame->text, frame->length, &error);
	assert(!good || is_utf8(frame->text, frame->length));
	if (good && frame->kind == FRAME_JSON)
		good = mc_read_work_json(&reader, frame->text, frame->length, &work, &error);
	else if (good)
		good = csv_read_work(&reader, frame->header, frame->text, frame->length, &work, &error);

	if (good)
		check_work(&work);
	else
		check_reject(frame, &error);
	mc_work_reader_free(&reader);
}

/* Every frame is a sound row or a sound reject, and none depends on where the chunks end. */
void
check_framing(FrameAll frame_all, const char *data, size_t size)
{
	const size_t chunk_sizes[] = {1 + size / 512, 2 + size % 61};
	McBuffer whole = {0};

	frame_all((FrameSink){decode_and_transcribe, &whole}, data, size, size);
	for (int i = 0; i < MC_LENGTHOF(chunk_sizes); i++)
	{
		McBuffer chunked = {0};

		frame_all((FrameSink){transcribe, &chunked}, data, size, chunk_sizes[i]);
		assert(chunked.length == whole.length);
		assert(whole.length == 0 || memcmp(chunked.data, whole.data, whole.length) == 0);
		mc_buffer_free(&chunked);
	}
	mc_buffer_free(&whole);
}
