/* The aggregates agreement() and reliability(): their arguments and their results. */
#include "postgres.h"

#include "funcapi.h"
#include "miscadmin.h"
#include "utils/array.h"
#include "utils/builtins.h"
#include "utils/numeric.h"

#include "pg/aggregates/figures.h"
#include "pg/aggregates/contingency.h"

PG_FUNCTION_INFO_V1(metacan_agreement_add_text);
PG_FUNCTION_INFO_V1(metacan_agreement_add_boolean);
PG_FUNCTION_INFO_V1(metacan_agreement_final);
PG_FUNCTION_INFO_V1(metacan_reliability_add);
PG_FUNCTION_INFO_V1(metacan_reliability_final);

/* Arguments of agreement's transition functions; the last two are optional. */
enum
{
	ARG_A = 1,
	ARG_B,
	ARG_COUNT,
	ARG_CLASSES
};

/* Order two numerics, NaN above all others. */
static int
compare_numerics(Datum a, Datum b)
{
	return DatumGetInt32(DirectFunctionCall2(numeric_cmp, a, b));
}

/* A frequency as an integer. */
static int64
checked_count(Datum count)
{
	if (compare_numerics(count, NumericGetDatum(int64_to_numeric(0))) >= 0 &&
		compare_numerics(count, NumericGetDatum(int64_to_numeric(CONTINGENCY_MAX_COUNT))) <= 0)
	{
		int64 rounded = DatumGetInt64(DirectFunctionCall1(numeric_int8, count));

		if (compare_numerics(count, NumericGetDatum(int64_to_numeric(rounded))) == 0)
			return rounded;
	}
	ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
			errmsg("count must be a whole number from 0 to %lld, not %s",
				   (long long) CONTINGENCY_MAX_COUNT,
				   DatumGetCString(DirectFunctionCall1(numeric_out, count))),
			errhint("The count is how often a pair occurs.  Sampling weights would make the "
					"standard errors wrong."));
}

/* Check the optional arguments, and return how many pairs this row stands for. */
static int64
pairs_in_row(FunctionCallInfo fcinfo, Contingency *contingency)
{
	int64 count = 1;

	if (PG_NARGS() > ARG_CLASSES && !PG_ARGISNULL(ARG_CLASSES))
	{
		int32 classes = PG_GETARG_INT32(ARG_CLASSES);

		if (classes < 1)
			ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
					errmsg("classes must be at least 1, not %d", classes));
		contingency_declare_classes(contingency, classes);
	}
	if (PG_NARGS() > ARG_COUNT)
		count = PG_ARGISNULL(ARG_COUNT) ? 0 : checked_count(PG_GETARG_DATUM(ARG_COUNT));
	return PG_ARGISNULL(ARG_A) || PG_ARGISNULL(ARG_B) ? 0 : count;
}

/* The number of the label in a text datum. */
static int32
text_label(Contingency *contingency, Datum datum)
{
	text *label = DatumGetTextPP(datum);

	return contingency_label(contingency, VARDATA_ANY(label), (int) VARSIZE_ANY_EXHDR(label));
}

/* Transition function of agreement(text, text, ...). */
Datum
metacan_agreement_add_text(PG_FUNCTION_ARGS)
{
	Contingency *contingency = contingency_for_transition(fcinfo, CONTINGENCY_TEXT_PAIRS);
	McCell cell = {.count = pairs_in_row(fcinfo, contingency)};

	if (cell.count > 0)
	{
		cell.row = text_label(contingency, PG_GETARG_DATUM(ARG_A));
		cell.column = text_label(contingency, PG_GETARG_DATUM(ARG_B));
		contingency_add(contingency, cell);
	}
	PG_RETURN_POINTER(contingency);
}

/* Transition function of agreement(boolean, boolean, ...). */
Datum
metacan_agreement_add_boolean(PG_FUNCTION_ARGS)
{
	Contingency *contingency = contingency_for_transition(fcinfo, CONTINGENCY_BOOLEAN_PAIRS);
	int64 count = pairs_in_row(fcinfo, contingency);

	if (count > 0)
		contingency_add(contingency,
						(McCell){PG_GETARG_BOOL(ARG_A), PG_GETARG_BOOL(ARG_B), count, 0});
	PG_RETURN_POINTER(contingency);
}

/* Count the ratings of one unit, given as label numbers. */
static void
add_unit(Contingency *contingency, const int32 *labels, int size)
{
	int32 highest = 0;
	int32 *counts;

	for (int i = 0; i < size; i++)
		highest = Max(highest, labels[i]);
	counts = palloc0((highest + 1) * sizeof(int32));
	for (int i = 0; i < size; i++)
		counts[labels[i]]++;
	for (int i = 0; i < size; i++)
	{
		int64 count = counts[labels[i]];

		if (count > 0)
			contingency_add(contingency, (McCell){labels[i], size, count, count * (count - 1)});
		counts[labels[i]] = 0;
	}
}

/* Transition function of reliability(text[]). */
Datum
metacan_reliability_add(PG_FUNCTION_ARGS)
{
	Contingency *contingency = contingency_for_transition(fcinfo, CONTINGENCY_RATINGS);
	ArrayType *ratings;
	ArrayIterator iterator;
	Datum rating;
	bool missing;
	int32 *labels;
	int size = 0;

	if (PG_ARGISNULL(1))
		PG_RETURN_POINTER(contingency);
	ratings = PG_GETARG_ARRAYTYPE_P(1);
	if (ARR_NDIM(ratings) > 1)
		ereport(ERROR, errcode(ERRCODE_ARRAY_SUBSCRIPT_ERROR),
				errmsg("ratings must be a one-dimensional array"),
				errhint("Pass the ratings of one unit in each row."));

	labels = palloc(ArrayGetNItems(ARR_NDIM(ratings), ARR_DIMS(ratings)) * sizeof(int32));
	iterator = array_create_iterator(ratings, 0, NULL);
	while (array_iterate(iterator, &rating, &missing))
	{
		CHECK_FOR_INTERRUPTS();
		if (!missing)
			labels[size++] = text_label(contingency, rating);
	}
	add_unit(contingency, labels, size);
	PG_RETURN_POINTER(contingency);
}

/* The composite that a final function returns. */
static Datum
result_row(FunctionCallInfo fcinfo, int64 n, const double *figures, int count, const McNote *note)
{
	TupleDesc descriptor;

	if (get_call_result_type(fcinfo, NULL, &descriptor) != TYPEFUNC_COMPOSITE)
		elog(ERROR, "return type must be a row type");
	return HeapTupleGetDatum(figures_tuple(descriptor, Int64GetDatum(n), figures, count, note));
}

/* The agreement in a contingency table, which is NULL for a group with no row. */
static McAgreement
agreement_of(const Contingency *contingency)
{
	McTable table = {0};

	if (contingency == NULL)
		return mc_agreement(&table, 0, MC_NO_POSITIVE_LABEL);
	table = contingency_table(contingency);
	return mc_agreement(&table, contingency->classes != 0 ? contingency->classes : table.n_labels,
						contingency->kind == CONTINGENCY_BOOLEAN_PAIRS ? true
																	   : MC_NO_POSITIVE_LABEL);
}

/* Final function of agreement(). */
Datum
metacan_agreement_final(PG_FUNCTION_ARGS)
{
	McAgreement result =
		agreement_of(PG_ARGISNULL(0) ? NULL : (Contingency *) PG_GETARG_POINTER(0));
	double figures[] = {result.observed,   result.kappa,
						result.kappa_se,   result.kappa_low,
						result.kappa_high, result.kappa_max,
						result.ac1,		   result.ac1_se,
						result.jaccard,	   result.positive_agreement};

	return result_row(fcinfo, result.n, figures, lengthof(figures), &result.note);
}

/* Final function of reliability(). */
Datum
metacan_reliability_final(PG_FUNCTION_ARGS)
{
	McTable table =
		PG_ARGISNULL(0) ? (McTable){0} : contingency_table((Contingency *) PG_GETARG_POINTER(0));
	McReliability result = mc_reliability(&table);
	double figures[] = {result.observed, result.fleiss_kappa, result.krippendorff_alpha,
						result.ac1};

	return result_row(fcinfo, result.units, figures, lengthof(figures), &result.note);
}
