/* Writes a stored work again as a record, in the single-work shape. */
#include "postgres.h"

#include "common/shortest_dec.h"
#include "utils/builtins.h"
#include "utils/json.h"

#include "pg/record/work.h"
#include "pg/record/work_merge.h"
#include "pg/results.h"

#define SCREEN_COLUMN (MC_COLUMN_FIRST_LEAF + MC_LEAF_SCREEN)
#define EXTRA_COLUMN (MC_COLUMN_FIRST_LEAF + MC_LEAF_EXTRA)

PG_FUNCTION_INFO_V1(metacan_work_record);
PG_FUNCTION_INFO_V1(metacan_record_line);
PG_FUNCTION_INFO_V1(metacan_usual_text);

static void
append_key(StringInfo json, const char *key)
{
	if (json->data[json->len - 1] != '{')
		appendStringInfoChar(json, ',');
	appendStringInfo(json, "\"%s\":", key);
}

static void
append_value(StringInfo json, const McLeaf *leaf, Datum value)
{
	char digits[DOUBLE_SHORTEST_DECIMAL_LEN];
	const char *string;

	switch (leaf->kind)
	{
		case MC_LEAF_BOOLEAN:
			appendStringInfoString(json, DatumGetBool(value) ? "true" : "false");
			break;
		case MC_LEAF_INTEGER:
			appendStringInfo(json, "%d", DatumGetInt32(value));
			break;
		case MC_LEAF_DOUBLE:
			double_to_shortest_decimal_buf(DatumGetFloat8(value), digits);
			appendStringInfoString(json, digits);
			break;
		case MC_LEAF_TEXT:
			string = TextDatumGetCString(value);
			escape_json(json, string[0] == '\0' && leaf->usual != NULL ? leaf->usual : string);
			break;
		case MC_LEAF_OBJECT:
		case MC_LEAF_LIST:
		case MC_LEAF_JSON:
			JsonbToCString(json, &DatumGetJsonbP(value)->root, 0);
			break;
	}
}

/* How the publisher writes an empty leaf. */
static const char *
empty_value(const McLeaf *leaf)
{
	if (leaf->kind == MC_LEAF_LIST)
		return "[]";
	return leaf->kind == MC_LEAF_TEXT && leaf->parent == NULL ? "\"\"" : "null";
}

static bool
has_parent(const McLeaf *leaf, const char *parent)
{
	return parent == NULL ? leaf->parent == NULL
						  : leaf->parent != NULL && strcmp(leaf->parent, parent) == 0;
}

/* Write the supplied leaves of one object, and return how many had a value. */
static int
append_leaves(StringInfo json, const WorkRow *row, const char *parent)
{
	int filled = 0;

	for (int id = 0; id < MC_LEAVES; id++)
	{
		const McLeaf *leaf = &mc_leaves[id];
		int column = MC_COLUMN_FIRST_LEAF + id;

		if (!metacan_is_supplied(row, id) || !has_parent(leaf, parent) || id == MC_LEAF_SCREEN ||
			id == MC_LEAF_EXTRA)
			continue;
		append_key(json, mc_leaf_key(leaf));
		if (row->nulls[column])
		{
			appendStringInfoString(json, empty_value(leaf));
			continue;
		}
		append_value(json, leaf, row->values[column]);
		filled++;
		if (id == MC_LEAF_CA_AFF)
			appendStringInfo(json, ",\"invisible_to_affiliation_only\":%s",
							 DatumGetBool(row->values[column]) ? "false" : "true");
	}
	return filled;
}

/* Write a nested object: null if it has no value, and nothing if it was never supplied. */
static void
append_parent(StringInfo json, const WorkRow *row, const char *parent, bool has_more)
{
	StringInfoData members;
	int filled;

	initStringInfo(&members);
	appendStringInfoChar(&members, '{');
	filled = append_leaves(&members, row, parent);
	if (members.len == 1)
		return;
	appendStringInfoChar(&members, '}');
	append_key(json, parent);
	appendStringInfoString(json, filled > 0 || has_more ? members.data : "null");
}

static Jsonb *
close_object(StringInfo json)
{
	appendStringInfoChar(json, '}');
	return DatumGetJsonbP(DirectFunctionCall1(jsonb_in, CStringGetDatum(json->data)));
}

/* Write the record's own leaves, and leave its object open. */
static void
open_record(StringInfo json, const WorkRow *row)
{
	initStringInfo(json);
	appendStringInfoString(json, "{\"id\":");
	escape_json(json, TextDatumGetCString(row->values[MC_COLUMN_WORK_ID]));
	append_leaves(json, row, NULL);
	append_parent(json, row, "routes", false);
	append_parent(json, row, "machine_scores", false);
	append_parent(json, row, "screen", !row->nulls[SCREEN_COLUMN]);
}

/* Close that object, and merge into it the keys that have no column. */
static Jsonb *
complete_record(StringInfo json, const WorkRow *row)
{
	Jsonb *record = close_object(json);

	if (!row->nulls[SCREEN_COLUMN])
	{
		resetStringInfo(json);
		appendStringInfoString(json, "{\"screen\":");
		append_value(json, &mc_leaves[MC_LEAF_SCREEN], row->values[SCREEN_COLUMN]);
		record = metacan_merge_jsonb(record, close_object(json));
	}
	if (!row->nulls[EXTRA_COLUMN])
		record = metacan_merge_jsonb(record, DatumGetJsonbP(row->values[EXTRA_COLUMN]));
	return record;
}

/*
 * A work and the text of its blob, which may be NULL, as one line of text.  Going through jsonb
 * would be most of the time of an export, so only a record that has keys to merge does.
 */
Datum
metacan_record_line(PG_FUNCTION_ARGS)
{
	StringInfoData json;
	WorkRow row;

	if (PG_ARGISNULL(0))
		PG_RETURN_NULL();
	metacan_deform_work(PG_GETARG_DATUM(0), &row);
	if (row.nulls[MC_COLUMN_WORK_ID])
		PG_RETURN_NULL();

	open_record(&json, &row);
	if (!row.nulls[SCREEN_COLUMN] || !row.nulls[EXTRA_COLUMN])
	{
		Jsonb *record = complete_record(&json, &row);

		resetStringInfo(&json);
		JsonbToCString(&json, &record->root, 0);
		json.len -= (int) strlen("}");
	}
	append_key(&json, "prediction");
	appendStringInfoString(&json, PG_ARGISNULL(1) ? "null" : text_to_cstring(PG_GETARG_TEXT_PP(1)));
	appendStringInfoChar(&json, '}');
	PG_RETURN_TEXT_P(cstring_to_text_with_len(json.data, json.len));
}

/* A work as a record, without its prediction.  A key that was never supplied is left out. */
Datum
metacan_work_record(PG_FUNCTION_ARGS)
{
	StringInfoData json;
	WorkRow row;

	metacan_deform_work(PG_GETARG_DATUM(0), &row);
	if (row.nulls[MC_COLUMN_WORK_ID])
		PG_RETURN_NULL();
	open_record(&json, &row);
	PG_RETURN_JSONB_P(complete_record(&json, &row));
}

/* The text that '' stands for in a column. */
Datum
metacan_usual_text(PG_FUNCTION_ARGS)
{
	const char *column = text_to_cstring(PG_GETARG_TEXT_PP(0));

	for (int id = 0; id < MC_LEAVES; id++)
		if (strcmp(mc_leaves[id].column, column) == 0)
			return metacan_return_text(fcinfo, mc_leaves[id].usual);
	PG_RETURN_NULL();
}
