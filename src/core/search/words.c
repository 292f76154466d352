#include "core/search/words.h"

#include <string.h>

#include "core/search/characters.h"
#include "core/search/html.h"

static void
append_letter(McWord *word, uint32_t code)
{
	char bytes[MC_MAX_UTF8];
	int length = (int) mc_fold_letter(code, bytes);

	word->is_cut = word->is_cut || word->length + length > MC_MAX_WORD;
	if (word->is_cut)
		return;
	memcpy(word->text + word->length, bytes, length);
	word->length += length;
}

/* Nearly all the time goes here. */
static void
append_ascii_letters(McWordReader *reader, McWord *word)
{
	const char *at = reader->at;
	const char *end = reader->end;
	int room = word->is_cut ? 0 : MC_MAX_WORD;
	int length = word->length;
	char letter;

	for (; at < end && (letter = mc_fold_ascii(*at)) != 0; at++)
		if (length < room)
			word->text[length++] = letter;
		else
			word->is_cut = true;
	word->length = length;
	reader->at = at;
}

/*
 * Publishers often lose the spaces around a tag, as in "of<i>E. coli</i>in", so most tags end a
 * word.  The exceptions are those of "H<sub>2</sub>O", though not the last one of
 * "CO<sub>2</sub>emissions", and the one that closes an initial, as in "<scp>C</scp>anada".
 */
static bool
tag_ends_word(const McTag *tag, const McWord *word, const char *end)
{
	const char *next = tag->end;

	if (tag->is_script)
		return tag->is_closing && end - next >= 2 && next[0] >= 'a' && next[0] <= 'z' &&
			   next[1] >= 'a' && next[1] <= 'z';
	return !tag->is_closing || word->length != 1;
}

/* Read an ASCII character that is no letter, or the tag that it begins.  True if it ends a word. */
static bool
read_sign(McWordReader *reader, const McWord *word)
{
	McTag tag;

	if (*reader->at == '<' && mc_read_tag(reader->at, reader->end, &tag))
	{
		reader->at = tag.end;
		return tag_ends_word(&tag, word, reader->end);
	}
	reader->last_sign = *reader->at++;
	return true;
}

/* Only letters are decomposed, or else the sign in "Teflon™" would become a part of its word. */
static void
read_parts(McWordReader *reader)
{
	uint32_t code = mc_read_character(&reader->at, reader->end);
	McCharacterKind kind = mc_character_kind(code);

	reader->next_part = 0;
	reader->part_count = 1;
	reader->parts[0] = code;
	if (kind == MC_CHARACTER_LETTER || kind == MC_CHARACTER_SYLLABLE)
		reader->part_count = reader->decompose(code, reader->parts);
}

/* Take the next part of a decomposition.  True if it ends a word. */
static bool
take_part(McWordReader *reader, McWord *word)
{
	uint32_t code = reader->parts[reader->next_part];
	McCharacterKind kind = mc_character_kind(code);

	if (kind == MC_CHARACTER_SYLLABLE && word->length > 0)
		return true;
	reader->next_part++;
	if (kind == MC_CHARACTER_LETTER || kind == MC_CHARACTER_SYLLABLE)
		append_letter(word, code);
	return kind != MC_CHARACTER_LETTER && kind != MC_CHARACTER_IGNORED;
}

/* Read the next word, or return false at the end of the text. */
bool
mc_next_word(McWordReader *reader, McWord *word)
{
	bool is_ended = false;

	word->length = 0;
	word->is_cut = false;
	word->after_semicolon = false;
	while (!is_ended || word->length == 0)
	{
		word->after_semicolon = word->after_semicolon || reader->last_sign == ';';
		reader->last_sign = 0;
		is_ended = false;
		if (reader->next_part < reader->part_count)
			is_ended = take_part(reader, word);
		else if (reader->at == reader->end)
			break;
		else if (mc_fold_ascii(*reader->at))
			append_ascii_letters(reader, word);
		else if ((unsigned char) *reader->at < 0x80)
			is_ended = read_sign(reader, word);
		else
			read_parts(reader);
	}
	word->is_starred = reader->last_sign == '*';
	return word->length > 0;
}
