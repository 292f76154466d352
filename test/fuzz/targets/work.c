/*
 * A work record.  Its row is fit for COPY.  Neither the row nor a refusal depends on the order of
 * the keys, or on whether the shortcut or json-c read the text.
 */
#include "../properties.h"

static void
reverse_keys(McNode *node)
{
	McNode *reversed = NULL;

	for (McNode *member = node->first; member != NULL; member = member->next)
		reverse_keys(member);
	if (node->kind != MC_OBJECT)
		return;
	node->last = node->first;
	while (node->first != NULL)
	{
		McNode *member = node->first;

		node->first = member->next;
		member->next = reversed;
		reversed = member;
	}
	node->first = reversed;
}

static const McNode *
namesake(const McNode *object, const McNode *member)
{
	const McNode *other = object->first;

	while (other != NULL && (other->key_length != member->key_length ||
							 memcmp(other->key, member->key, member->key_length) != 0))
		other = other->next;
	return other;
}

static bool
same_node(const McNode *a, const McNode *b)
{
	const McNode *other;

	if (a == NULL || b == NULL || a->kind != b->kind)
		return a == b;
	if (a->kind == MC_NUMBER)
		return mc_node_number(a) == mc_node_number(b);
	if (a->boolean != b->boolean || a->length != b->length ||
		(a->kind == MC_STRING && memcmp(a->text, b->text, a->length) != 0))
		return false;
	other = b->first;
	for (const McNode *member = a->first; member != NULL; member = member->next)
	{
		if (!same_node(member, a->kind == MC_OBJECT ? namesake(b, member) : other))
			return false;
		other = other->next;
	}
	return true;
}

static void
check_same_work(const McWork *a, const McWork *b)
{
	assert(strcmp(a->id, b->id) == 0 && a->supplied == b->supplied && a->warnings == b->warnings);
	assert(a->prediction == NULL || b->prediction == NULL
			   ? a->prediction == b->prediction
			   : same_prediction(a->prediction, b->prediction));
	assert(same_node(a->prediction_keys, b->prediction_keys));
	for (int leaf = 0; leaf < MC_LEAVES; leaf++)
		assert(same_node(a->leaves[leaf], b->leaves[leaf]));
}

int
LLVMFuzzerTestOneInput(const char *data, size_t size)
{
	static McWorkReader readers[2];
	McWork works[2];
	McError errors[2];
	McNode *record;
	bool accepted;

	if (!is_utf8(data, size))
		return 0;
	accepted = mc_read_work_json(&readers[0], data, size, &works[0], &errors[0]);
	if (accepted)
		check_work(&works[0]);
	else
		check_refusal(&errors[0]);

	record = mc_node_from_json_c(&readers[1].arena, data, size, &errors[1]);
	if (record == NULL)
		assert(!accepted);
	else
	{
		reverse_keys(record);
		assert(mc_read_work(&readers[1], record, &works[1], &errors[1]) == accepted);
	}
	if (accepted)
		check_same_work(&works[0], &works[1]);
	mc_work_reader_free(&readers[0]);
	mc_work_reader_free(&readers[1]);
	return 0;
}
