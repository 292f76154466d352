#include "core/search/reading.h"

#include "core/search/characters.h"

#define FIRST_EDITS 16

void
mc_refuse(McQuery *query, const McQueryFault *fault, const char *start, const char *end)
{
	query->last_fault = fault;
	if (query->result.fault == NULL)
		query->result =
			(McTranslation){.fault = fault, .culprit = start, .culprit_length = end - start};
}

void
mc_edit(McQuery *query, const char *start, const char *end, const char *replacement)
{
	int count = query->edit_count++;

	/* The array is full at each power of two. */
	if (count == 0 || (count >= FIRST_EDITS && (count & (count - 1)) == 0))
	{
		McEdit *edits = query->allocate((count == 0 ? FIRST_EDITS : 2 * count) * sizeof(McEdit));

		query->edits = count == 0 ? edits : memcpy(edits, query->edits, count * sizeof(McEdit));
	}
	query->edits[count] = (McEdit){start, end, replacement, count};
}

void
mc_enclose(McQuery *query, const char *opening, const char *start, const char *end,
		   const char *closing)
{
	mc_edit(query, start, start, opening);
	mc_edit(query, end, end, closing);
}

/* Follows mc_refuse().  The second reading of most faults is that the token was meant as it is. */
bool
mc_quote_if_literal(McQuery *query, const McToken *token)
{
	if (query->last_fault != query->doubt)
		return false;
	mc_enclose(query, "\"", token->start, token->end, "\"");
	return true;
}

uint32_t
mc_character_before(const McQuery *query, const char *at)
{
	if (at == query->start)
		return ' ';
	for (at--; (*at & 0xC0) == 0x80;)
		at--;
	return mc_read_character(&at, query->end);
}

bool
mc_letter_at(const McQuery *query, const char *at)
{
	return at < query->end && mc_is_in_word(mc_read_character(&at, query->end));
}

/* An accent may be a character of its own, after its letter. */
bool
mc_letter_before(const McQuery *query, const char *at)
{
	return mc_character_kind(mc_character_before(query, at)) <= MC_CHARACTER_IGNORED;
}
