/* An audit's strata and samples.  Throughout, a NULL aim is that of draw_audit(). */
#include "postgres.h"

#include "catalog/pg_type.h"
#include "utils/array.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"

#include "pg/aggregates/audit_design.h"
#include "pg/results.h"
#include "pg/types/policies.h"
#include "pg/types/prediction.h"

PG_FUNCTION_INFO_V1(metacan_audit_aim);
PG_FUNCTION_INFO_V1(metacan_audit_cell);
PG_FUNCTION_INFO_V1(metacan_design_audit);
PG_FUNCTION_INFO_V1(metacan_grow_sample);

/* Ten times the largest budget, and still dealt in a tenth of a second. */
#define MAX_GROWTH 1000000

/* The store passes nothing invalid, but any role may call these functions. */
void
metacan_require_valid(bool holds, const char *what)
{
	if (!holds)
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("invalid %s of an audit", what));
}

/* The head that the first argument names. */
static int
head_argument(FunctionCallInfo fcinfo)
{
	const char *name;
	McError error;
	int head;

	if (PG_ARGISNULL(0))
		ereport(ERROR, errcode(ERRCODE_NULL_VALUE_NOT_ALLOWED), errmsg("an audit needs a head"),
				errhint("The view metacan.labels lists the heads."));
	name = text_to_cstring(PG_GETARG_TEXT_PP(0));
	if (!mc_find_head(name, strlen(name), &head, &error))
		metacan_raise(NULL, &error);
	return head;
}

/* The aim that the second argument names, which must suit the head. */
static McAim
aim_argument(FunctionCallInfo fcinfo, int head, McAim if_null)
{
	McAim aim = if_null;

	if (!PG_ARGISNULL(1))
	{
		const char *name = text_to_cstring(PG_GETARG_TEXT_PP(1));

		for (aim = 0; aim < MC_NO_AIM && strcmp(name, mc_aim_names[aim]) != 0; aim++)
			;
		if (aim == MC_NO_AIM || !mc_aim_suits(aim, head))
			ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
					errmsg("\"%s\" is not an aim for head \"%s\"", name, mc_head_name(head)),
					mc_is_yes_no(head) ? errhint("Its aims are prevalence, precision and teachers.")
									   : errhint("Its aims are labels and teachers."));
	}
	metacan_require_valid(mc_aim_suits(aim, head), "aim");
	return aim;
}

/* The elements of an array; a NULL has none.  Unless *length is -1, there must be that many. */
NullableDatum *
metacan_array_argument(FunctionCallInfo fcinfo, int argument, int *length)
{
	NullableDatum *elements;
	Datum *values = NULL;
	bool *nulls = NULL;
	int count = 0;

	if (!PG_ARGISNULL(argument))
	{
		ArrayType *array = PG_GETARG_ARRAYTYPE_P(argument);
		int16 size;
		bool by_value;
		char alignment;

		get_typlenbyvalalign(ARR_ELEMTYPE(array), &size, &by_value, &alignment);
		deconstruct_array(array, ARR_ELEMTYPE(array), size, by_value, alignment, &values, &nulls,
						  &count);
	}
	if (*length >= 0 && count != *length)
		ereport(ERROR, errcode(ERRCODE_ARRAY_SUBSCRIPT_ERROR),
				errmsg("argument %d has %d elements, expected %d", argument + 1, count, *length));
	*length = count;
	elements = palloc(count * sizeof(NullableDatum));
	for (int i = 0; i < count; i++)
		elements[i] = metacan_value_if(!nulls[i], values[i]);
	return elements;
}

/* A bigint that counts works. */
int64
metacan_count_of_works(NullableDatum count)
{
	int64 works = count.isnull ? -1 : DatumGetInt64(count.value);

	metacan_require_valid(works >= 0 && works <= MC_MAX_POPULATION, "count");
	return works;
}

/* The design that the first arguments describe. */
McDesign
metacan_design_arguments(FunctionCallInfo fcinfo)
{
	McDesign design = {.head = head_argument(fcinfo), .n_strata = -1};
	const NullableDatum *names = metacan_array_argument(fcinfo, 2, &design.n_strata);
	const NullableDatum *sizes = metacan_array_argument(fcinfo, 3, &design.n_strata);
	const NullableDatum *samples = metacan_array_argument(fcinfo, 4, &design.n_strata);

	design.aim = aim_argument(fcinfo, design.head, MC_NO_AIM);
	metacan_require_valid(design.n_strata <= MC_MAX_STRATA, "number of strata");
	for (int h = 0; h < design.n_strata; h++)
	{
		McStratum *stratum = &design.strata[h];

		metacan_require_valid(
			!names[h].isnull &&
				mc_find_stratum(design.head, TextDatumGetCString(names[h].value), stratum),
			"stratum");
		stratum->population = metacan_count_of_works(sizes[h]);
		stratum->sampled = metacan_count_of_works(samples[h]);
		metacan_require_valid(stratum->sampled <= stratum->population, "sample");
	}
	return design;
}

/* Check a head and an aim, and return the aim or the head's default one. */
Datum
metacan_audit_aim(PG_FUNCTION_ARGS)
{
	int head = head_argument(fcinfo);
	McAim usual = mc_is_yes_no(head) ? MC_AIM_PREVALENCE : MC_AIM_LABELS;

	return metacan_return_text(fcinfo, mc_aim_names[aim_argument(fcinfo, head, usual)]);
}

/* A prediction's cell on a head, given by its number from 1; NULL if it is outside the audit. */
Datum
metacan_audit_cell(PG_FUNCTION_ARGS)
{
	const McPrediction *prediction = PG_GETARG_PREDICTION(0);
	int number = PG_GETARG_INT32(1);
	int cell;

	metacan_require_valid(number >= 1 && number <= MC_HEADS, "head");
	cell = mc_audit_cell(prediction, metacan_policy_for(fcinfo, prediction), number - 1,
						 PG_GETARG_BOOL(2));
	if (cell == MC_NO_CELL)
		PG_RETURN_NULL();
	PG_RETURN_INT32(cell);
}

/* A row for each stratum, given some cells and how many works each has. */
Datum
metacan_design_audit(PG_FUNCTION_ARGS)
{
	int head = head_argument(fcinfo);
	int count = -1;
	const NullableDatum *cells = metacan_array_argument(fcinfo, 2, &count);
	const NullableDatum *counts = metacan_array_argument(fcinfo, 3, &count);
	int64_t *works = palloc0(MC_CELLS * sizeof(int64_t));
	McDesign design;

	for (int i = 0; i < count; i++)
	{
		int cell = DatumGetInt32(cells[i].value);

		metacan_require_valid(cell >= 0 && cell < MC_CELLS, "cell");
		if (!cells[i].isnull)
			works[cell] = metacan_count_of_works(counts[i]);
	}
	design = mc_design_audit(head, aim_argument(fcinfo, head, MC_NO_AIM), works);

	metacan_begin_rows(fcinfo);
	for (int h = 0; h < design.n_strata; h++)
	{
		McStratumName name = mc_stratum_name(head, &design.strata[h]);
		NullableDatum row[] = {metacan_text_or_null(name.text),
							   metacan_value(Int64GetDatum(design.strata[h].population)),
							   metacan_value(Int32GetDatum(design.strata[h].first_cell))};

		metacan_put_row(fcinfo, row);
	}
	return (Datum) 0;
}

/* The strata's samples once so many more works are added to them. */
Datum
metacan_grow_sample(PG_FUNCTION_ARGS)
{
	McDesign design = metacan_design_arguments(fcinfo);
	int more = PG_GETARG_INT32(METACAN_DESIGN_ARGUMENTS);
	Datum samples[MC_MAX_STRATA];

	metacan_require_valid(!PG_ARGISNULL(METACAN_DESIGN_ARGUMENTS) && more <= MAX_GROWTH, "budget");
	mc_grow_sample(&design, more);
	for (int h = 0; h < design.n_strata; h++)
		samples[h] = Int64GetDatum(design.strata[h].sampled);
	PG_RETURN_ARRAYTYPE_P(construct_array(samples, design.n_strata, INT8OID, sizeof(int64),
										  FLOAT8PASSBYVAL, TYPALIGN_DOUBLE));
}
