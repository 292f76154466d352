/*
 * Sorts the members of a record, of whatever shape, into the leaves of work.h.
 *
 * The result must not depend on the order of the members, because jsonb has its own.  So where two
 * names mean the same, a value wins over a null, and two different values are refused.
 */
#include "core/record/work_reader.h"

#include "core/json/parse.h"
#include "core/record/convert.h"
#include "core/record/doi.h"
#include "core/record/not_a_work.h"
#include "core/record/openalex.h"
#include "core/record/prediction_members.h"
#include "core/record/rounded.h"
#include "core/record/warning.h"
#include "core/util/spelling.h"

static bool read_members(McReading *reading, McGroupId group, const McNode *object);

/* Whether a cell holds a user's own text, under the name of one of our objects or lists. */
static bool
is_own_column(const McNode *member)
{
	return member->is_cell && !mc_is_blank(member) && !mc_looks_nested(member) &&
		   memmem(member->key, member->key_length, "json", 4) == NULL;
}

static bool
keep_own_column(McReading *reading, McNode *member)
{
	return mc_keep_renamed(reading, MC_GROUP_RECORD, member, "_column");
}

static bool
read_leaf(McReading *reading, McLeafId id, McNode *member)
{
	if (id == MC_LEAF_AUTHORS)
		return mc_read_authors(reading, member);
	if (id == MC_LEAF_DIRECT_LABELS && is_own_column(member))
		return keep_own_column(reading, member);
	if (id == MC_LEAF_TITLE && mc_is_na_cell(member))
		reading->work->warnings |= MC_WARNING_BIT(MC_WARN_NA_TITLE);
	reading->work->supplied |= MC_LEAF_BIT(id);
	if (!mc_convert_leaf(reading->arena, member, id, reading->error))
		return false;
	mc_note_if_spoilt(reading, member);
	if (id == MC_LEAF_DOI && member->kind == MC_STRING && member->length > 0 &&
		!mc_is_bare_doi(member->text, member->length))
		reading->work->warnings |= MC_WARNING_BIT(MC_WARN_NO_DOI);
	return mc_fill_place(reading, &reading->leaves[id], member);
}

/*
 * The publisher leaves a route empty where it is false.  But every work has some route, so four
 * empty ones are those of a work whose routes are not known, as our own CSV has them.
 */
static void
settle_routes(McReading *reading)
{
	int empty = 0;

	for (int id = MC_LEAF_CA_AFF; id <= MC_LEAF_ABOUT_CA; id++)
		empty += reading->leaves[id] != NULL && reading->leaves[id]->kind == MC_NULL;
	for (int id = MC_LEAF_CA_AFF; id <= MC_LEAF_ABOUT_CA; id++)
		if (empty == MC_LEAF_ABOUT_CA - MC_LEAF_CA_AFF + 1)
			reading->work->supplied &= ~MC_LEAF_BIT(id);
		else if (reading->leaves[id] != NULL && reading->leaves[id]->kind == MC_NULL)
			reading->leaves[id]->kind = MC_BOOLEAN;
}

/* A table has a column for each detail that any work has, so an empty one there says nothing. */
static bool
read_detail(McReading *reading, McGroupId within, McMeaning meaning, McNode *member)
{
	const McDetail *detail = &mc_details_of(meaning.group)[meaning.index];

	if (!mc_convert_detail(reading->arena, member, detail, reading->error))
		return !detail->is_checked && reading->error->kind == MC_INVALID &&
			   mc_keep_unread(reading, within, member);
	mc_note_if_spoilt(reading, member);
	return (within == MC_GROUP_RECORD && member->kind == MC_NULL) ||
		   mc_fill_place(reading, &reading->details[meaning.group][meaning.index], member);
}

/* A null object empties all that it would hold. */
static bool
empty_group(McReading *reading, McGroupId within, McGroupId group, McNode *member)
{
	for (int id = 0; id < MC_LEAVES; id++)
		if (mc_leaf_is_in(&mc_leaves[id], group))
			reading->work->supplied |= MC_LEAF_BIT(id);
	if (group == MC_GROUP_RETRACTION || group == MC_GROUP_SCREEN)
		reading->work->supplied |= MC_LEAF_BIT(mc_leaf_of_group(group));
	return within == MC_GROUP_RECORD || mc_fill_place(reading, &reading->given[group], member);
}

static bool
read_group(McReading *reading, McGroupId within, McGroupId group, McNode *member)
{
	McNode **given = &reading->given[group];

	if (group != MC_GROUP_SCORE && is_own_column(member))
		return keep_own_column(reading, member);
	if (group == MC_GROUP_PREDICTION)
		return mc_read_prediction(reading, member);
	if (member->kind == MC_NULL)
		return empty_group(reading, within, group, member);

	/* An empty cell empties nothing, since the column may be the user's own. */
	if (mc_is_blank(member))
		return true;
	if (!mc_fill_place(reading, given, member))
		return false;
	if ((group == MC_GROUP_SCORE || within != MC_GROUP_RECORD) && member->kind != MC_OBJECT &&
		!mc_looks_nested(member))
		return group == MC_GROUP_SCORE ? mc_keep_unknown(reading, within, member)
									   : mc_keep_unread(reading, within, member);
	return mc_convert_nested(reading->arena, member, MC_OBJECT, reading->error) &&
		   read_members(reading, group, member);
}

static bool
read_member(McReading *reading, McGroupId group, McNode *member)
{
	McMeaning meaning = mc_meaning_of_member(reading->names, group, member);
	char id[MC_WORK_ID_SIZE];

	if (meaning.is_loose && !mc_has_loose_group(&reading->origin, meaning.group))
		meaning.role = MC_ROLE_UNKNOWN;
	switch (meaning.role)
	{
		case MC_ROLE_ID:
		case MC_ROLE_FROM_ROUTES:
			return true;
		case MC_ROLE_LEAF:
			return read_leaf(reading, meaning.index, member);
		case MC_ROLE_GROUP:
			return read_group(reading, group, meaning.index, member);
		case MC_ROLE_DETAIL:
			return read_detail(reading, group, meaning, member);
		case MC_ROLE_BLOB_KEY:
			reading->has_blob_keys = true;
			return mc_fill_place(reading, &reading->flat.values[meaning.index], member);
		case MC_ROLE_BLOB_ID:
			if (mc_is_blank(member) || mc_work_id_of(member, id))
				return mc_check_blob_id(reading, member);
			break;
		case MC_ROLE_FROM_LABELS:
			mc_node_append(&reading->from_labels, member);
			return true;
		case MC_ROLE_ABSTRACT:
		case MC_ROLE_INVERTED_INDEX:
			return mc_read_abstract(reading, member, meaning.role == MC_ROLE_INVERTED_INDEX);
		case MC_ROLE_ABSTRACT_SOURCE:
			return mc_store_member(reading, group, member);
		case MC_ROLE_ELEMENT:
			return mc_refuse_element(member, reading->error);
		case MC_ROLE_SUFFIXED:
			mc_set_error(reading->error, MC_INVALID,
						 "\"%s\" is a known name with the suffix of a merge",
						 mc_node_key(member).text);
			return MC_HINT(reading->error, "Take the suffix off the one that should be loaded, and "
										   "remove or rename the other.");
		case MC_ROLE_AUTHORSHIPS:
		case MC_ROLE_OPENALEX:
		case MC_ROLE_RETIRED:
		case MC_ROLE_UNKNOWN:
			if (group == MC_GROUP_RECORD && mc_join_flat_blob(reading, member))
				return true;
			break;
	}
	return mc_keep_unknown(reading, group, member);
}

static bool
read_members(McReading *reading, McGroupId group, const McNode *object)
{
	for (McNode *member = object->first, *next; member != NULL; member = next)
	{
		next = member->next;
		if (!read_member(reading, group, member))
			return false;
	}
	return true;
}

/* Without the labels that they follow from, these are the only copy. */
static bool
keep_from_labels(McReading *reading)
{
	if (reading->leaves[MC_LEAF_DIRECT_LABELS] != NULL &&
		reading->leaves[MC_LEAF_DIRECT_LABELS]->kind != MC_NULL)
		return true;
	for (McNode *member = reading->from_labels.first, *next; member != NULL; member = next)
	{
		next = member->next;
		if (!mc_is_blank(member) && !mc_keep_unknown(reading, MC_GROUP_RECORD, member))
			return false;
	}
	return true;
}

static bool
store_details(McReading *reading)
{
	for (int group = MC_GROUP_RETRACTION; group < MC_GROUPS; group++)
	{
		McNode *given = reading->given[group];

		for (int i = 0; i < MC_MAX_DETAILS; i++)
		{
			McNode *detail = reading->details[group][i];

			if (detail == NULL)
				continue;
			mc_node_set_key(detail, mc_details_of(group)[i].key);
			if (!mc_store_member(reading, group, detail))
				return false;
		}

		/* A verdict that is null is stored as such. */
		if (given != NULL && given->kind == MC_NULL && reading->stored[group] == NULL)
		{
			mc_node_set_key(given, mc_groups[group].name);
			if (!mc_store_member(reading, mc_groups[group].parent, given))
				return false;
		}
	}
	return true;
}

/* Find what must be known before the members are read: the id, a screen and a flat blob. */
static bool
identify(McReading *reading, const McNode *record)
{
	const McNode *found = NULL;
	const McNode *empty = NULL;
	const McNode *scores = NULL;
	bool has_metadata = false;

	if (record->kind != MC_OBJECT)
		return mc_refuse_record(record, NULL, reading->error);
	for (const McNode *member = record->first; member != NULL; member = member->next)
	{
		McMeaning meaning = mc_meaning_of_member(reading->names, MC_GROUP_RECORD, member);
		char id[MC_WORK_ID_SIZE];

		if (mc_node_is_named(member, MC_OLDER_BLOB_KEY) &&
			mc_node_member(record, mc_keys[0].name) == NULL)
			return mc_refuse_older_blob(reading->error);
		if (meaning.role == MC_ROLE_BLOB_KEY && meaning.index == MC_FIRST_SCORES_KEY &&
			!mc_is_blank(member))
			scores = member;
		has_metadata |= meaning.role == MC_ROLE_LEAF || meaning.role == MC_ROLE_GROUP;
		mc_note_origin(&reading->origin, member, meaning);
		if (meaning.role == MC_ROLE_ID && member->kind == MC_NULL)
			empty = member;
		if (meaning.role != MC_ROLE_ID || member == empty)
			continue;
		if (!mc_work_id_of(member, id))
			return mc_refuse_record(record, member, reading->error);
		if (found != NULL && strcmp(id, reading->work->id) != 0)
			return mc_refuse_twice(reading, found, member);
		memcpy(reading->work->id, id, sizeof(id));
		found = member;
	}
	if (scores != NULL)
		mc_find_flat_prefix(reading, scores, has_metadata);
	return found != NULL || mc_refuse_record(record, empty, reading->error);
}

bool
mc_read_work(McWorkReader *reader, McNode *record, McWork *work, McError *error)
{
	McReading reading = {.arena = &reader->arena,
						 .names = &reader->names,
						 .unknown_keys = &reader->unknown_keys,
						 .prediction_keys = &reader->prediction_keys,
						 .work = work,
						 .error = error};

	*work = (McWork){0};
	reader->unknown_keys.length = reader->prediction_keys.length = 0;
	if (!identify(&reading, record) || !mc_check_origin(&reading.origin, error))
		return false;
	work->is_supplement = mc_is_from_openalex(&reading.origin);
	if (!(work->is_supplement ? mc_read_supplement(&reading, record)
							  : read_members(&reading, MC_GROUP_RECORD, record)) ||
		(reading.has_blob_keys && !mc_read_blob_keys(&reading)) || !keep_from_labels(&reading) ||
		!store_details(&reading) || !mc_store_abstract(&reading))
		return false;
	settle_routes(&reading);

	for (int id = 0; id < MC_LEAVES; id++)
		if (reading.leaves[id] != NULL && reading.leaves[id]->kind != MC_NULL)
			work->leaves[id] = reading.leaves[id];
	if (work->supplied == MC_LEAF_BIT(MC_LEAF_EXTRA) && !reading.has_known_key &&
		reading.given[MC_GROUP_PREDICTION] == NULL && !reading.has_blob_keys)
		work->warnings |= MC_WARNING_BIT(MC_WARN_ONLY_ID);
	if (mc_scores_look_rounded(work))
		work->warnings |= MC_WARNING_BIT(MC_WARN_ROUNDED);
	return true;
}

/* Read a record's text, in an arena that this resets first. */
bool
mc_read_work_json(McWorkReader *reader, const char *text, size_t length, McWork *work,
				  McError *error)
{
	McNode *record;

	work->id[0] = '\0';
	mc_arena_reset(&reader->arena);
	record = mc_node_from_json(&reader->arena, text, length, error);
	return record != NULL && mc_read_work(reader, record, work, error);
}

void
mc_work_reader_free(McWorkReader *reader)
{
	mc_arena_free(&reader->arena);
	mc_buffer_free(&reader->unknown_keys);
	mc_buffer_free(&reader->prediction_keys);
}
