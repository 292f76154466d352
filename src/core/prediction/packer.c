#include "core/prediction/packer.h"

#include <string.h>

#include "core/util/spelling.h"

/* What JSON each kind of key holds. */
static const McValueKind value_kinds[] = {
	[MC_KEY_NAME] = MC_STRING,	[MC_KEY_CATEGORIES] = MC_ARRAY, [MC_KEY_FLAG] = MC_BOOLEAN,
	[MC_KEY_LABEL] = MC_STRING, [MC_KEY_SCORE] = MC_NUMBER,		[MC_KEY_SCORES] = MC_ARRAY,
};

/* A kind of value, as a message names it. */
const char *
mc_value_kind_name(McValueKind kind)
{
	static const char *const names[] = {"null",		"a boolean", "a number",
										"a string", "an array",	 "an object"};

	return names[kind];
}

/* Describe the blob that has MC_OLDER_BLOB_KEY. */
void
mc_set_older_blob(McError *error)
{
	mc_set_error(error, MC_INVALID,
				 "this is the older classifier blob (\"%s\"), which is a different format",
				 MC_OLDER_BLOB_KEY);
	mc_set_hint(error, "Download the works again; a current blob has \"model_version\".");
}

/* Refuse a blob that is not an object. */
bool
mc_check_blob_kind(McValueKind kind, McError *error)
{
	if (kind == MC_OBJECT)
		return true;
	mc_set_error(error, MC_INVALID, "\"prediction\" is %s, expected an object",
				 mc_value_kind_name(kind));
	if (kind == MC_NULL)
		mc_set_hint(error, "Some works have no prediction; try_prediction() gives NULL for them.");
	return false;
}

/* Refuse a blob that is past the limit. */
bool
mc_check_blob_size(size_t size, McError *error)
{
	if (size > MC_MAX_BLOB_SIZE)
		return MC_FAIL(error, MC_TOO_LARGE, "the blob has %zu bytes, over the limit of %zu kB",
					   size, MC_MAX_BLOB_SIZE / 1024);
	return true;
}

/* Begin a blob. */
void
mc_packer_start(McPacker *packer, McPredictionSpace *space, McError *error)
{
	memset(space->bytes, 0, sizeof(McPrediction));
	space->value.format = MC_FORMAT;
	packer->space = space;
	packer->error = error;
	packer->key = mc_keys;
	packer->elements = 0;
	packer->seen = 0;
}

/* The position of a label among count from first, or -1 with the error set. */
static int
find_label(McPacker *packer, const McValue *value, int first, int count)
{
	int label = mc_find_label(value->string, value->length, first, count);
	McSpeller speller;

	if (label >= 0)
		return label;
	mc_set_error(packer->error, MC_INVALID, "\"%s\" has unknown label \"%s\"", packer->key->name,
				 mc_excerpt(value->string, value->length).text);
	speller = mc_speller(value->string, value->length);
	for (int i = 0; i < count; i++)
		mc_speller_offer(&speller, mc_labels[first + i].name);
	mc_speller_hint(&speller, packer->error);
	return -1;
}

static void
pack_yes(McPacker *packer, int head)
{
	McPrediction *prediction = &packer->space->value;

	if (packer->key->whose == MC_CONSENSUS)
		prediction->consensus |= 1U << head;
	else
		prediction->candidates |= 1U << head;
}

static void
pack_score(McPacker *packer, int position, float score)
{
	float *scores = (float *) (packer->space->bytes + packer->key->offset);

	scores[position] = score == 0 ? 0 : score; /* never -0 */
}

static bool
pack_label(McPacker *packer, const McValue *value)
{
	const McKey *key = packer->key;
	const McChoice *choice = mc_choice_of(key->head);
	int label = key->head == MC_DOMAIN ? MC_NOT_METARESEARCH : MC_NO_LABEL;

	if (value->kind == MC_STRING)
		label = find_label(packer, value, choice->first, choice->count);
	if (label < 0)
		return false;
	if (key->whose == MC_CONSENSUS && mc_label_text(key->head, label) == NULL)
		label = MC_NO_LABEL;
	packer->space->value.labels[key->head - MC_YES_NO_HEADS][key->whose] = label;
	return true;
}

static bool
pack_name(McPacker *packer, const McValue *value)
{
	char *name = packer->names[packer->key->whose];

	if (value->length > MC_MAX_NAME)
		return MC_FAIL(packer->error, MC_TOO_LARGE, "\"%s\" has %zu bytes, over the limit of %d",
					   packer->key->name, value->length, MC_MAX_NAME);
	memcpy(name, value->string, value->length);
	name[value->length] = '\0';
	return true;
}

/* Take one key and its value. */
bool
mc_packer_member(McPacker *packer, const char *name, size_t length, const McValue *value)
{
	const McKey *key = mc_find_key(name, length, packer->key);

	if (key == NULL)
	{
		mc_set_unknown_key(name, length, packer->error);
		return false;
	}
	return mc_packer_key(packer, key, value);
}

/* The same, for a key that has been looked up. */
bool
mc_packer_key(McPacker *packer, const McKey *key, const McValue *value)
{
	packer->key = key;
	packer->elements = 0;
	packer->seen |= UINT64_C(1) << (key - mc_keys);

	if (value->kind != value_kinds[key->kind] &&
		!(value->kind == MC_NULL && mc_key_is_nullable(key)))
		return MC_FAIL(packer->error, MC_INVALID, "\"%s\" is %s, expected %s", key->name,
					   mc_value_kind_name(value->kind), mc_value_kind_name(value_kinds[key->kind]));

	switch (key->kind)
	{
		case MC_KEY_NAME:
			return pack_name(packer, value);
		case MC_KEY_LABEL:
			return pack_label(packer, value);
		case MC_KEY_FLAG:
			if (value->boolean)
				pack_yes(packer, key->head);
			break;
		case MC_KEY_SCORE:
			pack_score(packer, 0, value->number);
			break;
		case MC_KEY_SCORES:
			if (value->length != (size_t) key->count)
				return MC_FAIL(packer->error, MC_INVALID, "\"%s\" has %zu scores, expected %d",
							   key->name, value->length, key->count);
			break;
		case MC_KEY_CATEGORIES:
			break;
	}
	return true;
}

/* Take the next element of the latest key's array. */
bool
mc_packer_element(McPacker *packer, const McValue *value)
{
	McValueKind expected = packer->key->kind == MC_KEY_SCORES ? MC_NUMBER : MC_STRING;
	int position = packer->elements++;
	int category;

	if (value->kind != expected)
		return MC_FAIL(packer->error, MC_INVALID, "element %d of \"%s\" is %s, expected %s",
					   position + 1, packer->key->name, mc_value_kind_name(value->kind),
					   mc_value_kind_name(expected));
	if (expected == MC_NUMBER)
	{
		pack_score(packer, position, value->number);
		return true;
	}
	category = find_label(packer, value, 0, MC_CATEGORIES);
	if (category >= 0)
		pack_yes(packer, category);
	return category >= 0;
}

/* End the blob, and check it as a whole. */
bool
mc_packer_finish(McPacker *packer)
{
	for (int i = 0; i < MC_KEYS; i++)
		if (((packer->seen >> i) & 1) == 0)
			return MC_FAIL(packer->error, MC_INVALID, "key \"%s\" is missing", mc_keys[i].name);

	mc_prediction_set_names(packer->space, packer->names[MC_MODEL_VERSION],
							packer->names[MC_STATUS]);
	return mc_blob_check(&packer->space->value, packer->error);
}
