#include "postgres.h"

#include "catalog/pg_type.h"
#include "commands/defrem.h"
#include "foreign/foreign.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"

#include "pg/facts/columns.h"
#include "pg/results.h"

PG_FUNCTION_INFO_V1(metacan_fact_columns);

const char *const fact_grain_names[FACT_GRAINS] = {"work", "category", "institution", "funder"};

/* The columns of the heads are filled in on first use. */
static FactColumn columns[FACT_COLUMNS] = {
	[FACT_WORK_ID] = {"work_id", TEXTOID, CODING_ID},
	[FACT_YEAR] = {"year", INT4OID, CODING_DICTIONARY},
	[FACT_FIELD] = {"field", TEXTOID, CODING_DICTIONARY},
	[FACT_LANG] = {"lang", TEXTOID, CODING_DICTIONARY},
	[FACT_TYPE] = {"type", TEXTOID, CODING_DICTIONARY},
	[FACT_VENUE] = {"venue", TEXTOID, CODING_DICTIONARY},
	[FACT_TOPIC] = {"topic", TEXTOID, CODING_DICTIONARY},
	[FACT_CITED_BY] = {"cited_by", INT4OID, CODING_DICTIONARY},
	[FACT_IS_RETRACTED] = {"is_retracted", BOOLOID, CODING_BOOLEAN},
	[FACT_HAS_ABSTRACT] = {"has_abstract", BOOLOID, CODING_BOOLEAN},
	[FACT_ROUTE_CA_AFF] = {"route_ca_aff", BOOLOID, CODING_BOOLEAN},
	[FACT_ROUTE_CA_FUND] = {"route_ca_fund", BOOLOID, CODING_BOOLEAN},
	[FACT_ROUTE_CA_VENUE] = {"route_ca_venue", BOOLOID, CODING_BOOLEAN},
	[FACT_ROUTE_ABOUT_CA] = {"route_about_ca", BOOLOID, CODING_BOOLEAN},
	[FACT_IS_UNCOVERED] = {"is_uncovered", BOOLOID, CODING_BOOLEAN},
	[FACT_CONFLICTS] = {"conflicts", INT4OID, CODING_DICTIONARY},
	[FACT_CONFLICT_SCORE] = {"conflict_score", FLOAT4OID, CODING_SCORE},
	[FACT_TOP_HEAD] = {"top_head", TEXTOID, CODING_DICTIONARY},
	[FACT_MODEL_VERSION] = {"model_version", TEXTOID, CODING_DICTIONARY},
	[FACT_PREDICTION_STATUS] = {"prediction_status", TEXTOID, CODING_DICTIONARY},
	[FACT_CATEGORY] = {"category", TEXTOID, CODING_DICTIONARY, GRAIN_CATEGORY},
	[FACT_IS_SUBJECT] = {"is_subject", BOOLOID, CODING_BOOLEAN, GRAIN_CATEGORY},
	[FACT_STATUS] = {"status", TEXTOID, CODING_DICTIONARY, GRAIN_CATEGORY},
	[FACT_CATEGORY_WORK] = {"category_work", InvalidOid, CODING_PLACE, GRAIN_CATEGORY},
	[FACT_INSTITUTION] = {"institution", TEXTOID, CODING_DICTIONARY, GRAIN_INSTITUTION},
	[FACT_INSTITUTION_COUNT] = {"institution_count", FLOAT8OID, CODING_COUNT, GRAIN_INSTITUTION,
								"share"},
	[FACT_FUNDER] = {"funder", TEXTOID, CODING_DICTIONARY, GRAIN_FUNDER},
	[FACT_FUNDER_COUNT] = {"funder_count", FLOAT8OID, CODING_COUNT, GRAIN_FUNDER, "share"},
	[FACT_IS_REMOVED] = {"is_removed", BOOLOID, CODING_BOOLEAN},
	[FACT_WEIGHT] = {"weight", INT4OID, CODING_MEASURE},
	[FACT_SCORE_COUNT] = {"score_count", INT4OID, CODING_MEASURE},
	[FACT_SCORE_SUM] = {"score_sum", FLOAT8OID, CODING_MEASURE},
	[FACT_SCORE_MIN] = {"score_min", FLOAT4OID, CODING_MEASURE},
	[FACT_SCORE_MAX] = {"score_max", FLOAT4OID, CODING_MEASURE},
};

static void
describe_heads(void)
{
	static const char *const deciders[MC_DECIDERS] = {"codex", "gemma", "candidate", "consensus"};
	static NameData names[MC_HEADS][MC_DECIDERS];
	static NameData outcomes[MC_HEADS];

	for (int head = 0; head < MC_HEADS; head++)
	{
		snprintf(NameStr(outcomes[head]), NAMEDATALEN, "%s_outcome", mc_head_name(head));
		columns[FACT_FIRST_OUTCOME + head] =
			(FactColumn){NameStr(outcomes[head]), TEXTOID, CODING_DICTIONARY};
		for (int whose = 0; whose < MC_DECIDERS; whose++)
		{
			char *name = NameStr(names[head][whose]);

			snprintf(name, NAMEDATALEN, "%s_%s", mc_head_name(head), deciders[whose]);
			columns[FACT_HEAD_COLUMN(head, whose)] =
				mc_is_yes_no(head) ? (FactColumn){name, BOOLOID, CODING_BOOLEAN}
								   : (FactColumn){name, TEXTOID, CODING_DICTIONARY};
		}
	}
}

const FactColumn *
fact_column(int column)
{
	if (unlikely(columns[FACT_FIRST_HEAD].name == NULL))
		describe_heads();
	return &columns[column];
}

/* The name of the chunks from which a grain reads a column. */
const char *
fact_chunk_name(int column, FactGrain grain)
{
	static NameData copies[FACT_FIRST_HEAD];

	if (!fact_is_copied(column, grain))
		return fact_column(column)->name;
	if (NameStr(copies[column])[0] == '\0')
		snprintf(NameStr(copies[column]), NAMEDATALEN, "category %s", fact_column(column)->name);
	return NameStr(copies[column]);
}

/* The name of the chunks that hold a column's dictionary. */
char *
fact_dictionary_name(int column)
{
	return psprintf("%s values", fact_column(column)->name);
}

/* The name of the chunks that list the dead rows of each stripe. */
const char *
fact_dead_name(FactGrain grain)
{
	return psprintf("%s dead", fact_grain_names[grain]);
}

/* Likewise for those that died in the last refresh. */
const char *
fact_died_name(FactGrain grain)
{
	return psprintf("%s died", fact_grain_names[grain]);
}

/* A column's name in the foreign table of a grain, or NULL if that table lacks it. */
static const char *
name_in(int column, FactGrain grain)
{
	const FactColumn *about = fact_column(column);

	if (!OidIsValid(about->type) || (about->grain != GRAIN_WORK && about->grain != grain))
		return NULL;
	return about->shown_as != NULL ? about->shown_as : about->name;
}

static bool
has_only_option(Oid table, const char *name)
{
	List *options = GetForeignTable(table)->options;

	return list_length(options) == 1 && strcmp(linitial_node(DefElem, options)->defname, name) == 0;
}

/* Whether a foreign table has the rows that the last refresh added and removed, and no others. */
bool
fact_table_shows_changes(Oid table)
{
	return has_only_option(table, "changes");
}

/* The grain that a foreign table's option names. */
FactGrain
fact_grain_of_table(Oid table)
{
	List *options = GetForeignTable(table)->options;

	if (has_only_option(table, "grain") || fact_table_shows_changes(table))
		for (int grain = 0; grain < FACT_GRAINS; grain++)
			if (strcmp(defGetString(linitial(options)), fact_grain_names[grain]) == 0)
				return grain;
	ereport(
		ERROR,
		(errcode(ERRCODE_FDW_INVALID_OPTION_NAME),
		 errmsg("foreign table \"%s\" does not name a grain of the facts", get_rel_name(table)),
		 errhint(
			 "Its only option must be grain or changes: work, category, institution or funder.")));
}

/* The column that an attribute of a foreign table shows.  Its owner may have declared any. */
int
fact_column_of_attribute(TupleDesc table, AttrNumber attribute, FactGrain grain)
{
	Form_pg_attribute declared = TupleDescAttr(table, attribute - 1);

	for (int column = 0; column < FACT_COLUMNS; column++)
	{
		const char *name = name_in(column, grain);

		if (name != NULL && declared->atttypid == columns[column].type &&
			strcmp(name, NameStr(declared->attname)) == 0)
			return column;
	}
	ereport(ERROR, (errcode(ERRCODE_FDW_INVALID_COLUMN_NAME),
					errmsg("the %s facts have no column \"%s\" of type %s", fact_grain_names[grain],
						   NameStr(declared->attname), format_type_be(declared->atttypid))));
}

/* The attribute that has a column's name and type, or InvalidAttrNumber. */
AttrNumber
fact_attribute_of_column(TupleDesc table, int column)
{
	const FactColumn *about = fact_column(column);

	for (int i = 0; i < table->natts; i++)
		if (TupleDescAttr(table, i)->atttypid == about->type &&
			strcmp(NameStr(TupleDescAttr(table, i)->attname), about->name) == 0)
			return (AttrNumber) (i + 1);
	return InvalidAttrNumber;
}

static bool
is_shown(int column)
{
	return column < FACT_FIRST_OUTCOME || (column >= FACT_CATEGORY && column < FACT_IS_REMOVED);
}

/* A row for each grain and column of its foreign table. */
Datum
metacan_fact_columns(PG_FUNCTION_ARGS)
{
	metacan_begin_rows(fcinfo);
	for (int grain = 0; grain < FACT_GRAINS; grain++)
		for (int column = 0; column < FACT_COLUMNS; column++)
		{
			NullableDatum row[] = {
				metacan_text_or_null(fact_grain_names[grain]),
				metacan_value(Int32GetDatum(column + 1)),
				metacan_text_or_null(name_in(column, grain)),
				metacan_value(ObjectIdGetDatum(fact_column(column)->type)),
				metacan_value(BoolGetDatum(is_shown(column))),
			};

			if (name_in(column, grain) != NULL)
				metacan_put_row(fcinfo, row);
		}
	return (Datum) 0;
}
