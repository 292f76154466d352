#include "client/load/json_framer.h"

#include <stdlib.h>
#include <string.h>

#include "core/json/parse.h"
#include "core/record/envelope.h"
#include "client/common/report.h"
#include "client/common/utf8.h"
#include "client/load/json_search.h"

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

	bool in_array;	 /* in an array at the top of the file */
	bool in_results; /* in the array "results" of an object, at the top or in that array */
	long array_elements;
	long results;
	McBuffer envelope; /* that object's text, up to the bracket of its results */
	bool closes_envelope;

	/*
	 * An "id" after the results would make the object a record.  So the results are held back, as
	 * text, until the object ends or is too large for a record.  Then they are framed again.
	 */
	bool is_holding;
	McBuffer held;
	long held_line; /* of the object's start */
	long results_line;
	const char *held_start; /* in the current chunk */

	const char *start; /* of this value in the current chunk */
};

static void release(JsonFramer *framer);

static bool
in_list(const JsonFramer *framer)
{
	return framer->in_results || framer->in_array;
}

/* Empty a buffer, and give back its memory if an unusually large record made it grow. */
static void
empty(McBuffer *buffer)
{
	if (buffer->capacity > MC_MAX_RECORD_SIZE / 16)
		mc_buffer_free(buffer);
	buffer->length = 0;
}

static void
emit(const JsonFramer *framer, const Frame *frame)
{
	if (!framer->is_holding)
		framer->sink.take(framer->sink.taker, frame);
}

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
	emit(framer, &frame);
}

static long
current_element(const JsonFramer *framer)
{
	if (framer->in_results)
		return framer->results;
	return framer->in_array ? framer->array_elements : 0;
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
		if (framer->closes_envelope)
			release(framer);
		mc_set_hint(&error, "If it is a whole table as one object, save that as JSON Lines.");
		emit_fault(framer, &framer->value, framer->first_line, current_element(framer), &error);
		framer->too_large = true;
	}
}

static void
hold(JsonFramer *framer, const char *upto)
{
	if (framer->is_holding && framer->in_results)
		append(&framer->held, framer->held_start, upto - framer->held_start);
	framer->held_start = upto;
}

/* Take the object for an envelope, and pass on the results that have been held back. */
static void
release(JsonFramer *framer)
{
	JsonFramer again = {.sink = framer->sink, .line = framer->results_line, .in_results = true};

	if (framer->is_holding && framer->held.length > 0)
		json_framer_feed(&again, framer->held.data, framer->held.length);
	framer->is_holding = false;
	mc_buffer_free(&again.value);
	mc_buffer_free(&framer->held);
}

/* Parse an object that is whole but for its results; NULL if it is bad. */
static McNode *
parse_outline(McArena *arena, const McBuffer *text, McEnvelopeSigns *signs, McError *error)
{
	McNode *object = check_utf8(text->data, text->length, error)
						 ? mc_node_from_json(arena, text->data, text->length, error)
						 : NULL;

	*signs = (McEnvelopeSigns){0};
	for (McNode *member = object != NULL ? object->first : NULL; member; member = member->next)
		mc_envelope_note_key(signs, member->key, member->key_length, member->kind);
	return object;
}

static void
emit_meta(JsonFramer *framer, const McNode *meta, McEnvelopeSigns signs)
{
	McBuffer text = {0};

	if (meta != NULL && meta->kind == MC_OBJECT)
		mc_node_to_json(meta, &text);
	append(&text, "{}", text.length == 0 ? 2 : 0);
	emit(framer, &(Frame){.kind = FRAME_ENVELOPE,
						  .text = text.data,
						  .length = text.length,
						  .held = framer->results,
						  .warnings = signs.has_more ? MC_WARNING_BIT(MC_WARN_BESIDE_RESULTS) : 0});
	mc_buffer_free(&text);
}

/* The object had an id after all, so put its text together again. */
static void
emit_whole_object(JsonFramer *framer, size_t opening)
{
	McBuffer *text = &framer->envelope;
	size_t rest = text->length - opening;
	size_t results;
	McError error;

	if (!framer->is_holding)
	{
		mc_check_record_size(MC_MAX_RECORD_SIZE + 1, &error);
		emit_fault(framer, text, framer->held_line, current_element(framer), &error);
		return;
	}

	/* What was held ends with the bracket that starts the rest. */
	results = framer->held.length - 1;
	append(text, framer->held.data, results);
	memmove(text->data + opening + results, text->data + opening, rest);
	memcpy(text->data + opening, framer->held.data, results);
	framer->is_holding = false;
	mc_buffer_free(&framer->held);
	emit(framer, &(Frame){.kind = FRAME_JSON,
						  .text = text->data,
						  .length = text->length,
						  .line = framer->held_line,
						  .element = current_element(framer)});
}

/* End an object that had results. */
static void
close_envelope(JsonFramer *framer)
{
	McBuffer *text = &framer->envelope;
	size_t opening = text->length;
	McArena arena = {0};
	McEnvelopeSigns signs;
	McError error;
	McNode *object;

	append(text, framer->value.data, framer->value.length);
	empty(&framer->value);
	object = parse_outline(&arena, text, &signs, &error);
	if (signs.has_id)
	{
		mc_arena_free(&arena);
		emit_whole_object(framer, opening);
	}
	else
	{
		release(framer);
		if (object == NULL)
			emit_fault(framer, text, framer->line, 0, &error);
		emit_meta(framer, object != NULL ? mc_node_member(object, MC_META_KEY) : NULL, signs);
	}
	mc_arena_free(&arena);
	empty(text);
}

static void
begin_value(JsonFramer *framer, const char *at, Place place)
{
	framer->place = place;
	framer->start = at;
	framer->first_line = framer->line;
	empty(&framer->value);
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
		else
			emit_meta(framer, NULL, (McEnvelopeSigns){0});
		framer->closes_envelope = false;
	}
	else if (!framer->too_large)
	{
		frame.in_envelope = framer->in_results;
		frame.text = framer->value.data;
		frame.length = framer->value.length;
		while (frame.length > 0 && strchr("\r\n", frame.text[frame.length - 1]) != NULL)
			frame.length--;
		emit(framer, &frame);
	}
}

static bool
ends_with_results_key(const McBuffer *value)
{
	static const char key[] = "\"" MC_RESULTS_KEY "\"";
	const ptrdiff_t key_length = sizeof(key) - 1;
	const char *end = before_spaces(value->data, value->data + value->length);

	if (end == value->data || end[-1] != ':')
		return false;
	end = before_spaces(value->data, end - 1);
	return end - value->data >= key_length && memcmp(end - key_length, key, key_length) == 0;
}

/* An array opens directly in an object that is no result.  Returns whether it holds results. */
static bool
opens_results(JsonFramer *framer, const char *at)
{
	McBuffer *envelope = &framer->envelope;
	McArena arena = {0};
	McEnvelopeSigns signs;
	McError error;

	save(framer, at);
	if (framer->too_large || !ends_with_results_key(&framer->value))
		return false;

	envelope->length = 0;
	append(envelope, framer->value.data, framer->value.length);
	append(envelope, "[]}", 3);
	parse_outline(&arena, envelope, &signs, &error);
	mc_arena_free(&arena);
	framer->is_record = signs.has_id;
	if (framer->is_record)
		return false;

	envelope->length -= 2;
	framer->place = BETWEEN;
	framer->in_results = framer->is_holding = true;
	framer->results = 0;
	framer->held_start = at + 1;
	framer->held_line = framer->first_line;
	framer->results_line = framer->line;
	return true;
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

/* Act on what find_past_quotes() found outside strings; returns where to go on. */
static const char *
step_in_value(JsonFramer *framer, const char *at)
{
	if (*at == '\n' || *at == '\\' || *at == '|')
		framer->line += *at == '\n';
	else if (*at == '}' || *at == ']')
	{
		if (--framer->depth == 0)
			end_value(framer, at + 1);
	}
	else if (*at == '[')
	{
		if (framer->depth != 1 || framer->in_results || framer->closes_envelope ||
			framer->is_record || !opens_results(framer, at))
			framer->depth++;
	}
	else if (in_list(framer) || framer->depth == 0)
		framer->depth++;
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

/* Act on what find_past_quotes() found in a string, or on the byte after a backslash. */
static void
step_in_string(JsonFramer *framer, const char *at)
{
	if (*at == '\n')
	{
		/* No string holds one, so in JSON Lines the record was cut here. */
		framer->place = IN_STRING;
		if (!in_list(framer) && framer->line == framer->first_line)
			end_value(framer, at);
		framer->line++;
	}
	else
		framer->place = framer->place == IN_STRING && *at == '\\' ? IN_ESCAPE : IN_STRING;
}

/* Act on a byte between values; returns where to go on. */
static const char *
step_between(JsonFramer *framer, const char *at)
{
	if (*at == '\n')
		framer->line++;
	else if (*at == '[' && !in_list(framer))
	{
		framer->in_array = true;
		framer->array_elements = 0;
	}
	else if (*at == ']' && framer->in_results)
	{
		hold(framer, at + 1);
		framer->in_results = false;
		framer->closes_envelope = true;
		begin_value(framer, at, IN_VALUE);
		framer->depth = 1;
	}
	else if (*at == ']' && framer->in_array)
		framer->in_array = false;
	/* Files that were joined together may have a byte order mark each. */
	else if (*at == '\0' || strchr(" \t\r," UTF8_BOM, *at) == NULL)
	{
		++*(framer->in_results ? &framer->results : &framer->array_elements);
		begin_value(framer, at, *at == '{' || *at == '[' ? IN_VALUE : IN_STRAY);
		framer->is_record = *at == '[';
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

/* Take the next bytes, which may be cut anywhere. */
void
json_framer_feed(JsonFramer *framer, const char *bytes, size_t length)
{
	static const bool after_line[256] = {['\n'] = 1};
	static const bool after_element[256] = {[','] = 1, [']'] = 1, ['\n'] = 1};
	const char *end = bytes + length;
	const char *at = bytes;

	framer->start = framer->held_start = bytes;
	while (at < end)
	{
		bool in_string = framer->place == IN_STRING;

		switch (framer->place)
		{
			case BETWEEN:
				at = step_between(framer, at);
				break;
			case IN_VALUE:
			case IN_STRING:
				at = find_past_quotes(at, end, &in_string);
				framer->place = in_string ? IN_STRING : IN_VALUE;
				if (at < end && in_string)
					step_in_string(framer, at++);
				else if (at < end)
					at = step_in_value(framer, at);
				break;
			case IN_ESCAPE:
				step_in_string(framer, at++);
				break;
			case IN_STRAY:
				at = find(at, end, in_list(framer) ? after_element : after_line);
				if (at < end)
					end_value(framer, at);
				break;
		}
	}
	if (framer->place != BETWEEN)
		save(framer, end);
	hold(framer, end);
	if (framer->held.length > MC_MAX_RECORD_SIZE)
		release(framer);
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
	if (in_list(framer))
	{
		release(framer);
		if (framer->place == BETWEEN)
			framer->value.length = 0;
		emit_fault(framer, &framer->value, framer->line, current_element(framer), &error);
	}
	else if (framer->place != BETWEEN)
		end_value(framer, framer->start);
	mc_buffer_free(&framer->value);
	mc_buffer_free(&framer->envelope);
	free(framer);
}
