/*
 * Packs a plain blob straight from its text: one that is valid, and has no escape and no key twice.
 * Three quarters of a record's values are in its blob, so this spares json-c most of its work.
 *
 * It reports no errors.  It gives up on anything unusual, and json-c then reads the same text.
 */
#include "core/prediction/json.h"

#include <string.h>

#include "core/prediction/score_text.h"

/* Well within the limit for a blob, so that the general way alone has to measure one. */
#define MAX_PLAIN_SIZE ((ptrdiff_t) MC_MAX_BLOB_SIZE / 4)

typedef struct Scan
{
	const char *at;
	const char *end;
	McPacker packer;
	McPlainBlob *blob;
} Scan;

/* Pass the given character, if it is the next one after any spaces. */
static inline bool
take(Scan *scan, char wanted)
{
	if (scan->at == scan->end || *scan->at != wanted)
	{
		scan->at = mc_json_skip_spaces(scan->at, scan->end);
		if (scan->at == scan->end || *scan->at != wanted)
			return false;
	}
	scan->at++;
	return true;
}

static inline bool
take_word(Scan *scan, const char *word, size_t length)
{
	if ((size_t) (scan->end - scan->at) < length || memcmp(scan->at, word, length) != 0)
		return false;
	scan->at += length;
	return true;
}

static bool
take_string(Scan *scan, McValue *value)
{
	if (!take(scan, '"'))
		return false;
	value->kind = MC_STRING;
	value->string = scan->at;
	scan->at = mc_json_skip_plain(scan->at, scan->end);
	value->length = scan->at - value->string;
	return take_word(scan, "\"", 1);
}

static inline bool
take_scalar(Scan *scan, McValue *value)
{
	const char *after;

	scan->at = mc_json_skip_spaces(scan->at, scan->end);
	after = mc_scan_score(scan->at, scan->end, &value->number);
	if (after != NULL)
	{
		value->kind = MC_NUMBER;
		scan->at = after;
		return true;
	}
	value->kind = MC_NULL;
	if (take_word(scan, "null", 4))
		return true;
	value->kind = MC_BOOLEAN;
	value->boolean = take_word(scan, "true", 4);
	return value->boolean || take_word(scan, "false", 5) || take_string(scan, value);
}

static bool
pack_elements(Scan *scan, const McKey *key)
{
	int most = key->kind == MC_KEY_SCORES ? key->count : MC_CATEGORIES;
	int count = 0;
	McValue value = {0};

	if (take(scan, ']'))
		return key->kind == MC_KEY_CATEGORIES;
	do
	{
		if (++count > most || !take_scalar(scan, &value) ||
			!mc_packer_element(&scan->packer, &value))
			return false;
	} while (take(scan, ','));
	scan->blob->values += count - 1;
	return take(scan, ']') && (key->kind == MC_KEY_CATEGORIES || count == most);
}

static bool
pack_member(Scan *scan)
{
	const McKey *key;
	McValue value = {0};

	scan->blob->values++;
	if (!take_string(scan, &value) || !take(scan, ':'))
		return false;
	if (value.length == 2 && memcmp(value.string, "id", 2) == 0)
		return take_string(scan, &scan->blob->id);

	key = mc_find_key(value.string, value.length, scan->packer.key);
	if (key == NULL || ((scan->packer.seen >> (key - mc_keys)) & 1) != 0)
		return false;
	if (!take(scan, '['))
		return take_scalar(scan, &value) && mc_packer_key(&scan->packer, key, &value);

	/* The length is checked once the elements have been counted. */
	scan->blob->values++;
	value = (McValue){.kind = MC_ARRAY, .length = key->count};
	return mc_packer_key(&scan->packer, key, &value) && pack_elements(scan, key);
}

/* Pack the blob that starts here, and return its end; NULL if no plain blob starts here. */
const char *
mc_pack_plain_blob(const char *at, const char *end, McPlainBlob *blob)
{
	McError ignored;
	Scan scan;

	scan.at = at;
	scan.end = end - at > MAX_PLAIN_SIZE ? at + MAX_PLAIN_SIZE : end;
	scan.blob = blob;
	blob->id = (McValue){.kind = MC_NULL};
	blob->values = 0;
	mc_packer_start(&scan.packer, &blob->space, &ignored);
	if (!take(&scan, '{'))
		return NULL;
	do
	{
		if (!pack_member(&scan))
			return NULL;
	} while (take(&scan, ','));
	return take(&scan, '}') && mc_packer_finish(&scan.packer) ? scan.at : NULL;
}
