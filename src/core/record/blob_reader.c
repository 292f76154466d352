#include "core/record/blob_reader.h"

#include <strings.h>

#include "core/prediction/score_text.h"
#include "core/record/cell.h"
#include "core/record/convert.h"
#include "core/util/spelling.h"

#define NEW_TAXONOMY "; this metacan cannot read a new taxonomy"

/* An unknown key within so many letters of a missing one is taken for its misspelling. */
#define MISSPELT_LETTERS 2

typedef struct Packer
{
	McPredictionSpace *space;
	const McKey *key;
	char names[MC_NAMES][MC_MAX_NAME + 1];
	McError *error;
} Packer;

/* What each kind of key holds, or each of its elements. */
static const struct
{
	McLeafKind leaf;
	McValueKind value;
} scalar_kinds[] = {
	[MC_KEY_NAME] = {MC_LEAF_TEXT, MC_STRING},	   [MC_KEY_CATEGORIES] = {MC_LEAF_TEXT, MC_STRING},
	[MC_KEY_FLAG] = {MC_LEAF_BOOLEAN, MC_BOOLEAN}, [MC_KEY_LABEL] = {MC_LEAF_TEXT, MC_STRING},
	[MC_KEY_SCORE] = {MC_LEAF_DOUBLE, MC_NUMBER},  [MC_KEY_SCORES] = {MC_LEAF_DOUBLE, MC_NUMBER}};

/* Refuse the blob that has MC_OLDER_BLOB_KEY. */
bool
mc_refuse_older_blob(McError *error)
{
	mc_set_error(error, MC_INVALID,
				 "this is the older classifier blob (\"%s\"), which is a different format",
				 MC_OLDER_BLOB_KEY);
	return MC_HINT(error, "Download the works again; a current blob has \"model_version\".");
}

/* The position of a label among count from first, or -1 with the error set. */
static int
find_label(const Packer *packer, const McNode *node, int first, int count)
{
	int label = mc_find_label(node->text, node->length, first, count);
	McSpeller speller = mc_speller(node->text, node->length);

	if (label >= 0)
		return label;
	mc_set_error(packer->error, MC_INVALID, "\"%s\" has unknown label \"%s\"" NEW_TAXONOMY,
				 packer->key->name, mc_excerpt(node->text, node->length).text);
	for (int i = 0; i < count; i++)
		mc_speller_offer(&speller, mc_labels[first + i].name);
	mc_speller_hint(&speller, packer->error);
	return -1;
}

static bool
pack_label(const Packer *packer, const McNode *node)
{
	const McKey *key = packer->key;
	const McChoice *choice = mc_choice_of(key->head);
	int label = key->head == MC_DOMAIN ? MC_NOT_METARESEARCH : MC_NO_LABEL;

	if (node->kind == MC_STRING)
		label = find_label(packer, node, choice->first, choice->count);
	if (label < 0)
		return false;
	if (key->whose == MC_CONSENSUS && mc_label_text(key->head, label) == NULL)
		label = MC_NO_LABEL;
	packer->space->value.labels[key->head - MC_YES_NO_HEADS][key->whose] = label;
	return true;
}

static bool
pack_name(Packer *packer, const McNode *node)
{
	char *name = packer->names[packer->key->whose];

	if (node->length > MC_MAX_NAME)
		return MC_FAIL(packer->error, MC_TOO_LARGE, "\"%s\" has %zu bytes, over the limit of %d",
					   packer->key->name, node->length, MC_MAX_NAME);
	memcpy(name, node->text, node->length);
	name[node->length] = '\0';
	return true;
}

/* Pack the key's value or, at a position from 1, one of its elements. */
static bool
pack_scalar(Packer *packer, McNode *node, size_t position)
{
	const McKey *key = packer->key;
	McPrediction *prediction = &packer->space->value;
	McValueKind expected = scalar_kinds[key->kind].value;
	float *score = (float *) (packer->space->bytes + key->offset) + (position - (position > 0));
	int head = key->head;

	/* Most values are scores in their usual digits, which need no conversion. */
	if (expected == MC_NUMBER && node->text != NULL &&
		mc_scan_score(node->text, node->text + node->length, score) == node->text + node->length)
		return true;

	if (node->is_cell)
		node->length = mc_cell_trim(&node->text, node->length);
	if (key->kind == MC_KEY_LABEL && mc_is_blank(node))
		mc_set_null(node);

	/* A value that cannot be converted stays as it is, and is refused under the key's own name. */
	mc_convert_scalar(node, scalar_kinds[key->kind].leaf, packer->error);
	if (node->kind != expected && position > 0)
		return MC_FAIL(packer->error, MC_INVALID, "element %zu of \"%s\" is %s, expected %s",
					   position, key->name, mc_value_kind_name(node->kind),
					   mc_value_kind_name(expected));
	if (node->kind != expected && !(node->kind == MC_NULL && mc_key_is_nullable(key)))
		return MC_FAIL(packer->error, MC_INVALID, "\"%s\" is %s, expected %s", key->name,
					   mc_value_kind_name(node->kind), mc_value_kind_name(expected));

	if (key->kind == MC_KEY_NAME)
		return pack_name(packer, node);
	if (key->kind == MC_KEY_LABEL)
		return pack_label(packer, node);
	if (expected == MC_NUMBER)
	{
		/* Adding zero turns a negative zero into the only packed form of zero. */
		*score = (node->text != NULL ? strtof(node->text, NULL) : (float) node->number) + 0.0F;
		return true;
	}
	if (key->kind == MC_KEY_CATEGORIES)
		head = find_label(packer, node, 0, MC_CATEGORIES);
	if (head >= 0 && (key->kind == MC_KEY_CATEGORIES || node->boolean))
		*(key->whose == MC_CONSENSUS ? &prediction->consensus : &prediction->candidates) |= 1U
																							<< head;
	return head >= 0;
}

/*
 * Move to the next item of a list in a string.  Labels and scores hold no punctuation, so this
 * reads {a,b} from PostgreSQL, ['a', 'b'] from Python, [a, b] from DuckDB and a lone label alike.
 */
static McNode *
next_item(const char **at, const char *end, McNode *item)
{
	static const bool is_between[UINT8_MAX + 1] = {
		['{'] = 1, ['}'] = 1,  ['['] = 1, [']'] = 1,  [','] = 1,  [';'] = 1, ['|'] = 1,
		['"'] = 1, ['\''] = 1, [' '] = 1, ['\t'] = 1, ['\r'] = 1, ['\n'] = 1};
	const char *start = *at;
	const char *stop;

	while (start < end && is_between[(uint8_t) *start])
		start++;
	for (stop = start; stop < end && !is_between[(uint8_t) *stop];)
		stop++;
	item->kind = MC_STRING;
	item->text = start;
	item->length = stop - start;
	*at = stop;
	return stop > start ? item : NULL;
}

static bool
pack_list(Packer *packer, const McNode *list)
{
	const McKey *key = packer->key;
	bool is_printed = list->kind == MC_STRING;
	const char *at = list->text;
	const char *end = is_printed ? at + list->length : NULL;
	McNode item = {0};
	size_t count = 0;

	if (mc_is_blank(list))
	{
		mc_set_error(packer->error, MC_INVALID, "\"%s\" is null, expected an array", key->name);
		return MC_HINT(packer->error, MC_HINT_JSON_LINES);
	}
	if (!is_printed && list->kind != MC_ARRAY)
		return MC_FAIL(packer->error, MC_INVALID, "\"%s\" is %s, expected an array", key->name,
					   mc_value_kind_name(list->kind));
	for (McNode *element = is_printed ? next_item(&at, end, &item) : list->first; element != NULL;
		 element = is_printed ? next_item(&at, end, &item) : element->next)
		if ((++count <= (size_t) key->count || key->kind == MC_KEY_CATEGORIES) &&
			!pack_scalar(packer, element, count))
			return false;
	return key->kind == MC_KEY_CATEGORIES || count == (size_t) key->count ||
		   MC_FAIL(packer->error, MC_INVALID, "\"%s\" has %zu scores, expected %d" NEW_TAXONOMY,
				   key->name, count, key->count);
}

/*
 * jsonlite leaves out every key that is null.  So an absent key is taken for null if no other key
 * is null, unless it is the consensus of teachers who gave the same label, or was only misspelt.
 */
static bool
pack_absent(const Packer *packer, const McBlob *blob)
{
	const McKey *key = packer->key;
	bool was_null = mc_key_is_nullable(key);

	for (int i = 0; i < MC_KEYS; i++)
		was_null &= blob->values[i] == NULL || blob->values[i]->kind != MC_NULL;
	mc_set_error(packer->error, MC_INVALID, "key \"%s\" is missing", key->name);
	for (const McNode *member = blob->unknown.first; member != NULL; member = member->next)
	{
		McSpeller speller = mc_speller(member->key, member->key_length);

		mc_speller_offer(&speller, key->name);
		if (speller.nearest[0] != '\0' && speller.distance <= MISSPELT_LETTERS)
			return MC_HINT(packer->error, "Perhaps \"%s\" is meant for it.",
						   mc_node_key(member).text);
	}
	if (was_null && key->head != MC_DOMAIN)
		was_null = mc_labels_of(&packer->space->value, key->head)[MC_CODEX] !=
				   mc_labels_of(&packer->space->value, key->head)[MC_GEMMA];
	return was_null && pack_label(packer, &(McNode){.kind = MC_NULL});
}

static bool
says_nothing(const McNode *node)
{
	return node == NULL || mc_is_blank(node) || (node->kind == MC_ARRAY && node->length == 0);
}

static bool
is_missing(const McBlob *blob)
{
	for (int i = 0; i < MC_KEYS; i++)
		if (!says_nothing(blob->values[i]))
			return false;
	for (const McNode *member = blob->unknown.first; member != NULL; member = member->next)
		if (!says_nothing(member))
			return false;
	return true;
}

/* The keys are walked in our own order, so that the first fault is the same from every source. */
bool
mc_pack_blob(McArena *arena, McBlob *blob, McError *error)
{
	Packer packer = {.error = error};

	if (is_missing(blob))
		return true;
	packer.space = mc_arena_allocate(arena, sizeof(McPredictionSpace), error);
	if (packer.space == NULL)
		return false;
	packer.space->value = (McPrediction){.format = MC_FORMAT};
	for (int i = 0; i < MC_KEYS; i++)
	{
		bool is_list = mc_keys[i].kind == MC_KEY_SCORES || mc_keys[i].kind == MC_KEY_CATEGORIES;

		packer.key = &mc_keys[i];
		if (blob->values[i] != NULL && !(is_list ? pack_list(&packer, blob->values[i])
												 : pack_scalar(&packer, blob->values[i], 0)))
			return false;
	}

	/* What an absent key means depends on the values of the others. */
	for (packer.key = mc_keys; packer.key < mc_keys + MC_KEYS; packer.key++)
		if (blob->values[packer.key - mc_keys] == NULL && !pack_absent(&packer, blob))
			return false;
	mc_prediction_set_names(packer.space, packer.names[MC_MODEL_VERSION], packer.names[MC_STATUS]);
	blob->prediction = &packer.space->value;
	return mc_blob_check(blob->prediction, error);
}

bool
mc_read_blob(McArena *arena, const McNode *object, McBlob *blob, McError *error)
{
	const McKey *likely = mc_keys;

	if (!mc_check_blob_size(object->span > 0 ? object->span : mc_node_json_size(object), error))
		return false;
	blob->unknown.kind = MC_OBJECT;
	for (McNode *member = object->first, *next; member != NULL; member = next)
	{
		const McKey *key = mc_find_key(member->key, member->key_length, likely);

		next = member->next;
		if (key != NULL)
		{
			blob->values[key - mc_keys] = member;
			likely = key;
		}
		else if (!mc_node_is_named(member, "id"))
			mc_node_append(&blob->unknown, member);
	}

	/* A later blob may take up the older one's key again, but will still name its release. */
	if (blob->values[0] == NULL && mc_node_member(&blob->unknown, MC_OLDER_BLOB_KEY) != NULL)
		return mc_refuse_older_blob(error);
	return mc_pack_blob(arena, blob, error);
}

/*
 * A member that holds a blob, or part of one, though it is not "prediction".  A row of the export's
 * CSV has "prediction_json", and pandas flattens a blob into "prediction.genre_codex" and the like.
 */
static const McNode *
trace_of_a_blob(const McNode *record)
{
	const size_t length = strlen("prediction");

	for (const McNode *member = record->first; member != NULL; member = member->next)
		if (member->kind != MC_NULL &&
			(mc_find_key(member->key, member->key_length, mc_keys) != NULL ||
			 (member->key_length >= length && !mc_node_is_named(member, "prediction") &&
			  strncasecmp(member->key, "prediction", length) == 0)))
			return member;
	return NULL;
}

static bool
has_key_of_a_blob(const McNode *object)
{
	for (const McNode *member = object->first; member != NULL; member = member->next)
		if (member->kind != MC_NULL && (mc_find_key(member->key, member->key_length, mc_keys) ||
										mc_node_is_named(member, MC_OLDER_BLOB_KEY)))
			return true;
	return false;
}

bool
mc_find_blob(McArena *arena, McNode *value, McBlob *blob, McError *error)
{
	McNode *inner = mc_node_member(value, "prediction");
	const McNode *trace;

	/* A blob may gain a key of that name, which then holds no blob. */
	if (inner != NULL && mc_node_member(inner, mc_keys[0].name) == NULL &&
		!mc_looks_nested(inner) &&
		!says_nothing(mc_node_member(value, mc_keys[MC_FIRST_SCORES_KEY].name)))
		inner = NULL;

	/* An export's blobs have an id too, so that alone does not make a record. */
	if (inner == NULL && (mc_node_member(value, "id") == NULL || has_key_of_a_blob(value)))
	{
		inner = value;
		mc_node_set_key(inner, "prediction");
	}
	if (inner != NULL && !(mc_convert_nested(arena, inner, MC_OBJECT, error) &&
						   mc_read_blob(arena, inner, blob, error)))
		return false;
	trace = inner != value && blob->prediction == NULL ? trace_of_a_blob(value) : NULL;
	if (trace == NULL)
		return true;
	mc_set_error(error, MC_INVALID, "the record has \"%s\" in place of \"prediction\"",
				 mc_node_key(trace).text);
	return MC_HINT(error, "Pass the blob itself, or load the record with metacan.ingest().");
}
