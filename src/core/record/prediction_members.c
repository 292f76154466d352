#include "core/record/prediction_members.h"

#include <strings.h>

#include "core/record/convert.h"
#include "core/record/warning.h"
#include "core/util/spelling.h"

bool
mc_check_blob_id(const McReading *reading, const McNode *node)
{
	char id[MC_WORK_ID_SIZE];

	if (mc_work_id_of(node, id) && strcmp(id, reading->work->id) != 0)
		return MC_FAIL(reading->error, MC_INVALID,
					   "the prediction's \"id\" is that of another work, %s", id);
	return true;
}

static bool
set_prediction(const McReading *reading, const McBlob *blob, const McNode *member)
{
	const McPrediction *earlier = reading->work->prediction;
	McNode *keys;

	if (blob->prediction == NULL)
		return true;
	if (earlier != NULL && (mc_prediction_size(earlier) != mc_prediction_size(blob->prediction) ||
							memcmp(earlier, blob->prediction, mc_prediction_size(earlier)) != 0 ||
							(reading->work->prediction_keys != NULL && blob->unknown.length > 0)))
		return mc_refuse_twice(reading, reading->given[MC_GROUP_PREDICTION], member);
	reading->work->prediction = blob->prediction;
	if (blob->unknown.length == 0)
		return true;

	reading->work->prediction_keys = keys = mc_node_new(reading->arena, MC_OBJECT, reading->error);
	if (keys == NULL)
		return false;
	*keys = blob->unknown;
	keys->kind = MC_OBJECT;
	for (const McNode *key = keys->first; key != NULL; key = key->next)
		if (!mc_list_key(reading->prediction_keys, key, reading->error))
			return false;
	return mc_check_blob_size(mc_node_json_size(keys), reading->error);
}

bool
mc_read_prediction(McReading *reading, McNode *member)
{
	McNode **given = &reading->given[MC_GROUP_PREDICTION];
	McBlob blob = {0};

	if (!mc_convert_nested(reading->arena, member, MC_OBJECT, reading->error) ||
		!mc_check_blob_id(reading, mc_node_member(member, "id")) ||
		!mc_read_blob(reading->arena, member, &blob, reading->error) ||
		!set_prediction(reading, &blob, member))
		return false;
	if (blob.prediction != NULL || *given == NULL)
		*given = member;
	return true;
}

/* Take an unknown member of the record for a new key of its flat blob, if it is named like one. */
bool
mc_join_flat_blob(McReading *reading, McNode *member)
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
bool
mc_read_blob_keys(McReading *reading)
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
		if (!mc_keep_unknown(reading, MC_GROUP_RECORD, member))
			return false;
	}
	return true;
}

/*
 * A flat blob's keys are told from the work's by a prefix, as in "prediction.genre_codex".  They
 * need none where the record has nothing of the work but its id, as in the publisher's own table.
 */
void
mc_find_flat_prefix(McReading *reading, const McNode *scores, bool has_metadata)
{
	const McKey *key = &mc_keys[MC_FIRST_SCORES_KEY];
	size_t length = scores->key_length > key->length &&
							strncasecmp(scores->key, "prediction", strlen("prediction")) == 0
						? scores->key_length - key->length
						: 0;

	reading->flat_prefix = length > 0 || !has_metadata ? scores->key : NULL;
	reading->flat_prefix_length = length;
}
