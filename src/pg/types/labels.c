/* The vocabulary, and a prediction's scores by label. */
#include "postgres.h"

#include "core/prediction/labelset.h"
#include "core/util/spelling.h"
#include "pg/errors.h"
#include "pg/results.h"
#include "pg/types/prediction.h"

PG_FUNCTION_INFO_V1(metacan_vocabulary);
PG_FUNCTION_INFO_V1(metacan_definitions);
PG_FUNCTION_INFO_V1(metacan_score);
PG_FUNCTION_INFO_V1(metacan_scores);

/* A row for each label. */
Datum
metacan_vocabulary(PG_FUNCTION_ARGS)
{
	metacan_begin_rows(fcinfo);
	for (int label = 0; label < MC_LABELS; label++)
	{
		int head = mc_head_of_label(label);
		int first = mc_is_yes_no(head) ? 0 : mc_choice_of(head)->first;
		NullableDatum row[] = {
			metacan_text_or_null(mc_head_name(head)),
			metacan_text_or_null(mc_labels[label].name),
			metacan_value(Int32GetDatum(label - first + 1)),
			metacan_value_if(head < MC_CATEGORIES, BoolGetDatum(head != MC_INSUFFICIENT_PAYLOAD)),
			metacan_text_or_null(mc_labels[label].english),
			metacan_text_or_null(mc_labels[label].french),
			metacan_value(Int32GetDatum(head + 1)),
			metacan_value(BoolGetDatum(mc_is_yes_no(head))),
			metacan_value(Int64GetDatum(MC_LABEL_BIT(label))),
		};

		metacan_put_row(fcinfo, row);
	}
	return (Datum) 0;
}

/* A row for each label, with what it means and what its head asks. */
Datum
metacan_definitions(PG_FUNCTION_ARGS)
{
	metacan_begin_rows(fcinfo);
	for (int label = 0; label < MC_LABELS; label++)
	{
		const McWording *question = &mc_questions[mc_head_of_label(label)];
		NullableDatum row[] = {
			metacan_text_or_null(mc_labels[label].definition.english),
			metacan_text_or_null(mc_labels[label].definition.french),
			metacan_text_or_null(question->english),
			metacan_text_or_null(question->french),
		};

		metacan_put_row(fcinfo, row);
	}
	return (Datum) 0;
}

static int
teacher_named(const text *name)
{
	size_t length = VARSIZE_ANY_EXHDR(name);

	for (int teacher = 0; teacher < MC_TEACHERS; teacher++)
		if (length == strlen(mc_teacher_names[teacher]) &&
			pg_strncasecmp(VARDATA_ANY(name), mc_teacher_names[teacher], length) == 0)
			return teacher;
	ereport(ERROR, (errcode(ERRCODE_INVALID_PARAMETER_VALUE),
					errmsg("unknown teacher \"%s\"", mc_excerpt(VARDATA_ANY(name), length).text),
					errhint("The teachers are \"codex\" and \"gemma\".")));
}

typedef struct LabelCache
{
	McLabelSpelling spelling;
	int label;
} LabelCache;

/*
 * The label that some text names.  A query nearly always names the same label in every row, so the
 * previous row's label is tried first.
 */
static int
label_named(FmgrInfo *caller, const text *name)
{
	LabelCache *cache = caller->fn_extra;
	McError error;
	int label;

	if (cache != NULL &&
		mc_word_equals(VARDATA_ANY(name), VARSIZE_ANY_EXHDR(name), cache->spelling.text))
		return cache->label;
	if (!mc_parse_label(VARDATA_ANY(name), VARSIZE_ANY_EXHDR(name), &label, &error))
		metacan_raise(NULL, &error);
	if (cache == NULL)
		cache = caller->fn_extra = MemoryContextAlloc(caller->fn_mcxt, sizeof(*cache));
	*cache = (LabelCache){mc_spell_label(label), label};
	return label;
}

/* One teacher's score for one label. */
Datum
metacan_score(PG_FUNCTION_ARGS)
{
	int teacher = teacher_named(PG_GETARG_TEXT_PP(1));
	int label = label_named(fcinfo->flinfo, PG_GETARG_TEXT_PP(2));

	PG_RETURN_FLOAT4(PG_GETARG_PREDICTION(0)->scores[teacher][label]);
}

/* Both teachers' scores for every label. */
Datum
metacan_scores(PG_FUNCTION_ARGS)
{
	const McPrediction *prediction = PG_GETARG_PREDICTION(0);

	metacan_begin_rows(fcinfo);
	for (int label = 0; label < MC_LABELS; label++)
	{
		NullableDatum row[] = {
			metacan_text_or_null(mc_head_name(mc_head_of_label(label))),
			metacan_text_or_null(mc_labels[label].name),
			metacan_value(Float4GetDatum(prediction->scores[MC_CODEX][label])),
			metacan_value(Float4GetDatum(prediction->scores[MC_GEMMA][label])),
		};

		metacan_put_row(fcinfo, row);
	}
	return (Datum) 0;
}
