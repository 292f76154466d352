#include "core/record/reading.h"

#include <stdio.h>

#include "core/record/cell.h"
#include "core/record/convert.h"
#include "core/record/warning.h"
#include "core/util/spelling.h"

bool
mc_refuse_twice(const McReading *reading, const McNode *one, const McNode *other)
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

bool
mc_fill_place(const McReading *reading, McNode **place, McNode *value)
{
	if (*place == NULL || (*place)->kind == MC_NULL)
		*place = value;
	else if (value->kind != MC_NULL && !is_same_scalar(*place, value))
		return mc_refuse_twice(reading, *place, value);
	return true;
}

/* The leaf that stores what a group has besides its own leaves. */
McLeafId
mc_leaf_of_group(McGroupId group)
{
	if (group == MC_GROUP_RETRACTION)
		return MC_LEAF_RETRACTION;
	return group >= MC_GROUP_SCREEN ? MC_LEAF_SCREEN : MC_LEAF_EXTRA;
}

/* Put a member in the stored form of a group, which is made when it is first needed. */
bool
mc_store_member(McReading *reading, McGroupId group, McNode *member)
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
			reading->leaves[mc_leaf_of_group(group)] = object;
			reading->work->supplied |= MC_LEAF_BIT(mc_leaf_of_group(group));
		}
		else if (!mc_store_member(reading, mc_groups[group].parent, object))
			return false;
	}
	mc_node_append(reading->stored[group], member);
	return true;
}

bool
mc_list_key(McBuffer *names, const McNode *member, McError *error)
{
	McExcerpt key = mc_node_key(member);

	mc_buffer_append(names, key.text, strlen(key.text) + 1);
	return !names->broken || MC_FAIL_MEMORY(error);
}

bool
mc_keep_unknown(McReading *reading, McGroupId group, McNode *member)
{
	McBuffer *names = reading->unknown_keys;

	if (group != MC_GROUP_RECORD ||
		(member->kind == MC_STRING && mc_cell_is_error(member->text, member->length)))
		mc_note_if_spoilt(reading, member);
	mc_buffer_append(names, mc_groups[group].name, strlen(mc_groups[group].name));
	mc_buffer_append(names, ".", group != MC_GROUP_RECORD);
	return mc_list_key(names, member, reading->error) && mc_store_member(reading, group, member);
}

/* Keep it under a longer name, so that the work can be loaded again from work_json(). */
bool
mc_keep_renamed(McReading *reading, McGroupId group, McNode *member, const char *suffix)
{
	size_t size = member->key_length + strlen(suffix) + 1;
	char *key = mc_arena_allocate(reading->arena, size, reading->error);

	if (key == NULL)
		return false;
	(void) snprintf(key, size, "%.*s%s", (int) member->key_length, member->key, suffix);
	for (const McNode *later = member->next; later != NULL; later = later->next)
		if (mc_word_equals(later->key, later->key_length, key))
			return mc_refuse_twice(reading, member, later);
	if (reading->stored[group] != NULL && mc_node_member(reading->stored[group], key) != NULL)
		return mc_refuse_twice(reading, member, mc_node_member(reading->stored[group], key));
	mc_node_set_key(member, key);
	return mc_keep_unknown(reading, group, member);
}

/* Under its own name, a value that we do not understand would replace one that we do. */
bool
mc_keep_unread(McReading *reading, McGroupId group, McNode *member)
{
	reading->work->warnings |= MC_WARNING_BIT(MC_WARN_UNREAD);
	reading->has_known_key = true;
	return mc_keep_renamed(reading, group, member, "_unread");
}

/* The merge keeps such a text from replacing another, and the user should know. */
void
mc_note_if_spoilt(const McReading *reading, const McNode *value)
{
	if (mc_is_spoilt(value))
		reading->work->warnings |= MC_WARNING_BIT(MC_WARN_SPOILT);
}

bool
mc_work_id_of(const McNode *node, char *id)
{
	if (node != NULL && node->kind == MC_ARRAY && node->length == 1)
		node = node->first;
	return node != NULL && node->kind == MC_STRING &&
		   mc_normal_work_id(node->text, node->length, id);
}
