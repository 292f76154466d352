/* Sorts the keys of a parsed record, of whatever shape, into the leaves of work.h. */
#include "core/record/work.h"

#include <json-c/json.h>
#include <math.h>
#include <string.h>

#include "core/prediction/json.h"

#define JSONB_WIRE_VERSION 1

typedef struct Reader
{
	uint64_t supplied;
	json_object *values[MC_LEAVES]; /* borrowed from the record, but for screen and extra */
	McError *error;
} Reader;

typedef struct Member
{
	const char *key;
	McValueKind kind;
} Member;

static bool
check_members(json_object *object, const Member *members, int count, McError *error)
{
	for (int i = 0; i < count; i++)
		if (!mc_json_expect(json_object_object_get(object, members[i].key), members[i].kind,
							members[i].key, error))
			return false;
	return true;
}

/* Only types are checked, since real labels break their own rubric. */
static bool
check_direct_labels(json_object *labels, McError *error)
{
	static const Member members[] = {
		{"categories", MC_ARRAY}, {"domain", MC_STRING},		   {"study_design", MC_STRING},
		{"genre", MC_STRING},	  {"about_ca_system", MC_BOOLEAN}, {"about_ca_topic", MC_BOOLEAN},
	};

	if (json_object_array_length(labels) > MC_MAX_DIRECT_LABELS)
		return MC_FAIL(error, MC_TOO_LARGE, "\"direct_labels\" is over the limit of %d labels",
					   MC_MAX_DIRECT_LABELS);
	for (size_t i = 0; i < json_object_array_length(labels); i++)
	{
		json_object *label = json_object_array_get_idx(labels, i);

		if (mc_json_kind(json_object_object_get(label, "model")) != MC_STRING)
			return MC_FAIL(error, MC_INVALID, "direct label %zu has no \"model\"", i + 1);
		if (!check_members(label, members, MC_LENGTHOF(members), error))
			return false;
	}
	return true;
}

static bool
check_value(const McLeaf *leaf, const char *key, json_object *value, McError *error)
{
	static const McValueKind kinds[] = {MC_BOOLEAN, MC_NUMBER, MC_NUMBER,
										MC_STRING,	MC_OBJECT, MC_ARRAY};
	static const Member flagged = {"openalex_flagged", MC_BOOLEAN};

	if (leaf->kind == MC_LEAF_JSON)
		return true;
	if (!mc_json_expect(value, kinds[leaf->kind], key, error))
		return false;
	if (kinds[leaf->kind] == MC_NUMBER)
	{
		double number = json_object_get_double(value);

		if (!isfinite(number))
			return MC_FAIL(error, MC_OUT_OF_RANGE, "\"%s\" is out of range", key);
		if (leaf->kind == MC_LEAF_INTEGER && (number != floor(number) || fabs(number) > INT32_MAX))
			return MC_FAIL(error, MC_OUT_OF_RANGE, "\"%s\" is %g, expected a 32-bit integer", key,
						   number);
	}
	if (leaf == &mc_leaves[MC_LEAF_FIELD] && json_object_get_string_len(value) > MC_MAX_FIELD)
		return MC_FAIL(error, MC_TOO_LARGE, "\"field\" is over the limit of %d bytes",
					   MC_MAX_FIELD);
	if (leaf == &mc_leaves[MC_LEAF_RETRACTION])
		return check_members(value, &flagged, 1, error);
	return leaf->kind != MC_LEAF_LIST || check_direct_labels(value, error);
}

static bool
set_leaf(Reader *reader, const McLeaf *leaf, const char *key, json_object *value)
{
	if (value != NULL && !check_value(leaf, key, value, reader->error))
		return false;
	reader->supplied |= MC_LEAF_BIT(leaf - mc_leaves);
	reader->values[leaf - mc_leaves] = value;
	return true;
}

/* Put a value under parent.key, or key alone, in one of the two objects that we build. */
static bool
keep(Reader *reader, McLeafId id, const char *parent, const char *key, json_object *value)
{
	json_object *object;

	reader->supplied |= MC_LEAF_BIT(id);
	if (reader->values[id] == NULL)
		reader->values[id] = json_object_new_object();
	object = reader->values[id];
	if (object != NULL && parent != NULL)
	{
		json_object *inner = json_object_object_get(object, parent);

		if (mc_json_kind(inner) != MC_OBJECT)
		{
			inner = json_object_new_object();
			if (json_object_object_add(object, parent, inner) != 0)
				inner = NULL;
		}
		object = inner;
	}
	if (object == NULL || json_object_object_add(object, key, json_object_get(value)) != 0)
		return MC_FAIL_MEMORY(reader->error);
	return true;
}

/* The key of a nested leaf within the given object, or NULL if it is not there. */
static const char *
key_within(const McLeaf *leaf, const char *parent)
{
	/* Cohort pages have "score": {"opus", ...} for the scores that the exports flatten. */
	if (strcmp(parent, "score") == 0)
	{
		if (leaf->flat == NULL || strcmp(leaf->parent, "machine_scores") != 0)
			return NULL;
		return leaf->kind == MC_LEAF_DOUBLE ? leaf->flat + strlen("score_") : leaf->flat;
	}
	return strcmp(leaf->parent, parent) == 0 ? mc_leaf_key(leaf) : NULL;
}

/* Keep a member of "routes", "screen" or the scores that has no column of its own. */
static bool
keep_member(Reader *reader, const char *parent, const char *key, json_object *value)
{
	static const char *const tiers[][2] = {
		{"opus_tier", "opus"}, {"gpt_tier", "gpt"}, {"grok_tier", "grok"}};

	/* This one is always NOT ca_aff. */
	if (strcmp(key, "invisible_to_affiliation_only") == 0)
		return true;
	if (strcmp(parent, "screen") != 0)
		return keep(reader, MC_LEAF_EXTRA, parent, key, value);
	for (int i = 0; i < MC_LENGTHOF(tiers); i++)
		if (strcmp(key, tiers[i][0]) == 0)
			return keep(reader, MC_LEAF_SCREEN, tiers[i][1], "tier", value);
	return keep(reader, MC_LEAF_SCREEN, NULL, key, value);
}

/* Read an object whose members are leaves.  A null one empties them all. */
static bool
read_parent(Reader *reader, const char *parent, json_object *object)
{
	const McLeaf *leaves[MC_LEAVES];
	const char *keys[MC_LEAVES];
	int count = 0;
	json_object_iter member;

	if (!mc_json_expect(object, MC_OBJECT, parent, reader->error))
		return false;
	for (const McLeaf *leaf = mc_leaves; leaf < mc_leaves + MC_LEAVES; leaf++)
		if (leaf->parent != NULL && (keys[count] = key_within(leaf, parent)) != NULL)
			leaves[count++] = leaf;

	if (object == NULL)
	{
		for (int i = 0; i < count; i++)
			set_leaf(reader, leaves[i], keys[i], NULL);
		if (strcmp(parent, "screen") == 0)
			reader->supplied |= MC_LEAF_BIT(MC_LEAF_SCREEN);
		return true;
	}
	json_object_object_foreachC (object, member)
	{
		int i = 0;

		while (i < count && strcmp(member.key, keys[i]) != 0)
			i++;
		if (!(i < count ? set_leaf(reader, leaves[i], member.key, member.val)
						: keep_member(reader, parent, member.key, member.val)))
			return false;
	}
	return true;
}

static bool
read_member(Reader *reader, const char *key, json_object *value)
{
	const McLeaf *leaf = mc_find_flat_leaf(key);

	if (leaf != NULL && leaf != &mc_leaves[MC_LEAF_SCREEN])
		return set_leaf(reader, leaf, key, value);

	/* label_agreement follows from the labels, and a view computes it. */
	if (strcmp(key, "id") == 0 || strcmp(key, "prediction") == 0 ||
		strcmp(key, "label_agreement") == 0)
		return true;
	if (leaf != NULL || strcmp(key, "routes") == 0 || strcmp(key, "machine_scores") == 0 ||
		(strcmp(key, "score") == 0 && (value == NULL || mc_json_kind(value) == MC_OBJECT)))
		return read_parent(reader, key, value);
	return keep(reader, MC_LEAF_EXTRA, NULL, key, value);
}

static bool
id_of(json_object *object, char *id)
{
	json_object *node = json_object_object_get(object, "id");

	return mc_json_kind(node) == MC_STRING &&
		   mc_normal_work_id(json_object_get_string(node), json_object_get_string_len(node), id);
}

/* A node's text, for a message. */
static McExcerpt
excerpt_of(json_object *node)
{
	const char *text = json_object_get_string(node);

	return text != NULL ? mc_excerpt(text, strlen(text)) : mc_excerpt("null", 4);
}

/* Read the id, or say what this is instead of a work record. */
static bool
identify(json_object *record, McWork *work, McError *error)
{
	bool identified = id_of(record, work->id);
	json_object *node;

	if (mc_json_kind(record) != MC_OBJECT)
		return MC_FAIL(error, MC_INVALID, "the record is %s, expected an object",
					   mc_value_kind_name(mc_json_kind(record)));
	if (json_object_object_get_ex(record, MC_OLDER_BLOB_KEY, NULL))
	{
		mc_set_older_blob(error);
		return false;
	}
	if (json_object_object_get_ex(record, "category_scores_codex", NULL))
	{
		mc_set_error(error, MC_INVALID, "this is a prediction blob without its work");
		return MC_HINT(error, "Wrap it as {\"id\": \"W...\", \"prediction\": {...}}.");
	}
	if (identified)
		return true;

	if (json_object_object_get_ex(record, "id", &node))
	{
		mc_set_error(error, MC_INVALID, "\"id\" is \"%s\", which is not a work id",
					 excerpt_of(node).text);
		return MC_HINT(error, "A work id is W and up to 19 digits, or its OpenAlex URL.");
	}
	if (json_object_object_get_ex(record, "error", &node))
	{
		mc_set_error(error, MC_INVALID, "this is an error from the API, not data: \"%s\"",
					 excerpt_of(node).text);
		return MC_HINT(error, "The download failed; correct the request and download again.");
	}
	return MC_FAIL(error, MC_INVALID, "key \"id\" is missing");
}

static bool
read_prediction(json_object *record, size_t size, McWork *work, McError *error)
{
	json_object *blob = json_object_object_get(record, "prediction");
	char id[MC_WORK_ID_SIZE];

	work->has_prediction = blob != NULL;
	if (blob == NULL)
		return true;
	if (id_of(blob, id) && strcmp(id, work->id) != 0)
		return MC_FAIL(error, MC_INVALID, "the prediction's \"id\" is that of another work, %s",
					   id);
	return mc_check_inner_blob_size(blob, size, error) &&
		   mc_prediction_from_tree(blob, &work->prediction, error);
}

static void
write_jsonb(json_object *value, McBuffer *row)
{
	size_t length;
	const char *text = json_object_to_json_string_length(value, JSON_C_TO_STRING_PLAIN, &length);

	if (text == NULL)
	{
		row->broken = true;
		return;
	}
	mc_buffer_append_integer(row, length + 1, 4);
	mc_buffer_append_integer(row, JSONB_WIRE_VERSION, 1);
	mc_buffer_append(row, text, length);
}

static void
write_leaf(const McLeaf *leaf, json_object *value, McBuffer *row)
{
	double number;
	uint64_t bits;
	const char *text;

	if (value == NULL || (leaf->kind == MC_LEAF_TEXT && json_object_get_string_len(value) == 0) ||
		(leaf->kind == MC_LEAF_LIST && json_object_array_length(value) == 0))
	{
		mc_buffer_null_field(row);
		return;
	}
	switch (leaf->kind)
	{
		case MC_LEAF_BOOLEAN:
			mc_buffer_integer_field(row, json_object_get_boolean(value), 1);
			break;
		case MC_LEAF_INTEGER:
			mc_buffer_integer_field(row, json_object_get_int(value), 4);
			break;
		case MC_LEAF_DOUBLE:
			number = json_object_get_double(value);
			memcpy(&bits, &number, sizeof(bits));
			mc_buffer_integer_field(row, bits, 8);
			break;
		case MC_LEAF_TEXT:
			text = json_object_get_string(value);
			if (leaf->usual != NULL && strcmp(text, leaf->usual) == 0)
				mc_buffer_bytes_field(row, "", 0);
			else
				mc_buffer_bytes_field(row, text, json_object_get_string_len(value));
			break;
		case MC_LEAF_OBJECT:
		case MC_LEAF_LIST:
		case MC_LEAF_JSON:
			write_jsonb(value, row);
			break;
	}
}

static bool
write_row(const Reader *reader, McWork *work, McBuffer *row)
{
	size_t start = row->length;

	mc_buffer_bytes_field(row, work->id, strlen(work->id));
	mc_buffer_integer_field(row, reader->supplied, 8);
	for (int id = 0; id < MC_LEAVES; id++)
	{
		work->starts[id] = row->length;
		write_leaf(&mc_leaves[id], reader->values[id], row);
	}
	work->starts[MC_LEAVES] = row->length;
	if (!row->broken)
		return true;
	row->length = start;
	return MC_FAIL_MEMORY(reader->error);
}

/* Read a parsed record, whose text had the given size. */
bool
mc_work_from_tree(json_object *record, size_t size, McWork *work, McBuffer *row, McError *error)
{
	Reader reader = {.error = error};
	json_object_iter member;
	bool good = true;

	work->id[0] = '\0';
	if (!identify(record, work, error) || !read_prediction(record, size, work, error))
		return false;

	json_object_object_foreachC (record, member)
		good = good && read_member(&reader, member.key, member.val);
	good = good && write_row(&reader, work, row);
	json_object_put(reader.values[MC_LEAF_SCREEN]);
	json_object_put(reader.values[MC_LEAF_EXTRA]);
	return good;
}

/* Read a record's text. */
bool
mc_work_from_json(const char *text, size_t length, McWork *work, McBuffer *row, McError *error)
{
	json_object *record;
	bool good;

	work->id[0] = '\0';
	good = mc_json_parse(text, length, &record, error) &&
		   mc_work_from_tree(record, length, work, row, error);
	json_object_put(record);
	return good;
}
