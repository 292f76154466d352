#include "core/record/not_a_work.h"

#include "core/record/envelope.h"

bool
mc_refuse_record(const McNode *record, const McNode *id, McError *error)
{
	const McNode *fault = mc_node_member(record, "error");
	bool is_table = id != NULL ? id->kind == MC_OBJECT || id->kind == MC_ARRAY
							   : mc_node_member(record, "data") != NULL;

	if (record->kind != MC_OBJECT)
	{
		mc_set_error(error, MC_INVALID, "the record is %s, expected an object",
					 mc_value_kind_name(record->kind));
		return MC_HINT(error, "%s",
					   record->kind == MC_ARRAY ? "jq add makes one array of an array of arrays."
												: "");
	}
	if (is_table)
	{
		mc_set_error(error, MC_INVALID, "this is a whole table as one object, not a record");
		return MC_HINT(error, MC_HINT_JSON_LINES);
	}
	if (id != NULL)
	{
		if (id->text != NULL)
			mc_set_error(error, MC_INVALID, "\"%s\" is \"%s\", which is not a work id",
						 mc_node_key(id).text, mc_excerpt(id->text, id->length).text);
		else
			mc_set_error(error, MC_INVALID, "\"%s\" is %s, which is not a work id",
						 mc_node_key(id).text, mc_value_kind_name(id->kind));
		if (mc_node_member(record, "work_id") != NULL && mc_node_member(record, "work_id") != id)
			return MC_HINT(error, "Rename or remove it, and \"work_id\" will be the work's id.");
		return MC_HINT(error, "A work id is W and up to 19 digits, or its OpenAlex URL.");
	}
	if (mc_node_member(record, "category_scores_codex") != NULL)
	{
		mc_set_error(error, MC_INVALID, "this is a prediction blob without its work");
		return MC_HINT(error, "Wrap it as {\"id\": \"W...\", \"prediction\": {...}}.");
	}
	if (fault == NULL && (mc_node_member(record, MC_RESULTS_KEY) != NULL ||
						  mc_node_member(record, MC_META_KEY) != NULL))
	{
		mc_set_error(
			error, MC_INVALID,
			"this has no \"id\" as a record has, and no array \"results\" as an envelope has");
		return MC_HINT(error,
					   "Load the download as the site gave it, or its records as JSON Lines.");
	}
	if (fault == NULL)
		return MC_FAIL(error, MC_INVALID, "key \"id\" is missing");
	if (fault->kind == MC_OBJECT && mc_node_member(fault, "message") != NULL)
		fault = mc_node_member(fault, "message");
	mc_set_error(error, MC_INVALID, "this is an error from the API, not data: \"%s\"",
				 fault->text != NULL ? mc_excerpt(fault->text, fault->length).text : "");
	return MC_HINT(error, "The download failed; correct the request and download again.");
}

/* Refuse a member that is a piece of a list, which some tool has spread over many names. */
bool
mc_refuse_element(const McNode *member, McError *error)
{
	mc_set_error(error, MC_INVALID, "\"%s\" is one element of a list", mc_node_key(member).text);
	return MC_HINT(error, MC_HINT_JSON_LINES);
}
