#include "client/load/findings.h"

#include <string.h>

#include "client/common/report.h"
#include "client/common/utf8.h"

#define WARN_NO_PREDICTION MC_WARNINGS
#define WARN_NO_RECORD (MC_WARNINGS + 1)

/* A folder may have thousands of files with one fault. */
#define FILES_NAMED 10

static const McWarning own_warnings[FILE_WARNINGS] = {
	[WARN_NO_PREDICTION] =
		{"no record has a prediction",
		 "A works page, an older export and works.csv have none.  The views of predictions show a work once another file gives it one."},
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

/* Warn, and keep the line for the history. */
void
findings_warn(Findings *findings, const char *source, const char *message, const char *hint)
{
	append_line(&findings->warnings, source, message);
	report("warning", "%s: %s", source, message);
	report("hint", "%s", hint);
}

/* Warn of a mismatch, and keep it for the history. */
void
findings_add_mismatch(Findings *findings, Mismatch mismatch)
{
	findings_warn(findings, mismatch.source, mismatch.message, mismatch.hint);
	if (!mismatch.is_short)
		return;
	append_line(&findings->shortfalls, mismatch.source, mismatch.message);
	if (mismatch.promised > findings->cohort_total)
		findings->cohort_total = mismatch.promised;
}

static void
add_record(Findings *findings, const Item *item, const char *output)
{
	findings->file_has_record = true;
	findings->file_has_title |= item->rows.has_title;
	if (item->rows.ranking.length > 0)
	{
		findings->file_has_prediction = true;
		findings->predictions++;
	}
	mc_note_unknown_keys(&findings->unknown_keys, output + item->unknown_keys.start,
						 item->unknown_keys.length);
	if (findings->contradictions.count == 0)
		findings->first_with_contradictions = item->source;
	mc_note_contradiction(&findings->contradictions, item->rows.id, item->contradicted_key);
	if (findings->prediction_keys.count == 0)
		findings->first_with_keys = item->source;
	mc_note_unknown_keys(&findings->prediction_keys, output + item->prediction_keys.start,
						 item->prediction_keys.length);
}

static void
end_file(Findings *findings, const Source *source)
{
	if (findings->file_has_title && !findings->file_has_prediction)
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
	findings->file_has_title = false;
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

/* Warn about the whole load, under the name of the first file that gave cause. */
static void
warn_from(Findings *findings, const Source *first, const char *opening, const char *list,
		  const char *hint)
{
	McBuffer source = {0};
	McBuffer message = {0};

	append_source(&source, first);
	append_format(&message, "%s%s", opening, list);
	findings_warn(findings, source.data, message.data, hint);
	mc_buffer_free(&source);
	mc_buffer_free(&message);
}

/* Warn about the files. */
void
findings_finish(Findings *findings)
{
	if (findings->contradictions.count > 0)
		warn_from(findings, findings->first_with_contradictions, "",
				  mc_describe_contradictions(&findings->contradictions), MC_CONTRADICTIONS_HINT);
	if (findings->prediction_keys.count > 0)
		warn_from(findings, findings->first_with_keys, MC_PREDICTION_KEYS,
				  findings->prediction_keys.text, MC_PREDICTION_KEYS_HINT);
	for (int id = 0; id < FILE_WARNINGS; id++)
	{
		ShortList *files = &findings->warned_files[id];
		const McWarning *warning = id < MC_WARNINGS ? &mc_warnings[id] : &own_warnings[id];

		if (files->count > FILES_NAMED)
			append_format(&files->text, " and %ld more", files->count - FILES_NAMED);
		if (files->count > 0)
			findings_warn(findings, files->text.data, warning->message, warning->hint);
		mc_buffer_free(&files->text);
	}
}
