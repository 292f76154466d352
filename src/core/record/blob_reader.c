#include "core/record/blob_reader.h"

#include "core/prediction/score_text.h"
#include "core/record/cell.h"
#include "core/record/convert.h"
#include "core/util/spelling.h"

static McValue
value_of(const McNode *node)
{
	McValue value = {.kind = node->kind, .boolean = node->boolean, .length = node->length};

	if (node->kind == MC_NUMBER)
		value.number = mc_nearest_float(node->number, node->text);
	else
		value.string = node->text;
	return value;
}

/* A value that cannot be converted is left as it is, for the packer to refuse in its own words. */
static McValue
scalar_of(McNode *node, McKeyKind kind)
{
	static const McLeafKind kinds[] = {
		[MC_KEY_NAME] = MC_LEAF_TEXT,	 [MC_KEY_CATEGORIES] = MC_LEAF_TEXT,
		[MC_KEY_FLAG] = MC_LEAF_BOOLEAN, [MC_KEY_LABEL] = MC_LEAF_TEXT,
		[MC_KEY_SCORE] = MC_LEAF_DOUBLE, [MC_KEY_SCORES] = MC_LEAF_DOUBLE};
	McValue score = {.kind = MC_NUMBER};
	McError ignored;

	if (node->kind == MC_STRING && kinds[kind] == MC_LEAF_DOUBLE &&
		mc_scan_score(node->text, node->text + node->length, &score.number) ==
			node->text + node->length)
		return score;
	if (node->is_cell)
		node->length = mc_cell_trim(&node->text, node->length);
	if (kind == MC_KEY_LABEL && mc_is_blank(node))
		mc_set_null(node);
	mc_convert_scalar(node, kinds[kind], &ignored);
	return value_of(node);
}

static bool
is_between_items(char c)
{
	static const bool marks[256] = {
		['{'] = 1, ['}'] = 1,  ['['] = 1, [']'] = 1,  [','] = 1,  [';'] = 1, ['|'] = 1,
		['"'] = 1, ['\''] = 1, [' '] = 1, ['\t'] = 1, ['\r'] = 1, ['\n'] = 1};

	return marks[(unsigned char) c];
}

/*
 * Find the next item of a list in a string.  Labels and scores hold no punctuation, so this reads
 * {a,b} from PostgreSQL, ['a', 'b'] from Python, [a, b] from DuckDB and a lone label alike.
 */
static bool
next_item(const char **at, const char *end, McNode *item)
{
	const char *start = *at;
	const char *stop;

	while (start < end && is_between_items(*start))
		start++;
	for (stop = start; stop < end && !is_between_items(*stop);)
		stop++;
	item->kind = MC_STRING;
	item->text = start;
	item->length = stop - start;
	*at = stop;
	return stop > start;
}

static bool
pack_printed_list(McPacker *packer, const McKey *key, const McNode *node)
{
	const char *end = node->text + node->length;
	McValue value = {.kind = MC_ARRAY, .length = key->count};
	McNode item = {.key = key->name, .key_length = key->length};
	size_t count = 0;

	if (!mc_packer_key(packer, key, &value))
		return false;
	for (const char *at = node->text; next_item(&at, end, &item); count++)
	{
		if (key->kind == MC_KEY_SCORES && count >= (size_t) key->count)
			continue;
		value = scalar_of(&item, key->kind);
		if (!mc_packer_element(packer, &value))
			return false;
	}

	/* The packer checks the length, which is known only now. */
	return mc_packer_key(packer, key, &(McValue){.kind = MC_ARRAY, .length = count});
}

static bool
pack_member(McPacker *packer, const McKey *key, McNode *node)
{
	McValue value;

	if (key->kind != MC_KEY_SCORES && key->kind != MC_KEY_CATEGORIES)
	{
		value = scalar_of(node, key->kind);
		return mc_packer_key(packer, key, &value);
	}
	if (mc_is_blank(node))
	{
		mc_packer_key(packer, key, &(McValue){.kind = MC_NULL});
		return MC_HINT(packer->error, MC_HINT_JSON_LINES);
	}
	if (node->kind == MC_STRING)
		return pack_printed_list(packer, key, node);

	value = value_of(node);
	if (!mc_packer_key(packer, key, &value))
		return false;
	for (McNode *element = node->first; element != NULL; element = element->next)
	{
		value = scalar_of(element, key->kind);
		if (!mc_packer_element(packer, &value))
			return false;
	}
	return true;
}

/*
 * jsonlite leaves out every key that is null.  So an absent key is taken for null if no other key
 * is null, unless it is the consensus of teachers who gave the same label.
 */
static void
restore_nulls(McPacker *packer, const McBlobMembers *members)
{
	for (int i = 0; i < MC_KEYS; i++)
		if (members->values[i] != NULL && members->values[i]->kind == MC_NULL)
			return;
	for (const McKey *key = mc_keys; key < mc_keys + MC_KEYS; key++)
	{
		const uint8_t *labels;

		if (members->values[key - mc_keys] != NULL || !mc_key_is_nullable(key))
			continue;
		labels = mc_labels_of(&packer->space->value, key->head);
		if (key->head == MC_DOMAIN || labels[MC_CODEX] != labels[MC_GEMMA])
			mc_packer_key(packer, key, &(McValue){.kind = MC_NULL});
	}
}

static bool
says_nothing(const McNode *node)
{
	return node == NULL || mc_is_blank(node) || (node->kind == MC_ARRAY && node->length == 0);
}

bool
mc_read_blob_members(McArena *arena, const McBlobMembers *members, const McPrediction **prediction,
					 McError *error)
{
	McPredictionSpace *space;
	McPacker packer;
	int missing = 0;

	*prediction = NULL;
	while (missing < MC_KEYS && says_nothing(members->values[missing]))
		missing++;
	if (missing == MC_KEYS)
		return true;

	space = mc_arena_allocate(arena, sizeof(McPredictionSpace), error);
	if (space == NULL)
		return false;
	mc_packer_start(&packer, space, error);
	for (int i = 0; i < MC_KEYS; i++)
		if (members->values[i] != NULL && !pack_member(&packer, &mc_keys[i], members->values[i]))
			return false;
	restore_nulls(&packer, members);
	*prediction = &space->value;
	return mc_packer_finish(&packer);
}

/* Read an object.  Its "id" is the caller's to check. */
bool
mc_read_blob(McArena *arena, const McNode *blob, const McPrediction **prediction, McError *error)
{
	McBlobMembers members = {0};
	const McKey *key = mc_keys;

	*prediction = blob->packed;
	if (blob->packed != NULL)
		return true;
	if (!mc_check_blob_size(mc_node_json_size(blob), error))
		return false;
	if (mc_node_member(blob, MC_OLDER_BLOB_KEY) != NULL)
	{
		mc_set_older_blob(error);
		return false;
	}
	for (McNode *member = blob->first; member != NULL; member = member->next)
	{
		if (mc_word_equals(member->key, member->key_length, "id"))
			continue;
		key = mc_find_key(member->key, member->key_length, key);
		if (key == NULL)
		{
			mc_set_unknown_key(member->key, member->key_length, error);
			return false;
		}
		members.values[key - mc_keys] = member;
	}
	return mc_read_blob_members(arena, &members, prediction, error);
}
