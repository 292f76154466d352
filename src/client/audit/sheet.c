/* Writes a sheet: one coder's works in a workbook, with a second tab that says what to do. */
#include <json-c/json.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "client/audit/commands.h"
#include "client/audit/plain_text.h"
#include "client/audit/sheet_columns.h"
#include "client/common/report.h"
#include "client/common/server.h"
#include "client/common/workbook/workbook.h"

/* The question is in the first row, and stays in view with the header. */
#define HEADER_ROW 1
#define GUIDE_WIDTH 110

typedef enum Language
{
	ENGLISH,
	FRENCH,
	LANGUAGES
} Language;

typedef struct Column
{
	const char *key; /* in a work's JSON; NULL for its number, by which the order can be restored */
	const char *heading[LANGUAGES];
	int width;
	CellStyle style;
	bool has_markup;
} Column;

/*
 * The key comes last, so a row that was cut short cannot pass for a whole one.  The work's id lies
 * between its title and its verdict, so a sort of only those columns parts it from the key, and the
 * import sees that.
 */
static const Column columns[] = {
	{NULL, {"No.", "No"}, 7, CELL_PLAIN},
	{"title", {"Title", "Titre"}, 36, CELL_WRAPPED, .has_markup = true},
	{"work_id", {HEADING_WORK, HEADING_WORK}, 14, CELL_TEXT},
	{"abstract", {"Abstract", "Résumé"}, 90, CELL_WRAPPED, .has_markup = true},
	{"coders", {"What the coders said", "Avis des codeurs"}, 30, CELL_WRAPPED},
	{"verdict", {HEADING_VERDICT, HEADING_VERDICT}, 22, CELL_WRAPPED},
	{"note", {HEADING_NOTE, HEADING_NOTE}, 30, CELL_TEXT},
	{"year", {"Year", "Année"}, 9, CELL_PLAIN},
	{"venue", {"Venue", "Source"}, 26, CELL_WRAPPED, .has_markup = true},
	{"doi", {"DOI", "DOI"}, 30, CELL_TEXT},
	{"key", {HEADING_KEY, HEADING_KEY}, 10, CELL_TEXT},
};

typedef struct Wording
{
	const char *code;
	const char *works_tab;
	const char *guide_tab;
	const char *see_guide;
	const char *yes_if;
	const char *no_if;
	const char *choose_one;
	const char *instructions;
	const char *how_to;
	const char *steps[4];
} Wording;

static const Wording wordings[LANGUAGES] = {
	{"en",
	 "Works",
	 "Guide",
	 "(Read the tab “Guide” first.)",
	 "Answer “Yes” if the work fits a definition below.",
	 "Answer “No” if one of these fits it better.",
	 "Choose the one that fits best.",
	 "Instructions from your lead",
	 "How this works",
	 {"Read each work, and choose an answer under “Verdict”. An empty cell is no answer. A note is "
	  "optional. To read all of a very long abstract, open its cell.",
	  "Keep to the order, which is random, and choose “Cannot judge” rather than skip a work. Do "
	  "not look the works up on MétaCan, or discuss them with other coders.",
	  "You may sort, filter and add columns. Keep each row together, and leave the headings and "
	  "the column “Import” as they are.",
	  "To send your verdicts, save the tab “Works” as CSV (in Excel, “CSV UTF-8”), or send this "
	  "whole file to your lead."}},
	{"fr",
	 "Travaux",
	 "Guide",
	 "(Lisez d’abord l’onglet «\u00A0Guide\u00A0».)",
	 "Répondez «\u00A0Oui\u00A0» si le travail correspond à une définition ci-dessous.",
	 "Répondez «\u00A0Non\u00A0» si l’une de celles-ci lui convient mieux.",
	 "Choisissez ce qui convient le mieux.",
	 "Consignes de votre responsable",
	 "Mode d’emploi",
	 {"Lisez chaque travail et choisissez une réponse sous «\u00A0Verdict\u00A0». Une cellule vide "
	  "n’est pas une réponse. La note est facultative. Pour lire en entier un très long résumé, ouvrez sa cellule.",
	  "Suivez l’ordre, qui est aléatoire, et choisissez «\u00A0Impossible de juger\u00A0» plutôt "
	  "que de sauter un travail. Ne cherchez pas les travaux sur MétaCan et n’en discutez pas avec "
	  "les autres codeurs.",
	  "Vous pouvez trier, filtrer et ajouter des colonnes. Gardez chaque ligne entière, et ne "
	  "modifiez ni les en-têtes ni la colonne «\u00A0Import\u00A0».",
	  "Pour envoyer vos verdicts, enregistrez l’onglet «\u00A0Travaux\u00A0» en CSV (dans Excel, "
	  "«\u00A0CSV UTF-8\u00A0»), ou envoyez ce fichier entier à votre responsable."}},
};

/* NULL for a JSON null. */
static const char *
text_of(json_object *object, const char *key)
{
	return json_object_get_string(json_object_object_get(object, key));
}

static bool
has_key(const Column *column, const char *key)
{
	return column->key != NULL && strcmp(column->key, key) == 0;
}

static void
write_cell(Sheet *sheet, long row, int place, const Column *column, json_object *work)
{
	const char *text = column->key != NULL ? text_of(work, column->key) : NULL;
	McBuffer shown = {0};

	if (column->key == NULL)
		sheet_number(sheet, row, place, (double) (row - HEADER_ROW));
	if (text == NULL)
		return;
	if (has_key(column, "year"))
	{
		sheet_number(sheet, row, place, strtod(text, NULL));
		return;
	}

	if (column->has_markup)
		append_plain_text(&shown, text);
	else
		append_format(
			&shown, "%s%s",
			has_key(column, "doi") && strncmp(text, "10.", 3) == 0 ? "https://doi.org/" : "", text);
	if (!sheet_text(sheet, row, place, shown.data, column->style))
		report("warning", "the %s of work %s is too long for a cell, and was shortened",
			   column->key, text_of(work, "work_id"));
	mc_buffer_free(&shown);
}

/* Some spreadsheets would show only the first line of a row that has no height. */
static long
lines_of(json_object *work)
{
	long most = 1;

	for (const Column *column = columns; column < columns + MC_LENGTHOF(columns); column++)
	{
		const char *text = column->style == CELL_WRAPPED ? text_of(work, column->key) : NULL;
		long lines = text != NULL ? (long) strlen(text) / column->width + 2 : 0;

		most = lines > most ? lines : most;
	}
	return most;
}

static void
add_drop_down(Sheet *sheet, int place, long last_row, json_object *choices)
{
	int count = (int) json_object_array_length(choices);
	const char **names = (const char **) must_have(calloc(count, sizeof(*names)));

	for (int i = 0; i < count; i++)
		names[i] = json_object_get_string(json_object_array_get_idx(choices, i));
	sheet_drop_down(sheet, place, HEADER_ROW + 1, last_row, names, count);
	free((void *) names);
}

static void
write_works(Sheet *sheet, json_object *contents, bool is_adjudication, Language language)
{
	json_object *works = json_object_object_get(contents, "works");
	long last_row = HEADER_ROW + (long) json_object_array_length(works);
	const Column *shown[MC_LENGTHOF(columns)];
	McBuffer question = {0};
	int count = 0;

	for (const Column *column = columns; column < columns + MC_LENGTHOF(columns); column++)
		if (is_adjudication || !has_key(column, "coders"))
			shown[count++] = column;
	for (int i = 0; i < count; i++)
	{
		sheet_column(sheet, i, shown[i]->width, shown[i]->style);
		if (has_key(shown[i], "verdict"))
			add_drop_down(sheet, i, last_row, json_object_object_get(contents, "choices"));
	}

	append_format(&question, "%s %s", text_of(contents, "question"), wordings[language].see_guide);
	sheet_text(sheet, 0, 0, question.data, CELL_HEADING);
	mc_buffer_free(&question);
	for (int i = 0; i < count; i++)
		sheet_text(sheet, HEADER_ROW, i, shown[i]->heading[language], CELL_HEADING);
	for (long row = HEADER_ROW + 1; row <= last_row; row++)
	{
		json_object *work = json_object_array_get_idx(works, row - HEADER_ROW - 1);

		sheet_row_lines(sheet, row, lines_of(work));
		for (int i = 0; i < count; i++)
			write_cell(sheet, row, i, shown[i], work);
	}

	sheet_freeze(sheet, HEADER_ROW + 1, 0);
	sheet_filter(sheet, HEADER_ROW, last_row, count);
}

/* Write a list of labels under a heading, with an empty row after it, unless the list is empty. */
static void
write_labels(Sheet *sheet, long *row, const char *heading, json_object *labels, const char *code)
{
	McBuffer line = {0};

	if (json_object_array_length(labels) == 0)
		return;
	sheet_text(sheet, (*row)++, 0, heading, CELL_HEADING);
	for (size_t i = 0; i < json_object_array_length(labels); i++)
	{
		json_object *label = json_object_array_get_idx(labels, i);

		line.length = 0;
		append_format(&line, "%s — %s", text_of(json_object_object_get(label, "name"), code),
					  text_of(json_object_object_get(label, "definition"), code));
		sheet_paragraph(sheet, (*row)++, GUIDE_WIDTH, line.data);
	}
	++*row;
	mc_buffer_free(&line);
}

static void
write_guide(Sheet *sheet, json_object *contents, const Wording *wording)
{
	bool is_yes_no = json_object_get_boolean(json_object_object_get(contents, "is_yes_no"));
	const char *instructions = text_of(contents, "instructions");
	long row = 0;

	sheet_column(sheet, 0, GUIDE_WIDTH, CELL_WRAPPED);
	sheet_text(sheet, row++, 0, text_of(contents, "question"), CELL_HEADING);
	row++;
	write_labels(sheet, &row, is_yes_no ? wording->yes_if : wording->choose_one,
				 json_object_object_get(contents, "labels"), wording->code);
	write_labels(sheet, &row, wording->no_if, json_object_object_get(contents, "other_labels"),
				 wording->code);

	if (instructions != NULL)
	{
		sheet_text(sheet, row++, 0, wording->instructions, CELL_HEADING);
		if (!sheet_paragraph(sheet, row++, GUIDE_WIDTH, instructions))
			report("warning", "the instructions are too long for a cell, and were shortened");
	}
	sheet_text(sheet, row++, 0, wording->how_to, CELL_HEADING);
	for (size_t i = 0; i < MC_LENGTHOF(wording->steps); i++)
		sheet_paragraph(sheet, row++, GUIDE_WIDTH, wording->steps[i]);
}

void
write_sheet(PGconn *server, const Request *request)
{
	PGresult *row =
		ask_for_works(server, request, "SELECT * FROM metacan_store.audit_sheet($1, $2, $3, $4)");
	json_object *contents = must_have(json_tokener_parse(result_text(row, 0, "contents")));
	Language language = strcmp(request->language, "fr") == 0 ? FRENCH : ENGLISH;
	const Wording *wording = &wordings[language];
	const char *path = requested_path(request, "xlsx");
	Workbook *workbook;
	Sheet *works;
	Output output;

	/* Unlike a form, a workbook holds its coder's answers, and comes back under the same name. */
	if (request->output == NULL && access(path, F_OK) == 0)
		fatal("Name another file with -o, or this one to replace it.",
			  "\"%s\" exists, and may hold verdicts that are not imported", path);
	output_open(&output, path);
	workbook = begin_workbook(&output);
	works = add_sheet(workbook, wording->works_tab);
	write_guide(add_sheet(workbook, wording->guide_tab), contents, wording);
	write_works(works, contents, request->is_adjudication, language);
	finish_workbook(workbook);
	finish_requested(&output, row);
	json_object_put(contents);
}
