#include "client/load/batch.h"

#include <stdlib.h>
#include <string.h>

#include "client/common/report.h"
#include "client/common/utf8.h"
#include "core/prediction/votes.h"
#include "core/prediction/wire.h"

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
	return must_have(calloc(1, sizeof(Batch)));
}

/* Copy a frame into the batch. */
void
batch_add(Batch *batch, const Source *source, const Frame *frame)
{
	Item item = {.frame = *frame, .source = source, .text = {batch->input.length, frame->length}};

	item.frame.text = NULL;
	item.frame.fault = NULL;
	if (frame->fault != NULL)
		item.fault = copy_fault(frame->fault);
	append(&batch->input, frame->text, frame->length);
	append(&batch->items, &item, sizeof(item));
}

static void
copy_leaf(McBuffer *output, const McWork *work, McLeafId leaf)
{
	size_t length = work->starts[leaf + 1] - work->starts[leaf];

	/* Room first, since the buffer is also the source. */
	if (mc_buffer_reserve(output, length))
		mc_buffer_append(output, output->data + work->starts[leaf], length);
}

static void
write_ranking(McBuffer *output, const McWork *work, const Policies *policies)
{
	const McPrediction *prediction = &work->prediction.value;
	const McPolicy *policy = mc_built_in_policy(prediction);
	McConflicts conflicts;
	uint32_t bits;

	mc_buffer_bytes_field(output, work->id, strlen(work->id));
	copy_leaf(output, work, MC_LEAF_YEAR);
	copy_leaf(output, work, MC_LEAF_FIELD);

	if (policy == NULL)
		policy = mc_find_policy(prediction->names, policies->registered, policies->count);
	if (policy == NULL)
	{
		mc_buffer_null_field(output);
		mc_buffer_null_field(output);
		return;
	}
	mc_find_conflicts(prediction, policy, &conflicts);
	memcpy(&bits, &conflicts.score, sizeof(bits));
	mc_buffer_integer_field(output, conflicts.count, 2);
	mc_buffer_integer_field(output, bits, 4);
}

static Span
span_from(size_t start, const McBuffer *buffer)
{
	return (Span){start, buffer->length - start};
}

/* Write what follows the work's own columns. */
static void
write_prediction(Item *item, McBuffer *output, const McWork *work, const Policies *policies)
{
	size_t start = output->length;
	char wire[MC_MAX_PREDICTION_SIZE];
	const char *release;

	if (!work->has_prediction)
	{
		mc_buffer_null_field(output);
		item->rows.prediction = span_from(start, output);
		item->rows.ranking = span_from(output->length, output);
		return;
	}
	mc_buffer_bytes_field(output, wire, mc_prediction_to_wire(&work->prediction.value, wire));
	item->rows.prediction = span_from(start, output);

	start = output->length;
	write_ranking(output, work, policies);
	item->rows.ranking = span_from(start, output);

	release = mc_prediction_name(&work->prediction.value, MC_MODEL_VERSION);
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

	if (closing != NULL)
		mc_normal_work_id(opening + 1, closing - opening - 1, id);
}

static void
decode_record(Item *item, const char *text, McBuffer *output, const Policies *policies)
{
	size_t start = output->length;
	McWork work;
	McError error;

	work.id[0] = '\0';
	if (check_utf8(text, item->text.length, &error) &&
		(item->frame.kind == FRAME_JSON
			 ? mc_work_from_json(text, item->text.length, &work, output, &error)
			 : csv_read_work(item->frame.header, text, item->text.length, &work, output, &error)))
	{
		item->rows.work = span_from(start, output);
		write_prediction(item, output, &work, policies);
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
		if (item->rows.id[0] == '\0')
			guess_id(text, item->text.length, item->rows.id);
		append_as_utf8(output, text, item->text.length);
	}
	item->text = span_from(start, output);
}

/* Turn each record into rows or a fault, and let the input go. */
void
batch_decode(Batch *batch, const Policies *policies)
{
	for (size_t i = 0; i < batch_count(batch); i++)
	{
		Item *item = &batch_items(batch)[i];
		const char *text = batch->input.data + item->text.start;

		if (item->frame.kind == FRAME_JSON || item->frame.kind == FRAME_CSV)
			decode_record(item, text, &batch->output, policies);
		if (item->frame.kind == FRAME_FAULT)
			keep_bad_text(item, text, &batch->output);
		else if (item->frame.kind == FRAME_ENVELOPE)
		{
			item->text.start = batch->output.length;
			mc_buffer_append(&batch->output, text, item->text.length);
		}
		item->warnings |= item->frame.warnings;
	}
	if (batch->output.broken)
		fatal(NULL, "out of memory");
	mc_buffer_free(&batch->input);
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
