/* An audit's question, strata and samples. */
#include "postgres.h"

#include "catalog/pg_type.h"
#include "utils/array.h"
#include "utils/builtins.h"

#include "pg/aggregates/audit_arguments.h"
#include "pg/results.h"
#include "pg/types/labelset.h"
#include "pg/types/policies.h"
#include "pg/types/prediction.h"

PG_FUNCTION_INFO_V1(metacan_audit_question);
PG_FUNCTION_INFO_V1(metacan_audit_aim);
PG_FUNCTION_INFO_V1(metacan_find_audit_cell);
PG_FUNCTION_INFO_V1(metacan_audit_votes);
PG_FUNCTION_INFO_V1(metacan_design_strata);
PG_FUNCTION_INFO_V1(metacan_least_budget);
PG_FUNCTION_INFO_V1(metacan_grow_samples);

/* Ten times the largest budget, and still dealt in a tenth of a second. */
#define MAX_GROWTH 1000000

static ArrayBuildState *
new_array(Oid type)
{
	return initArrayResult(type, CurrentMemoryContext, false);
}

static void
append(ArrayBuildState *array, Datum value)
{
	accumArrayResult(array, value, false, array->element_type, CurrentMemoryContext);
}

static NullableDatum
finished(ArrayBuildState *array)
{
	return metacan_value(makeArrayResult(array, CurrentMemoryContext));
}

/* One row: a question as it is stored, its head, its labels, and whether its answer is yes or no.
 */
Datum
metacan_audit_question(PG_FUNCTION_ARGS)
{
	McQuestion question = metacan_question_argument(fcinfo);
	McLabelSet labels = mc_question_labels(question);
	ArrayBuildState *names = new_array(TEXTOID);

	for (int label = 0; label < MC_LABELS; label++)
		if (labels & MC_LABEL_BIT(label))
			append(names, CStringGetTextDatum(mc_labels[label].name));
	metacan_begin_rows(fcinfo);
	metacan_put_row(fcinfo, (NullableDatum[]){
								metacan_text_or_null(mc_spell_question(question).text),
								metacan_text_or_null(mc_head_name(question.head)), finished(names),
								metacan_value(BoolGetDatum(mc_asks_yes_no(question))),
								metacan_value(Int64GetDatum((int64) labels))});
	return (Datum) 0;
}

/* Check a question and an aim, and return the aim or the question's default one. */
Datum
metacan_audit_aim(PG_FUNCTION_ARGS)
{
	McQuestion question = metacan_question_argument(fcinfo);
	McAim usual = mc_asks_yes_no(question) ? MC_AIM_PREVALENCE : MC_AIM_LABELS;

	return metacan_return_text(fcinfo, mc_aim_names[metacan_aim_argument(fcinfo, question, usual)]);
}

/* The question whose labels are the second argument.  Unlike its text, they cost nothing to read.
 */
static McQuestion
question_of_labels(FunctionCallInfo fcinfo)
{
	McQuestion question = {0};

	metacan_require_valid(mc_question_about(PG_GETARG_LABELSET(1), &question), "head");
	return question;
}

/* A prediction's cell, given its group's number from 1, or 0; NULL if it is outside the audit. */
Datum
metacan_find_audit_cell(PG_FUNCTION_ARGS)
{
	const McPrediction *prediction = PG_GETARG_PREDICTION(0);
	int number = PG_GETARG_INT32(3);
	int cell;

	metacan_require_valid(number >= 0 && number <= MC_MAX_GROUPS, "group");
	cell = mc_audit_cell(prediction, metacan_policy_for(fcinfo, prediction),
						 question_of_labels(fcinfo), PG_GETARG_BOOL(2),
						 number > 0 ? number - 1 : MC_ALL_GROUPS);
	if (cell == MC_NO_CELL)
		PG_RETURN_NULL();
	PG_RETURN_INT32(cell);
}

/* One row: each teacher's answer to a question. */
Datum
metacan_audit_votes(PG_FUNCTION_ARGS)
{
	const McPrediction *prediction = PG_GETARG_PREDICTION(0);
	McQuestion question = question_of_labels(fcinfo);
	McVotes votes = mc_question_votes(prediction, metacan_policy_for(fcinfo, prediction), question);

	metacan_begin_rows(fcinfo);
	metacan_put_row(fcinfo,
					(NullableDatum[]){metacan_text_or_null(mc_answer_name(question, votes.codex)),
									  metacan_text_or_null(mc_answer_name(question, votes.gemma))});
	return (Datum) 0;
}

/* The census that two arguments describe: some cells, and how many works each has. */
static McCensus *
census_arguments(FunctionCallInfo fcinfo, int first)
{
	McCensus *census = palloc0(sizeof(McCensus));
	int count = -1;
	const NullableDatum *cells = metacan_array_argument(fcinfo, first, &count);
	const NullableDatum *works = metacan_array_argument(fcinfo, first + 1, &count);

	for (int i = 0; i < count; i++)
	{
		int cell = DatumGetInt32(cells[i].value);

		metacan_require_valid(cell >= 0 && cell < MC_CELLS, "cell");
		if (!cells[i].isnull)
			census->works[cell] = metacan_count_of_works(works[i]);
	}
	return census;
}

/* One row: the strata, the runs of cells that belong to each, and the groups' candidates. */
Datum
metacan_design_strata(PG_FUNCTION_ARGS)
{
	McDesign *design = metacan_frame_arguments(fcinfo);
	McCensus *census = census_arguments(fcinfo, METACAN_FRAME_ARGUMENTS);
	ArrayBuildState *strata = new_array(TEXTOID);
	ArrayBuildState *sizes = new_array(INT8OID);
	ArrayBuildState *first_cells = new_array(INT4OID);
	ArrayBuildState *run_strata = new_array(INT4OID);
	ArrayBuildState *candidates = new_array(INT8OID);

	mc_design_audit(design, census, Max(PG_GETARG_INT32(METACAN_FRAME_ARGUMENTS + 2), 0));
	for (const McStratum *stratum = design->strata; stratum < design->strata + design->n_strata;
		 stratum++)
	{
		McStratumName name = mc_name_within_group(design->question, stratum);

		append(strata,
			   CStringGetTextDatum(metacan_within_group(design, stratum->group, name.text)));
		append(sizes, Int64GetDatum(stratum->population));
	}
	for (int cell = 0, stratum = -1; cell < MC_CELLS; cell++)
		if (census->works[cell] > 0 && census->strata[cell] != stratum)
		{
			stratum = census->strata[cell];
			append(first_cells, Int32GetDatum(cell));
			append(run_strata, Int32GetDatum(stratum + 1));
		}
	for (int group = 0; group < design->n_groups && mc_compares_groups(design); group++)
		for (int answer = 0; answer < mc_answers(design->question); answer++)
			append(candidates, Int64GetDatum(mc_count_candidates(design, census, group, answer)));

	metacan_begin_rows(fcinfo);
	metacan_put_row(fcinfo,
					(NullableDatum[]){finished(strata), finished(sizes), finished(first_cells),
									  finished(run_strata), finished(candidates)});
	return (Datum) 0;
}

/* The smallest budget with which a design can start. */
Datum
metacan_least_budget(PG_FUNCTION_ARGS)
{
	PG_RETURN_INT64(mc_least_budget(metacan_design_arguments(fcinfo)));
}

/* The strata's samples once so many more works are added to them. */
Datum
metacan_grow_samples(PG_FUNCTION_ARGS)
{
	McDesign *design = metacan_design_arguments(fcinfo);
	int more = PG_GETARG_INT32(METACAN_DESIGN_ARGUMENTS);
	ArrayBuildState *samples = new_array(INT8OID);

	metacan_require_valid(!PG_ARGISNULL(METACAN_DESIGN_ARGUMENTS) && more <= MAX_GROWTH, "budget");
	mc_grow_sample(design, more);
	for (int h = 0; h < design->n_strata; h++)
		append(samples, Int64GetDatum(design->strata[h].sampled));
	return finished(samples).value;
}
