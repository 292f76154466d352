#include "client/load/json_framer.h"

#include <json-c/json.h>
#include <stdlib.h>
#include <string.h>

#include "core/prediction/json.h"
#include "client/common/report.h"
#include "client/common/utf8.h"

typedef enum Place
{
	BETWEEN,   /* between values */
	IN_VALUE,  /* in brackets */
	IN_STRING, /* in a string within them */
	IN_ESCAPE, /* just after a backslash there */
	IN_STRAY   /* in text that no record could start with */
} Place;

struct JsonFramer
{
	FrameSink sink;
	Place place;
	long line;

	McBuffer value; /* the part of this value that came in earlier chunks */
	long first_line;
	long depth;
	bool too_large; /* already reported, and now only passed over */
	bool is_record; /* known to be no envelope */

	bool in_list; /* in an array of records */
	long elements;
	McBuffer envelope; /* the text around the list, if there is any */
	bool closes_envelope;

	const char *start; /* of this value in the current chunk */
};

static void
emit_fault(JsonFramer *framer, const McBuffer *text, long line, long element, const McError *fault)
{
	Frame frame = {
		.kind = FRAME_FAULT, .text = "", .line = line, .element = element, .fault = fault};

	if (text->length > 0)
	{
		frame.text = text->data;
		frame.length = text->length < KEPT_OF_FAULT ? text->length : KEPT_OF_FAULT;
	}
	framer->sink.take(framer->sink.taker, &frame);
}

static long
current_element(const JsonFramer *framer)
{
	return framer->in_list ? framer->elements : 0;
}

/* Move this value's bytes, up to the given one, from the chunk to our own buffer. */
static void
save(JsonFramer *framer, const char *upto)
{
	McError error;

	if (!framer->too_large)
		append(&framer->value, framer->start, upto - framer->start);
	framer->start = upto;
	if (!framer->too_large && !mc_check_record_size(framer->value.length, &error))
	{
		emit_fault(framer, &framer->value, framer->first_line, current_element(framer), &error);
		framer->too_large = true;
	}
}

/* Read the envelope, now that it is whole but for its results. */
static void
close_envelope(JsonFramer *framer)
{
	McBuffer *text = &framer->envelope;
	json_object *tree = NULL;
	json_object *meta;
	McError error;

	append(text, framer->value.data, framer->value.length);
	if (!check_utf8(text->data, text->length, &error) ||
		!mc_json_parse(text->data, text->length, &tree, &error))
		emit_fault(framer, text, framer->line, 0, &error);

	meta = json_object_object_get(tree, "meta");
	if (json_object_get_boolean(json_object_object_get(meta, "truncated")))
	{
		Frame frame = {.kind = FRAME_TRUNCATED, .text = "", .held = framer->elements};

		frame.cohort_total = json_object_get_int(json_object_object_get(meta, "cohort_total"));
		framer->sink.take(framer->sink.taker, &frame);
	}
	if (tree != NULL)
	{
		Frame frame = {.kind = FRAME_ENVELOPE, .text = "{}", .held = framer->elements};

		if (mc_json_kind(meta) == MC_OBJECT)
			frame.text = json_object_to_json_string(meta);
		frame.length = strlen(frame.text);
		framer->sink.take(framer->sink.taker, &frame);
	}
	json_object_put(tree);
}

static void
begin_value(JsonFramer *framer, const char *at, Place place)
{
	framer->place = place;
	framer->start = at;
	framer->first_line = framer->line;
	framer->value.length = 0;
	framer->depth = 0;
	framer->too_large = false;
	framer->is_record = false;
}

static void
end_value(JsonFramer *framer, const char *end)
{
	Frame frame = {
		.kind = FRAME_JSON, .line = framer->first_line, .element = current_element(framer)};

	save(framer, end);
	framer->place = BETWEEN;
	if (framer->closes_envelope)
	{
		if (!framer->too_large)
			close_envelope(framer);
		framer->envelope.length = 0;
		framer->closes_envelope = false;
	}
	else if (!framer->too_large)
	{
		frame.in_envelope = framer->envelope.length > 0;
		frame.text = framer->value.data;
		frame.length = framer->value.length;
		while (frame.length > 0 && strchr("\r\n", frame.text[frame.length - 1]) != NULL)
			frame.length--;
		framer->sink.take(framer->sink.taker, &frame);
	}
}

static const char *
before_spaces(const char *start, const char *end)
{
	while (end > start && (end[-1] == ' ' || end[-1] == '\t' || end[-1] == '\r' || end[-1] == '\n'))
		end--;
	return end;
}

static void
begin_list(JsonFramer *framer)
{
	framer->place = BETWEEN;
	framer->in_list = true;
	framer->elements = 0;
}

static bool
ends_with_results_key(const McBuffer *value)
{
	static const char key[] = "\"results\"";
	const ptrdiff_t key_length = sizeof(key) - 1;
	const char *end = before_spaces(value->data, value->data + value->length);

	if (end == value->data || end[-1] != ':')
		return false;
	end = before_spaces(value->data, end - 1);
	return end - value->data >= key_length && memcmp(end - key_length, key, key_length) == 0;
}

/* An array opens directly in a top-level object.  As its "results", it makes that an envelope. */
static void
open_member_array(JsonFramer *framer, const char *at)
{
	McBuffer *envelope = &framer->envelope;
	json_object *tree;
	McError error;

	save(framer, at);
	if (framer->too_large || !ends_with_results_key(&framer->value))
		return;

	append(envelope, framer->value.data, framer->value.length);
	append(envelope, "[]}", 3);
	framer->is_record = mc_json_parse(envelope->data, envelope->length, &tree, &error) &&
						json_object_object_get_ex(tree, "id", NULL);
	json_object_put(tree);
	envelope->length = framer->is_record ? 0 : envelope->length - 2;
	if (!framer->is_record)
		begin_list(framer);
}

/* Whether a brace that starts a line is the next record of JSON Lines, after one that was cut. */
static bool
starts_next_record(const JsonFramer *framer)
{
	const char *text = framer->value.data;
	const char *end;

	if (framer->too_large || text[framer->value.length - 1] != '\n')
		return false;

	/* JSON has a brace only after these, and a pretty-printer has a short first line. */
	end = before_spaces(text + 1, text + framer->value.length);
	return strchr("[,:", end[-1]) == NULL ||
		   (end - text > 1 && !framer->closes_envelope && memchr(text, '\n', end - text) == NULL);
}

/* Act on a bracket, quote or line break outside strings; returns where to go on. */
static const char *
step_in_value(JsonFramer *framer, const char *at)
{
	if (*at == '"')
		framer->place = IN_STRING;
	else if (*at == '\n')
		framer->line++;
	else if (*at == '}' || *at == ']')
	{
		if (--framer->depth == 0)
			end_value(framer, at + 1);
	}
	else if (framer->in_list || framer->depth == 0)
		framer->depth++;
	else if (*at == '[')
	{
		if (framer->depth == 1 && !framer->closes_envelope && !framer->is_record)
			open_member_array(framer, at);
		framer->depth++;
	}
	else
	{
		if (framer->line > framer->first_line)
			save(framer, at);
		if (framer->line > framer->first_line && starts_next_record(framer))
		{
			end_value(framer, at);
			return at;
		}
		framer->depth++;
	}
	return at + 1;
}

/* Act on a quote, backslash or line break in a string. */
static void
step_in_string(JsonFramer *framer, const char *at)
{
	if (*at == '\n')
	{
		/* No string holds one, so in JSON Lines the record was cut here. */
		framer->place = IN_STRING;
		if (!framer->in_list && framer->line == framer->first_line)
			end_value(framer, at);
		framer->line++;
	}
	else if (framer->place == IN_ESCAPE)
		framer->place = IN_STRING;
	else
		framer->place = *at == '"' ? IN_VALUE : IN_ESCAPE;
}

/* Act on a byte between values; returns where to go on. */
static const char *
step_between(JsonFramer *framer, const char *at)
{
	if (*at == '\n')
		framer->line++;
	else if (*at == '[' && !framer->in_list)
		begin_list(framer);
	else if (*at == ']' && framer->in_list)
	{
		framer->in_list = false;
		framer->closes_envelope = framer->envelope.length > 0;
		if (framer->closes_envelope)
		{
			begin_value(framer, at, IN_VALUE);
			framer->depth = 1;
		}
	}
	/* Files that were joined together may have a byte order mark each. */
	else if (*at == '\0' || strchr(" \t\r," UTF8_BOM, *at) == NULL)
	{
		framer->elements += framer->in_list;
		begin_value(framer, at, *at == '{' || *at == '[' ? IN_VALUE : IN_STRAY);
		return framer->place == IN_VALUE ? at : at + 1;
	}
	return at + 1;
}

/* Start a file. */
JsonFramer *
json_framer_new(FrameSink sink)
{
	JsonFramer *framer = must_have(calloc(1, sizeof(*framer)));

	framer->sink = sink;
	framer->line = 1;
	return framer;
}

static const char *
find(const char *at, const char *end, const bool *wanted)
{
	while (at < end && !wanted[(unsigned char) *at])
		at++;
	return at;
}

/* Take the next bytes, which may be cut anywhere. */
void
json_framer_feed(JsonFramer *framer, const char *bytes, size_t length)
{
	static const bool in_value[256] = {
		['"'] = 1, ['\n'] = 1, ['{'] = 1, ['}'] = 1, ['['] = 1, [']'] = 1};
	static const bool in_string[256] = {['"'] = 1, ['\n'] = 1, ['\\'] = 1};
	static const bool after_line[256] = {['\n'] = 1};
	static const bool after_element[256] = {[','] = 1, [']'] = 1, ['\n'] = 1};
	const char *end = bytes + length;
	const char *at = bytes;

	framer->start = bytes;
	while (at < end)
	{
		switch (framer->place)
		{
			case BETWEEN:
				at = step_between(framer, at);
				break;
			case IN_VALUE:
				at = find(at, end, in_value);
				if (at < end)
					at = step_in_value(framer, at);
				break;
			case IN_STRING:
				at = find(at, end, in_string);
				if (at < end)
					step_in_string(framer, at++);
				break;
			case IN_ESCAPE:
				step_in_string(framer, at++);
				break;
			case IN_STRAY:
				at = find(at, end, framer->in_list ? after_element : after_line);
				if (at < end)
					end_value(framer, at);
				break;
		}
	}
	if (framer->place != BETWEEN)
		save(framer, end);
}

/* End the file. */
void
json_framer_finish(JsonFramer *framer)
{
	McError error;

	mc_set_error(&error, MC_INVALID,
				 "the file ends inside its array of records, so it was cut off");
	mc_set_hint(&error, "Download it again.");
	framer->start = "";
	if (framer->in_list)
	{
		if (framer->place == BETWEEN)
			framer->value.length = 0;
		emit_fault(framer, &framer->value, framer->line, framer->elements, &error);
	}
	else if (framer->place != BETWEEN)
		end_value(framer, framer->start);
	mc_buffer_free(&framer->value);
	mc_buffer_free(&framer->envelope);
	free(framer);
}
