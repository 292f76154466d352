#include "core/record/abstract.h"

#include "core/json/parse.h"

typedef struct PlacedWord
{
	double position;
	const McNode *word; /* the member whose key it is */
} PlacedWord;

/* Words that claim one position go by their bytes, since jsonb has lost the order of its keys. */
static int
compare_places(const void *a, const void *b)
{
	const PlacedWord *left = a;
	const PlacedWord *right = b;
	size_t left_length = left->word->key_length;
	size_t right_length = right->word->key_length;
	int order;

	if (left->position != right->position)
		return left->position < right->position ? -1 : 1;
	order = memcmp(left->word->key, right->word->key,
				   left_length < right_length ? left_length : right_length);
	return order != 0 ? order : (left_length > right_length) - (left_length < right_length);
}

/*
 * Count the words of the text, and list them too if there is a place for that; -1 if this is no
 * index.  R takes a lone position out of its array.  A table of several indexes has a column for
 * every word, and null where an abstract lacks it.
 */
static long
place_words(const McNode *index, PlacedWord *words)
{
	long count = 0;

	if (index->kind != MC_OBJECT)
		return -1;
	for (const McNode *word = index->first; word != NULL; word = word->next)
	{
		bool is_list = word->kind == MC_ARRAY;

		if (mc_is_blank(word))
			continue;
		for (const McNode *at = is_list ? word->first : word; at != NULL;
			 at = is_list ? at->next : NULL)
		{
			double position = at->kind == MC_NUMBER ? mc_node_number(at) : -1;

			if (position < 0 || position > INT32_MAX || position != (int32_t) position)
				return -1;
			if (words != NULL)
				words[count] = (PlacedWord){position, word};
			count++;
		}
	}
	return count;
}

/* Only the order of the positions counts, so a huge one costs nothing. */
static bool
write_text(McArena *arena, McNode *node, const McNode *index, long count, McError *error)
{
	PlacedWord *words = mc_arena_allocate(arena, (count + 1) * sizeof(PlacedWord), error);
	size_t size = 0;
	char *text;
	char *end;

	if (words == NULL)
		return false;
	place_words(index, words);
	qsort(words, count, sizeof(PlacedWord), compare_places);
	for (long i = 0; i < count && size <= MC_MAX_RECORD_SIZE; i++)
		size += words[i].word->key_length + 1;
	if (size > MC_MAX_RECORD_SIZE)
		return MC_FAIL(error, MC_TOO_LARGE, "the abstract is over the limit of %zu MB",
					   MC_MAX_RECORD_SIZE >> 20);

	text = end = mc_arena_allocate(arena, size + 1, error);
	if (text == NULL)
		return false;
	for (long i = 0; i < count; i++)
	{
		if (i > 0)
			*end++ = ' ';
		memcpy(end, words[i].word->key, words[i].word->key_length);
		end += words[i].word->key_length;
	}
	mc_node_become(node, &(McNode){.kind = MC_STRING, .text = text, .length = end - text});
	return true;
}

/* The index that a value is or holds, if it is one.  OpenAlex's older snapshots wrap it. */
static const McNode *
index_in(McArena *arena, const McNode *node)
{
	McError not_json;

	if (node->kind == MC_STRING && mc_looks_nested(node))
		node = mc_node_from_json(arena, node->text, node->length, &not_json);
	if (node != NULL && mc_node_member(node, "IndexLength") != NULL &&
		mc_node_member(node, "InvertedIndex") != NULL)
		node = mc_node_member(node, "InvertedIndex");
	return node != NULL && place_words(node, NULL) >= 0 ? node : NULL;
}

McReadability
mc_convert_abstract(McArena *arena, McNode *node, bool must_be_index, McError *error)
{
	const McNode *index;

	if (node->kind == MC_ARRAY && node->length == 1 && node->first->kind == MC_STRING)
		mc_node_become(node, node->first);
	if (node->kind == MC_STRING && !must_be_index ? mc_is_na_cell(node) : mc_is_blank(node))
	{
		mc_set_null(node);
		return MC_READ;
	}

	/* Text that only looks like JSON is text, so an index in a string must have a word. */
	index = index_in(arena, node);
	if (index != NULL && (must_be_index || node->kind != MC_STRING || place_words(index, NULL) > 0))
		return write_text(arena, node, index, place_words(index, NULL), error) ? MC_READ
																			   : MC_REFUSED;
	return node->kind == MC_STRING && !must_be_index ? MC_READ : MC_UNREAD;
}
