/* Writes records in each shape, with the header or envelope around them. */
#include "generator/shapes.h"

#include "generator/names.h"

#define VALIDATION_STATUS "score_only:v0-immature-baseline"
#define TRUTH_KEY "synthetic_votes"

#define CSV_27_COLUMNS                                                                             \
	"id,doi,title,year,lang,type,venue,topic,field,cited_by,is_retracted,has_abstract,"            \
	"route_ca_aff,route_ca_fund,route_ca_venue,route_about_ca,ca_institutions,funders,keywords,"   \
	"score_opus,score_gpt,score_spread,validation_status,"                                         \
	"label_models,label_agreement,label_categories_union,labels_json"
#define CSV_34_COLUMNS                                                                             \
	CSV_27_COLUMNS                                                                                 \
	",prediction_model_version,prediction_candidate_categories,"                                   \
	"prediction_consensus_categories,prediction_status,prediction_teacher_disagreement_score,"     \
	"prediction_threshold_uncertainty_score,prediction_json"

static const char *const route_keys[ROUTES] = {"ca_aff", "ca_fund", "ca_venue", "about_ca"};
static const char *const flat_route_keys[ROUTES] = {"route_ca_aff", "route_ca_fund",
													"route_ca_venue", "route_about_ca"};

/* The members with which every shape starts. */
static void
write_citation(Output *out, const Record *record)
{
	const Work *work = &record->work;

	put_text(key(out, "id"), work->id);
	put_text(key(out, "doi"), work->doi);
	put_text(key(out, "title"), work->title);
	if (work->year == 0)
		put_null(key(out, "year"));
	else
		put_integer(key(out, "year"), (uint64_t) work->year);
	put_text(key(out, "lang"), work->lang);
	put_text(key(out, "type"), work->type);
	put_text(key(out, "venue"), work->venue);
	put_text(key(out, "topic"), work->topic);
	put_text(key(out, "field"), work->field);
	put_integer(key(out, "cited_by"), (uint64_t) work->cited_by);
	put_bool(key(out, "is_retracted"), record->annotations.is_retracted);
	put_bool(key(out, "has_abstract"), work->has_abstract);
}

/* The three lists. */
static void
write_lists(Output *out, const Work *work)
{
	put_text(key(out, "ca_institutions"), work->institutions);
	put_text(key(out, "funders"), work->funders);
	put_text(key(out, "keywords"), work->keywords);
}

/* The routes, as one member. */
static void
write_routes(Output *out, const Work *work, Detail detail)
{
	begin(key(out, "routes"), "{");
	for (int route = 0; route < ROUTES; route++)
		put_bool(key(out, route_keys[route]), work->routes[route]);
	if (detail == DETAIL_FULL)
		put_bool(key(out, "invisible_to_affiliation_only"), !work->routes[ROUTE_CA_AFF]);
	finish(out, "}");
}

/* The baseline scores and their status, with or without "score_" before each score's key. */
static void
write_baseline(Output *out, const Work *work, bool prefixed)
{
	bool known = work->has_baseline;

	put_decimal(key(out, prefixed ? "score_opus" : "opus"), known ? &work->score_opus : NULL);
	put_decimal(key(out, prefixed ? "score_gpt" : "gpt"), known ? &work->score_gpt : NULL);
	put_decimal(key(out, prefixed ? "score_spread" : "spread"), known ? &work->score_spread : NULL);
	put_text(key(out, "validation_status"), known ? VALIDATION_STATUS : NULL);
}

/* A single work. */
static void
write_single(Output *out, const Record *record)
{
	write_citation(out, record);
	write_lists(out, &record->work);
	write_routes(out, &record->work, DETAIL_FULL);
	write_retraction(key(out, "retraction"), &record->annotations, DETAIL_FULL);
	write_screen(key(out, "screen"), &record->annotations, DETAIL_FULL);
	write_direct_labels(key(out, "direct_labels"), &record->annotations, DETAIL_FULL);
	write_blob(key(out, "prediction"), record->prediction, false);
	key(out, "machine_scores");
	if (!record->work.has_baseline)
	{
		put_null(out);
		return;
	}
	put(out, "{\"provisional\":true,\"baseline\":true,\"maturity_gate_passed\":false");
	write_baseline(out, &record->work, true);
	put(key(out, "note"), "\"Baseline scores from an immature model (maturity gate not passed). "
						  "Scores rank; they never assert a category.\"}");
}

/* The byline, which only a cohort page has. */
static void
write_authors(Output *out, const Work *work)
{
	Random random = random_stream(work->seed, work->index, STREAM_AUTHORS);
	int authors = 1 + random_skewed(&random, 12);
	char name[NAME_ROOM];

	begin(out, "[");
	for (int author = 0; author < authors; author++)
	{
		*invent_name(name, NAME_PERSON, random_below(&random, 100000)) = '\0';
		begin(item(out), "{");
		put_text(key(out, "name"), name);
		put_bool(key(out, "is_ca"),
				 work->routes[ROUTE_CA_AFF] && (author == 0 || random_chance(&random, 0.5)));
		finish(out, "}");
	}
	finish(out, "]");
}

/* The last members of a cohort page's result and of an export's. */
static void
write_opinions(Output *out, const Record *record, bool as_exported)
{
	write_blob(key(out, "prediction"), record->prediction, as_exported);
	write_direct_labels(key(out, "labels"), &record->annotations, DETAIL_BRIEF);
	put_text(key(out, "label_agreement"), label_agreement(&record->annotations));
}

/* A result on a cohort page. */
static void
write_cohort(Output *out, const Record *record)
{
	write_citation(out, record);
	write_routes(out, &record->work, DETAIL_BRIEF);
	write_lists(out, &record->work);
	write_authors(key(out, "authors"), &record->work);
	write_retraction(key(out, "retraction"), &record->annotations, DETAIL_BRIEF);
	if (record->annotations.is_screened)
		put_integer(key(out, "screen_n_in"), (uint64_t) record->annotations.screened_in);
	else
		put_null(key(out, "screen_n_in"));
	if (record->work.has_baseline)
	{
		begin(key(out, "score"), "{");
		write_baseline(out, &record->work, false);
		finish(out, "}");
	}
	else
		put_null(key(out, "score"));
	write_opinions(out, record, false);
}

/* A result on a works page. */
static void
write_works_page(Output *out, const Record *record)
{
	write_citation(out, record);
	write_routes(out, &record->work, DETAIL_BRIEF);
	write_retraction(key(out, "retraction"), &record->annotations, DETAIL_BRIEF);
	write_screen(key(out, "screen"), &record->annotations, DETAIL_BRIEF);
}

/* The columns that the JSON and CSV exports share. */
static void
write_flat_work(Output *out, const Record *record)
{
	write_citation(out, record);
	for (int route = 0; route < ROUTES; route++)
		put_bool(key(out, flat_route_keys[route]), record->work.routes[route]);
	write_lists(out, &record->work);
	write_baseline(out, &record->work, true);
}

/* A result in a JSON export. */
static void
write_export(Output *out, const Record *record)
{
	write_flat_work(out, record);
	write_opinions(out, record, true);
}

/* A cell that joins with ";" those of the names that are chosen. */
static void
write_names_cell(Output *out, const char *const *names, const bool *chosen, int count)
{
	const char *start = item(out)->end;

	for (int i = 0; i < count; i++)
		if (chosen[i])
			out->end = append(append(out->end, out->end > start ? ";" : ""), names[i]);
}

/* Where JSON is put together before it is quoted as a cell. */
static char json_cell[RECORD_ROOM];

/* A cell of the JSON written to json_cell. */
static void
write_json_cell(Output *out, const Output *json)
{
	*json->end = '\0';
	put_text(item(out), json_cell);
}

/* A row of the older CSV export. */
static void
write_csv27(Output *out, const Record *record)
{
	const Annotations *annotations = &record->annotations;
	bool models[MAX_DIRECT_LABELS] = {false};
	bool categories[CATEGORIES] = {false};
	Output json = {.end = json_cell};

	for (int i = 0; i < annotations->label_count; i++)
	{
		models[i] = true;
		for (int category = 0; category < CATEGORIES; category++)
			categories[category] |= annotations->labels[i].flags[category];
	}
	write_flat_work(out, record);
	write_names_cell(out, model_names, models, MAX_DIRECT_LABELS);
	put_text(item(out), label_agreement(annotations));
	write_names_cell(out, flag_names, categories, CATEGORIES);
	if (annotations->label_count > 0)
		write_direct_labels(&json, annotations, DETAIL_BRIEF);
	write_json_cell(out, &json);
}

/* A row of the CSV export. */
static void
write_csv(Output *out, const Record *record)
{
	const Prediction *prediction = record->prediction;
	Output json = {.end = json_cell};

	write_csv27(out, record);
	if (prediction == NULL)
	{
		put(out, ",,,,,,,");
		return;
	}
	put_text(item(out), prediction->model_version);
	write_names_cell(out, flag_names, prediction->candidate, CATEGORIES);
	write_names_cell(out, flag_names, prediction->consensus, CATEGORIES);
	put_text(item(out), prediction->status);
	put_decimal(item(out), &prediction->disagreement);
	put_decimal(item(out), &prediction->uncertainty);
	write_blob(&json, prediction, true);
	write_json_cell(out, &json);
}

/* The shape that --shape names, or NULL. */
const Shape *
shape_named(const char *option)
{
	static const Shape shapes[] = {
		{"single", FRAMING_LINES, NULL, write_single},
		{"cohort", FRAMING_PAGE, NULL, write_cohort},
		{"export", FRAMING_EXPORT, NULL, write_export},
		{"works-page", FRAMING_PAGE, NULL, write_works_page},
		{"csv", FRAMING_CSV, CSV_34_COLUMNS, write_csv},
		{"csv27", FRAMING_CSV, CSV_27_COLUMNS, write_csv27},
	};

	for (int i = 0; i < lengthof(shapes); i++)
		if (strcmp(shapes[i].option, option) == 0)
			return &shapes[i];
	return NULL;
}

/* Write what comes before the first record. */
void
write_opening(Output *out, const Shape *shape, uint64_t works, bool truth)
{
	out->is_csv = shape->framing == FRAMING_CSV;
	if (out->is_csv)
	{
		put(out, shape->csv_header);
		put(out, truth ? "," TRUTH_KEY "\n" : "\n");
	}
	else if (shape->framing != FRAMING_LINES)
	{
		bool is_page = shape->framing == FRAMING_PAGE;

		put(out, is_page ? "{\"meta\":{\"page\":1" : "{\"meta\":{\"truncated\":false");
		out->needs_comma = true;
		put_integer(key(out, is_page ? "per_page" : "exported"), works);
		put_integer(key(out, is_page ? "total" : "cohort_total"), works);
		begin(out, ",\"synthetic\":true},\"results\":[");
	}
}

/* Write one record, and with "truth" the votes that were drawn for it. */
void
write_record(Output *out, const Shape *shape, const Record *record, bool truth)
{
	if (out->is_csv)
	{
		Output json = {.end = json_cell};

		begin(out, "");
		shape->write_members(out, record);
		if (truth && record->prediction != NULL)
			write_votes(&json, record->prediction);
		if (truth)
			write_json_cell(out, &json);
		finish(out, "\n");
		return;
	}
	begin(shape->framing == FRAMING_LINES ? out : item(out), "{");
	shape->write_members(out, record);
	if (truth)
		write_votes(key(out, TRUTH_KEY), record->prediction);
	finish(out, shape->framing == FRAMING_LINES ? "}\n" : "}");
}

/* Write what comes after the last record. */
void
write_closing(Output *out, const Shape *shape)
{
	if (shape->framing == FRAMING_PAGE || shape->framing == FRAMING_EXPORT)
		put(out, "]}");
}
