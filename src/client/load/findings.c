#include "client/load/findings.h"

#include <string.h>

#include "client/common/report.h"
#include "client/common/utf8.h"

#define WARN_NO_PREDICTION MC_WARNINGS
#define WARN_NO_RECORD (MC_WARNINGS + 1)

/* A folder may have thousands of files with one fault, and a record may have any number of keys. */
#define FILES_NAMED 10
#define KEYS_NAMED 50

static const McWarning own_warnings[FILE_WARNINGS] = {
	[WARN_NO_PREDICTION] =
		{"no record has a prediction",
		 "A works page, an older export and the rebuild's works and scores have none.  The views "
		 "of predictions show a work once another file gives it one."},
	[WARN_NO_RECORD] = {"there are no records",
						"Check the query or the filter that made the file."}};

/* Append the name of a file. */
void
append_source(McBuffer *text, const Source *source)
{
	const char *name = strcmp(source->path, STANDARD_INPUT) == 0 ? "standard input" : source->path;

	append_as_utf8(text, name, strlen(name));
}

static void
append_line(McBuffer *lines, const char *source, const char *message)
{
	append_format(lines, "%s%s: %s", lines->length > 0 ? "\n" : "", source, message);
}

static void
warn(Findings *findings, const char *source, const char *message, const char *hint)
{
	append_line(&findings->warnings, source, message);
	report("warning", "%s: %s", source, message);
	report("hint", "%s", hint);
}

/* Warn of a mismatch, and keep it for the history. */
void
findings_add_mismatch(Findings *findings, Mismatch mismatch)
{
	warn(findings, mismatch.source, mismatch.message, mismatch.hint);
	if (!mismatch.is_short)
		return;
	append_line(&findings->shortfalls, mismatch.source, mismatch.message);
	if (mismatch.promised > findings->cohort_total)
		findings->cohort_total = mismatch.promised;
}

static bool
is_listed(const McBuffer *names, const char *name)
{
	for (size_t at = 0; at < names->length; at += strlen(names->data + at) + 1)
		if (strcmp(names->data + at, name) == 0)
			return true;
	return false;
}

/* The reader has already made the key fit for a message. */
static void
note_unknown_key(Findings *findings, const char *key)
{
	ShortList *keys = &findings->unknown_keys;

	if (is_listed(&findings->listed_keys, key))
		return;
	append(&findings->listed_keys, key, strlen(key) + 1);
	keys->count++;
	append_format(&keys->text, "%s%s", keys->count > 1 ? "; " : "",
				  keys->count > KEYS_NAMED ? "and others" : key);
}

static void
add_record(Findings *findings, const Item *item, const char *output)
{
	const char *key = output + item->unknown_keys.start;
	const char *end = key + item->unknown_keys.length;

	findings->file_has_record = true;
	if (item->rows.ranking.length > 0)
	{
		findings->file_has_prediction = true;
		findings->predictions++;
	}
	for (; key < end && findings->unknown_keys.count <= KEYS_NAMED; key += strlen(key) + 1)
		note_unknown_key(findings, key);
}

static void
end_file(Findings *findings, const Source *source)
{
	if (findings->file_has_record && !findings->file_has_prediction)
		findings->file_warnings |= MC_WARNING_BIT(WARN_NO_PREDICTION);
	if (!findings->file_has_record && !findings->file_has_fault)
		findings->file_warnings |= MC_WARNING_BIT(WARN_NO_RECORD);
	for (int id = 0; id < FILE_WARNINGS; id++)
	{
		ShortList *files = &findings->warned_files[id];

		if ((findings->file_warnings & MC_WARNING_BIT(id)) == 0 || ++files->count > FILES_NAMED)
			continue;
		append(&files->text, ", ", files->count > 1 ? 2 : 0);
		append_source(&files->text, source);
	}
	findings->file_warnings = 0;
	findings->file_has_record = false;
	findings->file_has_fault = false;
	findings->file_has_prediction = false;
}

/* Note what an item shows. */
void
findings_add(Findings *findings, const Item *item, const char *output)
{
	findings->file_warnings |= item->warnings;
	if (item->fault != NULL)
		findings->file_has_fault = true;
	else if (item->frame.kind == FRAME_JSON || item->frame.kind == FRAME_CSV)
		add_record(findings, item, output);
	else if (item->frame.kind == FRAME_END)
		end_file(findings, item->source);
}

/* Warn about the files. */
void
findings_finish(Findings *findings)
{
	for (int id = 0; id < FILE_WARNINGS; id++)
	{
		ShortList *files = &findings->warned_files[id];
		const McWarning *warning = id < MC_WARNINGS ? &mc_warnings[id] : &own_warnings[id];

		if (files->count > FILES_NAMED)
			append_format(&files->text, " and %ld more", files->count - FILES_NAMED);
		if (files->count > 0)
			warn(findings, files->text.data, warning->message, warning->hint);
		mc_buffer_free(&files->text);
	}
	mc_buffer_free(&findings->listed_keys);
}
