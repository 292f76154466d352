#include "client/load/batch.h"

#include <stdlib.h>
#include <string.h>

#include "client/common/report.h"
#include "client/common/utf8.h"
#include "core/prediction/votes.h"
#include "core/prediction/wire.h"

/*
 * json-c may need 300 times a record's size.  The thread that reads decodes any record that is
 * larger than these, so only one of them is in memory at a time, however many threads there are.
 */
#define LIGHT_SIZE ((size_t) 256 * 1024)
#define LIGHT_VALUES 2000

static McError *
copy_fault(const McError *fault)
{
	McError *copy = must_have(malloc(sizeof(*copy)));

	*copy = *fault;
	return copy;
}

/* An empty batch. */
Batch *
batch_new(void)
{
	Batch *batch = must_have(calloc(1, sizeof(Batch)));

	/* Growing by steps would copy most of the input once more. */
	mc_buffer_reserve(&batch->input, BATCH_SIZE);
	return batch;
}

static void
write_ranking(Item *item, McBuffer *output, const McWork *work, const Policies *policies)
{
	const McPrediction *prediction = work->prediction;
	const McPolicy *policy = mc_built_in_policy(prediction);
	McConflicts conflicts;
	uint32_t bits;

	mc_buffer_bytes_field(output, work->id, strlen(work->id));
	mc_work_copy_leaf(work, MC_LEAF_YEAR, output);
	mc_work_copy_leaf(work, MC_LEAF_FIELD, output);

	if (policy == NULL)
		policy = mc_find_policy(prediction->names, policies->registered, policies->count);
	if (policy == NULL)
	{
		mc_buffer_null_field(output);
		mc_buffer_null_field(output);
	}
	else
	{
		mc_find_conflicts(prediction, policy, &conflicts);
		memcpy(&bits, &conflicts.score, sizeof(bits));
		mc_buffer_integer_field(output, conflicts.count, 2);
		mc_buffer_integer_field(output, bits, 4);
	}
	item->contradicted_key = mc_contradicted_key(prediction, policy);
	mc_buffer_integer_field(output, item->contradicted_key != NULL, 1);
}

static Span
span_from(size_t start, const McBuffer *buffer)
{
	return (Span){start, buffer->length - start};
}

static Span
append_span(McBuffer *output, const McBuffer *bytes)
{
	mc_buffer_append(output, bytes->data, bytes->length);
	return span_from(output->length - bytes->length, output);
}

/* Write what follows the work's own columns. */
static void
write_prediction(Item *item, McBuffer *output, const McWork *work, const Policies *policies)
{
	size_t start = output->length;
	char wire[MC_MAX_PREDICTION_SIZE];
	const char *release;

	if (work->prediction == NULL)
		mc_buffer_null_field(output);
	else
		mc_buffer_bytes_field(output, wire, mc_prediction_to_wire(work->prediction, wire));
	mc_copy_jsonb(work->prediction_keys, output);
	item->rows.prediction = span_from(start, output);
	if (work->prediction == NULL)
		return;

	start = output->length;
	write_ranking(item, output, work, policies);
	item->rows.ranking = span_from(start, output);

	release = mc_prediction_name(work->prediction, MC_MODEL_VERSION);
	item->model_version = output->length;
	mc_buffer_append(output, release, strlen(release) + 1);
}

/* For a message about JSON that could not be read: the string after its first "id", if an id. */
static void
guess_id(const char *text, size_t length, char *id)
{
	const char *end = text + length;
	const char *key = memmem(text, length, "\"id\"", 4);
	const char *opening = key != NULL ? memchr(key + 4, '"', end - key - 4) : NULL;
	const char *closing = opening != NULL ? memchr(opening + 1, '"', end - opening - 1) : NULL;

	/* After a nested bracket it may be the id of something else. */
	if (closing != NULL && memchr(text + 1, '{', key > text ? key - text - 1 : 0) == NULL)
		mc_normal_work_id(opening + 1, closing - opening - 1, id);
}

static void
decode_record(Item *item, const char *text, McWorkReader *reader, McBuffer *output,
			  const Policies *policies)
{
	size_t start = output->length;
	McWork work;
	McError error;

	work.id[0] = '\0';
	if (check_utf8(text, item->text.length, &error) &&
		(item->frame.kind == FRAME_JSON
			 ? mc_read_work_json(reader, text, item->text.length, &work, &error)
			 : csv_read_work(reader, item->frame.header, text, item->text.length, &work, &error)))
	{
		mc_work_copy(&work, output);
		item->rows.work = span_from(start, output);
		write_prediction(item, output, &work, policies);
		item->rows.is_supplement = work.is_supplement;
		item->rows.has_title = work.leaves[MC_LEAF_TITLE] != NULL;
		item->warnings |= work.warnings;
		item->unknown_keys = append_span(output, &reader->unknown_keys);
		item->prediction_keys = append_span(output, &reader->prediction_keys);
	}
	else
	{
		item->fault = copy_fault(&error);
		item->frame.kind = error.kind == MC_OUT_OF_MEMORY ? FRAME_FAILURE : FRAME_FAULT;
	}
	memcpy(item->rows.id, work.id, sizeof(work.id));
}

static void
keep_bad_text(Item *item, const char *text, McBuffer *output)
{
	size_t start = output->length;
	McBuffer row = {0};

	if (item->frame.header != NULL)
	{
		csv_append_row(&row, text, item->text.length, item->frame.header->separator);
		append_as_utf8(output, row.data, row.length);
		mc_buffer_free(&row);
	}
	else
	{
		if (item->rows.id[0] == '\0' && item->frame.line > 0)
			guess_id(text, item->text.length, item->rows.id);
		append_as_utf8(output, text, item->text.length);
	}
	item->text = span_from(start, output);
}

static void
decode_item(Item *item, const char *text, McWorkReader *reader, McBuffer *output,
			const Policies *policies)
{
	if (item->frame.kind == FRAME_JSON || item->frame.kind == FRAME_CSV)
		decode_record(item, text, reader, output, policies);
	if (item->frame.kind == FRAME_FAULT)
		keep_bad_text(item, text, output);
	else if (item->frame.kind == FRAME_ENVELOPE)
	{
		item->text.start = output->length;
		mc_buffer_append(output, text, item->text.length);
	}
	item->is_decoded = true;
	if (output->broken)
		fatal(NULL, "out of memory");
}

static bool
is_heavy(const Frame *frame)
{
	int values = 0;

	/* Values take two bytes each at the least, and most records are too short to have so many. */
	if (frame->length > LIGHT_SIZE || frame->length < (size_t) 2 * LIGHT_VALUES)
		return frame->length > LIGHT_SIZE;
	for (size_t i = 0; i < frame->length; i++)
	{
		unsigned char c = frame->text[i];

		/* A control character in a cell takes six bytes as JSON. */
		values += c == ',' || c == '{' || c == '[' || c < ' ';
	}
	return values > LIGHT_VALUES;
}

/* Put a frame in the batch.  Only one thread may call this. */
void
batch_add(Batch *batch, const Source *source, const Frame *frame, const Policies *policies)
{
	static McWorkReader reader;
	Item item = {.frame = *frame,
				 .source = source,
				 .text = {batch->input.length, frame->length},
				 .warnings = frame->warnings};

	item.frame.text = NULL;
	item.frame.fault = NULL;
	if (frame->fault != NULL)
		item.fault = copy_fault(frame->fault);
	if (is_heavy(frame))
	{
		decode_item(&item, frame->text, &reader, &batch->output, policies);
		mc_work_reader_free(&reader);
	}
	else
	{
		append(&batch->input, frame->text, frame->length);
		batch->expected += frame->header != NULL ? frame->header->size : 0;
	}
	append(&batch->items, &item, sizeof(item));
}

/* Turn each record into rows or a fault, and let the input go. */
void
batch_decode(Batch *batch, const Policies *policies)
{
	static _Thread_local McWorkReader reader;

	for (size_t i = 0; i < batch_count(batch); i++)
	{
		Item *item = &batch_items(batch)[i];

		if (!item->is_decoded)
			decode_item(item, batch->input.data + item->text.start, &reader, &batch->output,
						policies);
	}
	mc_work_reader_free(&reader);
	mc_buffer_free(&batch->input);
	batch->expected = 0;
}

/* Free a batch. */
void
batch_free(Batch *batch)
{
	for (size_t i = 0; i < batch_count(batch); i++)
		free(batch_items(batch)[i].fault);
	mc_buffer_free(&batch->items);
	mc_buffer_free(&batch->input);
	mc_buffer_free(&batch->output);
	free(batch);
}
