/*
 * Sorts the members of a record, of whatever shape, into the leaves of work.h.
 *
 * The result must not depend on the order of the members, because jsonb has its own.  So where two
 * names mean the same, a value wins over a null, and two different values are refused.
 */
#include "core/record/work_reader.h"

#include <stdio.h>
#include <strings.h>

#include "core/json/parse.h"
#include "core/record/blob_reader.h"
#include "core/record/convert.h"
#include "core/record/not_a_work.h"
#include "core/record/rounded.h"
#include "core/record/warning.h"
#include "core/util/spelling.h"

typedef struct Reading
{
	McWorkReader *reader;
	McArena *arena;
	McWork *work;
	McError *error;
	bool is_screened; /* the record has "n_in", and so the screen's other members beside it */

	McNode *leaves[MC_LEAVES];
	McNode *details[MC_GROUPS][MC_MAX_DETAILS];
	McNode *given[MC_GROUPS];  /* the member that was the whole group */
	McNode *stored[MC_GROUPS]; /* the object that is being built for the store */
	McBlob flat;			   /* the blob's keys that are members of the record itself */
	bool has_blob_keys;
	const char *flat_prefix; /* that their names share; NULL unless it marks all of a blob's keys */
	size_t flat_prefix_length;
	McNode from_labels; /* an object of the members that follow from the direct labels */
} Reading;

static bool read_members(Reading *reading, McGroupId group, const McNode *object);

static bool
refuse_twice(const Reading *reading, const McNode *one, const McNode *other)
{
	mc_set_error(reading->error, MC_INVALID, "\"%s\" and \"%s\" give the same thing twice",
				 mc_node_key(one).text, mc_node_key(other).text);
	return MC_HINT(reading->error, "Remove or rename the one that should not be loaded.");
}

static bool
is_same_scalar(const McNode *a, const McNode *b)
{
	if (a->kind != b->kind)
		return false;
	if (a->kind == MC_STRING)
		return a->length == b->length && memcmp(a->text, b->text, a->length) == 0;
	return a->kind == MC_NUMBER ? mc_node_number(a) == mc_node_number(b)
								: a->kind == MC_BOOLEAN && a->boolean == b->boolean;
}

static bool
fill(const Reading *reading, McNode **place, McNode *value)
{
	if (*place == NULL || (*place)->kind == MC_NULL)
		*place = value;
	else if (value->kind != MC_NULL && !is_same_scalar(*place, value))
		return refuse_twice(reading, *place, value);
	return true;
}

/* The leaf that stores what a group has besides its own leaves. */
static McLeafId
leaf_of_group(McGroupId group)
{
	if (group == MC_GROUP_RETRACTION)
		return MC_LEAF_RETRACTION;
	return group >= MC_GROUP_SCREEN ? MC_LEAF_SCREEN : MC_LEAF_EXTRA;
}

/* Put a member in the stored form of a group, which is made when it is first needed. */
static bool
store(Reading *reading, McGroupId group, McNode *member)
{
	if (reading->stored[group] == NULL)
	{
		McNode *object = mc_node_new(reading->arena, MC_OBJECT, reading->error);

		if (object == NULL)
			return false;
		reading->stored[group] = object;
		mc_node_set_key(object, mc_groups[group].name);
		if (group == MC_GROUP_RECORD || group == MC_GROUP_RETRACTION || group == MC_GROUP_SCREEN)
		{
			reading->leaves[leaf_of_group(group)] = object;
			reading->work->supplied |= MC_LEAF_BIT(leaf_of_group(group));
		}
		else if (!store(reading, mc_groups[group].parent, object))
			return false;
	}
	mc_node_append(reading->stored[group], member);
	return true;
}

static bool
list_key(McBuffer *names, const McNode *member, McError *error)
{
	McExcerpt key = mc_node_key(member);

	mc_buffer_append(names, key.text, strlen(key.text) + 1);
	return !names->broken || MC_FAIL_MEMORY(error);
}

static bool
keep_unknown(Reading *reading, McGroupId group, McNode *member)
{
	McBuffer *names = &reading->reader->unknown_keys;

	mc_buffer_append(names, mc_groups[group].name, strlen(mc_groups[group].name));
	mc_buffer_append(names, ".", group != MC_GROUP_RECORD);
	return list_key(names, member, reading->error) && store(reading, group, member);
}

/* Whether a cell holds a user's own text, under the name of one of our objects or lists. */
static bool
is_own_column(const McNode *member)
{
	return member->is_cell && !mc_is_blank(member) && !mc_looks_nested(member) &&
		   memmem(member->key, member->key_length, "json", 4) == NULL;
}

/* Keep it under another name, so that the work can be loaded again from work_json(). */
static bool
keep_own_column(Reading *reading, McNode *member)
{
	size_t size = member->key_length + sizeof("_column");
	char *key = mc_arena_allocate(reading->arena, size, reading->error);

	if (key == NULL)
		return false;
	(void) snprintf(key, size, "%.*s_column", (int) member->key_length, member->key);
	for (const McNode *later = member->next; later != NULL; later = later->next)
		if (mc_word_equals(later->key, later->key_length, key))
			return refuse_twice(reading, member, later);
	if (reading->stored[MC_GROUP_RECORD] != NULL &&
		mc_node_member(reading->stored[MC_GROUP_RECORD], key) != NULL)
		return refuse_twice(reading, member, mc_node_member(reading->stored[MC_GROUP_RECORD], key));
	mc_node_set_key(member, key);
	return keep_unknown(reading, MC_GROUP_RECORD, member);
}

static bool
read_leaf(Reading *reading, McLeafId id, McNode *member)
{
	if (id == MC_LEAF_DIRECT_LABELS && is_own_column(member))
		return keep_own_column(reading, member);
	if (id == MC_LEAF_TITLE && mc_is_na_cell(member))
		reading->work->warnings |= MC_WARNING_BIT(MC_WARN_NA_TITLE);
	reading->work->supplied |= MC_LEAF_BIT(id);
	return mc_convert_leaf(reading->arena, member, id, reading->error) &&
		   fill(reading, &reading->leaves[id], member);
}

/* A table has a column for each detail that any work has, so an empty one there says nothing. */
static bool
read_detail(Reading *reading, McGroupId within, McMeaning meaning, McNode *member)
{
	if (!mc_convert_detail(reading->arena, member, &mc_details_of(meaning.group)[meaning.index],
						   reading->error))
		return false;
	return (within == MC_GROUP_RECORD && member->kind == MC_NULL) ||
		   fill(reading, &reading->details[meaning.group][meaning.index], member);
}

static bool
work_id_of(const McNode *node, char *id)
{
	if (node != NULL && node->kind == MC_ARRAY && node->length == 1)
		node = node->first;
	return node != NULL && node->kind == MC_STRING &&
		   mc_normal_work_id(node->text, node->length, id);
}

static bool
check_blob_id(const Reading *reading, const McNode *node)
{
	char id[MC_WORK_ID_SIZE];

	if (work_id_of(node, id) && strcmp(id, reading->work->id) != 0)
		return MC_FAIL(reading->error, MC_INVALID,
					   "the prediction's \"id\" is that of another work, %s", id);
	return true;
}

static bool
set_prediction(const Reading *reading, const McBlob *blob, const McNode *member)
{
	const McPrediction *earlier = reading->work->prediction;
	McNode *keys;

	if (blob->prediction == NULL)
		return true;
	if (earlier != NULL && (mc_prediction_size(earlier) != mc_prediction_size(blob->prediction) ||
							memcmp(earlier, blob->prediction, mc_prediction_size(earlier)) != 0 ||
							(reading->work->prediction_keys != NULL && blob->unknown.length > 0)))
		return refuse_twice(reading, reading->given[MC_GROUP_PREDICTION], member);
	reading->work->prediction = blob->prediction;
	if (blob->unknown.length == 0)
		return true;

	reading->work->prediction_keys = keys = mc_node_new(reading->arena, MC_OBJECT, reading->error);
	if (keys == NULL)
		return false;
	*keys = blob->unknown;
	keys->kind = MC_OBJECT;
	for (const McNode *key = keys->first; key != NULL; key = key->next)
		if (!list_key(&reading->reader->prediction_keys, key, reading->error))
			return false;
	return mc_check_blob_size(mc_node_json_size(keys), reading->error);
}

static bool
read_prediction(Reading *reading, McNode *member)
{
	McNode **given = &reading->given[MC_GROUP_PREDICTION];
	McBlob blob = {0};

	if (!mc_convert_nested(reading->arena, member, MC_OBJECT, reading->error) ||
		!check_blob_id(reading, mc_node_member(member, "id")) ||
		!mc_read_blob(reading->arena, member, &blob, reading->error) ||
		!set_prediction(reading, &blob, member))
		return false;
	if (blob.prediction != NULL || *given == NULL)
		*given = member;
	return true;
}

/* Take an unknown member of the record for a new key of its flat blob, if it is named like one. */
static bool
join_flat_blob(Reading *reading, McNode *member)
{
	size_t length = reading->flat_prefix_length;
	const char *key = member->key + length;

	if (reading->flat_prefix == NULL || member->key_length <= length ||
		memcmp(member->key, reading->flat_prefix, length) != 0 ||
		mc_node_is_named(member, "abstract") ||
		mc_find_key(key, member->key_length - length, mc_keys))
		return false;
	member->key = key;
	member->key_length -= length;
	return mc_node_append(&reading->flat.unknown, member);
}

/* A null object empties all that it would hold. */
static bool
empty_group(Reading *reading, McGroupId within, McGroupId group, McNode *member)
{
	for (int id = 0; id < MC_LEAVES; id++)
		if (mc_leaf_is_in(&mc_leaves[id], group))
			reading->work->supplied |= MC_LEAF_BIT(id);
	if (group == MC_GROUP_RETRACTION || group == MC_GROUP_SCREEN)
		reading->work->supplied |= MC_LEAF_BIT(leaf_of_group(group));
	return within == MC_GROUP_RECORD || fill(reading, &reading->given[group], member);
}

static bool
read_group(Reading *reading, McGroupId within, McGroupId group, McNode *member)
{
	McNode **given = &reading->given[group];

	if (group != MC_GROUP_SCORE && is_own_column(member))
		return keep_own_column(reading, member);
	if (group == MC_GROUP_PREDICTION)
		return read_prediction(reading, member);
	if (member->kind == MC_NULL)
		return empty_group(reading, within, group, member);

	/* An empty cell empties nothing, since the column may be the user's own. */
	if (mc_is_blank(member))
		return true;
	if (!fill(reading, given, member))
		return false;
	if ((group == MC_GROUP_SCORE || within != MC_GROUP_RECORD) && member->kind != MC_OBJECT &&
		!mc_looks_nested(member))
		return keep_unknown(reading, within, member);
	return mc_convert_nested(reading->arena, member, MC_OBJECT, reading->error) &&
		   read_members(reading, group, member);
}

static bool
read_member(Reading *reading, McGroupId group, McNode *member)
{
	McMeaning meaning = mc_meaning_of_member(&reading->reader->names, group, member);
	char id[MC_WORK_ID_SIZE];

	switch (meaning.if_screened && !reading->is_screened ? MC_ROLE_UNKNOWN : meaning.role)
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
			return fill(reading, &reading->flat.values[meaning.index], member);
		case MC_ROLE_BLOB_ID:
			if (mc_is_blank(member) || work_id_of(member, id))
				return check_blob_id(reading, member);
			break;
		case MC_ROLE_FROM_LABELS:
			mc_node_append(&reading->from_labels, member);
			return true;
		case MC_ROLE_ELEMENT:
			mc_set_error(reading->error, MC_INVALID, "\"%s\" is one element of a list",
						 mc_node_key(member).text);
			return MC_HINT(reading->error, MC_HINT_JSON_LINES);
		case MC_ROLE_SUFFIXED:
			mc_set_error(reading->error, MC_INVALID,
						 "\"%s\" is a known name with the suffix of a merge",
						 mc_node_key(member).text);
			return MC_HINT(reading->error, "Take the suffix off the one that should be loaded, and "
										   "remove or rename the other.");
		case MC_ROLE_UNKNOWN:
			if (group == MC_GROUP_RECORD && join_flat_blob(reading, member))
				return true;
			break;
	}
	return keep_unknown(reading, group, member);
}

static bool
read_members(Reading *reading, McGroupId group, const McNode *object)
{
	for (McNode *member = object->first, *next; member != NULL; member = next)
	{
		next = member->next;
		if (!read_member(reading, group, member))
			return false;
	}
	return true;
}

/* Whether the CSV export has a column that repeats this key of its "prediction_json". */
static bool
is_repeated_in_export(const McKey *key, const McNode *member)
{
	bool is_repeated = key->kind == MC_KEY_NAME || key->kind == MC_KEY_CATEGORIES ||
					   key->offset == offsetof(McPrediction, disagreement) ||
					   key->offset == offsetof(McPrediction, uncertainty);

	return is_repeated && (member->key[0] == 'p' || member->key[0] == 'P');
}

/* Read the blob's keys in the record itself.  They are a whole blob if they have its scores. */
static bool
read_blob_keys(Reading *reading)
{
	const McNode *given = reading->given[MC_GROUP_PREDICTION];

	for (int i = 0; i < MC_KEYS; i++)
		if (mc_keys[i].kind == MC_KEY_SCORES && reading->flat.values[i] != NULL)
			return mc_pack_blob(reading->arena, &reading->flat, reading->error) &&
				   set_prediction(reading, &reading->flat, reading->flat.values[i]);

	for (int i = 0; i < MC_KEYS; i++)
	{
		McNode *member = reading->flat.values[i];

		if (member == NULL || mc_is_blank(member) ||
			(reading->work->prediction != NULL && is_repeated_in_export(&mc_keys[i], member)))
			continue;
		if (given != NULL && reading->work->prediction == NULL &&
			mc_word_equals(given->key, given->key_length, "prediction_json"))
		{
			mc_set_error(reading->error, MC_INVALID, "\"%s\" is empty, but \"%s\" is not",
						 mc_node_key(given).text, mc_node_key(member).text);
			return MC_HINT(reading->error, "The file may have been cut off; download it again.");
		}
		if (reading->work->prediction == NULL)
			reading->work->warnings |= MC_WARNING_BIT(MC_WARN_PART_OF_BLOB);
		if (!keep_unknown(reading, MC_GROUP_RECORD, member))
			return false;
	}
	return true;
}

/* Without the labels that they follow from, these are the only copy. */
static bool
keep_from_labels(Reading *reading)
{
	if (reading->leaves[MC_LEAF_DIRECT_LABELS] != NULL &&
		reading->leaves[MC_LEAF_DIRECT_LABELS]->kind != MC_NULL)
		return true;
	for (McNode *member = reading->from_labels.first, *next; member != NULL; member = next)
	{
		next = member->next;
		if (!mc_is_blank(member) && !keep_unknown(reading, MC_GROUP_RECORD, member))
			return false;
	}
	return true;
}

static bool
store_details(Reading *reading)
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
			if (!store(reading, group, detail))
				return false;
		}

		/* A verdict that is null is stored as such. */
		if (given != NULL && given->kind == MC_NULL && reading->stored[group] == NULL)
		{
			mc_node_set_key(given, mc_groups[group].name);
			if (!store(reading, mc_groups[group].parent, given))
				return false;
		}
	}
	return true;
}

/*
 * A flat blob's keys are told from the work's by a prefix, as in "prediction.genre_codex".  They
 * need none where the record has nothing of the work but its id, as in the publisher's own table.
 */
static void
find_flat_prefix(Reading *reading, const McNode *scores, bool has_metadata)
{
	const McKey *key = &mc_keys[MC_FIRST_SCORES_KEY];
	size_t length = scores->key_length > key->length &&
							strncasecmp(scores->key, "prediction", strlen("prediction")) == 0
						? scores->key_length - key->length
						: 0;

	reading->flat_prefix = length > 0 || !has_metadata ? scores->key : NULL;
	reading->flat_prefix_length = length;
}

/* Find what must be known before the members are read: the id, a screen and a flat blob. */
static bool
identify(Reading *reading, const McNode *record)
{
	const McNode *found = NULL;
	const McNode *empty = NULL;
	const McNode *scores = NULL;
	bool has_metadata = false;

	if (record->kind != MC_OBJECT)
		return mc_refuse_record(record, NULL, reading->error);
	for (const McNode *member = record->first; member != NULL; member = member->next)
	{
		McMeaning meaning = mc_meaning_of_member(&reading->reader->names, MC_GROUP_RECORD, member);
		char id[MC_WORK_ID_SIZE];

		if (mc_node_is_named(member, MC_OLDER_BLOB_KEY) &&
			mc_node_member(record, mc_keys[0].name) == NULL)
			return mc_refuse_older_blob(reading->error);
		if (meaning.role == MC_ROLE_BLOB_KEY && meaning.index == MC_FIRST_SCORES_KEY &&
			!mc_is_blank(member))
			scores = member;
		has_metadata |= meaning.role == MC_ROLE_LEAF || meaning.role == MC_ROLE_GROUP;
		if (meaning.role == MC_ROLE_LEAF && meaning.index == MC_LEAF_SCREEN_N_IN)
			reading->is_screened |= mc_word_equals(member->key, member->key_length, "n_in");
		if (meaning.role == MC_ROLE_ID && member->kind == MC_NULL)
			empty = member;
		if (meaning.role != MC_ROLE_ID || member == empty)
			continue;
		if (!work_id_of(member, id))
			return mc_refuse_record(record, member, reading->error);
		if (found != NULL && strcmp(id, reading->work->id) != 0)
			return refuse_twice(reading, found, member);
		memcpy(reading->work->id, id, sizeof(id));
		found = member;
	}
	if (scores != NULL)
		find_flat_prefix(reading, scores, has_metadata);
	return found != NULL || mc_refuse_record(record, empty, reading->error);
}

bool
mc_read_work(McWorkReader *reader, McNode *record, McWork *work, McError *error)
{
	Reading reading = {.reader = reader, .arena = &reader->arena, .work = work, .error = error};

	*work = (McWork){0};
	reader->unknown_keys.length = reader->prediction_keys.length = 0;
	if (!identify(&reading, record) || !read_members(&reading, MC_GROUP_RECORD, record) ||
		(reading.has_blob_keys && !read_blob_keys(&reading)) || !keep_from_labels(&reading) ||
		!store_details(&reading))
		return false;

	for (int id = 0; id < MC_LEAVES; id++)
		if (reading.leaves[id] != NULL && reading.leaves[id]->kind != MC_NULL)
			work->leaves[id] = reading.leaves[id];
	if (work->supplied == MC_LEAF_BIT(MC_LEAF_EXTRA) &&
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
