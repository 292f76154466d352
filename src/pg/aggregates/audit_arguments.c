/* An audit's question, design and sample, as the store passes them. */
#include "postgres.h"

#include <math.h>

#include "miscadmin.h"
#include "utils/array.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"

#include "pg/aggregates/audit_arguments.h"
#include "pg/errors.h"
#include "pg/results.h"

enum
{
	HEAD,
	AIM,
	GROUP_NAMES,
	STRATA,
	SIZES,
	SAMPLES,
	ASSESSABLE,

	/* Each of these arrays has an element for each class of sampled works that are alike. */
	STRATUM_NUMBERS,
	CODEX_VOTES,
	GEMMA_VOTES,
	OUTCOMES,
	SUBGROUP_NUMBERS,
	WORKS
};

/* The store passes nothing invalid, but any role may call these functions. */
void
metacan_require_valid(bool holds, const char *what)
{
	if (!holds)
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("invalid %s of an audit", what));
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

/* The head, or the labels of one, that the first argument names. */
McQuestion
metacan_question_argument(FunctionCallInfo fcinfo)
{
	const text *head;
	McQuestion question;
	McError error;

	if (PG_ARGISNULL(HEAD))
		ereport(ERROR, errcode(ERRCODE_NULL_VALUE_NOT_ALLOWED), errmsg("an audit needs a head"),
				errhint("The view metacan.labels lists the heads."));
	head = PG_GETARG_TEXT_PP(HEAD);
	if (!mc_parse_question(VARDATA_ANY(head), VARSIZE_ANY_EXHDR(head), &question, &error))
		metacan_raise(NULL, &error);
	return question;
}

/* The aim that the second argument names, which must suit the question. */
McAim
metacan_aim_argument(FunctionCallInfo fcinfo, McQuestion question, McAim if_null)
{
	McAim aim = if_null;

	if (!PG_ARGISNULL(AIM))
	{
		const char *name = text_to_cstring(PG_GETARG_TEXT_PP(AIM));

		for (aim = 0; aim < MC_NO_AIM && strcmp(name, mc_aim_names[aim]) != 0; aim++)
			;
		if (aim == MC_NO_AIM || !mc_aim_suits(aim, question))
			ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
					errmsg("\"%s\" is not an aim for head \"%s\"", name,
						   mc_spell_question(question).text),
					mc_asks_yes_no(question)
						? errhint("Its aims are prevalence, precision and teachers.")
						: errhint("Its aims are labels and teachers."));
	}
	metacan_require_valid(mc_aim_suits(aim, question), "aim");
	return aim;
}

/* A design that has the question, the aim and the groups of the first arguments, and no strata. */
McDesign *
metacan_frame_arguments(FunctionCallInfo fcinfo)
{
	McDesign *design = palloc0(sizeof(McDesign));
	int n_names = -1;
	const NullableDatum *elements = metacan_array_argument(fcinfo, GROUP_NAMES, &n_names);
	const char **names = palloc(n_names * sizeof(char *));

	design->question = metacan_question_argument(fcinfo);
	design->aim = metacan_aim_argument(fcinfo, design->question, MC_NO_AIM);
	metacan_require_valid(n_names <= MC_MAX_GROUPS, "number of groups");
	for (int group = 0; group < n_names; group++)
	{
		metacan_require_valid(!elements[group].isnull, "group");
		names[group] = TextDatumGetCString(elements[group].value);
	}
	design->n_groups = Max(n_names, 1);
	design->group_names = n_names > 0 ? names : NULL;
	return design;
}

/* The name of a stratum or a figure, after that of its group if it has one. */
const char *
metacan_within_group(const McDesign *design, int group, const char *name)
{
	if (!mc_has_groups(design) || group == MC_ALL_GROUPS)
		return pstrdup(name);
	return psprintf("%s" MC_GROUP_SEPARATOR "%s", design->group_names[group], name);
}

/* Find the stratum that has this name, in this group or a later one. */
static bool
find_stratum(const McDesign *design, const char *name, int group, McStratum *stratum)
{
	const char *space = strrchr(name, ' ');
	const char *own_name = space != NULL ? space + 1 : name;

	for (stratum->group = group; stratum->group < design->n_groups; stratum->group++)
		if (strcmp(name, metacan_within_group(design, stratum->group, own_name)) == 0)
			return mc_find_stratum(design->question, own_name, stratum);
	return false;
}

/* Is a stratum unlike all before it?  That leaves a group few, so that dealing works is quick. */
static bool
is_new(const McDesign *design, const McStratum *stratum)
{
	for (const McStratum *other = design->strata; other < stratum; other++)
		if (other->group == stratum->group && other->kind == stratum->kind &&
			other->label == stratum->label)
			return false;
	return true;
}

/* The design that the first arguments describe. */
McDesign *
metacan_design_arguments(FunctionCallInfo fcinfo)
{
	McDesign *design = metacan_frame_arguments(fcinfo);
	int count = -1;
	const NullableDatum *names = metacan_array_argument(fcinfo, STRATA, &count);
	const NullableDatum *sizes = metacan_array_argument(fcinfo, SIZES, &count);
	const NullableDatum *samples = metacan_array_argument(fcinfo, SAMPLES, &count);

	metacan_require_valid(count <= MC_MAX_STRATA, "number of strata");
	design->n_strata = count;
	for (int h = 0; h < count; h++)
	{
		McStratum *stratum = &design->strata[h];

		metacan_require_valid(!names[h].isnull &&
								  find_stratum(design, TextDatumGetCString(names[h].value),
											   h > 0 ? stratum[-1].group : 0, stratum) &&
								  is_new(design, stratum),
							  "stratum");
		stratum->population = metacan_count_of_works(sizes[h]);
		stratum->sampled = metacan_count_of_works(samples[h]);
		metacan_require_valid(stratum->sampled <= stratum->population, "sample");
	}
	return design;
}

/* The number of a vote or a verdict, among the first few that a question has. */
static int
answer_of(McQuestion question, const char *name, int answers)
{
	for (int answer = 0; answer < answers; answer++)
		if (strcmp(name, mc_answer_name(question, answer)) == 0)
			return answer;
	ereport(
		ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
		errmsg("\"%s\" is not an answer on head \"%s\"", name, mc_spell_question(question).text));
}

/* A vote; only a yes/no head has unknown ones.  Those of stratum "agreement" are never needed. */
static int
vote_of(McQuestion question, NullableDatum vote)
{
	if (vote.isnull)
		return MC_UNKNOWN_VOTE;
	return answer_of(question, TextDatumGetCString(vote.value),
					 mc_asks_yes_no(question) ? MC_UNKNOWN_VOTE : mc_answers(question));
}

/* A verdict, or the status of a work that has none. */
static int
verdict_of(McQuestion question, NullableDatum outcome)
{
	const char *name = outcome.isnull ? "pending" : TextDatumGetCString(outcome.value);

	if (strcmp(name, "pending") == 0)
		return MC_PENDING;
	if (strcmp(name, "split") == 0)
		return MC_SPLIT;
	if (strcmp(name, "unresolved") == 0)
		return MC_UNRESOLVED;
	return answer_of(question, name, mc_answers(question));
}

/* qsort comparator that puts sampled works in the order of their strata, and so of their groups. */
static int
compare_strata(const void *a, const void *b)
{
	return ((const McSampled *) a)->stratum - ((const McSampled *) b)->stratum;
}

/* The audit that the first arguments describe. */
McAudit *
metacan_audit_arguments(FunctionCallInfo fcinfo)
{
	McAudit *audit = palloc(sizeof(McAudit));
	int count = -1;
	const NullableDatum *strata = metacan_array_argument(fcinfo, STRATUM_NUMBERS, &count);
	const NullableDatum *codex = metacan_array_argument(fcinfo, CODEX_VOTES, &count);
	const NullableDatum *gemma = metacan_array_argument(fcinfo, GEMMA_VOTES, &count);
	const NullableDatum *outcomes = metacan_array_argument(fcinfo, OUTCOMES, &count);
	const NullableDatum *subgroups = metacan_array_argument(fcinfo, SUBGROUP_NUMBERS, &count);
	const NullableDatum *works = metacan_array_argument(fcinfo, WORKS, &count);
	McSampled *sample = palloc(count * sizeof(McSampled));
	double listed[MC_MAX_STRATA] = {0};

	*audit =
		(McAudit){*metacan_design_arguments(fcinfo), PG_GETARG_BOOL(ASSESSABLE), sample, count};
	for (int i = 0; i < count; i++)
	{
		McQuestion question = audit->design.question;
		int number = strata[i].isnull ? 0 : DatumGetInt32(strata[i].value);

		CHECK_FOR_INTERRUPTS();
		metacan_require_valid(number >= 1 && number <= audit->design.n_strata, "stratum");
		sample[i] = (McSampled){number - 1,
								{vote_of(question, codex[i]), vote_of(question, gemma[i])},
								verdict_of(question, outcomes[i]),
								subgroups[i].isnull ? 0 : DatumGetInt32(subgroups[i].value),
								(double) metacan_count_of_works(works[i])};
		listed[number - 1] += sample[i].works;
		metacan_require_valid(
			listed[number - 1] <= (double) audit->design.strata[number - 1].population, "sample");
	}
	qsort(sample, count, sizeof(McSampled), compare_strata);
	return audit;
}

/*
 * The groups that two arguments describe: their positions, if they have any, and the counts of
 * candidates that design_audit() gave.  It is NULL for an audit that compares no groups.
 */
McGroup *
metacan_group_arguments(FunctionCallInfo fcinfo, int first, const McDesign *design)
{
	int n_positions = PG_ARGISNULL(first) ? 0 : design->n_groups;
	int n_counts = design->n_groups * mc_answers(design->question);
	const NullableDatum *positions;
	const NullableDatum *counts;
	McGroup *groups;

	if (!mc_compares_groups(design))
		return NULL;
	positions = metacan_array_argument(fcinfo, first, &n_positions);
	counts = metacan_array_argument(fcinfo, first + 1, &n_counts);
	groups = palloc0(design->n_groups * sizeof(McGroup));
	for (int group = 0; group < design->n_groups; group++)
	{
		metacan_require_valid(n_positions == 0 || !positions[group].isnull, "position");
		groups[group].position = n_positions > 0 ? DatumGetFloat8(positions[group].value) : NAN;
		for (int answer = 0; answer < mc_answers(design->question); answer++)
			groups[group].candidates[answer] = (double) metacan_count_of_works(*counts++);
	}
	return groups;
}
