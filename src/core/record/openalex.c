#include "core/record/openalex.h"

#include "core/record/abstract.h"
#include "core/record/authors.h"
#include "core/record/not_a_work.h"

/* An empty cell says nothing of the authors, and nor does OpenAlex's empty list. */
bool
mc_read_authors(McReading *reading, McNode *member)
{
	bool is_supplement = reading->work->is_supplement;
	McReadability readability;

	reading->has_known_key = true;
	if (member->is_cell && mc_is_blank(member))
		return true;
	readability = mc_convert_authors(reading->arena, member, reading->error);
	if (readability != MC_READ)
		return readability == MC_UNREAD && mc_keep_unread(reading, MC_GROUP_RECORD, member);
	if (is_supplement && member->length == 0)
		return true;
	if (is_supplement)
		mc_strip_authors(member);
	mc_note_if_spoilt(reading, member);
	reading->work->supplied |= MC_LEAF_BIT(MC_LEAF_AUTHORS);
	return mc_fill_place(reading, &reading->leaves[MC_LEAF_AUTHORS], member);
}

bool
mc_read_abstract(McReading *reading, McNode *member, bool is_index)
{
	McReadability readability =
		mc_convert_abstract(reading->arena, member, is_index, reading->error);

	reading->has_known_key = true;
	if (readability != MC_READ)
		return readability == MC_UNREAD && mc_keep_unread(reading, MC_GROUP_RECORD, member);
	mc_note_if_spoilt(reading, member);

	/* Only the publisher's own empty abstract is kept, so that its record comes back as it was. */
	if (member->length == 0 && (is_index || member->is_cell || reading->work->is_supplement))
		return true;
	return mc_fill_place(reading, is_index ? &reading->inverted_index : &reading->abstract, member);
}

/* A text is nearer to what was published than one that is put together from an index. */
bool
mc_store_abstract(McReading *reading)
{
	McNode *abstract = reading->abstract;

	if (reading->inverted_index != NULL && (abstract == NULL || abstract->length == 0))
		abstract = reading->inverted_index;
	if (abstract == NULL)
		return true;
	mc_node_set_key(abstract, MC_ABSTRACT_KEY);
	return mc_store_member(reading, MC_GROUP_RECORD, abstract);
}

/* OpenAlex's other fields are today's, and not those of the frame's snapshot. */
bool
mc_read_supplement(McReading *reading, const McNode *record)
{
	for (McNode *member = record->first, *next; member != NULL; member = next)
	{
		McMeaning meaning = mc_meaning_of_member(reading->names, MC_GROUP_RECORD, member);
		bool is_index = meaning.role == MC_ROLE_INVERTED_INDEX;
		bool is_good = true;

		next = member->next;
		if (meaning.role == MC_ROLE_AUTHORSHIPS ||
			(meaning.role == MC_ROLE_LEAF && meaning.index == MC_LEAF_AUTHORS))
			is_good = mc_read_authors(reading, member);
		else if (meaning.role == MC_ROLE_ABSTRACT || is_index)
			is_good = mc_read_abstract(reading, member, is_index);
		else if (meaning.role == MC_ROLE_ELEMENT)
			is_good = mc_refuse_element(member, reading->error);
		if (!is_good)
			return false;
	}
	return true;
}
